"""`ask` plans from the graph, so it needs no list of predicates."""

from pathlib import Path

import pytest

from graphmem import InputError, Memory, Query, ScoredPlan

NOW = "2025-03-01"
TIMELINES = [
    ("Mirela Vantongeren", "educated_at", "Ghent Conservatory", "1981", "1985"),
    ("Mirela Vantongeren", "educated_at", "Juilliard", "1985", "1988"),
    ("Mirela Vantongeren", "spouse", "Anders Lykke", "1990-06", "2004"),
    ("The Orchard Review", "editor", "Pell Ashby", "1702", "1711"),
    ("The Orchard Review", "editor", "Nuno Baptista", "1711", "1730"),
    ("Kiln 1", "fired_with", "oak", "2020", None),
    ("Kiln 11", "fired_with", "gas", "2020", None),
]


def wrong_among(memory, cases):
    answers = {question: memory.ask(question, now=NOW) for question in cases}
    return {q: a.text for q, a in answers.items() if (a.values if a.known else None) != cases[q]}


def test_predicates_that_nobody_listed_and_parts_of_names(memory):
    fields = ("subject", "predicate", "object", "valid_from", "valid_to")
    memory.add_facts([dict(zip(fields, row, strict=True)) for row in TIMELINES], at=NOW)
    cases = {
        "Which school did Vantongeren attend from 1985 to 1988?": ["Juilliard"],
        "The Belgian cellist Mirela Vantongeren was married to whom in Sep 1995?": ["Anders Lykke"],
        "who edited the orchard review in 1705": ["Pell Ashby"],
        "Who succeeded Pell Ashby as editor of The Orchard Review?": ["Nuno Baptista"],
        "What is Kiln 11 fired with?": ["gas"],
        "What is Kiln 111 fired with?": None,
        "Where was Vantongeren born?": None,
        "Who was Mirela Vantongeren's lawyer in 1995?": None,
        "Who was Pieter Vantongeren married to in 1995?": None,
        "Who edited The Orchard Review in 1650?": None,
    }
    assert wrong_among(memory, cases) == {}


def test_questions_about_records(crm):
    cases = {
        "What plan is Acme on?": ["Pro"],
        "Who owned Acme when it renewed its contract?": ["Tom"],
        "Which accounts does Ines own?": ["Birch", "Acme"],
        "Who reports to Bo?": ["Tom"],
        "Who does Ines report to?": ["Ada"],
        "How is Birch connected to Oslo?": ["Birch", "Ines", "Ada", "Oslo"],
        "What is Acme's phone number?": None,
        "What plan is Birch on?": None,
    }
    assert wrong_among(crm, cases) == {}
    changed = crm.ask("What changed since October?", now=NOW)
    assert (changed.plan.kind, changed.count) == ("changes", 2)
    assert "Acme's owner is Ines, in place of Tom" in changed.text


def test_several_hops_at_a_date_or_an_event_are_one_traversal(memory, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from company import Company

    company = Company(accounts=8, seed=1)
    company.store(memory)
    for question, path, _, expected in company.questions(20):
        answer = memory.ask(question, user_id="company", now=NOW)
        assert answer.values == [expected], question
        assert [fact.predicate for fact in answer.path] == list(path)
        assert len(answer.plan.queries) == 1


class Torn:
    def plan(self, question, view):
        chances = {"plan": 0.3, "owner": 0.4}
        plans = [(Query(select={"start": "Acme", "path": p}), c) for p, c in chances.items()]
        plans.append((Query(op="last", select={"start": "Acme", "path": "plan"}), 0.2))
        return [ScoredPlan(*plan) for plan in plans]


def test_plans_that_agree_add_their_chances_and_a_floor_declines(crm, location):
    with Memory(**location, planner=Torn()) as memory:
        assert not memory.ask("?", now=NOW, min_confidence=0.55).known
        answer = memory.ask("?", now=NOW, min_confidence=0.45)
        assert (answer.values, answer.confidence) == (["Pro"], 0.5)
        with pytest.raises(InputError, match="from 0 to 1"):
            memory.ask("?", min_confidence=60)


def test_a_later_word_that_was_not_understood_is_quoted(crm):
    crm.add("Acme hat den Plan gewechselt.", at="2025-02-10")
    answer = crm.ask("What plan is Acme on?", now=NOW)
    assert not answer.known and "gewechselt" in answer.text and "gewechselt" in answer.context.text
    assert crm.ask("What plan was Acme on in December 2024?", now=NOW).values == ["Pro"]


STUDIO = [
    ("Ferrow Mills", "owner", "Tove Aal"),
    ("rack-amber", "site", "Dover"),
    ("tbl_orders", "steward", "Ravi Nand"),
    ("Lease B-27", "owner", "Sela Ott"),
    ("Countess Irma of Dalen", "spouse", "Piet Roos"),
    ("Nia Cole", "mentor", "Oren Gask"),
    ("Oren Gask", "lab", "Photon Lab"),
    ("Truck 8", "driver", "Uma Reed"),
    ("Uma Reed", "depot", "Tarn Yard"),
    ("Moth Study", "principal_investigator", "Ben Ito"),
]


@pytest.fixture
def studio(memory):
    fields = ("subject", "predicate", "object")
    facts = [dict(zip(fields, row, strict=True), valid_from="2020") for row in STUDIO]
    memory.add_facts(facts, at=NOW)
    return memory


def test_a_name_that_is_only_like_one_is_another(studio):
    cases = {
        "Who owns Ferrow Mills?": ["Tove Aal"],
        "Who owns Ferrow Metals?": None,
        "Which site is rack-onyx at?": None,
        "Who is the steward of tbl_refunds?": None,
        "Who owns Lease B-72?": None,
        "Who was Countess Hedda of Dalen married to in 2021?": None,
    }
    assert wrong_among(studio, cases) == {}


def test_a_question_that_goes_on_past_a_role_gets_the_next_hop(studio):
    cases = {
        "Who is Nia Cole's mentor?": ["Oren Gask"],
        "Which lab is Nia Cole's mentor in?": ["Photon Lab"],
        "Which yard does the driver of Truck 8 belong to?": ["Tarn Yard"],
        "Who is the PI of Moth Study?": ["Ben Ito"],
    }
    assert wrong_among(studio, cases) == {}


def test_a_value_that_is_unlike_those_of_a_slot_is_no_reason_for_a_no(memory):
    memory.add("I work at Kestrel Labs and I live in Leeds.", at="2024-01-10")
    assert memory.ask("Do I live in Paris?", now=NOW).yes is False
    assert not memory.ask("Am I a bookworm?", now=NOW).known
    assert not memory.ask("Do I have an athletic build?", now=NOW).known
