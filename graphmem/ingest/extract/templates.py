"""Patterns for a slot and its value, on the words alone, since notes defeat the parser."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING

from graphmem.ingest.extract.appositions import AFFILIATION
from graphmem.ingest.extract.lexicon import (
    cue,
    is_name,
    is_past_form,
    is_role,
    kinds,
    lemmas,
    listed,
    singular,
)
from graphmem.ingest.extract.syntax import extent
from graphmem.language.frames import Frame, Span
from graphmem.model.ontology import Ontology
from graphmem.resources import data

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CONFIDENCE, _BARE = 0.8, 0.55  # the lower is for "the X is Y", where nothing is known of X
_BREAK = re.compile(
    r"[,;:.!](?<!Dr\.)(?<!M[rs]\.)(?= |$)|[()—]| - |\band\b(?! [A-Z]\w+(?:[,.]|$))|"
    r"\b(?:but|so|because|where|while|although|after|when|that|since)\b",
    re.IGNORECASE,
)
_MONEY = re.compile(r"[$£€¥₹]|\d(?:k|p)\b|\d,\d{3}$")
_VERSION = re.compile(r"(?:(?P<of>[a-z][\w.#+-]*) +)?v?(?P<number>\d+(?:\.\d+)*)", re.IGNORECASE)


@cache
def _templates() -> list[tuple[str, str, re.Pattern[str]]]:
    table = data("templates")
    parts = dict(table["parts"], stop="|".join(sorted(listed("function_words") | listed("stops"))))

    def expanded(pattern: str) -> str:
        return re.sub(r"(?<!P)<(\w+)>", lambda part: f"(?:{expanded(parts[part[1]])})", pattern)

    return [
        (kind, phase, re.compile(expanded(pattern).replace(" ", " +"), re.IGNORECASE))
        for kind, phase, pattern in table["templates"]
    ]


def template_frames(sentence: "Doc", ontology: Ontology) -> Iterator[Frame]:
    offset, text = extent(sentence)[0], _bare(sentence)
    cuts = [0, *(at for mark in _BREAK.finditer(text) for at in mark.span()), len(text)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        clause = sentence.text[start:end]
        if "?" in clause or cue("unreal").search(sentence.text, 0, end):
            return
        if cue("hedged").search(clause):
            continue
        for kind, phase, pattern in _templates():
            found = pattern.match(text, start, end)
            if frame := found and _frame(found, kind, offset, ontology):
                is_change = phase == "begins" or cue("change").search(clause)
                yield replace(frame, phase="begins" if is_change else "holds")
                break


def _bare(sentence: "Doc") -> str:
    """The sentence at the same length, without its dates and its idle adverbs."""
    text, offset = sentence.text, extent(sentence)[0]
    gaps = [found.span() for found in cue("idle").finditer(text)]
    gaps += [found.span() for found in AFFILIATION.finditer(text) if found[0].startswith(",")]
    for start, end in sentence.user_data["dates"]:
        link = re.search(
            r"\b(?:as of|on|in|from|since|for) (?:the )?$", text[: start - offset], re.I
        )
        gaps.append((link.start() if link else start - offset, end - offset))
    for start, end in gaps:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _frame(found: re.Match[str], kind: str, offset: int, ontology: Ontology) -> Frame | None:
    """The frame for a match, if its value is of a sort that the template can have."""

    def at(group: str) -> Span | None:
        said = found.groupdict().get(group)
        return (offset + found.start(group), offset + found.end(group)) if said else None

    value, slot = found["value"], found.groupdict().get("slot")
    if not slot:
        is_pair = is_name(value, ontology) and is_name(found["previous"], ontology)
        pair = Frame("speaker", kind, at("value"), previous=at("previous"), confidence=_CONFIDENCE)
        return pair if is_pair else None
    noun = singular(re.split(r" (?:of|at|for|on) ", slot.lower())[0].split()[-1])
    frame = Frame(at("slot") or "earlier", kind, at("value"), at("words"), previous=at("previous"))
    frame = replace(frame, confidence=_CONFIDENCE)
    is_named = is_name(value, ontology)
    is_placed = value.split()[-1].lower() in listed("premises")
    if noun in listed("vague_nouns") | listed("impersonal") - {"it"} or (
        noun == "it" and kind == "setting"
    ):
        return None
    if noun in listed("first_person") and not is_placed:
        return None
    if not lemmas(noun).keys() & {"NOUN", "VERB"} and lemmas(noun) and slot.islower():
        return None
    if kind == "plan":
        return frame if is_named else None
    if noun in listed("pronouns") and kind in ("role", "setting"):
        return None
    if kind == "role":
        return frame if is_named and is_role(noun, ontology) else None
    version = _VERSION.fullmatch(value)
    if (
        version
        and kind in ("version", "unknown")
        and (version["of"] or version["number"].count("."))
    ):
        is_software = version["of"] and (
            version["of"].lower() == "version"
            or (
                version["of"].islower()
                and (not lemmas(version["of"]) or version["of"] in listed("software"))
            )
        )
        if is_software or (not version["of"] and noun not in listed("attribute_nouns")):
            start = offset + found.start("value")
            words, number = ((start + a, start + b) for a, b in map(version.span, ("of", "number")))
            return replace(
                frame, kind="version", value=number, words=words if is_software else None
            )
    if re.match(r"[$£€¥₹]?\d", value):
        kind = "price" if _MONEY.search(value) else "count"
        return replace(frame, kind=kind) if frame.kind in ("setting", "unknown") else None
    if kind in ("setting", "unknown") and is_role(noun, ontology) and not is_name(slot, ontology):
        return replace(frame, kind="role") if is_named and kind == "setting" else None
    if noun in listed("attribute_nouns") and kind in ("setting", "unknown"):
        return replace(frame, kind="setting") if _is_nominal(value) else None
    if kind == "setting":
        is_told = is_named and _is_nominal(value) and not is_name(slot.split()[-1], ontology)
        return replace(frame, confidence=_BARE) if is_told else None
    if kind == "unknown" and is_placed:
        return replace(frame, kind="location")
    if kind == "location" and kinds(noun, ontology) & {"person"}:
        return None
    return frame if kind != "version" and (is_named or is_placed or kind == "unknown") else None


def _is_nominal(value: str) -> bool:
    """Whether the words name something, and do not describe it: "older than", "spelled Ila"."""
    first, last = (
        lemmas(word).keys() if word.islower() else {"NOUN"}
        for word in itemgetter(0, -1)(value.split())
    )
    is_noun = not last or ("NOUN" in last and "ADJ" not in last)
    return (
        is_noun
        and first != {"VERB"}
        and not is_past_form(value.split()[0])
        and not value.endswith(("'s", "’s"))
        and " than " not in value
    )
