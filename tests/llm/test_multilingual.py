import pytest

from graphmem import InputError, Memory
from graphmem.language.embedder import embedder_named

TOLD = {
    "Which insects do I keep?": "Tengo abejas en el tejado.",
    "What instrument am I learning?": "Ich übe jeden Abend Geige.",
    "What am I allergic to?": "我对花生过敏。",
}


def test_a_question_finds_what_was_said_in_another_language(tmp_path):
    with Memory(tmp_path / "m.db", embedder=embedder_named("multilingual")) as memory:
        for number, text in enumerate(TOLD.values()):
            memory.add(text, at="2024-01-01", session_id=str(number))
        for question, text in TOLD.items():
            assert max(memory.recall(question).items, key=lambda item: item.score).text == text
    with pytest.raises(InputError, match="use english or multilingual"):
        embedder_named("french")
