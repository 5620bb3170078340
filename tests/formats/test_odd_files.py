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
        ("a.txt", "[15/7/5784, 21:15:00] Ana: Hello\n"),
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
        (["3/25/2567 BE, 9:15 PM", "4/2/2567 BE, 8:05 AM"], "2024-04-02 08:05"),
        (["3/25/2567 BE, 21:15", "4/2/2567 BE, 08:05"], "2024-04-02 08:05"),
        (["1/6/1403 AP, 21:15", "1/14/1403 AP, 08:05"], "2024-04-02 08:05"),
        (["25.3.2024, 9:15 אחה״צ", "26.3.2024, 8:05 לפנה״צ"], "2024-03-26 08:05"),
        (["2024년 3월 25일 오후 9:15"], "2024-03-25 21:15"),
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
    stock = ["<new_element>Be brief</new_element>", "Stop hook feedback:\nNo", "[Image: source: a]"]
    log = lines(*queued, user("Mend <b>it</b>"), *map(user, stock))
    assert said(read(save(log + log[:30], "a.jsonl"))) == [(None, "Mend <b>it</b>")]
    assert read.skipped == {"notice from the app": 28, "message that cannot be read": 1}


@pytest.mark.parametrize(
    "text",
    [
        "Attendees: Ana, Ben\nChair: Ana\nApologies: Carl\n\nWe agreed to cut the budget.\n",
        "Von: Ana Roy\nAn: Ben Oke\nDatum: 25.03.2024\n\nIch wohne in Leeds.\n",
        "Ana: 0113 496 0000\nBen: 0113 496 0001\n",
        "".join(f"# 2{n}.03.2024\n## Morgen\nArbeit.\n## Abend\nRuhe.\n" for n in (5, 6)),
        "".join(f"# 2024-03-2{n}\nMood: low\nPrompt: What did you learn?\n" for n in (5, 6)),
    ],
)
def test_a_form_or_a_journal_is_refused(read, save, text):
    with pytest.raises(InputError, match="look like headings or fields"):
        read(save(text, "notes.txt"))


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("Date: 2024-03-25\nAna: Hola\nBen: Buenas\n", [("Ana", "Hola"), ("Ben", "Buenas")]),
        ("Ana: A\nBen: B\nAna: C\nBen: D\nKeywords: rent\n",
         [("Ana", "A"), ("Ben", "B"), ("Ana", "C"), ("Ben", "D\nKeywords: rent")]),
        ('10:03:01 From Ana to Everyone:\n\tI live in Leeds.\n10:03:09 From Ben to Everyone:\n'
         '\tReplying to "I live in Leeds."\n\t\n\tI work at Pellam.\n', TALK),
        (android("Ana: Is he in?", "Info: No", "Cakes Created By Jo: You deleted"),
         [("Ana", "Is he in?"), ("Info", "No"), ("Cakes Created By Jo", "You deleted")]),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nAna: Hi.\n\n00:03.000 --> 00:04.000\njo q li: Hi.\n",
         [("Ana", "Hi."), ("jo q li", "Hi.")]),
        (mail("Ana", "My trip\nFrom: Leeds\nTo: York\nDate: Friday\nWith the dog."),
         [("Ana", "My trip\nFrom: Leeds\nTo: York\nDate: Friday\nWith the dog.")]),
        (lines(*({"u": {"username": who}, "msg": text} for who, text in TALK)), TALK),
        (lines(*({"sender_id": who, "text": text} for who, text in TALK)), TALK),
        (lines({"sender_id": 7, "type": "user", "text": "Hi"}), [(None, "Hi")]),
        (lines({"sender_name": "ZoÃ«", "timestamp_ms": 1711401300000, "content": "MÃ¡laga"}),
         [("Zoë", "Málaga")]),
        (lines({"from": "Ana", "messagetype": "RichText", "content": "<quote>No</quote>A &amp; B"}),
         [("Ana", "A & B")]),
        (lines(*({"type": n, "channel_id": 1, "author": "Ana", "content": f"T{n}"} for n in (0, 4))),
         [("Ana", "T0")]),
    ],
)  # fmt: skip
def test_each_speaker_keeps_just_their_own_words(read, save, text, turns):
    assert said(read(save(text, "chat.txt"))) == turns


def test_an_assistant_that_a_log_calls_by_its_name(read, save):
    log = lines(*({"type": kind, "content": kind} for kind in ("user", "gemini", "info")))
    assert [m.role for m in read(save(log, "a.jsonl"))] == ["user", "assistant"]
