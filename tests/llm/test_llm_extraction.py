import json
import re
from datetime import date

import numpy as np
import pytest

from graphmem import Memory
from graphmem.errors import GraphmemWarning, ModelError
from graphmem.language.tokens import count_tokens
from graphmem.llm import OpenAIEmbedder
from graphmem.llm.client import strict_schema
from graphmem.llm.planning import Planning
from graphmem.llm.statements import Statements, locate
from tests.llm.scripted import HANG, TOKENS, completion, failure

AT = "2023-07-15T13:00:00-07:00"
SLANG = "Upped sticks last week, Porto is home these days."
PLAIN = "I live in Leeds."


def home(place, quote, **more):
    return {
        "message": 1,
        "quote": quote,
        "kind": "fact",
        "subject": {"name": "I"},
        "predicate": "lives_in",
        "object": {"name": place, "type": "place"},
        **more,
    }


def stating(*statements):
    return completion({"statements": list(statements)})


def homes(memory):
    return [fact.object for fact in memory.facts(predicate="lives_in")]


def test_a_models_facts_are_folded_logged_and_never_paid_for_again(server, location, tmp_path):
    with Memory(**location) as memory:
        memory.add(PLAIN, at="2022-01-01T00:00:00Z")
    server.replies = [stating(home("Porto", SLANG, phase="begins", when="last week"))]
    with Memory(**location, llm=server.llm()) as memory:
        assert memory.add(SLANG, at=AT).llm_tokens == TOKENS
        memory.add(SLANG, at=AT)
        memory.rebuild()
        (change,) = memory.history("me", "lives_in").transitions
        memory.export(tmp_path / "log.jsonl")
    assert (change.from_value, change.to_value) == ("Leeds", "Porto")
    assert (change.period.first, change.period.last) == (date(2023, 7, 3), date(2023, 7, 9))
    with Memory(tmp_path / "copy.db", llm=server.llm()) as copy:
        copy.import_(tmp_path / "log.jsonl")
        assert homes(copy) == ["Porto"]
    (request,) = server.requests
    assert "Leeds (place" in request["messages"][1]["content"]
    assert request["response_format"]["json_schema"]["strict"]


def test_a_batch_is_one_call_and_holds_facts_events_and_values(server, location):
    texts = ["Gave blood yesterday w/ Noor.", "wedding kitty: $9,500"]
    blood = {
        "message": 1,
        "quote": texts[0],
        "kind": "event",
        "subject": {"name": "I"},
        "predicate": "donate",
        "text": "donated blood",
        "object": {"name": "blood", "form": "thing"},
        "others": [{"role": "with", "thing": {"name": "Noor", "type": "person"}}],
        "when": "yesterday",
        "previous": None,
    }
    budget = home("", texts[1], message=2, predicate="Wedding Budget", attribute=True)
    server.replies = [stating(blood, {**budget, "object": {"name": "$9,500", "form": "value"}})]
    with Memory(**location, llm=server.llm()) as memory:
        memory.add([{"role": "user", "content": text} for text in texts], at=AT)
        (event,) = memory.events(entity="Noor")
        assert (event.text, event.period.first) == ("donated blood", date(2023, 7, 14))
        assert [f.object for f in memory.facts(predicate="wedding_budget")] == ["$9,500"]
    assert len(server.requests) == 1


def test_an_empty_reply_means_that_nothing_was_said(server, tmp_path):
    server.replies = [stating()]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        memory.add(PLAIN, at=AT)
        memory.rebuild()
        assert homes(memory) == []


def test_the_model_sees_earlier_turns_and_current_facts(server, location):
    reply = "No, she moved to Graz last week."
    moved = home("Graz", reply, subject={"name": "Noor"}, phase="begins", when="last week")
    server.replies = [stating(), stating(), stating(moved)]
    with Memory(**location, llm=server.llm()) as memory:
        lives = {"subject": "Noor", "predicate": "lives_in"}
        homes_then = [
            {"object": "Bonn", "valid_from": 2001},
            {"object": "Linz", "valid_from": 2020},
        ]
        memory.add_facts([lives | each for each in homes_then], at="2021-01-01")
        memory.add({"role": "assistant", "content": "Is Noor still there?"}, at=AT)
        memory.add({"role": "assistant", "content": "Elsewhere."}, at=AT, session_id="other")
        memory.add(reply, at=AT)
        assert homes(memory) == ["Graz"]
    shown = server.requests[-1]["messages"][1]["content"]
    assert shown.index("Is Noor still there?") < shown.index(reply)
    assert "Noor | lives_in | Linz" in shown and "lives_in (one)" in shown
    assert "Bonn" not in shown and "Elsewhere" not in shown


def test_the_form_holds_ends_amounts_repeats_and_other_languages_dates(server, tmp_path):
    text = "Viví en Vigo desde mayo de 2019 hasta 2021. Gano $25k. Nadé dos veces hace 2 semanas."
    held = home("Vigo", text, phase="held", when="desde mayo de 2019", date="2019-05")
    pay = home("", text, predicate="salary", object={"name": "$25k", "form": "value"})
    swim = home("", text, kind="event", predicate="swim", text="swam", object=None, times=2)
    server.replies = [
        stating(
            held | {"until": "hasta 2021", "until_date": "2021"},
            pay,
            swim | {"when": "hace 2 semanas", "date": "2023-W26"},
        )
    ]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        memory.add(text, at=AT)
        (fact,) = memory.history("me", "lives_in").intervals
        assert (str(fact.began), str(fact.ended)) == ("May 2019", "2021")
        assert [entity.number for entity in memory.entities() if entity.number] == [25_000]
        (event,) = memory.events()
    assert (event.times, event.period.first, event.period.days) == (2, date(2023, 6, 26), 7)


def test_invented_quotes_values_and_dates_are_dropped(server, location):
    server.replies = [
        stating(
            home("Paris", "I live in Paris"),
            home("Rome", SLANG),
            home("Porto", SLANG, message=7),
            home("Porto", SLANG, phase="begins", when="in 2019", date="2019"),
        )
    ]
    with Memory(**location, llm=server.llm()) as memory:
        with pytest.warns(GraphmemWarning, match="dropped 3"):
            memory.add(SLANG, at=AT)
        (fact,) = memory.facts(everything=True)
        assert (fact.object, fact.began) == ("Porto", None)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (failure(429), "rate limited"),
        ((429, {"error": {"message": "pay up", "code": "insufficient_quota"}}), "HTTP 429"),
        (failure(401), "HTTP 401"),
        (failure(500), "HTTP 500"),
        (HANG, "no reply within"),
        (completion(None, refusal="I cannot"), "refused"),
        (completion('{"statements": [{"mess', finish="length"), "cut off"),
        (completion('{"statements": [oops]}'), "not valid JSON"),
        (completion("Sure, happy to help!"), "not valid JSON"),
        (completion(""), "empty"),
        (completion(Statements.model_json_schema()), "schema back"),
        (completion({"statements": "none"}), "does not fit"),
        ((200, {"choices": []}), "not a chat completion"),
        ((200, [1]), "not a chat completion"),
        ((200, b"<html>"), "format|not a chat completion"),
    ],
)
def test_whatever_goes_wrong_the_rules_stand_in_and_say_so(server, tmp_path, reply, cause):
    server.replies = [reply]
    llm = server.llm(timeout=0.2 if reply is HANG else 60, rate_limit_wait=0)
    with Memory(tmp_path / "m.db", llm=llm) as memory:
        with pytest.warns(GraphmemWarning, match=cause):
            assert memory.add(PLAIN, at=AT).added == 1
        assert homes(memory) == ["Leeds"]


def test_a_rate_limit_is_retried(server, tmp_path):
    server.replies = [failure(429), stating(home("Porto", SLANG))]
    with Memory(tmp_path / "m.db", llm=server.llm(retries=1)) as memory:
        memory.add(SLANG, at=AT)
        assert homes(memory) == ["Porto"]


def test_a_server_that_keeps_failing_is_left_alone(server, tmp_path):
    turns = [{"role": "user", "content": f"Note {n}."} for n in range(120)]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory, pytest.warns(GraphmemWarning):
        assert memory.add(turns, at=AT).added == 120
    assert len(server.requests) == 3


def test_a_server_without_structured_output_is_asked_in_the_prompt_from_then_on(server, tmp_path):
    server.answer = lambda request: "response_format" in request and failure(400)
    fenced = json.dumps({"statements": [home("Porto", SLANG)]})
    server.replies = [completion(f"<think>{{hm}}</think>Here:\n```json\n{fenced}\n```"), stating()]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        memory.add(SLANG, at=AT)
        memory.add("Hello.", at=AT)
        assert homes(memory) == ["Porto"]
    assert ["response_format" in r for r in server.requests] == [True, True, False, False]


def test_a_batch_that_is_cut_off_is_halved(server, tmp_path):
    server.replies = [completion("{", finish="length"), stating(), stating(home("Porto", SLANG))]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        memory.add([{"role": "user", "content": text} for text in ("Hi.", SLANG)], at=AT)
        assert homes(memory) == ["Porto"]


def test_a_key_in_the_environment_sends_nothing_and_goes_to_no_other_server(
    server, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with Memory(tmp_path / "m.db") as memory:
        memory.add(PLAIN, at=AT)
        memory.ask("Where do I live?")
    assert server.requests == []
    server.replies = [stating(), stating()]
    for number, llm in enumerate(["scripted", server.llm()]):
        with Memory(tmp_path / "m.db", llm=llm) as memory:
            memory.add(f"Hello {number}.", at=AT)
    assert server.keys == ["Bearer sk-made-up", "Bearer none"]


@pytest.mark.parametrize("form", [Statements, Planning])
def test_the_schemas_meet_strict_mode(form):
    schema = strict_schema(form)
    sent = json.dumps(schema, separators=(",", ":"))
    assert not re.search(r'oneOf|"m(in|ax)(Items|Length|imum)"|\[""', sent)
    assert form is Statements or count_tokens(sent) < 1000
    for part in (schema, *schema["$defs"].values()):
        assert part["required"] == list(part["properties"])
        assert part["additionalProperties"] is False
        for field in part["properties"].values():
            assert "default" not in field
            assert "$ref" not in field or len(field) == 1


def test_a_quote_may_differ_in_punctuation_but_not_in_words():
    assert locate("i'm in  leeds", "Well, I’m in Leeds. Yes") == (6, 19)
    assert locate("in Lee", "I'm in Leeds") is None
    assert locate("...", "I'm in Leeds...") is None


def test_embeddings_come_back_in_order_and_of_unit_length(server):
    rows = [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 4]}]
    server.replies = [(200, {"data": rows}), (200, {"data": rows[:1]}), failure(401)]
    embedder = OpenAIEmbedder("small", base_url=server.url, retries=0)
    assert np.allclose(embedder.embed(["a", "b"]), [[0.6, 0.8], [0, 1]])
    for cause in ("2 usable vectors", "HTTP 401"):
        with pytest.raises(ModelError, match=cause):
            embedder.embed(["a", "b"])


def test_a_memory_runs_on_an_endpoints_embeddings(server, location):
    def embed(request):
        rows = [[1, 0] if "eed" in text or "ome" in text else [0, 1] for text in request["input"]]
        return 200, {"data": [{"index": i, "embedding": row} for i, row in enumerate(rows)]}

    server.answer = embed
    with Memory(**location, embedder=OpenAIEmbedder("small", base_url=server.url)) as memory:
        memory.add(PLAIN, at=AT)
        assert "Leeds" in memory.recall("home").text
    assert {request["model"] for request in server.requests} == {"small"}
