"""Whose something is: "my boss", "Celeste's boss", "her brother's dog"."""

import re

from graphmem.ingest.extract.lexicon import lemmas, listed
from graphmem.language.frames import Span

_HYPHENATED = re.compile(r"-in-law\b")
_GIVEN_NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z]\. $")
_POSSESSIVES = r"my|our|your|his|her|their|its"
_POSSESSED = re.compile(rf"(?:(.*[^\W_])['’]s?|({_POSSESSIVES})) (?=\S)", re.IGNORECASE | re.DOTALL)
_BEFORE = re.compile(
    rf"\b(?:(?i:{_POSSESSIVES}|the|an?)|(?:(?i:my|our|his|her) )?(?:[A-Z][\w-]* )?([\w-]+)['’]s) "
    r"(?:(?:new|old|own|current) )?$"
)


def with_determiner(text: str, span: Span) -> Span:
    """The span with the article or possessor that stands before it."""
    if rest := _HYPHENATED.match(text, span[1]):  # the parser parts "sister-in-law"
        span = span[0], rest.end()
    if given := _GIVEN_NAME.search(text, max(0, span[0] - 30), span[0]):
        span = given.start(), span[1]
    found = _BEFORE.search(text, max(0, span[0] - 60), span[0])
    if found is None or (found[1] or "").lower() in listed("pronouns"):  # "it's Leeds"
        return span
    is_contracted = found[1] and "NOUN" in lemmas(found[1]) and text[span[0]].isupper()
    return span if is_contracted else (found.start(), span[1])  # "the drummer's Sef"


def split_owner(text: str, span: Span) -> tuple[Span | None, Span]:
    """The possessor, if there is one, and what is possessed. "St Mary's Hospital" has none."""
    found = _POSSESSED.match(text, *span)
    if found is None:
        return None, span
    owner = found.span(1) if found[1] else found.span(2)
    if found[1] and text[found.end()].isupper() and text[found.end() : span[1]].istitle():
        return None, span
    return owner, (found.end(), span[1])
