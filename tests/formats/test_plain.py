"""JSON messages, tables and transcripts."""

import json

import pytest

from graphmem.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
ASK, REPLY = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}


def spoken(messages):
    return [(message.speaker, message.content) for message in messages]


@pytest.mark.parametrize(
    "content",
    [
        [ASK, REPLY],
        [[ASK, REPLY]],
        {"title": "A chat", "history": [ASK, REPLY]},
        {"export": {"threads": [{"name": "A chat", "log": [ASK, REPLY]}]}},
        {"monday": [ASK], "tuesday": [REPLY]},
        [{"prompt": "Hi", "response": "Hello"}],
        [{"type": "user", "message": ASK}, {"type": "assistant", "message": REPLY}],
        f"{json.dumps(ASK, indent=2)}\n\n{json.dumps(REPLY | {'score': float('nan')})}",
    ],
)
def test_shapes_of_json(read, save, content):
    assert spoken(read(save(content))) == [("user", "Hi"), ("assistant", "Hello")]


def test_a_conversation_gives_its_id_and_date(read, save):
    found = read(save([{"id": "trip", "date": "2023-01-10", "messages": [ASK, REPLY]}]))
    assert {(m.session_id, str(m.said_at.date())) for m in found} == {("trip", "2023-01-10")}


def test_a_newer_undated_export_adds_only_what_is_new(read, save):
    def export(*chats):
        lines = [json.dumps({"messages": [{"content": text} for text in chat]}) for chat in chats]
        return read(save("\n".join(lines)))

    first, second = ["Hi", "I keep bees", "Yes"], ["Hi", "I play chess", "Yes"]
    older = {m.id for m in export(first, second)}
    newer = export(["Hi", "I row boats"], first, [*second, "Yes"])
    assert len(older) == 6
    assert [m.content for m in newer if m.id not in older] == ["Hi", "I row boats", "Yes"]
    assert [m.said_at for m in newer] == sorted({m.said_at for m in newer})


@pytest.mark.parametrize(
    "text",
    [
        'Date;Time;Sender;Message\n15.07.2023;10:00;Dana;"Hi, ""you"""\n;;;\n',
        'sep=;\nMy chats\n\n From ; Sent At (local); Body\n\nDana;2023-07-15 10:00;"Hi, ""you"""',
        'ts\tspeaker\ttext\n1689415200000\tDana\tHi, "you"\nts\tspeaker\ttext\n',
        'when,name,text\n7/15/23 10:00 AM,Dana,Hi, "you"\n',
        'text, name, time\n"Hi, ""you""", Dana, "July 15, 2023 10:00"\n',
    ],
)
def test_tables(read, save, text):
    (found,) = read(save(text, "chat.csv"))
    assert (found.name, found.content) == ("Dana", 'Hi, "you"')
    assert found.said_at.isoformat() == "2023-07-15T10:00:00+00:00"


def test_a_pasted_log_is_ordinary(read, save):
    log = "ERROR: disk full\n" * 15_000 + "end"
    assert spoken(read(save(f'role,text\nuser,"{log}"\n', "chat.csv"))) == [("user", log)]
    found = read(save(f"User: {log}\nAssistant: Free some space", "chat.txt"))
    assert spoken(found) == [("user", log), ("assistant", "Free some space")]


@pytest.mark.parametrize(
    ("title", "label"),
    [
        ("", "[2023-07-15 10:0{1}] {0}"),
        ("", "2023-07-15T10:0{1}:00Z {0}"),
        ("", "{0} (July 15, 2023 10:0{1})"),
        ("Call notes\n--- Saturday, 15 July 2023 ---\n\n", "[10:0{1}] {0}"),
    ],
)
def test_timed_transcripts(read, save, title, label):
    turns = [("Dana", "Hi\nWarning Two: none"), ("Sam Li", "Yo"), ("Dana", "Ok")]
    lines = [f"{label.format(name, n)}: {text}\n" for n, (name, text) in enumerate(turns)]
    found = read(save(title + "".join(lines), "chat.txt"))
    assert spoken(found) == turns
    assert found[1].said_at.isoformat() == "2023-07-15T10:01:00+00:00"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "**User:** Hi\n\n**AI**: Two\nParis: nice",
            [("user", "Hi"), ("assistant", "Two\nParis: nice")],
        ),
        ("You said:\nHi\nChatGPT said:\nHello", [("user", "Hi"), ("assistant", "Hello")]),
        (
            "dana: Hi\nhttps://example.com\nsam: Yo",
            [("dana", "Hi\nhttps://example.com"), ("sam", "Yo")],
        ),
        (
            "Dana: See\n```\nKey: 1\n```\nSam: Ok",
            [("Dana", "See\n```\nKey: 1\n```"), ("Sam", "Ok")],
        ),
        ("Dana: ```\nx = 1\nDana: Oops", [("Dana", "```\nx = 1"), ("Dana", "Oops")]),
        ("Dana: Born on\n1990-01-02\nin Hull", [("Dana", "Born on\n1990-01-02\nin Hull")]),
        ("Dana: Hi\nThe plan is this: go", [("Dana", "Hi\nThe plan is this: go")]),
        ("\x1b[32mDana: Hi\x1b[0m", [("Dana", "Hi")]),
        ("小明：我住在北京\nЛена: Привет", [("小明", "我住在北京"), ("Лена", "Привет")]),
    ],
)
def test_untimed_transcripts(read, save, text, expected):
    assert spoken(read(save(text, "chat.txt"))) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "", "a.json: the file is empty"),
        ("a.json", '[\n{"content": "Hi"},\n{"content" 1}]', "line 3, column 12: not valid JSON"),
        ("a.json", '[{"content": "Hi', "cut short"),
        ("a.json", {"colour": "red"}, "no \"content\" .*'colour'"),
        ("a.jsonl", '{"content": "Hi"}\n\n{"content": 3}', "a.jsonl, line 3: the content must"),
        ("a.csv", "Dana,Hi\n", "no header row"),
        ("a.csv", 'name,text\nDana,Hi\nSam,"Open\n', "a.csv, line 3: not valid CSV"),
        ("a.csv", "text,name\nHi, you,Dana\n", "line 2: 3 cells under 2 columns"),
        ("a.csv", "name,text,text\n", "two columns are called 'text'"),
        ("a.csv", "date,text\n03/04/2023,Hi\n", "line 2: .*--date-order"),
        ("a.txt", "Just some prose.", "not a known format"),
        ("a.txt", "Лена: Привет, как дела?".encode("cp1251"), "save it as UTF-8"),
        ("a.png", bytes(range(256)), "not a text file"),
        ("a.zip", b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_a_bad_file_is_named(read, save, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content, name))


@pytest.mark.parametrize(
    ("labels", "speakers"),
    [
        ("Dana Assistant Paris Rome Dana Assistant Oslo", "Dana assistant Dana assistant"),
        ("Dana Assistant Paris Sam Assistant", "Dana assistant Sam assistant"),
        ("User Assistant Model Function User", "user assistant user"),
        ("Dana AI Customer Dana AI Dana AI", "Dana assistant " * 3),
        ("Dana Proof AI Proof Proof Dana AI", "Dana assistant " * 2),
        ("Dana bob42 Dana so bob42", "Dana bob42 Dana bob42"),
    ],
)
def test_which_labels_are_speakers(read, save, labels, speakers):
    found = read(save("".join(f"{label}: Words\n" for label in labels.split()), "chat.txt"))
    assert [message.speaker for message in found] == speakers.split()


def test_claude_is_an_assistant_only_beside_a_user(read, save):
    assert read(save("Human: Hi\nClaude: Hello", "a.txt"))[1].role == "assistant"
    assert read(save("Dana: Hi\nClaude: Hello", "a.txt"))[1].role == "user"


@pytest.mark.parametrize(
    "chat",
    [
        "Me: I live in Leeds.\nSam: I live in Hull.",
        "from,text\nMe,I live in Leeds\nSam,I live in Hull",
    ],
)
def test_me_is_not_the_only_other_speaker(memory, save, chat):
    memory.ingest(save(chat, "chat.txt"), at="2023-01-10")
    assert [fact.object for fact in memory.facts(subject="me")] == ["Leeds"]
    assert [fact.object for fact in memory.facts(subject="Sam")] == ["Hull"]


@pytest.mark.parametrize("stamp", ["[2023-07-15 10:00:00]", "15/07/2023, 10:00 -"])
def test_an_agents_log_is_not_taken_for_whatsapp(read, save, stamp):
    lines = ["User: Hi", "Tool: I live in Denver", "Assistant: Hello"]
    found = read(save("".join(f"{stamp} {line}\n" for line in lines), "chat.txt"))
    assert spoken(found) == [("user", "Hi"), ("assistant", "Hello")]
