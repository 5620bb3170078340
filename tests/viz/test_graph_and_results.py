"""The entity graph, and how other results show themselves."""

from datetime import date

import pytest
from IPython.core.formatters import DisplayFormatter

from graphmem import Answer, Context, History, InputError
from graphmem.model.results import Plan
from graphmem.viz import Graph
from tests.viz.stories import MARKUP, crowded, fact


def edges(graph):
    nodes = graph.to_vega()["data"][0]["values"]
    return {(node["label"], node["name"]): node for node in nodes if "label" in node}


def test_the_graph_is_that_of_its_day(dana):
    assert set(edges(dana.graph(as_of="2023-03-01"))) == {
        ("lives in", "New York"),
        ("has sister", "Noor"),
        ("lives in", "Chicago"),
    }
    assert ("works at", "Globex") in edges(dana.graph())
    assert "Try another as_of" in str(dana.graph(as_of="1990-01-01"))


def test_a_path_is_numbered_even_where_it_left_the_day(dana):
    answer = dana.ask("Where does my sister live?", now="2024-01-01")
    graph = dana.graph(as_of="2023-03-01").with_path(answer)
    drawn = edges(graph)
    assert drawn["1. has sister", "Noor"]["held"]
    assert not drawn["2. lives in", "Seattle"]["held"]
    assert "2. Noor -lives in-> Seattle (since April 2023)" in str(graph)
    with pytest.raises(InputError, match=r"memory\.ask"):
        graph.with_path("Where does my sister live?")


def test_a_long_path_is_drawn_in_one_piece():
    chain = [fact(a, a + b, b, 0) for a, b in ("ab", "bc", "cd", "de")]
    drawn = edges(Graph(facts=chain, as_of=date(2024, 1, 1), path=chain))
    assert drawn["4. de", "e"]["depth"] == 4


def test_loops_and_long_chains_lose_no_edge():
    pairs = ["aa", "ab", "ba", "bc", "cd", "de", "ea", "xy", "yx"]
    graph = Graph(facts=[fact(a, a + b, b, 0) for a, b in pairs], as_of=date(2024, 1, 1))
    assert sorted(label for label, _ in edges(graph)) == pairs


def test_a_crowded_graph_says_what_it_left_out():
    graph = Graph(facts=crowded().facts, as_of=date(2024, 1, 1))
    assert len(edges(graph)) <= 36
    assert f"Left out: {len(graph.facts) - 36} lesser facts" in str(graph)


def test_results_read_well(dana):
    answer = dana.ask("Where did I live before San Francisco?")
    shown, _ = DisplayFormatter().format(answer)
    assert shown["text/plain"].startswith(answer.text)
    assert all("I live in New York." in text for text in shown.values())
    assert "Dana → lives in → New York" in shown["text/html"]
    assert str(dana.history("Noor", "lives_in")).splitlines() == [
        "Noor lives in:",
        "  Chicago (as of 10 January 2023, until April 2023)",
        "  Seattle (since April 2023)",
        "  Chicago -> Seattle (April 2023)",
    ]
    assert "nothing is known" in str(dana.history("Noor", "works_at"))


def test_markup_in_a_result_stays_text():
    claim = fact(MARKUP, MARKUP, MARKUP, 0)
    plan = Plan(kind=MARKUP, steps=[MARKUP])
    for result in (
        Answer(known=True, text=MARKUP, path=[claim], evidence=claim.evidence, plan=plan),
        Context(text=MARKUP),
        History(subject=MARKUP, predicate=MARKUP, intervals=[claim], transitions=[]),
    ):
        html = result._repr_html_()
        assert "&lt;img" in html
        assert "<img" not in html
        assert "script>" not in html
