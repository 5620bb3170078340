import json
from pathlib import Path

import spacy

from graphmem.language.parser import locate, parse_all

SCENARIOS = Path(__file__).parent / "data" / "scenarios.jsonl"


def test_the_quickened_pipeline_gives_spacys_own_parse():
    stories = map(json.loads, SCENARIOS.read_text(encoding="utf-8").splitlines())
    texts = [message["content"] for story in stories for message in story["messages"]][:200]
    texts += ["", " ", "I  can't\n\nsay; it's gonna rain, won't it?", "x"]
    plain = spacy.load(locate()).pipe(texts, batch_size=64)
    assert [doc.to_json() for doc in parse_all(texts)] == [doc.to_json() for doc in plain]
