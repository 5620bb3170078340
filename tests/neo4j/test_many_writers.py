import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.neo4j.samples import contents, story

pytestmark = pytest.mark.neo4j
FRIENDS = ["Amara", "Bertil", "Chiara", "Dmitri"]


def test_four_processes_end_with_what_one_writer_would_give(served, embedded, uri, auth):
    shared = story(24)
    own = {friend: story(8, friend) for friend in FRIENDS}
    command = [sys.executable, str(Path(__file__).with_name("worker.py")), uri]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    options["env"] = os.environ | {"NEO4J_USERNAME": auth[0], "NEO4J_PASSWORD": auth[1]}
    with ExitStack() as stack:
        workers = [stack.enter_context(subprocess.Popen(command, **options)) for _ in FRIENDS]
        assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 4
        for number, (worker, friend) in enumerate(zip(workers, FRIENDS, strict=True)):
            # Each has a quarter of the shared story, and all four race to add its first turn.
            turns = [shared[0], *shared[number::4][:: -1 if number % 2 else 1], shared[-1]]
            work = []
            for turn, private in zip(turns, own[friend], strict=True):
                work += [("shared", turn), (friend, private)]
            print(json.dumps(work), file=worker.stdin, flush=True)
        assert [worker.wait() for worker in workers] == [0] * 4

    for user_id, turns in {"shared": shared, **own}.items():
        embedded.add(turns, user_id=user_id)
        assert contents(served, user_id) == contents(embedded, user_id)
    names = [entity.name for entity in served.entities(user_id="shared")]
    assert names.count("Noor") == 1
    assert not set(FRIENDS) & set(names)
    assert len(served.history("me", "lives_in", user_id="shared").transitions) == 4
    assert served.store.check() == []
