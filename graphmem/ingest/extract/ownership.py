"""Whose something is: "my boss", "Celeste's boss", "her brother's dog"."""

import re
from dataclasses import replace
from itertools import dropwhile, takewhile

from graphmem.ingest.extract.lexicon import (
    is_coined,
    is_name,
    is_past_form,
    is_role,
    kinds,
    lemmas,
    listed,
    singular,
)
from graphmem.ingest.extract.syntax import overlap
from graphmem.language.frames import Frame, Span, Unsaid
from graphmem.model.ontology import Ontology

_SLOTS = (
    "role",
    "owner",
    "price",
    "count",
    "setting",
    "status",
    "version",
    "plan",
    "unknown",
    "date",
    "location",
    "uses",
)
_WORD = re.compile(r"\S+")
_CLAUSE = re.compile(r"[,;:!?] |\b(?:is|are|was|has|to the|because|and|I)\b.|\w{3}\. ")
_LINK = re.compile(r" (?:of|at|for|on) ")
_CHANGES_THE = re.compile(r" (?:ha[sd] )?(?:\w+ed|put|cut|set) (?:the|my|our) $")
_HYPHENATED = re.compile(r"-in-law\b")
_GIVEN_NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z]\. $")
_THERE = re.compile(r" there\b")
_WHERE = re.compile(r"\bwhere (?:the |our |my )?$")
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
    return found.start(), span[1]


def split_owner(text: str, span: Span) -> tuple[Span | None, Span]:
    """The possessor, if there is one, and what is possessed. "St Mary's Hospital" has none."""
    found = _POSSESSED.match(text, *span)
    if found is None:
        return None, span
    owner = found.span(1) if found[1] else found.span(2)
    if found[1] and text[found.end()].isupper() and text[found.end() : span[1]].istitle():
        return None, span
    return owner, (found.end(), span[1])


def with_holder(frame: Frame, text: str, ontology: Ontology) -> Frame:
    """Parts the words around a slot into who has it and what it is called.

    "The Atlas rate limit" and "the rate limit of Atlas" are both a slot of Atlas, however the
    tagger or a pattern cut them.
    """
    noun = text[slice(*frame.value)].rpartition(" ")[2] if frame.value else ""
    if noun in listed("premises") and frame.kind in (
        "lives_in",
        "based_in",
        "member_of",
        "owner",
        "uses",
        "works_at",
    ):
        return replace(frame, kind="location")
    if frame.kind not in _SLOTS:
        return frame
    subject, words = frame.subject, frame.words
    if isinstance(subject, tuple) and (
        overlap(subject, frame.value) or _CLAUSE.search(text, *subject)
    ):
        subject = "earlier"
    subject = _trimmed(text, subject) if isinstance(subject, tuple) else subject
    if frame.kind in ("count", "price") and isinstance(subject, tuple) and not words:
        drug = text[slice(*subject)].removeprefix("the ")
        if " " not in drug and "medication" in kinds(drug, ontology):
            words = subject[1] - len(drug), subject[1]
            return replace(frame, kind="dose", subject="speaker", words=words)
    if frame.kind == "uses" and overlap(subject, words):
        return replace(frame, subject=subject, words=None)
    if subject == words:
        return replace(frame, subject="earlier" if frame.kind == "role" else "speaker")
    is_doer = (
        isinstance(subject, tuple) and words and _CHANGES_THE.match(text, subject[1], words[0])
    )
    if is_doer and isinstance(subject, tuple) and not is_name(text[slice(*subject)], ontology):
        subject = "speaker"  # "the landlord raised the rent"
    parts = [part for part in (subject, words) if isinstance(part, tuple)]
    if len(parts) == 2 and not (overlap(subject, words) or parts[1][0] - parts[0][1] == 1):
        return replace(frame, subject=subject)
    if (
        not parts
        or frame.kind in ("location", "uses")
        or (words and frame.kind in ("version", "dose"))
        or text[slice(*parts[-1])].endswith(" by")
    ):
        return replace(frame, subject=subject)
    whole = min(part[0] for part in parts), max(part[1] for part in parts)
    holder, name = _parted(text, with_determiner(text, whole), frame.kind, ontology)
    if name is None:
        return (
            replace(frame, subject=subject) if words else replace(frame, subject=holder or subject)
        )
    kind = frame.kind
    if kind == "count" and "medication" in kinds(text[slice(*name)], ontology):
        kind = "dose"
    elif kind in ("unknown", "owner"):
        kind = "setting" if kind == "unknown" else "role"
    unsaid = "earlier" if kind == "role" else subject if isinstance(subject, str) else "speaker"
    if kind == "role" and is_placed(text, name):
        holder = None
    return replace(frame, kind=kind, subject=holder or unsaid, words=name)


def is_placed(text: str, words: Span) -> bool:
    """Whether a slot is that of a place named before: "where our contact is", "the rep there"."""
    return bool(
        _THERE.match(text, words[1]) or _WHERE.search(text, max(0, words[0] - 16), words[0])
    )


def _trimmed(text: str, span: Span) -> Span | Unsaid:
    """Without the verbs and adverbs that a reader took to be part of it."""
    words = list(_WORD.finditer(text, *span))
    if any(word[0].islower() and is_past_form(word[0]) for word in words[1:-1]):
        return "earlier"
    for word in reversed(words):
        parts = lemmas(word[0]).keys() - {"AUX"}
        is_verb = parts == {"VERB"} and not word[0].endswith("ing")
        is_adverb = parts == {"ADV"} or word[0] in ("back", "up", "down")
        if not (word[0].islower() and (is_verb or is_adverb)):
            return span[0], word.end() - 2 * word[0].endswith(("'s", "’s"))
    return "earlier"


def _parted(
    text: str, span: Span, kind: str, ontology: Ontology
) -> tuple[Span | None, Span | None]:
    """The holder, if the words give one, and the slot's name, if they give that."""
    link = _LINK.search(text, *span)
    owner, rest = split_owner(text, (span[0], link.start()) if link else span)
    words = [m for m in _WORD.finditer(text, *rest) if m[0].lower() not in listed("fillers")]
    if not words:
        return span, None
    nouns = [singular(word[0]) for word in words]

    def is_slot(noun: str) -> bool:
        return (
            is_role(noun, ontology)
            if kind in ("role", "owner")
            else noun in listed("attribute_nouns")
        )

    named = len(list(takewhile(lambda w: _is_proper(w, text, ontology), words)))
    is_open = kind in ("role", "setting") or (
        kind in ("count", "price", "unknown", "version") and named
    )
    if named == len(words) or (
        named and nouns[named:] == nouns[-1:] and nouns[-1] in listed("classifiers")
    ):
        return span, None
    if not (is_slot(nouns[-1]) or is_open):
        return span, None
    end = words[-1].end()
    if link and (
        link[0] == " of "
        or is_name(text[link.end() : span[1]], ontology)
        or (text.startswith("the ", link.end()) and text.count(" ", link.end(), span[1]) > 1)
    ):
        return (link.end(), span[1]), (words[0].start(), end)
    if named:
        return (words[0].start(), words[named - 1].end()), (words[named].start(), end)
    rest_size = len(list(dropwhile(is_slot, reversed(nouns))))
    if kind != "role" and 2 <= rest_size < len(words) and not owner:  # "the warehouse loan rate"
        return (words[0].start(), words[rest_size - 1].end()), (words[rest_size].start(), end)
    return owner, (words[0].start(), end)


def _is_proper(word: re.Match[str], text: str, ontology: Ontology) -> bool:
    opens = not text[: word.start()].rstrip()[-1:].isalnum()
    is_capitalised = word[0].istitle() and not (opens and lemmas(word[0]))
    if word[0].upper() in listed("common_acronyms"):
        return False
    return is_capitalised or is_coined(word[0], ontology) or word[0][0].isdigit()
