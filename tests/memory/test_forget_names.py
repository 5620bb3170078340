"""Forgetting an entity takes its mentions, however they are spelt, and nothing else."""

import pytest

from graphmem import InputError
from graphmem.agent import Blocks, Journal, Notebook
from graphmem.agent.items import NewItem, find_items, forget_items, put_items
from graphmem.model.graph import Entity
from graphmem.model.message import Message
from graphmem.model.notes import Summary
from graphmem.upkeep.mentions import Mentions
from tests.memory.stories import MOVE, graph, turn

# A name, the sentences that speak of it, and those that do not.
SENTENCES = {
    "Will": (
        ["Will rang.", "Will is my cousin.", "I saw Will today.", "will got fired", "Will's car broke.", "Will, can you come?", "Will and I went out.", "Thanks, Will!", "Will never says sorry.", "i think will has left"],
        ["I will have surgery.", "You will be brief.", "Will you come?", "Will it rain tomorrow?", "She wrote a will.", "Where there's a will there's a way.", "I WILL GO HOME NOW.", "Will do.", "William rang.", "Wills are hard to write.", "It will, I promise."],
    ),
    "May": (
        ["May has asthma.", "I had lunch with May.", "I met May in May 2022.", "Ask May."],
        ["I moved in May 2022.", "It may rain.", "May I come in?", "We marry on 3 May.", "May 5 is a holiday.", "I have been here since May.", "We left last May.", "I was away from May to July.", "It runs March-May."],
    ),
    "Ha": (
        ["Ha works at the port.", "I told Ha about it."],
        ["She has a cold.", "Has it come?", "Ha!", "ha ha, very funny", "That hat is mine."],
    ),
    "José O'Brien": (
        ["Jose has lupus.", "O’Brien owes me money.", "obrien is late", "JOSÉ left.", "Jose\u0301 left.", "Mail jose.obrien@example.com now.", "The O'Briens came."],
        ["Joseph has a cat.", "Brien is a name."],
    ),
    "Tom Baker": (
        ["tom got fired", "I saw tom baker there.", "Baker is late.", "Uncle Tom rang.", "I had lunch with Mr Baker.", "i had lunch with tom", "my friend tom is ill", "I rang Tom\nBaker."],
        ["The baker was out of bread.", "See you tomorrow.", "I heard Tom Jones sing.", "I wrote to Jane Baker.", "Bakers get up early."],
    ),
    "Hope Park": (
        ["Hope lives in Hull.", "Park was late."],
        ["I hope so.", "Hope this helps.", "We walked in Hyde Park.", "Park the car outside.", "There is no hope."],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SENTENCES)
def test_a_name_is_told_from_the_words_that_look_like_it(name):
    mentions = Mentions(Entity(id="x", name=name, type="person"), [])
    named, unnamed = SENTENCES[name]
    assert [text for text in named if not mentions.in_text(text)] == []
    assert [text for text in unnamed if mentions.in_text(text)] == []


def test_a_longer_name_of_something_else_stays():
    york, new_york = (Entity(id=name, name=name, type="place") for name in ("York", "New York"))
    text = "I left New York. I love York."
    assert [text[a:b] for a, b in Mentions(york, [new_york]).in_text(text)] == ["I love York."]


def said(memory):
    messages = memory.store.reader("default").find(Message, ["all"])
    return " ".join(" ".join(m.content for m in messages).replace("[forgotten]", "").split())


def exported(memory, folder):
    memory.export(folder / "now.jsonl")
    return (folder / "now.jsonl").read_text()


@pytest.fixture
def will(memory):
    memory.add("My friend Will lives in Oslo. I will have surgery.", at="2023-01-01")
    Blocks(memory).set("persona", "You will be brief.", read_only=True)
    Blocks(memory).set("people", "Ann likes tea.\nWill has gout. He is shy.\nBo is new.")
    Notebook(memory).write("errands", "Buy milk. Ring Will.")
    Notebook(memory).write("will_birthday", "3 June")
    Notebook(memory).write("plan", "We will see.")
    return memory


def test_notes_lose_only_the_sentences_that_speak_of_it(will, tmp_path):
    erasure = will.forget(entity="Will")
    assert (erasure.removed, erasure.redacted, erasure.notes, erasure.texts) == (0, 1, 3, [])
    assert said(will) == "I will have surgery."
    blocks = {block.label: block.value for block in Blocks(will).all()}
    assert blocks == {"persona": "You will be brief.", "people": "Ann likes tea.\nBo is new."}
    entries = {note.key: note.text for note in Notebook(will).notes()}
    assert entries == {"errands": "Buy milk.", "plan": "We will see."}
    left = exported(will, tmp_path)
    assert not any(word in left for word in ("Will", "gout", "shy", "3 June", '"ring"'))


@pytest.mark.parametrize("target", [{"entity": "Will"}, {"session_id": "default"}, {}])
def test_a_dry_run_changes_nothing_and_counts_as_the_erasure_does(will, target):
    before = will.store.reader("default").version()
    preview = will.forget(**target, dry_run=True)
    assert will.store.reader("default").version() == before
    assert will.forget(**target) == preview.model_copy(update={"texts": []})


def test_a_dry_run_lists_the_words(will):
    assert sorted(will.forget(entity="Will", dry_run=True).texts) == [
        "He is shy.",
        "My friend Will lives in Oslo.",
        "Ring Will.",
        "Will has gout.",
        "will_birthday: 3 June",
    ]


@pytest.mark.parametrize("introduced", [True, False])
def test_every_spelling_goes_whether_or_not_the_graph_knows_the_person(memory, introduced):
    friends = ["My friend José O'Brien lives in Cork.", "My boss Tom Baker lives in Hull."]
    lines = ["Jose has lupus.", "O’Brien owes me money.", "tom got fired", "I like tea."]
    for day, line in enumerate([*friends * introduced, *lines], 1):
        memory.add(line, at=f"2023-01-{day:02}", session_id=str(day))
    memory.forget(entity="José O'Brien")
    memory.forget(entity="Tom Baker")
    assert said(memory) == "I like tea."


@pytest.mark.parametrize(("speaker", "name"), [("Maria López", "maria"), ("Maria", "Maria López")])
def test_a_speaker_goes_though_no_fact_came_from_her_words(memory, tmp_path, speaker, name):
    chat = [("Dana", "I live in Oslo."), (speaker, "lol ok"), ("Bo", "sure")]
    memory.add([turn("2023-01-01T10:00", text, name=who) for who, text in chat], me="Dana")
    assert memory.forget(entity=name).removed == 1
    assert "Maria" not in exported(memory, tmp_path)
    assert said(memory) == "I live in Oslo. sure"


def test_a_first_name_that_two_speakers_share_is_refused(memory):
    memory.add([turn("2023-01-01T10:00", "ok", name=f"Maria {x}") for x in ("Lund", "Roy")])
    with pytest.raises(InputError, match="several"):
        memory.forget(entity="Maria")


@pytest.mark.parametrize("others", [[], ["Bo"]])
def test_the_owners_name_goes_with_their_only_session(memory, tmp_path, others):
    memory.add(turn("2023-01-01T10:00", "I live in Oslo.", name="Dana", session_id="a"), me="Dana")
    for name in others:
        memory.add(turn("2023-01-02T10:00", "I live in Quito.", name=name, session_id="b"))
    memory.export(tmp_path / "before.jsonl")
    memory.forget(session_id="a")
    memory.import_(tmp_path / "before.jsonl")
    assert "Dana" not in exported(memory, tmp_path) + repr(graph(memory))
    assert [fact.subject for fact in memory.facts()] == others


def test_an_older_export_brings_back_nothing_that_was_erased(will, tmp_path):
    memory = will
    ids = memory.add(MOVE).message_ids
    summary = Summary(id="s", through="", lines=((ids[2], "Moved west."),), message_ids=(ids[2],))
    memory.store.transact("default", lambda tx: tx.put([summary]))
    memory.add_facts([{"subject": "Will", "predicate": "plan", "object": "Gold"}])
    Journal(memory).contact("Will", cares_about="latency")
    Notebook(memory).write("pin", "sesame")
    Blocks(memory).set("secret", "rosebud")
    put_items(memory, ["n"], [NewItem(key="k", value={"word": "xyzzy"})])
    memory.export(tmp_path / "before.jsonl")

    memory.forget(entity="Will")
    memory.forget(entity="San Francisco")
    Notebook(memory).forget("pin")
    Blocks(memory).forget("secret")
    forget_items(memory, ["n"], ["k"])
    after = exported(memory, tmp_path)
    assert not any(w in after for w in ("Will", "west", "sesame", "rosebud", "xyzzy", "Gold"))
    receipt = memory.import_(tmp_path / "before.jsonl")
    assert exported(memory, tmp_path) == after
    assert receipt.skipped["erased here since the export"] > 5
    assert find_items(memory, ["n"]) == []


def test_a_key_that_was_written_again_after_its_erasure_is_imported(memory, tmp_path):
    here, there = Notebook(memory), Notebook(memory, user_id="there")

    def carry():
        memory.export(tmp_path / "out.jsonl", user_id="default")
        memory.import_(tmp_path / "out.jsonl", user_id="there")
        return there.read("pin")

    here.write("pin", "old")
    here.forget("pin")
    assert carry() is None
    here.write("pin", "new")
    assert carry() == "new"
    there.forget("pin")
    assert carry() is None


def test_an_agent_s_id_goes_with_its_name(memory, tmp_path):
    memory.add([("user", "Any news?"), ("assistant", "I refunded Acme.")], agent_id="Ingrid")
    memory.add_facts({"subject": "Acme", "predicate": "plan", "object": "Pro"}, agent_id="Ingrid")
    memory.add(("assistant", "I booked a table."), agent_id="ingrid-helper", session_id="b")
    memory.add(("assistant", "I sent the bill."), agent_id="billing", session_id="c")
    memory.forget(entity="Ingrid")
    assert {(message.content, message.agent_id) for message in memory.messages()} == {
        ("Any news?", "[forgotten]"),
        ("I booked a table.", "[forgotten]"),
        ("I sent the bill.", "billing"),
    }
    memory.export(tmp_path / "left.jsonl")
    assert "ingrid" not in (tmp_path / "left.jsonl").read_text().lower()
    assert memory.doctor().problems == []


@pytest.mark.parametrize(
    ("speaker", "name"),
    [
        *(
            ("Roy, Ingrid (Sales)", name)
            for name in ("Ingrid Roy", "Roy, Ingrid (Sales)", "Ingrid")
        ),
        ("Ingrid's iPhone", "Ingrid"),
    ],
)
def test_a_speaker_goes_however_a_meeting_shows_the_name(memory, speaker, name):
    turns = [(speaker, "Good morning."), ("Oke, Ben", "Thanks, Ingrid. Bye.")]
    memory.add([{"name": who, "content": text} for who, text in turns])
    memory.forget(entity=name)
    assert [message.content for message in memory.messages()] == ["[forgotten] Bye."]


@pytest.mark.parametrize(
    ("name", "gone", "kept"),
    [
        ("Rose", ["My aunt Rose has gout."], ["I planted a rose."]),
        ("Bill", ["My boss Bill drinks."], ["I paid the bill.", "The bill was huge."]),
        (
            "April",
            ["My friend April is ill."],
            ["The launch month is April 2025.", "I moved in April."],
        ),
        ("Asthma", ["I have asthma."], ["I have a cat."]),
    ],
)
def test_a_name_is_not_the_thing_that_the_graph_calls_the_same(memory, name, gone, kept):
    for day, text in enumerate([*gone, *kept], 1):
        memory.add(text, session_id=text, at=f"2024-01-0{day}")
    memory.forget(entity=name)
    assert said(memory) == " ".join(kept)
