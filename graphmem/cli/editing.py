"""The commands that put a memory right: forget, merge, split, declare, retract and undo."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import counted, one_line, say, say_json, say_table
from graphmem.errors import InputError

if TYPE_CHECKING:
    from graphmem.model.log import Edit
    from graphmem.model.predicates import Cardinality
    from graphmem.model.results import Erasure

_MOST_SHOWN = 40
Name = Annotated[str, Argument(metavar="NAME", help="An entity's name.")]
OfPredicates = Annotated[bool, Option("--predicates", help="The two names are predicates.")]


def forget(
    shared: Shared,
    session: Annotated[
        str | None, Option("--session", "--session-id", metavar="ID", help="One session.")
    ] = None,
    message: Annotated[
        str | None, Option("--message", "--message-id", metavar="ID", help="One message.")
    ] = None,
    fact: Annotated[
        str | None, Option("--fact", "--fact-id", metavar="ID", help="One fact or event.")
    ] = None,
    entity: Annotated[
        str | None, Option(metavar="NAME", help="One person, place or thing.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would go.")] = False,
) -> None:
    """Erase a session, message, fact or entity for good; given none, the whole user."""
    given = {"session": session, "message": message, "fact": fact, "entity": entity}
    targets = [f"the {kind} {value!r}" for kind, value in given.items() if value is not None]
    if len(targets) > 1:
        raise InputError("give one of --session, --message, --fact and --entity")
    with shared.open() as memory:
        erase = partial(
            memory.forget,
            user_id=shared.user_id,
            session_id=session,
            message_id=message,
            fact_id=fact,
            entity=entity,
        )
        erasure = erase(dry_run=dry_run or not yes)
        if not dry_run and not yes:
            print(*_preview(erasure, _MOST_SHOWN), sep="\n", file=sys.stderr)
            _confirm(f"Erase {targets[0] if targets else 'everything'} of user {shared.user_id!r}")
            erasure = erase()
    if shared.json:
        return say_json(erasure)
    return say("\n".join(_preview(erasure)) if dry_run else f"Erased {_extent(erasure)}.")


def _preview(erasure: "Erasure", most: int | None = None) -> list[str]:
    lines = [f"  {one_line(text)}" for text in erasure.texts[:most]]
    if more := len(erasure.texts) - len(lines):
        lines.append(f"  ... and {more:,} more, which --dry-run lists")
    return [f"This would erase {_extent(erasure)}{':' if lines else '.'}", *lines]


def _extent(erasure: "Erasure") -> str:
    notes = f", and all or part of {counted(erasure.notes, 'note')}" if erasure.notes else ""
    return f"{counted(erasure.removed, 'message')}, and parts of {erasure.redacted:,}{notes}"


def merge(
    shared: Shared,
    name: Name,
    into: Annotated[str, Argument(metavar="INTO", help="The entity that it is another name of.")],
    predicates: OfPredicates = False,
) -> None:
    """Say that two entities are one."""
    with shared.open() as memory:
        edit = (memory.merge_predicates if predicates else memory.merge)(
            name, into, user_id=shared.user_id
        )
    _report(shared, edit, f"Merged {name} into {into}")


def split(
    shared: Shared,
    name: Name,
    other: Annotated[str, Argument(metavar="OTHER", help="The name that it was taken for.")],
    predicates: OfPredicates = False,
) -> None:
    """Say that two names which were taken for one entity are two."""
    with shared.open() as memory:
        edit = (memory.split_predicates if predicates else memory.split)(
            name, other, user_id=shared.user_id
        )
    _report(shared, edit, f"Split {name} from {other}")


def predicates(shared: Shared) -> None:
    """List the predicates in use, with their cardinality and their other names."""
    with shared.open() as memory:
        used = memory.predicates(user_id=shared.user_id)
    if shared.json:
        return say_json(used)
    rows = ((use.name, use.cardinality, ", ".join(use.aliases)) for use in used)
    return say_table(("Predicate", "Cardinality", "Also called"), rows)


def declare(
    shared: Shared,
    predicate: Annotated[str, Argument(metavar="PREDICATE", help="Such as plan or reports_to.")],
    cardinality: Annotated[
        str, Argument(metavar="CARDINALITY", help="one, many, one_subject or one_to_one.")
    ],
) -> None:
    """Say how many values a predicate has at a time."""
    with shared.open(create=True) as memory:
        memory.declare(predicate, cast("Cardinality", cardinality), user_id=shared.user_id)
    if shared.json:
        return say_json({"predicate": predicate, "cardinality": cardinality})
    return say(f"{one_line(predicate)} is now {cardinality}.")


def retract(
    shared: Shared,
    fact_id: Annotated[str, Argument(metavar="ID", help="As `facts` or `events` lists it.")],
) -> None:
    """Say that a fact or an event was never true. Nothing is erased."""
    with shared.open() as memory:
        edit = memory.retract(fact_id, user_id=shared.user_id)
    _report(shared, edit, f"Retracted {fact_id}")


def undo(
    shared: Shared,
    edit_id: Annotated[str | None, Argument(metavar="ID", help="By default, the latest.")] = None,
) -> None:
    """Take back a merge, a split or a retraction."""
    with shared.open() as memory:
        edit = memory.undo(edit_id, user_id=shared.user_id)
    _report(shared, edit, f"Took back edit {edit.targets[0]}")


def _confirm(question: str) -> None:
    print(f"{one_line(question)}, for good? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("nothing was erased; answer y, or give --yes")


def _report(shared: Shared, edit: "Edit", done: str) -> None:
    if shared.json:
        return say_json(edit)
    return say(f"{one_line(done)}. `graphmem undo {edit.id}` takes this back.")


COMMANDS = (forget, merge, split, predicates, declare, retract, undo)
