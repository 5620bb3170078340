"""What the saved page shows, in headless Chromium. `show` fails a test on any error or request."""

from datetime import date, timedelta

import pytest

from graphmem.viz import Graph, Timeline, vega
from tests.viz.browsing import assert_legible, boxes, labels, mark, open_tab, truths
from tests.viz.stories import MARKUP, crowded, event, fact

pytestmark = pytest.mark.browser

LISTED = """clocks => clocks.map((values) => {
  for (const [id, value] of Object.entries(values)) {
    Object.assign(byId(id), { value }).dispatchEvent(new Event("input"));
  }
  return [...document.querySelectorAll("#truths [data-item]")].map((e) => e.dataset.item).sort();
})"""


def days(first, count, step=1):
    return [str(date.fromisoformat(first) + timedelta(n * step)) for n in range(count)]


def ids(facts):
    return sorted(each.id for each in facts)


def test_true_on_agrees_with_as_of_on_every_day(show, dana):
    """Noor's move is told in summer time, and her first home in winter time."""
    page, year = show(dana.timeline().to_html()), days("2023-01-08", 272)
    open_tab(page, "Table")
    listed = page.evaluate(LISTED, [{"day": day} for day in year])
    assert listed == [ids(dana.facts(as_of=day)) for day in year]
    page.fill("#day", "2023-03-31")
    assert truths(page) == {"New York", "Noor", "Chicago"}
    assert page.text_content("#true-on") == "True on 31 March 2023"


@pytest.mark.parametrize(("user_id", "first"), [("work", "2024-01-05"), ("default", "2023-01-05")])
def test_known_by_agrees_with_known_at(show, dana, user_id, first):
    page = show(dana.timeline(user_id=user_id).to_html())
    open_tab(page, "Table")
    said = {message.said_at.date() for message in dana.messages(user_id=user_id)}
    known = sorted({str(day - timedelta(before)) for day in said for before in (0, 1)})
    clocks = [{"known": by, "day": day} for by in known for day in days(first, 10, 29)]
    assert page.evaluate(LISTED, clocks) == [
        ids(dana.facts(user_id=user_id, as_of=each["day"], known_at=each["known"]))
        for each in clocks
    ]


def test_known_by_offers_only_the_days_that_it_could_afford(show, dana, monkeypatch):
    monkeypatch.setattr("graphmem.viz.beliefs._MOST_CLAIMS_FOLDED", 9)
    page = show(dana.timeline(user_id="work").to_html())
    last = int(page.get_attribute("#known-slider", "max"))
    assert 0 < last < 6
    for step in range(last):
        page.fill("#known-slider", str(step))
        held = dana.facts(user_id="work", known_at=page.input_value("#known"))
        assert truths(page) == {each.object for each in held}
    page.fill("#known", "2024-04-20")
    page.locator("#known").blur()
    assert page.input_value("#known") < "2024-04-20"


def test_the_feed_agrees_with_changes(show, dana):
    page = show(dana.timeline(user_id="work").to_html())
    open_tab(page, "Changes")
    for known in ("2024-03-01", "2024-04-10"):
        page.fill("#known", known)
        script = "all => all.map(e => e.dataset.key)"
        shown = page.eval_on_selector_all("#changes [data-item]", script)
        changes = dana.changes(user_id="work", known_at=known)
        expected = [f"{each.kind} {(each.after or each.before).id}" for each in changes]
        expected += [f"happened {each.id}" for each in dana.events(user_id="work", known_at=known)]
        assert sorted(shown) == sorted(expected)
    page.fill("#day", "2024-03-20")
    latest = page.locator("#changes li").first.inner_text().split("\n")
    assert latest == ["changed", "Ann runs: billing", "in place of Tom, 20 March 2024"]


def test_a_click_pins_the_quotes_the_source_and_the_confidence(show, dana):
    page = show(dana.timeline(user_id="work").to_html())
    mark(page, "Pro").click()
    page.fill("#day", "2024-01-15")
    card = page.get_by_role("dialog", name="Acme plan: Pro").inner_text()
    for expected in ("Starter", "100%", "Acme, plan: Pro", "crm · 1 April 2024 · team: north"):
        assert expected in card
    page.fill("#known", "2024-03-15")
    assert not page.is_visible("#details")


def test_doubt_shows_in_every_view(show):
    page = show(Timeline(facts=[fact("Ana", "likes", "tar", 1, confidence=0.4)]).to_html())
    assert not page.is_visible("#known")  # it was made with no claims to fold again
    shape = mark(page, "tar (?)").locator("i")
    assert shape.evaluate("e => getComputedStyle(e).borderTopStyle") == "dashed"
    shape.click()
    assert "40%, which is doubtful" in page.inner_text("#details")
    open_tab(page, "Table")
    assert page.locator(".badge:text('doubtful')").count() == 2
    open_tab(page, "Graph")
    assert page.text_content(".edge") == "likes (?)"


def test_a_day_fades_all_but_its_own_facts_and_events(show, dana):
    page = show(dana.timeline(user_id="work").to_html())
    page.fill("#day", "2024-03-31")
    bright = set(page.locator("#lanes .mark:not(.faded)").all_text_contents())
    assert bright == truths(page) | {"renewed its contract"}


def test_the_graph_is_around_an_entity_on_the_day(show, dana):
    def edges():
        return [e.inner_text().split("\n") for e in page.locator(".tree div:has(.edge)").all()]

    page = show(dana.timeline(user_id="work").to_html())
    open_tab(page, "Graph")
    page.fill("#day", "2024-02-20")
    page.locator(".tree .node", has_text="Tom").first.click()
    assert page.input_value("#entity") == "Tom"
    assert page.locator(".edge.backward").all_text_contents() == ["owner"]
    assert dict(edges()) == {
        "reports to": "Ines",
        "office": "Oslo",
        "runs": "billing",
        "owner": "Acme",
        "plan": "Pro",
        "add on": "Art Pack",
    }
    page.fill("#day", "2024-04-01")
    assert "runs" not in dict(edges())


def test_a_graph_shows_its_path_and_loses_no_edge(show, dana):
    answer = dana.follow("Ines", ["^reports_to", "runs"], as_of="2024-02-01", user_id="work")
    page = show(dana.graph(user_id="work").with_path(answer).to_html())
    assert page.locator(".node.lit").all_text_contents() == ["Ines", "Tom", "billing"]
    assert page.locator(".edge.lit").all_text_contents() == ["1. reports to", "2. runs"]
    assert page.locator(".edge.past").all_text_contents() == ["2. runs"]
    page.click("#graph > .more")
    assert "Acme Ltd" in page.locator(".tree .node").all_text_contents()
    pairs = ["aa", "ab", "ba", "bc", "cd", "de", "ea", "xy", "yx", "za", "qa", "ra", "sz"]
    loops = Graph(facts=[fact(a, a + b, b, 0) for a, b in pairs], as_of=date(2024, 1, 1))
    page = show(loops.to_html())
    page.click("#graph > .more")
    assert page.locator("#graph .more").count() == 0
    assert sorted(page.locator(".edge").all_text_contents()) == sorted(pairs)


@pytest.mark.parametrize("width", [320, 1400])
def test_a_crowded_page_is_legible_and_fits(show, width):
    page = show(crowded().to_html(), width=width)
    for _ in range(2):
        assert_legible(*boxes(page, "#lanes"), boxes(page, "#lanes :is(.mark span, h3, .more)"))
        page.click("#zoom-in")
    for tab in ("Changes", "Graph", "Table", "Chart"):
        open_tab(page, tab)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate("scrollTo(0, 1000)")
    assert 0 <= boxes(page, "#axis")[0]["top"] < 150


def test_crowded_static_pictures_are_legible(show):
    for figure in crowded(), Graph(facts=crowded().facts, as_of=date(2024, 1, 1)):
        page = show(f"<meta charset=utf-8>{vega.to_svg(figure.to_vega())}")
        assert_legible(*boxes(page, "svg"), boxes(page, "svg text:not([opacity='0'])"))


def test_markup_shows_as_text(show):
    facts = [fact(MARKUP, MARKUP, MARKUP, 0)]
    page = show(Timeline(facts=facts, events=[event(MARKUP, MARKUP, 9)]).to_html())
    assert labels(page) == {MARKUP}
    page.locator("#lanes .mark").first.click()
    assert page.text_content("#details q") == f"About {MARKUP}."
    for tab in ("Changes", "Table", "Graph"):
        open_tab(page, tab)
        assert MARKUP in page.text_content(f"#{tab.lower()}")
    assert page.locator("img").count() == 0


def test_the_notebooks_frame_works(show, dana):
    shown, _ = dana.timeline()._repr_mimebundle_()
    frame = show(f"<meta charset=utf-8>{shown['text/html']}", width=900).frames[1]
    mark(frame, "San Francisco").click()
    frame.get_by_role("button", name="Show the graph around Dana").click()
    assert "Noor" in frame.locator("#graph .node").all_text_contents()


def test_an_empty_memory_says_what_to_do(show, dana):
    page = show(dana.timeline(user_id="new").to_html())
    assert "graphmem ingest FILE" in page.inner_text("body")
