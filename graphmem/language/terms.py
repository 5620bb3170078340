"""Search terms: words in lower case, with verb forms and plurals brought to one stem."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

from graphmem.resources import data, words

LONGEST_WORD = 40

# Scripts that put no space between words (Thai to Khmer, kana, Han), and Hangul, whose words
# carry their particles. They are indexed as pairs of characters.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_OUR = re.compile(r"(?<=\w{3})our(?=s?$|ed$|ing$|it|hood|ful|abl)")
_IZE = re.compile(r"(?<=\w{3}[iy])z(?=e[sdr]?$|ing$|ation)")
_stemming = threading.Lock()  # a stemmer keeps state while it works


def terms(text: str) -> list[str]:
    """The terms of a text in order, without stop words. Each is letters and digits only."""
    text = _THOUSANDS.sub("", text)
    found = _ASCII_WORD.findall(text.lower()) if text.isascii() else _words_of_any_script(text)
    stop = words("terms", "stop")
    return [stem(word) for word in found if word not in stop and len(word) <= LONGEST_WORD]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """One stem for "buy", "buying" and "bought". The word must be in lower case."""
    if ordinal := _ORDINAL.fullmatch(word):
        return ordinal[1]
    one_spelling = _IZE.sub("s", _OUR.sub("or", _base_forms().get(word, word)))
    with _stemming:
        return str(_stemmer().stemWord(one_spelling))


def _words_of_any_script(text: str) -> list[str]:
    """Accents and vowel marks are dropped, so that "cafe" finds "café"."""
    apart = unicodedata.normalize("NFKD", text).casefold()
    marks = {ord(c): None for c in set(apart) if unicodedata.category(c).startswith("M")}
    found: list[str] = []
    for run, word in _WORD.findall(unicodedata.normalize("NFC", apart.translate(marks))):
        found += [word] if word else _pairs("".join(filter(str.isalnum, run)))
    return found


def _pairs(run: str) -> list[str]:
    """Overlapping pairs, and each Han character or Hangul syllable, which can be a word alone."""
    singles = [c for c in run if c >= "\u3400" or len(run) == 1]
    return [run[i : i + 2] for i in range(len(run) - 1)] + singles


@cache
def _base_forms() -> dict[str, str]:
    tables = data("terms")["irregular"] | data("terms")["spellings"]
    return {form: base for base, forms in tables.items() for form in forms}


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")
