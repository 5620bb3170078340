"""Run as a program: kills an ingest again and again, and checks the memory after each kill.

It loads the models once and forks, since thirty fresh interpreters would take minutes.
"""

import json
import os
import random
import signal
import sys
import tempfile
import time
import traceback

from graphmem import Memory
from graphmem.model.message import Message
from tests.memory.stories import long_story

KILLS = 30
STEP = 3
STORY = long_story(STEP * 4 * KILLS)


def ingest(location, acknowledge):
    with Memory(**location) as memory:
        for start in range(0, len(STORY), STEP):
            if added := memory.add(STORY[start : start + STEP]).message_ids:
                os.write(acknowledge, f"{' '.join(added)}\n".encode())


def kill_once(location, chance):
    """The ids that were acknowledged before the kill."""
    receive, acknowledge = os.pipe()
    child = os.fork()
    if not child:
        try:
            ingest(location, acknowledge)
        except BaseException:
            traceback.print_exc()
        os._exit(0)
    os.close(acknowledge)
    with os.fdopen(receive) as pipe:
        lines = [pipe.readline()]
        start = time.monotonic()
        lines.append(pipe.readline())
        # Somewhere within the next add, however fast this machine is.
        time.sleep(chance.random() * min(time.monotonic() - start, 0.5))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "the ingest ended before it was killed"
        return " ".join([*lines, pipe.read()]).split()


def main():
    location = json.loads(sys.stdin.read())
    location["auth"] = tuple(location["auth"]) if "auth" in location else None
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as warming:
        warming.add(STORY[: 4 * STEP])  # or each child would load the models and word lists
    chance, acknowledged = random.Random(9), set()
    for _ in range(KILLS):
        acknowledged.update(kill_once(location, chance))
        with Memory(**location) as memory:
            assert memory.store.reader("default").get(Message, acknowledged).keys() == acknowledged
    print(len(acknowledged))


if __name__ == "__main__":
    main()
