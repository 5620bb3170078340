import os
import shutil

import pytest

from graphmem import Memory
from tests.viz.stories import tell, tell_of_work

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
QUIET += ["--no-first-run", "--disable-component-update", "--disable-sync"]


def pytest_collection_modifyitems(config, items):
    """Without Chromium the browser tests are left out, except in CI, where they must run."""
    if not CHROMIUM and not os.environ.get("CI"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("browser")])
        items[:] = [item for item in items if not item.get_closest_marker("browser")]


@pytest.fixture(scope="session")
def dana_db(tmp_path_factory):
    path = tmp_path_factory.mktemp("viz") / "memory.db"
    with Memory(path) as memory:
        tell(memory)
        tell_of_work(memory)
    return path


@pytest.fixture(scope="module")
def dana(dana_db):
    with Memory(dana_db) as memory:
        yield memory


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    assert CHROMIUM, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens an address. Any error, dialog or request for anything else fails the test."""
    problems, contexts = [], []

    def open_page(url, *, width=1400, **options):
        # Far from both UTC and the speaker, so that a slip into the reader's zone would show.
        options |= {"timezone_id": "Pacific/Auckland", "has_touch": width < 500}
        size = {"width": width, "height": 800}
        contexts.append(browser.new_context(viewport=size, is_mobile=width < 500, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("console", lambda said: "status of 4" in said.text or problems.append(said.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == url or problems.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def show(visit, tmp_path):
    """Opens HTML from a file, with no network."""

    def open_page(html, **options):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        return visit((tmp_path / "page.html").as_uri(), offline=True, **options)

    return open_page
