"""Counting tokens as GPT-2 does."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from graphmem.language.runtime import load_tokenizer

TokenCounter = Callable[[str], int]

# No token spans this point, so words can be counted apart and remembered: exact, and far faster.
_BEFORE_SPACE = re.compile(r"(?<=\S)(?= )")


@cache
def _gpt2() -> Any:
    return load_tokenizer("openai-community/gpt2")


def count_tokens(text: str) -> int:
    return sum(map(_count_word, _BEFORE_SPACE.split(text)))


@lru_cache(maxsize=50_000)
def _count_word(word: str) -> int:
    return len(_gpt2().encode(word.encode(errors="replace").decode()).ids)
