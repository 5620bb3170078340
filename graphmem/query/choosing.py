"""The chance of each answer, given the plans that lead to it and what the passages say."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from graphmem.language.terms import terms
from graphmem.model.query import Query
from graphmem.model.results import Answer
from graphmem.resources import Features, score

WEIGHTS = "chooser_weights"  # made by training/fit_planner.py
_LEAST = 0.02  # so that no chance has an endless logarithm


@dataclass
class Option:
    answer: Answer
    chance: float
    query: Query | None = None  # the likeliest of the plans that give it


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
    weighed = []
    for (option, features), chance in zip(found, odds / (1 + odds.sum()), strict=True):
        if read and _names_the_speaker(question, read) and features.keys() & {"read", "read alone"}:
            # The graph of such a chat is thin, so only a likely plan takes much from a reading.
            rival = max((other.chance for other in planned if other is not option), default=0)
            chance = max(chance, read.confidence * (1 - rival**2))
        weighed.append(Option(option.answer, float(chance), option.query))
    return sorted(weighed, key=lambda option: -option.chance)


def described(
    question: str, planned: Sequence[Option], read: Answer | None
) -> list[tuple[Option, Features]]:
    """What was read is an option of its own, unless a plan's answer says the same."""
    unplanned = max(_LEAST, 1 - sum(option.chance for option in planned))
    sureness = read.confidence if read else 0.0
    ally = next((o for o in planned if read and _bears_out(read, o.answer)), None)
    teller = "named speaker" if read and _names_the_speaker(question, read) else "owner"
    found = []
    for option in planned:
        source = _source(option)
        stance = "agrees" if option is ally else "differs"
        if option is not ally and read and _shares_evidence(read, option.answer):
            stance = "quotes it"
        features = {
            "planned": float(np.log(max(option.chance, _LEAST) / unplanned)),
            source: 1.0,
            f"{source}:{stance}": float(bool(read)),
            f"{source}:{stance}:sureness": sureness,
            f"{_form(option.answer)}:{stance}:sureness": sureness,
        }
        if option is ally:
            features |= {"read": _odds(sureness), f"{teller}:agrees": sureness}
        found.append((option, features))
    if read and not ally:
        features = {"read alone": _odds(sureness), f"{teller}:{_form(read)}": 1.0}
        features["read:planned"] = float(-np.log(unplanned))
        found.append((Option(read, sureness), features))
    return found


def _names_the_speaker(question: str, read: Answer) -> bool:
    """Whether it asks about someone who speaks for themselves, as in a chat between friends."""
    return any({*terms(said.speaker)} & {*terms(question)} for said in read.evidence)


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
    fields = ("yes", "days", "when", "count")
    plain = "list" if len(answer.values) > 1 else "value"
    return next((name for name in fields if getattr(answer, name) is not None), plain)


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
    words = ([set(terms(value)) for value in answer.values] for answer in (one, other))
    return bool(one.values) and all(
        a and b and (a <= b or b <= a) for a, b in zip(*words, strict=True)
    )


def _bears_out(read: Answer, planned: Answer) -> bool:
    """Whether a passage gives the graph's answer, or one of its list, or all in one phrase."""
    said, given = set(terms(" ".join(read.values))), [set(terms(v)) for v in planned.values]
    is_listed = _form(planned) == "list" and (said in given or said == set().union(*given))
    return _are_one(read, planned) or (is_listed and _form(read) in ("value", "list"))


def _shares_evidence(read: Answer, planned: Answer) -> bool:
    cited = {said.message_id for said in planned.evidence}
    return any(said.message_id in cited for said in read.evidence)
