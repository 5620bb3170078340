"""Something in the graph or the text that part of a question may be about."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.query import Walk
from graphmem.query.planning.question import Cover, Mask
from graphmem.resources import Features

QUOTED = 0.6  # the cover of a word that stands only elsewhere in the sentence
NEARBY = 0.45  # and of one in another sentence of the passage


@dataclass
class Step:
    """One hop of a path, or the event at its end."""

    label: Cover  # by its own words, and by what its values are
    quoted: Cover
    shape: str = "event"  # of the predicate's name: "verb", "passive" or "noun"
    backwards: bool = False
    phrase: str = ""
    # The words that the ontology lists for beginning it, and for ending it.
    phases: dict[str, Mask] = field(default_factory=dict)
    is_said: bool = False  # whether the question has a whole phrase for it: "work for"
    is_listed: bool = False  # whether the ontology gives other words for it
    senses: tuple[str, ...] = ()  # what else its slot might be called
    unread: int = 0  # passages that seem to speak of its slot, and gave none of its facts


@dataclass
class Candidate:
    source: Literal["fact", "event", "sentence"]
    walk: Walk
    records: list[Fact] | list[Event]  # those at its end, or a sample of them
    cover: Cover
    named: Cover  # the words that name its start
    steps: list[Step]
    ends: list[Entity] = field(default_factory=list)  # the values that it leads to
    described: Mask | None = None  # the words that only say who its start is
    valued: Cover | None = None  # the words that name one of those
    distance: Cover | None = None  # in a sentence, how far each word is from its date
    unasked: int = 0  # how many of an event's own words the question does not have
    features: Features = field(default_factory=dict)  # those that no choice of words changes

    @property
    def own_cover(self) -> Cover:
        """By its own names and words, with no help from the sentences that it was drawn from."""
        valued = [] if self.valued is None else [self.valued]
        own: Cover = np.max([self.named, *valued, *(step.label for step in self.steps)], axis=0)
        return own
