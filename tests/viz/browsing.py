"""What the browser tests read from a page."""

from itertools import combinations


def labels(page):
    return set(page.locator("#lanes .mark").all_text_contents())


def truths(page):
    return set(page.locator("#truths [data-item]").all_text_contents())


def dates(page):
    """The first and last day of the chart, which are also those of its slider."""
    return tuple(page.evaluate("['min', 'max'].map(end => +byId('day-slider')[end])"))


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()


def mark(page, label):
    return page.locator("#lanes .mark").filter(has=page.get_by_text(label, exact=True))


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def boxes(page, selector):
    script = "all => all.map(e => ({...e.getBoundingClientRect().toJSON(), text: e.textContent}))"
    return [box for box in page.eval_on_selector_all(selector, script) if box["width"]]


def assert_legible(frame, texts):
    """No text touches other text, or lies outside its frame."""
    assert len(texts) > 20
    for box in texts:
        assert frame["left"] <= box["left"] <= box["right"] <= frame["right"] + 0.5, box
        assert frame["top"] <= box["top"] <= box["bottom"] <= frame["bottom"], box
    for one, other in combinations(texts, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert across <= 0 or down <= 0, (one, other)
