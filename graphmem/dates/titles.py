"""Titles made of time words, which date nothing: "Friday Night Lights"."""

import re

from graphmem.dates.vocabulary import HOLIDAY, WEEKDAYS, fold, listed

# It must follow a word in lower case, since a heading capitalises every word.
_CAPITALISED = re.compile(r"\b[a-z]+ ((?:[A-Z][a-z]+ ){2,7}[A-Z][a-z]+)\b")
# "USA Today", "read Psychology Today": a capital that no sentence begins with.
_BRAND = re.compile(r"(?:\b[A-Z]{3,} |(?<=[a-z] )[A-Z][a-z]+ )(?:Today|Tonight)\b")


def without_titles(text: str) -> str:
    """The text with each such title blanked out, and every other character at its offset."""
    for run in _CAPITALISED.finditer(text):
        if _is_title(fold(run[1])):
            text = text[: run.start(1)] + "x" * len(run[1]) + text[run.end(1) :]
    return _BRAND.sub(lambda brand: "x" * len(brand[0]), text)


def _is_title(run: str) -> bool:
    parts = run.split()
    common = [word for word in parts if word in listed("title_words")]
    weekdays = [word for word in parts if word in WEEKDAYS]
    # "Met Tom Friday Night" is a name and then a date, loosely capitalised.
    is_name_first = bool(weekdays) and parts[-2:] == [*weekdays, *common]
    is_wordy = bool(common) and len(common + weekdays) >= 2
    return is_wordy and not is_name_first and not re.search(HOLIDAY, run)
