"""Each operation of the algebra, on plans written by hand."""

import json
from datetime import date

import pytest

from graphmem import InputError, Query
from graphmem.language.tokens import count_tokens

NOW = "2025-03-01"
PLAN, SEATS, OWNER = ({"start": "Acme", "path": [name]} for name in ("plan", "seats", "owner"))
RENEWED = {"start": "Acme", "events": ["renewed contract"]}
OUTAGES = {"start": "Acme", "events": ["outage"]}
PRO = {**PLAN, "value": "Pro"}


def at(select, **time):
    return {**select, "time": time}


CASES = [
    ({"select": PLAN}, {"values": ["Pro"]}),
    ({"select": at(PLAN, date="2024-08-31")}, {"values": ["Starter"]}),
    ({"select": at(PLAN, date=2024)}, {"values": ["Starter", "Pro"]}),
    ({"select": at(PLAN, date="2023")}, {"known": False}),
    ({"select": at(OWNER, of=RENEWED)}, {"values": ["Tom"]}),
    ({"select": at(OWNER, of={**PRO, "edge": "start"})}, {"values": ["Tom"]}),
    ({"select": at(OWNER, of=PRO)}, {"values": ["Tom", "Ines"]}),
    ({"select": SEATS}, {"values": ["30"], "count": 30}),
    ({"select": {"start": "Ines", "path": ["^owner"]}}, {"values": ["Birch", "Acme"]}),
    ({"select": {"start": "Ada", "path": ["manages"]}}, {"values": ["Ines"]}),
    ({"select": {"start": "Acme", "path": ["plan|owner"]}}, {"values": ["Pro", "Ines"]}),
    ({"select": {"start": "Acme", "path": ["lawyer"]}}, {"known": False}),
    ({"select": {"start": "Nobody", "path": ["plan"]}}, {"known": False}),
    ({"op": "history", "select": PLAN}, {"values": ["Starter", "Pro"]}),
    ({"op": "history", "select": PLAN, "reverse": True}, {"values": ["Pro", "Starter"]}),
    ({"op": "previous", "select": PLAN}, {"values": ["Starter"]}),
    ({"op": "previous", "select": {**PLAN, "value": "Starter"}}, {"known": False}),
    ({"op": "next", "select": {**OWNER, "value": "Tom"}}, {"values": ["Ines"]}),
    ({"op": "next", "select": at(OWNER, of=RENEWED)}, {"values": ["Ines"]}),
    ({"op": "first", "select": OWNER}, {"values": ["Tom"]}),
    ({"op": "last", "select": OWNER, "skip": 1}, {"values": ["Tom"]}),
    ({"op": "when", "select": PRO}, {"when": (date(2024, 9, 1), date(2024, 9, 30))}),
    ({"op": "when", "select": {**OWNER, "value": "Tom", "edge": "end"}}, {"when": (date(2024, 10, 1),) * 2}),
    ({"op": "when", "select": {"start": "Acme", "path": "renewal"}}, {"when": (date(2025, 6, 30),) * 2}),
    ({"op": "when", "select": OUTAGES, "pick": "first"}, {"when": (date(2024, 8, 20),) * 2}),
    ({"op": "duration", "select": {**OWNER, "value": "Tom"}}, {"days": 265}),
    ({"op": "duration", "select": {**OWNER, "value": "Ines"}, "unit": "month"}, {"days": 151, "count": 5}),
    ({"op": "between", "select": [RENEWED, {**OWNER, "value": "Ines"}]}, {"days": 184}),
    ({"op": "between", "select": RENEWED}, {"days": 335}),
    ({"op": "order", "select": [PRO, RENEWED]}, {"values": ["Acme renewed its contract", "Pro"]}),
    ({"op": "order", "select": [{**PRO, "label": "A"}, {**RENEWED, "label": "B"}], "pick": "last"}, {"values": ["A"]}),
    ({"op": "count", "select": OUTAGES}, {"count": 2}),
    ({"op": "count", "select": at(OUTAGES, relation="since", date="2024-09")}, {"count": 1}),
    ({"op": "count", "select": {"start": "Ines", "path": "^owner"}}, {"count": 2}),
    ({"op": "count", "select": OWNER, "by": "values"}, {"count": 2}),
    ({"op": "count", "select": OWNER, "by": "changes"}, {"count": 1}),
    ({"op": "sum", "select": {"start": "Ines", "path": ["^owner", "seats"]}}, {"count": 42}),
    ({"op": "sum", "select": PLAN}, {"known": False}),
    ({"op": "difference", "select": SEATS}, {"count": 18}),
    ({"op": "compare", "select": {"start": "Ines", "path": ["^owner", "seats"]}}, {"values": ["Acme"]}),
    ({"op": "compare", "select": OWNER, "by": "length", "pick": "first"}, {"values": ["Ines"]}),
    ({"op": "check", "select": PRO}, {"yes": True}),
    ({"op": "check", "select": at(PRO, date="2024-05")}, {"yes": False}),
    ({"op": "check", "select": {**PLAN, "value": "Enterprise"}}, {"yes": False}),
    ({"op": "check", "select": {"start": "Ines", "path": "^owner", "value": "Cedar"}}, {"known": False}),
    ({"op": "check", "select": at(RENEWED, relation="before", of=PRO)}, {"yes": True}),
    ({"op": "paths", "select": [{"start": "Birch"}, {"start": "Oslo"}]}, {"values": ["Birch", "Ines", "Ada", "Oslo"]}),
    ({"op": "changes", "select": at({"start": "*"}, relation="since", date="2024-10")}, {"count": 2}),
]  # fmt: skip


def test_each_operation(crm):
    for plan, expected in CASES:
        answer = crm.query(plan, now=NOW)
        assert answer.known == expected.get("known", True), (plan, answer.text)
        assert {name: getattr(answer, name) for name in expected} == expected, (plan, answer.text)
        assert bool(answer.evidence and answer.confidence) or not answer.known


def test_a_plan_is_a_model_a_dict_or_json(crm):
    plan = {"op": "previous", "select": [PLAN]}
    answers = [crm.query(each) for each in (plan, json.dumps(plan), Query(**plan))]
    assert [answer.values for answer in answers] == [["Starter"]] * 3


def test_nulls_stand_for_fields_left_out(crm):
    assert crm.query({"op": None, "select": {**PLAN, "time": None}}).values == ["Pro"]


def test_as_of_is_the_time_of_a_state_and_the_end_of_a_history(crm):
    assert crm.query({"select": OWNER}, as_of="2024-05-01").values == ["Tom"]
    assert crm.query({"op": "count", "select": OUTAGES}, as_of="2024-09").count == 1
    assert crm.query({"op": "previous", "select": OWNER}, as_of="2024-11").values == ["Tom"]
    assert not crm.query({"op": "previous", "select": OWNER}, as_of="2024-05").known


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("{", "Invalid JSON"),
        ({"select": {"start": "Acme"}}, "needs a path"),
        ({"select": PLAN, "op": "guess"}, "at op"),
        ({"select": [PLAN, PLAN]}, "value takes 1"),
        ({"select": {**PLAN, "paths": []}}, "paths"),
        ({"select": at(PLAN, date="March")}, "not an ISO date"),
        ({"select": at(PLAN, date="2024", to="2023")}, "is before"),
        ({"select": {**PLAN, "path": ["^"]}}, "empty predicate"),
        ({"select": {**PLAN, "path": ["owner"] * 9}}, "at most 8"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(memory, plan, cause):
    with pytest.raises(InputError, match=cause):
        memory.query(plan)


def test_the_schema_is_small_and_not_recursive():
    schema = Query.model_json_schema()
    assert count_tokens(json.dumps(schema, separators=(",", ":"))) < 1000
    assert "$ref" not in json.dumps(schema["$defs"]["Walk"])
