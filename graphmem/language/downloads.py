"""Fetching every model ahead of its first use."""

from graphmem.language import comprehension, embedder, parser, tagger
from graphmem.language.hub import REVISIONS, model_file
from graphmem.settings import settings

_WEIGHTS = {
    embedder.MINILM: "onnx/model_quantized.onnx",
    embedder.MULTILINGUAL: "model.safetensors",
    tagger.BASE: "model.safetensors",
    comprehension.EXTRACTOR: "model.safetensors",
}


def fetch_models() -> None:
    """It loads none of them, so it costs little once they are there."""
    parser.locate()
    for repository in REVISIONS:
        if repository != embedder.MULTILINGUAL or settings().embedder == "multilingual":
            model_file(repository, "tokenizer.json")
            if repository in _WEIGHTS:
                model_file(repository, _WEIGHTS[repository])
