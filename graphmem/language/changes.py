"""What a clause hints of a change, from its wording alone. The words are in staleness.toml."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from graphmem.language.cues import plain
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.resources import data, words

_CLAUSE_BREAK = re.compile(r";|,? but |, (?:and|so) | [-–—]+ ")
_WORD = re.compile(r"[^\W\d_]+(?:'\w+)?")
_NAME = re.compile(r"(?<=[^\W\d] )[^\W\d_]{2,}")


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: str
    terms: frozenset[str]
    is_foreign: bool
    is_real: bool  # not a question, a wish, a plan or "it is still so"
    ends: bool
    changes: bool  # whatever ends also changes
    corrects: bool
    _shown: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)

    def shows(self, pattern: re.Pattern[str]) -> bool:
        if pattern.pattern not in self._shown:
            self._shown[pattern.pattern] = pattern.search(plain(self.text)) is not None
        return self._shown[pattern.pattern]

    @cached_property
    def opening(self) -> list[str]:
        """Its first term, if it has one."""
        return terms(self.text)[:1]

    @cached_property
    def sentence_terms(self) -> frozenset[str]:
        return frozenset(terms(self.sentence))

    @cached_property
    def names(self) -> set[str]:
        """Its capitalised words after the first, as terms."""
        return set(terms(" ".join(word for word in _NAME.findall(self.text) if word[0].isupper())))


@lru_cache(maxsize=4096)
def clauses_of(text: str) -> tuple[Clause, ...]:
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    return tuple(
        _clause(part.strip(), sentence)
        for sentence in sentences
        for part in _CLAUSE_BREAK.split(sentence)
        if part.strip()
    )


def _clause(text: str, sentence: str) -> Clause:
    foreign = is_foreign(sentence)

    def shows(cue: str) -> bool:
        return _cue(f"foreign_{cue}" if foreign else cue).search(plain(text)) is not None

    ends = not foreign and shows("ended")
    return Clause(
        text=text,
        sentence=sentence,
        terms=frozenset(terms(text)),
        is_foreign=foreign,
        is_real=not (text.endswith(("?", "？")) or shows("unreal")),
        ends=ends,
        changes=ends or shows("changed"),
        corrects=shows("corrected") or bool(re.match(r"\*\w[^*]*$", text)),
    )


def is_foreign(text: str) -> bool:
    """Whether it is plainly not English. A foreign name in an English sentence does not count."""
    found = _WORD.findall(plain(text))
    english = sum(word in words("staleness", "english") for word in found)
    uncased = [word for word in _WORD.findall(text) if not word.istitle()]
    foreign = sum(word in words("staleness", "foreign") for word in found)
    foreign += sum(not word.isascii() for word in uncased)
    foreign += sum(letter > "\u036f" for word in uncased for letter in word) // 2
    return foreign > english and (foreign > 1 or len(found) < 5)


@cache
def _cue(name: str) -> re.Pattern[str]:
    options = "|".join(data("staleness")[name])
    return re.compile(options if name.startswith("foreign") else rf"\b(?:{options})\b")


@lru_cache(maxsize=1024)
def slot_wording(predicate: str, *, foreign: bool) -> re.Pattern[str]:
    """The words that speak of a predicate without naming it. With none given, of any predicate."""
    options = "|".join(
        option
        for slot in data("staleness")["slots"]
        if not predicate or not set(predicate.split("_")).isdisjoint(slot["named"])
        for option in slot.get("foreign" if foreign else "words", ())
    )
    return (
        re.compile(options if foreign else rf"\b(?:{options})\b") if options else re.compile("$^")
    )
