import itertools

import pytest

from graphmem import Memory


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    """Asks a question on 30 June 2023 of a new tenant who said each "MM-DD text" that year."""
    tenants = itertools.count()
    with Memory(tmp_path_factory.mktemp("told") / "db") as memory:

        def ask(question, *turns, **options):
            user_id = f"user{next(tenants)}"
            for turn in turns:
                day = f"2023-{turn[:5]}"
                memory.add(turn[6:], at=day, session_id=day, user_id=user_id)
            return memory.ask(question, user_id=user_id, now="2023-06-30", **options)

        yield ask
