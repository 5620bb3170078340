"""Chats as apps copy them, and messages as databases dump them."""

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
TURNS = [("Dana Li", "I keep bees"), ("Sam", "How many?"), ("Dana Li", "Two hives")]


def spoken(messages):
    return [(message.speaker, message.content) for message in messages]


@pytest.mark.parametrize(
    ("line", "is_dated"),
    [
        ("{name}  0:0{n}\n{text}\n", False),
        ("{name}  [10:0{n} AM]\n{text}", False),
        ("{name} — 07/15/2023 10:0{n} AM\n{text}", True),
        ("{name}, [15.07.2023 10:0{n}]\n{text}\n", True),
        ("[15/07/2023 10:0{n}] {name}\n{text}\n", True),
        ("[2023-07-15 10:0{n}] <{name}> {text}", True),
        ("10:0{n}:00 From {name} to Everyone:\n\t{text}", False),
        ("July 15, 2023 10:0{n} AM - {name}: {text}", True),
        ("15 Jul 2023 10:0{n} {name}: {text}", True),
        ("{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {text}\n", False),
        ("- {name}: {text}", False),
        ("{n}. {name}: {text}", False),
        ("### {name}\n\n{text}\n", False),
    ],
)
def test_styles_of_transcript(read, save, line, is_dated):
    lines = [line.format(n=n, name=name, text=text) for n, (name, text) in enumerate(TURNS)]
    found = read(save("\n".join(lines), "chat.txt"))
    assert spoken(found) == TURNS
    assert (found[1].said_at.isoformat() == "2023-07-15T10:01:00+00:00") == is_dated


def test_headings_for_roles_outweigh_labels_in_a_reply(read, save):
    reply = "Paris: big\nRome: old\nOslo: cold"
    found = read(save(f"# Trip\n## User\nWhere?\n## Assistant\n{reply}", "chat.md"))
    assert spoken(found) == [("user", "Where?"), ("assistant", reply)]


@pytest.mark.parametrize(
    "opening", ["- Dana: design\n- Sam: sales", "# Standup\n## Plans\n## Today"]
)
def test_a_list_or_headings_above_a_chat_do_not_speak(read, save, opening):
    found = read(save(f"{opening}\nDana: Hi\nSam: Yo", "chat.txt"))
    assert spoken(found) == [("Dana", "Hi"), ("Sam", "Yo")]


def test_a_markdown_table(read, save):
    table = "| Date | Speaker | Text |\n|:--|---|---|\n| 2023-01-10 | Dana | Hi |\n"
    assert spoken(read(save(table, "chat.md"))) == [("Dana", "Hi")]


@pytest.mark.parametrize(
    "fields",
    [
        {"createdAt": {"$date": "2023-07-15T10:00:00Z"}},
        {"createdAt": {"$date": {"$numberLong": "1689415200000"}}},
        {"timestamp": {"_seconds": 1689415200, "_nanoseconds": 0}},
        {"metadata": {"timestamp": "2023-07-15T10:00:00Z"}},
        {"ts": 1689415200, "metadata": {"date": "2020-01-01"}},
    ],
)
def test_a_time_inside_an_object(read, save, fields):
    (found,) = read(save([{"role": "user", "content": "Hi"} | fields]))
    assert found.said_at.isoformat() == "2023-07-15T10:00:00+00:00"


@pytest.mark.parametrize(
    "content",
    [
        [{"isUser": True, "text": "Hi"}, {"isUser": False, "text": "Hello"}],
        [{"is_bot": 0, "text": "Hi"}, {"is_bot": 1, "text": "Hello"}],
        [{"role": "user", "text": "Hi"}, {"role": "Claude", "text": "Hello"}],
        [["user", "Hi"], ["assistant", "Hello"]],
        [["user", "Hi"], {"sender": "Sam", "photos": ["a.jpg"]}, ["assistant", "Hello"]],
    ],
)
def test_other_ways_to_give_a_role(read, save, content):
    assert spoken(read(save(content))) == [("user", "Hi"), ("assistant", "Hello")]


@pytest.mark.parametrize(
    "table",
    [
        "is_from_me,text\n1,I live in Leeds\n0,I live in Hull",
        "direction,contact,text\nsent,Sam,I live in Leeds\nreceived,Sam,I live in Hull",
        "Type,Sender Name,Text\nOutgoing,,I live in Leeds\nIncoming,Sam,I live in Hull",
    ],
)
def test_what_a_phone_received_is_not_the_owners(memory, save, table):
    memory.ingest(save(table, "texts.csv"), at="2023-01-10")
    assert [fact.object for fact in memory.facts(subject="me")] == ["Leeds"]
    assert len(memory.facts(predicate="lives_in")) == 2


@pytest.mark.parametrize(("other", "me"), [("", None), ("Sam: I live in Hull.\n", "dana")])
def test_a_name_in_capitals_is_the_same_speaker(memory, save, other, me):
    chat = f"DANA: I live in Leeds.\n{other}Dana: I work at Acme.\n"
    memory.ingest(save(chat, "chat.txt"), at="2023-01-10", me=me)
    facts = {(fact.subject, fact.object) for fact in memory.facts(subject="me")}
    assert facts == {("Dana", "Leeds"), ("Dana", "Acme")}
