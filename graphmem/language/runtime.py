"""The one place where tokenizers and onnxruntime are started."""

import os
from pathlib import Path
from typing import Any

from graphmem.errors import ModelError
from graphmem.language.hub import model_file


def load_tokenizer(repository: str, *, longest: int | None = None) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_file(repository, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if longest:
        tokenizer.enable_truncation(longest)
    return tokenizer


def load_session(graph: Path, *, base: str | None = None) -> Any:
    """A graph that ships with graphmem leaves out the weights of its base, a model of the hub."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # spinning threads collapse on a busy machine
    weights = model_file(base, "model.safetensors") if base else graph
    try:
        if base:
            content = weights.read_bytes()
            options.add_external_initializers_from_files_in_memory(
                [weights.name], [content], [len(content)]
            )
        return onnxruntime.InferenceSession(str(graph), options)
    except Exception as error:  # onnxruntime's errors share no other base
        cause = str(error).splitlines()[0]
        raise ModelError(
            f"cannot read the weights in {weights} ({cause}); delete it to have it fetched again"
        ) from None
