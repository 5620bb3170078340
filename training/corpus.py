"""Reading the labelled text that labels.md describes. Run on files, it lists their faults."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Span = tuple[int, int]

HELD_OUT = (
    "threads_??[27].txt"  # the tagger never learns these, so that its errors can be fitted to
)

GENERAL_KINDS = (
    "owner role relative plan status version price count date dose location uses setting relation "
    "unknown alias event has_pet"
)
PERSONAL_KINDS = (
    "lives_in works_at works_as works_on reports_to member_of has_partner lives_with studies_at "
    "studies drives uses_phone uses_computer follows_diet owns has_hobby speaks allergic_to "
    "subscribes_to banks_with takes_medication has_condition based_in comes_from born_in likes "
    "dislikes prefers"
)
KINDS = (*GENERAL_KINDS.split(), *PERSONAL_KINDS.split())
PHASES = ("is", "starts", "ends", "was")
FLAGS = ("not", "planned", "maybe", "fix")
EXTRAS = ("from", "t", "until", "why")
OPERATIONS = (
    *("value", "previous", "next", "first", "last", "history", "start", "end", "duration"),
    *("between", "ago", "count", "sum", "difference", "order", "compare", "check", "why"),
    *("paths", "changes", "events", "identity", "alias", "namesakes", "mentions", "attitude"),
    *("conflicts", "other"),
)
TYPES = ("person", "organization", "place", "thing", "number", "money", "date", "-")


@dataclass
class Label:
    subject: Span | str  # "_" or "^" where it is left unsaid
    kind: str
    words: Span | None
    value: Span | None
    phase: str
    flags: frozenset[str]
    extras: dict[str, Span]
    slot: str = ""  # "entity/slot", the same throughout a thread


@dataclass
class Example:
    text: str
    labels: list[Label] = field(default_factory=list)
    thread: str = ""


@dataclass
class Question:
    block: str
    operation: str
    marked: str  # with its names in square brackets
    path: list[str]
    type: str


def read_statements(path: Path, faults: list[str]) -> list[Example]:
    examples: list[Example] = []
    thread = ""
    for number, line in _lines(path):
        if line == "##":
            thread = f"{path.stem}:{number}"
        elif not line.startswith("> "):
            examples.append(Example(line, thread=thread))
        else:
            try:
                examples[-1].labels.append(_label(examples[-1].text, line[2:]))
            except ValueError as error:
                faults.append(f"{path}:{number}: {error}")
    return examples


def read_questions(path: Path, faults: list[str]) -> list[Question]:
    questions, block = [], ""
    for number, line in _lines(path):
        parts = [part.strip() for part in line.split("|")]
        if line.startswith("## "):
            block = line[3:]
        elif len(parts) != 4 or parts[0] not in OPERATIONS or parts[3] not in TYPES:
            faults.append(f"{path}:{number}: not 'operation | question | path | type'")
        else:
            steps = [step.strip() for step in parts[2].split(">")]
            questions.append(Question(block, parts[0], parts[1], steps, parts[3]))
    return questions


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    return ((number, line.strip()) for number, line in lines if line.strip())


def _label(text: str, line: str) -> Label:
    line, _, shared = line.partition(" @ ")
    subject, slot, value, marks, *rest = (part.strip() for part in line.split("|"))
    kind, _, words = slot.partition(":")
    phase, *flags = marks.split()
    extras = dict(part.split("=", 1) for part in rest)
    unlisted = (
        {kind} - {*KINDS} | {phase} - {*PHASES} | {*flags} - {*FLAGS} | extras.keys() - EXTRAS
    )
    if unlisted:
        raise ValueError(f"labels.md does not list {sorted(unlisted)}")
    found = None if value == "_" else _span(text, value, 0)
    near = found[0] if found else 0
    return Label(
        subject if subject in ("_", "^") else _span(text, subject, near),
        kind,
        _span(text, words, near) if words else None,
        found,
        phase,
        frozenset(flags),
        {name: _span(text, said, near) for name, said in extras.items()},
        shared.strip().lower(),
    )


def _span(text: str, words: str, near: int) -> Span:
    """Where the words stand. Of several places, the nearest, and rather before than after."""
    places = [m.span() for m in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)]
    if not places or not words:
        raise ValueError(f"the message does not hold {words!r} as whole words")
    return min(places, key=lambda span: max(near - span[0], 3 * (span[0] - near)))


if __name__ == "__main__":
    found: list[str] = []
    for file in map(Path, sys.argv[1:]):
        read = read_questions if file.parent.name == "questions" else read_statements
        print(f"{file}: {len(read(file, found))}")
    sys.exit("\n".join(found) or None)
