import pytest

from graphmem import InputError, Memory
from graphmem.language import downloads
from graphmem.language.embedder import MINILM, MULTILINGUAL

TOLD = {
    "Which insects do I keep?": "Tengo abejas en el tejado.",
    "What instrument am I learning?": "Ich übe jeden Abend Geige.",
    "What am I allergic to?": "我对花生过敏。",
}


def test_a_question_finds_what_was_said_in_another_language(tmp_path):
    with Memory(tmp_path / "m.db", embedder="multilingual") as memory:
        for number, text in enumerate(TOLD.values()):
            memory.add(text, at="2024-01-01", session_id=str(number))
        for question, text in TOLD.items():
            assert max(memory.recall(question).items, key=lambda item: item.score).text == text


@pytest.mark.parametrize(("setting", "model"), [("", MINILM), ("multilingual", MULTILINGUAL)])
def test_the_setting_chooses_what_is_used_and_fetched(tmp_path, monkeypatch, setting, model):
    monkeypatch.setenv("GRAPHMEM_EMBEDDER", setting)
    with Memory(tmp_path / "m.db") as usual, Memory(tmp_path / "m.db", embedder="english") as named:
        assert (usual.embedder.name, named.embedder.name) == (model, MINILM)
    fetched = []
    monkeypatch.setattr(downloads, "model_file", lambda repository, _: fetched.append(repository))
    downloads.fetch_models()
    assert fetched.count(model) == 2
    assert (MULTILINGUAL in fetched) == bool(setting)


def test_an_unknown_embedder_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="use english or multilingual"):
        Memory(tmp_path / "m.db", embedder="french")
    with pytest.raises(InputError, match="must be a name"):
        Memory(tmp_path / "m.db", embedder=len)
    monkeypatch.setenv("GRAPHMEM_EMBEDDER", "french")
    with pytest.raises(InputError, match=r"GRAPHMEM_EMBEDDER.*multilingual"):
        Memory(tmp_path / "m.db")
    assert not (tmp_path / "m.db").exists()
