"""One message as it is read in the light of the turns before it."""

from collections.abc import Iterator, Sequence
from typing import Any

from graphmem.ingest.extract.analysis import Analysis
from graphmem.ingest.extract.contract import Turn
from graphmem.ingest.extract.mentions import Mentions
from graphmem.ingest.extract.syntax import extent
from graphmem.language.frames import Frame
from graphmem.model.assertion import Assertion
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.model.time import Period


class Reading:
    def __init__(
        self, message: Message, analysis: Analysis, earlier: Sequence[Turn], ontology: Ontology
    ) -> None:
        self.message, self.analysis, self.earlier = message, analysis, earlier
        self.ontology = ontology
        self.mentions = Mentions(message, analysis, earlier, ontology)
        self.speaker = self.mentions.speaker
        self.assertions: list[Assertion] = []
        self.taken: set[Frame] = set()  # the frames that another has made needless

    def source(self, offset: int) -> dict[str, Any]:
        """The `start` and `end` of an assertion that is made at this place."""
        start, end = extent(self.analysis.sentence_at(offset))
        return {"start": start, "end": end}

    def told(self) -> Iterator[Assertion]:
        """All that was asserted so far, in this message and before it, the latest first."""
        yield from reversed(self.assertions)
        for turn in reversed(self.earlier):
            yield from reversed(turn.assertions)

    def is_ahead(self, period: Period | None) -> bool:
        return period is not None and period.first > self.message.said_at.date()

    @property
    def request(self) -> str:
        """What the other party said just before."""
        last = (turn.message for turn in self.earlier[-1:])
        return next((m.content for m in last if m.speaker != self.message.speaker), "")
