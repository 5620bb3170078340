"""Short ways to give typed facts, and to read the graph that they make."""

from graphmem.model.graph import Transition

AT = "2025-02-01"


def fact(subject, predicate, value, start=None, end=None, **more):
    triple = {"subject": subject, "predicate": predicate, "object": value}
    return triple | {"valid_from": start, "valid_to": end} | more


def spans(memory, predicate=None, **more):
    """Each state as its subject, its object, and the days of its two ends."""
    return [
        (f.subject, f.object, str(f.valid_from.date()), f.valid_to and str(f.valid_to.date()))
        for f in memory.facts(predicate=predicate, everything=True, **more)
        if f.is_state
    ]


def now(memory, **more):
    return sorted((f.subject, f.object) for f in memory.facts(**more))


def moves(memory, user_id="default"):
    found = sorted(memory.store.reader(user_id).scan(Transition), key=lambda t: t.at)
    return [(t.subject, t.predicate, t.from_value, t.to_value) for t in found]
