"""Generated mixtures of typed facts, chat and edits."""

from contextlib import suppress
from itertools import combinations, count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from graphmem import InputError, Memory
from graphmem.ingest.derive import derive_again
from graphmem.ingest.pipeline import profile_of
from graphmem.model.graph import Entity, Fact
from graphmem.model.predicates import ONE_OBJECT, ONE_SUBJECT
from graphmem.upkeep.doctor import graph_faults
from tests.history import told
from tests.history.told import graph, name, person, said, tell, thing
from tests.typed.given import fact

tenants = (f"tenant{number}" for number in count())
PREDICATES = ["owner", "team_owner", "works_at"]
CARDINALITIES = [None, "one", "many", "one_subject", "one_to_one"]
years = st.integers(2020, 2024)
times = years.map(lambda year: f"{year}-06-01")
values = st.sampled_from(["Acme", "Acme Labs", "Acme, Inc."])


@st.composite
def typed(draw):
    start, end = sorted([draw(years), draw(years)])
    dates = [{}, {"start": start}, {"end": end}, {"start": start, "end": end}, {"as_of": start}]
    more = draw(st.sampled_from(dates))
    if list(more) != ["end"]:
        more["replaces"] = draw(st.none() | st.none() | values)
    value = draw(values | st.none() if list(more) == ["end"] else values)
    subject = draw(st.sampled_from(["Jo Park", "Jo Diaz", "Kim"]))
    return fact(subject, draw(st.sampled_from(PREDICATES)), value, **more), draw(times)


chat = st.builds(
    said,
    times,
    st.builds(
        told.fact,
        st.sampled_from([*PREDICATES, "has_owner"]),
        st.sampled_from([name("Acme", "organization"), thing("acme labs"), thing("firm")]),
        st.sampled_from(["holds", "begins", "ends"]),
        subject=st.sampled_from([person("Jo"), person("Kim"), person("Park"), told.my("boss")])
        | st.just(person("Jo Park", "boss")),
        attribute=st.booleans(),
    ),
)
stories = st.lists(typed() | typed() | chat, min_size=2, max_size=10)
declarations = st.fixed_dictionaries(dict.fromkeys(PREDICATES, st.sampled_from(CARDINALITIES)))


@pytest.fixture(autouse=True)
def _the_same_examples_in_any_run(monkeypatch):
    """Hypothesis also draws the constants of whichever modules happen to be loaded."""
    monkeypatch.setattr(providers, "_get_local_constants", providers.Constants, raising=False)


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("typed") / "db") as opened:
        yield opened


def given_in_turn(memory, steps):
    user_id = next(tenants)
    for first, second in steps:
        if isinstance(first, dict):
            memory.add_facts(first, at=second, user_id=user_id)
        elif not isinstance(first, str):
            tell(memory.store, (first, second), user_id=user_id)
        elif second:
            memory.declare(first, second, user_id=user_id)
    return user_id


def state(memory, user_id):
    return graph(memory.store, user_id), memory.predicates(user_id=user_id)


def rebuilt(memory, user_id):
    memory.store.transact(user_id, lambda tx: derive_again(tx, memory.ontology, profile_of(tx)))
    return state(memory, user_id)


@settings(max_examples=40)
@given(stories, declarations, st.randoms(use_true_random=False))
def test_arrival_order_does_not_matter(memory, story, declared, random):
    steps = [*declared.items(), *story]
    shuffled = given_in_turn(memory, random.sample(steps, len(steps)))
    assert state(memory, shuffled) == rebuilt(memory, given_in_turn(memory, steps))


@settings(max_examples=40)
@given(stories, declarations, st.data())
def test_an_edit_gives_what_a_rebuild_does(memory, story, declared, data):
    user_id = given_in_turn(memory, [*declared.items(), *story])
    for _ in range(3):
        found = graph(memory.store, user_id)
        names = [name for entity in found[Entity] for name in (entity.name, *entity.aliases)]
        edit, choices, number = data.draw(
            st.sampled_from(
                [
                    ("merge", names, 2),
                    ("split", names, 2),
                    ("merge_predicates", [*PREDICATES, "has_owner"], 2),
                    ("split_predicates", [*PREDICATES, "has_owner"], 2),
                    ("retract", [each.id for each in found[Fact]] or ["none"], 1),
                    ("undo", [None], 1),
                ]
            )
        )
        with suppress(InputError):
            targets = [data.draw(st.sampled_from(choices)) for _ in range(number)]
            getattr(memory, edit)(*targets, user_id=user_id)
            assert state(memory, user_id) == rebuilt(memory, user_id)


@settings(max_examples=40)
@given(stories, st.sampled_from(["one", "one_subject", "one_to_one"]))
def test_a_declared_cardinality_is_never_exceeded(memory, story, cardinality):
    user_id = given_in_turn(memory, [*((each, cardinality) for each in PREDICATES), *story])
    facts = memory.facts(everything=True, user_id=user_id)
    assert graph_faults(memory._pipeline, user_id) == []
    for year in range(2019, 2026):
        held = [each for each in facts if each.holds_at(told.days(f"{year}-09-01").start)]
        for one, other in combinations(held, 2):
            if one.predicate == other.predicate:
                assert cardinality not in ONE_OBJECT or one.subject_id != other.subject_id
                is_shared = one.object_id == other.object_id and one.subject_id != other.subject_id
                assert cardinality not in ONE_SUBJECT or not is_shared
