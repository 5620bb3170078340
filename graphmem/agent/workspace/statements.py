"""Reading a line that a person wrote as assertions."""

import calendar
import re
from datetime import date, datetime

from graphmem.agent.workspace.pages import Line, event_sentence
from graphmem.dates import find_times
from graphmem.errors import InputError
from graphmem.ingest.extract.analysis import SURE
from graphmem.ingest.extract.contract import Background
from graphmem.ingest.extract.local import LocalExtractor
from graphmem.ingest.pipeline import Pipeline
from graphmem.model.assertion import (
    USER,
    Assertion,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
)
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact, called
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.model.record import content_id
from graphmem.model.time import Period, Precision
from graphmem.notes.tenant import Tenant

SESSION = "workspace"
_FACT = re.compile(r"([^\W\d][\w' -]{0,60}):\s+(.+?)(?:\s+\(since ([^()]+)\))?")
_DAY = r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?"
_EVENT = re.compile(rf"(?:undated|(?P<first>{_DAY})(?: to (?P<last>{_DAY}))?):\s*(?P<text>.+)")

Statement = tuple[Message, tuple[Assertion, ...]]


def store(tenant: Tenant, statement: Statement) -> None:
    """Log the line as a message, with assertions that a rebuild keeps as they are."""
    message, assertions = statement
    memory = tenant.memory
    drawn = {message.id: Extraction(id=message.id, assertions=assertions, model=SESSION)}
    pipeline = Pipeline(memory.store, memory.ontology, memory.embedder, lambda *_: drawn)
    pipeline.add(tenant.user_id, [message], me=None)


def read_sentence(tenant: Tenant, text: str) -> Statement:
    message = _message(tenant, text)
    found = LocalExtractor(tenant.memory.ontology).extract(message, Background())
    # Slot linking may drop a doubtful reading, and the line would be lost.
    return message, tuple(each for each in found if each.confidence >= SURE)


def read_fact(tenant: Tenant, line: Line, old: Fact | None) -> Statement | None:
    """ "lives in: Leeds (since May 2023)", or None for a line of another shape."""
    parts = _FACT.fullmatch(line.text)
    if parts is None:
        return None
    phrase, value, since = parts.groups()
    ontology, now = tenant.memory.ontology, tenant.now()
    predicate = _predicate(phrase, ontology, old)
    began = old.began if old and since == str(old.began) else _period(since, now)
    who = line.heading if line.page == "contacts" else ""
    message = _message(tenant, f"{'Correction. ' if old else ''}{who or 'The user'} {line.text}")
    same = old if old and old.predicate == predicate else None
    assertion = FactAssertion(
        start=0,
        end=len(message.content),
        subject=_subject(tenant, who),
        predicate=predicate,
        object=_object(tenant, value, predicate, same),
        phase="begins" if began else "holds",
        # A correction was true for as long as the mistake was thought to be.
        period=began or (Period.day_of(same.valid_from) if same and not same.began else None),
        attribute=predicate not in ontology.predicates and _is_attribute(predicate, same),
    )
    return message, (assertion,)


def read_event(tenant: Tenant, line: Line, old: Event | None) -> Statement:
    """ "2024-03-09: I ran a marathon". With no date in front, the sentence may give its own."""
    parts = _EVENT.fullmatch(line.text)
    text = parts["text"] if parts else line.text
    period = _days(parts["first"], parts["last"], tenant.now()) if parts else None
    sentence = text.removesuffix(" (planned)")
    planned = sentence != text or (period is not None and period.start > tenant.now())
    subjectless = sentence[:1].islower() and not sentence.startswith(("my ", "we ", "the "))
    sentence = f"I {sentence}" if subjectless else sentence
    _, found = read_sentence(tenant, sentence)
    message = _message(tenant, f"{sentence.rstrip('.')} ({period})." if period else sentence)
    events = [assertion for assertion in found if assertion.kind == "event"]
    if not events:
        words = sentence.rstrip(".").removeprefix("I ").split()
        like = old if old and event_sentence(old) == text else None
        bare = EventAssertion(
            start=0,
            end=0,
            subject=_subject(tenant, like.subject if like and like.subject_id != OWNER_ID else ""),
            text=like.text if like else " ".join(words),
            verb=like.verb if like else words[0].casefold(),
            head=like.head if like else words[-1].casefold(),
        )
        found = (*found, bare)
    given: dict[str, object] = {"start": 0, "end": len(message.content)}
    given |= {"period": period} if period else {}
    given |= {"modality": "planned"} if planned else {}
    return message, tuple(assertion.model_copy(update=given) for assertion in found)


def _message(tenant: Tenant, text: str) -> Message:
    now = tenant.now()
    return Message(
        id=content_id(SESSION, text, now),
        role="user",
        content=text,
        said_at=now,
        session_id=SESSION,
        recorded_at=now,
    )


def _predicate(phrase: str, ontology: Ontology, old: Fact | None) -> str:
    folded = phrase.casefold().strip()
    if old and ontology.label(old.predicate).casefold() == folded:
        return old.predicate
    for name in ontology.predicates:
        if folded in (ontology.phrase(name).casefold(), ontology.label(name).casefold(), name):
            return name
    for name, known in ontology.predicates.items():
        if folded in (*known.holds, *known.nouns):
            return name
    return "_".join(re.findall(r"\w+", folded))


def _is_attribute(predicate: str, old: Fact | None) -> bool:
    """ "shoe size: 42" has one value at a time, where "keeps: bees" may have many."""
    if old:
        return old.group != content_id(old.subject_id, ("fact", predicate))
    first = predicate.partition("_")[0]
    return not first.endswith("s") or first.endswith(("ss", "us"))


def _subject(tenant: Tenant, who: str) -> Mention:
    owner = Mention(name=USER, form="speaker", type="person")
    if not who:
        return owner
    if who.casefold().startswith("my "):
        noun = who[3:].casefold()
        return Mention(name=noun, form="role", type="person", noun=noun, owner=owner)
    known = tenant.reader.find(Entity, [called(who)])
    return Mention(name=who, form="name", type=known[0].type if known else "person")


def _object(tenant: Tenant, value: str, predicate: str, old: Fact | None) -> Mention:
    was = tenant.fetch(Entity, old.object_id) if old else None
    known = tenant.memory.ontology.predicates.get(predicate)
    if amount := re.fullmatch(r"([^\w\s]?)(\d[\d,]*(?:\.\d+)?)\s*([^\W\d]*%?)", value):
        number, unit = float(amount[2].replace(",", "")), amount[1] or amount[3]
        return Mention(name=value, form="value", type="quantity", number=number, unit=unit)
    times = find_times(value, tenant.now())
    if times and times[0].text == value:
        return Mention(name=value, form="value", type="date", period=times[0].period)
    kind = was.type if was else (known.object if known else "") or "thing"
    if value[0].isupper():
        noun = was.nouns[0] if was and was.nouns else ""
        return Mention(name=value, form="name", type=kind, noun=noun)
    return Mention(name=value, form="thing", type=kind, noun=value.split()[-1])


def _period(text: str | None, now: datetime) -> Period | None:
    if text is None:
        return None
    if re.fullmatch(_DAY, text):
        return _days(text, None, now)
    if times := find_times(f"since {text}", now, tense="past"):
        return times[0].whole
    raise InputError(f"{text!r} is not a date")


def _days(first: str | None, last: str | None, now: datetime) -> Period | None:
    if first is None:
        return None
    begin, end = ([int(part) for part in text.split("-")] for text in (first, last or first))
    precisions: tuple[Precision, ...] = ("year", "month", "day")
    try:
        month = (*end, 12)[1]
        opening = date(*(*begin, 1, 1)[:3])
        closing = date(end[0], month, (*end[2:], calendar.monthrange(end[0], month)[1])[0])
        if closing < opening or not 1000 <= closing.year <= 9000:
            raise ValueError
    except ValueError:
        raise InputError(f"{first}{f' to {last}' if last else ''} is not a date") from None
    precision = "days" if last else precisions[len(begin) - 1]
    return Period.of_days(opening, closing, now.tzinfo, precision)
