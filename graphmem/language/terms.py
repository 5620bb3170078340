"""Search terms: words in lower case, with verb forms and plurals brought to one stem."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

from graphmem.resources import data, words

_WORD = re.compile(r"[^\W_]+")
_stemming = threading.Lock()  # a stemmer keeps state while it works


def terms(text: str) -> list[str]:
    """The terms of a text in order, without stop words. Each is letters and digits only."""
    stop = words("terms", "stop")
    folded = unicodedata.normalize("NFKC", text).casefold()
    return [stem(word) for word in _WORD.findall(folded) if word not in stop and len(word) <= 40]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """One stem for "buy", "buying" and "bought". The word must be in lower case."""
    with _stemming:
        return str(_stemmer().stemWord(_base_forms().get(word, word)))


@cache
def _base_forms() -> dict[str, str]:
    return {form: base for base, forms in data("terms")["irregular"].items() for form in forms}


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")
