"""The rule extractor: a slow parse of each message alone, then a quick reading in context."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphmem.dates import find_durations
from graphmem.ingest.extract import corrections, replies
from graphmem.ingest.extract.arrangements import arrangement, reference
from graphmem.ingest.extract.assistant import recommendations, suggestions
from graphmem.ingest.extract.births import read_births
from graphmem.ingest.extract.clauses import clauses_of
from graphmem.ingest.extract.contrast import has_cue, offers_in
from graphmem.ingest.extract.deliveries import read_delivery
from graphmem.ingest.extract.hints import read_hints
from graphmem.ingest.extract.mentions import MOST_ANTECEDENTS, Referents
from graphmem.ingest.extract.partings import read_partings
from graphmem.ingest.extract.phrases import phrases_of
from graphmem.ingest.extract.reading import Earlier, Reading, Sentence
from graphmem.ingest.extract.recurrences import read_recurrences
from graphmem.ingest.extract.selection import may_hold_name, reported_spans, spans_to_read
from graphmem.ingest.extract.sentence import read_clauses
from graphmem.ingest.extract.spelling import Respelled, respell
from graphmem.ingest.extract.successions import read_successions
from graphmem.ingest.extract.syntax import Clause
from graphmem.ingest.extract.times import times_in
from graphmem.ingest.extract.triggers import Triggers
from graphmem.ingest.extract.words import words_of
from graphmem.language.cues import shows
from graphmem.language.parser import parse, parse_all
from graphmem.language.sentences import Span
from graphmem.model.assertion import (
    ASSISTANT,
    USER,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
)
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc

_LONGEST_INSTRUCTION = 300


@dataclass(frozen=True)
class Prepared:
    """The clauses of each sentence that is worth reading."""

    sentences: tuple[Sentence, ...] = ()


class RuleExtractor:
    """Draws assertions from messages with spaCy's parse and rules of English."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._triggers = Triggers(ontology)

    def prepare(self, messages: Iterable[Message]) -> dict[str, Prepared]:
        """Parses the messages, each without regard to the others. Keyed by message id."""
        unique = {message.id: message for message in messages}
        pieces = [
            (message, span, piece)
            for message in unique.values()
            for span in spans_to_read(message)
            for piece in respell(
                message.content[span[0] : span[1]], advising=message.role == "assistant"
            )
        ]
        docs = _parsed([piece.text for _, _, piece in pieces])
        sentences: dict[str, list[Sentence]] = {key: [] for key in unique}
        for message, span, piece in pieces:
            with _sparing(message, span):
                sentences[message.id].append(
                    (span, self._clauses(message, piece, docs[piece.text]))
                )
        return {key: Prepared(tuple(found)) for key, found in sentences.items()}

    def extract(self, message: Message, prepared: Prepared, earlier: Earlier) -> Extraction:
        """`earlier` is the messages before it in its session, oldest first."""
        reading = Reading(message, self._triggers, self._referents(message, earlier))
        inherited = list(reading.referents.recent)
        events = [
            a for _, said in earlier for a in said.assertions if isinstance(a, EventAssertion)
        ]
        reading.known_plans = [event for event in events if event.modality == "planned"]
        reading.known_events = [event for event in events if event.modality == "asserted"]
        reading.known_facts = _facts(earlier)
        reading.earlier_facts = _facts(
            [turn for turn in earlier[-2:] if (message.said_at - turn[0].said_at).days < 1]
        )
        sentences = self._with_question(message, prepared, earlier)
        reading.request = next((m.content for m, _ in earlier[-1:] if m.role != message.role), "")
        if message.role == "assistant":
            _read_reply(reading, sentences)
        else:
            _read_turn(reading, sentences, earlier)
        noticed = [mention for mention in reading.referents.recent if mention not in inherited[1:]]
        return Extraction(
            id=message.id,
            assertions=tuple(reading.assertions),
            antecedents=tuple(noticed[:6])
            if prepared.sentences and reading.referents.recent != inherited
            else (),
        )

    def _clauses(self, message: Message, piece: Respelled, doc: "Doc") -> list[Clause]:
        words = words_of(doc, piece, self.ontology)
        times = times_in(piece.text, message.said_at)
        return clauses_of(phrases_of(words, times, find_durations(piece.text), self.ontology))

    def _with_question(
        self, message: Message, prepared: Prepared, earlier: Earlier
    ) -> list[Sentence]:
        """The sentences, with a bare answer spelled out. Only then is anything more parsed."""
        sentences = list(prepared.sentences)
        if not (sentences and earlier and message.role == "user"):
            return sentences
        asker, (span, clauses) = earlier[-1][0], sentences[0]
        is_bare = (
            not clauses
            or clauses[0].verb is None
            or (clauses[0].lemma in ("be", "do", "have") and not clauses[0].slots)
        )
        is_bare = is_bare or len(message.content[span[0] : span[1]].split()) <= 4
        if asker.speaker == message.speaker or not is_bare or span[0] > 8:
            return sentences
        whole = replies.statement(asker.content, message.content[span[0] : span[1]])
        for piece in respell(whole)[:1] if whole else ():
            rest = [clause for clause in clauses if clause.verb and clause.subjects]
            sentences[:1] = [(span, self._clauses(message, piece, parse(piece.text))), (span, rest)]
        return sentences

    def _referents(self, message: Message, earlier: Earlier) -> Referents:
        speaker = _speaker(message)
        others = (
            _speaker(other) for other, _ in reversed(earlier) if other.speaker != message.speaker
        )
        addressee = (
            next((m for m in others if m.type == "person"), None)
            or Mention(name=USER, form="speaker", type="person")
            if message.role == "assistant"
            else next((m for m in others if m.type == "person"), None)
            if message.name
            else None
        )
        recent = [
            mention
            for other, extraction in reversed(earlier[-3:])
            if (message.said_at - other.said_at).days < 1
            for mention in extraction.antecedents
        ]
        known = [
            fact.object
            for fact in reversed(_facts(earlier))
            if fact.object and fact.object.form == "name" and fact.predicate != "recommends"
        ]
        distant = [
            m
            for other, said in earlier
            if other.speaker == message.speaker
            for m in said.antecedents
        ]
        return Referents(
            self.ontology,
            speaker,
            addressee,
            list(dict.fromkeys(recent))[:MOST_ANTECEDENTS],
            known,
            distant,
        )


def _read_turn(reading: Reading, sentences: list[Sentence], earlier: Earlier) -> None:
    message = reading.message
    texts = [message.content[start:end] for (start, end), _ in sentences]
    used: list[Clause] = []
    is_mended = False
    for n, (span, clauses) in enumerate(sentences):
        rest = [clause for _, later in sentences[n + 1 : n + 3] for clause in later]
        # An apology bears on the sentences after it, and on one before if it adds nothing itself.
        is_late = any(map(has_cue, texts[n + 1 : n + 2])) and all(
            offer.is_denied for offer in offers_in(sentences[n + 1][1])
        )
        follows_cue = not is_mended and any(map(has_cue, texts[max(0, n - 2) : n]))
        reading.span, reading.corrects = span, has_cue(texts[n]) or follows_cue or is_late
        with _sparing(message, span):
            _read_instruction(reading, texts[n], clauses)
            before = list(reading.assertions)
            used += corrections.mend(reading, clauses, rest, earlier)
            if reading.assertions != before:
                is_mended, reading.corrects = True, False
            read_clauses(reading, [clause for clause in clauses if clause not in used])
    reading.corrects, reading.reason = False, ""
    with _sparing(message, (0, len(message.content))):
        corrections.name_what_was_wrong(reading)
        read_partings(reading, sentences)
        read_successions(reading, sentences)
        read_hints(reading, sentences)
        read_births(reading)
        read_recurrences(reading, sentences)


def _read_instruction(reading: Reading, sentence: str, clauses: list[Clause]) -> None:
    is_report = any(
        (c.verb and c.verb.tag == "VBD") or (c.auxiliaries[:1] and c.auxiliaries[0].lower == "did")
        for c in clauses[:1]
    )
    is_report = (
        is_report
        or sentence.startswith(("I've ", "I’ve "))
        or any(c.is_asked and c.subjects and c.subjects[0].lower == "i" for c in clauses[:1])
    )
    if shows("instruction", sentence) and not is_report:
        wish = Mention(
            name=sentence[:_LONGEST_INSTRUCTION].rstrip(". "), form="value", type="value"
        )
        reading.fact(reading.speaker, "instructs", wish, corrects=False, reason="")


def _read_reply(reading: Reading, sentences: list[Sentence]) -> None:
    reports = set(reported_spans(reading.message.content))
    for span, clauses in sentences:
        reading.span = span
        with _sparing(reading.message, span):
            if span not in reports and not reading.message.content.startswith("Your ", span[0]):
                suggestions(reading, clauses)
            elif recommendations(reading, clauses):
                continue
            else:
                read_clauses(reading, clauses)
            arrangement(reading, clauses)
            reference(reading)
    with _sparing(reading.message, (0, len(reading.message.content))):
        read_delivery(reading, sentences)


def _speaker(message: Message) -> Mention:
    if message.role == "assistant":
        return Mention(name=ASSISTANT, form="speaker", type="assistant")
    return Mention(name=message.name or USER, form="speaker", type="person")


def _parsed(texts: list[str]) -> "dict[str, Doc]":
    docs: dict[str, Doc] = {}
    for entities in (True, False):
        batch = [text for text in dict.fromkeys(texts) if may_hold_name(text) == entities]
        docs.update(zip(batch, parse_all(batch, entities=entities) if batch else (), strict=True))
    return docs


def _facts(turns: Earlier) -> list[FactAssertion]:
    said = (assertion for _, extraction in turns for assertion in extraction.assertions)
    return [assertion for assertion in said if isinstance(assertion, FactAssertion)]


@contextmanager
def _sparing(message: Message, span: Span) -> Iterator[None]:
    """A sentence that trips a rule must not cost the message, which search can still find."""
    try:
        yield
    except (ArithmeticError, LookupError, RecursionError, ValueError) as error:
        logging.getLogger(__name__).warning(
            "skipped characters %d to %d of message %s: %s", *span, message.id, type(error).__name__
        )
