"""Which lines the workspace holds, and on which page. Nothing here depends on when it is run,
except which facts hold, so that an unchanged memory gives unchanged files.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from graphmem.model.graph import OWNER_ID, Event, Fact
from graphmem.model.message import EVERY, Message
from graphmem.model.notes import Note
from graphmem.model.record import content_id
from graphmem.model.time import Period
from graphmem.notes.tenant import Tenant, one_line
from graphmem.query.context.histories import outdating
from graphmem.query.staleness import later_mention
from graphmem.resources import words

Source = Literal["fact", "event", "note"]
PAGES = {
    "identity": "Add `lives in: Leeds`, or a sentence such as `I have a dog called Rex.`",
    "preferences": "Add `likes: jazz`, or a sentence.",
    "decisions": "Add `use Postgres because it has JSON columns`.",
    "patterns": "Add a habit, or something that works.",
    "contacts": "Under `## Name`, add `works at: Acme` or `cares about latency`.",
    "timeline": "Add `2024-03-09: I ran a marathon`.",
    "notes": "Add `key: value`.",
}
WARNING = "> Warning:"
_NOTE_PAGES = {
    "opinion": "preferences",
    "decision": "decisions",
    "habit": "patterns",
    "lesson": "patterns",
    "contact": "contacts",
    "entry": "notes",
}


class Line(NamedTuple):
    page: str
    heading: str
    text: str
    source: Source | None = None  # None for a line that a person added
    record_id: str = ""
    warning: str = ""  # shown under it, and never read back

    @property
    def marker(self) -> str:
        return content_id(self.record_id)[:10]

    @property
    def digest(self) -> str:
        return content_id(self.heading if self.page == "contacts" else "", self.text)


def lines_of(tenant: Tenant, *, warnings: bool = True) -> list[Line]:
    found = [*_fact_lines(tenant, warnings), *_event_lines(tenant), *_note_lines(tenant)]
    lines = [line._replace(text=one_line(line.text)) for line in found]
    # Decisions come in time order, which a stable sort keeps.
    return sorted(lines, key=lambda x: (x.page, x.heading, "" if x.page == "decisions" else x.text))


def render(page: str, lines: list[Line]) -> str:
    parts = [f"# {page.capitalize()}", f"<!-- Edit, add or delete lines. {PAGES[page]} -->"]
    on_page = (line for line in lines if line.page == page)
    for heading, under in groupby(on_page, key=lambda line: line.heading):
        parts += [f"## {heading}"] if heading else []
        parts.append("\n".join(map(_item, under)))
    return "\n\n".join(parts) + "\n"


def _item(line: Line) -> str:
    item = f"- {line.text} <!-- {line.marker} -->"
    return f"{item}\n  {WARNING} {line.warning}" if line.warning else item


def _fact_lines(tenant: Tenant, warnings: bool) -> Iterator[Line]:
    scope, ontology = tenant.scope(), tenant.memory.ontology
    # Only a conversation can go unread, so a table of typed facts costs no search.
    spoken = (message.said_at for message in tenant.reader.scan(Message) if not message.typed)
    last_spoken = max(spoken, default=None) if warnings else None
    for fact in tenant.reader.scan(Fact):
        if not fact.is_state or not fact.holds_at(scope.now):
            continue
        later = later_mention(fact, scope) if last_spoken and last_spoken >= fact.said_at else None
        warning = outdating(later) if later else ""
        since = f" (since {fact.began})" if fact.began else ""
        text = f"{ontology.label(fact.predicate)}: {fact.object}{since}"
        if fact.subject_id != OWNER_ID:
            yield Line("contacts", one_line(fact.subject), text, "fact", fact.id, warning)
        else:
            liked = fact.predicate in words("remarks", "opinion_predicates")
            preferred = liked or fact.predicate.startswith(("favo", "instructs"))
            page = "preferences" if preferred else "identity"
            yield Line(page, "", text, "fact", fact.id, warning)


def _event_lines(tenant: Tenant) -> Iterator[Line]:
    for event in tenant.reader.find(Event, [EVERY]):
        if event.status in ("happened", "planned"):
            when = spell_period(event.period, event.until) if event.dated else "undated"
            heading = str(event.period.first.year) if event.dated else "Undated"
            yield Line("timeline", heading, f"{when}: {event_sentence(event)}", "event", event.id)


def event_sentence(event: Event) -> str:
    subject = "I" if event.subject_id == OWNER_ID else event.subject
    return f"{subject} {event.text}" + " (planned)" * (event.status == "planned")


def spell_period(period: Period, until: Period | None) -> str:
    if until is None and period.precision in ("year", "month"):
        return f"{period.first:%Y}" if period.precision == "year" else f"{period.first:%Y-%m}"
    last = (until or period).last
    return f"{period.first}" if last == period.first else f"{period.first} to {last}"


def _note_lines(tenant: Tenant) -> Iterator[Line]:
    for note in tenant.reader.find(Note, [EVERY]):
        # What expires stays out, since git would keep it.
        if note.form == "action" or note.expires_at:
            continue
        if note.form == "contact":
            text = note.text.removeprefix(f"{note.key} ")
            yield Line("contacts", note.key, text, "note", note.id)
        else:
            text = f"{note.key}: {note.text}" if note.form == "entry" else note.line
            yield Line(_NOTE_PAGES.get(note.form, note.key), "", text, "note", note.id)
