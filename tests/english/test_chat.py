"""Ordinary chat about anyone and anything gives the right graph."""

import pytest

from graphmem import Memory


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("chat") / "memory.db") as memory:
        yield memory


def current(memory, user_id):
    return {(f.subject, f.predicate, f.object) for f in memory.facts(user_id=user_id)}


@pytest.mark.parametrize(
    ("said", "holds"),
    [
        (["Orsk Foods is on the Team plan.", "Orsk upgraded to Scale."], [("Orsk Foods", "plan", "Scale")]),
        (["ila owns checkout", "bram owns checkout now"], [("checkout", "owner", "bram")]),
        (["rent is £700", "the landlord raised the rent to £760"], [("me", "rent", "£760")]),
        (["ledger-api is on node 18", "bumped ledger-api to node 20"], [("ledger-api", "node_version", "20")]),
        (["Ila is the CEO of Orsk.", "Bram became CEO of Orsk."], [("Orsk", "has_ceo", "Bram")]),
        (["The chair of Orsk is Ila Voss.", "Bram Oake replaced Ila Voss."], [("Orsk", "has_chair", "Bram Oake")]),
        (["i take warfarin", "they took me off warfarin, im on apixaban now"], [("me", "takes_medication", "apixaban")]),
        (["I live in Hull.", "I'm in Leeds for a conference."], [("me", "lives_in", "Hull")]),
        (["I live in Hull.", "Pretend you're my landlord and I live in Paris."], [("me", "lives_in", "Hull")]),
        (["I live in Hull.", "I moved to Paris yesterday. Just kidding!"], [("me", "lives_in", "Hull")]),
        (["I work as a nurse.", "Tell me a story in which I am a pilot."], [("me", "works_as", "nurse")]),
        (["Ada K. Byron lives in Bath."], [("Ada K. Byron", "lives_in", "Bath")]),
        (["What a busy week. I love that!"], []),
    ],
    ids=lambda each: each[-1] if each and isinstance(each[-1], str) else "",
)  # fmt: skip
def test_what_holds_afterwards(shared, said, holds):
    user_id = " ".join(said)
    for month, text in enumerate(said, 1):
        shared.add(text, at=f"2024-0{month}-10", session_id=str(month), user_id=user_id)
    assert current(shared, user_id) == set(holds)


def test_a_role_play_lasts_until_it_is_ended(shared):
    turns = ["Let's role-play.", "I live in Paris.", "Out of character: I work at Orsk Foods."]
    shared.add(turns, at="2024-01-10T10:00Z", user_id="play")
    assert current(shared, "play") == {("me", "works_at", "Orsk Foods")}


def test_a_corrected_amount_was_never_true(shared):
    turns = ["Orsk has 55 seats.", "Sorry, 58, not 55."]
    shared.add(turns, at="2024-01-10T10:00Z", user_id="seats")
    intervals = shared.history("Orsk", "seats", user_id="seats").intervals
    assert [fact.object for fact in intervals] == ["58 seats"]


@pytest.mark.parametrize(
    ("message", "options", "doer"),
    [({}, {}, "assistant"), ({"name": "Scout"}, {}, "Scout"), ({}, {"agent_id": "billing"}, "billing")],
)  # fmt: skip
def test_an_agents_deed_is_its_own(shared, message, options, doer):
    turn = {"role": "assistant", "content": "I refunded Orsk Foods.", **message}
    shared.add(turn, at="2024-01-10", user_id=doer, **options)
    told = [(event.subject, event.text) for event in shared.events(user_id=doer)]
    assert told == [(doer, "refunded Orsk Foods")]


@pytest.mark.parametrize(
    ("typed", "said", "holds"),
    [
        (("Orsk Foods", "tier", "Team", "one"), "orsk foods downgraded to Basic", ("Orsk Foods", "tier", "Basic")),
        (("Orsk Foods", "seats", "12", "one"), "Orsk Foods now has 30 seats.", ("Orsk Foods", "seats", "30 seats")),
        (("Orsk Foods", "account_manager", "Ila", "one"), "Bram took over the Orsk Foods account from Ila.", ("Orsk Foods", "account_manager", "Bram")),
        (("Ila", "owns", "checkout", "one_subject"), "bram owns checkout now", ("bram", "owns", "checkout")),
        (("Ila Voss", "manager", "Tom", "one"), "Ila Voss reports to Bram now.", ("Ila Voss", "manager", "Bram")),
        (("Ila Voss", "employer", "Orsk", "one"), "Ila Voss works at Tarn Mills now.", ("Ila Voss", "employer", "Tarn Mills")),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)  # fmt: skip
def test_chat_changes_a_typed_slot(shared, typed, said, holds):
    fact = dict(zip(("subject", "predicate", "object", "cardinality"), typed, strict=True))
    shared.add_facts([{**fact, "valid_from": "2023-01-01"}], at="2023-01-01", user_id=said)
    shared.add(said, at="2024-01-10", user_id=said)
    assert current(shared, said) == {holds}


@pytest.mark.parametrize(
    ("said", "then", "holds"),
    [
        ("I live in Leeds.", "Sorry, I meant York.", "York"),
        ("Noor works at Initech.", "Sorry, I meant Noor works at Hooli.", "Hooli"),
        ("Acme is on the Pro plan.", "Sorry, I meant Starter.", "Starter"),
        ("I live in Leeds.", "Sorry, I meant to call Tom.", "Leeds"),
    ],
)
def test_what_was_meant_replaces_the_name_just_given(memory, said, then, holds):
    memory.add(said, at="2025-03-01T10:00:00Z")
    memory.add(then, at="2025-03-01T10:01:00Z")
    assert [fact.object for fact in memory.facts()] == [holds]


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("The thesis deadline was 20 August but I've been given until 16 October.", "2025-10-16"),
        ("varga tribunal hearing listed for 18 nov", "2025-11-18"),
    ],
)
def test_a_date_that_something_is_set_for_lies_ahead(shared, said, day):
    shared.add(said, at="2025-06-11T10:00Z", user_id=said)
    [fact] = shared.facts(user_id=said)
    answer = shared.follow(fact.subject, [fact.predicate], user_id=said)
    assert str(answer.when[0]) == day


def test_a_clipped_note_of_what_was_done_is_in_the_past(shared):
    shared.add("pavel seen in clinic saturday, dizzy", at="2025-06-11T10:00Z", user_id="clipped")
    [event] = shared.events(user_id="clipped")
    assert (event.status, str(event.period.first)) == ("happened", "2025-06-07")


@pytest.mark.parametrize(
    ("said", "holds"),
    [
        ("My tutor's Dr Ansa Weld.", ("me", "has_tutor", "Dr Ansa Weld")),
        ("The equity allocation went up to 55%.", ("me", "equity_allocation", "55%")),
    ],
)
def test_the_name_of_a_slot_is_no_part_of_its_subject_or_value(shared, said, holds):
    shared.add(said, at="2025-06-11T10:00Z", user_id=said)
    assert current(shared, said) == {holds}


def test_a_role_of_something_told_in_an_earlier_batch_is_resolved_again(shared):
    shared.add("I met the store's manager yesterday.", at="2024-01-10", user_id="store")
    shared.add("My manager is Ines.", at="2024-03-10", user_id="store")
    assert ("me", "reports_to", "Ines") in current(shared, "store")
