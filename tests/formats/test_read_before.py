"""What format 1's readers stored is known again, though today's read it a little differently.

read_in_format_1.jsonl is an export by that release, with a user for each of these files.
"""

import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*time zone:graphmem.GraphmemWarning")
HERE = Path(__file__).parent
FILES = {
    "android.txt": "25/03/2024, 21:15 - Ana: Rent is 950.00 (with bills)\n25/03/2024, 21:16 - Ben: That is a lot of money.\n",
    "ios.txt": "\u200e[25/03/2024, 21:15:00] Ana: Our new flat \u200eimage omitted\n[25/03/2024, 21:16:00] Ben: What a view that is.\n",
    "notes.md": "Ana: I live in Leeds now.\n\n## Later\n\nBen: I work at Pellam.\n",
    "agent.json": json.dumps([{"role": "assistant", "agent_id": "billing", "content": "Refunded.", "timestamp": "2024-03-25T21:15Z"}]),
}  # fmt: skip


def test_only_what_was_left_out_is_added(memory, save):
    memory.import_(HERE / "read_in_format_1.jsonl")
    paths = [save(text, name) for name, text in FILES.items()]
    paths += [HERE / "faults" / name for name in ("messenger.json", "discord_notice.json")]
    added = {
        path.name: [
            memory.get(each, user_id=path.name).content
            for each in memory.ingest(path, user_id=path.name, at="2024-03-25").message_ids
        ]
        for path in paths
    }
    assert {name: texts for name, texts in added.items() if texts} == {
        "android.txt": ["Rent is 950.00 (with bills)"],
        "ios.txt": ["Our new flat"],
    }
    [turn] = json.loads(FILES["agent.json"])
    assert memory.add(turn, user_id="added").added == 0
    assert memory.ingest(HERE / "faults" / "messenger.json", user_id="forgot").added == 0


def test_two_agents_may_say_the_same_at_once(memory, save):
    [turn] = json.loads(FILES["agent.json"])
    for agent in ("billing", "support"):
        assert memory.ingest(save([turn | {"agent_id": agent}])).added == 1
        assert memory.add(turn | {"agent_id": agent}, user_id="added").added == 1
