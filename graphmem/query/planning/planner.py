"""The contract of a planner, and the local one."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple, Protocol

import numpy as np

from graphmem.model.graph import Event, Fact
from graphmem.model.query import Query, Time
from graphmem.model.words import name_words
from graphmem.query.algebra.outcome import Outcome, typed_field
from graphmem.query.algebra.running import outcome_of
from graphmem.query.algebra.selection import Declined
from graphmem.query.algebra.windows import DOOM
from graphmem.query.inquiry import Inquiry
from graphmem.query.planning import classifier
from graphmem.query.planning.fitting import score, type_of
from graphmem.query.planning.gathering import gather
from graphmem.query.planning.linking import link_entities
from graphmem.query.planning.parts import Parts
from graphmem.query.planning.proposals import Proposal, Proposer
from graphmem.query.planning.question import Question, read_question
from graphmem.query.planning.similarity import Similarity
from graphmem.query.rivals import rivals_of
from graphmem.query.scope import Scope
from graphmem.resources import Features

LONGEST_QUESTION = 400  # characters
MOST_LABELS = 3
LEAST_CHANCE = 0.03  # of a label whose plans are listed
MOST_TRIED = 10
# Labels that are tried wherever a question has this form, whatever the classifier says.
_CUED = {
    "number": ["count", "value"],
    "earliest": ["first"],
    "listing": ["history", "order"],
    "whether": ["check"],
    "dated": ["value"],
    "none": ["value"],
}
_VERDICTS = ("check:True", "check:False", "value:several", "history:several")
_TELLING = (
    *("worst", "whole", "missed:noun", "missed:verb", "missed:asking", "missed:all asking"),
    *("unsupported noun", "open:unsupported", "elsewhere", "another predicate", "hops:2"),
    "anchor:elsewhere",
)
_MOST_CHECKED = 6  # facts of one answer
_HOPELESS = 9.0  # how far below the best plan, or below declining, one is not worth running


class ScoredPlan(NamedTuple):
    query: Query
    chance: float  # that it is what the question means; the chances add up to 1 at most


class Planner(Protocol):
    def plan(self, question: str, view: Scope) -> Sequence[ScoredPlan]:
        """The plans that the question may mean. Whatever chance is left over is that of none."""


class LocalPlanner:
    def plan(self, question: str, view: Scope) -> Sequence[ScoredPlan]:
        tried = tried_plans(question, view)
        odds = np.exp([min(score(proposal.features), 30) for proposal in tried])
        chances = odds / (1 + odds.sum())
        return [ScoredPlan(p.query, float(c)) for p, c in zip(tried, chances, strict=True)]


def tried_plans(
    text: str, scope: Scope, *, most: int = MOST_TRIED, margin: float = _HOPELESS
) -> list[Proposal]:
    """The likeliest plans. Each has been run, and what came of that is among its features."""
    if len(text) > LONGEST_QUESTION:
        return []
    question = read_question(text, scope.now)
    ranked = sorted(
        ((score(p.features), p) for p in _proposals(question, scope)), key=lambda p: -p[0]
    )
    unique: dict[Query, Proposal] = {}
    for points, proposal in ranked:
        if len(unique) < most and points > max(ranked[0][0], 0) - margin:
            unique.setdefault(proposal.query, proposal)
    tried = []
    for query, proposal in unique.items():
        outcome = outcome_of(query, inquiry := Inquiry(scope, is_trial=True))
        if isinstance(outcome, Declined) or query.op != "sum" or len(outcome.findings) > 1:
            proposal.features |= _results(query, outcome, inquiry, question)
            proposal.features |= _by_verdict(proposal.features)
            tried.append(proposal)  # a sum of one amount has missed the others
    for short, longer in permutations(tried, 2):
        if _goes_on(longer.query, short.query) and (left := short.features.get("left over")):
            short.features["stops short"] = longer.features["goes on"] = left
    return tried


def _goes_on(longer: Query, short: Query) -> bool:
    """Whether it is the same walk with one more hop forwards."""
    own, other = longer.select[0], short.select[0]
    is_same = (own.start, own.path[:-1]) == (other.start, other.path)
    return is_same and bool(other.path) and not own.path[-1].startswith("^")


def _proposals(question: Question, scope: Scope) -> list[Proposal]:
    inquiry = Inquiry(scope)
    question, links = link_entities(question, inquiry)
    chances = classifier.chances("operation", question.masked(np.ones(len(question), dtype=bool)))
    labels = sorted(chances, key=chances.__getitem__, reverse=True)[:MOST_LABELS]
    labels = [label for label in labels if chances[label] >= LEAST_CHANCE and label != "other"]
    cues = [*question.cues(np.ones(len(question), dtype=bool)), question.opening]
    cues += ["dated"] * bool(question.times)
    labels += [label for cue in cues for label in _CUED.get(cue, ()) if label not in labels]
    if not labels:
        return []
    similarity = Similarity(question, scope.ontology)
    proposer = Proposer(Parts(gather(similarity, links, inquiry), similarity), links, scope)
    found = []
    for label in labels:
        for proposal in proposer.under(label):
            # A name that a plan does not account for rules it out.
            if (proposal.cover[question.names] > 0.4).all():
                proposal.features |= {
                    "plan": 1.0,
                    "label": float(np.log(max(chances[label], LEAST_CHANCE))),
                }
                proposal.features |= _by_operation(proposal, question)
                proposal.features |= _by_certainty(proposal.features)
                found.append(proposal)
    return found


def _by_operation(proposal: Proposal, question: Question) -> Features:
    """The small words that speak for an operation, and what a missed word costs under it."""
    op, features = proposal.query.op, proposal.features
    small = question.of("", "framing", "light") & [token.is_alpha for token in question.doc]
    found = {f"{op} says {question.stems[index]}": 0.5 for index in np.flatnonzero(small)}
    source = "event" if "event" in features else "fact" if "fact" in features else "sentence"
    kinds = ("missed:verb", "missed:noun", "worst", "whole", "borrowed:verb", "borrowed:noun")
    return found | {
        f"{op} of {source} {name}": features[name] for name in kinds if name in features
    }


def _by_certainty(features: Features) -> Features:
    """A typed predicate has the name that it was meant to have, so a missed word tells more."""
    is_certain = features.get("fact:certain", 0) >= 1
    return {
        f"certain {name}": features[name] for name in _TELLING if is_certain and name in features
    }


def _by_verdict(features: Features) -> Features:
    """A yes claims all that the question says, and a list all that fits, so each must fit well."""
    costs = {"worst": features.get("worst", 0.0), "unlabelled": 1 - features.get("labelled", 1.0)}
    costs |= {name: features.get(name, 0.0) for name in ("borrowed:verb", "borrowed:noun")}
    costs |= {name: features.get(name, 0.0) for name in ("whole", "listed:support")}
    verdicts = [name for name in _VERDICTS if name in features]
    return {f"{verdict} {name}": cost for verdict in verdicts for name, cost in costs.items()}


def _form(outcome: Outcome) -> str:
    value = outcome.findings[0].value if outcome.findings else None
    return typed_field(outcome) or ("text" if value is None else type_of(value))


def _agrees(record: Fact | Event, time: Time) -> bool:
    """Whether a question gives the very years in which a fact began and ended."""
    if not isinstance(record, Fact) or not (record.began and record.ended and time.to):
        return False
    return (record.began.first.year, record.ended.first.year) == (
        int(time.date[:4]),
        int(time.to[:4]),
    )


def _results(
    query: Query, outcome: Outcome | Declined, inquiry: Inquiry, question: Question
) -> Features:
    if isinstance(outcome, Declined):
        return {"declined": 1.0, f"{query.op}:declined": 1.0}
    names = [*inquiry.doubts, *(f"{query.op}:{doubt}" for doubt in inquiry.doubts)]
    if query.op in ("value", "history"):
        sides = [found for found in outcome.findings if found.record.status == "disputed"]
        size = "several" if len(outcome.values) > max(1, len(sides)) else "one"
        cues = question.cues(np.ones(len(question), dtype=bool))
        cues = ["number"] if "number" in cues else cues  # "how many seats" wants no list
        names += [f"{query.op}:long list"] * (len(outcome.values) > 3)
        names += [f"{query.op}:{size}", *(f"{query.op}:{size}:{cue}" for cue in cues)]
    if time := query.select[0].time:
        names += ["dates agree"] * all(_agrees(f.record, time) for f in outcome.findings)
    names.append(f"{question.opening}:{_form(outcome)}")
    if query.op not in ("order", "compare", "paths") and outcome.values and not outcome.when:
        said = {word for words in question.spellings for word in words}
        names += ["echo"] * all(set(name_words(value)) <= said for value in outcome.values)
    if outcome.days is not None and "undated" in inquiry.doubts:
        ended = (isinstance(f.record, Fact) and f.record.valid_to for f in outcome.findings)
        names += ["neither end"] * (not any(ended))
    if query.op == "check":
        names.append(f"check:{outcome.yes}")
    return dict.fromkeys(names, 1.0) | _trust(query, outcome, inquiry)


def _trust(query: Query, outcome: Outcome, inquiry: Inquiry) -> Features:
    """How far the graph may have misread, or left out, what the answer rests on."""
    found = [record for f in outcome.findings for record in (*f.path, f.record)]
    records = [record for record in (*found, *inquiry.anchors) if record.group]
    facts = [record for record in records if isinstance(record, Fact) and record.confidence < 1]
    rivals = [
        (fact, *rival) for fact in facts[:_MOST_CHECKED] for rival in rivals_of(fact, inquiry.scope)
    ]
    since = [
        chance
        for fact, claim, chance in rivals
        if fact.said_at < claim.evidence.said_at
        and claim.evidence.said_at < (fact.valid_to or DOOM)
    ]
    span = "one" if query.op in ("value", "check", "when") else "all"
    return {
        "answer:doubt": 1 - min((record.confidence for record in records), default=1),
        f"{span}:rival": max((chance for _, _, chance in rivals), default=0.0),
        "later rival": max(since, default=0.0),
        f"{span}:from chat": float(bool(facts)),
    }
