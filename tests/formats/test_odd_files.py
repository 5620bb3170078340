"""Files that look like something else: each is read rightly, or refused."""

import json

import pytest

from graphmem.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::graphmem.GraphmemWarning")
TALK = [("Ana", "I live in Leeds."), ("Ben", "I work at Pellam.")]
LINES = "Ana: I live in Leeds.\nBen: I work at Pellam.\n"


def said(messages):
    return [(message.name, message.content) for message in messages]


def android(*entries):
    return "".join(f"25/03/2024, 21:{10 + n} - {entry}\n" for n, entry in enumerate(entries))


def mail(sender, body, headers="", envelope="From a@example.org Mon Mar 25 21:15:00 2024"):
    sender = f"From: {sender} <a@example.org>\n" if sender else ""
    return f"{envelope}\n{sender}Date: Mon, 25 Mar 2024 21:15:00 +0000\n{headers}\n{body}\n\n"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cv.txt", "Name: Ana Roy\nDOB: 1990-01-01\nEmail: a@example.org\nGitHub: ana\n"),
        ("faq.md", "## Shipping\nDo you ship?\n\n## Returns\nPost it.\n\n## Shipping\nYes.\n"),
        ("commits.txt", "Author: Ana\n\n    Mend it\n\nAuthor: Ben\n\n    Did you see this?\n"),
        ("day.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Are you in?\nEND:VEVENT\nEND:VCALENDAR\n"),
        ("pod.yml", "apiVersion: v1\nkind: Pod\n"),
        ("settings.txt", "model: large\ntemperature: 0.2\nmax_tokens: 100\n"),
        ("point.py", "class Point:\n    x: int\n    y: int\n"),
        ("a.log", "2024-03-25 21:15:00 - shop.db: open\n2024-03-25 21:15:01 - shop.web: up\n"),
        ("a.log", "2024-03-25T21:15:00Z kernel: eth0 up\n2024-03-25T21:15:01Z systemd: Started\n"),
        ("a.txt", "[2024-03-25 21:15:00] live.ERROR: boom\n[2024-03-25 21:15:01] live.INFO: ok\n"),
        ("a.jsonl", lines({"name": "db", "level": "info", "msg": "open"})),
        ("a.csv", "timestamp,level,message\n2024-03-25 21:15,INFO,started\n"),
        ("a.json", json.dumps([{"name": "PATH", "value": "/bin"}])),
        ("a.csv", "name,value,date\nWidget,12,2024-03-25\n"),
        ("film.srt", "1\n0:00:05,0 --> 0:00:08,0\nNight.\n\n2\n0:00:09,0 --> 0:00:11,0\nRemember: run.\n"),
        ("a.txt", "[R6/03/25 21:15:00] Ana: Hello\n[R6/03/26 8:05:00] Ben: Hello\n"),
    ],
)  # fmt: skip
def test_refused(read, save, name, text):
    with pytest.raises(InputError, match=r"look like|no speakers|cannot read the time"):
        read(save(text, name))


def test_a_named_format_overrules_a_refusal(read, save):
    log = save("ana: hola\nben: buenas\n", "a.log")
    assert said(read(log, format="transcript")) == [("ana", "hola"), ("ben", "buenas")]
    table = save("timestamp,level,message\n2024-03-25 21:15,INFO,started\n", "a.csv")
    assert said(read(table, format="csv")) == [(None, "started")]


@pytest.mark.parametrize(
    "text",
    [
        f"Project: Apollo\nOrganizer: Zed\n{LINES}",
        f"Interviewer: Ben Oke\nInterviewee: Ana Roy\nLocation: Leeds\n\n{LINES}",
        "## One\n\nAna: I live in Leeds.\n\n## Two\n\nBen: I work at Pellam.\n",
        "Ana: I live in Leeds.\n00:05:00\nBen: I work at Pellam.\nMeeting ended after 00:06:00\n",
        "0:00:05.000,0:00:08.000\nAna: I live in Leeds.\n\n0:00:09.000,0:00:11.000\nBen: I work at Pellam.\n",
        "Transcript\n\n[Ana] 10:03:01\nI live in Leeds.\n\n[Ben] 10:03:09\nI work at Pellam.\n",
        "10:03:01 From Ana to Everyone:\n\tI live in Leeds.\n10:03:05 From Ben to Everyone:\n"
        '\tReacted to "I live in Leeds." with 👍\n10:03:09 From Ben to Everyone:\n\tI work at Pellam.\n',
        "".join(mail(*turn, envelope="From ") for turn in TALK),
        "".join(mail(*turn, envelope="From a@example.org") for turn in TALK),
        "".join(mail(*turn, envelope="From a at example.org  Mon Mar 25 21:15:00 2024") for turn in TALK),
        mail("Server", "Folder data", "X-IMAP: 1 2\n") + mail(*TALK[0]) + mail("", "Whose?")
        + mail("Ana", "Deleted", "X-Mozilla-Status: 0009\n") + mail(*TALK[1]),
    ],
)  # fmt: skip
def test_only_what_people_said_is_kept(read, save, text):
    assert said(read(save(text, "chat.txt"))) == TALK


def test_a_line_of_a_mail_that_looks_like_an_envelope(read, save):
    text = "From Tom Fri, at 10:30 we meet\nat the pier"
    assert said(read(save(mail("Ana", text), "a.mbox"))) == [("Ana", text)]


def test_a_caption_s_speaker_may_have_a_title_and_a_firm(read, save):
    turns = [("Ana Roy", "Hello."), ("Ben Oke, PhD | Pellam, Inc.", "Hello.")]
    cues = "".join(f"00:00:01.000 --> 00:00:02.000\n{who}: {text}\n\n" for who, text in turns)
    assert said(read(save(f"WEBVTT\n\n{cues}", "a.vtt"))) == turns


def test_whatsapp_keeps_what_only_looks_like_a_notice_or_a_log(read, save):
    turns = [("Info Desk", "Yes"), ("Ben", "Ben joined the army"), ("Mum ❤️", "Node.js (很好)")]
    assert said(read(save(android(*map(": ".join, turns)), "a.txt"))) == turns


@pytest.mark.parametrize(
    ("stamps", "last"),
    [
        (["25.3.24 klo 9.15 ip.", "26.3.24 klo 12.05 ap."], "2024-03-26 00:05"),
        (["2024-25-03 21:15", "2024-02-04 08:05"], "2024-04-02 08:05"),
    ],
)
def test_a_stamp_is_read_as_the_rest_of_its_export(read, save, stamps, last):
    text = "".join(f"{stamp} - Ana: Hello\n" for stamp in stamps)
    assert f"{read(save(text, 'a.txt'))[-1].said_at:%F %R}" == last


def test_a_coding_agent_s_log_may_start_late_and_be_cut_short(read, save):
    def user(text):
        return {"type": "user", "isSidechain": False, "message": {"role": "user", "content": text}}

    queued = [{"type": "queue-operation", "content": "Next"}] * 25
    log = lines(*queued, user("Mend <b>it</b>"), user("<new_element>Be brief</new_element>"))
    assert said(read(save(log + log[:30], "a.jsonl"))) == [(None, "Mend <b>it</b>")]
    assert read.skipped == {"notice from the app": 26, "message that cannot be read": 1}
