"""The selections that some of a question's words may mean, each with its features."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from graphmem.language.terms import terms
from graphmem.model.assertion import ASSISTANT
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.query import Edge, Select, Time, Walk
from graphmem.query.algebra.sources import participants, roles_of
from graphmem.query.planning import clauses
from graphmem.query.planning.candidates import QUOTED, Candidate
from graphmem.query.planning.fitting import added, answer_features, fit, score
from graphmem.query.planning.question import CONTENT, NOMINAL, Cover, Mask, Question
from graphmem.query.planning.similarity import Similarity
from graphmem.resources import Features

SHORTLIST = 9  # candidates of each source that are scored in full for one part
KEPT = 5
# What a part must give: values, the time of something, or a claim that may be true.
Want = Literal["values", "time", "claim"]
_ALIKE = 0.2  # how much less of a word an event may account for, and be one of the same sort
_EDGES: dict[str, Edge] = {"begins": "start", "ends": "end"}


@dataclass(frozen=True)
class Part:
    select: Select
    candidate: Candidate
    mask: Mask
    cover: Cover
    features: Features

    def but(self, features: Features | None = None, **changes: object) -> "Part":
        select = self.select.model_copy(update=changes)
        return replace(self, select=select, features=added(self.features, features or {}))


class Parts:
    def __init__(self, candidates: list[Candidate], similarity: Similarity) -> None:
        self.question: Question = similarity.question
        self.similarity, self.candidates = similarity, candidates
        self.everything = np.ones(len(self.question), dtype=bool)
        self._covers = np.array([c.cover for c in candidates]).reshape(-1, len(self.question))
        self._best_covers = self._covers.max(axis=0, initial=0)
        self._labels = np.array([c.steps[-1].label for c in candidates]).reshape(self._covers.shape)
        is_fact = np.array([candidate.source == "fact" for candidate in candidates], dtype=bool)
        self._best_labels = self._labels[is_fact].max(axis=0, initial=0)
        self._found: dict[tuple[bytes, Want], list[Part]] = {}

    def timed(self, want: Want, *, kept: int = KEPT) -> Iterator[Part]:
        """The whole question as one part with its date, or as one with another for its time."""
        cuts, content = list(clauses.time_clauses(self.question)), self.question.of(*CONTENT)
        for part in self.best(self.everything, want)[:kept]:
            left_out = [(1 - part.candidate.own_cover)[clause & content] for _, clause, _ in cuts]
            missed = max((float(each.mean()) for each in left_out), default=0.0)
            yield self.dated(part).but({"missed:clause": missed})
        for main, clause, relation in cuts:
            for anchor in self.best(clause, "time")[:3]:
                walk = Walk(**anchor.select.model_dump(include=set(Walk.model_fields)))
                time = Time(relation=relation, of=walk, loose=True)
                marks = self.marks("anchor", anchor)
                marks["anchor:elsewhere"] = anchor.features["elsewhere"]  # a cut in the wrong place
                for part in self.best(main, want)[: kept - 1]:
                    joined = part.but(added(anchor.features, marks), time=time)
                    yield replace(joined, cover=np.maximum(part.cover, anchor.cover))

    def dated(self, part: Part) -> Part:
        times = self.question.times_in(part.mask)
        return part.but(time=times[0]) if times else part

    def marks(self, role: str, part: Part) -> Features:
        """What sort of selection it is, beside its role in the plan and beside each cue."""
        select, source = part.select, part.candidate.source
        sorts = [source, f"{source}:{select.edge}", *["intended"] * select.intended]
        sorts += [f"{source}:several"] * (len(select.events + select.said) > 1)
        sorts += ["valued"] * bool(select.value)
        sorts += ["planned"] * _is_ahead(part.candidate)
        cues = self.question.cues(part.mask)
        cued = [f"{role}:{sort}:{cue}" for sort in sorts[1:] for cue in cues]
        return dict.fromkeys([role, *(f"{role}:{sort}" for sort in sorts), *cued], 1.0)

    def best(self, mask: Mask, want: Want) -> list[Part]:
        key = mask.tobytes(), want
        if key not in self._found:
            found = [part for c in self._shortlist(mask, want) for part in self._of(c, mask, want)]
            found.sort(key=lambda part: -score(part.features))
            unique = {part.select: part for part in reversed(found)}
            self._found[key] = [part for part in found if unique[part.select] is part]
        return self._found[key]

    def _shortlist(self, mask: Mask, want: Want) -> Iterator[Candidate]:
        minor = self.question.of("self", "you", "light")
        weight = mask * (self.question.of(*CONTENT) + 0.3 * minor)
        hops = np.array([len(candidate.steps) for candidate in self.candidates])
        left = {
            "fact": 2 * SHORTLIST,
            "event": SHORTLIST,
            "sentence": SHORTLIST * (want != "values"),
        }
        for index in np.argsort(0.3 * hops - self._covers @ weight, kind="stable"):
            candidate = self.candidates[index]
            is_idle = candidate.valued is not None and not (candidate.valued * mask).any()
            if left[candidate.source] and not (is_idle and want == "values"):
                left[candidate.source] -= 1
                yield candidate

    def _of(self, candidate: Candidate, mask: Mask, want: Want) -> Iterator[Part]:
        select = Select(**candidate.walk.model_dump())
        if candidate.source == "fact":
            yield from self._states(candidate, select, mask, want)
            return
        features = fit(candidate, mask, self.question)
        features["elsewhere"] = self._elsewhere(candidate.cover, mask)
        field = "events" if candidate.source == "event" else "said"
        for tight, peers in self._peers(candidate, mask):
            ids = tuple(sorted(peer.records[0].id for peer in peers))
            group = select.model_copy(update={field: ids})
            part = Part(group, candidate, mask, candidate.cover, {**features, "loose": 1.0 - tight})
            yield from self._roles(part) if want == "values" else [part]

    def _states(
        self, candidate: Candidate, select: Select, mask: Mask, want: Want
    ) -> Iterator[Part]:
        """The state itself, and its start or its end where a word speaks of one."""
        phases = np.array([phase or "" for phase in self.question.phases], dtype=object)
        for listed, words in candidate.steps[-1].phases.items():
            phases[words] = listed
        told = set(phases[mask]) - {""}
        offered = told | {"begins"} if want == "time" and select.value else told
        is_untrue = not any(isinstance(f, Fact) and f.is_state for f in candidate.records)
        intended = is_untrue and want == "values"
        for phase in [None, *sorted(offered)]:
            spent = (phases == (phase or "begins")) * (0.9 if phase else 0.5)
            # A verb of ending that the ontology lists speaks for the end, and not for the state.
            idle = (phases == "ends") * (0.0 if phase == "ends" else 0.5)
            cover = np.maximum(candidate.cover * (1 - idle), spent)
            features = fit(replace(candidate, cover=cover), mask, self.question)
            features[f"{want}:{phase}:{'+'.join(sorted(told))}"] = 1.0
            if features["way:silent"] and (features["backwards"] or features["way:silent"] > 1):
                return  # only one hop may go unsaid, and it leads on from the subject
            features["elsewhere"] = self._elsewhere(cover, mask)
            features |= self._label_features(candidate, spent, mask)
            if want == "values" and candidate.valued is None:
                features |= answer_features(candidate, candidate.ends, mask, self.question)
                echoes = [self._is_asked(entity, mask) for entity in candidate.ends[:3]]
                features["open:asked"] = sum(echoes) / len(echoes)
                wanted = mask & self.question.asking & self.question.of("noun", "rare")
                is_wanted = bool(wanted.any()) and len(candidate.steps) == 1
                features["unsupported noun"] = features["open:unsupported"] * is_wanted
            if candidate.described is not None:
                cover = np.maximum(cover, 0.5 * candidate.described)
            update = {"edge": _EDGES.get(phase or "", "whole"), "intended": intended}
            yield Part(select.model_copy(update=update), candidate, mask, cover, features)

    def _label_features(self, candidate: Candidate, spent: Cover, mask: Mask) -> Features:
        """How far its predicates' own words account for the question, with no help from quotes."""
        own = np.maximum(candidate.own_cover, spent)
        words = mask & self.question.of("noun", "rare", "verb")
        bettered = (self._best_labels - own - 0.2)[words].max(initial=0)
        return {"another predicate": float(bettered), "labelled": float(own[words].min(initial=1))}

    def are_values(self, mask: Mask) -> bool:
        """Whether the words name a value that the graph has under some predicate."""
        return any(c.valued is not None and (c.valued[mask] == 1).all() for c in self.candidates)

    def passes_over_a_value(self, part: Part) -> bool:
        """Whether the question names one of its values, and it takes no notice."""
        walk = part.candidate.walk
        return not part.select.value and any(
            (other.walk.start, other.walk.path) == (walk.start, walk.path)
            and ((other.valued == 1) & part.mask & self.question.linked).any()
            for other in self.candidates
            if other.valued is not None
        )

    def _elsewhere(self, cover: Cover, mask: Mask) -> float:
        """How far it misses words that something else in the memory accounts for."""
        missed = (self._best_covers - cover - 0.3) * mask * self.question.of(*CONTENT)
        return float(missed.clip(0).sum().clip(max=1.5))

    def _is_asked(self, entity: Entity, mask: Mask) -> float:
        """How much of its name the question says already: "a dog" is no answer to "which dog?"."""
        said = (self.similarity.of_text(entity.name) * mask >= 0.9).sum()
        return min(1.0, said / max(1, len(terms(entity.name))))

    def _peers(self, candidate: Candidate, mask: Mask) -> Iterator[tuple[bool, list[Candidate]]]:
        """Those that account for the same words, and then those that account for the same nouns."""
        if candidate.source == "sentence":
            yield True, [candidate]
            return
        seen = 0
        for is_tight in True, False:
            classes = (*CONTENT, "self", "you") if is_tight else (*NOMINAL, "self", "you")
            needed = mask & self.question.of(*classes)
            if not is_tight and not (needed & (candidate.steps[0].label > 0.5)).any():
                return
            alike = (self._covers[:, needed] >= candidate.cover[needed] - _ALIKE).all(axis=1)
            own = needed & (candidate.steps[0].label > QUOTED)
            alike &= (self._labels[:, own] > QUOTED).all(axis=1)
            others = (self.candidates[index] for index in np.flatnonzero(alike))
            peers = [c for c in others if _sort_of(c) == _sort_of(candidate)]
            if len(peers) > seen:
                seen = len(peers)
                yield is_tight, peers

    def _roles(self, part: Part) -> Iterator[Part]:
        """An event's value is whichever of those who took part in it the question does not name."""
        event, question = part.candidate.records[0], self.question
        assert isinstance(event, Event)
        said = {token.lower_ for token in question.doc if part.mask[token.i]}
        opening = question.opening
        asking = [token for token in question.doc if token.tag_[0] == "W" and part.mask[token.i]]
        gap = next((t.head.dep_ if t.dep_ == "det" else t.dep_ for t in asking), "no gap")
        yield part.but({"role:none": 1.0})
        for (role, _, _), entity in zip(participants(event), part.candidate.ends, strict=True):
            if entity.id in (OWNER_ID, ASSISTANT) and opening != "who":
                continue
            kinds = self.similarity.of_kinds(entity)
            own = self.similarity.of_text(entity.name, by_meaning=not entity.named)
            step = replace(part.candidate.steps[0], label=np.maximum(kinds, own), quoted=0 * own)
            is_named = (part.candidate.named * (own + question.of("self", "you"))).any()
            sort = role if role in ("subject", "object") else "oblique"
            features = {
                f"role:{sort}:{opening}": 1.0,
                f"role:{sort}:{gap}": 1.0,
                "role:said": float(role in said),
                "role:asked": self._is_asked(entity, part.mask),
                "role:linked": float(is_named and (own.any() or entity.type == "person")),
            }
            is_doer = (sort, gap) == ("subject", "nsubj") and "past" in question.cues(part.mask)
            if is_doer and part.features["event:wholly"] and part.features["event:verb"] == 1:
                features["role:agrees"] = 1.0  # "who refunded Acme?", of "X refunded Acme"
            valued = replace(part.candidate, steps=[step])
            features |= answer_features(valued, [entity], part.mask, question)
            # Several events may have their values in unlike roles, but of one type.
            for rank, each in enumerate(roles_of(role, entity)[: len(part.select.events) * 2 - 1]):
                yield part.but(features | {"role:by type": float(rank > 0)}, role=each)


def _sort_of(candidate: Candidate) -> tuple[str, bool, float]:
    """Plans are not listed with what happened, nor a stranger's events with one's own."""
    return candidate.source, _is_ahead(candidate), candidate.features.get("event:stranger", 0)


def _is_ahead(candidate: Candidate) -> bool:
    """Whether it had yet to happen when it was told."""
    return candidate.records[0].status == "planned" or candidate.features.get("sentence:ahead") == 1
