"""A question's words, each with the part that it plays, and its dates."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from graphmem.dates import TimeExpression, find_times
from graphmem.language.inflection import lemmas
from graphmem.language.lexicon import phase_of, stemmed
from graphmem.language.parser import parse_all
from graphmem.language.terms import stem
from graphmem.model.query import Relation, Time
from graphmem.model.time import Period
from graphmem.model.words import name_words
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

T = TypeVar("T")
# A name is no English word, and a "titled" word is one that has a capital: "Growth".
WordClass = Literal[
    "name", "titled", "rare", "number", "noun", "verb", "other", "light", "framing", "self", "you",
    "time", "",
]  # fmt: skip
Mask = NDArray[np.bool_]  # some of the words
Cover = NDArray[np.float64]  # how well each word is accounted for, from 0 to 1
NOMINAL: tuple[WordClass, ...] = ("name", "titled", "rare", "number", "noun")
CONTENT: tuple[WordClass, ...] = (*NOMINAL, "verb", "other")
UNNAMED = CONTENT[1:]
_SELF = frozenset(("i", "me", "my", "mine", "we", "us", "our", "ours", "myself"))
_GRAMMATICAL = frozenset(("AUX", "DET", "ADP", "PRON", "CCONJ", "SCONJ", "PART", "INTJ"))
_AHEAD = re.compile(r"(?i)^(?!.*\b(?:was|were|did)\b).*\b(?:will|is|are|am|do|does|next|due)\b")
_CUES = {
    "still": r"\b(?:still|now|currently|these days)\b",
    "ever": r"\b(?:ever|used? to|at (?:any|some) (?:point|time)|once)\b",
    "times": r"\b(?:times|often|occasions)\b",
    "different": r"\b(?:different|distinct|separate|unique)\b",
    "change": r"\b(?:chang|switch|mov|swap|replac)",
    "intent": r"\b(?:plann|consider|think|want|hop|wish|suppos|intend|schedul|book|due|will)",
    "earliest": r"\b(?:first|original|initial|earliest|(?:start|begin)\w* (?:out|off|with))",
    "formerly": r"\b(?:used? to|former|previous|old)",
    "length": r"\b(?:long|short|brief)e",
    "number": r"\b(?:many|often|number of|count)\b",
    "listing": r"\b(?:in (?:\w+ )?order|chronolog|sequence|^sort|\w+est (?:\w+ )?(?:first|to))",
    "or": r"\bor\b",
}


@dataclass
class Question:
    doc: "Doc"
    classes: list[WordClass]
    times: list[tuple[TimeExpression, range]]
    linked: Mask  # the words that name an entity
    _memo: dict[Hashable, Any] = field(default_factory=dict)

    def with_names(self, linked: Mask) -> "Question":
        """The same, with these words known to be names, and so no dates."""
        english = ("noun", "verb", "other", "framing", "titled")
        classes: list[WordClass] = [
            ("titled" if each in english else "name") if is_name else each
            for each, is_name in zip(self.classes, linked, strict=True)
        ]
        times = [(time, span) for time, span in self.times if not linked[list(span)].any()]
        return Question(self.doc, classes, times, linked)

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def stems(self) -> list[str]:
        return [stem(token.lower_) for token in self.doc]

    @cached_property
    def spellings(self) -> list[list[str]]:
        """Each token as names are compared."""
        return [name_words(token.text) if token.lower_ != "'s" else [] for token in self.doc]

    def of(self, *classes: WordClass) -> Mask:
        return self._remembered(classes, lambda: np.array([c in classes for c in self.classes]))

    @cached_property
    def names(self) -> Mask:
        """The words of names, known or not. Two words with capitals are one: "Daily Chronicle"."""
        capitals = self.of("name", "titled") & [token.is_title for token in self.doc]
        padded = np.pad(capitals, 1)
        is_paired = capitals & (padded[:-2] | padded[2:])
        names: Mask = self.of("name") | (capitals & self.linked) | is_paired
        return names

    @cached_property
    def focus(self) -> int | None:
        """The noun that says what is asked for: "which *city*", "how many *seats*"."""
        for token in self.doc:
            if token.lower_ in ("which", "what", "many", "much") and token.dep_ != "relcl":
                noun = None
                for after in self.doc[token.i + 1 :]:
                    if self.classes[after.i] in ("noun", "rare", "titled"):
                        noun = after.i
                    elif noun is not None or after.pos_ in ("AUX", "VERB", "PRON"):
                        break
                return noun
        return None

    @cached_property
    def asking(self) -> Mask:
        """The words that say what is wanted: "who *led* it?", "who was its *mayor*?"."""
        mask = np.zeros(len(self), dtype=bool)
        for word in (token for token in self.doc if token.tag_[0] == "W"):
            if word.head.dep_ in ("relcl", "advcl"):
                continue
            for token in word.ancestors:
                mask[token.i] = True
                if token.pos_ in ("VERB", "AUX"):
                    nominal = ("attr", "nsubj") if token.lemma_ == "be" else ("dobj", "xcomp")
                    mask[[child.i for child in token.children if child.dep_ in nominal]] = True
                    break
            mask[[child.i for child in word.head.children if child.dep_ == "acl"]] = True
        for token in (token for token in self.doc if token.dep_ == "compound"):  # "*phone* number"
            mask[token.i] |= mask[token.head.i] and self.classes[token.head.i] == "framing"
        return mask & self.of(*UNNAMED) & ~self.linked

    @cached_property
    def opening(self) -> str:
        """What its form asks for: "who", "how many", "what day", or "whether"."""
        tokens = [token for token in self.doc if token.pos_ != "PUNCT"]
        asking = [t for t in tokens if t.tag_[0] == "W" and t.head.dep_ not in ("advcl", "relcl")]
        if (
            len(asking) > 1
            and asking[0].lower_ == "when"
            and self.doc[asking[0].i + 1].pos_ != "AUX"
        ):
            asking = asking[1:]  # "when I moved, who ...?"
        if tokens and tokens[0].pos_ == "AUX" and tokens[0].tag_ != "MD":
            return "whether"
        word = next(iter(asking or [t for t in tokens if t.tag_[0] == "W"]), None)
        if word is None:
            return "none"
        after = self.doc[word.i + 1 : word.i + 2].text.lower()
        is_a_time = after in ("day", "date", "month", "year", "night")
        return f"how {after}" if word.lower_ == "how" else "when" if is_a_time else word.lower_

    @cached_property
    def phases(self) -> list[str | None]:
        """Whether each word is a verb of beginning or of ending."""
        beside = ([self.stems[t.i] for t in self.doc[i + 1 : i + 4]] for i in range(len(self)))
        found: list[str | None] = list(map(phase_of, self.stems, beside))
        found = [
            phase if self.classes[i] in ("verb", "light", "noun") else None
            for i, phase in enumerate(found)
        ]
        for token in self.doc[1:]:
            if f"{self.doc[token.i - 1].lower_} {token.lower_}" in ("no longer", "last day"):
                found[token.i] = "ends"
        return found

    def cues(self, mask: Mask) -> list[str]:
        """What some of its words show of tense, phase and operation."""
        return self._remembered(("cues", mask.tobytes()), lambda: self._cues(mask))

    def _cues(self, mask: Mask) -> list[str]:
        tokens = [token for token in self.doc if mask[token.i]]
        text = " ".join(token.lower_ for token in tokens)
        found = [name for name, pattern in _CUES.items() if re.search(pattern, text)]
        found += sorted({phase for token in tokens if (phase := self.phases[token.i])})
        if self.focus is not None and mask[self.focus]:
            found.append("plural" if self.doc[self.focus].tag_ == "NNS" else "singular")
        return [*found, _tense(tokens)]

    def times_in(self, mask: Mask) -> list[Time]:
        return [self._time(found, span) for found, span in self.times if mask[span.start]]

    def _time(self, found: TimeExpression, span: range) -> Time:
        is_as_of = self.doc[max(0, span.start - 2) : span.start].text.lower() == "as of"
        relation: Relation = "at" if found.relation == "by" or is_as_of else found.relation
        first, last = _iso(found.period)[0], _iso(found.until or found.period)[1]
        return Time(relation=relation, date=first, to="" if last == first else last, loose=True)

    def masked(self, mask: Mask) -> str:
        """As the classifier reads it, with no name and no date."""
        return self._remembered(("masked", mask.tobytes()), lambda: self._masked(mask))

    def _remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        found: T = self._memo[key]
        return found

    def _masked(self, mask: Mask) -> str:
        stand_ins = {"name": "X", "time": "DATE"}
        said = [
            "X" if self.linked[t.i] else stand_ins.get(self.classes[t.i], t.lower_)
            for t in self.doc
            if mask[t.i]
        ]
        return re.sub(r"\b(X|DATE)(?: (?:[-&.] )?\1\b)+", r"\1", " ".join(said))


def read_question(text: str, now: datetime) -> Question:
    doc = parse_all([" ".join(text.replace("’", "'").split())], entities=False)[0]
    classes = [_word_class(token) for token in doc]
    times = []
    for found in find_times(doc.text, now, tense=None if _AHEAD.search(doc.text) else "past"):
        if span := doc.char_span(found.start, found.end, alignment_mode="expand"):
            classes[span.start : span.end] = ["time"] * len(span)
            times.append((found, range(span.start, span.end)))
    return Question(doc, classes, times, np.zeros(len(doc), dtype=bool))


def _word_class(token: "Token") -> WordClass:
    word = token.lower_
    if word in _SELF and token.text != "US":
        return "self"
    if word in ("you", "your"):
        return "you"
    is_capital = token.text[0].isupper() and not token.is_sent_start
    is_idle = word in words("terms", "stop") or token.pos_ in _GRAMMATICAL or token.tag_ == "WRB"
    if not name_words(word) or word[0] == "'" or (is_idle and not is_capital):
        return ""
    is_addressed = token.doc[token.i + 1 : token.i + 2].text.istitle() or len(word) < 5
    if word.rstrip(".") in words("identity", "titles") and is_addressed:
        return "framing"
    if "_" in word:
        return "name"
    if any(map(str.isdigit, word)):
        return "name" if token.text[0].isupper() else "number"
    is_english = bool(lemmas(word)) or is_idle
    if is_capital or (token.text[0].isupper() and token.pos_ == "PROPN" and not is_english):
        is_acronym = token.is_upper and len(word) <= 4
        return "other" if token.pos_ == "ADJ" else "titled" if is_english or is_acronym else "name"
    is_command = token.i == 0 and token.tag_ == "VB"
    if is_command or stem(word) in stemmed("framing"):
        return "framing"
    if stem(word) in stemmed("light_verbs") and token.pos_ == "VERB":
        return "light"
    if not is_english:
        return "rare"
    return (
        "verb" if token.pos_ == "VERB" else "noun" if token.pos_ in ("NOUN", "PROPN") else "other"
    )


def _tense(tokens: "list[Token]") -> str:
    verbs = [token for token in tokens if token.pos_ in ("AUX", "VERB") and token.tag_ != "VB"]
    if not verbs:
        return "tenseless"
    is_done = any(verb.tag_ == "VBN" or verb.lower_ == "had" for verb in verbs[1:])
    if verbs[0].lemma_ == "have" and is_done:
        return "perfect"
    return "past" if verbs[0].tag_ in ("VBD", "VBN") else "present"


def _iso(period: Period) -> tuple[str, str]:
    """Its first and last day, or its year or month twice."""
    length = {"year": 4, "month": 7}.get(period.precision, 10)
    return period.first.isoformat()[:length], period.last.isoformat()[:length]
