"""Questions share what they read, until the tenant changes."""

from datetime import UTC, datetime
from unittest.mock import Mock

from graphmem import Memory
from graphmem.model.graph import Fact
from graphmem.model.message import EVERY, Passage
from graphmem.query.cache import ReadCache
from graphmem.query.scope import Scope


def test_a_cached_read_is_made_once_and_gives_what_the_store_gives(memory):
    memory.add(["I live in Oslo.", "My sister Ingrid lives in Bergen."], at="2023-01-10")
    stored = memory.store.reader("default")
    tags = sorted({tag for fact in stored.scan(Fact) for tag in fact.tags()})
    counted = Mock(wraps=stored, user_id="default")
    counted.held.return_value = counted
    cache, scope = ReadCache(), Scope(counted, memory.ontology, memory.embedder, datetime.now(UTC))
    for some in tags[:1], tags, ["absent", *tags[::2]], tags:
        assert cache.over(scope).reader.find(Fact, some) == stored.find(Fact, some)
        assert cache.over(scope).reader.range(Passage, EVERY) == stored.range(Passage, EVERY)
    assert len(stored.find(Fact, tags)) > 1
    assert (counted.find.call_count, counted.range.call_count) == (3, 1)


def test_what_another_process_writes_or_forgets_shows_at_once(tmp_path):
    with Memory(tmp_path / "db") as asking, Memory(tmp_path / "db") as writing:
        writing.add("The gate code is 4411.", at="2023-01-10", session_id="old")
        assert "4411" in asking.recall("the gate code").text
        writing.add("The gate code is 9020.", at="2023-02-10")
        assert "9020" in asking.recall("the gate code").text
        writing.forget(session_id="old")
        assert "4411" not in asking.recall("the gate code").text


def test_changing_an_answer_changes_no_later_one(memory):
    memory.add("I live in Oslo.", at="2023-01-10", metadata={"project": "a"})
    first = memory.ask("Where do I live?")
    for said in *first.evidence, *first.path[0].evidence:
        said.metadata["project"] = "b"
    again = memory.ask("Where do I live?")
    assert again.evidence[0].metadata == again.path[0].evidence[0].metadata == {"project": "a"}


def test_a_question_embeds_each_text_once(memory):
    memory.add("The gate code is 4411, or so the porter told me.", at="2023-01-10")
    memory.embedder = embedder = Mock(wraps=memory.embedder)
    embedder.name = memory._pipeline.embedder.name
    memory.ask("What did the porter tell me?")
    texts = [text for call in embedder.embed.call_args_list for text in call.args[0]]
    assert texts.count("What did the porter tell me?") == 1
