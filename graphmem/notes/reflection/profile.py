"""The profile block: what is true of the user now, and what they are like."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from graphmem.model.graph import OWNER_ID, Fact
from graphmem.model.message import Message
from graphmem.model.notes import Block, Note, of_form
from graphmem.notes.blocks import PROFILE, block_id
from graphmem.notes.notebook import revise
from graphmem.notes.tenant import Tenant
from graphmem.query.context.histories import LEAST_CONFIDENCE, dated
from graphmem.query.staleness import later_mention
from graphmem.store.interface import Transaction

DESCRIPTION = "The user as of the last reflection. Anything said since then comes first."
LIMIT = 1200
LATEST_FACTS = 300
VALUES_SHOWN = 5

Line = tuple[str, list[str]]  # the text, and the messages behind it


def present_facts(tenant: Tenant) -> Iterator[Line]:
    """A line for each of the owner's predicates: the single-valued first, then the newest."""
    scope = tenant.scope()
    ontology = scope.ontology
    latest = scope.reader.range(Fact, f"subject:{OWNER_ID}", limit=LATEST_FACTS, reverse=True)
    held: dict[str, list[Fact]] = defaultdict(list)
    for fact in latest:
        if fact.is_state and fact.holds_at(scope.now) and fact.confidence >= LEAST_CONFIDENCE:
            held[fact.predicate].append(fact)
    for name in sorted(
        held, key=lambda p: (not ontology.is_single(p), p not in ontology.predicates)
    ):
        shown = [(fact, later_mention(fact, scope)) for fact in held[name][:VALUES_SHOWN]]
        values = [dated(fact, scope.now, later) for fact, later in shown]
        if len(held[name]) > VALUES_SHOWN:
            values.append("and more, not shown")
        elif len(latest) == LATEST_FACTS and not ontology.is_single(name):
            values.append("and perhaps more")
        if any(fact.status == "disputed" for fact, _ in shown):
            values.append("disputed")
        sources = [said for fact, later in shown for said in (*fact.evidence[:1], later) if said]
        yield f"- {ontology.label(name)}: {'; '.join(values)}", [s.message_id for s in sources]


def lines_within(lines: Iterable[Line], room: int, count: Callable[[str], int]) -> list[Line]:
    """The first lines, until the room is used up. Each is checked, so the rest are not made."""
    kept = []
    for line in lines:
        kept.append(line)
        if (room := room - count(line[0])) <= 0:
            break
    return kept


def refresh_profile(tenant: Tenant) -> bool:
    old = tenant.fetch(Block, block_id(PROFILE))
    if old and not old.read_only:
        return False  # the host has taken the block over
    limit = old.limit if old else LIMIT
    habits = tenant.reader.range(Note, of_form("habit"), limit=3, reverse=True)
    candidates = lines_within(present_facts(tenant), limit, len)
    candidates[8:8] = [(f"- {n.text}", [e.message_id for e in n.evidence]) for n in habits]
    lines: list[str] = []
    sources: set[str] = set()
    for text, message_ids in candidates:
        if len("\n".join([*lines, text])) <= limit:
            lines.append(text)
            sources.update(message_ids)
    value = "\n".join(lines)
    if value == (old.value if old else ""):
        return False
    block = Block(
        id=block_id(PROFILE),
        label=PROFILE,
        description=DESCRIPTION,
        value=value,
        limit=limit,
        read_only=True,
        message_ids=tuple(sorted(sources)),
    )
    now = tenant.now()

    def work(writing: Transaction) -> bool:
        if len(writing.get(Message, sources)) < len(sources):
            return False  # something was forgotten meanwhile
        writing.put([block])
        revise(writing, block.id, PROFILE, value, now, message_ids=block.message_ids)
        return True

    return tenant.transact(work)
