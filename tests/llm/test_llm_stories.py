"""What a model says of a story becomes the right graph, however it words its replies."""

import json
from datetime import date, datetime

import pytest

from graphmem import Memory
from graphmem.errors import GraphmemWarning, ModelError
from graphmem.llm import ModelExtractor
from graphmem.llm.times import resolved
from tests.llm.scripted import completion
from tests.llm.test_llm_answers import BEFORE_YORK, Guess
from tests.llm.test_llm_extraction import AT, SLANG, home, homes, stating


def fact(subject, predicate, value, **more):
    return {"subject": subject, "predicate": predicate, "object": value, **more}


@pytest.fixture
def memory(location, server):
    with Memory(**location, llm=server.llm(), planner=Guess(BEFORE_YORK, 0)) as memory:
        yield memory


@pytest.fixture
def say(memory, server):
    def say(day, text, *statements, **message):
        server.replies = [stating(*({"quote": text, **each} for each in statements))]
        memory.add({"role": "user", "content": text, **message}, at=day)

    return say


def shown(server):
    return server.requests[-1]["messages"][1]["content"]


def held(memory, subject, predicate):
    return [each.object for each in memory.history(subject, predicate).intervals]


def test_a_slot_keeps_one_value_though_later_replies_forget_its_form(memory, say):
    starter = fact("Acme", "plan", {"name": "Starter", "form": "value"}, cardinality="One")
    seats = fact("Acme", "seats", {"name": "12 seats", "form": "value"}, attribute=True)
    say("2024-01-10", "Acme took 12 seats of Starter.", starter, seats)
    more = fact("Acme", "seats", 30, previous=12)
    say(
        "2024-03-01",
        "They went Pro, 30 now.",
        fact("Acme", "Plan", "Pro", previous="Starter"),
        more,
    )
    say("2024-05-01", "Acme is on Max.", fact("Acme", "plan", "Max"))
    assert [each.object for each in memory.facts(predicate="plan")] == ["Max"]
    assert held(memory, "Acme", "plan") == ["Starter", "Pro", "Max"]
    assert held(memory, "Acme", "seats") == ["12 seats", "30"]


def test_a_correction_takes_the_place_of_the_mistake(memory, say):
    budget = {"cardinality": "one", "phase": "begins", "when": "today", "date": "2024-01-10"}
    say("2024-01-10", "Budget is $52k from today.", fact("Kite", "budget", "$52k", **budget))
    say("2024-01-12", "Typo: $25k.", fact("Kite", "budget", "$25k", previous="$52k", corrects=True))
    (only,) = memory.history("Kite", "budget").intervals
    assert (only.object, only.began.first) == ("$25k", date(2024, 1, 10))
    assert memory.follow("Kite", ["budget"]).count == 25_000


def test_versions_dates_and_things_of_one_kind_stay_apart(memory, say):
    for day, name in ("2024-01-01", "3.1"), ("2024-02-01", "3.10"):
        version = {"name": name, "form": "value", "type": "code"}
        say(day, f"Kite runs {name}.", fact("Kite", "version", version, cardinality="one"))
    loans = [fact(f"our {kind} loan", "due", "2030-05-01", cardinality="one") for kind in "ab"]
    say("2024-03-01", "Our a loan and our b loan are due on 1 May 2030.", *loans)
    say("2024-04-01", "The a loan is due in 2031-06.", fact("a loan", "due", "2031-06"))
    assert held(memory, "Kite", "version") == ["3.1", "3.10"]
    assert held(memory, "my a loan", "due") == ["1 May 2030", "June 2031"]
    assert memory.follow("my b loan", ["due"]).when[0] == date(2030, 5, 1)


def test_what_a_team_has_is_one_slot_whoever_speaks(memory, say, server):
    say(
        "2024-01-01",
        "Our printer is Inko.",
        fact("we", "printer", "Inko", attribute=True),
        name="Al",
    )
    say("2024-02-01", "Went with Folio.", fact("the team", "printer", "Folio"), name="Bo")
    assert "the team | printer | Inko" in shown(server)
    assert held(memory, "the team", "printer") == ["Inko", "Folio"]


def test_an_assistants_booking_is_moved_and_called_off_as_one_event(memory, say, server):
    visit = fact("user", "have", {"name": "eye test", "form": "thing"}, kind="event")
    visit |= {"modality": "planned", "when": "3 May", "others": [{"role": "at", "thing": "Lumo"}]}
    say("2024-04-01", "Booked your eye test at Lumo for 3 May.", visit, role="assistant")
    (event,) = memory.events(entity="me")
    later = {"kind": "event", "subject": "user", "text": "moved it", "updates": event.id}
    moved = later | {"reschedules": True, "modality": "planned", "when": "9 May"}
    say("2024-04-09", "Moved to 9 May.", moved, role="assistant")
    assert event.id in shown(server) and "at: Lumo" in shown(server)
    (event,) = memory.events()
    assert (event.status, event.period.first) == ("planned", date(2024, 5, 9))
    say("2024-04-20", "I called that off.", later | {"modality": "negated"})
    assert [each.status for each in memory.events()] == ["cancelled"]


@pytest.mark.parametrize(
    ("first", "then", "words", "who", "old", "new", "question", "text"),
    [
        ("Inés vive en Vigo.", "Inés se fue a León el 3 de marzo.", "el 3 de marzo",
         "Inés", "Vigo", "León", "¿Sigue Inés en Vigo?", "No, ya no."),
        ("Jörg wohnt in Köln.", "Jörg ist am 3.3. nach Ulm gezogen.", "am 3.3.",
         "Jörg", "Köln", "Ulm", "Wohnt Jörg noch in Köln?", "Nein."),
        ("王芳住在北京。", "王芳3月3日搬到了上海。", "3月3日",
         "王芳", "北京", "上海", "王芳还住在北京吗", "不住了。"),
    ],
)  # fmt: skip
def test_other_languages_give_transitions_and_answers(
    memory, say, server, first, then, words, who, old, new, question, text
):
    say("2023-01-01", first, fact(who, "lives_in", old))
    others = [{"subject": f"Firm {n}", "predicate": "size", "object": n} for n in range(20)]
    memory.add_facts(others, at="2023-06-01")
    moved = fact(who, "lives_in", new, phase="begins", when=words, date="2024-03-03")
    say("2024-04-01", then, moved, session_id="later")
    assert f"{who} | lives_in | {old}" in shown(server)
    (change,) = memory.history(who, "lives_in").transitions
    assert (change.from_value, change.to_value, str(change.period)) == (old, new, "3 March 2024")
    plan = {"op": "check", "select": {"start": who, "path": "lives_in", "value": old}}
    server.replies = [completion({"plan": plan}), completion({"text": text, "yes": False})]
    answer = memory.ask(question)
    assert (answer.yes, answer.text, answer.plan.kind) == (False, text, "check")


@pytest.mark.parametrize(
    ("words", "given", "meant"),
    [
        ("last week", "2020-01-01", "2024-06-03"),
        ("since Monday", "2024-06-11", "2024-06-10"),
        ("in March", "2018-03", "2018-03-01"),
        ("the day before that Monday", "2024-06-02", "2024-06-02"),
        ("03/04/2024", "2024-04-03", "2024-04-03"),
    ],
)
def test_the_date_rules_go_first_unless_they_would_guess(words, given, meant):
    said_at = datetime.fromisoformat("2024-06-12T10:00Z")
    period, _ = resolved(words, given, said_at, is_planned=False)
    assert period.first.isoformat() == meant


def test_one_malformed_statement_does_not_void_the_others(memory, server):
    server.replies = [completion([home("Porto", SLANG), home("Porto", SLANG, phase="soon"), 7])]
    with pytest.warns(GraphmemWarning, match="dropped 2"):
        memory.add(SLANG, at=AT)
    assert homes(memory) == ["Porto"]


def test_later_calls_of_an_import_see_what_earlier_ones_drew(server, tmp_path):
    texts = ["Acme is on Lite.", "Acme went Pro."]
    server.replies = [
        stating(fact("Acme", "tier", "Lite", quote=texts[0], cardinality="one")),
        stating(fact("Acme", "tier", "Pro", quote=texts[1])),
    ]
    with Memory(tmp_path / "m.db", llm=server.llm(batch_size=1)) as memory:
        memory.add([{"content": t, "timestamp": f"2024-0{n}-01"} for n, t in enumerate(texts, 1)])
        assert [each.object for each in memory.facts()] == ["Pro"]
    assert "Acme | tier | Lite" in shown(server) and "tier (one)" in shown(server)


RESULT = json.dumps({"account": "Acme", "tier": "Pro"})
CALL = {"name": "crm", "arguments": '{"id": 7}'}
TOOL_TRAFFIC = {
    "openai": [
        {"role": "assistant", "tool_calls": [{"id": "c", "function": CALL}]},
        {"role": "tool", "tool_call_id": "c", "content": RESULT},
    ],
    "anthropic": [
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "c", "name": "crm", "input": {"id": 7}}],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "c", "content": RESULT}],
        },
    ],
    "langchain": [
        {
            "type": "ai",
            "content": "",
            "tool_calls": [{"id": "c", "name": "crm", "args": {"id": 7}}],
        },
        {"type": "tool", "tool_call_id": "c", "content": RESULT},
    ],
    "responses": [
        {"type": "function_call", "call_id": "c", **CALL},
        {"type": "function_call_output", "call_id": "c", "output": RESULT},
    ],
}


@pytest.mark.parametrize("traffic", TOOL_TRAFFIC.values(), ids=TOOL_TRAFFIC)
def test_a_tools_result_is_read_and_is_the_evidence(memory, server, traffic):
    server.replies = [stating(fact("Acme", "tier", "Pro", quote='"tier": "Pro"'))]
    receipt = memory.add(["Look up account 7.", *traffic], at=AT)
    assert (receipt.added, receipt.skipped) == (2, {"tool call or result": 1})
    assert 'crm({\\"id\\": 7}) returned' in shown(server)
    (found,) = memory.facts()
    assert (found.object, found.evidence[0].speaker) == ("Pro", "tool")


def test_the_memorys_own_results_and_long_ones_are_skipped(memory, server, tmp_path):
    own = {"role": "tool", "name": "mem_recall", "content": "Acme is on Pro."}
    assert memory.add([own, {"role": "tool", "content": "x " * 5000}], at=AT).added == 0
    with Memory(tmp_path / "other.db", llm=server.llm(tool_results=False)) as other:
        assert other.add(TOOL_TRAFFIC["openai"], at=AT).added == 0
    assert server.requests == []


def test_a_users_types_predicates_and_guidance_reach_the_prompt(server, tmp_path):
    (tmp_path / "boats.toml").write_text(
        '[predicates.moors_at]\ncardinality = "one"\nobject = "wharf"\n[kinds]\nwharf = ["jetty"]'
    )
    server.replies = [stating()]
    llm = server.llm(guidance="Leave out health.")
    with Memory(tmp_path / "m.db", llm=llm, ontology=tmp_path / "boats.toml") as memory:
        memory.add("Hello.", at=AT)
    told = server.requests[0]["messages"][0]["content"]
    assert "- moors_at (one, its object is a wharf)" in told and "- wharf: jetty\n" in told
    assert "Leave out health." in told and "- lives_in" not in told and "- dog" not in told


def test_a_model_is_an_extractor_of_the_public_contract(server, location):
    moved = "No, Ulm now."
    server.replies = [stating(home("Porto", SLANG)), stating(home("Ulm", moved))]
    with Memory(**location, extractor=ModelExtractor(server.llm())) as memory:
        memory.add(SLANG, at="2023-01-01")
        memory.add(moved, at=AT)
        assert homes(memory) == ["Ulm"]
        assert SLANG in shown(server) and "me | lives_in | Porto" in shown(server)
        with pytest.raises(ModelError, match="HTTP 500"):
            memory.add("Hello.", at=AT)
