"""Recording outcomes, decisions and what is learnt about contacts."""

import uuid
from collections.abc import Mapping
from datetime import datetime

from graphmem.errors import InputError
from graphmem.model.message import Message
from graphmem.model.notes import Note, Outcome, Standing, note_id, of_form
from graphmem.model.time import spell_day
from graphmem.notes.tenant import Tenant, checked, one_line
from graphmem.query.notes import indexed
from graphmem.resources import data
from graphmem.store.interface import Transaction

LONGEST = 5000


class Journal(Tenant):
    def outcome(
        self,
        target: str,
        result: str | float,
        *,
        traits: Mapping[str, object] | None = None,
        session_id: str | None = None,
    ) -> float:
        """Record how something fared, and return its new score, from 0 to 1.

        `target` is an entry's key, the id of a search result, or else the words for an action.
        `result` is a word such as "replied", "overridden" or "ignored", or a number from 0 to 1.
        `traits` say how it was done, as `{"tone": "casual"}`, for reflection to compare.
        """
        value = _value_of(result)
        subject_id, action = self._subject(checked("target", target, longest=LONGEST).strip())
        outcome = Outcome(
            id=uuid.uuid4().hex,
            subject_id=subject_id,
            result=str(result),
            value=value,
            traits={checked("a trait", k): checked(k, str(v)) for k, v in (traits or {}).items()},
            at=self.now(),
            session_id=session_id,
        )

        def work(writing: Transaction) -> float:
            old = writing.get(Standing, [subject_id]).get(subject_id) or Standing(id=subject_id)
            new = Standing(id=subject_id, outcomes=old.outcomes + 1, total=old.total + value)
            writing.put([outcome, new, *([action] if action else [])])
            return new.score

        return self.transact(work)

    def decision(self, what: str, *, reason: str = "") -> Note:
        """Keep a decision, such as "use Postgres for billing", with its reason."""
        checked("what", what, longest=LONGEST)
        checked("reason", reason, longest=LONGEST, empty=True)
        note = indexed(decision_note(what, reason, self.now()), self.memory.embedder)
        self.put(note)
        return note

    def contact(
        self, name: str, *, cares_about: str = "", objected_to: str = "", promised: str = ""
    ) -> list[Note]:
        """Add to what is known of a person, and return all of it, oldest first."""
        name = one_line(checked("name", name))
        told = {"cares about": cares_about, "objected to": objected_to, "was promised": promised}
        notes = [
            contact_note(name, relation, checked(relation, topic, longest=LONGEST), self.now())
            for relation, topic in told.items()
            if topic
        ]
        if notes:
            self.put(*(indexed(note, self.memory.embedder) for note in notes))
        contacts = self.reader.find(Note, [of_form("contact")])
        return [note for note in contacts if _same_person(note.key, name)]

    def _subject(self, target: str) -> tuple[str, Note | None]:
        """The id that `target` stands for, and a note for an action that is new."""
        action_id = note_id("action", one_line(target).casefold())
        ids = [note_id("entry", target), target, action_id]
        known = {*self.reader.get(Note, ids), *self.reader.get(Message, [target])}
        if found := next((one for one in ids if one in known), None):
            return found, None
        action = Note(
            id=action_id,
            form="action",
            kind="experience",
            key="",
            text=one_line(target),
            written_at=self.now(),
        )
        return action_id, indexed(action, self.memory.embedder)


def decision_note(what: str, reason: str, at: datetime, *, by: str = "") -> Note:
    what, reason = one_line(what).rstrip("."), one_line(reason).rstrip(".")
    text = f"Decision{f' by {by}' if by else ''} on {spell_day(at.date())}: {what}."
    return Note(
        id=note_id("decision", f"{by} {what} {at.date()}".casefold()),
        form="decision",
        kind="experience",
        key=what,
        text=f"{text} Reason: {reason}." if reason else text,
        written_at=at,
    )


def contact_note(name: str, relation: str, topic: str, at: datetime) -> Note:
    text = f"{name} {relation} {one_line(topic).rstrip('.')}"
    dated = relation != "cares about"
    return Note(
        id=note_id("contact", text.casefold()),
        form="contact",
        kind="world",
        key=name,
        text=f"{text} (noted {spell_day(at.date())})." if dated else f"{text}.",
        written_at=at,
    )


def _same_person(one: str, other: str) -> bool:
    """ "Priya" may be "Priya Nair", but "Priya Shah" is not."""
    first, second = set(one.casefold().split()), set(other.casefold().split())
    return first <= second or second <= first


def _value_of(result: str | float) -> float:
    values: dict[str, float] = data("remarks")["outcomes"]
    if isinstance(result, str) and (word := result.casefold().removesuffix(" to")) in values:
        return values[word]
    if isinstance(result, int | float) and 0 <= result <= 1:
        return float(result)
    raise InputError(f"result is {result!r}; use a number from 0 to 1, or {', '.join(values)}")
