"""The shapes that a sentence is read into: words, phrases and clauses."""

from dataclasses import dataclass, field
from typing import Literal

from graphmem.ingest.extract.times import When

CLITICS = frozenset(("'s", "'m", "'re", "'ve", "'d", "'ll", "n't", "not", "'"))
_NEGATIONS = frozenset(("not", "n't", "never", "neither"))

SUBJECT_PRONOUNS = frozenset(("i", "we", "he", "she", "they"))


@dataclass(eq=False)
class Word:
    text: str
    lemma: str
    tag: str  # Penn Treebank
    dep: str
    entity: str
    start: int
    end: int
    head: "Word | None" = None
    is_name: bool = False
    is_restored: bool = False  # the "I" that was put before "got there yesterday"
    is_lower_case: bool = False  # from a writer who does not give names a capital

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")


def spelled(words: list[Word]) -> str:
    parts = (word.text if word.text in CLITICS - {"not"} else f" {word.text}" for word in words)
    return "".join(parts).replace(" ,", ",").strip()


Kind = Literal[
    "noun", "verb", "auxiliary", "adjective", "adverb", "preposition", "particle", "time",
    "and", "subordinator", "relative", "to", "comma", "stop",
]  # fmt: skip


@dataclass(eq=False)
class Phrase:
    kind: Kind
    words: list[Word]  # all of it, as written
    core: list[Word] = field(default_factory=list)  # a noun phrase less its determiner and name
    determiner: str = ""  # or a possessive pronoun; for a time, its preposition
    possessor: "Phrase | None" = None  # "Celeste" in "Celeste's boss"
    name: list[Word] = field(default_factory=list)  # "Noor" in "my sister Noor"
    alias: list[Word] = field(default_factory=list)
    when: When | None = None  # also a date inside a noun phrase: "yesterday's meeting"
    days: float | None = None  # the length of time that it spells

    @property
    def text(self) -> str:
        return self.words[0].text if len(self.words) == 1 else spelled(self.words)

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def head(self) -> Word:
        words = self.core or self.words
        return next((word for word in reversed(words) if word.is_noun), words[-1])

    @property
    def is_pronoun(self) -> bool:
        return self.kind == "noun" and not self.core and not self.name

    @property
    def is_name(self) -> bool:
        return bool(self.name) and not self.core


@dataclass(eq=False)
class Slot:
    role: str  # "object", "recipient", "quality", "instead", or a preposition
    phrase: Phrase
    joined: bool = False  # the second of "tea and coffee"


@dataclass(eq=False)
class Clause:
    """A verb and what goes with it. With no verb, it is a fragment such as "another migraine"."""

    verb: Word | None
    subjects: list[Phrase] = field(default_factory=list)  # none where the subject was dropped
    auxiliaries: list[Word] = field(default_factory=list)
    adverbs: list[str] = field(default_factory=list)
    marker: str = ""  # "because", "if", "who"; or how it hangs on `governor`: "to", "about"
    governor: "Clause | None" = None  # "plan" for "plan to move"
    sibling: "Clause | None" = None  # "left" for "left and moved"
    previous: "Clause | None" = None
    complement: "Clause | None" = None  # "done" in "had a filling done"
    is_governing: bool = False
    is_run_on: bool = False  # nothing parts it from the clause before: "I wish | I lived there"
    is_asked: bool = False
    is_label: bool = False  # a colon or a dash follows it
    particle: str = ""
    slots: list[Slot] = field(default_factory=list)
    times: list[Phrase] = field(default_factory=list)
    shared_times: list[Phrase] = field(default_factory=list)  # those of a clause joined to it
    lead: list[Phrase] = field(default_factory=list)  # from its first phrase up to the verb
    tail: list[Phrase] = field(default_factory=list)  # after the verb

    @property
    def lemma(self) -> str:
        return self.verb.lemma if self.verb else ""

    @property
    def phrasal(self) -> str:
        return f"{self.lemma} {self.particle}".strip()

    @property
    def is_negated(self) -> bool:
        target = self.first("object")
        denies = target is not None and target.determiner == "no"
        return denies or "no longer" in self.adverbs or not _NEGATIONS.isdisjoint(self.adverbs)

    @property
    def is_passive(self) -> bool:
        is_participle = self.verb is not None and self.verb.tag in ("VBN", "VBD")
        return is_participle and any(word.lemma in ("be", "get") for word in self.auxiliaries)

    def all(self, *roles: str) -> list[Phrase]:
        return [slot.phrase for slot in self.slots if slot.role in roles]

    def first(self, *roles: str) -> Phrase | None:
        return next(iter(self.all(*roles)), None)
