"""The chance of each answer, given the plans that lead to it and what the passages say."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from graphmem.language.terms import terms
from graphmem.model.query import Query
from graphmem.model.results import Answer
from graphmem.query.algebra.outcome import typed_field
from graphmem.resources import Features, score

WEIGHTS = "chooser_weights"  # made by training/fit_planner.py
_LEADING = 0.5  # a plan with less than this share of the reading's chance only bears it out
_LEAST = 0.02  # so that no chance has an endless logarithm


@dataclass
class Option:
    answer: Answer
    chance: float
    query: Query | None = None  # the likeliest of the plans that give it
    verified: Features = field(default_factory=dict)


def substance(answer: Answer) -> Hashable:
    """What it says, however it was reached."""
    if answer.yes is not None or answer.days is not None:
        return answer.yes, answer.days
    return answer.known, answer.when or tuple(value.casefold() for value in answer.values)


def pooled(planned: Iterable[Option]) -> list[Option]:
    """Plans that give the same answer add their chances. The likeliest comes first."""
    options: list[Option] = []
    for each in sorted(planned, key=lambda option: -option.chance):
        if not (each.answer.known or each.answer.evidence):
            continue  # it shows no more than having no plan
        option = next((o for o in options if _are_one(o.answer, each.answer)), None)
        if option is None:
            options.append(option := Option(each.answer, 0, each.query))
        option.chance += each.chance
        if _shows_more(each, option):
            option.answer, option.query = each.answer, each.query
    return sorted(options, key=lambda option: -option.chance)


def beside_reading(question: str, planned: Sequence[Option], read: Answer | None) -> list[Option]:
    """The options with their chances anew, once the passages have been read."""
    found = described(question, planned, read)
    odds = np.exp([score(WEIGHTS, features) for _, features in found])
    weighed = (
        Option(option.answer, float(chance), option.query)
        for (option, _), chance in zip(found, odds / (1 + odds.sum()), strict=True)
    )
    return sorted(weighed, key=lambda option: -option.chance)


def described(
    question: str, planned: Sequence[Option], read: Answer | None
) -> list[tuple[Option, Features]]:
    """What was read is an option of its own, unless a plan's answer says the same."""
    unplanned = max(_LEAST, 1 - sum(option.chance for option in planned))
    sureness = read.confidence if read else 0.0
    ally = next((o for o in planned if read and _bears_out(read, o.answer)), None)
    found = []
    for option in planned:
        source, form, teller = _source(option), _form(option.answer), _teller(question, option)
        features = {"planned": float(np.log(max(option.chance, _LEAST) / unplanned))}
        features |= dict.fromkeys((source, form, f"{teller}:{source}", f"{teller}:{form}"), 1.0)
        features |= option.verified or {"unverified": 1.0}
        if read and option is not ally:
            stance = "quotes it" if _shares_evidence(read, option.answer) else "differs"
            features |= {f"{source}:{stance}": sureness, f"{form}:{stance}": sureness}
        elif read and form in ("value", "list") and option.chance < sureness * _LEADING:
            features = {"read alone": _odds(sureness), "borne out": 1.0}
            features["borne out:chance"] = option.chance
            option = option if _words(read) == _words(option.answer) else Option(read, sureness)
        elif read:
            features |= dict.fromkeys(("agreed", f"agreed:{form}", f"agreed:{teller}"), 1.0)
            features |= {"agreed planned": features["planned"], "agreed read": _odds(sureness)}
        found.append((option, features))
    if read and not ally:
        alone = Option(read, sureness)
        features = {"read alone": _odds(sureness), f"read {read.plan.kind}": 1.0}
        features[f"read:{_teller(question, alone)}:{_form(read)}"] = 1.0
        found.append((alone, features))
    return found


def _teller(question: str, option: Option) -> str:
    """In a chat between friends, people speak for themselves, and the graph is thin."""
    speakers = (said.speaker for said in option.answer.evidence)
    return "named speaker" if {*terms(" ".join(speakers))} & {*terms(question)} else "owner"


def _odds(chance: float) -> float:
    return float(np.log(max(chance, _LEAST) / max(1 - chance, _LEAST)))


def _source(option: Option) -> str:
    selects = option.query.select if option.query else ()
    if not option.answer.known:
        return "declined"
    if any(select.said for select in selects):
        return "sentence"
    return "event" if any(select.events for select in selects) else "fact"


def _form(answer: Answer) -> str:
    return typed_field(answer) or ("list" if len(answer.values) > 1 else "value")


def _shows_more(one: Option, other: Option) -> bool:
    """The graph words an answer better than a sentence, and a whole path shows who was meant."""
    path = other.answer.path
    is_longer = bool(path) and one.answer.path[1:] == path and one.chance > other.chance / 10
    return is_longer or _source(other) == "sentence" != _source(one)


def _are_one(one: Answer, other: Answer) -> bool:
    """Whether they differ only in wording, as "12" and "12 seats" do."""
    if substance(one) == substance(other):
        return True
    if "count" in (_form(one), _form(other)):
        return one.count == other.count
    if {_form(one), _form(other)} - {"value", "list"} or len(one.values) != len(other.values):
        return False
    is_same_place = _shares_evidence(one, other)
    pairs = zip(map(terms, one.values), map(terms, other.values), strict=True)
    return bool(one.values) and all(_is_shortened(a, b, is_same_place) for a, b in pairs)


def _is_shortened(one: list[str], other: list[str], is_same_place: bool) -> bool:
    """ "Tom" stands for "Tom Reyes", but "York" for "New York" only in the same message."""
    short, long = sorted((one, other), key=len)
    is_within = {*short} <= {*long} if is_same_place else long[: len(short)] == short
    return bool(short) and is_within


def _bears_out(read: Answer, planned: Answer) -> bool:
    """Whether a passage gives the graph's answer, or one of its list, or all in one phrase."""
    said, given = _words(read), [set(terms(value)) for value in planned.values]
    is_listed = _form(planned) == "list" and (said in given or said == _words(planned))
    return _are_one(read, planned) or (is_listed and _form(read) in ("value", "list"))


def _words(answer: Answer) -> set[str]:
    return set(terms(" ".join(answer.values)))


def _shares_evidence(read: Answer, planned: Answer) -> bool:
    cited = {said.message_id for said in planned.evidence}
    return any(said.message_id in cited for said in read.evidence)
