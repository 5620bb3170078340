"""The page in headless Chromium. `show` fails a test on any console message or request."""

from datetime import date
from itertools import combinations

import pytest

from graphmem.viz import Graph, Timeline, layout, vega
from graphmem.viz.lanes import first_view, lanes_of
from tests.viz.stories import MARKUP, crowded, event, fact

pytestmark = pytest.mark.browser


def settled(page):
    page.wait_for_selector("body[data-ready]", state="attached")
    return page


def labels(page):
    return set(settled(page).locator("g.label text").all_text_contents())


def truths(page):
    return set(settled(page).locator("#truths p > :not(.quiet)").all_text_contents())


def slide_to(page, day):
    page.fill("#slider", str((date.fromisoformat(day) - date(1970, 1, 1)).days))


def assert_legible(page):
    """No text touches other text, or the picture's edge."""
    picture, *texts = page.eval_on_selector_all(
        "svg, svg text:not([opacity='0'])",
        "all => all.map(e => ({...e.getBoundingClientRect().toJSON(), text: e.textContent}))",
    )
    assert len(texts) > 20
    for box in texts:
        assert picture["left"] <= box["left"] <= box["right"] <= picture["right"], box
        assert picture["top"] <= box["top"] <= box["bottom"] <= picture["bottom"], box
    for one, other in combinations(texts, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert across <= 0 or down <= 0, (one, other)


def test_the_slider_agrees_with_as_of(show, dana):
    page = settled(show(dana.timeline().to_html()))
    for day in ("2023-01-09", "2023-01-10", "2023-07-02", "2023-07-03", "2023-10-02"):
        slide_to(page, day)
        assert truths(page) == {fact.object for fact in dana.facts(as_of=day)}
        assert page.input_value("#date") == day
    page.fill("#date", "2023-03-01")
    assert truths(page) == {"New York", "Noor", "Chicago"}
    assert page.text_content("#true-on") == "True on 1 March 2023"
    assert set(page.locator("g.label text[opacity='1']").all_text_contents()) == truths(page)


def test_filters_hovering_and_arrows(show, dana):
    page = show(dana.timeline().to_html())
    everything = labels(page)
    assert page.locator("g.arrow path").count() == 2
    page.get_by_text("New York", exact=True).first.hover()
    tip = page.locator("#tooltip > *").all_text_contents()
    assert tip[2:] == ["I live in New York.", "Dana, 10 January 2023"]
    page.select_option("#entity", "Noor")
    assert {"Chicago", "Seattle", "Noor"} <= labels(page) <= everything - {"New York"}
    page.fill("#text", "CHICAGO lives")
    assert "Chicago" in labels(page)
    assert "Seattle" not in labels(page)
    page.fill("#text", "zebra")
    assert (labels(page), page.text_content("#summary")) == (set(), "Nothing matches.")
    page.click("#reset")
    assert labels(page) == everything


def test_zooming_and_panning(show, dana):
    def view():
        slider = settled(page).locator("#slider")
        first, last = (int(slider.get_attribute(end)) for end in ("min", "max"))
        return first, last - first

    page = show(dana.timeline().to_html())
    first, days = view()
    page.click("#zoom-in")
    middle, fewer = view()
    assert (middle > first, fewer) == (True, pytest.approx(days / 2, abs=2))
    page.mouse.move(600, 300)
    page.mouse.down()
    page.mouse.move(500, 300)
    page.mouse.up()
    assert view()[0] > middle
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.wait_for_function("days => slider.max - slider.min < days", arg=fewer - 2)
    page.keyboard.up("Control")
    page.click("#everything")
    assert view() == (first, days)


def test_what_was_left_out_can_be_reached(show):
    page = settled(show(crowded().to_html()))
    assert "15 lesser lanes. Outside these dates: 1 item." in page.text_content("#summary")
    before = page.locator("g.label text").count()
    page.locator("g.more text").last.click()
    assert settled(page).locator("g.label text").count() > before
    page.click("#more")
    assert {f"extra {n}" for n in range(30)} <= labels(page)
    page.fill("#text", "swim")
    assert labels(page) == {"learned to swim"}


@pytest.mark.parametrize("width", [820, 1400])
def test_a_crowded_page_is_legible(show, width):
    page = show(crowded().to_html(), width=width)
    assert_legible(settled(page))
    assert not any(label.endswith("…") for label in labels(page))
    page.click("#zoom-in")
    assert_legible(settled(page))


def test_crowded_static_pictures_are_legible(show):
    for figure in crowded(), Graph(facts=crowded().facts, as_of=date(2024, 1, 1)):
        assert_legible(show(f"<meta charset=utf-8>{vega.to_svg(figure.to_vega())}"))


def test_the_page_and_the_static_picture_place_marks_alike(show):
    timeline = crowded()
    lanes = lanes_of(timeline.facts, timeline.transitions, timeline.events, {})
    expected = layout.lay_out(lanes, first_view(lanes, None, None), width=700, tracks=3)
    page = settled(show(timeline.to_html()))
    actual = page.evaluate("layOut(DATA.lanes, DATA.view, 700, (lane) => 3 * lane.share)")
    for name in ("marks", "ticks"):
        assert [[m[key] for key in ("id", "y", "x0", "x1", "labelX")] for m in actual[name]] == [
            [m[key] for key in ("id", "y", "x0", "x1", "labelX")] for m in getattr(expected, name)
        ]


@pytest.mark.parametrize("kind", ["timeline", "graph"])
def test_markup_shows_as_text(show, kind):
    facts = [fact(MARKUP, MARKUP, MARKUP, 0)]
    figure = Graph(facts=facts, as_of=date(2024, 1, 1))
    if kind == "timeline":
        figure = Timeline(facts=facts, events=[event(MARKUP, MARKUP, 9)])
    page = show(figure.to_html())
    assert all(label.startswith("</script><img") for label in labels(page))
    page.locator("g.label text").first.hover()
    assert page.text_content("#tooltip q") == f"About {MARKUP}."
    assert page.locator("img").count() == 0


def test_the_notebooks_frame_draws(show, dana):
    shown, _ = dana.timeline()._repr_mimebundle_()
    page = show(f"<meta charset=utf-8>{shown['text/html']}", width=900)
    assert "San Francisco" in labels(page.frames[1])


def test_an_empty_memory_says_what_to_do(show, dana):
    page = settled(show(dana.timeline(user_id="new").to_html()))
    assert "graphmem ingest FILE" in page.text_content("#chart")
