import warnings
from datetime import UTC, date, datetime, timedelta

import pytest
from pydantic import BaseModel

from graphmem.errors import GraphmemWarning, InputError
from graphmem.ingest import limits
from graphmem.ingest.normalise import to_messages

CLOCK = datetime(2030, 1, 1, 12, tzinfo=UTC)
pytestmark = pytest.mark.filterwarnings("error::graphmem.errors.GraphmemWarning")


def messages(raw, *, clock=CLOCK, **options):
    return to_messages(raw, clock=clock, **options)


def said_at(stamp, **options):
    return messages({"content": "Hi", "timestamp": stamp}, **options)[0].said_at.isoformat()


class SdkMessage(BaseModel):
    role: str
    content: str


@pytest.mark.parametrize(
    ("raw", "role", "name"),
    [
        ("Hi", "user", None),
        ({"Role": "HUMAN", "Text": " Hi\r\n"}, "user", None),
        ({"from": "gpt", "value": "Hi"}, "assistant", None),
        ({"speaker": "Dana", "message": "Hi"}, "user", "Dana"),
        ({"role": "user", "name": "Ai", "content": "Hi"}, "user", "Ai"),
        ({"type": "ai", "data": {"content": "Hi"}}, "assistant", None),
        (
            {"role": "model", "parts": [{"text": "Hm", "thought": True}, {"text": "Hi"}]},
            "assistant",
            None,
        ),
        ({"author": {"name": "Dana"}, "body": "Hi"}, "user", "Dana"),
        ({"content": [{"type": "image_url"}, {"type": "input_text", "text": "Hi"}]}, "user", None),
        ([("assistant", "Hi")], "assistant", None),
        (SdkMessage(role="assistant", content="Hi"), "assistant", None),
        ({"messages": [{"role": "system", "content": "Be brief"}, "H\x00i"]}, "user", None),
    ],
)
def test_spellings_of_a_message(raw, role, name):
    assert [(m.role, m.name, m.content) for m in messages(raw)] == [(role, name, "Hi")]


def test_tool_traffic_is_left_out():
    assert not messages(
        [
            {"role": "assistant", "tool_calls": [{"id": "1"}]},
            {"role": "tool", "content": {"rows": 3}},
            {"role": "user", "content": [{"type": "tool_result", "content": "I live in Denver"}]},
            {"type": "function_call", "name": "forecast"},
        ]
    )


def test_lone_surrogates_are_replaced_and_pairs_joined():
    assert messages("a\ud83d b\ud83d\ude00")[0].content == "a\ufffd b😀"


@pytest.mark.parametrize(
    "stamp",
    [
        "2023-01-15T15:00:00Z",
        1673794800,
        1673794800000,
        "1673794800.000000",
        1673794800 * 10**9,
        "Sun, 15 Jan 2023 15:00:00 +0000",
        "Sun Jan 15 15:00:00 UTC 2023",
        "January 15th, 2023 at 3pm",
        "3:00 pm on 15 January, 2023",
        "2023/01/15 (Sun) 15:00",
        "15.01.2023 15:00",
        "1/15/23, 3:00\u202fp. m.",
        "15. Januar 2023, 15:00 Uhr",
        "20230115T150000Z",
        "2023年1月15日 下午3:00",
        44941.625,
        datetime(2023, 1, 15, 15),
    ],
)
def test_spellings_of_a_time(stamp):
    assert said_at(stamp, timezone="UTC") == "2023-01-15T15:00:00+00:00"


@pytest.mark.parametrize(
    ("stamp", "zone", "expected"),
    [
        ("2023-07-15 10:00", "america/new_york", "2023-07-15T10:00:00-04:00"),
        ("2023-01-15 10:00", "America/New_York", "2023-01-15T10:00:00-05:00"),
        ("2023-07-15", "+05:30", "2023-07-15T00:00:00+05:30"),
        (1689440400, "UTC-7", "2023-07-15T10:00:00-07:00"),
        ("2023-07-15T10:00+02:00", "-07:00", "2023-07-15T10:00:00+02:00"),
        ("Sat Jul 15 2023 10:00:00 GMT-0700 (PDT)", None, "2023-07-15T10:00:00-07:00"),
        ("7/15/2023 12:05 AM PDT", None, "2023-07-15T00:05:00-07:00"),
        (date(2023, 7, 15), None, "2023-07-15T00:00:00+00:00"),
    ],
)
def test_zones(stamp, zone, expected):
    assert said_at(stamp, timezone=zone) == expected


def test_a_missing_zone_is_reported_once():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        messages([{"content": "Hi", "time": f"2023-01-10 1{n}:00"} for n in range(3)])
    assert [warning.category for warning in caught] == [GraphmemWarning]
    assert "--timezone" in str(caught[0].message)


def test_own_time_then_at_then_stated_date_then_clock():
    text = "Today is 2023-03-03."
    assert messages({"content": text, "at": "2023-01-01"}, at="2023-02-02")[0].said_at.month == 1
    assert messages(text, at="2023-02-02")[0].said_at.month == 2
    assert messages(text)[0].said_at.month == 3
    assert messages("Hi")[0].said_at == CLOCK


def test_a_stated_date_dates_its_own_conversation_in_order():
    turns = [
        "Hi",
        "Today is 2023-01-10.",
        "Ok",
        "Today is 2023-01-10.",
        "Today is 2023-07-15.",
        "Ok",
    ]
    *found, other = messages([*turns, {"content": "Hi", "session_id": "other"}])
    assert [m.said_at.month for m in found] == [1, 1, 1, 1, 7, 7]
    assert [m.said_at.microsecond for m in found] == [0, 1, 2, 3, 0, 1]
    assert other.said_at == CLOCK
    assert found[0].id == messages("Hi")[0].id


def test_a_system_prompt_can_state_the_date():
    found = messages([{"role": "system", "content": "Today is 2023-01-10."}, "Hi"])
    assert [m.said_at.date() for m in found] == [date(2023, 1, 10)]


def test_identity():
    def one(**options):
        return messages("Hi", **options)[0].id

    assert one() == one(clock=CLOCK + timedelta(days=1))
    assert one(at="2023-01-10T10:00-05:00") == one(at="2023-01-10T15:00Z")
    assert len({one(), one(at="2023-01-10"), one(at="2023-01-11"), one(session_id="s")}) == 4
    first, _, again = messages(["Hi", "Hello", "Hi"], at="2023-01-10")
    assert first.id != again.id
    assert again.id == messages(["Hi", "Hi"], at="2023-01-10")[1].id


def test_position_orders_messages_with_one_time():
    raw = [{"content": str(n), "ts": 1673362800, "session": s} for n, s in enumerate("aaba")]
    assert [(m.position, m.recorded_at) for m in messages(raw)] == [
        (n, CLOCK) for n in (0, 1, 0, 2)
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (7, "expected a message"),
        ({"role": "user"}, 'no "content"'),
        ({"role": "wizard", "content": "Hi"}, "role is 'wizard'"),
        ({"content": 7}, "must be text"),
        ({"content": "Hi", "name": ["Dana"]}, "name must be text"),
        ({"content": "Hi", "timestamp": "yesterday"}, "cannot read the time 'yesterday'"),
        ({"content": "Hi", "timestamp": "May 2023"}, "cannot read the time"),
        ({"content": "Hi", "timestamp": "2023-02-30"}, "not a date"),
        ({"content": "Hi", "timestamp": "1.67E+09"}, "rounded by a spreadsheet"),
        ({"content": "Hi", "timestamp": 12}, "cannot read the time 12"),
        ({"content": "Hi", "timestamp": "03/04/2023"}, "ambiguous"),
        ({"content": "x" * (limits.MESSAGE_CHARACTERS + 1)}, "over the limit"),
    ],
)
def test_a_bad_message_is_named(bad, cause):
    with pytest.raises(InputError, match=f"^message 2: .*{cause}"):
        messages(["Fine", bad])


@pytest.mark.parametrize(
    "options", [{"timezone": "Mars/Olympus"}, {"timezone": "../x"}, {"at": "soon"}, {"at": []}]
)
def test_bad_options(options):
    with pytest.raises(InputError):
        messages("Hi", **options)
