from datetime import datetime
from itertools import permutations

import pytest

from graphmem.model.assertion import assertion_id
from graphmem.model.graph import Fact, Transition
from graphmem.model.time import Period
from tests.history.told import (
    changes,
    days,
    fact,
    graph,
    home,
    money,
    name,
    said,
    states,
    tell,
    thing,
)

THERE_AND_BACK = [
    said("2021-01-10", home("New York")),
    said("2022-07-15", home("San Francisco", "begins", period=days("2022-07-08"))),
    said("2023-03-02", home("New York", "begins", period=days("2023-03-01"))),
]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_there_and_back_is_three_intervals_in_any_order(store, order):
    for index in order:
        tell(store, THERE_AND_BACK[index])
    assert states(store) == [
        ("me", "New York", "2021-01-10", "2022-07-08"),
        ("me", "San Francisco", "2022-07-08", "2023-03-01"),
        ("me", "New York", "2023-03-01", None),
    ]
    assert changes(store) == [("New York", "San Francisco"), ("San Francisco", "New York")]


def test_true_at_gives_no_start_until_one_is_told(store):
    tell(store, said("2023-05-01", home("Leeds")))
    assert graph(store)[Fact][0].began is None
    year = days("2019-01-01", "2019-12-31", "year")
    tell(store, said("2023-06-01", home("Leeds", "begins", period=year)))
    assert [each.began for each in graph(store)[Fact]] == [year]


def test_the_finer_of_two_dates_for_one_move_wins(store):
    year, day = days("2019-01-01", "2019-12-31", "year"), days("2019-03-03")
    tell(store, said("2023-05-01", home("Leeds", "begins", period=year)))
    tell(store, said("2023-06-01", home("Leeds", "begins", period=day)))
    assert states(store) == [("me", "Leeds", "2019-03-03", None)]


def test_a_vague_move_comes_after_the_old_home_was_last_confirmed(store):
    june = days("2023-06-01", "2023-06-30", "month")
    tell(
        store,
        said("2023-06-20", home("Leeds")),
        said("2023-07-05", home("York", "begins", period=june)),
    )
    assert changes(store) == [("Leeds", "York")]
    assert states(store)[-1] == ("me", "York", "2023-06-20", None)


def test_quitting_today_ends_a_job_confirmed_that_morning(store):
    acme = name("Acme", "organization")
    tell(store, said("2023-06-20T09:00", fact("works_at", acme)))
    tell(store, said("2023-06-20T17:00", fact("works_at", acme, "ends", period=days("2023-06-20"))))
    assert states(store, "works_at") == [("me", "Acme", "2023-06-20", "2023-06-20")]


def test_a_second_value_of_a_many_valued_predicate_ends_nothing(store):
    tell(store, said("2023-01-01", fact("keep", thing("bees"))))
    tell(store, said("2023-05-01", fact("keep", thing("chickens"), "begins")))
    tell(store, said("2023-09-01", fact("keep", thing("bee"), "ends", modality="negated")))
    assert [row[2:] for row in states(store, "keep")] == [
        ("2023-01-01", "2023-09-01"),
        ("2023-05-01", None),
    ]
    assert changes(store) == []


def test_a_common_noun_ends_the_one_named_thing_that_it_fits(store):
    tell(store, said("2023-01-01", fact("member_of", name("Riverside Choir", "organization"))))
    tell(store, said("2023-09-01", fact("member_of", thing("choir"), "ends")))
    assert states(store, "member_of") == [("me", "Riverside Choir", "2023-01-01", "2023-09-01")]


@pytest.mark.parametrize("modality", ["planned", "wished", "hypothetical", "negated"])
def test_a_move_that_was_not_made_changes_no_state(store, modality):
    tell(store, said("2023-01-01", home("Leeds")))
    tell(store, said("2023-05-01", home("Oslo", "begins", modality=modality)))
    assert states(store) == [("me", "Leeds", "2023-01-01", None)]
    assert {each.modality for each in graph(store)[Fact]} == {"asserted", modality}


def test_a_correction_takes_the_place_and_the_date_of_what_it_corrects(store):
    wrong = said("2023-07-22", home("Bath", "begins", period=days("2023-07-13")))
    replaces = assertion_id(wrong[0].id, wrong[1].assertions[0])
    for mending in (home("Perth", replaces=replaces), home("Perth", corrects=True)):
        store.drop("u")
        tell(store, said("2023-07-23", mending))
        tell(store, said("2023-01-01", home("Leeds")), wrong)
        assert states(store)[1:] == [("me", "Perth", "2023-07-13", None)]
        assert changes(store) == [("Leeds", "Perth")]
        assert [f.object for f in graph(store)[Fact] if f.status == "corrected"] == ["Bath"]


def test_claims_that_clash_are_both_kept_and_are_no_transition(store):
    tell(store, said("2023-01-01T10:00", home("Leeds")), said("2023-01-01T10:05", home("York")))
    assert {(f.object, f.status) for f in graph(store)[Fact]} == {
        ("Leeds", "disputed"),
        ("York", "disputed"),
    }
    assert graph(store)[Transition] == []


def test_never_disputes_the_past_and_not_the_future(store):
    denial = home("Oslo", modality="negated", never=True)
    tell(store, said("2023-01-01", denial), said("2023-05-01", home("Oslo", "begins")))
    assert {each.status for each in graph(store)[Fact]} == {"valid"}
    tell(store, said("2023-09-01", denial))
    assert {each.status for each in graph(store)[Fact]} == {"disputed"}


def test_from_x_to_y_is_a_transition_even_if_x_was_unknown(store):
    tell(store, said("2023-05-01", home("York", "begins", previous=name("Leeds"))))
    assert changes(store) == [("Leeds", "York")]


def test_used_to_goes_before_what_is_known(store):
    tell(store, said("2023-01-01", home("York")), said("2023-05-01", home("Leeds", "held")))
    assert changes(store) == [("Leeds", "York")]
    assert states(store)[-1] == ("me", "York", "2023-01-01", None)


def test_a_value_changes_under_its_short_name(store):
    tell(store, said("2023-01-01", fact("wedding_budget", money(9000), attribute=True)))
    tell(store, said("2023-02-01", fact("car_budget", money(4000), attribute=True)))
    tell(store, said("2023-02-09", fact("budget", money(5000), attribute=True)))
    assert changes(store) == [("$4000", "$5000")]
    assert states(store, "wedding_budget") == [("me", "$9000", "2023-01-01", None)]


def test_one_stretch_of_time_can_be_two_calendar_days(store):
    """Samoa is a whole day ahead of American Samoa."""
    moments = map(datetime.fromisoformat, ("2020-03-02T12:00+13:00", "2020-03-01T13:00-11:00"))
    tell(store, *(said(at, home("Apia", "begins", period=Period.day_of(at))) for at in moments))
    assert states(store) == [("me", "Apia", "2020-03-02", None)]
