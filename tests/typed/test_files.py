"""Facts, events and records from files."""

import json

import pytest

from graphmem import GraphmemWarning, InputError
from tests.typed.given import moves, now, spans

CLEAN = "subject,predicate,object,valid_from\nAcme,fee,19.5,2024-01-15\nAcme,plan,Pro,2024-09\n"
ROWS = [
    dict(zip(CLEAN.split()[0].split(","), row.split(","), strict=True)) for row in CLEAN.split()[1:]
]


@pytest.fixture
def load(memory, tmp_path):
    def run(text, encoding="utf-8", **options):
        (tmp_path / "rows").write_text(text, encoding=encoding)
        return memory.load(tmp_path / "rows", **options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Export\n\nSubject;Predicate;Object;Valid From;\nAcme;fee;19,5;15.01.2024;\n;;;;\n"
        "Acme;plan;Pro;Sep 2024;\n",
        ",subject, predicate, object, valid_from, valid_to\n"
        '0,Acme, fee, "19.5", 2024-01-15 00:00:00, NULL\n1,Acme, plan, Pro, 09/2024\n',
        CLEAN.replace(",", "\t"),
        json.dumps(ROWS),
        json.dumps({"facts": ROWS}, indent=2),
        "\n".join(map(json.dumps, ROWS)),
    ],
)
def test_a_file_gives_the_same_facts_however_it_is_saved(memory, load, text):
    assert load(text, "utf-16").added == 2
    assert spans(memory) == [
        ("Acme", "19.5", "2024-01-15", None),
        ("Acme", "Pro", "2024-09-01", None),
    ]
    assert memory.add_facts(ROWS).added == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Acme,plan,Max,soon\n", "line 4, valid_from: cannot read the time 'soon'"),
        (CLEAN + "Acme,plan,Max,03/04/2024\n", "line 4: the date 03/04/2024 is ambiguous"),
        (CLEAN + ",plan,Max\n", "line 4: subject is missing"),
        (CLEAN + "Acme, Inc.,plan,Max,2024\n", "line 4: 5 cells under 4 columns"),
        (CLEAN + 'Acme,plan,"Max\n', "line 4: not valid CSV"),
        (CLEAN.replace("valid_from", "valid_form"), "is it 'valid_from'"),
        (CLEAN.replace("valid_from", "Object"), "two columns are called 'object'"),
        ("subject;predicate;object\nAcme;fee;1.200\n", "1.200 is ambiguous"),
        (CLEAN + "Acme,card,4.11E+15\n", "line 4, object: a spreadsheet rounded"),
        ("name,plan\nAcme,Pro\n", "no header row names subject and predicate"),
        (json.dumps([*ROWS, 7]), "item 3: a row must be an object"),
        (json.dumps(ROWS)[:-9], "cut short"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(memory, load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)
    assert memory.store.tenants() == []


def test_another_column_is_left_out_with_a_warning(load):
    with pytest.warns(GraphmemWarning, match="left out 'notes'"):
        assert load("subject,predicate,object,notes\nAcme,plan,Pro,x\n").added == 1


def test_events_come_from_a_file(memory, load):
    text = "subject,text,when,participants\nAcme,renewed,03/04/2024,Tom; Ann\n"
    load(text, events=True, date_order="dmy")
    assert [(str(e.period), len(e.participants)) for e in memory.events()] == [("3 April 2024", 2)]


@pytest.mark.parametrize("order", [1, -1])
def test_snapshots_become_transitions(memory, load, order):
    months = [("2024-01", "Starter,Tom"), ("2024-02", "Pro,"), ("2024-03", "Starter,")]
    for month, cells in months[::order]:
        load(f"Account,Plan,Owner\nAcme,{cells}\nBolt,Pro,Ann\n", key="account", as_of=month)
    assert moves(memory) == [("Acme", "plan", "Starter", "Pro"), ("Acme", "plan", "Pro", "Starter")]
    assert spans(memory, "owner") == [
        ("Acme", "Tom", "2024-01-01", "2024-02-01"),
        ("Bolt", "Ann", "2024-01-01", None),
    ]


@pytest.mark.parametrize(
    "cell", ["1200.0", '"1,200"', "1 200", "1.20E+03", '"1200,00"', "１２００"]
)
def test_a_number_spelt_another_way_is_no_change(memory, load, cell):
    load("account,seats\nAcme,1200\n", key="account", as_of="2024-01")
    load(f"account,seats\nAcme,{cell}\n", key="account", as_of="2024-02")
    assert [len(f.evidence) for f in memory.facts(everything=True)] == [2]


def test_records_carry_their_own_time_and_may_nest(memory):
    record = {"id": 7, "seen": "2024-05-01", "billing": {"city": "Oslo"}, "tags": ["b", "a"]}
    memory.add_records([record], key="id", time="seen")
    assert [(f.subject, f.predicate, f.object) for f in memory.facts(as_of="2024-05-01")] == [
        ("7", "billing_city", "Oslo"),
        ("7", "tags", "a, b"),
    ]
    assert now(memory, as_of="2024-04-30") == []


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        ([{"id": 1, "a": 1}], {}, "say when the records were true"),
        ([{"id": 1, "a": 1}, {"a": 2}], {"as_of": 2024}, "record 2: id is missing"),
        ([{"id": 1, "a": 1}, {"id": 1, "a": 2}], {"as_of": 2024}, "record 2: an earlier record"),
        ([{"id": 1, "a": [{"b": 1}]}], {"as_of": 2024}, "a is a list of records"),
    ],
)
def test_a_bad_record_is_named(memory, records, options, cause):
    with pytest.raises(InputError, match=cause):
        memory.add_records(records, key="id", **options)
    assert memory.store.tenants() == []
