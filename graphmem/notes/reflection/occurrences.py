"""The days on which someone did something, from events and from errands given to the agent."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from graphmem.dates import find_times
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.assertion import ASSISTANT
from graphmem.model.graph import OWNER_ID, Event, Evidence
from graphmem.model.message import EVERY, Passage
from graphmem.notes.tenant import Tenant
from graphmem.resources import data, words

LATEST_EVENTS = 20_000
MATCHED_ERRANDS = 3000
MATCHED_ECHOES = 100
OWNER = "the user"


class Occurrence(NamedTuple):
    day: date
    verb: str
    text: str  # empty where only its words were seen, and not its grammar
    evidence: tuple[Evidence, ...]
    sure: bool = True  # False for an undated telling, which may be an old story told again


class Activity(NamedTuple):
    who: str
    what: tuple[str, ...]  # the terms of its object; for "ran" and "went running" alike, the verb's


def occurrences(tenant: Tenant) -> dict[Activity, list[Occurrence]]:
    """By activity, and only those whose verbs agree: to buy, wash and sell a car is no habit."""
    groups: dict[Activity, list[Occurrence]] = defaultdict(list)
    owner = tenant.scope().profile.owner
    vague = set(terms(" ".join(_listed("vague"))))
    for activity, occurrence in (*_from_events(tenant), *_from_errands(tenant, owner)):
        if not vague.issuperset(activity.what):
            groups[activity].append(occurrence)
    for activity in sorted(groups, key=lambda one: -len(one.what)):
        shorter = activity._replace(what=activity.what[:-1])  # "yoga class" is "yoga"
        if shorter in groups and activity.what[-1] in terms(" ".join(_listed("occasions"))):
            groups[shorter] += groups.pop(activity)
    found = {}
    for activity, group in groups.items():
        if len({occurrence.day for occurrence in group}) > 1:
            verbs = _commonest_verbs(group)
            agreeing = [occurrence for occurrence in group if occurrence.verb in verbs]
            found[activity] = [*agreeing, *_echoes(tenant, owner, activity, verbs, group)]
    return found


def _listed(name: str) -> frozenset[str]:
    return words("remarks", name)


def _from_events(tenant: Tenant) -> Iterator[tuple[Activity, Occurrence]]:
    for event in tenant.reader.range(Event, EVERY, limit=LATEST_EVENTS, reverse=True):
        if event.status != "happened" or event.verb in _listed("not_habits"):
            continue
        who, text = OWNER if event.subject_id == OWNER_ID else event.subject, event.text
        if event.subject == ASSISTANT:
            if event.verb not in _listed("errands"):
                continue
            who, text = OWNER, re.sub(r" (?:for )?you\b", "", text)  # it acts for the user
        activity = Activity(who, _what(event))
        if event.dated and event.period.days <= 7:
            yield activity, Occurrence(event.period.first, event.verb, text, event.evidence)
        for told in event.evidence[event.dated :]:
            if not event.dated or not find_times(told.quote, told.said_at):
                yield activity, Occurrence(told.said_at.date(), event.verb, text, (told,), False)


def _what(event: Event) -> tuple[str, ...]:
    others = [p for p in event.participants if p.entity_id != OWNER_ID]
    named = [p.name for p in others if p.role == "object"]
    named = named or [p.name for p in others if event.head in p.name.casefold().split()]
    if not named and event.verb in _listed("going"):
        named = [p.name for p in others if p.role in ("to", "at")]
    if named and named[0][0].isdigit():
        return _content(event.head if event.head[0].isalpha() else event.verb)
    return _content(named[0] if named else event.head)


def _content(text: str) -> tuple[str, ...]:
    kept = [word for word in text.casefold().split() if word not in _listed("determiners")]
    return tuple(dict.fromkeys(terms(" ".join(kept))))


def _from_errands(tenant: Tenant, owner: str | None) -> Iterator[tuple[Activity, Occurrence]]:
    """ "Order me a pad thai." The parser reads most bare imperatives as nouns, so this does not."""
    verbs = terms(" ".join(sorted(_listed("errands"))))
    for who, said in _sentences(tenant, owner, verbs, MATCHED_ERRANDS):
        if errand := _errand().match(said.quote):
            verb, thing = errand["verb"].casefold(), errand["thing"]
            occurrence = Occurrence(said.said_at.date(), verb, f"asked to {verb} {thing}", (said,))
            yield Activity(who, _content(thing)), occurrence


@cache
def _errand() -> re.Pattern[str]:
    asking, verbs, ends = (
        "|".join(sorted(_listed(n))) for n in ("asking", "errands", "phrase_ends")
    )
    return re.compile(
        rf"(?:(?:{asking})\W+)*(?P<verb>{verbs}) (?:me |us )?"
        rf"(?P<thing>(?!(?:{ends})\b)[^\W\d][\w' -]{{1,50}}?)(?= (?:{ends})\b|\s*[,.!?]|$)",
        re.IGNORECASE,
    )


def _echoes(
    tenant: Tenant,
    owner: str | None,
    activity: Activity,
    verbs: Sequence[str],
    known: Iterable[Occurrence],
) -> Iterator[Occurrence]:
    """Terse reports that extraction missed, such as "Hit the gym": its verb, then its object."""
    counted = {told.message_id for occurrence in known for told in occurrence.evidence}
    stems = {found[0] for verb in verbs if (found := terms(verb))}
    for who, said in _sentences(tenant, owner, activity.what, MATCHED_ECHOES):
        spoken = re.findall(r"[\w'’]+|\?", said.quote.casefold())
        opening = next((word for word in spoken if word not in _listed("report_openers")), "")
        if (
            who == activity.who
            and said.message_id not in counted
            and (opening not in verbs or opening in _listed("plain_pasts"))  # not "I order"
            and not opening.endswith("ing")
            and not stems.isdisjoint(terms(opening))
            and set(activity.what) <= set(terms(said.quote))
            and (_listed("negations") | _listed("other_times")).isdisjoint(spoken)
        ):
            yield Occurrence(said.said_at.date(), verbs[0], "", (said,))


def _sentences(
    tenant: Tenant, owner: str | None, wanted: Iterable[str], limit: int
) -> Iterator[tuple[str, Evidence]]:
    hits = tenant.reader.match(wanted, limit)
    passages = tenant.reader.get(Passage, [hit.passage_id for hit in hits])
    for passage in sorted(passages.values(), key=Passage.order):
        for start, end in sentence_spans(passage.text) if passage.role == "user" else ():
            said = Evidence.of(passage, passage.text[start:end].strip())
            yield OWNER if passage.speaker in ("user", owner) else passage.speaker, said


def _commonest_verbs(group: Sequence[Occurrence]) -> list[str]:
    families = [*data("remarks")["habit_verbs"], *([v] for v in sorted({o.verb for o in group}))]
    commonest: list[str] = max(families, key=lambda verbs: sum(o.verb in verbs for o in group))
    return commonest
