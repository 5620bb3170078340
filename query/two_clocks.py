"""What was true on a day (`as_of`), and what the memory had been told by a day (`known_at`)."""

from tempfile import TemporaryDirectory

from graphmem import Memory

with TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
    memory.add("I live in Leeds.", at="2023-01-10T09:00:00Z")
    memory.add("I moved to Porto on 3 March.", at="2023-09-01T09:00:00Z")  # told half a year late

    for known_at in ("2023-06-01", "2023-12-01"):
        homes = memory.facts(predicate="lives_in", as_of="2023-05-01", known_at=known_at)
        print(f"Home on 2023-05-01, as known on {known_at}:", [fact.object for fact in homes])
