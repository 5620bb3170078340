"""What a tenant's node holds."""

from typing import Self

from pydantic import BaseModel


class TenantState(BaseModel):
    """It outlives `drop`, emptied and nameless, so that a version never repeats."""

    generation: int = 0
    sequence: int = 0
    counts: dict[str, int] = {}  # of records, by table
    # By table, the sum of the sequence numbers at which its records were last written.
    written: dict[str, int] = {}
    total_terms: int = 0
    vectors: int = 0
    indexed: bool = False  # whether its vectors are in the vector index
    dropping: bool = False  # a drop has begun, and must be finished before any other write
    stepping: str = ""  # a token of the work in steps that has the tenant to itself

    def stamp(self, table: str) -> tuple[int, int]:
        """It changes with every write to the table, and never repeats unless that is empty."""
        return self.counts.get(table, 0), self.written.get(table, 0)

    @classmethod
    def parse(cls, stored: str | None) -> Self:
        return cls.model_validate_json(stored) if stored else cls()
