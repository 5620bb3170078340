import os
import shutil

import pytest

from graphmem import Memory
from tests.viz.stories import tell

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
def show(browser, tmp_path):
    """Opens HTML from a file. Any error, dialog or request for anything else fails the test."""
    # Far from both UTC and the speaker, so that a slip into the reader's zone would show.
    context = browser.new_context(
        viewport={"width": 1400, "height": 1000}, timezone_id="Pacific/Auckland", offline=True
    )
    context.set_default_timeout(120_000)
    problems, path = [], tmp_path / "page.html"

    def open_page(html, *, width=1400):
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 1000})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == path.as_uri() or problems.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not problems
