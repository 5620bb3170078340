"""Ask a question about the past, and see how the answer was reached."""

from tempfile import TemporaryDirectory

from graphmem import Memory

with TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
    memory.add("I live in New York.", at="2023-01-10T09:00:00-05:00")
    memory.add("I moved to San Francisco last week.", at="2023-07-15T13:00:00-07:00")

    answer = memory.ask("Where did I live before San Francisco?")
    print("Answer:", answer.values)
    for step in answer.plan.steps:
        print("Step:", step)
    for evidence in answer.evidence:
        print(f"Evidence: {evidence.said_at:%Y-%m-%d} {evidence.quote}")
    for cypher, params in answer.plan.queries:  # the plan's own queries can be run again
        print("Rows:", len(memory.cypher(cypher, params)))
