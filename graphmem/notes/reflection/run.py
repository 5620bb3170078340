"""One reflection: tidy, observe, then graduate what is well confirmed."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field

from graphmem.language.embedder import Embedder
from graphmem.model.message import Message
from graphmem.model.notes import REFLECTED, Dismissal, Note
from graphmem.model.time import TimeLike, latest_moment, parse_time
from graphmem.notes.reflection.findings import remarked_notes
from graphmem.notes.reflection.habits import habits
from graphmem.notes.reflection.lessons import lessons
from graphmem.notes.reflection.profile import refresh_profile
from graphmem.notes.reflection.tidying import clear_expired, merge_duplicates
from graphmem.notes.runbooks import refresh_runbooks
from graphmem.notes.skills import write_skills
from graphmem.notes.tenant import Host, Tenant
from graphmem.query.notes import indexed
from graphmem.resources import data
from graphmem.store.interface import Transaction

NEAR_SUBJECT = 0.2
_INDEX_FIELDS = {"terms", "vector", "embedder"}


class Reflection(BaseModel):
    """What a reflection changed. With nothing new to go on, a second one changes nothing."""

    expired: int = 0
    merged: int = 0
    observations: list[str] = Field(default_factory=list)
    opinions: list[str] = Field(default_factory=list)
    decisions: list[str] = Field(default_factory=list)
    contacts: list[str] = Field(default_factory=list)
    withdrawn: int = 0  # notes that their evidence no longer bears out
    profile: bool = False
    skills: list[Path] = Field(default_factory=list)
    runbooks: list[str] = Field(default_factory=list)

    def __str__(self) -> str:
        counts = {"expired": self.expired, "merged": self.merged, "withdrawn": self.withdrawn}
        lines = [*self.observations, *self.opinions, *self.decisions, *self.contacts]
        lines += [f"Skill: {path}" for path in self.skills]
        lines += [f"Runbook: {workflow}" for workflow in self.runbooks]
        lines += [f"Notes {name}: {count}" for name, count in counts.items() if count]
        lines += ["Refreshed the profile."] * self.profile
        return "\n".join(lines) or "Nothing new."


def reflect(
    memory: Host,
    *,
    user_id: str = "default",
    now: TimeLike | None = None,
    skills_dir: str | os.PathLike[str] | None = None,
) -> Reflection:
    """Tidy a user's entries, draw notes from their past, and write skills and runbooks."""
    moment = datetime.now(UTC) if now is None else latest_moment(parse_time(now, name="now"))
    tenant = Tenant(memory, user_id=user_id, clock=lambda: moment)
    _follow_embedder(tenant)
    expired, merged = clear_expired(tenant), merge_duplicates(tenant)
    changed, withdrawn = _keep(tenant, [*habits(tenant), *lessons(tenant), *remarked_notes(tenant)])

    def lines(*forms: str) -> list[str]:
        return [note.line for note in changed if note.form in forms]

    return Reflection(
        expired=expired,
        merged=merged,
        observations=lines("habit", "lesson"),
        opinions=lines("opinion"),
        decisions=lines("decision"),
        contacts=lines("contact"),
        withdrawn=withdrawn,
        profile=refresh_profile(tenant),
        skills=write_skills(tenant, Path(skills_dir)) if skills_dir is not None else [],
        runbooks=[runbook.workflow for runbook in refresh_runbooks(tenant)],
    )


def _keep(tenant: Tenant, found: Sequence[Note]) -> tuple[list[Note], int]:
    """Make `found` the reflected notes. Returns those that changed, and how many went."""
    reader = tenant.reader
    dismissals = reader.get(Dismissal, [note.id for note in found])
    wanted = {
        note.id: note.model_copy(update={"reflected": True})
        for note in found
        if note.id not in dismissals or dismissals[note.id].at < note.written_at
    }
    stored = reader.get(Note, wanted)
    changed = [
        _indexed(note, tenant.memory.embedder)
        for note in wanted.values()
        if note.id not in stored or _supersedes(note, stored[note.id])
    ]
    stale = [note.id for note in reader.find(Note, [REFLECTED]) if note.id not in wanted]
    if not changed and not stale:
        return [], 0

    def work(writing: Transaction) -> list[Note]:
        # Nothing may come back of a message that was forgotten meanwhile.
        left = writing.get(Message, {e.message_id for note in changed for e in note.evidence})
        kept = [note for note in changed if all(e.message_id in left for e in note.evidence)]
        writing.put(kept)
        writing.delete(Note, stale)
        return kept

    return tenant.transact(work), len(stale)


def _follow_embedder(tenant: Tenant) -> None:
    """Index again the notes that were imported, or written before the embedder changed."""
    embedder = tenant.memory.embedder
    stale = {note.id: note for note in tenant.reader.scan(Note) if note.embedder != embedder.name}
    fresh = [_indexed(n, embedder) if n.reflected else indexed(n, embedder) for n in stale.values()]

    def work(writing: Transaction) -> None:
        present = writing.get(Note, stale)
        writing.put(note for note in fresh if present.get(note.id) == stale[note.id])

    if fresh:
        tenant.transact(work)


def _supersedes(new: Note, old: Note) -> bool:
    same = new.model_dump(exclude=_INDEX_FIELDS) == old.model_dump(exclude=_INDEX_FIELDS)
    return old.reflected and not same


def _indexed(note: Note, embedder: Embedder) -> Note:
    """Counts and dates are left out of a note's meaning, and a habit gains its subject's words."""
    meaning = note.text
    if note.form == "opinion":
        meaning = f"opinion of {note.key}"
    elif note.form == "habit":
        subjects = data("remarks")["subjects"]
        closeness = embedder.embed(subjects) @ embedder.embed([note.key])[0]
        meaning = note.text.partition(": ")[2].rpartition(" (")[0].removeprefix("the user ")
        if closeness.max() >= NEAR_SUBJECT:
            meaning += f"; {subjects[int(closeness.argmax())]}"
    return indexed(note, embedder, meaning=meaning)
