"""Whatever a file holds, it is read or refused in one line."""

import io
import json
import random
import zipfile
from collections import Counter
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.errors import InputError
from graphmem.ingest import json_reader
from graphmem.ingest.files import read_messages
from graphmem.ingest.spool import Scratch, Spool
from graphmem.ingest.stamps import parse_stamp
from graphmem.model.message import Message

FOLDER = Path(__file__).parents[2] / "ingest"
SAMPLES = sorted(
    p for p in FOLDER.glob("*.*") if p.suffix not in (".py", ".md") and p.stem != "demo"
)
ROUNDS = 150
ODD_VALUES = [None, "", " ", 0, -1, 1e400, 10**30, True, [], {}, [None], [[]], {"a": {}}, "\ud800"]
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")


def check(content):
    clock = datetime(2030, 1, 1, tzinfo=UTC)
    try:
        for message in read_messages(io.BytesIO(content), clock=clock, skipped=Counter()):
            assert message.content
            assert Message.model_validate_json(message.model_dump_json()) == message
    except InputError as error:
        assert str(error).startswith("the stream")
        assert "\n" not in str(error)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_damaged_bytes(sample):
    dice = random.Random(sample.name)
    for _ in range(ROUNDS):
        content = bytearray(sample.read_bytes())
        for _ in range(dice.randint(1, 4)):
            at, size = dice.randrange(len(content)), dice.choice([1, 1, 5, 40])
            filler = [b"", dice.randbytes(size), bytes(dice.choices(b'0123:/,"[]{}\n -', k=size))]
            content[at : at + size] = dice.choice(filler)
        check(bytes(content))


def mutated(value, dice):
    if dice.random() < 0.03:
        return dice.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: mutated(item, dice) for key, item in value.items() if dice.random() > 0.02}
    return [mutated(item, dice) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    "sample", [p for p in SAMPLES if p.suffix in (".json", ".zip")], ids=lambda path: path.name
)
def test_values_of_the_wrong_kind(sample):
    dice = random.Random(sample.name)
    for _ in range(ROUNDS):
        if sample.suffix == ".json":
            check(json.dumps(mutated(json.loads(sample.read_bytes()), dice)).encode())
            continue
        packed = io.BytesIO()
        with zipfile.ZipFile(sample) as source, zipfile.ZipFile(packed, "w") as archive:
            for name in source.namelist():
                archive.writestr(name, json.dumps(mutated(json.loads(source.read(name)), dice)))
        check(packed.getvalue())


def unspooled(value):
    if isinstance(value, dict):
        return {key: unspooled(item) for key, item in value.items()}
    return [unspooled(item) for item in value] if isinstance(value, list | Spool) else value


@seeded
@given(
    st.recursive(
        st.none() | st.booleans() | st.floats(allow_nan=False) | st.text(max_size=60),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=5), inner),
        max_leaves=30,
    ),
    st.sampled_from([None, 2]),
)
def test_json_read_in_windows_is_the_same_json(value, indent):
    text = io.StringIO(json.dumps(value, indent=indent))
    with patch.object(json_reader, "WINDOW", 32), closing(Scratch()) as scratch:
        values = json_reader.JsonReader(text, "text", scratch).values()
        assert [unspooled(found) for found, _ in values] == [value]


@seeded
@given(
    st.lists(st.sampled_from([*"0123/-.:, +TZ", "2023", "12", "31", "May", "pm", "UTC"])).map(
        "".join
    )
    | st.floats()
    | st.integers()
)
def test_any_timestamp_is_read_or_refused(stamp):
    try:
        assert isinstance(parse_stamp(stamp, place="here"), date)
    except InputError as error:
        assert str(error).startswith("here: ")


@seeded
@given(
    st.datetimes(datetime(1975, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%d/%m/%y %H:%M", "%Y.%m.%d %I:%M %p", "%H:%M %d-%m-%Y", "%b %d, %Y %I:%M%p"]),
)
def test_a_written_time_reads_back(moment, layout):
    expected = moment.replace(second=0, microsecond=0)
    assert parse_stamp(moment.strftime(layout), "dmy", place="here") == expected
