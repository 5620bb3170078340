import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem.language.tagger import LOWEST_CONFIDENCE, POINTERS, read_frames

CHANGE = "Norwell downgraded from Premium to Starter last month."
TEXTS = [CHANGE, "I live in Tartu and work at Bolt.", "thanks!", "teo owns billing now"]


def spans_of(frame):
    return {part: v for part in POINTERS if isinstance(v := getattr(frame, part), tuple)}


def said(text, floor=0.5):
    """Each frame's parts, with spans as their words."""
    return [
        vars(frame) | {part: text[slice(*span)] for part, span in spans_of(frame).items()}
        for frame in read_frames([text])[0]
        if frame.confidence >= floor
    ]


def test_a_change_is_read_with_all_its_parts():
    [frame] = said(CHANGE)
    parts = ("subject", "kind", "value", "phase", "modality", "previous", "time")
    expected = ["Norwell", "plan", "Starter", "begins", "asserted", "Premium", "last month"]
    assert [frame[part] for part in parts] == expected


@pytest.mark.parametrize(
    "text", ["", " \n", "Thanks, that helps!", "Who owns billing?", "Pretend I live in Rome."]
)
def test_what_states_nothing_has_no_frame(text):
    assert said(text) == []


def test_a_result_depends_on_neither_the_batch_nor_the_thread():
    alone = [read_frames([text])[0] for text in TEXTS]
    assert any(alone)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_frames, [TEXTS] * 8)) == [alone] * 8


def test_a_long_text_is_read_to_its_end():
    text = "What a lovely day it is, don't you think? " * 40 + "\n🙂 I live in Tartu."
    assert [(frame["kind"], frame["value"]) for frame in said(text)] == [("lives_in", "Tartu")]


@pytest.mark.parametrize(
    "odd", ["\ud83d", "\x00", "[SEP] [CLS]", "İ̇ é", "東京に住んでいます", "x" * 2000, "!?" * 600]
)
def test_spans_are_whole_words_whatever_else_the_text_holds(odd):
    text = f"I live in Tartu. {odd} Zoë's rent is €1,250 now."
    [frames] = read_frames([text])
    assert frames
    for frame in frames:
        assert LOWEST_CONFIDENCE <= frame.confidence <= 1
        for start, end in spans_of(frame).values():
            assert 0 <= start < end <= len(text)
            assert not re.search(r"\w", text[start - 1 : start] + text[end : end + 1])
