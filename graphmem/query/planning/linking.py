"""The entities that a question names, in whole or in part."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from graphmem.model.assertion import ASSISTANT
from graphmem.model.graph import OWNER_ID, Entity, called, with_word
from graphmem.model.words import name_words
from graphmem.query.inquiry import Inquiry
from graphmem.query.planning.question import CONTENT, NOMINAL, Cover, Mask, Question
from graphmem.resources import words

LONGEST_NAME = 10  # tokens
NAMESAKES = 12  # entities that one word may stand for
MOST_LINKS = 12
_DESCRIBED = 0.8  # the fit of "my sister" to someone who was said to be one


@dataclass
class Link:
    entity: Entity
    cover: Cover
    fit: float  # 1 for a whole name

    @property
    def words(self) -> Mask:
        return self.cover > 0


def link_entities(question: Question, inquiry: Inquiry) -> tuple[Question, list[Link]]:
    """The question with its names marked, and the links, best first."""
    found = filter(None, (_link(entity, question) for entity in _bearers(question, inquiry)))
    links = sorted(found, key=lambda link: (-link.fit, -link.cover.sum(), link.entity.id))
    links = [link for link in links if not any(_outdoes(other, link) for other in links)]
    linked = np.zeros(len(question), dtype=bool)
    for link in (link for link in links if link.entity.named and link.fit != _DESCRIBED):
        linked |= _naming(link, question)
    for id_, mask in (OWNER_ID, question.of("self")), (ASSISTANT, question.of("you")):
        if mask.any():
            links[:0] = [
                Link(e, mask.astype(float), 1.0) for e in inquiry.get(Entity, [id_]).values()
            ]
    return question.with_names(linked), links[:MOST_LINKS]


def _naming(link: Link, question: Question) -> Mask:
    """From someone who writes capitals, "lab" is a noun, though there is a "Quantum Lab"."""
    if link.fit == 1:
        return link.words
    lower = np.array([token.is_lower for token in question.doc]) & (not question.doc.text.islower())
    naming: Mask = link.words & ~question.of("noun", "verb", "other") & ~lower
    return naming


def name_cover(names: Iterable[str], question: Question) -> tuple[Cover, float]:
    """The question's words that spell the most of one of the names, and that share of it."""
    best = np.zeros(len(question)), 0.0
    for name in names:
        label = _without_titles(name_words(name))
        for first in range(len(question)):
            if question.spellings[first] and question.classes[first] not in ("", "self"):
                cover, spelt = _run(label, question, first)
                found = cover, len(spelt) / max(1, len(label))
                is_repeated = found[1] == best[1] == 1 and _size(found) == _size(best)
                best = (
                    (np.maximum(cover, best[0]), 1.0)
                    if is_repeated
                    else max(best, found, key=_size)
                )
    return best


def description(link: Link, question: Question) -> Mask:
    """The words that only say who a named entity is: "the Danish sprinter X", "X, in Leeds"."""
    described = np.zeros(len(question), dtype=bool)
    if not link.entity.named or not (link.words & question.linked).any():
        return described
    doc = question.doc
    for token in (doc[int(index)] for index in np.flatnonzero(link.words)):
        while token.dep_ in ("compound", "nmod", "appos", "amod", "nummod"):
            token = token.head
        described[token.i] = token.pos_ in ("NOUN", "PROPN")
        for child in token.children if token.pos_ in ("NOUN", "PROPN") else ():
            if child.dep_ not in ("conj", "cc", "relcl", "advcl"):
                described[[each.i for each in child.subtree]] = True
    index = int(np.flatnonzero(link.words)[0]) - 1
    while index >= 0 and doc[index].pos_ in ("NOUN", "PROPN", "ADJ"):
        described[index], index = True, index - 1
    return described & ~link.words & ~continuation(link.words, question)


def is_passed_over(entity: Entity, question: Question) -> bool:
    """Whether the question gives a name that is like this one, and is another."""
    names = [entity.name, *entity.aliases]
    cover, share = name_cover(names, question)
    return 0 < share < 1 and _is_another_name(question, cover, names)


def continuation(name: Mask, question: Question) -> Mask:
    """A word that makes a name another name: "Acme Labs" is not Acme, described."""
    after = np.roll(name, 1) & ~name & question.of("name", "titled", "number")
    after[0] = False
    return after


def _bearers(question: Question, inquiry: Inquiry) -> list[Entity]:
    doc, reader, ontology = question.doc, inquiry.scope.reader, inquiry.scope.ontology
    content = question.of(*CONTENT, "framing", "time")
    phrases = {
        doc[first:last].text
        for first in range(len(doc))
        for last in range(first + 1, min(first + LONGEST_NAME, len(doc)) + 1)
        if content[first:last].any() and (last - first > 1 or question.classes[first] != "framing")
    }
    phrases |= {ontology.canonical_name(phrase) for phrase in phrases}
    phrases |= {doc[int(i)].lemma_ for i in np.flatnonzero(question.of("noun"))}
    found = reader.find(Entity, map(called, phrases))
    for index in np.flatnonzero(question.of(*NOMINAL)):
        for word in question.spellings[index]:
            found += reader.range(Entity, with_word(word), limit=NAMESAKES)
    literal = ("quantity", "date", "boolean")
    return inquiry.keep({e.id: e for e in found if e.type not in literal}.values())


def _link(entity: Entity, question: Question) -> Link | None:
    names = [entity.name.removeprefix("my "), *entity.aliases]
    cover, share = name_cover(names, question)
    if share and not entity.named and question.of("name")[cover > 0].any() and share < 1:
        return None
    matched = np.flatnonzero(cover)
    if share < 1 and not question.of(*NOMINAL)[matched].any():
        share = 0
    if share and all(question.classes[index] == "time" for index in matched):
        return None
    if 0 < share < 1 and _is_another_name(question, cover, names):
        return None
    if share:
        return Link(entity, cover, 1.0 if share == 1 else 0.5 + share / 4)
    nouns = np.array([token.lemma_.lower() in entity.nouns for token in question.doc])
    return Link(entity, nouns * 1.0, _DESCRIBED) if nouns.any() else None


def _is_another_name(question: Question, cover: Cover, names: list[str]) -> bool:
    """ "Person 11" is not "Person 1", nor "Acme Labs" "Acme Foods"."""
    matched = np.flatnonzero(cover)
    hyphens = np.pad([t.text == "-" and not t.whitespace_ for t in question.doc], 1)
    proper = question.of("name", "titled", "number") | hyphens[:-2] | hyphens[1:-1] | hyphens[2:]
    beside = [int(index) for index in matched if cover[index] < 1]
    for step, index in (-1, matched[0] - 1), (1, matched[-1] + 1):
        while 0 <= index < len(question) and proper[index]:
            beside.append(int(index))
            index += step
    extra = [word for index in beside for word in question.spellings[index]]
    said = {word for index in np.flatnonzero(cover == 1) for word in question.spellings[index]}
    unsaid = [word for word in _without_titles(name_words(names[0])) if word not in said]
    if not extra or not unsaid:
        return False
    if all(any(_is_variant(word, other) for other in unsaid) for word in extra):
        cover[beside] = 0.9
        return False
    is_fuller = len(extra) > len(unsaid) or (len(said) > 1 and name_words(names[0])[-1] in said)
    is_fuller &= not any(map(str.isdigit, "".join(unsaid))) and (cover[matched] == 1).all()
    if is_fuller:
        cover[beside] = 0.6
    return not is_fuller


def _is_variant(one: str, other: str) -> bool:
    """A short form or an initial ("Alex", "A."), or a slip of one letter in a long word."""
    short, long = sorted((one, other), key=len)
    is_slip = len(short) > 5 and SequenceMatcher(None, one, other).ratio() > 0.82
    return short.isalpha() and (long.startswith(short) or is_slip)


def _run(label: list[str], question: Question, first: int) -> tuple[Cover, set[int]]:
    """The words from `first` on that spell words of the label in its order, and which those are."""
    cover, spelt, at, skipped = np.zeros(len(question)), set[int](), 0, 0
    for index in range(first, len(question)):
        said = question.spellings[index]
        places = range(at, len(label) - len(said) + 1) if said else ()
        place = next((p for p in places if _same(said, label[p : p + len(said)])), None)
        if place is not None:
            cover[index], at = 1.0, place + len(said)
            spelt.update(range(place, at))
        elif index == first or (said and (question.classes[index] != "name" or skipped == 2)):
            break
        elif said:  # a middle name
            cover[index], skipped = 0.6, skipped + 1
    cover[max(np.flatnonzero(cover == 1), default=0) + 1 :] = 0
    return cover, spelt


def _same(said: list[str], named: list[str]) -> bool:
    return said == named or [f"{said[0]}s"] == named or said == [f"{named[0]}s"]


def _without_titles(label: list[str]) -> list[str]:
    idle = words("identity", "titles") | {"the"}
    return [word for word in label if word not in idle] or label


def _size(match: tuple[Cover, float]) -> tuple[float, float]:
    return float(match[0].sum()), match[1]


def _outdoes(one: Link, other: Link) -> bool:
    """Whether it spells the same words and more, or the same words as a whole name."""
    if not (one.words >= other.words).all() or _DESCRIBED in (one.fit, other.fit):
        return False
    if (one.words > other.words).any():
        return one.entity.named and (one.fit == 1 or other.fit < 1)
    return one.fit == 1 > other.fit and one.entity.named
