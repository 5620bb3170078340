"""Writes a small store and its export in today's formats: `python tests/data/stores/make.py`.

Run it when a format is released. The files of a released format are never made again.
"""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from graphmem import Memory
from graphmem.agent import Journal, Notebook, Runbooks, WorkingContext
from graphmem.store.embedded.tables import FORMAT_VERSION

FOLDER = Path(__file__).parent
SAMPLE = FOLDER.parents[2] / "ingest" / "demo.json"
NOW = datetime(2024, 6, 1, 12, tzinfo=UTC)


def fill(memory: Memory) -> None:
    memory.ingest(SAMPLE, user_id="dana")
    memory.forget(user_id="dana", entity="Priya")
    memory.retract(memory.facts(user_id="dana", predicate="allergic_to")[0].id, user_id="dana")

    plan = {"subject": "Acme", "predicate": "plan", "cardinality": "one"}
    owns = {"predicate": "owns", "object": "billing", "cardinality": "one_subject"}
    facts = [
        {**plan, "object": "Starter", "valid_from": "2023"},
        {**plan, "object": "Pro", "valid_from": "2024-02", "predicate": "tier"},
        {**owns, "subject": "Tom", "valid_from": "2022"},
        {**owns, "subject": "Ann", "valid_from": "2023-05"},
    ]
    cited = {"user_id": "crm", "at": NOW, "source": "crm", "metadata": {"region": "north"}}
    memory.add_facts(facts, agent_id="sync", **cited)
    memory.merge_predicates("tier", "plan", user_id="crm")
    memory.add_events([{"subject": "Acme", "text": "renewed", "when": "2024-03-31"}], **cited)

    agent = {"user_id": "eli", "clock": lambda: NOW}
    for week in range(4):
        memory.add("I ordered pad thai today.", user_id="eli", at=NOW - timedelta(weeks=week))
    Notebook(memory, **agent).write("region", "eu-west-1")
    Notebook(memory, **agent).write("region", "eu-north-1")
    Journal(memory, **agent).outcome("region", "succeeded")
    context = WorkingContext(memory, session_id="chat", budget=200, **agent)
    context.blocks.set("persona", "You are terse.")
    for text in ("I keep bees.", "I love Jira.", "I live in Leeds.", "Größe: 東京 🙂") * 2:
        context.add("user", text)
    for version in "123":
        step = {"name": "deploy", "arguments": {"version": version}, "result": "up"}
        Runbooks(memory, **agent).record("release", [step])
    memory.reflect(user_id="eli", now=NOW)


if __name__ == "__main__":
    path = FOLDER / f"format-{FORMAT_VERSION}.db"
    path.unlink(missing_ok=True)
    with Memory(path) as opened:
        fill(opened)
        opened.export(path.with_suffix(".jsonl"))
