"""One analysis of each message by itself: its sentences, their parse, and their frames."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from graphmem.dates import find_times
from graphmem.ingest.extract.appositions import apposition_frames
from graphmem.ingest.extract.happenings import event_frames
from graphmem.ingest.extract.lexicon import cue, is_past_form
from graphmem.ingest.extract.modality import is_supposed
from graphmem.ingest.extract.predicates import ATTRIBUTES
from graphmem.ingest.extract.syntax import clause_of, extent, overlap, span_of
from graphmem.ingest.extract.triggers import Triggers
from graphmem.language.frames import Frame, Span
from graphmem.language.parser import parse_all
from graphmem.language.tagger import POINTERS, read_frames
from graphmem.model.ontology import Ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SURE = 0.5
LINKABLE = 0.1  # from here a state is passed on, and slot linking decides whether it is a fact
_LONGEST_RUN = 400  # characters that the tagger is given at once, as in its training
_OPENING = re.compile(
    r"(?:just |finally |also |recently )?([a-z]+) (?!by |of |or |and )", re.IGNORECASE
)
_EXCLAIMED = re.compile(r", \w+ed (?!\w+,)")
_LASTING = re.compile(r"(?i)(?:liv|work)(?:ed|ing)\b")
_CLAUSE = re.compile(r".*(?:[!?;:]|\b(?:is|are|was|(?:I|[Ww]e) [a-z]+(?: the)?)) (?=\w)")
_PAIR = re.compile(r"([A-Z]\w+) and ([A-Z]\w*)")
_CAPITAL = re.compile(r" (?!I\b)[A-Z]|^(?!(?:I|My|We|Our|It|The|That|This|And|But|So)\b)[A-Z]")


@dataclass(frozen=True)
class Analysis:
    text: str = ""
    sentences: Sequence["Doc"] = ()
    frames: Sequence[Frame] = ()

    def __getitem__(self, span: Span | None) -> str:
        return self.text[span[0] : span[1]] if span else ""

    def sentence_at(self, offset: int) -> "Doc":
        return next((s for s in self.sentences if offset < extent(s)[1]), self.sentences[-1])

    def tokens(self, span: Span) -> "list[Token]":
        return [token for token in self.sentence_at(span[0]) if overlap(span_of(token), span)]


def place_of(frame: Frame) -> Span:
    """The words that a frame is found at."""
    parts = (frame.value, frame.words, frame.previous, frame.subject, frame.time)
    return next((part for part in parts if isinstance(part, tuple)), (0, 0))


class Analyser:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self._triggers = ontology, Triggers(ontology)

    def analyse(self, texts: Sequence[tuple[str, list[Span], datetime]]) -> list[Analysis]:
        """Each is a text, the sentences to read in it, and when it was said."""
        parsed = _parsed([text[a:b] for text, spans, _ in texts for a, b in spans])
        runs = [(n, run) for n, (_, spans, _) in enumerate(texts) for run in _runs(spans)]
        tagged: list[list[Frame]] = [[] for _ in texts]
        found = read_frames([texts[n][0][a:b] for n, (a, b) in runs]) if runs else []
        for (n, run), frames in zip(runs, found, strict=True):
            shifted = (_shifted(frame, run[0]) for frame in frames)
            tagged[n] += [each for frame in shifted for each in _for_each(frame, texts[n][0])]
        analyses = []
        for (text, spans, said_at), frames in zip(texts, tagged, strict=True):
            sentences = [next(parsed) for _ in spans]
            for sentence, (start, _) in zip(sentences, spans, strict=True):
                dates = find_times(sentence.text, said_at)
                sentence.user_data["offset"] = start
                sentence.user_data["dates"] = [(start + d.start, start + d.end) for d in dates]
            matched = [_with_doer(frame, frames) for s in sentences for frame in self._match(s)]
            matched = [frame for frame in matched if not _retells(frame, frames, text)]
            analysis = Analysis(text, sentences)
            checked = [_checked(analysis, frame) for frame in frames]
            analyses.append(replace(analysis, frames=_combined(checked, matched)))
        return analyses

    def _match(self, sentence: "Doc") -> Iterator[Frame]:
        yield from apposition_frames(sentence, self.ontology)
        yield from self._triggers.frames(sentence)
        yield from event_frames(sentence, self.ontology)


def _parsed(sentences: list[str]) -> "Iterator[Doc]":
    """Named entities are looked for only where there is a capital."""
    whole = [_with_subject(sentence) for sentence in sentences]
    docs: dict[int, Doc] = {}
    for entities in (True, False):
        wanted = [n for n, text in enumerate(whole) if bool(_CAPITAL.search(text)) == entities]
        if wanted:
            found = parse_all([whole[n] for n in wanted], entities=entities)
            docs.update(zip(wanted, found, strict=True))
    for n, sentence in enumerate(sentences):
        yield docs[n] if whole[n] == sentence else _without_subject(docs[n], sentence)


def _with_subject(sentence: str) -> str:
    """The parser misreads "Visited Budapest" unless it is given "I visited Budapest"."""
    opening = _OPENING.match(sentence)
    if not (opening and is_past_form(opening[1])) or sentence.endswith("?"):
        return sentence
    return (
        f"{'I have' if opening[1].lower() == 'been' else 'I'} {sentence[0].lower()}{sentence[1:]}"
    )


def _without_subject(doc: "Doc", sentence: str) -> "Doc":
    span = doc.char_span(len(doc.text) - len(sentence), len(doc.text), alignment_mode="expand")
    return span.as_doc() if span else doc


def _runs(spans: Iterable[Span]) -> list[Span]:
    runs: list[Span] = []
    for start, end in spans:
        if runs and start - runs[-1][1] <= 2 and end - runs[-1][0] <= _LONGEST_RUN:
            start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _shifted(frame: Frame, by: int) -> Frame:
    spans = {name: part for name in POINTERS if isinstance(part := getattr(frame, name), tuple)}
    return replace(frame, **{name: (a + by, b + by) for name, (a, b) in spans.items()})  # type: ignore[arg-type]


def _for_each(frame: Frame, text: str) -> list[Frame]:
    """ "Ila and Tom moved to Leeds" tells of both."""
    pair = isinstance(frame.subject, tuple) and _PAIR.fullmatch(text, *frame.subject)
    if not pair or frame.kind not in ("lives_in", "works_at", "studies_at", "has_hobby"):
        return [frame]
    return [replace(frame, subject=pair.span(n)) for n in (1, 2)]


def _with_doer(frame: Frame, tagged: list[Frame]) -> Frame:
    """The parser misses the subject of "bo moved to sales", which the tagger's state has."""
    if frame.kind != "event" or frame.subject != "speaker" or not frame.value:
        return frame
    subjects = (other.subject for other in tagged if overlap(other.value, frame.value))
    beside = (s for s in subjects if isinstance(s, tuple) and s[1] + 1 == frame.value[0])
    return replace(frame, subject=next(beside, frame.subject))


def _retells(frame: Frame, tagged: list[Frame], text: str) -> bool:
    """Whether an event is only a state that lasted: "lived in Reno from 2018 to 2021"."""
    if frame.kind != "event" or not (frame.value and _LASTING.match(text, frame.value[0])):
        return False
    states = (each for each in tagged if each.kind != "event" and each.confidence >= SURE)
    return any(overlap(state.value, frame.value) for state in states)


def _combined(tagged: list[Frame], matched: list[Frame]) -> list[Frame]:
    """Where two frames read the same words, the surer is kept, and is surer still if they agree."""
    kept: list[Frame] = []
    for frame in sorted([*tagged, *matched], key=_rank, reverse=True):
        rivals = (
            n
            for n, other in enumerate(kept)
            if _same_words(frame, other) and not (frame in tagged and other in tagged)
        )
        if (n := next(rivals, None)) is None:
            kept.append(frame)
        else:
            kept[n] = _joined(kept[n], frame, is_tagged=frame in tagged)
    sure = [f for f in kept if f.confidence >= (LINKABLE if _may_link(f) else SURE)]
    return sorted(sure, key=lambda frame: (place_of(frame)[0], frame.kind != "christening"))


def _rank(frame: Frame) -> float:
    """A frame that does not know its slot gives way to any likely one that does."""
    if frame.kind != "unknown":
        return frame.confidence
    return min(frame.confidence, 0.7 if frame.previous else SURE)


def _may_link(frame: Frame) -> bool:
    return frame.kind not in ("event", "alias", "christening")


def _joined(best: Frame, other: Frame, *, is_tagged: bool) -> Frame:
    """`is_tagged` says that `other` is the tagger's, which knows more of phases and dates."""
    is_likely = other.confidence >= (0.8 if other.modality == "negated" else SURE)
    if is_tagged and is_likely and other.modality != best.modality == "asserted":
        return other
    is_alike = best.kind == other.kind or {best.kind, other.kind} & {"unknown", "role", "setting"}
    if not is_alike or best.modality != other.modality:
        return best
    pattern = best if is_tagged else other
    return replace(
        best,
        confidence=1 - (1 - best.confidence) * (1 - other.confidence),
        phase=other.phase
        if best.phase == "holds" and (is_tagged or other.phase == "begins")
        else best.phase,
        subject=other.subject
        if isinstance(best.subject, str) and not isinstance(other.subject, str)
        else best.subject,
        value=pattern.value if best.kind == "event" else best.value,
        words=best.words or (other.words if best.kind == other.kind else None),
        previous=best.previous or other.previous,
        time=best.time or other.time,
        until=best.until or other.until,
        reason=best.reason or other.reason,
        senses=best.senses or other.senses,
        corrects=best.corrects or other.corrects,
    )


def _same_words(one: Frame, other: Frame) -> bool:
    pair = {one.kind, other.kind}
    if pair == {"alias", "christening"}:
        return overlap(one.value, other.value)
    if len(pair) > 1 and pair & {"event", "alias", "christening"}:
        return False
    if len(pair) > 1 and "relative" in pair:
        return overlap(one.value, other.value) and overlap(one.words, other.words)
    if pair == {"owner", "owns"}:
        return overlap(one.value, other.subject)
    is_shared = (
        isinstance(one.subject, tuple)
        and isinstance(other.subject, tuple)
        and len(pair) == 1
        and one.kind not in ("event", "role", *ATTRIBUTES)
    )
    if is_shared and not overlap(one.subject, other.subject) and one.confidence == other.confidence:
        return False  # "Ila and Tom moved"
    return overlap(one.value, other.value) or (len(pair) == 1 and not one.value and not other.value)


def _with_sound_subject(frame: Frame, text: str) -> Frame:
    """A deed is not done by its own object, and a slot's name is not what has the slot."""
    subject, words = frame.subject, frame.words
    if isinstance(subject, str):
        return frame
    if frame.kind == "event" and frame.value and frame.value[0] < subject[0] < frame.value[1]:
        return replace(frame, subject="speaker")
    if clause := _CLAUSE.match(text, *subject):
        return replace(frame, subject=(clause.end(), subject[1]))
    if words and overlap(subject, words) and frame.kind != "relative":
        is_within = words[0] <= subject[0] and subject[1] <= words[1]
        return replace(frame, subject="earlier") if is_within else frame
    return frame


def _checked(analysis: Analysis, frame: Frame) -> Frame:
    """A wrong fact costs more than a missing one, so the grammar can overrule the tagger."""
    frame, tokens = _with_sound_subject(frame, analysis.text), analysis.tokens(place_of(frame))
    if not tokens or frame.modality != "asserted" or frame.kind in ("relative", "role", "alias"):
        return frame
    start, verb = place_of(frame)[0], clause_of(tokens[-1])
    is_away = cue("visit").search(verb.doc.text) and not cue("home").search(verb.doc.text)
    is_visit = frame.kind == "lives_in" and is_away
    is_bout = frame.kind == "has_condition" and cue("bout").search(analysis.text[:start][-12:])
    if (is_visit and frame.phase == "holds") or is_bout:
        return replace(frame, confidence=0)
    if frame.subject == span_of(verb.doc[0]) and _EXCLAIMED.match(verb.doc[1:].text):
        frame = replace(frame, subject="speaker")  # "Well, moved again"
    if any(word.lower_ == "no" for word in verb.doc[max(0, tokens[0].i - 1) : tokens[0].i + 1]):
        return replace(frame, modality="negated")
    if cue("not_happening").search(verb.doc[tokens[-1].i :].text):
        return replace(frame, modality="negated", phase="begins")
    return replace(frame, modality="hypothetical") if is_supposed(verb) else frame
