"""Generated histories, far more tangled than any conversation."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.ingest.derive import Deriver, derive_again
from graphmem.model.assertion import AliasAssertion, Extraction
from graphmem.model.graph import Fact, Transition
from graphmem.model.ontology import default_ontology
from graphmem.model.tenant import Profile
from graphmem.model.time import Period
from graphmem.store.location import open_store
from tests.history.told import ME, event, fact, graph, my, name, person, said, tell, thing

START = datetime(2023, 1, 1, tzinfo=UTC)
tenants = (f"tenant{number}" for number in count())

moments = st.integers(0, 30).map(lambda n: START + timedelta(hours=12 * n))
periods = st.none() | st.builds(
    lambda start, length: Period.of_days(
        start.date(), start.date() + timedelta(length), UTC, "days"
    ),
    moments,
    st.sampled_from([0, 0, 6]),
)
people = st.sampled_from(
    [
        person("Jo"),
        person("Jo Park", "cousin"),
        person("Jo Diaz"),
        person("Jo", "boss"),
        person("Joey"),
        my("cousin"),
        my("boss"),
        my("boss", my("cousin")),
        name("Kim", "person", "boss", person("Jo")),
    ]
)
places = st.sampled_from(
    [name("Leeds"), name("New York"), name("NYC"), name("Oslo"), thing("city")]
)
shared = {
    "modality": st.sampled_from(["asserted"] * 5 + ["negated", "planned"]),
    "period": periods,
    "corrects": st.sampled_from([False] * 7 + [True]),
    "never": st.sampled_from([False] * 7 + [True]),
}
facts = st.builds(
    fact,
    st.sampled_from(["lives_in", "lives_in", "visit"]),
    places,
    st.sampled_from(["holds", "holds", "begins", "begins", "ends", "held"]),
    subject=st.just(ME) | people,
    previous=st.none() | st.none() | places,
    until=st.none() | periods,
    **shared,
)
trips = st.builds(event, st.just("a trip"), st.just("take"), st.just("trip"), places, **shared)
aliases = st.builds(AliasAssertion, start=st.just(0), end=st.just(4), subject=people, alias=people)
histories = st.lists(
    st.builds(said, moments, facts | facts | trips | aliases), min_size=1, max_size=12
)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with closing(open_store(tmp_path_factory.mktemp("histories") / "db")) as opened:
        yield opened


def folded(store, *batches):
    user_id = next(tenants)
    for batch in batches:
        tell(store, *batch, user_id=user_id)
    return user_id


@settings(max_examples=60)
@given(histories, st.randoms())
def test_arrival_order_does_not_matter(store, turns, random):
    at_once = folded(store, turns)
    one_by_one = folded(store, *([turn] for turn in random.sample(turns, len(turns))))
    assert graph(store, one_by_one) == graph(store, at_once)


@settings(max_examples=40)
@given(histories)
def test_bit_by_bit_equals_a_rebuild(store, turns):
    user_id = folded(store, *([turn] for turn in turns))
    before = graph(store, user_id)
    store.transact(user_id, lambda tx: derive_again(tx, default_ontology(), Profile()))
    assert graph(store, user_id) == before


@settings(max_examples=40)
@given(histories)
def test_taking_a_message_out_equals_never_adding_it(store, turns):
    user_id, gone = folded(store, turns), turns[0][0].id

    def remove(tx):
        tx.delete(Extraction, [gone])
        Deriver(tx, default_ontology(), Profile()).update({gone: None})

    store.transact(user_id, remove)
    without = folded(store, [turn for turn in turns if turn[0].id != gone])
    assert graph(store, user_id) == graph(store, without)


@settings(max_examples=150)
@given(histories)
def test_one_valued_intervals_never_overlap(store, turns):
    found = graph(store, folded(store, turns))
    homes = [each for each in found[Fact] if each.is_state and each.predicate == "lives_in"]
    assert all(each.valid_to is None or each.valid_from < each.valid_to for each in homes)
    for old, new in pairwise(sorted(homes, key=lambda each: (each.subject_id, each.valid_from))):
        if old.subject_id == new.subject_id:
            assert old.valid_to is not None
            assert old.valid_to <= new.valid_from
    moves = {change.fact_id for change in found[Transition] if change.predicate == "lives_in"}
    assert moves <= {each.id for each in homes}
