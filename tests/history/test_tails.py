"""A long history is folded from its last claims, and comes out as it does when folded whole."""

import random
from datetime import UTC, datetime, timedelta, timezone

import pytest

from graphmem.history import events, tails
from graphmem.ingest import refolding
from graphmem.ingest.derive import Deriver
from graphmem.model.claim import Claim
from graphmem.model.graph import Event, Fact, Transition
from graphmem.model.ontology import default_ontology
from graphmem.model.tenant import Profile
from graphmem.model.time import Period
from tests.history.told import event, graph, home, name, said, tell

START = datetime(2020, 1, 1, 12, tzinfo=UTC)
CITIES = ["Leeds", "Oslo", "Lima", "Bath"]
ODDITIES = [
    {"phase": "ends"},
    {"phase": "held"},
    {"modality": "planned"},
    {"modality": "negated", "never": True},
    {"corrects": True},
    {"attribute": True},
    {"previous": name("Oslo")},
]


@pytest.fixture
def folds(monkeypatch):
    """How many claims each whole fold was given."""
    sizes, folded = [], refolding.folded

    def counting(records, claims, ontology):
        sizes.append(len(claims))
        return folded(records, claims, ontology)

    monkeypatch.setattr(refolding, "folded", counting)
    return sizes


def assert_as_if_folded_whole(store):
    reader, stored = store.reader("u"), graph(store)
    whole = refolding.folded(reader, list(reader.scan(Claim)), default_ontology())
    assert {*stored[Fact], *stored[Transition], *stored[Event]} == set(whole)


def move(moment, city, period, **more):
    trip = event(f"moved to {city}", "move", "move", name(city), period=period)
    return said(moment, home(city, **{"phase": "begins", "period": period, **more}), trip)


def test_one_more_move_does_not_fold_those_before_it(store, folds):
    moments = [START + timedelta(weeks=n) for n in range(81)]
    turns = [move(at, CITIES[n % 4], Period.day_of(at)) for n, at in enumerate(moments)]
    tell(store, *turns[:-1])
    tell(store, turns[-1])
    assert folds == [160, 0]
    assert_as_if_folded_whole(store)


def wandering(chance, length, dated):
    """Mostly plain moves, some of them told late, ahead, vaguely or in another zone."""
    moment = START
    for _ in range(length):
        moment += timedelta(days=chance.choice([0, 0.4, 9, 30, 30]))
        at = moment.astimezone(timezone(timedelta(hours=chance.choice([0, 0, -11, 13]))))
        first = at.date() + timedelta(chance.choice([0] * 20 + [-1] * 15 + [-9, -200, 70, 400]))
        last = first + timedelta(chance.choice([0] * 20 + [6, 6, 60]))
        period = Period.of_days(first, last, at.tzinfo, "days") if chance.random() < dated else None
        odd = chance.choice(ODDITIES) if chance.random() < 0.06 else {}
        more = {"phase": chance.choice(["begins", "holds"]), **odd}
        yield move(at, chance.choice(CITIES), period, **more)


def forget(store, message_id):
    def work(tx):
        Deriver(tx, default_ontology(), Profile()).update({message_id: None})

    store.transact("u", work)


@pytest.mark.parametrize("dated", [0, 0.8])
def test_a_tail_folds_as_the_whole_does(store, monkeypatch, dated):
    monkeypatch.setattr(refolding, "TAILS", (6, 12))
    for module in events, tails:
        monkeypatch.setattr(module, "REMEMBERED", 3)
    chance = random.Random(1)
    turns, enough = list(wandering(chance, 40, dated)), []
    attempt = refolding.Refolder._fold_tail
    monkeypatch.setattr(
        refolding.Refolder,
        "_fold_tail",
        lambda *given: enough.append(attempt(*given)) or enough[-1],
    )
    for index in sorted(range(len(turns)), key=lambda n: n + chance.choice([0, 0, 0, 0, 2, 9])):
        tell(store, turns[index])
        if chance.random() < 0.1:
            forget(store, turns[index - chance.randrange(3)][0].id)
        assert_as_if_folded_whole(store)
    assert set(enough) == {True, False}
