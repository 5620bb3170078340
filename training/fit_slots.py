"""Fit the weights that link a claim to its slot, on the threads that the tagger has not learnt.

The threads are told to a memory, some of them mixed together. A claim that has a label's value
belongs with the other claims of that label's slot, and one that has none is no fact.
"""

import tempfile
import zlib
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import corpus
import numpy as np
from choices import Choice, chances, fitted, save

from graphmem import Memory
from graphmem.history import slots
from graphmem.history.predicates import Predicates
from graphmem.language.terms import terms
from graphmem.model.claim import Claim
from graphmem.model.graph import OWNER_ID
from graphmem.model.ontology import default_ontology

THREADS = sorted((Path(__file__).parent / "statements").glob(corpus.HELD_OUT))
PREDICATES = Predicates(default_ontology())
PRIOR = {"doubt:odds": 1.0}
DECAY, FOLDS = 0.4, 4
TYPED, SENSELESS = 0.15, 0.15  # the shares of memories with typed facts, and with no senses
MODALITIES = {"negated": "not", "hypothetical": "maybe", "wished": "maybe"}


def conversations(random):
    """One to three threads each, so that a change has other subjects to be taken for."""
    threads = defaultdict(list)
    for example in (each for path in THREADS for each in corpus.read_statements(path, [])):
        threads[example.thread].append(example)
    left = random.sample(list(threads.values()), len(threads))
    while left:
        mixed, left = left[: (size := random.choice((1, 1, 2, 3)))], left[size:]
        turns = [thread for thread in mixed for _ in thread]
        if random.random() < 0.5:
            random.shuffle(turns)
        yield [thread.pop(0) for thread in turns]


def labelled_claims(memory, examples, random):
    """Each fact that is read, in order, with the slot of the label that has its value."""
    user_id, start = examples[0].thread, datetime(2024, 1, 9, tzinfo=UTC)
    said = {start + timedelta(days=23 * n): example for n, example in enumerate(examples)}
    is_apart = random.random() < 0.6
    memory.add(
        [
            {"content": each.text, "timestamp": at, "session_id": str(at if is_apart else 1)}
            for at, each in said.items()
        ],
        user_id=user_id,
    )
    claims = sorted(memory._scope(user_id, start).reader.scan(Claim), key=Claim.order)
    facts = [claim for claim in claims if claim.assertion.kind == "fact" and claim.fact.slot]
    return [(claim, _slot_of(claim.fact, said[claim.evidence.said_at])) for claim in facts]


def _slot_of(fact, example):
    def fit(label):
        said = {*terms(example.text[slice(*label.value)])} if label.value else {""}
        read = {*terms(fact.object.name)} if fact.object else {""}
        drug = {*terms(example.text[slice(*label.words)])} if label.words else set()
        is_told = label.flags & {"not", "maybe"} == {MODALITIES.get(fact.modality)} - {None}
        return is_told * len(said & read) / len(said | read or "?"), label.kind == fact.slot, drug

    fits = [(fit(label), label.slot) for label in example.labels if label.slot]
    (share, _, _), slot = max(fits, key=lambda pair: pair[0][:2], default=((0, 0, 0), ""))
    if share < 0.3:  # a dose shows that its drug is taken, and a new value that the last ended
        read = {*terms(fact.object.name)} if fact.object else {""}
        is_drug = fact.slot == "takes_medication"
        taken = (
            s.partition("/")[0] + "/meds" for (_, _, drug), s in fits if drug == read and is_drug
        )
        ended = (s for (_, is_alike, _), s in fits if is_alike and not fact.object)
        slot = next(taken, "") or next(ended, "")
    return slot if slot.startswith("me/") or not slot else f"{example.thread} {slot}"


def varied(labelled, random):
    """With the first value of each slot typed, or with no senses, as a pattern gives none."""
    is_typed, is_senseless, seen = random.random() < TYPED, random.random() < SENSELESS, {""}
    for claim, slot in labelled:
        said, typed = claim.fact, is_typed and slot not in seen and claim.fact.subject_is == "named"
        update = {"senses": ()} if typed or is_senseless else {}
        if typed and said.attribute:
            update |= {"predicate": slot.rpartition("/")[2], "slot": "", "attribute": False}
        seen.add(slot)
        changed = {"assertion": said.model_copy(update=update), "is_typed": "slot" in update}
        yield claim.model_copy(update={**changed, "link": None}), slot


def walk(story, labelled, weights):
    """Each choice with its pick. With no weights, the picks are right ones."""
    done, slot_of, entity_of = [], {}, {OWNER_ID: "me"}
    for claim, slot in labelled:
        subject, entity = claim.spoken("subject"), slot.rpartition("/")[0]
        if not claim.is_typed:
            near = {
                other.id
                for tag, size in claim.neighbourhoods.items()
                for other in [c for c in done if not c.is_typed and tag in c.neighbourhoods][-size:]
            }
            typed = [c for c in done if c.is_typed and c.spoken("subject") == subject]
            found = slots.options(claim, [*typed, *(c for c in done if c.id in near)], PREDICATES)
            right = _right(found, claim, slot, slot_of, entity_of)
            choice = Choice(story, [option.features for option in found], right)
            pick = int(np.argmax(chances(choice.options, weights) if weights else right))
            yield choice, pick, bool(slot)
            claim = claim.model_copy(update={"link": found[pick].link})
        if slot and claim.fact.subject_is == "named":
            entity_of.setdefault(subject, entity)
        done.append(claim)
        slot_of[claim.id] = slot


def _right(found, claim, slot, slot_of, entity_of):
    """Joining its slot, or else opening it under its entity, or else under its own subject."""
    subject, entity = claim.spoken("subject"), slot.rpartition("/")[0]
    rest = found[1:]
    joins = [bool(o.slot) and slot_of[o.slot.told[-1].claim.id] == slot for o in rest]
    joins_in_part = [bool(o.slot) and slot_of[o.slot.told[0].claim.id] == slot for o in rest]
    is_its_own = [not o.slot or "joins:its own" in o.features for o in rest]
    placed = [
        is_own and entity_of.get(o.link.subject or subject) == entity
        for o, is_own in zip(rest, is_its_own, strict=True)
    ]
    as_said = [own and not o.link.subject for o, own in zip(rest, is_its_own, strict=True)]
    is_mistaken = entity_of.get(subject, entity) != entity and subject != OWNER_ID
    right = next((tier for tier in (joins, joins_in_part, placed, as_said) if any(tier)), as_said)
    if not slot:
        return [True] + [False] * len(rest)
    return [not any(right) or (right is as_said and is_mistaken), *right]


def fit(stories):
    """The second round learns to go on from the first one's own mistakes."""
    choices, weights = [], None
    for _ in range(2):
        choices += [choice for story in stories.items() for choice, _, _ in walk(*story, weights)]
        weights = fitted(choices, DECAY, PRIOR)
    return weights


def report(stories):
    """Each memory is scored by weights that were fitted without it."""
    tally = Counter()
    for fold in range(FOLDS):
        out = {key for key in stories if zlib.crc32(key.encode()) % FOLDS == fold}
        weights = fit({key: story for key, story in stories.items() if key not in out})
        for choice, pick, is_true in (each for k in out for each in walk(k, stories[k], weights)):
            tally["true"] += is_true
            tally["kept"] += pick > 0
            tally["placed"] += pick > 0 and choice.right[pick]
    print(
        f"Of {tally['kept']} claims that are kept, {tally['placed'] / tally['kept']:.1%} are in",
        f"the right slot, which is {tally['placed'] / tally['true']:.1%} of the true claims read.",
    )


def main():
    random = Random(0)
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
        stories = {
            examples[0].thread: [*varied(labelled_claims(memory, examples, random), random)]
            for examples in conversations(random)
        }
    save(slots.WEIGHTS, fit(stories))
    report(stories)


if __name__ == "__main__":
    main()
