"""Working the saved page with a mouse, a keyboard and a finger."""

from datetime import date

import pytest

from graphmem.viz import Timeline
from graphmem.viz.page import day_number
from tests.viz.browsing import boxes, dates, focused, labels, mark, open_tab, truths
from tests.viz.stories import crowded, fact

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def work(dana):
    return dana.timeline(user_id="work", known_at="2024-12").to_html()


def length(page):
    first, last = dates(page)
    return last - first


def test_filters(show, work):
    page = show(work)
    everything = labels(page)
    page.fill("#entity", "acme")
    assert labels(page) == {"Starter", "Pro", "Max", "Tom", "Art Pack", "renewed its contract"}
    page.fill("#entity", "")
    for words, expected in {
        "ART": {"Art Pack"},  # and neither Starter nor Dartmouth
        "plan sta": {"Starter"},
        "tarter": set(),
    }.items():
        page.fill("#words", words)
        assert labels(page) == expected
    assert page.text_content("#summary") == "Nothing matches the filter."
    assert "0 of 6 facts true on this day" in page.inner_text("#truths")
    page.click("#reset")
    assert labels(page) == everything


def test_namesakes_and_scripts_without_spaces_can_be_told_apart(show):
    facts = [fact("Jo", "likes", "東京タワー", 0), fact("Jo", "likes", "Kraków", 0, subject_id="2")]
    page = show(Timeline(facts=facts).to_html())
    page.fill("#entity", "Jo (2)")
    assert len(labels(page)) == 1
    page.click("#reset")
    for words, expected in {"タワー": "東京タワー", "krakow": "Kraków"}.items():
        page.fill("#words", words)
        assert labels(page) == {expected}


def test_the_view_follows_the_day_and_outlasts_a_filter(show, work):
    page = show(work)
    whole = dates(page)
    page.fill("#day", "2023-02-01")
    for _ in range(4):
        page.click("#zoom-in")
    first, last = zoomed = dates(page)
    assert first <= day_number(date(2023, 2, 1)) <= last < first + 50
    page.fill("#words", "renewed")
    assert labels(page) == {"renewed its contract"}
    page.fill("#words", "")
    assert dates(page) == zoomed
    page.fill("#day", "2024-03-31")
    assert "renewed its contract" in labels(page)
    assert length(page) == pytest.approx(last - first, abs=1)
    page.click("#everything")
    assert dates(page) == whole


def test_the_mouse_drags_and_zooms(show, work):
    page = show(work)
    page.click("#zoom-in")
    first, days = dates(page)[0], length(page)
    mark(page, "Ines").hover()
    page.mouse.down()
    page.mouse.move(900, 400, steps=3)
    page.mouse.up()
    assert dates(page)[0] < first
    assert not page.is_visible("#details")
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.wait_for_function("n => byId('day-slider').max - byId('day-slider').min < n", arg=days - 9)


def test_back_restores_the_controls_and_the_chart_together(show, work):
    def seen():
        fields = [page.input_value(f"#{name}") for name in ("entity", "words", "day", "known")]
        return fields, labels(page), truths(page), dates(page), page.is_visible("#chart")

    page = show(work)
    page.fill("#entity", "Tom")
    page.fill("#known", "2024-02-01")
    page.click("#zoom-in")
    before = seen()
    open_tab(page, "Graph")
    page.locator(".tree .node", has_text="Ines").click()
    for _ in range(2):
        page.go_back()
    assert seen() == before
    page.reload()
    assert seen() == before


def test_the_keyboard_alone_reaches_a_quote_and_pans(show, work):
    def press_until(key, text):
        for _ in range(40):
            page.keyboard.press(key)
            if text in focused(page)[:60]:
                return
        pytest.fail(f"{key} does not reach {text}")

    page = show(work)
    press_until("Tab", "Acme plan: Pro, in place of Starter, from February 2024")
    page.keyboard.press("Enter")
    assert (focused(page), page.is_visible("#details q")) == ("Acme plan: Pro", True)
    page.keyboard.press("Escape")
    assert (focused(page)[:14], page.is_visible("#details")) == ("Acme plan: Pro", False)
    press_until("ArrowDown", "Tom reports to: Ines")
    days = length(page)
    page.keyboard.press("+")
    first = dates(page)[0]
    page.keyboard.press("ArrowLeft")
    assert (dates(page)[0] < first, length(page)) == (True, pytest.approx(days / 2, abs=2))
    assert focused(page).startswith("Tom reports to: Ines")
    page.locator("#tabs [value=truths]").press("Enter")
    page.keyboard.press("Tab")
    assert focused(page) in truths(page)


def test_a_screen_reader_is_given_names_and_a_table(show, work):
    page = show(work)
    page.locator("#known-slider").press("Home")
    slider = page.get_by_role("slider", name="Known by")
    assert slider.get_attribute("aria-valuetext") == "10 January 2024"
    assert "as known by 10 January 2024" in page.get_by_role("status").inner_text()
    in_chart = labels(page)
    open_tab(page, "Table")
    rows = page.get_by_role("table").get_by_role("rowheader").all_text_contents()
    assert {row.partition(": ")[2] for row in rows} == in_chart == {"Starter", "Tom", "Ines"}


def test_all_that_was_left_out_can_be_opened_by_keyboard(show):
    timeline = crowded()
    page = show(timeline.to_html())
    assert "1 outside these dates" in page.text_content("#summary")
    page.click("#everything")
    page.fill("#day", "2023-07-20")
    for view, expected in {
        "#lanes": len(timeline.facts) + len(timeline.events),
        "#truths": sum(each.holds_at(date(2023, 7, 20)) for each in timeline.facts),
    }.items():
        page.locator(f"{view} .more").first.press("Enter")
        assert page.locator(f"{view} [data-item]:focus").count() == 1
        script = "view => { for (let n = 40; n--; ) view.querySelector('.more')?.click() }"
        page.eval_on_selector(view, script)
        assert page.locator(f"{view} [data-item]").count() == expected


def test_a_phone_taps_swipes_and_pinches(show, work):
    def touch(*moves):
        """Each move gives where every finger is."""
        y = boxes(page, "#lanes .lane")[0]["top"] + 30
        for n, places in enumerate([*moves, ()]):
            kind = "touchEnd" if not places else "touchMove" if n else "touchStart"
            points = [{"x": x, "y": y, "id": finger} for finger, x in enumerate(places)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    page = show(work, width=390)
    screen = page.context.new_cdp_session(page)
    for box in boxes(page, "input, button"):
        assert 0 <= box["left"] < box["right"] <= 390, box
        assert box["height"] >= 24, box
    mark(page, "Max").tap()
    [quote] = boxes(page, "#details q")
    assert (quote["text"], quote["bottom"] < 800) == ("Acme, plan: Max (from 1 March 2024)", True)
    page.touchscreen.tap(195, 20)
    page.wait_for_selector("#details", state="hidden")
    days = length(page)
    touch((170, 220), (140, 250), (100, 290), (60, 330))
    assert length(page) < days / 2
    first = dates(page)[0]
    touch((300,), (250,), (200,), (150,))
    assert dates(page)[0] > first
    assert not page.is_visible("#details")
    open_tab(page, "True on")
    assert "Max" in truths(page)
