"""The page: one file with its style, its script, and people's words as JSON."""

import json
from base64 import b64encode
from datetime import date
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from graphmem.model.display import spoken, standing, when
from graphmem.model.graph import Evidence, Fact
from graphmem.viz.beliefs import Belief
from graphmem.viz.lanes import EVENTS, is_doubtful, mark_of
from graphmem.viz.style import shorten

Json = dict[str, Any]
_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("base.js", "chart.js", "lists.js", "graph.js", "details.js", "controls.js")
_LONGEST_NAME, _LONGEST_QUOTE, _MOST_QUOTES = 320, 600, 20


def html(data: Json) -> str:
    """Only a page whose data has `service` can ask and edit, and only that one may connect."""
    is_served = "service" in data
    parts = (*_SCRIPTS, *["served.js"] * is_served)
    script = "\n".join(('"use strict";', *map(_read, parts), "start();"))
    style = _read("page.css")
    policy = f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
    policy += "img-src data:; form-action 'none'" + "; connect-src 'self'" * is_served
    return Template(_read("page.html")).substitute(
        title=data["title"],
        policy=policy,
        style=style,
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def item(belief: Belief) -> Json:
    """A fact or an event as the script knows it. What is empty is left out."""
    record, change, mark = belief.record, belief.change, mark_of(belief.record)
    if isinstance(record, Fact):
        own: Json = {"predicate": _name(spoken(record.predicate)), "value": _name(record.object)}
        own["objectId"] = record.object_id
        own["began"], own["ended"] = (told and str(told) for told in (record.began, record.ended))
    else:
        own = {"predicate": EVENTS, "value": _name(record.text)}
        own["others"] = [(each.entity_id, _name(each.name)) for each in record.participants]
    status = standing(record)
    fields = {
        "id": record.id,
        "subjectId": record.subject_id,
        "subject": _name(record.subject),
        **own,
        "look": mark.look,
        "start": mark.start,
        "end": mark.end,
        "sure": mark.sure if mark.sure != (mark.start, mark.end) else None,
        "fades": mark.fades,
        "when": when(record),
        "status": None if status in ("valid", "happened") else status,
        "reason": _name(record.reason),
        "was": change and (change.from_id, _name(change.from_value)),
        "confidence": round(record.confidence, 2) if record.confidence < 1 else None,
        "doubtful": is_doubtful(record) or None,
        "quotes": [quote(each) for each in record.evidence[:_MOST_QUOTES]],
        "moreQuotes": len(record.evidence[_MOST_QUOTES:]) or None,
        "since": belief.since and day_number(belief.since),
        "until": belief.until and day_number(belief.until),
    }
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def fact_items(facts: list[Fact]) -> list[Json]:
    return [item(Belief(fact, None)) for fact in facts]


def quote(evidence: Evidence) -> list[Any]:
    """The words, their speaker, the day, and any labels of their message."""
    labels = {"agent": evidence.agent_id} if evidence.agent_id else {}
    spelt = [_name(f"{name}: {value}") for name, value in (labels | evidence.metadata).items()]
    words = shorten(evidence.quote, _LONGEST_QUOTE)
    return [words, _name(evidence.speaker), day_number(evidence.said_at), *spelt]


def day_number(day: date) -> int:
    return day.toordinal() - date(1970, 1, 1).toordinal()


def _name(text: str) -> str:
    return shorten(text, _LONGEST_NAME)


def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
