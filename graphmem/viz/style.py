"""Colours and type. The colours are Okabe and Ito's, and no meaning rests on colour alone."""

import re
import unicodedata
from typing import Any

BLUE, SKY, PALE_SKY = "#0072b2", "#9fd2f1", "#e0f0fa"
ORANGE, PALE_ORANGE = "#f0c566", "#fbeccc"
GREEN, PURPLE, VERMILION = "#009e73", "#b5558a", "#c24f00"
INK, MUTED, RULE, BAND = "#1c2430", "#5d6673", "#e1e5ea", "#f7f8fa"

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # these share their letters' widths
FONT_SIZE = 12
CONFIG: dict[str, Any] = {
    "text": {"font": FONT, "fontSize": FONT_SIZE, "fill": INK, "baseline": "middle"},
    "axis": {"labelFont": FONT, "labelFontSize": 11, "labelColor": MUTED},
    "title": {"font": FONT, "subtitleFont": FONT, "color": INK, "subtitleColor": MUTED},
}

_WIDTHS = {
    **dict.fromkeys("ijl'|", 2.8),
    **dict.fromkeys(" ftI.,:;!/", 3.4),
    **dict.fromkeys("r-()", 4.1),
    **dict.fromkeys("cksvxyz", 6.1),
    **dict.fromkeys("w&", 8.8),
    **dict.fromkeys("mM%", 10.6),
    **dict.fromkeys("W@…→—", 12.2),
}
# What XML or a terminal would choke on, and the marks that reorder a line.
_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """On one line, with no control characters."""
    return _CODES.sub("\ufffd", " ".join(text.split()))


def shorten(text: str, longest: int) -> str:
    text = plain(text)
    if len(text) <= longest:
        return text
    whole_words = text[:longest].rpartition(" ")[0]
    return (whole_words if len(whole_words) > longest / 2 else text[: longest - 1]) + "…"


def text_width(text: str) -> int:
    """In pixels, erring on the wide side."""
    return round(sum(_WIDTHS.get(letter) or _letter_width(letter) for letter in text)) + 1


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 15
    return 8.8 if letter.isupper() or not letter.isascii() else 6.8
