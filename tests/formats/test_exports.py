"""The traps of each app's export."""

import pytest

from graphmem.errors import InputError
from graphmem.ingest.formats.mem0 import first_person

pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
NOON = 1673352000


def texts(messages):
    return [message.content for message in messages]


def node(parent, text, seconds, role="user"):
    content = {"content_type": "text", "parts": [text]}
    message = {"author": {"role": role}, "content": content, "create_time": NOON + seconds}
    return {"parent": parent, "message": message}


def test_chatgpt_without_a_current_node_takes_the_newest_branch(read, save):
    mapping = {
        "root": {"parent": None, "message": None},
        "new": node("root", "New", 9),
        "reply": node("new", "Fog. \ue200cite\ue202turn0search1\ue201", 10, "assistant"),
        "old": node("root", "Old", 1),
    }
    assert texts(read(save([{"mapping": mapping, "current_node": None}]))) == ["New", "Fog."]
    assert read.skipped == {"edited or regenerated": 1}


def test_chatgpt_withheld_conversations_and_cycles(read, save):
    chat = {"mapping": {"a": node("b", "A", 1), "b": node("a", "B", 2)}, "current_node": "b"}
    assert texts(read(save([chat]))) == ["A", "B"]
    assert not read(save([chat | {"is_do_not_remember": True}]))
    assert read.skipped == {"marked do not remember": 2}


def test_claude_follows_the_current_leaf_and_drops_placeholders(read, save):
    unsupported = "```\nThis block is not supported on your current device yet.\n```\nKept"
    chat = {
        "current_leaf_message_uuid": "b",
        "chat_messages": [
            {"uuid": "a", "sender": "human", "text": "Hi", "parent_message_uuid": "0"},
            {"uuid": "b", "sender": "assistant", "text": unsupported, "parent_message_uuid": "a"},
            {"uuid": "c", "sender": "assistant", "text": "Dropped", "parent_message_uuid": "a"},
        ],
    }
    assert texts(read(save([chat]))) == ["Hi", "Kept"]


def test_sharegpt_joins_only_the_parts_of_one_chat(read, save):
    def part(name, *values):
        return {"id": name, "conversations": [{"from": "human", "value": v} for v in values]}

    found = read(save([part("a_0", "x", "1 / 2 cup"), part("a_2", "<p>y</p>"), part("a_9", "z")]))
    assert [m.session_id for m in found] == ["a_0", "a_0", "a_0", "a_9"]
    assert texts(found) == ["x", "1 / 2 cup", "<p>y</p>", "z"]


def test_slack(read, save, tmp_path):
    def message(seconds, **fields):
        return {"type": "message", "user": "U1", "ts": f"{NOON + seconds}.000100", **fields}

    section = {"elements": [{"type": "text", "text": "Ask "}, {"type": "user", "user_id": "U1"}]}
    users = [{"id": "U1", "real_name": "Dana", "tz": "Asia/Tokyo"}, {"id": "U2", "is_bot": True}]
    save(users, "org_users.json")
    save([{"id": "D1"}], "dms.json")
    day = [
        message(3, text="", blocks=[{"type": "rich_text", "elements": [section]}]),
        message(1, text="a &lt;b&gt; &amp;amp; <https://example.com>", subtype="thread_broadcast"),
        message(2, text="Deployed", user="U2"),
    ]
    save(day, "D1/2023-01-10.json")
    found = read(tmp_path)
    assert texts(found) == ["a <b> &amp; https://example.com", "Ask Dana"]
    assert (found[0].name, found[0].session_id, found[0].said_at.hour) == ("Dana", "slack-D1", 21)


def test_a_telegram_account(read, save):
    def chat(number, kind, *senders):
        messages = [
            {"date": "2023-01-10T12:00:00", "from": name, "from_id": f"user{who}", "text": "Hi"}
            for who, name in senders
        ]
        return {"id": number, "type": kind, "messages": messages}

    account = {
        "chats": {"list": [chat(7, "bot_chat", (7, "Helper"))]},
        "left_chats": {"list": [chat(8, "private_group", (1, None), (1, "Sam"), (2, "Sam"))]},
    }
    assert [(m.session_id, m.role, m.name) for m in read(save(account))] == [
        ("telegram-7", "assistant", "Helper"),
        ("telegram-8", "user", "Sam"),
        ("telegram-8", "user", "Sam"),
        ("telegram-8", "user", "Sam (user2)"),
    ]


def test_mem0_keeps_users_apart_and_dates_an_update(read, save):
    rows = [
        {"memory": "Likes tea", "user_id": "ann", "created_at": NOON, "updated_at": "2024-01-01"},
        {"memory": "Likes jam", "user_id": "bo", "created_at": NOON, "updated_at": None},
    ]
    assert [(m.name, m.said_at.year) for m in read(save(rows))] == [("ann", 2024), ("bo", 2023)]


@pytest.mark.parametrize(
    ("note", "said"),
    [
        ("Lives in Leeds and works at Acme", "I live in Leeds and work at Acme."),
        ("User studies law.", "I study law."),
        ("The user's sister is Ann", "My sister is Ann."),
        ("Is vegetarian", "I am vegetarian."),
        ("Has a dog", "I have a dog."),
        ("No longer watches TV", "I no longer watch TV."),
        ("Doesn't like books and plays", "I don't like books and plays."),
        ("Recently adopted a cat", "I recently adopted a cat."),
        ("Allergic to nuts", "I am allergic to nuts."),
        ("Planning a trip", "I am planning a trip."),
        ("Name is Dana", "My name is Dana."),
        ("Ahmed is a colleague", "Ahmed is a colleague"),
        ("James lives in Hull", "James lives in Hull"),
    ],
)
def test_mem0_notes_get_a_subject(note, said):
    assert first_person(note) == said


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("10.01.23, 15:05 - ", "15.07.23, 15:05 - "),
        ("[2023/01/10, 15:05:00] ", "[2023/07/15, 15:05:00] "),
        ("23/01/10 15.05 - ", "23/07/15 15.05 - "),
        ("10/1/2023, 3:05 p. m. - ", "\u200f15/7/2023, 3:05\xa0p.\xa0m. - "),
        ("[1/10/23, 3:05:00\u202fPM] ", "\u200e[7/15/23, 3:05:00\u202fPM] "),
    ],
)
def test_whatsapp_locales(read, save, first, second):
    found = read(save(f"{first}Dana: One\n{second}Dana: Two\n", "chat.txt"))
    assert [f"{m.said_at:%F %R}" for m in found] == ["2023-01-10 15:05", "2023-07-15 15:05"]


def test_whatsapp_notices_and_media(read, save):
    lines = [
        "Sam hat den Betreff zu „Plan: 2023“ geändert.",
        "Sam changed the group name to Plan: B",
        "Sam: <Medien ausgeschlossen>",
        "Sam: IMG-1.jpg (Datei angehängt)\nOur new flat",
        "Sam: This message was deleted",
        "+44 7700 900123: At 5: ok <This message was edited>",
    ]
    found = read(save("".join(f"15.07.23, 10:00 - {line}\n" for line in lines), "chat.txt"))
    assert [(m.name, m.content) for m in found] == [
        ("Sam", "Our new flat"),
        ("+44 7700 900123", "At 5: ok"),
    ]


def test_whatsapp_date_order(read, save):
    def chat(*days):
        return save("".join(f"{day}, 10:00 - Dana: Hi\n" for day in days), "chat.txt")

    with pytest.raises(InputError, match=r"line 1: the date 03/04/2023 .*--date-order dmy"):
        read(chat("03/04/2023", "03/05/2023"))
    assert read(chat("03/04/2023"), date_order="dmy")[0].said_at.month == 4
    assert read(chat("03/04/2023"), date_order="mdy")[0].said_at.month == 3
    assert read(chat("03/04/2023", "01/05/2023"))[0].said_at.month == 4  # a chat never goes back
    with pytest.raises(InputError, match="line 2: '01/13/2023' is not a date in the order"):
        read(chat("13/01/2023", "01/13/2023"))


def test_a_whatsapp_export_that_has_lost_its_oldest_days(read, save):
    lines = [f"1{n}/01/2023, 10:00 - Dana: This is day {n}\n" for n in range(3, 7)]
    older, newer = read(save("".join(lines[:3]))), read(save("".join(lines[1:])))
    assert newer[:2] == older[1:]
