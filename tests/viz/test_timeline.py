"""What a timeline holds, and how it is drawn without a browser."""

import sys
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest

from graphmem import GraphmemError, InputError, Period
from graphmem.viz import Timeline, vega
from graphmem.viz.lanes import wall_clock
from graphmem.viz.timeline import page_data
from tests.viz.stories import MARKUP, crowded, day, event, fact, tell


def values(timeline, kind="fact"):
    return [row["value"] for row in timeline.rows if row["kind"] == kind]


def table(timeline, name):
    return next(data["values"] for data in timeline.to_vega()["data"] if data["name"] == name)


def test_the_rows_tell_the_story(memory):
    tell(memory)
    rows = memory.timeline().rows
    move = next(row for row in rows if row["previous"] == "New York")
    assert (move["kind"], move["value"]) == ("transition", "San Francisco")
    assert (move["when"], move["speaker"]) == ("3 to 9 July 2023", "Dana")
    assert move["quote"] == "I moved to San Francisco last week."
    assert move["start"] == datetime(2023, 7, 3, 7, tzinfo=UTC)
    status = {row["value"]: row["status"] for row in rows}
    assert (status["Initech"], status["Globex"]) == ("corrected", "valid")
    assert status["ran a marathon"] == "happened"
    assert len({tuple(row) for row in rows}) == 1
    assert [row["start"] for row in rows] == sorted(row["start"] for row in rows)
    assert values(memory.timeline(entity="Chicago")) == ["Chicago", "Seattle"]
    assert memory.timeline(user_id="someone else").rows == []


@pytest.mark.parametrize(
    ("narrowing", "expected"),
    [
        ({"entity": "Noor"}, {"Noor", "Chicago", "Seattle"}),
        ({"entity": "new york"}, {"New York", "San Francisco"}),
        ({"until": "2023-01-10"}, {"New York", "Noor", "Chicago"}),
        ({"since": "2023-07-02", "until": "2023-07-02"}, {"New York", "Noor", "Seattle"}),
        ({"since": "2023-07-03", "until": "2023-07-03"}, {"San Francisco", "Noor", "Seattle"}),
        ({"since": "2030-01-01T00:00Z"}, {"San Francisco", "Noor", "Seattle", "Globex"}),
    ],
)
def test_narrowing(dana, narrowing, expected):
    timeline = dana.timeline(**narrowing)
    assert set(values(timeline)) == expected
    assert expected <= {mark["label"] for mark in table(timeline, "marks")}


def test_a_transition_is_kept_with_the_period_in_which_it_happened(dana):
    assert values(dana.timeline(since="2023-07-03"), "transition") == ["San Francisco"]
    assert values(dana.timeline(since="2023-07-10"), "transition") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"since": "2024-01-01", "until": "2023-01-01"}, "is after until"),
        ({"since": "last spring"}, "since is 'last spring'"),
        ({"entity": " "}, "name or id"),
    ],
)
def test_bad_arguments(dana, arguments, cause):
    with pytest.raises(InputError, match=cause):
        dana.timeline(**arguments)


def test_each_kind_of_claim_looks_different():
    march = Period.of_days(day(59).date(), day(89).date(), UTC, "month")
    timeline = Timeline(
        facts=[
            fact("Ana", "a", "roughly begun", 59, began=march),
            fact("Ana", "b", "over at some time", 10, 50),
            fact("Ana", "c", "disputed", 10, status="disputed"),
            fact("Ana", "d", "planned", 10, 10, modality="planned"),
            fact("Ana", "e", "corrected", 10, 10, status="corrected"),
        ],
        events=[event("Ana", "dated", 5), event("Ana", "undated", 6, dated=False)],
    )
    marks = {mark["label"]: mark for mark in table(timeline, "marks")}
    rough, over = marks["roughly begun"], marks.pop("over at some time")
    assert len({mark["look"] for mark in marks.values()}) == len(marks) == 6
    assert (rough["no_start"], rough["sure"]) == (False, (wall_clock(march.end), None))
    assert (over["no_start"], over["sure"]) == (True, (wall_clock(day(10)),) * 2)


def test_a_crowded_picture_puts_changes_first_and_accounts_for_the_rest():
    timeline = crowded()
    lanes, marks = table(timeline, "lanes"), table(timeline, "marks")
    assert (lanes[0]["heading"], lanes[0]["title"]) == ("Ana", "budget")
    assert [note["text"][:40] for note in table(timeline, "notes")] == [
        "Left out: 21 lesser lanes with 21 items.",
        "Left out: 1 item before 24 December 2022",
    ]
    more = sum(int(lane["more"].split()[1]) for lane in lanes if lane["more"])
    assert len(marks) + more + 21 + 1 == len(timeline.facts) + len(timeline.events)


def test_a_page_too_full_keeps_the_best_of_every_lane(monkeypatch):
    monkeypatch.setattr("graphmem.viz.timeline._MOST_MARKS_ON_A_PAGE", 50)
    data = page_data(crowded())
    lanes = {(item["subject"], item["predicate"]) for item in data["items"]}
    assert (len(lanes), len(data["items"])) == (35, 50)
    assert data["omitted"] == len(crowded().facts) + len(crowded().events) - 50


def test_the_terminal_picture(dana, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    lines = str(dana.timeline()).splitlines()
    old, new = lines[lines.index("Dana: lives in") + 1 :][:2]
    assert old.startswith("  New York")
    assert new.startswith("  ↳ San Francisco")
    assert new.endswith("▶ since 3 to 9 Jul 2023")
    assert old.rindex("█") <= new.index("█")


def test_pictures_hold_any_text(tmp_path):
    timeline = Timeline(facts=[fact("\x1b[2JAna", "likes", f"\x00\u202e{MARKUP}"[:50], 1)])
    assert not set(str(timeline)) & set("\x1b\x00\u202e")
    assert timeline.save(tmp_path / "t.PNG").read_bytes().startswith(b"\x89PNG")
    drawn = ElementTree.parse(timeline.save(tmp_path / "t.svg")).getroot()
    assert "</script><img" in "".join(drawn.itertext())


def test_far_dates_are_drawn():
    timeline = Timeline(facts=[fact("Ana", "likes", "tea", 1)])
    for year in (100, 9000):
        far = Period.day_of(datetime(year, 1, 1, tzinfo=UTC))
        timeline.events.append(event("Ana", "met Bo", 1, period=far))
    assert "met Bo" in str(timeline)
    assert "met Bo" in vega.to_svg(timeline.to_vega())


@pytest.mark.parametrize(("name", "cause"), [("t.pdf", "must end in"), ("no/t.svg", "cannot be")])
def test_a_bad_destination(dana, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        dana.timeline().save(tmp_path / name)


def test_nothing_to_draw_says_what_to_do(dana):
    assert "graphmem ingest" in str(dana.timeline(user_id="new"))
    assert "graphmem ingest" in vega.to_svg(dana.timeline(user_id="new").to_vega())
    assert "memory.entities()" in str(dana.timeline(entity="Nobody"))


def test_without_the_extra_there_is_all_but_the_static_picture(dana, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    timeline = dana.timeline()
    assert timeline._repr_mimebundle_().keys() == {"text/plain", "text/html"}
    with pytest.raises(GraphmemError, match="pip install 'vl-convert-python<2'"):
        timeline.save(tmp_path / "t.png")
    assert list(tmp_path.iterdir()) == []
    assert "San Francisco" in timeline.save(tmp_path / "t.html").read_text(encoding="utf-8")


def test_a_doubtful_fact_says_so_and_gives_way():
    facts = [fact("Ana", "likes", "tar", 1, confidence=0.4), fact("Ana", "likes", "tea", 2)]
    timeline = Timeline(facts=facts)
    assert [mark["label"] for mark in table(timeline, "marks")] == ["tea", "tar (?)"]
    assert "tar (?)" in str(timeline)


def test_a_narrowed_page_holds_no_earlier_belief_from_outside(dana):
    def earlier(**narrowing):
        items = page_data(dana.timeline(user_id="work", **narrowing))["items"]
        return {item["value"] for item in items if "until" in item}

    assert earlier(entity="Ann") == set()
    assert earlier(entity="Pro") == set()
    assert earlier(entity="Starter") == {"Starter", "Max"}
    assert earlier(since="2024-05-01") == {"Starter", "Max", "billing", "Dartmouth"}
    assert earlier(until="2024-01-12") == {"Starter"}
