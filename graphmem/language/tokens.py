"""Counting tokens as GPT-2 does."""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphmem.language.hub import model_file

TokenCounter = Callable[[str], int]


@cache
def _gpt2() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(model_file("openai-community/gpt2", "tokenizer.json")))


def count_tokens(text: str) -> int:
    return len(_gpt2().encode(text).ids)
