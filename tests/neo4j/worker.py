"""One writer process. It says when it is ready, and begins when it is sent its work."""

import json
import sys

from graphmem import Memory

if __name__ == "__main__":
    with Memory(sys.argv[1]) as memory:
        memory.add("I live in Leeds.", at="2020-01-01T00:00:00Z", user_id="warming up")
        print("ready", flush=True)
        for user_id, message in json.loads(sys.stdin.readline()):
            memory.add(message, user_id=user_id)
