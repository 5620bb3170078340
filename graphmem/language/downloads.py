"""Fetching every model ahead of its first use."""

from graphmem.language import comprehension, embedder, parser, tagger
from graphmem.language.hub import REVISIONS, model_file

_WEIGHTS = {
    embedder.MINILM: "onnx/model_quantized.onnx",
    tagger.BASE: "model.safetensors",
    comprehension.EXTRACTOR: "model.safetensors",
}


def fetch_models() -> None:
    """It loads none of them, so it costs little once they are there."""
    parser.locate()
    for repository in REVISIONS:
        model_file(repository, "tokenizer.json")
    for repository, filename in _WEIGHTS.items():
        model_file(repository, filename)
