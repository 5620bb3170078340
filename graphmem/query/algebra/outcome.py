"""What an operation gives, before it is put into words."""

from dataclasses import dataclass, field

from graphmem.model.results import Answer
from graphmem.model.time import Period
from graphmem.query.algebra.findings import Finding


@dataclass
class Outcome:
    findings: list[Finding]  # what it rests on
    lead: str = ""  # what is said before them: "Yes", "About 3 months (94 days)"
    values: list[str] = field(default_factory=list)
    when: Period | None = None
    days: int | None = None
    count: int | None = None
    yes: bool | None = None
    is_worded: bool = False  # whether the lead says it all


def typed_field(result: Outcome | Answer) -> str:
    """The name of the field that holds its point, or nothing where its values do."""
    fields = ("yes", "days", "when", "count")
    return next((name for name in fields if getattr(result, name) is not None), "")
