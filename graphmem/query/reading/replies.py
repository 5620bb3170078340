"""What the assistant said earlier: a list's item, a table's cell or a phrase of its prose."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from graphmem.dates import find_durations
from graphmem.dates.vocabulary import any_of, number
from graphmem.language import comprehension
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.graph import Evidence
from graphmem.model.message import Message, in_session
from graphmem.model.results import Answer, Plan
from graphmem.model.time import spell_day
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.question import LONGEST, asking_sentence
from graphmem.query.scope import Scope
from graphmem.query.search import search
from graphmem.resources import data, words

REPLIES = 6
LEAST_COVERAGE = 0.4  # of the question's words, by a reply and the request that it answered
LEAD = 1.3  # how much better than the next an item must fit
LEAST_MARGIN = 0.0
LONGEST_TEXT = 1200  # characters that the model reads
_ITEM = re.compile(r"^[ \t#*]*(?:(?P<number>\d{1,3})[.)]|[-*•]) +(?P<text>.+)", re.MULTILINE)
_LABEL = re.compile(r"(.{2,80}?)(?::| [-–—] |\. )")
_PLACE = re.compile(
    rf"\b(?:(?P<rank>\d+(?:st|nd|rd|th)|{any_of(data('dates')['ordinals'])}|last|final)"
    rf" (?!time|chat|conversation|week|month|year|night)[a-z]|"
    r"(?:number|item|step) #?(?P<index>\d+))"
)
_REPORTING = re.compile(
    r"\b(?:did you (?:say|mention|tell me)(?: that)?|"
    r"(?:that )?you (?:\w+ly )?(?:said|mentioned))\b ?"
)


@dataclass
class Reply:
    message: Message
    text: str  # without emphasis or code
    request: str

    @property
    def items(self) -> list[re.Match[str]]:
        return list(_ITEM.finditer(self.text))


def recalled_reply(question: str, scope: Scope) -> Answer | None:
    asked = question.encode(errors="ignore").decode().replace("’", "'")
    if len(asked) > LONGEST or not has_cue("recalling", asked):
        return None
    asking = asking_sentence(asked)
    if not asking or has_cue("told_by_me", asking) or re.match(r"(?i)when|why|did|ha[vs]", asking):
        return None
    wanted = set(terms(asked)) - _framing()
    for reply in _replies(asked, wanted, scope)[:2]:
        found = (
            _by_place(asking, reply)
            or _in_table(set(terms(asking)), reply)
            or _by_description(asking, wanted, reply)
            or _in_prose(asking, wanted, reply)
        )
        if found:
            return _answer(*found, reply.message)
    return None


def _replies(asked: str, wanted: set[str], scope: Scope) -> list[Reply]:
    """The assistant's turns that bear out enough of the question, best first."""
    replies: dict[str, Reply] = {}
    found = dict.fromkeys(passage.message_id for passage, _ in search(asked, scope, limit=16))
    held = scope.reader.get(Message, found)
    for message in (held[each] for each in list(found)[:REPLIES] if each in held):
        tag, here = in_session(message.session_id), message.order()
        if message.role == "assistant":
            turns = [*scope.reader.range(Message, tag, stop=here, limit=1, reverse=True), message]
        else:
            turns = scope.reader.range(Message, tag, start=here, limit=2)
        if turns[-1].role == "assistant":
            text = re.sub(r"```.*?(?:```|\Z)|\*\*|__", "", turns[-1].content, flags=re.DOTALL)
            replies[turns[-1].id] = Reply(turns[-1], text, turns[0].content)
    held_by = {key: set(terms(f"{r.request} {r.text}")) for key, r in replies.items()}
    names = set(terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+", asked)))) & wanted
    everywhere = set().union(*held_by.values())
    weights = _rarity(wanted, list(held_by.values()))
    fit = {key: sum(weights[term] for term in wanted & held) for key, held in held_by.items()}
    if not names <= everywhere or len(wanted & everywhere) < LEAST_COVERAGE * len(wanted):
        return []
    best = max(fit.values(), default=0)
    return [replies[key] for key in sorted(fit, key=lambda k: -fit[k]) if fit[key] >= 0.75 * best]


def _rarity(wanted: set[str], texts: list[set[str]]) -> dict[str, float]:
    return {t: math.log(1 + len(texts) / max(sum(t in text for text in texts), 1)) for t in wanted}


def _by_place(asking: str, reply: Reply) -> tuple[str, str] | None:
    """ "What was the seventh job on the list?"."""
    place = _PLACE.search(asking)
    items = [item for item in reply.items if item["number"]] or reply.items
    if place is None or len(items) < 2 or place[0][:-1] in reply.text.lower():
        return None
    rank = place["rank"] or place["index"]
    index = len(items) if rank in ("last", "final") else int(number(rank))
    if not 0 < index <= len(items):
        return None
    line = items[index - 1]["text"]
    return _label(line) or line, line


def _label(line: str) -> str:
    label = _LABEL.match(line)
    return label[1] if label and len(label[1].split()) <= 10 else ""


def _in_table(asked: set[str], reply: Reply) -> tuple[str, str] | None:
    """The cell where a row and a column that the question names meet, or the head of its column."""
    lines = [line for line in reply.text.splitlines() if line.count("|") > 1 and terms(line)]
    rows = [[cell.strip() for cell in line.strip().strip("|").split("|")] for line in lines]

    def is_named(cell: str) -> bool:
        return bool(terms(cell)) and asked.issuperset(terms(cell))

    named = [(line, row) for line, row in zip(lines[1:], rows[1:], strict=True) if is_named(row[0])]
    if len(named) != 1:
        return None
    line, row = named[0]
    pairs = list(zip(rows[0], row, strict=False))[1:]
    found = [head for head, cell in pairs if is_named(cell) and not is_named(head)]
    found = found or [cell for head, cell in pairs if is_named(head) and not is_named(cell)]
    return (found[0], line) if len(found) == 1 and found[0] else None


def _by_description(asking: str, wanted: set[str], reply: Reply) -> tuple[str, str] | None:
    """The name of the one item that the question describes."""
    lines = [item["text"] for item in reply.items]
    if len(lines) < 2 or asking.lower().startswith("how") or has_cue("figures", asking):
        return None
    (second, _), (best, line) = _ranked(lines, wanted)[-2:]
    label = _label(line)
    is_asked_about = 2 * len(wanted.intersection(terms(label))) > len(set(terms(label)))
    # "Look through photos: try Flickr" has a heading, and the name comes after it.
    is_asked_about |= bool(re.search(r"\b(?:like|such as) [A-Z]", line)) and not wanted.isdisjoint(
        terms(label)
    )
    distinctive = wanted.intersection(terms(line)) - set(terms(reply.request))
    if not label or is_asked_about or not distinctive or best <= LEAD * second:
        return None
    return label, line


def _ranked(lines: list[str], wanted: set[str]) -> list[tuple[float, str]]:
    held = [set(terms(line)) for line in lines]
    weights = _rarity(wanted, held)
    fits = (sum(weights[term] for term in wanted & each) for each in held)
    return sorted(zip(fits, lines, strict=True), key=lambda pair: pair[0])


def _in_prose(asking: str, wanted: set[str], reply: Reply) -> tuple[str, str] | None:
    lines = [reply.text[start:end] for start, end in sentence_spans(reply.text)]
    text = " ".join(_excerpt(lines, wanted))
    question = _REPORTING.sub("", asking)
    if not text or not wanted.intersection(terms(text)):
        return None
    for span in comprehension.answer_spans(question, text)[:5]:
        value = text[span.start : span.end].strip(" .,:;")
        is_new = not set(terms(asking)).issuperset(terms(value))
        if span.margin >= LEAST_MARGIN and is_new and len(value.split()) <= 12:
            return value, next((line for line in lines if value in line), value)
    return None


def _excerpt(lines: list[str], wanted: set[str]) -> Iterator[str]:
    """The sentences that fit best, each with the one after it, in their own order."""
    kept: set[int] = set()
    for _, line in reversed(_ranked(lines, wanted)):
        index = lines.index(line)
        more = kept | {index, min(index + 1, len(lines) - 1)}
        if kept and sum(len(lines[i]) for i in more) > LONGEST_TEXT:
            break
        kept = more
    return (lines[index] for index in sorted(kept))


def _answer(value: str, line: str, message: Message) -> Answer:
    value = value.strip(' "“”*_.')
    digits = re.fullmatch(r"(\d+)(?: [a-z]+)*", value.replace(",", ""))
    lengths = find_durations(value)
    evidence = Evidence.of(message, line)
    return Answer(
        known=True,
        text=f'{value}. The assistant said on {spell_day(message.said_at.date())}: "{line}"',
        values=[value],
        count=int(digits[1]) if digits else None,
        days=round(lengths[0].days) if lengths else None,
        evidence=[evidence],
        plan=Plan(kind="reading", steps=["find the assistant's reply", f"take {value!r} from it"]),
    )


@cache
def _framing() -> frozenset[str]:
    return frozenset(
        terms(" ".join(words("reading", "framing") | words("reading", "looking_back")))
    )
