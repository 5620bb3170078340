"""What the tagger finds in a text. training/labels.md defines each part."""

from dataclasses import dataclass
from typing import Literal

from graphmem.model.assertion import Modality, Phase

Span = tuple[int, int]  # character offsets into the text
Unsaid = Literal["speaker", "earlier"]


@dataclass(frozen=True)
class Frame:
    subject: Span | Unsaid
    kind: str  # "plan", "owner", "lives_in", "event"
    value: Span | None  # None where it ends whatever holds
    words: Span | None = None  # the text's own name for the slot
    phase: Phase = "holds"
    modality: Modality = "asserted"
    corrects: bool = False
    previous: Span | None = None
    time: Span | None = None
    until: Span | None = None
    reason: Span | None = None
    senses: tuple[str, ...] = ()  # what a database might call its slot, the likeliest first
    confidence: float = 1.0  # the chance that its value and modality are right
