"""The word lists of data/extraction.toml, and numbers written in words or digits."""

import re
from functools import cache

from graphmem.language.parser import pipeline
from graphmem.resources import data, words

_AMOUNT = re.compile(r"([$€£¥₹]?)(\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(\.\d{1,9})?([A-Za-z%]{0,7})")
_CLOCK = re.compile(r"\d{1,2}(?::\d\d){1,2}")
_SCALES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9}


def listed(key: str) -> frozenset[str]:
    return words("extraction", key)


def table(key: str) -> dict[str, str]:
    found: dict[str, str] = data("extraction")[key]
    return found


def is_past_form(word: str) -> bool:
    regular = len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
    return regular or word in listed("past_forms")


def amount(parts: list[str]) -> tuple[float, str, int] | None:
    """The number that opens these words, any unit written on it, and how many words it took."""
    first, unit = parts[0].lower(), ""
    spelled = data("extraction")["numbers"]
    if _CLOCK.fullmatch(first):
        places = reversed(first.split(":"))
        return float(sum(int(place) * 60**n for n, place in enumerate(places))), "second", 1
    if match := _AMOUNT.fullmatch(parts[0]):
        number = float(match[2].replace(",", "") + (match[3] or ""))
        suffix = match[4].lower()
        if suffix in ("st", "nd", "rd", "th", "s"):
            return None
        if suffix == "k" or (suffix == "m" and match[1]):
            number, suffix = number * (1e3 if suffix == "k" else 1e6), ""
        unit = match[1] or suffix
    elif all(piece in spelled for piece in first.split("-")):
        number = float(sum(spelled[piece] for piece in first.split("-")))
    else:
        return None
    if len(parts) > 1 and (scale := _SCALES.get(parts[1].lower())):
        return number * scale, unit, 2
    return number, unit, 1


def base_form(past: str) -> str:
    forms = (base for base, forms in data("terms")["irregular"].items() if past in forms)
    stems = (past[:-1], past[:-2], past[:-3], f"{past[:-3]}y") if past.endswith("ed") else ()
    return next(forms, None) or next((stem for stem in stems if stem in dictionary("verb")), past)


@cache
def dictionary(*parts_of_speech: str) -> frozenset[str]:
    """The English lemmas that spaCy's lemmatizer carries."""
    index = pipeline().get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    return frozenset(word for part in parts_of_speech for word in index.get(part, ()))


def is_english(word: str) -> bool:
    known = dictionary("noun", "verb", "adj", "adv")
    return word in known or word.removesuffix("s") in known or word.endswith(("ing", "ed"))
