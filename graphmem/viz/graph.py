"""`Graph`: what `Memory.graph` returns."""

from collections import Counter
from datetime import date, datetime
from math import log1p
from typing import Self

from pydantic import Field

from graphmem.errors import InputError
from graphmem.model.display import spoken, when
from graphmem.model.graph import OWNER_ID, Fact
from graphmem.model.ontology import Predicate
from graphmem.model.results import Answer
from graphmem.model.time import spell_day
from graphmem.viz import figure, page, tree
from graphmem.viz.style import counted, plain
from graphmem.viz.vega import Spec

_MOST_FACTS = 36


class Graph(figure.Figure):
    """The facts that held at one time. It draws itself in a notebook, and prints as text."""

    facts: list[Fact]
    as_of: datetime | date
    path: list[Fact] = Field(default_factory=list)
    predicates: dict[str, Predicate] = Field(default_factory=dict, exclude=True)  # to rank facts

    def with_path(self, answer: Answer) -> Self:
        """The same, with the facts that an answer went through picked out and numbered."""
        if not isinstance(answer, Answer):
            raise InputError(f"with_path takes what memory.ask returns, not {answer!r:.60}")
        return self.model_copy(update={"path": answer.path})

    def __str__(self) -> str:
        if not (shown := self._shown()):
            return self._why_empty()
        steps = {fact.id: f"{n}." for n, fact in enumerate(self.path, 1)}
        lines = [
            f"{steps.get(f.id, ''):3}"
            + plain(f"{f.subject} -{spoken(f.predicate)}-> {f.object} ({when(f)})")
            for f in shown
        ]
        return "\n".join((self._title(), *lines, *self._left_out(shown)))

    def to_vega(self) -> Spec:
        if not (shown := self._shown()):
            return figure.notice(self._why_empty())
        notes = ["The numbered edges are the answer's path."] if self.path else []
        steps = {fact.id: n for n, fact in enumerate(self.path, 1)}
        held = {fact.id for fact in self.facts}
        return tree.graph_spec(shown, steps, held, self._title(), notes + self._left_out(shown))

    def to_html(self) -> str:
        ranked = {fact.id: fact for fact in (*self._shown(), *self.facts)}
        held = {fact.id for fact in self.facts}
        data = {"title": "Graph", "day": page.day_number(self.as_of), "empty": self._why_empty()}
        data["items"] = page.fact_items([fact for fact in ranked.values() if fact.id in held])
        return page.html(data | {"path": page.fact_items(self.path)})

    def _shown(self) -> list[Fact]:
        """The path, then the best told facts, taking turns among subjects and predicates."""
        degree = Counter(end for f in self.facts for end in (f.subject_id, f.object_id))

        def weight(fact: Fact) -> float:
            reach = log1p(degree[fact.subject_id]) / 2 + log1p(degree[fact.object_id])
            known = 2 * (fact.predicate in self.predicates) + (fact.subject_id == OWNER_ID)
            return reach + known + log1p(len(fact.evidence))

        turns: Counter[tuple[str, str]] = Counter()
        scores = {}
        for fact in sorted(self.facts, key=lambda fact: (-weight(fact), fact.id)):
            scores[fact.id] = weight(fact) - turns[fact.subject_id, fact.predicate] / 2
            turns[fact.subject_id, fact.predicate] += 1
        ranked = sorted(self.facts, key=lambda fact: (-scores[fact.id], fact.id))
        unique = {fact.id: fact for fact in (*self.path, *ranked)}
        return list(unique.values())[: max(_MOST_FACTS, len(self.path))]

    def _left_out(self, shown: list[Fact]) -> list[str]:
        rest = len({fact.id for fact in self.facts} - {fact.id for fact in shown})
        return [f"Left out: {counted(rest, 'lesser fact')}; .facts has them all."] if rest else []

    def _title(self) -> str:
        return f"True on {spell_day(self.as_of)}"

    def _why_empty(self) -> str:
        return (
            f"No fact is known to hold on {spell_day(self.as_of)}. Try another as_of, or add "
            "messages with memory.add(...) or `graphmem ingest FILE`."
        )
