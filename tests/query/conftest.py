import pytest

from graphmem import Memory

FACTS = [
    ("Acme", "plan", "Starter", "2024-01-10", None, "one"),
    ("Acme", "plan", "Pro", "2024-09", None, "one"),
    ("Acme", "seats", 12, "2024-01-10", None, "one"),
    ("Acme", "seats", 30, "2024-09", None, "one"),
    ("Acme", "owner", "Tom", "2024-01-10", None, "one"),
    ("Acme", "owner", "Ines", "2024-10-01", None, "one"),
    ("Acme", "renewal", "2025-06-30", "2024-07-01", None, "one"),
    ("Birch", "seats", 12, "2023-05", None, "one"),
    ("Birch", "owner", "Ines", "2023-05", None, "one"),
    ("Tom", "reports_to", "Ada", "2020", "2024-08-01", None),
    ("Tom", "reports_to", "Bo", "2024-08-01", None, None),
    ("Ines", "reports_to", "Ada", "2023", None, None),
    ("Ada", "office", "Oslo", "2019", None, "one"),
    ("Bo", "office", "Lima", "2024-11-01", None, "one"),
]
FIELDS = ("subject", "predicate", "object", "valid_from", "valid_to", "cardinality")
EVENTS = [
    {"subject": "Acme", "text": "renewed its contract", "when": "2024-03-31"},
    {"subject": "Acme", "text": "reported an outage", "when": "2024-08-20"},
    {"subject": "Acme", "text": "reported an outage", "when": "2024-12-02"},
]


@pytest.fixture
def crm(location):
    with Memory(**location) as memory:
        memory.add_facts([dict(zip(FIELDS, row, strict=True)) for row in FACTS], at="2025-02-01")
        memory.add_events(EVENTS, at="2025-02-01")
        yield memory
