"""Reading a workspace's edits into the memory, and then writing the memory out again."""

import re
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from graphmem.agent.workspace import files, statements
from graphmem.agent.workspace.files import Change
from graphmem.agent.workspace.pages import Line, lines_of
from graphmem.errors import GraphmemWarning, InputError
from graphmem.memory import Memory
from graphmem.model.graph import Event, Fact
from graphmem.model.notes import Dismissal, Kind, Note, NoteForm, note_id
from graphmem.model.record import Record, content_id
from graphmem.notes.journal import decision_note
from graphmem.notes.notebook import Notebook, erase_note
from graphmem.notes.tenant import Clock, Tenant
from graphmem.query.notes import indexed
from graphmem.store.interface import Transaction

Action = Callable[[], object]
_SOURCES: dict[str, type[Record]] = {"fact": Fact, "event": Event, "note": Note}
_FORMS: dict[str, tuple[NoteForm, Kind]] = {
    "decisions": ("decision", "experience"),
    "patterns": ("habit", "observation"),
    "contacts": ("contact", "world"),
    "preferences": ("line", "opinion"),
}


class Synced(BaseModel):
    """The lines that were read back, and the files that were then written."""

    corrected: list[str] = Field(default_factory=list)
    added: list[str] = Field(default_factory=list)
    retracted: list[str] = Field(default_factory=list)
    written: list[Path] = Field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"{name}: {item}" for name, items in self for item in items]
        return "\n".join(lines) or "Up to date."


def sync_workspace(
    memory: Memory,
    folder: str | Path,
    *,
    user_id: str = "default",
    dry_run: bool = False,
    clock: Clock | None = None,
) -> Synced:
    """An edited line is a correction, an added one a fact, and a deleted one a retraction."""
    tenant = Notebook(memory, user_id=user_id, clock=clock)
    folder, owner = Path(folder), content_id(user_id)
    try:
        synced = _read_back(memory, tenant, files.changes(folder, owner), dry_run)
        if not dry_run:
            synced.written = files.write(folder, owner, lines_of(tenant))
    except OSError as error:
        raise InputError(f"cannot use {error.filename or folder}: {error.strerror}") from None
    return synced


def _read_back(memory: Memory, tenant: Notebook, changes: list[Change], dry_run: bool) -> Synced:
    """Every line is read before any is applied, so one that is wrong stops them all."""
    synced = Synced()
    shown = {x.record_id: x.text for x in lines_of(tenant, warnings=False)} if changes else {}
    removals: list[Action] = []
    additions: list[Action] = []
    for written, line, place in changes:
        old = tenant.fetch(_SOURCES[written.source], written.record_id) if written else None
        if line:
            try:
                additions.append(_addition(tenant, line, old))
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            (synced.corrected if old else synced.added).append(line.text)
        elif old:
            synced.retracted.append(shown.get(old.id, old.id))
        if old and not (line and _rewrites_entry(line, old)):
            removals.append(partial(_remove, memory, tenant, old))
    for action in [] if dry_run else [*removals, *additions]:
        action()
    return synced


def _rewrites_entry(line: Line, old: Record) -> bool:
    return isinstance(old, Note) and old.form == "entry" and line.text.startswith(f"{old.key}:")


def _remove(memory: Memory, tenant: Notebook, old: Record) -> None:
    if not isinstance(old, Note):
        # Retracting one line can take another with it: a move is a fact and an event.
        if tenant.fetch(type(old), old.id):
            try:
                memory.retract(old.id, user_id=tenant.user_id)
            except InputError as error:
                warnings.warn(f"a line stays as it was: {error}", GraphmemWarning, stacklevel=4)
    elif old.form == "entry":
        tenant.forget(old.key)
    else:
        dismissal = Dismissal(id=old.id, at=max(tenant.now(), old.written_at))

        def work(writing: Transaction) -> None:
            erase_note(writing, old.id)
            writing.put([dismissal] if old.reflected else [])

        tenant.transact(work)


def _addition(tenant: Notebook, line: Line, old: Record | None) -> Action:
    if line.page == "notes":
        return _entry(tenant, line, old)
    if line.page == "timeline":
        event = statements.read_event(tenant, line, old if isinstance(old, Event) else None)
        return partial(statements.store, tenant, event)
    if line.page == "contacts" and not line.heading:
        raise InputError("put the line under a heading that names the person, as `## Priya`")
    if line.page in ("identity", "preferences", "contacts") and not isinstance(old, Note):
        statement = statements.read_fact(tenant, line, old if isinstance(old, Fact) else None)
        if statement is None and line.page != "contacts":
            statement = statements.read_sentence(tenant, line.text)
        if statement and statement[1]:
            return partial(statements.store, tenant, statement)
    return partial(tenant.put, indexed(_note(tenant, line), tenant.memory.embedder))


def _entry(tenant: Notebook, line: Line, old: Record | None) -> Action:
    if isinstance(old, Note) and _rewrites_entry(line, old):
        value = line.text.removeprefix(f"{old.key}:").strip()
        return partial(tenant.write, old.key, value, kind=old.kind)
    key, colon, value = line.text.partition(": ")
    if not colon or not 0 < len(key) <= 200:
        raise InputError("write a note as `key: value`")
    return partial(tenant.write, key, value)


def _note(tenant: Tenant, line: Line) -> Note:
    """A line in the person's own words, which reflection leaves alone."""
    if line.page == "decisions" and not line.text.startswith("Decision "):
        what, reason, *_ = *re.split(r",? because (?:of )?", line.text, maxsplit=1), ""
        return decision_note(what, reason, tenant.now())
    form, kind = _FORMS.get(line.page, ("line", "world"))
    text, key = line.text, line.page if form == "line" else line.text
    if form == "contact":
        text, key = f"{line.heading} {text.removeprefix(f'{line.heading} ')}", line.heading
    return Note(
        id=note_id("line", f"{line.page} {text}"),
        form=form,
        kind=kind,
        key=key,
        text=text,
        written_at=tenant.now(),
    )
