import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.memory import killer
from tests.memory.stories import MOVE, graph, homes, long_story

ROOT = Path(__file__).parents[2]


def test_killed_thirty_times_it_loses_nothing_and_ends_the_same(memory, location):
    done = subprocess.run(
        [sys.executable, "-m", killer.__name__],
        input=json.dumps(location),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert memory.add(killer.STORY).known >= int(done.stdout) >= killer.KILLS
    memory.add(killer.STORY, user_id="unbroken")
    assert graph(memory) == graph(memory, "unbroken")
    assert memory.doctor().problems == []


def test_threads_write_and_ask_at_once(memory):
    story = long_story(24)

    def work(share):
        for message in story[share::4]:
            memory.add(message)
            memory.ask("Where do I live?")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    memory.add(story, user_id="alone")
    assert graph(memory) == graph(memory, "alone")


def test_another_process_sees_writes_and_is_seen(memory, location):
    memory.add(MOVE[:2])
    assert memory.ask("Where do I live?").values == ["New York"]
    program = (
        f"from graphmem import Memory; memory = Memory(**{location!r}); "
        f"print(memory.ask('Where do I live?').values); memory.add({MOVE[2:]!r})"
    )
    done = subprocess.run([sys.executable], input=program, capture_output=True, text=True)
    assert done.stdout == "['New York']\n", done.stderr
    assert memory.ask("Where do I live?").values == ["San Francisco"]


def test_no_call_shows_another_tenant(memory):
    memory.add(MOVE, user_id="dana")
    secret = memory.facts(user_id="dana")[0]
    lookalikes = [
        "Dana",
        "dana ",
        "dan_",
        "d%",
        "*",
        "dana\0",
        "' OR ''='",
        '" OR *',
        "dаna",
        "../dana",
    ]
    for user_id in lookalikes:
        memory.add("I live in Oslo.", user_id=user_id, at="2023-01-01", session_id="s1")
        seen = [
            memory.ask("Where did I live before San Francisco?", user_id=user_id).context,
            memory.recall("Ingrid, my sister in Bergen, and ramen", user_id=user_id),
            memory.facts(user_id=user_id, everything=True),
            memory.history("me", "lives_in", user_id=user_id),
            memory.events(user_id=user_id),
            memory.entities(user_id=user_id),
            memory.cypher("MATCH (m:Message {user_id: $user_id}) RETURN m", user_id=user_id),
            memory.to_networkx(user_id=user_id, messages=True).nodes(data=True),
        ]
        assert "Oslo" in repr(seen)
        assert not any(word in repr(seen) for word in ("York", "Francisco", "Ingrid", "ramen"))
        with pytest.warns(UserWarning, match="nothing was erased"):
            memory.forget(user_id=user_id, fact_id=secret.id)
        memory.forget(user_id=user_id, session_id="s1")
        memory.forget(user_id=user_id)
    assert homes(memory, user_id="dana", everything=True) == ["New York", "San Francisco"]
