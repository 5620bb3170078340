"""What was said in words that made no fact or event, read from the sentences themselves."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.graph import OWNER_ID, Event, Evidence
from graphmem.model.message import Passage
from graphmem.model.time import Period
from graphmem.query.binding.claims import claims_of
from graphmem.query.binding.lexicon import is_light, other_names, phase_of, senses, stemmed, stems
from graphmem.query.binding.matching import Match
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.resources import data

HEARSAY = 0.72  # the confidence in a sentence, against a claim that was parsed out of one
PASSAGES = 24
CLAUSE_END = re.compile(r"[,;:]\s|\s(?:but|so|because|and then)\s|\s[-–—]+\s")


class Sentence(NamedTuple):
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def evidence(self) -> Evidence:
        return Evidence.of(self.passage, self.text)


def sentences_with(asked: Iterable[str], inquiry: Inquiry, limit: int = PASSAGES) -> list[Sentence]:
    """The sentences of the human passages that best match some search terms, in time order."""
    wanted = sorted(set(asked))
    hits = inquiry.scope.reader.match(wanted, limit) if wanted else []
    passages = sorted(inquiry.get(Passage, (hit.passage_id for hit in hits)), key=Passage.order)
    return [
        Sentence(passage, *span)
        for passage in passages
        if passage.role == "user"
        for span in sentence_spans(passage.text)
    ]


def recounted(about: Description, inquiry: Inquiry) -> list[Match]:
    """Dated sentences that hold the words of a description, each as if it were an event."""
    subject = about.subject
    named = [] if subject is None or subject.name in (USER, ASSISTANT) else [subject.name]
    speakers = [name for name in named if name in inquiry.scope.profile.speakers]
    said = " ".join((*about.words, *(subject.roles if subject else ()), *({*named} - {*speakers})))
    asked = {word for word in terms(said) if not is_light(word)} - stemmed("optional")
    names = set(terms(" ".join((*about.names, *named)))) & asked
    found = []
    for sentence in sentences_with(asked, inquiry):
        if speakers and sentence.passage.speaker not in speakers:
            continue
        told = frozenset(stems(sentence.text))
        missing = {word for word in asked if word not in told and not other_names(word) & told}
        if missing & names or 4 * len(missing) > len(asked) or not _has_verb(about, told):
            continue
        if period := _date_of(sentence, asked):
            found.append(_as_match(sentence, period, HEARSAY - 0.04 * bool(missing), inquiry))
    return found


def said_both_ways(about: Description, inquiry: Inquiry) -> list[Evidence]:
    """An "I have never ..." and a plain statement of the same thing, in time order; or nothing."""
    asked = {w for w in terms(" ".join((about.verb, *about.words))) if not is_light(w)}
    asked -= stemmed("optional")
    sides: dict[bool, tuple[float, Sentence]] = {}
    for sentence in sentences_with(asked, inquiry):
        stated = " ".join(_stated(sentence.text))
        told = set(stems(stated))
        share = len(asked & told) / len(asked)
        denies = "never" in told
        is_plain = not {"not", "t"} & told and {"i", "we"} & told
        if share >= (0.7 if denies else 0.5) and (denies or is_plain):
            sides[denies] = max(
                sides.get(denies, (0.0, sentence)), (share, sentence), key=lambda pair: pair[0]
            )
    both = [sentence.evidence for _, sentence in sides.values()] if len(sides) == 2 else []
    return sorted(both, key=lambda evidence: evidence.said_at)


def said_to_be_over(matches: Sequence[Match], inquiry: Inquiry) -> Evidence | None:
    """A later sentence that puts an end to the object of a fact, or calls off a plan."""
    told = [evidence for match in matches for evidence in match.record.evidence]
    if not told:
        return None
    last = max(evidence.said_at for evidence in told)
    for match in matches[:1]:
        for part in [
            p for p in (*match.claim.parts, match.claim.subject) if p.entity.id != OWNER_ID
        ][:1]:
            name = terms(part.entity.name)
            keys = {*(name[:1] if part.entity.named and not part.entity.nouns else name[-1:])}
            keys |= {*name[:1]} if part.entity.named else set()
            for sentence in reversed(sentences_with(keys, inquiry)):
                if sentence.passage.said_at <= last:
                    break
                is_theirs = sentence.passage.speaker in {evidence.speaker for evidence in told}
                lists = ("over",) if match.claim.is_actual else ("over", "undone")
                if is_theirs and any(
                    _ends(clause, keys, key) for clause in _stated(sentence.text) for key in lists
                ):
                    return sentence.evidence
    return None


def _stated(text: str) -> Iterator[str]:
    """The clauses that state something, before any that only supposes or asks."""
    clauses = CLAUSE_END.split(text)
    for clause in clauses[:-1] if text.endswith("?") else clauses:
        if phrases("supposing").search(clause):
            return
        yield clause


def _ends(clause: str, keys: set[str], word_list: str) -> bool:
    if stems(clause)[:1] == ["not"] and keys & set(stems(clause)[1:3]):
        return True  # "it's pecans, not walnuts"
    for cue in phrases(word_list).finditer(clause):
        before, after = stems(clause[: cue.start()])[-4:], stems(clause[cue.end() :])[:4]
        if (not {"not", "t", "never"} & set(before[-2:]) or cue[0].startswith("any")) and keys & {
            *before,
            *after,
        }:
            return True
    return False


def _has_verb(about: Description, told: frozenset[str]) -> bool:
    verb = next(iter(stems(about.verb)), "")
    phase = phase_of(verb, about.particles)
    if verb in told or senses(verb, about.particles) & {s for w in told for s in senses(w, told)}:
        return True
    is_opposed = phase == "begins" and any(phase_of(word, told) == "ends" for word in told)
    return (is_light(verb) or verb in stemmed("attending_verbs")) and not is_opposed


def _date_of(sentence: Sentence, asked: set[str]) -> Period | None:
    """The past date nearest to the words, unless their own clause is a denial or a supposition."""
    text, passage = sentence.text, sentence.passage
    places = [m.start() for m in re.finditer(r"\w+", text) if set(stems(m[0])) & asked]
    if not places:
        return None
    opening = CLAUSE_END.split(text[: places[0]])[-1]
    if phrases("supposing").search(opening) or {"not", "t", "never", "no"} & set(stems(opening)):
        return None
    dates = [
        (abs(end - sentence.start - places[-1]), period)
        for end, period in passage.dates
        if sentence.start < end <= sentence.end and period.start <= passage.said_at
    ]
    return min(dates, key=lambda pair: pair[0])[1] if dates else None


def _as_match(sentence: Sentence, period: Period, score: float, inquiry: Inquiry) -> Match:
    passage = sentence.passage
    event = Event(
        id=f"{passage.id} {sentence.start} {period.first}",
        group="",
        text=sentence.text,
        verb="say",
        head="say",
        subject_id=OWNER_ID,
        subject=passage.speaker,
        period=period,
        dated=True,
        said_at=passage.said_at,
        evidence=(sentence.evidence,),
    )
    return Match(claims_of([event], inquiry)[0], score)


@cache
def phrases(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('binding')[key])})\b", re.IGNORECASE)
