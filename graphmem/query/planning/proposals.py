"""The plans that a question may mean, under each of the classifier's labels."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from graphmem.dates.vocabulary import number
from graphmem.model.graph import OWNER_ID, Fact
from graphmem.model.query import MOST_SELECTIONS, Query, Select, Time
from graphmem.query.algebra.entities import EVERYONE
from graphmem.query.planning import classifier, clauses
from graphmem.query.planning.fitting import added
from graphmem.query.planning.linking import Link, continuation
from graphmem.query.planning.parts import Part, Parts, Want
from graphmem.query.planning.question import CONTENT, NOMINAL, Cover, Mask
from graphmem.query.planning.similarity import vector
from graphmem.query.scope import Scope
from graphmem.resources import Features

_LATER = r"\b(?:last|lat(?:er|est)|recent(?:ly)?|new(?:er|est)|after|second)\b"
_LATEST = r"\b(?:latest|most recent|last(?! (?:day|week|month|year|night)))"
_SEQUENCE = r"\b(?:before|after|pre|prior|former|old|last|next|succe|replac|follow|used|ex\b)"
_USED_TO = r"\b(?:did (?:\w+ ){1,3}use to|(?:i|we) used to|formerly)\b"
_SMALLER = r"\b(?:short|brief|less|least|few|low|small|cheap)"
_NEWEST_FIRST = r"\b(?:reverse|backwards|(?:newest|latest|recent)(?: one)? (?:first|to))\b"
_SPEAKING = r"mention|bring|brought|talk|rais|discuss|say|said|ask|view|opinion|feel|attitud|chang"
_RIVAL = 0.35  # the support or likeness from which a noun may be another value of a slot
_ORDINALS = ("second", "third", "fourth", "fifth")


@dataclass
class Proposal:
    query: Query
    features: Features
    cover: Cover


class Proposer:
    def __init__(self, parts: Parts, links: list[Link], scope: Scope) -> None:
        self.parts, self.links, self.scope, self.question = parts, links, scope, parts.question
        self.text = self.question.doc.text.lower()

    def under(self, label: str) -> Iterator[Proposal]:
        makers: dict[str, Callable[[str], Iterable[Proposal]]] = {
            **dict.fromkeys(("value", "first", "last", "history", "events"), self._values),
            **dict.fromkeys(("previous", "next"), self._neighbours),
            **dict.fromkeys(("start", "end"), self._dates),
            **dict.fromkeys(("duration", "ago", "between"), self._spans),
            **dict.fromkeys(("order", "compare"), self._rankings),
            **dict.fromkeys(("count", "sum", "difference"), self._numbers),
            **dict.fromkeys(("check", "why", "conflicts"), self._claims),
            **dict.fromkeys(("paths", "changes", "identity", "alias", "namesakes"), self._entities),
            **dict.fromkeys(("mentions", "attitude"), self._remarks),
        }
        return iter(makers[label](label) if label in makers else ())

    def _values(self, label: str) -> Iterator[Proposal]:
        skip = next((n for n, word in enumerate(_ORDINALS, 1) if self._says(rf"\b{word}\b")), 0)
        for part in self.parts.timed("values"):
            is_an_edge = part.select.edge != "whole"
            if part.candidate.valued is not None or (label == "history" and is_an_edge):
                continue
            if part.candidate.source == "fact" and self._says(_USED_TO) and not part.select.time:
                yield self._plan("previous", "previous", [part])
            elif label in ("first", "last"):
                yield self._plan(label, label, [part], skip=skip)
            elif label == "history":
                reverse = self._says(_NEWEST_FIRST)
                yield self._plan(label, "history", [part], reverse=reverse)
                yield self._plan(label, "history", [part], reverse=reverse, by="changes")
            else:
                for op in self._readings_of_value(part):
                    yield self._plan(
                        label, op, [self._with_asides(part) if op == "value" else part]
                    )
        if classifier.chances("type", self.question.masked(self.parts.everything))["date"] > 0.15:
            yield from self._dates(label)
        if label == "events":
            yield from self._entities(label)

    def _readings_of_value(self, part: Part) -> list[str]:
        """With no time given, the tense says whether values that have ended will do."""
        cues = {*self.question.cues(part.mask)}
        is_disputed = any(record.status == "disputed" for record in part.candidate.records)
        if is_disputed or part.select.time or cues.isdisjoint(("past", "perfect", "ever")):
            # Where several seem to hold and one is asked for, the latest may have replaced them.
            held = [f for f in part.candidate.records if isinstance(f, Fact) and not f.valid_to]
            is_doubted = len(held) > 1 and all(fact.confidence < 1 for fact in held)
            return ["value", "last"] if is_doubted and "singular" in cues else ["value"]
        return ["history"] if {"perfect", "plural"} <= cues else ["value", "last", "history"]

    def _with_asides(self, part: Part) -> Part:
        """In "Who led Hove, in Sussex?" a name may be an aside, unless it gives a time."""
        named = (part.candidate.named > 0) & self.question.linked
        if part.candidate.source != "fact" or not named.any():
            return part
        aside = part.mask & ~continuation(named, self.question)
        for _, clause, _ in clauses.time_clauses(self.question, at_occasions=False):
            aside &= ~clause
        return replace(part, cover=np.maximum(part.cover, 0.5 * aside))

    def _neighbours(self, label: str) -> Iterator[Proposal]:
        """A value that the question names is the one to reckon from."""
        if "present" in self.question.cues(self.parts.everything) and not self._says(_SEQUENCE):
            return
        for part in self.parts.timed("values", kept=8):
            if self.parts.passes_over_a_value(part):
                continue
            is_of_a_kind = part.select.value and part.candidate.valued is None
            time = part.select.time
            is_as_of = time is not None and time.relation == "at" and time.of is None
            if part.select.edge == "whole" and not is_of_a_kind and not is_as_of:
                yield self._plan(label, label, [part])

    def _dates(self, label: str) -> Iterator[Proposal]:
        ends = {"first": r"\b(?:first(?! day)|earliest)\b", "last": _LATEST}
        pick = next((end for end, cue in ends.items() if self._says(cue) or label == end), "all")
        for part in self.parts.timed("time", kept=8):
            if pick != "all" and part.candidate.source == "sentence":
                continue  # one sentence cannot show that there was no other
            can_end = part.select.edge == "whole" and part.candidate.source != "sentence"
            if label == "end" and can_end:
                part = part.but(edge="end")
            yield self._plan(label, "when", [part], pick=pick, unit=self._unit())

    def _spans(self, label: str) -> Iterator[Proposal]:
        unit, whole = self._unit(), self.parts.best(self.parts.everything, "time")
        for part in self.parts.timed("time") if label != "between" else ():
            if label == "duration":
                yield self._plan(label, "duration", [part], unit=unit)
                if part.select.value:
                    yield self._plan(label, "duration", [part], unit=unit, pick="last")
            yield self._plan(label, "between", [part], unit=unit)
        if label == "duration":  # its start and its end may have been told apart
            happenings = [part for part in whole if part.candidate.source != "fact"][:5]
            for one, other in combinations(happenings, 2):
                halves = [replace(p, features=_shared(p.features)) for p in (one, other)]
                yield self._plan(label, "between", halves, unit=unit)
        for masks in clauses.pairs(self.question):
            for ends in product(*(self.parts.best(mask, "time")[:3] for mask in masks)):
                yield self._plan(label, "between", list(map(self.parts.dated, ends)), unit=unit)

    def _rankings(self, label: str) -> Iterator[Proposal]:
        if label == "order":
            is_listing = self._says(r"\b(?:line|order|sort|arrange|list|sequence|chronolog|rank)")
            pick = "all" if is_listing else "last" if self._says(_LATER) else "first"
            variants = [{"pick": pick, "reverse": is_listing and self._says(_NEWEST_FIRST)}]
        else:
            pick = "first" if self._says(_SMALLER) else "last"
            variants = [{"pick": pick, "by": by} for by in ("default", "length")]
            for part, variant in product(self.parts.timed("values"), variants):
                yield self._plan(label, "compare", [part], **variant)
        for masks, shared in clauses.options(self.question):
            ranked = [self.parts.best(mask | shared, "time") for mask in masks[:MOST_SELECTIONS]]
            for choice in _choices(ranked):
                named = [
                    p.but(label=self._label(m, p)) for p, m in zip(choice, masks, strict=False)
                ]
                shares = [replace(p, features=_shared(p.features, len(named) / 2)) for p in named]
                yield from (self._plan(label, label, shares, **variant) for variant in variants)

    def _numbers(self, label: str) -> Iterator[Proposal]:
        want: Want = "claim" if label == "count" else "values"
        parts = [*self.parts.timed(want), *(self.parts.timed("values") if label == "count" else ())]
        for part in (part for part in parts if part.candidate.source != "sentence"):
            if label == "count":
                for by in self._countings(part):
                    yield self._plan(label, "count", [part], by=by)
            elif label == "sum":
                yield self._plan(label, "sum", [part])
            else:
                yield from self._differences(part)
        for masks in clauses.pairs(self.question) if label != "count" else ():
            for ends in product(*(self.parts.best(mask, "values")[:2] for mask in masks)):
                yield self._plan(label, label, list(map(self.parts.dated, ends)))

    def _countings(self, part: Part) -> list[str]:
        cues = self.question.cues(part.mask)
        if part.candidate.source == "event":
            focus = self.question.focus
            if focus is not None and "times" not in cues:
                amount = rf"(?i)\b(\w+) {re.escape(self.question.doc[focus].text)}\b"
                stated = re.findall(amount, getattr(part.candidate.records[0], "text", ""))
                if any(map(number, stated)):
                    return []  # "bought three mugs" is one event, and not one mug
            if not part.select.role:
                return ["default"]
            return [] if "times" in cues else ["values"]
        is_numeric = all(end.number is not None for end in part.candidate.ends)
        if is_numeric and {"times", "change", "different"}.isdisjoint(cues):
            return []  # "how many seats" asks for the value, and not how many there were
        if "different" in cues:
            return ["values"]
        if "times" in cues:
            return ["times", "changes"]
        return ["default"] if "present" in cues else ["default", "values", "changes"]

    def _differences(self, part: Part) -> Iterator[Proposal]:
        times: list[Time | None] = [*self.question.times_in(part.mask), None]
        if len(times) == 1:
            yield from (
                self._plan("difference", "difference", [part], pick=p) for p in ("all", "last")
            )
            return
        at = [time and time.model_copy(update={"relation": "at"}) for time in times[:2]]
        ends = [replace(part.but(time=time), features=_shared(part.features)) for time in at]
        yield self._plan("difference", "difference", ends)

    def _claims(self, label: str) -> Iterator[Proposal]:
        ever = Time(relation="until", date=self.scope.now.isoformat())
        for part in self.parts.timed("claim", kept=8):
            if part.candidate.source == "sentence":
                continue
            if label != "check":
                yield self._plan(label, label, [part])
                continue
            for each in self._with_named_value(part):
                is_timeless = each.candidate.source == "fact" and not each.select.time
                if not (is_timeless and {"ever", "past"} & {*self.question.cues(each.mask)}):
                    yield self._plan(label, "check", [each])
                if each.candidate.source == "event":
                    yield self._plan(label, "check", [each.but(intended=True)])
                elif is_timeless:
                    yield self._plan(label, "check", [each.but(time=ever)])
        if label == "conflicts":
            yield from self._entities(label)

    def _with_named_value(self, part: Part) -> Iterator[Part]:
        """ "Do I live in Paris?" names a value that the graph may never have heard of."""
        is_status = any(end.type == "status" for end in part.candidate.ends)  # "still open?"
        unread = part.mask & (part.cover < 0.7)
        unread &= self.question.of(*(CONTENT if is_status else NOMINAL))
        indices = np.flatnonzero(unread)
        if part.candidate.source != "fact" or part.select.value or not len(indices):
            yield part
        elif indices[-1] - indices[0] == len(indices) - 1 and not self.parts.are_values(unread):
            value = self.question.doc[int(indices[0]) : int(indices[-1]) + 1].text
            kinds = [f"stranger:{self.question.classes[index]}" for index in indices]
            # "A teacher" rivals "a nurse", and says nothing against "Leeds".
            likeness = (float(vector(value) @ vector(end.name)) for end in part.candidate.ends[:3])
            is_named = self.question.of("name", "titled", "number")[indices].any()
            is_of_the_slot = is_status or is_named or part.features["open:support"] >= _RIVAL
            if not is_of_the_slot and max(likeness) < _RIVAL:
                return
            named = part.but(dict.fromkeys(kinds, 1.0), value=value)
            yield replace(named, cover=np.maximum(part.cover, unread))

    def _entities(self, label: str) -> Iterator[Proposal]:
        """Plans about the entities named, with no predicate."""
        links, times = self.links[:5], self.question.times_in(self.parts.everything)
        groups = [list(group) for size in (0, 1, 2) for group in combinations(links, size)]
        sizes = {"paths": (2,), "identity": (1, 2), "changes": (0, 1), "conflicts": (0, 1)}
        op = {"namesakes": "count", "events": "value"}.get(label, label)
        for group in (group for group in groups if len(group) in sizes.get(label, (1,))):
            is_named = all((link.words & self.question.linked).any() for link in group)
            if not is_named and label in ("alias", "namesakes", "identity"):
                continue
            if len(group) == 2 and (group[0].words & group[1].words).any():
                continue
            group.sort(key=lambda link: int(link.words.argmax()))
            selects = [
                Select(
                    start=self._spelt(link.words) if label == "namesakes" else link.entity.id,
                    label=self._spelt(link.words),
                    events=("*",) * (label == "events"),
                )
                for link in group
            ] or [Select(start=EVERYONE if label == "changes" else OWNER_ID)]
            timed = [s.model_copy(update={"time": times[0] if times else None}) for s in selects]
            cover = np.max([np.zeros(len(self.question)), *(link.cover for link in group)], axis=0)
            features = {
                f"{label}:entities:{len(group)}": 1.0,
                "partly linked": 1 - min((k.fit for k in group), default=1),
            }
            yield Proposal(Query(op=op, select=timed), features | self._missed(label, cover), cover)

    def _remarks(self, label: str) -> Iterator[Proposal]:
        """Plans over when things were brought up, whenever they happened."""
        topical = np.array([not re.match(_SPEAKING, token.lower_) for token in self.question.doc])
        topical &= self.question.of(*CONTENT)
        listed = (
            [masks for masks, _ in clauses.options(self.question)] if label == "mentions" else []
        )
        for masks in [[self.parts.everything], *listed]:
            topics = [self._spelt(mask & topical) for mask in masks[:MOST_SELECTIONS]]
            if all(topics):
                selects = [Select(said=(topic,), edge="told", label=topic) for topic in topics]
                op = "history" if label == "attitude" else "order" if len(masks) > 1 else "when"
                is_listing = op == "history" or self._says(r"\b(?:order|sequence)\b")
                pick = "all" if is_listing else "last" if self._says(_LATER) else "first"
                query = Query.model_validate({"op": op, "select": selects, "pick": pick})
                cover = np.any(masks, axis=0) * 1.0
                yield Proposal(query, {f"{label}>{op}": 1.0, "remarks": len(masks) / 2}, cover)

    def _plan(self, label: str, op: str, parts: list[Part], **options: Any) -> Proposal:
        query = Query.model_validate({"op": op, "select": [p.select for p in parts], **options})
        time = parts[0].select.time
        form = f"{label}>{op}{'+' * (len(parts) > 1)}"
        variants = [form, f"{form}:by {query.by}", f"{form}:pick {query.pick}"]
        variants += [f"{form}:{time.relation} {'anchor' if time.of else 'date'}"] if time else []
        cued = (
            f"{variant}:{cue}" for variant in variants for cue in self.question.cues(parts[0].mask)
        )
        marks = (self.parts.marks(label, part) for part in parts)
        features = added(
            dict.fromkeys([*variants, *cued], 1.0), *(p.features for p in parts), *marks
        )
        return Proposal(query, features, np.max([part.cover for part in parts], axis=0))

    def _missed(self, label: str, cover: Cover) -> Features:
        missed = float(((1 - cover) * self.question.of(*CONTENT)).sum())
        is_bare = label == "changes" and missed <= 1 and self._says(r"\bchang")
        missed = max(0.0, missed - (label == "paths" or is_bare))  # one word names the operation
        return {"entities:missed": missed, f"{label}:missed": missed}

    def _label(self, mask: Mask, part: Part) -> str:
        """An option by the name that it gives, or else in its own words."""
        names = mask & self.question.of("name", "titled")
        valued = part.candidate.valued
        if valued is not None and (valued * mask).any():
            said = (valued > 0) & mask  # with any noun that it qualifies: "Spanish classes"
            return self._spelt(said | (np.roll(said, 1) & mask & self.question.of("noun")))
        is_all_names = not (mask & self.question.of("noun", "rare") & ~names).any()
        return self._spelt(
            names if names.any() and is_all_names else mask & self.question.of(*CONTENT)
        )

    def _spelt(self, mask: Mask) -> str:
        indices = np.flatnonzero(mask)
        return (
            self.question.doc[int(indices[0]) : int(indices[-1]) + 1].text if len(indices) else ""
        )

    def _unit(self) -> str:
        if self._says(r"\b(?:day of the week|weekday)\b") and not self._says("how many"):
            return "weekday"
        asked = re.search(r"\b(?:many|what|which|in) (day|week|month|year)s?\b", self.text)
        return asked[1] if asked else ""

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text))


def _choices(ranked: list[list[Part]]) -> Iterator[list[Part]]:
    """The best part for each option, and then the best of each source."""
    for source in None, "fact", "event", "sentence":
        chosen: list[Part] = []
        for parts in ranked:
            taken = [part.select for part in chosen]
            free = (
                p for p in parts if source in (None, p.candidate.source) and p.select not in taken
            )
            chosen += islice(free, 1)
        if len(chosen) == len(ranked):
            yield chosen


def _shared(features: Features, by: float = 2) -> Features:
    """So that a plan scores no higher merely for having more parts."""
    return {name: value / by for name, value in features.items()}
