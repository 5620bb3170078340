"""Chat retold in the third person, so that a model trained on prose can tell whose fact is whose.

"I got a dog, Sam!" from Ana becomes "Ana got a dog!".
"""

import re
from collections.abc import Iterable
from functools import cache

from graphmem.query.scope import Scope
from graphmem.resources import data

_QUOTED = r"(?P<quoted>\"[^\"]*\"|“[^”]*”|`[^`]*`)"
_PRONOUN = re.compile(
    rf"{_QUOTED}|(?<![\w.-])(?P<person>[Ii]|[Ww]e|[Yy]ou)"
    r"(?P<verb>'(?:m|re|ve|ll|d)| (?:am|are|were|have|do|don't|haven't))?(?![\w/-]|\.\w)"
    r"|(?<![\w-])(?P<other>my|mine|me|myself|our|ours|your|yours|yourself|"
    r"(?:^|(?<=\W ))(?:My|Our|Your))\b"
)
_AGREEING = {
    "'m": " is",
    "'re": " is",
    "'ve": " has",
    "'ll": " will",
    "'d": " would",
    " am": " is",
    " are": " is",
    " were": " was",
    " have": " has",
    " do": " does",
    " don't": " doesn't",
    " haven't": " hasn't",
}
_INVERTED = re.compile(
    r"\b(?P<verb>do|am|are|have|were|did|will|can|could|would|should) (?P<person>i|we|you)\b", re.I
)
_GREETING = r"(?:[Hh]ey|[Hh]i|[Hh]ello|[Tt]hanks|[Tt]hank you|[Ww]ow|[Cc]ongrats|[Yy]eah|[Oo]h)"


def owners_name(question: str, scope: Scope) -> str:
    """Their own, or else one that the question does not use."""
    unused = (name for name in data("reading")["stand_ins"] if name not in question)
    return scope.profile.owner or next(unused, "Owner")


def narrate(sentence: str, speaker: str, listener: str | None) -> str:
    """The sentence with names for "I" and "you". Quotations stay as they are."""

    def named(match: re.Match[str]) -> str:
        word = (match["person"] or match["other"] or "").lower()
        name = listener if word.startswith("you") else speaker
        if match["quoted"] or name is None:
            return match[0]
        if word in ("my", "mine", "our", "ours", "your", "yours"):
            return f"{name}'s"
        return name + _AGREEING.get(match["verb"] or "", "")

    def asked(match: re.Match[str]) -> str:
        """In "do I have", it is the first verb that agrees."""
        name = listener if match["person"].lower() == "you" else speaker
        verb = _AGREEING.get(f" {match['verb'].lower()}", match["verb"]).strip()
        return f"{verb} {name}" if name else match[0]

    text = sentence.replace("’", "'")
    if listener:
        text = _address(listener).sub("", text).strip()
    text = _INVERTED.sub(asked, text)
    return _PRONOUN.sub(named, text)


@cache
def _address(listener: str) -> re.Pattern[str]:
    """The listener's name, or a short form of it, where it only calls to them."""
    name = "|".join(map(re.escape, short_forms(listener)))
    return re.compile(
        rf"^{_GREETING},? (?:{name})\b(?!')[,!.]*|^(?:{name})[,!]|, (?:{name})(?=[,!.?]|$)"
    )


def short_forms(name: str) -> list[str]:
    """The name, and each beginning of its first word: "Patricia" is also "Pat"."""
    first = (name.split() or [name])[0]
    return [name, *(first[:length] for length in range(len(first), 1, -1))]


def rename(text: str, names: Iterable[tuple[str, str]]) -> str:
    """The text with each of several names replaced at once."""
    table = dict(names)
    pattern = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda name: table[name[0]], text)
