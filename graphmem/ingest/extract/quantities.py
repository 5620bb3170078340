"""Amounts: their number and unit."""

import re

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from graphmem.model.assertion import Mention

_AMOUNT = re.compile(
    r"(?:[a-z~]+ ?){0,2}?(?P<currency>[$£€¥₹])? ?(?P<number>(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?)"
    r"(?: ?(?P<scale>k|grand|thousand|m|mn|million|bn|billion)\b)? ?(?P<unit>%|°?[^\W\d][\w/]*)?"
    r"(?![\d.:/-]?\d)",
    re.IGNORECASE,
)
_SCALES = {"k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6}
_CURRENCIES = {"dollar": "$", "usd": "$", "pound": "£", "quid": "£", "gbp": "£", "euro": "€"}


def amount(text: str, *, money: bool = False, unit: str = "") -> Mention | None:
    """ "$56k", "twenty mg", "1,870 a month". `unit` stands in where the text gives none."""
    has_digits = any(map(str.isdigit, text))
    found = _AMOUNT.match(text if has_digits else alpha2digit(text, "en", threshold=0))
    if found is None:
        return None
    number, scale = float(found["number"].replace(",", "")), (found["scale"] or "").lower()
    said = "" if found["unit"] in (None, "a", "an", "per") else found["unit"].lower()
    if scale == "m" and not (money or found["currency"]):
        said = "m"
    elif scale:
        number *= _SCALES.get(scale, 1e9)
    if money:
        said = _CURRENCIES.get(said.removesuffix("s"), said)
    unit = found["currency"] or said or unit
    return Mention(name=text, form="value", type="quantity", number=round(number, 9), unit=unit)


def starts_with_number(text: str) -> bool:
    return re.match(r"[$£€¥₹]?\d", alpha2digit(text, "en", threshold=2)) is not None
