"""The extractor that needs no key: a slow analysis of each message, then a quick reading."""

from collections.abc import Iterable, Sequence

from graphmem.ingest.extract import replies
from graphmem.ingest.extract.analysis import Analyser, Analysis
from graphmem.ingest.extract.assistant import read_reply
from graphmem.ingest.extract.contract import Background, Turn
from graphmem.ingest.extract.corrections import correct
from graphmem.ingest.extract.events import read_event
from graphmem.ingest.extract.facts import read_alias, read_fact
from graphmem.ingest.extract.lexicon import cue, is_past_form
from graphmem.ingest.extract.modality import is_role_play
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.selection import is_assistant, sentences_to_read
from graphmem.ingest.extract.syntax import extent, is_past
from graphmem.language.cues import shows
from graphmem.language.sentences import sentence_spans
from graphmem.model.assertion import Assertion, FactAssertion, Mention
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology, default_ontology

_READERS = {"event": read_event, "alias": read_alias, "christening": read_alias}
_LONGEST_INSTRUCTION = 300
_LONGEST_BARE_ANSWER = 6  # words


class LocalExtractor:
    """Reads English with the tagger and with patterns over spaCy's parse.

    It makes no use of `Background.facts`, so that the order of arrival cannot change what it reads.
    """

    def __init__(self, ontology: Ontology | None = None) -> None:
        self.ontology = ontology or default_ontology()
        self._analyser = Analyser(self.ontology)

    def extract(self, message: Message, background: Background) -> list[Assertion]:
        return self.read(message, self.prepare([message])[message.id], background.earlier)

    def prepare(self, messages: Iterable[Message]) -> dict[str, Analysis]:
        """Analyses the messages, each without regard to the others. Keyed by message id."""
        texts = {m.id: (*sentences_to_read(m), m.said_at) for m in messages}
        return dict(zip(texts, self._analyser.analyse([*texts.values()]), strict=True))

    def read(
        self, message: Message, analysis: Analysis, earlier: Sequence[Turn]
    ) -> list[Assertion]:
        if not analysis.sentences or is_role_play(message, earlier):
            return []
        reading = self._read_frames(message, analysis, earlier)
        if message.role == "assistant":
            if is_assistant(message) or reading.request.rstrip().endswith("?"):
                reading.assertions[:] = [a for a in reading.assertions if _is_report(reading, a)]
            read_reply(reading)
        else:
            reading.assertions += self._answered(reading)
            correct(reading)
            _read_instructions(reading)
        return _without_repeats(reading.assertions)

    def _read_frames(
        self, message: Message, analysis: Analysis, earlier: Sequence[Turn]
    ) -> Reading:
        reading = Reading(message, analysis, earlier, self.ontology)
        for frame in analysis.frames:
            if frame not in reading.taken:
                _READERS.get(frame.kind, read_fact)(reading, frame)
        return reading

    def _answered(self, reading: Reading) -> list[Assertion]:
        """What a bare answer says together with its question: "Where do you live?" "Leeds."."""
        message, first = reading.message, reading.analysis.sentences[0]
        start, end = extent(first)
        is_bare = len(first.text.split()) <= _LONGEST_BARE_ANSWER and start <= 8
        if not is_bare or any(a.start == start for a in reading.assertions):
            return []
        whole = replies.statement(reading.request, first.text)
        if not whole:
            return []
        [analysis] = self._analyser.analyse([(whole, sentence_spans(whole), message.said_at)])
        found = self._read_frames(message, analysis, reading.earlier).assertions
        return [each.model_copy(update={"start": start, "end": end}) for each in found]


def _without_repeats(assertions: list[Assertion]) -> list[Assertion]:
    """Of a fact that one sentence gives twice, the surer reading."""
    kept: dict[object, Assertion] = {}
    for each in assertions:
        key: object = each
        if isinstance(each, FactAssertion) and each.object and not each.period:
            key = each.start, each.subject.name, each.predicate, each.object.name, each.modality
        if key not in kept or each.confidence > kept[key].confidence:
            kept[key] = each
    return list(kept.values())


def _is_report(reading: Reading, assertion: Assertion) -> bool:
    """Whether the assistant tells of its own deeds or the user's affairs, and not of the world."""
    if assertion.subject == reading.speaker:
        return assertion.kind == "event" and assertion.modality == "asserted"
    if assertion.modality not in ("asserted", "planned"):
        return False
    sentence = reading.analysis[assertion.start, assertion.end]
    is_change = isinstance(assertion, FactAssertion) and assertion.phase in ("begins", "ends")
    return is_change and bool(cue("deed", "now").search(sentence))


def _read_instructions(reading: Reading) -> None:
    for sentence in reading.analysis.sentences:
        is_report = (
            sentence.text.startswith(("I've ", "I’ve "))
            or any(is_past_form(w.text) for w in sentence[:2])
            or is_past(sentence[:].root)
        )
        if shows("instruction", sentence.text) and not is_report:
            said = sentence.text[:_LONGEST_INSTRUCTION].rstrip(". ")
            reading.assertions.append(
                FactAssertion(
                    subject=reading.speaker,
                    predicate="instructs",
                    object=Mention(name=said, form="value", type="value"),
                    **reading.source(extent(sentence)[0]),
                )
            )
