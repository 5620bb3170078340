"""Coding agents' logs, mail, captions, and files that only look like a chat."""

import json
from email.message import EmailMessage

import pytest

from graphmem.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
AT = "2024-03-25T21:15:00Z"


def spoken(messages):
    return [(message.speaker, message.content) for message in messages]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_claude_code(read, save):
    def turn(role, content, **flags):
        message = {"role": role, "content": content}
        return {
            "type": role,
            "parentUuid": None,
            "sessionId": "s",
            "timestamp": AT,
            "message": message,
        } | flags

    def text(words):
        return {"type": "text", "text": words}

    log = [
        {"type": "file-history-snapshot", "messageId": "m", "snapshot": {}},
        {"type": "queue-operation", "operation": "enqueue", "content": "Queued"},
        turn("user", "<command-name>/model</command-name>\n     <command-args></command-args>"),
        turn("user", "<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>"),
        turn(
            "user",
            [
                text("<ide_opened_file>a.py</ide_opened_file>"),
                text("Fix <my-tag>a</my-tag> <system-reminder>b</system-reminder>"),
            ],
        ),
        turn("assistant", [{"type": "thinking", "thinking": "Hm"}]),
        turn("assistant", [text("Done"), {"type": "tool_use", "input": {}}]),
        turn("user", [{"type": "tool_result", "content": "I live in Denver"}]),
        turn("user", [text("[Request interrupted by user for tool use]")]),
        turn("user", "We spoke of Denver", isCompactSummary=True),
        turn("assistant", [text("API Error: 500")], isApiErrorMessage=True),
        {
            "type": "attachment",
            "sessionId": "s",
            "timestamp": AT,
            "attachment": {"type": "queued_command", "prompt": "And tests"},
        },
        {"type": "system", "content": "Hook ran"},
    ]
    found = read(save(jsonl(log), "log.jsonl"))
    assert spoken(found) == [
        ("user", "Fix <my-tag>a</my-tag>"),
        ("assistant", "Done"),
        ("user", "And tests"),
    ]
    assert {m.session_id for m in found} == {"s"}
    assert len(found) + read.skipped.total() == len(log)


@pytest.mark.parametrize("layout", ["wrapped", "events", "early"])
def test_codex(read, save, layout):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    items = [
        message("developer", "Be brief"),
        message(
            "user", "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nTabs\n</INSTRUCTIONS>"
        ),
        message("user", "<environment_context>\n  <cwd>/app</cwd>\n</environment_context>"),
        message("user", "# Context from my IDE setup:\n\n## My request for Codex:\nFix it"),
        {"type": "function_call_output", "output": "I live in Denver"},
        message("assistant", "Done"),
    ]
    events = [
        {"type": "user_message", "message": "Fix it"},
        {"type": "agent_message", "message": "Done"},
    ]
    about = {"id": "s", "timestamp": AT, "instructions": None}
    log = [("session_meta", about), *(("event_msg", event) for event in events)]
    log += [("response_item", item) for item in items if layout == "wrapped"]
    records = [{"timestamp": AT, "type": kind, "payload": payload} for kind, payload in log]
    found = read(
        save(jsonl([about, {"record_type": "state"}, *items] if layout == "early" else records))
    )
    assert spoken(found) == [("user", "Fix it"), ("assistant", "Done")]
    assert {(m.session_id, m.said_at.year) for m in found} == {("s", 2024)}


def mail(body, sender="Zoë Roy <zoe@example.org>", headers=None, **options):
    message = EmailMessage()
    for key, value in (
        {"From": sender, "Subject": "Café", "Message-ID": "<1@example.org>"} | (headers or {})
    ).items():
        message[key] = value
    message.set_content(body, **options)
    return message


def mbox(*mails):
    return b"".join(
        b"From a@example.org Mon Mar 25 21:15:00 2024\n" + bytes(m) + b"\n" for m in mails
    )


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "On Mon, 25 Mar 2024 at 20:00, Ben <ben@example.org> wrote:\n> I live in Denver.\n>\n> Ben",
        "On Mon, Mar 25, 2024 at 8:00 PM Ben Oke <\nben@example.org> wrote:\n\n> I live in Denver.",
        "Am 25.03.24 um 20:00 schrieb Ben:\n> I live in Denver.",
        "-----Original Message-----\nFrom: Ben\nI live in Denver.",
        "________________________________\nFrom: Ben\nSent: Monday\nTo: Zoë\n\nI live in Denver.",
        "---------- Forwarded message ---------\nI live in Denver.",
        "-- \nZoë Roy, Denver",
    ],
)
@pytest.mark.parametrize(
    "how",
    [{"cte": "base64"}, {"cte": "8bit", "charset": "iso-8859-1"}, {"cte": "quoted-printable"}],
)
def test_mail_without_what_it_quotes(read, save, rest, how):
    (found,) = read(save(mbox(mail(f"I live in Málaga.\n\n{rest}", **how)), "mail.mbox"))
    assert (found.name, found.content, found.metadata) == (
        "Zoë Roy",
        "I live in Málaga.",
        {"subject": "Café"},
    )


def test_a_mailbox(read, save, tmp_path):
    first = mail(">From now on I cycle.", headers={"Date": "Mon, 25 Mar 2024 09:00:00 -0700"})
    first.add_alternative("<p>From now on I <b>cycle</b>.</p>", subtype="html")
    first.add_attachment("I live in Denver.", filename="a.txt")
    page = "<style>p {}</style><div>Tea &amp;\n cake</div><div>On Monday Zoë wrote:</div><blockquote>Denver</blockquote>"
    reply = mail(
        page,
        '"Oke, Ben" <ben@example.org>',
        {"Message-ID": "<2@example.org>", "References": "<1@example.org>"},
        subtype="html",
    )
    russian = mail(
        "Я живу в Москве, а ты где живёшь? " * 9,
        "lena@example.org",
        {"Message-ID": "<3@example.org>"},
        charset="cp1251",
        cte="8bit",
    )
    away = mail("I am away.", headers={"Auto-Submitted": "auto-replied"})
    save(
        mbox(first, reply, russian, away, mail("Win", headers={"X-Gmail-Labels": "Spam,Unread"})),
        "a.mbox",
    )
    found = read(tmp_path)
    assert spoken(found)[:2] == [("Zoë Roy", "From now on I cycle."), ("Oke, Ben", "Tea & cake")]
    assert (found[2].name, found[2].content[:6]) == ("lena@example.org", "Я живу")
    assert found[0].session_id == found[1].session_id != found[2].session_id
    assert found[0].said_at.isoformat() == "2024-03-25T09:00:00-07:00"
    assert read.skipped == {"automatic or bulk mail": 1, "draft, spam or deleted mail": 1}
    assert spoken(read(save(bytes(reply), "a.eml"))) == spoken(found)[1:2]


@pytest.mark.parametrize(
    ("title", "cue"),
    [
        (
            "WEBVTT\n\nNOTE made: today\n\n",
            "a1/{n}-0\n00:00:0{n}.000 --> 00:00:0{n}.900\n<v {name}>{text}</v>\n",
        ),
        ("WEBVTT\n\n", "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {text}\n"),
        ("", "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}: {text}\n"),
        ("", "0:0:{n}.0 --> 0:0:{n}.900\n{name}\n{text}"),
        ("", "{name}: {text}"),
        ("", "[{name}] 10:03:0{n}\n{text}\n"),
        ("Standup\n\nRoy, Ana started transcription\n", "{name}   0:0{n}\n{text}\n"),
        ("", "10:03:0{n} From {name} to Everyone:\n\t{text}"),
        ("", "00:03:0{n}\t{name}:\t{text}"),
    ],
)
def test_captions(read, save, title, cue):
    turns = [("Roy, Ana", "My plan is this: bees."), ("Ben Oke", "42"), ("Roy, Ana", "Yes.")]
    lines = [cue.format(n=n, name=name, text=text) for n, (name, text) in enumerate(turns)]
    assert spoken(read(save(title + "\n".join(lines), "meeting.txt"))) == turns


def test_a_sentence_over_several_cues_is_one_message(read, save):
    cues = [
        "<v Ana>I live\nin</v>",
        "<v Ana>Leeds &amp; <i>York</i>.</v>",
        "<v Ana>Yes.</v>",
        "<v >Who</v>",
    ]
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert spoken(read(save(text, "a.vtt"))) == [
        ("Ana", "I live in Leeds & York."),
        ("Ana", "Yes."),
        ("Unknown speaker", "Who"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nI live in Leeds.\n", "name no speakers"),
        ("Mood: good\nWeather: rain\n\nMood: low\nWeather: sun", "headings or fields"),
        ("## Work\nA\n## Health\nB\n## Work\nC\n## Health\nD", "headings or fields"),
        (
            "HTTP/1.1 200 OK\nContent-Type: text/html\nContent-Length: 3\nServer: a",
            "headings or fields",
        ),
        ("BEGIN:VCARD\nFN:Ana\nN:Roy\nTEL:1\nEND:VCARD", "headings or fields"),
        ("name: app\nversion: 2\nbuild_dir: out", "headings or fields"),
        ("[2024-03-25 21:15:00] INFO: up\n[2024-03-25 21:15:01] DEBUG: down", "headings or fields"),
        ("2024-03-25 21:15:00 - INFO - app: up\n", "not a known format"),
        ("---\nauthor: Ana\nlayout: post\n---\nI moved to Leeds.", "not a known format"),
    ],
)
def test_what_is_no_conversation_is_refused(read, save, text, cause):
    with pytest.raises(InputError, match=cause):
        read(save(text, "notes.txt"))


@pytest.mark.parametrize(
    "names", [("Mark", "Rose"), ("Doctor", "Patient"), ("Q", "A"), ("Speaker 1", "Speaker 2")]
)
def test_front_matter_gives_the_date_and_common_words_can_speak(read, save, names):
    text = (
        '---\nauthor: Ana\ndate: "2024-03-25"\n---\n{}: Hi\nCy joined the meeting\n{}: Yo'.format(
            *names
        )
    )
    found = read(save(text, "chat.md"))
    assert spoken(found) == list(zip(names, ("Hi", "Yo"), strict=True))
    assert found[0].said_at.year == 2024


@pytest.mark.parametrize(
    "odd",
    [
        None,
        "odd",
        {"mapping": None},
        {"mapping": []},
        {"mapping": {"a": None, "b": {"message": 3}}, "id": {}},
    ],
)
def test_an_odd_chatgpt_entry_costs_nothing_else(read, save, odd):
    def node(parent, content, time=1711401300):
        return {
            "parent": parent,
            "message": {"author": {"role": "user"}, "content": content, "create_time": time},
        }

    mapping = {
        "a": node(None, {"parts": [None, 3, "One"]}, "soon"),
        "b": node("a", {"parts": {"odd": 1}}),
        "c": node("gone", "Two", 1e30),
    }
    found = read(
        save([odd] * 25 + [{"mapping": mapping, "current_node": "c", "create_time": 1711401300}])
    )
    assert [(m.content, m.said_at.year) for m in found] == [("One", 2024), ("Two", 2024)]
    assert read.skipped["message that cannot be read"] == 1


def test_what_other_apps_write_themselves_is_no_speech(read, save):
    notes = [
        "Reacted \xe2\x9d\xa4 to your message ",
        "Ben sent an attachment.",
        "Ben named the group Bees.",
        "Ana sent a photo.",
    ]
    messages = [
        {"sender_name": "Ben Oke", "timestamp_ms": 1711401300000, "content": text} for text in notes
    ]
    assert spoken(read(save({"participants": [], "messages": messages}))) == [
        ("Ben Oke", notes[-1])
    ]
    teams = [
        {
            "messageType": kind,
            "from": {"user": {"displayName": "Ana"}},
            "body": {"contentType": "html", "content": "<p>Hi</p>"},
        }
        for kind in ("message", "systemEventMessage")
    ]
    assert spoken(read(save(teams))) == [("Ana", "Hi")]


@pytest.mark.parametrize(
    "text",
    [
        "Project: Bees\nOrganizer: Ana\n\nAna: Hi\nBen: Yo\nAna: Ok",
        "# Tagebuch\n## Ana\nHi\n## Ben\nYo\n## Ana\nOk",
        "AuthorID,Author,Content\n1,Ana,Hi\n2,Ben,Pinned a message.\n2,Ben,Yo\n1,Ana,Ok",
        "[25/03/2024, 21:15:00] Ana: Hi \u200eimage omitted\n[25/03/2024, 21:16:00] Ben: Yo\n"
        "[25/03/2024, 21:17:00] Ben: a.pdf • \u200e3 pages \u200e<attached: 1-a.pdf>\n"
        "[25/03/2024, 21:18:00] Ana: Ok",
    ],
)
def test_titles_and_notices_do_not_speak(read, save, text):
    assert spoken(read(save(text, "chat.txt"))) == [("Ana", "Hi"), ("Ben", "Yo"), ("Ana", "Ok")]


def test_a_pasted_mail_with_a_written_date(read, save):
    (found,) = read(save("From: Ana <a@example.org>\nDate: March 25, 2024 9:15 PM\n\nHi", "a.txt"))
    assert f"{found.said_at:%F %R}" == "2024-03-25 21:15"
