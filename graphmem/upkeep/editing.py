"""A person's corrections of the graph. Each is a log entry, so it lasts and can be undone."""

from collections.abc import Iterable
from datetime import UTC, datetime

from graphmem.errors import InputError
from graphmem.history.names import Names
from graphmem.history.predicates import predicate_id
from graphmem.history.resolve import entity_id
from graphmem.ingest.derive import Deriver
from graphmem.ingest.pipeline import profile_of
from graphmem.model.assertion import Extraction
from graphmem.model.claim import LOOSE, Claim, Naming, retracted
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.log import Action, Edit, in_force
from graphmem.model.message import EVERY, Message, Passage
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import PredicateUse, snake_case
from graphmem.model.record import content_id, from_message, tag
from graphmem.model.words import exact_spelling
from graphmem.query.lookup import the_claim, the_entity
from graphmem.store.interface import Transaction


def merge(tx: Transaction, ontology: Ontology, name: str, into: str) -> Edit:
    source, target = (_entity(tx, ontology, each) for each in (name, into))
    if source.id == target.id:
        raise InputError(f"{name!r} and {into!r} are already one entity")
    # The owner stays the owner, and a name is better than a description.
    if source.id == "me" or (source.named and not target.named and target.id != "me"):
        source, target = target, source
    namings = [tx.range(Naming, f"entity:{each.id}", limit=1)[0] for each in (source, target)]
    edit = _record(tx, ontology, "merge", *(naming.identity for naming in namings))
    if len({each.entity_id for each in tx.get(Naming, [n.id for n in namings]).values()}) > 1:
        raise InputError(f"{name!r} and {into!r} could not be joined; try their full names")
    return edit


def split(tx: Transaction, ontology: Ontology, name: str, other: str) -> Edit:
    entity = _entity(tx, ontology, name)
    if entity.id != _entity(tx, ontology, other).id:
        raise InputError(f"{name!r} and {other!r} are already two entities")
    mentions = (naming.mention for naming in tx.find(Naming, [f"entity:{entity.id}"]))
    typed = {exact_spelling(m.name): Names(ontology).exact_key(m) for m in mentions if m.exact}
    keys = [typed.get(exact_spelling(each)) or Names.plain_key(each) for each in (name, other)]
    if keys[0] == keys[1]:
        known = ", ".join([entity.name, *entity.aliases])
        raise InputError(f"split takes two different names of one entity; this one has {known}")
    edit = _record(tx, ontology, "split", *keys)
    if the_entity(tx, ontology, name) == the_entity(tx, ontology, other):
        raise InputError(f"{name!r} and {other!r} are joined through a third name; split that one")
    return edit


def merge_predicates(tx: Transaction, ontology: Ontology, name: str, into: str) -> Edit:
    source, target = _predicate(tx, ontology, name), _predicate(tx, ontology, into)
    if source == target:
        raise InputError(f"{name!r} and {into!r} are already one predicate")
    return _record(tx, ontology, "merge_predicates", source, target)


def split_predicates(tx: Transaction, ontology: Ontology, name: str, other: str) -> Edit:
    names = snake_case(name), snake_case(other)
    words = [set(each.split("_")) for each in names]
    is_part = words[0] < words[1] or words[1] < words[0]  # "deadline" and "project_deadline"
    if _predicate(tx, ontology, name) != _predicate(tx, ontology, other) and not is_part:
        raise InputError(f"{name!r} and {other!r} are already two predicates")
    if names[0] == names[1]:
        raise InputError("split takes two different names of one predicate")
    edit = _record(tx, ontology, "split_predicates", *names)
    if len({*map(_deriver(tx, ontology).predicates.resolve, names)}) == 1:
        raise InputError(f"{name!r} and {other!r} are joined through a third name; split that one")
    return edit


def retract(tx: Transaction, ontology: Ontology, fact_id: str) -> Edit:
    found = the_claim(tx, fact_id)
    if found is None:
        raise InputError(f"no fact or event has the id {fact_id!r}; `facts` and `events` list them")
    signatures = sorted({claim.signature for claim in claims_behind(tx, found)})
    return _record(tx, ontology, "retract", *signatures, claims=_told(tx, found))


def claims_behind(tx: Transaction, found: Fact | Event) -> list[Claim]:
    claims = [c for c in _told(tx, found) if c.group == found.group and _states(c, found)]
    if not claims:
        raise InputError(f"{found.id} is only implied by a later change; retract that one")
    return claims


def _told(tx: Transaction, found: Fact | Event) -> list[Claim]:
    return tx.find(Claim, {from_message(evidence.message_id) for evidence in found.evidence})


def _states(claim: Claim, found: Fact | Event) -> bool:
    if isinstance(found, Event):
        return claim.evidence in found.evidence
    is_behind = claim.evidence in found.evidence
    is_repeat = claim.is_repeat and found.holds_at(claim.evidence.said_at)
    return (is_behind or is_repeat) and claim.entities.get("object") == found.object_id


def undo(tx: Transaction, ontology: Ontology, edit_id: str | None) -> Edit:
    """Undo one edit, or the latest."""
    standing = [edit.id for edit in in_force(tx.find(Edit, [EVERY]))]
    if not standing or (edit_id is not None and edit_id not in standing):
        wanted = f"{edit_id!r} is not an edit" if edit_id else "there is no edit"
        raise InputError(f"{wanted} in force" + (f"; those are {standing}" if standing else ""))
    undone = edit_id or standing[-1]
    if tx.get(Message, [undone]):  # it was a correction, and this is what that said
        tx.delete(Passage, [passage.id for passage in tx.find(Passage, [from_message(undone)])])
        tx.delete(Extraction, [undone])
        tx.delete(Message, [undone])
        _deriver(tx, ontology).update({undone: None})
    return _record(tx, ontology, "undo", undone)


def _entity(tx: Transaction, ontology: Ontology, name: str) -> Entity:
    if entity := the_entity(tx, ontology, name):
        return entity
    raise InputError(f"no entity is called {name!r}")


def _predicate(tx: Transaction, ontology: Ontology, name: str) -> str:
    found = _deriver(tx, ontology).predicates.resolve(snake_case(name))
    if found in ontology.predicates or tx.get(PredicateUse, [predicate_id(found)]):
        return found
    raise InputError(f"no predicate is called {name!r}; `predicates` lists them")


def _deriver(tx: Transaction, ontology: Ontology) -> Deriver:
    return Deriver(tx, ontology, profile_of(tx))


def _record(
    tx: Transaction, ontology: Ontology, action: Action, *targets: str, claims: Iterable[Claim] = ()
) -> Edit:
    """Log an edit, and derive again only what it can reach."""
    now = datetime.now(UTC)
    edit = Edit(id=content_id(action, targets, now), action=action, targets=targets, made_at=now)
    before = _deriver(tx, ontology)
    tx.put([edit])
    after = _deriver(tx, ontology)
    cause = tx.get(Edit, targets)[targets[0]] if action == "undo" else edit
    if cause.action == "retract":
        after.follow_claims([*claims, *tx.find(Claim, map(retracted, cause.targets))])
    elif cause.action in ("merge", "split"):
        after.follow_namings(_reached(cause.targets, before, after))
    else:
        both = (before.predicates, after.predicates)
        after.follow_predicates(
            {other for each in both for name in cause.targets for other in each.related(name)}
        )
    return edit


def _reached(targets: tuple[str, ...], before: Deriver, after: Deriver) -> list[Naming]:
    """The namings that have or had one of the keys, and those that they bore on."""
    tx, profile = before.tx, before.profile
    identities = {each.names.after_merges(key) for each in (before, after) for key in targets}
    identities |= set(targets)
    keys = {part for identity in identities for part in (identity, identity.partition("|")[0])}
    tags = {tag(kind, key) for key in keys for kind in ("is", "exact", "owned_by")}
    tags |= {f"entity:{entity_id(key)}" for key in keys}
    speakers = [*profile.speakers, profile.owner or OWNER_ID, OWNER_ID]
    if not keys.isdisjoint(each.names.name_key(s) for each in (before, after) for s in speakers):
        tags |= {LOOSE, f"entity:{OWNER_ID}"}  # any name may be short for a speaker's
    own = tx.find(Naming, tags)
    linked = {each for n in own for each in before.names.wants(n.mention, n.alias_of)}
    return tx.find(Naming, tags | linked)
