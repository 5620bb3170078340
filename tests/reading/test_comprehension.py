import pytest

from graphmem.errors import ModelError
from graphmem.language import runtime
from graphmem.language.comprehension import EXTRACTOR, GRAPH, answer_spans

QUESTION = "How many people live in Berlin?"
TEXTS = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
    "kilometers.",
    "Berlin is well known for its museums.",
]


def test_a_span_is_found_only_where_the_text_answers():
    start, end, margin = answer_spans(QUESTION, TEXTS[0])[0]
    assert TEXTS[0][start:end] == "3,520,031"
    assert margin > 0 > answer_spans(QUESTION, TEXTS[1])[0].margin


def test_a_text_longer_than_the_model_reads_is_cut():
    text = TEXTS[0] + " More words follow." * 300
    assert all(span.end <= len(text) for span in answer_spans(QUESTION, text))


def test_a_damaged_file_is_named(tmp_path, monkeypatch):
    path = tmp_path / "model.safetensors"
    path.write_bytes(b"not a model at all")
    monkeypatch.setattr(runtime, "model_file", lambda *_: path)
    with pytest.raises(ModelError, match=r"model\.safetensors"):
        runtime.load_session(GRAPH, base=EXTRACTOR)
