"""A quicker way to the same matches for spaCy's attribute ruler.

It tries some 180 patterns on every token, which was an eighth of the time to parse. Nearly all
look at one token's word, tag and dependency, so their verdict on those three can be remembered.
"""

from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc

_DECIDING = ("LOWER", "TAG", "DEP", "IS_SPACE")
_REMEMBERED = 100_000

Match = tuple[int, int, int]  # the rule, and the first and last-plus-one token


def quicken(pipeline: Language) -> None:
    if pipeline.has_pipe("attribute_ruler"):
        ruler: Any = pipeline.get_pipe("attribute_ruler")
        ruler.matcher = _RememberingMatcher(ruler.matcher, rules=len(ruler.attrs))


class _RememberingMatcher:
    def __init__(self, matcher: Any, rules: int) -> None:
        self._single, self._other = (Matcher(matcher.vocab, validate=False) for _ in range(2))
        self._verdicts: dict[tuple[int, ...], list[int]] = {}
        for rule in map(str, range(rules)):
            patterns = matcher.get(rule)[1]
            is_single = all(len(p) == 1 and p[0].keys() <= set(_DECIDING) for p in patterns)
            (self._single if is_single else self._other).add(rule, patterns)

    def __call__(self, doc: Doc, **_: object) -> list[Match]:
        if len(self._verdicts) > _REMEMBERED:
            self._verdicts.clear()
        matches = list(self._other(doc, allow_missing=True)) if len(self._other) else []
        for at, key in enumerate(map(tuple, doc.to_array(list(_DECIDING)).tolist())):
            if key not in self._verdicts:
                found = self._single(doc[at : at + 1], allow_missing=True)
                self._verdicts[key] = [rule for rule, _, _ in found]
            matches += [(rule, at, at + 1) for rule in self._verdicts[key]]
        return matches
