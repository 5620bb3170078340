"""From the remarks in a user's messages to notes: opinions, decisions and contacts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphmem.language.parser import parse_all
from graphmem.language.terms import terms
from graphmem.model.graph import Evidence
from graphmem.model.message import EVERY, Passage
from graphmem.model.notes import Note, Reading, Remark, note_id
from graphmem.notes.journal import contact_note, decision_note
from graphmem.notes.reflection.remarks import cue_terms, remarks_in
from graphmem.notes.tenant import Tenant
from graphmem.store.interface import Transaction

MATCHED_PASSAGES = 5000
NEWEST_PASSAGES = 2000
PARSED_AT_ONCE = 1500  # about half a minute of parsing; the next reflection takes the rest
EVIDENCE_KEPT = 20
FADING = 0.8  # what older evidence still weighs after each new piece, so that minds can change


class Said(NamedTuple):
    remark: Remark
    evidence: Evidence
    speaker: str  # empty for the owner


def remarked_notes(tenant: Tenant) -> list[Note]:
    _read_new_passages(tenant)
    opinions: dict[tuple[str, str], list[Said]] = defaultdict(list)
    notes: dict[str, Note] = {}
    for said in _everything_said(tenant):
        remark, at = said.remark, said.evidence.said_at
        if remark.form == "opinion":
            opinions[said.speaker, " ".join(sorted(terms(remark.topic)))].append(said)
            continue
        note = (
            decision_note(remark.topic, remark.reason, at, by=remark.holder or said.speaker)
            if remark.form == "decision"
            else contact_note(remark.holder, remark.form, remark.topic, at)
        )
        notes[note.id] = note.model_copy(update={"evidence": (said.evidence,)})
    held = [
        _opinion(f"{speaker}: {topic}", history)
        for (speaker, topic), history in opinions.items()
        if topic and (len(history) > 1 or history[0].remark.firm)
    ]
    return [*notes.values(), *held]


def _read_new_passages(tenant: Tenant) -> None:
    reader, cues = tenant.reader, cue_terms()
    matched = [hit.passage_id for hit in reader.match(sorted(cues), MATCHED_PASSAGES)]
    newest = reader.range(Passage, EVERY, limit=NEWEST_PASSAGES, reverse=True)
    passages = {p.id: p for p in newest} | reader.get(Passage, matched)
    cued = [p for p in passages.values() if p.role == "user" and not cues.isdisjoint(p.terms)]
    done = reader.get(Reading, [passage.id for passage in cued])
    unread = [passage for passage in cued if passage.id not in done][:PARSED_AT_ONCE]
    if not unread:
        return
    readings = [
        Reading(id=passage.id, message_id=passage.message_id, remarks=tuple(remarks_in(doc)))
        for passage, doc in zip(unread, parse_all(p.text for p in unread), strict=True)
    ]

    def work(writing: Transaction) -> None:
        # A message may have been forgotten while it was being parsed.
        kept = writing.get(Passage, [reading.id for reading in readings])
        writing.put(reading for reading in readings if reading.id in kept)

    tenant.transact(work)


def _everything_said(tenant: Tenant) -> Iterator[Said]:
    owner = tenant.scope().profile.owner
    readings = {r.id: r for r in tenant.reader.scan(Reading) if r.remarks}
    for passage in sorted(tenant.reader.get(Passage, readings).values(), key=Passage.order):
        speaker = "" if passage.speaker in ("user", owner) else passage.speaker
        for remark in readings[passage.id].remarks:
            evidence = Evidence.of(passage, remark.quote)
            yield Said(remark, evidence, speaker)


def _opinion(key: str, history: Sequence[Said]) -> Note:
    weights = {1: 0.0, -1: 0.0}
    for said in history:
        weights = {stance: weight * FADING for stance, weight in weights.items()}
        weights[said.remark.stance] += 1
    stance = max(weights, key=weights.__getitem__)
    last = history[-1]
    verb = "thinks well of" if stance > 0 else "thinks poorly of"
    return Note(
        id=note_id("opinion", key),
        form="opinion",
        kind="opinion",
        key=last.remark.topic,
        text=f"{last.speaker or 'The user'} {verb} {last.remark.topic}.",
        written_at=last.evidence.said_at,
        confidence=round((weights[stance] + 0.5) / (sum(weights.values()) + 1), 3),
        evidence=tuple(said.evidence for said in history[-EVIDENCE_KEPT:]),
    )
