"""The page of a real service: asking, editing, and what its calls are refused."""

import logging

import pytest

from tests.service.conftest import service, start  # noqa: F401
from tests.viz.browsing import focused, mark, truths
from tests.viz.stories import MARKUP, tell_of_work

# ruff: noqa: F811
PAGE = "/v1/timeline.html"


@pytest.fixture
def sign_in(service, visit):
    tell_of_work(service.memory)

    def open_page(key, query="", **options):
        password = {"username": "", "password": key}
        return visit(service.url + PAGE + query, http_credentials=password, **options)

    return open_page


def edit(page, label, action, **fields):
    mark(page, label).click()
    page.locator("summary", has_text=action).click()
    for name, value in fields.items():
        page.fill(f"#details [name={name}]", value)
    page.get_by_role("button", name=action, exact=True).click()


def ask(page, question):
    page.fill("#question", question)
    page.keyboard.press("Enter")
    return page.inner_text("#answer b")


@pytest.mark.browser
def test_a_read_only_key_asks_and_gets_no_edit_controls(service, sign_in, caplog):
    caplog.set_level(logging.INFO)
    key = service.key("work", read_only=True)
    page = sign_in(key)
    assert "Ines" in ask(page, "Who does the owner of Acme report to?")
    assert page.locator(".edge.lit").all_text_contents() == ["1. owner", "2. reports to"]
    page.locator(".edge.lit").first.click()
    assert page.text_content("#pinned") == "Acme owner: Tom"
    assert page.locator("form").count() == 1
    page.fill("#known", "2024-02-15")
    assert "Starter" in ask(page, "What is Acme's plan?")
    kept = page.evaluate("JSON.stringify([{ ...sessionStorage }, history.state, location.href])")
    assert PAGE in caplog.text
    assert key[15:] not in page.content() + kept + caplog.text


@pytest.mark.browser
def test_a_page_with_no_items_still_shows_an_answers_path(service, sign_in):
    page = sign_in(service.key("work"), "?entity=Nobody")
    assert "Tom" in ask(page, "Who is the owner of Acme?")
    assert page.locator(".edge.lit:not(.past)").all_text_contents() == ["1. owner"]


@pytest.mark.browser
@pytest.mark.parametrize("width", [390, 1400])
def test_retract_correct_merge_and_undo(service, sign_in, memory, width):
    def held():
        return {(f.subject, f.predicate, f.object) for f in memory.facts(user_id="work")}

    page, before = sign_in(service.key("work", "other"), "?user_id=work", width=width), held()
    edit(page, "Max", "Retract")
    page.wait_for_selector("#edits :text('Retracted')")
    assert held() - before == {("Acme", "plan", "Pro")}
    assert focused(page) == "Retracted “Acme plan: Max”."

    edit(page, "Tom", "Correct", object=MARKUP, valid_from="soon")
    assert "not an ISO date" in page.inner_text("#details [role=alert]:not(:empty)")
    page.fill("[name=valid_from]", "2024-02")
    page.keyboard.press("Enter")
    page.wait_for_selector("#edits :text('Corrected')")
    assert ("Acme", "owner", MARKUP) in held()

    edit(page, "40", "Merge", into="acme")
    page.wait_for_selector("#edits :text('Merged')")
    assert ("Acme", "seats", "40") in held()
    if width > 1000:
        assert truths(page) == {value for *_, value in held()}

    # Undo takes back this tab's edits, even after a reload, and leaves anyone else's.
    memory.retract(memory.facts(user_id="work", subject="Ann")[0].id, user_id="work")
    page.reload()
    for verb in ("Merged", "Corrected", "Retracted"):
        page.get_by_role("button", name="Undo").click()
        page.wait_for_selector(f"#edits :text('Undone: {verb}')")
    assert held() ^ before == {("Ann", "runs", "billing"), ("Tom", "runs", "billing")}
    assert page.get_by_role("button", name="Undo").count() == 0


def test_the_pages_calls_keep_to_their_key(service, memory):
    tell_of_work(memory)
    http, before = service.http(), memory.store.reader("work").version()
    retraction = {"user_id": "work", "fact_id": memory.facts(user_id="work")[0].id}

    def status(key, name, body=retraction):
        headers = {"Graphmem-Call": name} if name else {}
        return http.post(PAGE, json=body, headers=headers, auth=("", key)).status_code

    own = service.key("work")
    assert status("wrong", "retract") == 401
    assert status(service.key("other"), "retract") == 403
    assert status(service.key("work", read_only=True), "retract") == 403
    assert status(own, None) == 403  # as another site's form would come
    assert status(own, "forget") == 403
    assert status(own, "retract", {"fact": "x"}) == status(own, "retract", []) == 422
    assert memory.store.reader("work").version() == before
    assert "access-control-allow-origin" not in http.options(PAGE, auth=("", own)).headers
    shown = http.get(PAGE, auth=("", own)).headers
    assert shown["cache-control"] == "no-store"
    assert shown["content-security-policy"] == "frame-ancestors 'none'"
    assert status(own, "retract") == 200
