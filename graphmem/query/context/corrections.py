"""Marking quotes whose claim was taken back, since the words alone would mislead."""

from collections.abc import Collection

from graphmem.model.graph import Event, Fact, corrected_in
from graphmem.query.context.sentences import Sentence
from graphmem.store.interface import Reader


def mark_corrected(sentences: Collection[Sentence], reader: Reader) -> None:
    tags = {corrected_in(sentence.passage.message_id) for sentence in sentences}
    records: list[Fact | Event] = [*reader.find(Fact, tags), *reader.find(Event, tags)]
    taken_back = [evidence for record in records for evidence in record.evidence]
    for evidence in taken_back:
        for sentence in sentences:
            sentence.corrected |= sentence.is_in(evidence)
