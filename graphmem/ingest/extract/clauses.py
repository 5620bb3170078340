"""Phrases grouped around their verbs: who did what, to what, and when."""

import math
from typing import Literal

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.segments import question_start, segments_of
from graphmem.ingest.extract.slots import fill_slots, share_times
from graphmem.ingest.extract.syntax import SUBJECT_PRONOUNS, Clause, Phrase, Slot, Word

_BEFORE_VERB = ("auxiliary", "adverb", "time")


def clauses_of(phrases: list[Phrase]) -> list[Clause]:
    asked_from = _asked_from(phrases)
    clauses: list[Clause] = []
    for segment in segments_of(phrases):
        resumes = (
            len(segment) > 1
            and segment[0].words[0].lower in ("i", "we", "my")
            and segment[0].words[0].start > asked_from
        )
        if resumes and clauses and clauses[-1].marker not in listed("supposing"):
            asked_from = _asked_from(phrases[phrases.index(segment[0]) :], is_rest=True)
        for clause in _clauses_in(segment, clauses[-1] if clauses else None):
            clause.previous = clauses[-1] if clauses else None
            clause.is_asked = (clause.verb or clause.tail[-1].head).start >= asked_from
            clauses.append(clause)
        after = phrases[phrases.index(segment[-1]) + 1 :]
        clauses[-1].is_label = bool(after) and after[0].text in ":;="
    for clause in clauses:
        fill_slots(clause)
    for clause in clauses:
        share_times(clause)
    return clauses


def _asked_from(phrases: list[Phrase], *, is_rest: bool = False) -> float:
    """The offset at which a question starts. In the rest of a sentence that already had one,
    the question mark is no sign of another."""
    asked = phrases[question_start(phrases[:-1] if is_rest else phrases) :]
    return asked[0].words[0].start if len(asked) > is_rest else math.inf


def _clauses_in(segment: list[Phrase], before: Clause | None) -> list[Clause]:
    verbs = [n for n, phrase in enumerate(segment) if phrase.kind == "verb"]
    if not verbs:
        return [Clause(None, tail=segment)]
    clauses: list[Clause] = []
    floor = 0
    for at in verbs:
        clause = Clause(segment[at].head)
        start = _read_lead(clause, segment, floor, at, clauses, before)
        if not clauses and start and _is_fronted(segment[:start]):
            start = 0
        clause.lead = segment[start:at]
        if clauses:
            clauses[-1].tail = segment[floor:start]
        elif start:
            clauses.append(Clause(None, tail=segment[:start]))
        clauses.append(clause)
        floor = at + 1
    clauses[-1].tail = segment[floor:]
    return clauses


def _is_fronted(phrases: list[Phrase]) -> bool:
    """Whether these only set the scene of the clause that follows: "After the reorg last week"."""
    opening = next((phrase for phrase in phrases if phrase.kind != "and"), None)
    return opening is None or opening.kind != "noun"


def _read_lead(
    clause: Clause,
    segment: list[Phrase],
    floor: int,
    at: int,
    earlier: list[Clause],
    before: Clause | None,
) -> int:
    """Reads leftwards from the verb, and gives where the clause begins."""
    assert clause.verb is not None
    start = at
    while start > floor and segment[start - 1].kind in _BEFORE_VERB:
        start -= 1
    clause.auxiliaries = [p.head for p in segment[start:at] if p.kind == "auxiliary"]
    last = earlier[-1] if earlier else None
    if last and (start == floor or segment[start - 1].kind != "noun"):
        while start < at and segment[start].kind == "time":
            start += 1  # it closes the clause before
    left = segment[start - 1] if start > floor else None
    if subject := _distant_subject(clause.verb, segment[:floor], earlier):
        clause.subjects = [subject]
        return start
    is_date = segment[start].kind == "time" and segment[start].lower.startswith("the")
    if left is None and not last and start < at - 1 and is_date:
        clause.marker = "unknown"  # "the 24th doesn't work"
        return start
    if left is None or left.kind != "noun":
        return start - _read_link(clause, segment[max(0, start - 3) : start], left, last, before)
    if (taken := _read_bare_verb(clause, left, earlier)) is not None:
        return {"none": at, "adverbs": start, "noun": start - 1}[taken]
    return _read_subject(clause, segment, floor, start - 1, is_first=last is None)


def _read_link(
    clause: Clause,
    behind: list[Phrase],
    left: Phrase | None,
    last: Clause | None,
    before: Clause | None,
) -> bool:
    """Ties a verb with no noun before it to another clause. Gives whether `left` is its own."""
    assert clause.verb is not None
    is_gerund = not clause.auxiliaries and clause.verb.tag == "VBG"
    if left is None or left.kind == "time":
        is_bare = not clause.auxiliaries and clause.verb.tag in ("VBG", "VB")
        if last and (is_bare or (last.lemma == "help" and not clause.auxiliaries)):
            _govern(last, clause, "")
        else:
            _continue(clause, last or before, is_spliced=True)
        return False
    if left.kind == "to" or (
        left.kind in ("preposition", "particle", "subordinator") and is_gerund
    ):
        if last and left.lower not in ("after", "since", "before", "while", "by", "when"):
            _govern(last, clause, left.lower)
        else:
            clause.marker, clause.subjects = left.lower, last.subjects if last else []
        return left.kind != "particle"
    if left.kind in ("and", "comma"):
        _continue(clause, last or before)
    elif left.kind == "relative":
        clause.marker = left.lower
        clause.subjects = [phrase for phrase in behind if phrase.kind == "noun"][-1:] or [left]
    else:
        clause.subjects, clause.marker = [left], "unknown"
        return False
    return True


def _read_bare_verb(
    clause: Clause, left: Phrase, earlier: list[Clause]
) -> Literal["none", "adverbs", "noun"] | None:
    """Where the noun before a verb is no plain subject, how much of what precedes is its lead."""
    assert clause.verb is not None
    verb, last, is_bare = clause.verb, earlier[-1] if earlier else None, not clause.auxiliaries
    if last is None:
        is_entry = bool(left.core) and left.determiner in ("", "another") and not left.name
        if is_bare and is_entry and verb.tag == "VBN" and verb.lower in listed("ticked_off"):
            clause.slots.append(Slot("gap", left))
            return "noun"  # "another marathon done"
        return None
    opens = len(earlier) == 1 and not (last.subjects or last.auxiliaries)
    if opens and last.verb and last.verb.tag == "VBG" and not left.is_pronoun:
        clause.subjects, clause.marker = [left], "unknown"
        return "adverbs"  # "baking bread | is hard"
    is_described = last.lemma == "be" and left.determiner in ("a", "an")
    if is_bare and verb.tag == "VBG" and last.verb and is_described:
        clause.subjects, clause.auxiliaries = last.subjects, [last.verb]
        return "none"  # "I'm a surveyor living in Perth"
    if is_bare and _is_participle(verb, last) and left.lower not in SUBJECT_PRONOUNS:
        clause.subjects, clause.marker = [left], "participle"
        return "none"
    if left.lower in ("me", "him", "us", "them"):
        clause.marker = "unknown"
        return "adverbs"
    return None


def _is_participle(verb: Word, before: Clause) -> bool:
    if verb.tag == "VBD" and verb.dep == "ccomp":  # "get my shoes polished"
        return before.lemma in ("get", "have")
    return verb.tag in ("VBG", "VBN") and verb.dep not in ("ROOT", "conj")


def _distant_subject(verb: Word, passed: list[Phrase], earlier: list[Clause]) -> Phrase | None:
    """The subject from before a relative clause: "the piano I bought | is out of tune"."""
    if (
        (
            len(earlier) == 2
            and earlier[0].verb is None
            and earlier[1].marker in ("gap", *listed("relatives"))
        )
        and (verb.tag in ("VBZ", "VBD") or verb.dep == "ROOT")
        and verb.dep not in ("conj", "xcomp", "advcl", "ccomp", "relcl")
    ):
        return next((p for p in passed if p.kind == "noun"), None)
    return None


def _read_subject(
    clause: Clause, segment: list[Phrase], floor: int, at: int, *, is_first: bool
) -> int:
    start = at
    clause.subjects = [segment[at]]
    while start - 2 >= floor and segment[start - 2].kind == "noun":
        link, other = segment[start - 1], segment[start - 2]
        opens = is_first and all(p.kind != "preposition" for p in segment[: start - 2])
        hangs = other.head.dep.startswith("nsubj") and other.head.head is clause.verb
        completes = start - 2 == floor > 0 and segment[floor - 1].head.lemma not in listed(
            "mental_verbs"
        )
        if link.kind == "and" and (opens or (hangs and segment[at].lower == "i" and not completes)):
            clause.subjects.insert(0, other)
        elif (
            link.kind == "preposition"
            and segment[start].lower not in SUBJECT_PRONOUNS
            and (hangs or (is_first and segment[0].kind == "noun"))
        ):
            clause.subjects = [other]
        else:
            break
        start -= 2
    subject = start
    while start > floor and segment[start - 1].kind in ("adverb", "time"):
        start -= 1
    left = segment[start - 1] if start > floor else None
    if left and left.kind in ("subordinator", "relative", "and", "comma"):
        clause.marker = left.lower if left.kind in ("subordinator", "relative") else ""
        owner = next(
            (p for p in segment[max(floor, start - 3) : start - 1][::-1] if p.kind != "comma"), None
        )
        if left.lower == "where" and owner and owner.is_name:
            clause.slots.append(Slot("there", owner))
        if left.kind == "relative" and owner and owner.kind == "noun" and not owner.is_pronoun:
            clause.slots.append(Slot("gap", owner))
        return start - 1
    is_scene = (
        is_first
        and segment[0].kind == "preposition"
        and (
            start == 2
            or bool(left and left.is_name)
            or all(p.kind != "comma" for p in segment[:start])
        )
    )  # "Before Orrin I worked"
    if (
        left
        and left.kind == "noun"
        and start == subject
        and not (left.is_pronoun or is_scene)
        and segment[at].is_pronoun
    ):
        clause.marker = "gap"
        clause.slots.append(Slot("gap", left))
    clause.is_run_on = not is_first
    return start if is_first else subject


def _stranded_subject(before: Clause | None) -> Phrase | None:
    """A subject that an aside parted from its verb: "my uncle, we call him Billy, | lives here"."""
    opening = before
    while opening and opening.governor:
        opening = opening.governor
    opening = opening and (opening.previous or opening)
    if (
        opening is None
        or opening.verb
        or opening.previous
        or opening.is_label
        or len(opening.tail) != 1
    ):
        return None
    phrase = opening.tail[0]
    return (
        phrase
        if phrase.kind == "noun" and (phrase.name or phrase.determiner in ("my", "our"))
        else None
    )


def _govern(governor: Clause, clause: Clause, link: str) -> None:
    clause.governor, clause.marker, clause.subjects = governor, link, governor.subjects
    governor.is_governing = True


def _continue(clause: Clause, other: Clause | None, *, is_spliced: bool = False) -> None:
    """A verb with no subject shares that of the nearest clause of its own form."""
    assert clause.verb is not None
    verb = clause.verb
    is_finite = verb.tag in ("VBD", "VBZ", "VBP") or bool(clause.auxiliaries)
    if is_spliced and is_finite and (stranded := _stranded_subject(other)):
        clause.subjects = [stranded]
        return
    if other and not clause.auxiliaries and _describes(clause, other):
        return
    while other and (other.verb is None or other.marker == "participle"):
        other = other.previous
    while other and other.governor and (is_finite or (other.verb and other.verb.tag != verb.tag)):
        other = other.governor
    if other is None or other.verb is None:
        return
    opening = other.previous if other.marker in listed("relatives") else None
    if opening and opening.verb is None and is_finite:
        clause.subjects = [phrase for phrase in opening.tail if phrase.kind == "noun"][:1]
    elif _can_share_subject(verb, other, other.verb, is_spliced=is_spliced):
        clause.sibling, clause.subjects, clause.governor = other, other.subjects, other.governor
        clause.marker = (
            other.marker if other.governor or other.marker in listed("supposing") else ""
        )
        if not clause.auxiliaries and verb.tag == other.verb.tag != "VBD":
            clause.auxiliaries = other.auxiliaries


def _describes(clause: Clause, other: Clause) -> bool:
    """Reads a participle that only adds to a description, and gives whether it was one."""
    assert clause.verb is not None
    is_standing = clause.verb.lower in ("based", "married", "employed", "located")
    if other.verb and other.lemma == "be" and is_standing:
        clause.subjects, clause.auxiliaries = other.subjects, [other.verb]
        return True  # "I'm a pilot, based in Doha"
    is_listing = other.marker == "participle" or other.lemma in ("be", "feel", "stay")
    if clause.verb.tag == "VBN" and clause.lemma != "use" and (is_listing or other.governor):
        clause.marker = "unknown"
        return True  # "calm, happy and focused"
    return False


def _can_share_subject(verb: Word, other: Clause, others: Word, *, is_spliced: bool) -> bool:
    subject = other.subjects[0] if other.subjects else None
    if verb.tag == "VBZ" and subject and subject.lower in ("i", "we"):
        return False
    is_narrated = verb.tag == others.tag == "VBD" and not is_spliced
    is_request = verb.lemma in listed("request_verbs") and verb.lower == verb.lemma
    if is_request and not (other.governor or is_narrated):
        return False
    is_impersonal = subject is not None and (
        subject.lower in ("it", "that", "there", "this") or subject.determiner == "the"
    )
    is_unlike = others.tag != "VBD" or (other.lemma == "be" and is_spliced)
    return not (is_impersonal and verb.tag == "VBD" and is_unlike)
