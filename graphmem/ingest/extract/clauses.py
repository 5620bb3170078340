"""Phrases grouped around their verbs: who did what, to what, and when."""

import math
from dataclasses import dataclass, field

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.phrases import Phrase
from graphmem.ingest.extract.words import Word

_BEFORE_VERB = ("auxiliary", "adverb", "time")
_NEGATIONS = frozenset(("not", "n't", "never", "neither"))
_SUBJECT_PRONOUNS = frozenset(("i", "we", "he", "she", "they"))


@dataclass(eq=False)
class Slot:
    role: str  # "object", "recipient", "quality", "instead", or a preposition
    phrase: Phrase
    joined: bool = False  # the second of "tea and coffee"


@dataclass(eq=False)
class Clause:
    """A verb and what goes with it. With no verb, it is a fragment such as "another migraine"."""

    verb: Word | None
    subjects: list[Phrase] = field(default_factory=list)  # none where the subject was dropped
    auxiliaries: list[Word] = field(default_factory=list)
    adverbs: list[str] = field(default_factory=list)
    marker: str = ""  # "because", "if", "who"; or how it hangs on `governor`: "to", "about"
    governor: "Clause | None" = None  # "plan" for "plan to move"
    sibling: "Clause | None" = None  # "left" for "left and moved"
    previous: "Clause | None" = None
    complement: "Clause | None" = None  # "done" in "had a filling done"
    is_governing: bool = False
    is_run_on: bool = False  # nothing parts it from the clause before: "I wish | I lived there"
    is_asked: bool = False
    is_label: bool = False  # a colon or a dash follows it
    particle: str = ""
    slots: list[Slot] = field(default_factory=list)
    times: list[Phrase] = field(default_factory=list)
    shared_times: list[Phrase] = field(default_factory=list)  # those of a clause joined to it
    lead: list[Phrase] = field(default_factory=list)  # from its first phrase up to the verb
    tail: list[Phrase] = field(default_factory=list)  # after the verb

    @property
    def lemma(self) -> str:
        return self.verb.lemma if self.verb else ""

    @property
    def phrasal(self) -> str:
        return f"{self.lemma} {self.particle}".strip()

    @property
    def is_negated(self) -> bool:
        target = self.first("object")
        denies = target is not None and target.determiner == "no"
        return denies or "no longer" in self.adverbs or not _NEGATIONS.isdisjoint(self.adverbs)

    @property
    def is_passive(self) -> bool:
        is_participle = self.verb is not None and self.verb.tag in ("VBN", "VBD")
        return is_participle and any(word.lemma in ("be", "get") for word in self.auxiliaries)

    def all(self, *roles: str) -> list[Phrase]:
        return [slot.phrase for slot in self.slots if slot.role in roles]

    def first(self, *roles: str) -> Phrase | None:
        return next(iter(self.all(*roles)), None)


def clauses_of(phrases: list[Phrase]) -> list[Clause]:
    asked = phrases[_question_start(phrases) :]
    asked_from = asked[0].words[0].start if asked else math.inf
    clauses: list[Clause] = []
    for segment in _segments(phrases):
        for clause in _clauses_in(segment, clauses[-1] if clauses else None):
            clause.previous = clauses[-1] if clauses else None
            clause.is_asked = (clause.verb or clause.tail[-1].head).start >= asked_from
            clauses.append(clause)
        after = phrases[phrases.index(segment[-1]) + 1 :]
        clauses[-1].is_label = bool(after) and after[0].text in ":;="
    for clause in clauses:
        _fill_slots(clause)
    for clause in clauses:
        _share_times(clause)
    return clauses


def _share_times(clause: Clause) -> None:
    """ "Left Quillon and started at Ambergate today" dates both."""
    before = clause.previous
    if before is None:
        return
    if clause.verb is None:
        main = before if before.verb else before.previous
        if main and main.verb and clause.times and not clause.slots and not main.times:
            main.shared_times = clause.times
        return
    if clause.marker == "participle" and before.verb and before.lemma in ("have", "get", "spend"):
        before.complement = clause
        before.times = before.times or clause.times
    elif clause.marker == "participle" or (clause.governor is before and before.slots):
        before.shared_times = before.shared_times or clause.times
    elif before.verb is None and not before.slots and before.times:
        clause.shared_times = before.times
    is_joined = bool(clause.lead) and clause.lead[0].lower == "and"
    is_joined = (
        is_joined and all(subject.lower in _SUBJECT_PRONOUNS for subject in clause.subjects)
    ) or (is_joined and clause.sibling is not None)
    other = clause.sibling or (before if is_joined else None)
    if (
        other
        and other.verb
        and other.verb.tag[:3] == clause.verb.tag[:3]
        and (is_joined or other.times)
    ):
        clause.shared_times = other.times or other.shared_times
        if clause.sibling:
            other.shared_times = other.shared_times or clause.times


def _question_start(phrases: list[Phrase]) -> int:
    """Where the sentence turns into a question: "I moved to Leeds, | where should I eat?"."""
    has_mark = bool(phrases) and "?" in phrases[-1].text
    starts = [0] + [
        n + 1
        for n, p in enumerate(phrases[:-1])
        if p.kind in ("comma", "stop", "and") or p.lower == "so"
    ]
    for start in starts:
        if _opens_question(phrases[start : start + 4], has_mark=has_mark, is_first=not start):
            return start
    if not has_mark:
        return len(phrases)
    last = [n for n in starts if n < len(phrases) - 1 and (not n or phrases[n - 1].kind != "and")]
    return last[-1] if last else 0


def _opens_question(phrases: list[Phrase], *, has_mark: bool, is_first: bool) -> bool:
    words = [word.lower for phrase in phrases for word in phrase.words if word.lower != "n't"]
    if len(words) < 2:
        return False
    if words[0] in listed("question_words"):
        inverted = not listed("question_auxiliaries").isdisjoint(words[1:3]) or words[1] == "'s"
        if words[0] in ("who", "which"):
            return is_first or words[1] in ("should", "do", "would", "one")
        return inverted if words[0] in ("when", "where") else inverted or has_mark or is_first
    if words[0] in listed("question_auxiliaries") | {"ca", "wo"}:
        pronoun = words[1] in _SUBJECT_PRONOUNS | {"you", "it", "there", "anyone"}
        return (pronoun and words[0] != "have") or (
            has_mark and (is_first or pronoun or words[1] in ("that", "this"))
        )
    return False


def _segments(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Cut at stops, and at each comma that does not part a list or lead up to a verb."""
    segments: list[list[Phrase]] = [[]]
    for n, phrase in enumerate(phrases):
        if phrase.kind == "stop" or (
            phrase.kind == "comma" and not _holds_on(segments[-1], phrases[n + 1 :])
        ):
            segments.append([])
        else:
            segments[-1].append(phrase)
    return [segment for segment in segments if segment]


def _holds_on(before: list[Phrase], after: list[Phrase]) -> bool:
    if not before or not after:
        return False
    if not any(phrase.kind == "verb" for phrase in before):
        opens = before[0].kind in ("time", "preposition", "adverb") and before[0].lower != "not"
        return opens or (before[-1].kind == "noun" and after[0].kind == "relative")
    if after[0].kind in ("time", "relative") or after[0].lower == "not":
        return after[0].kind == "relative" or not any(p.kind == "verb" for p in after[:4])
    if before[-1].kind != "noun":
        return False
    is_described = before[-1].is_name and len(before) > 1 and before[-2].head.lemma == "be"
    if is_described and after[0].determiner in ("a", "an"):
        return True  # "I'm Craig, a colour technologist"
    for n, phrase in enumerate(after):
        if phrase.kind == "and":
            rest = after[n + 1 : n + 3]
            closes = bool(rest) and rest[0].kind == "noun" and not rest[0].is_pronoun
            is_list = n > 0 or any(p.kind == "comma" for p in before)
            return is_list and closes and not any(p.kind in ("verb", "auxiliary") for p in rest)
        if phrase.kind not in ("noun", "comma") or phrase.is_pronoun:
            break
    return False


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
    left = segment[start - 1] if start > floor else None
    last = earlier[-1] if earlier else None
    is_bare = not clause.auxiliaries and clause.verb.tag == "VBG"
    if left is None or left.kind != "noun":
        while start < at and segment[start].kind == "time" and last:
            start += 1  # it closes the clause before
        if start > floor and left is not segment[start - 1]:
            left = segment[start - 1]
    if subject := _distant_subject(clause.verb, segment[:floor], earlier):
        clause.subjects = [subject]
        return start
    if (
        left is None
        and not last
        and start < at - 1
        and segment[start].kind == "time"
        and segment[start].lower.startswith("the")
    ):
        clause.marker = "unknown"  # "the 24th doesn't work"
        return start
    if left is None or left.kind == "time":
        if last and (is_bare or clause.verb.tag == "VB") and not clause.auxiliaries:
            _govern(last, clause, "")
        else:
            _continue(clause, last or before, is_spliced=True)
        return start
    if left.kind == "to" or (left.kind in ("preposition", "particle", "subordinator") and is_bare):
        if last and left.lower not in ("after", "since", "before", "while", "by", "when"):
            _govern(last, clause, left.lower)
        else:
            clause.marker, clause.subjects = left.lower, last.subjects if last else []
        return start if left.kind == "particle" else start - 1
    if left.kind in ("and", "comma"):
        _continue(clause, last or before)
        return start - 1
    if left.kind == "relative":
        clause.marker = left.lower
        clause.subjects = [p for p in segment[max(0, start - 3) : start - 1] if p.kind == "noun"][
            -1:
        ] or [left]
        return start - 1
    if left.kind != "noun":
        clause.subjects, clause.marker = [left], "unknown"
        return start
    if (
        last
        and not clause.auxiliaries
        and _is_participle(clause.verb, last)
        and left.lower not in _SUBJECT_PRONOUNS
    ):
        clause.subjects, clause.marker = [left], "participle"
        return at
    if left.lower in ("me", "him", "us", "them") and last:
        clause.marker = "unknown"
        return start
    return _read_subject(clause, segment, floor, start - 1, is_first=last is None)


def _is_participle(verb: Word, before: Clause) -> bool:
    if verb.tag == "VBD" and verb.dep == "ccomp":  # "get my shoes polished"
        return before.lemma in ("get", "have")
    return verb.tag in ("VBG", "VBN") and verb.dep not in ("ROOT", "conj")


def _distant_subject(verb: Word, passed: list[Phrase], earlier: list[Clause]) -> Phrase | None:
    """The subject from before a relative clause: "the piano I bought | is out of tune"."""
    if (
        len(earlier) == 2
        and earlier[0].verb is None
        and earlier[1].marker in ("gap", *listed("relatives"))
    ):
        if verb.tag in ("VBZ", "VBD") or verb.dep == "ROOT":
            if verb.dep not in ("conj", "xcomp", "advcl", "ccomp", "relcl"):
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
        if link.kind == "and" and (opens or (hangs and segment[at].lower == "i")):
            clause.subjects.insert(0, other)
        elif (
            link.kind == "preposition"
            and segment[start].lower not in _SUBJECT_PRONOUNS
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
        if left.kind == "relative" and owner and owner.kind == "noun" and not owner.is_pronoun:
            clause.slots.append(Slot("gap", owner))
        return start - 1
    is_scene = (
        is_first and segment[0].kind == "preposition" and start == 2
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


def _govern(governor: Clause, clause: Clause, link: str) -> None:
    clause.governor, clause.marker, clause.subjects = governor, link, governor.subjects
    governor.is_governing = True


def _continue(clause: Clause, other: Clause | None, *, is_spliced: bool = False) -> None:
    """A verb with no subject shares that of the nearest clause of its own form."""
    assert clause.verb is not None
    is_finite = clause.verb.tag in ("VBD", "VBZ", "VBP") or bool(clause.auxiliaries)
    is_passive = clause.verb.tag == "VBN" and not clause.auxiliaries
    if (
        other
        and other.verb
        and other.lemma == "be"
        and not clause.auxiliaries
        and clause.verb.lower in ("based", "married", "employed", "located")
    ):
        clause.subjects, clause.auxiliaries = (
            other.subjects,
            [other.verb],
        )  # "I'm a pilot, based in Doha"
        return
    if (
        other
        and is_passive
        and (
            other.marker == "participle" or other.lemma in ("be", "feel", "stay") or other.governor
        )
    ):
        clause.marker = "unknown"  # "calm, happy and focused"
        return
    while other and (other.verb is None or other.marker == "participle"):
        other = other.previous
    while (
        other
        and other.governor
        and (is_finite or (other.verb and other.verb.tag != clause.verb.tag))
    ):
        other = other.governor
    if other is None or other.verb is None:
        return
    if (
        other.marker in listed("relatives")
        and other.previous
        and other.previous.verb is None
        and is_finite
    ):
        clause.subjects = [p for p in other.previous.tail if p.kind == "noun"][:1]
        return
    if clause.verb.tag == "VBZ" and other.subjects and other.subjects[0].lower in ("i", "we"):
        return
    if (
        clause.lemma in listed("request_verbs")
        and clause.verb.lower == clause.lemma
        and not other.governor
    ):
        return
    subject = other.subjects[0] if other.subjects else None
    is_impersonal = subject is not None and (
        subject.lower in ("it", "that", "there", "this") or subject.determiner == "the"
    )
    if (
        is_impersonal
        and clause.verb.tag == "VBD"
        and (other.verb.tag != "VBD" or (other.lemma == "be" and is_spliced))
    ):
        return
    clause.sibling, clause.subjects, clause.governor = other, other.subjects, other.governor
    clause.marker = other.marker if other.governor or other.marker in listed("supposing") else ""
    if not clause.auxiliaries and clause.verb.tag == other.verb.tag and clause.verb.tag != "VBD":
        clause.auxiliaries = other.auxiliaries


def _fill_slots(clause: Clause) -> None:
    phrases = clause.lead + clause.tail
    clause.adverbs = [p.lower for p in phrases if p.kind == "adverb"]
    if "longer" in clause.adverbs and "no" in clause.adverbs:
        clause.adverbs.append("no longer")
    clause.times = [p for p in phrases if p.kind == "time"]
    _read_have_got(clause)
    gap = [slot.phrase for slot in clause.slots]
    clause.slots = []
    role, joined = "", False
    for n, phrase in enumerate(clause.tail):
        following = clause.tail[n + 1] if n + 1 < len(clause.tail) else None
        if phrase.lower == "not" and (clause.slots or (n and clause.tail[n - 1].kind == "time")):
            clause.adverbs.remove("not")
            role = "not"
        elif (
            phrase.kind == "particle"
            and following
            and following.kind == "noun"
            and (role or len(clause.slots) > 0)
            and following.determiner
        ):
            role = phrase.lower  # "down the street"
        elif phrase.kind == "particle" or (
            phrase.kind == "preposition"
            and (not following or following.kind in ("preposition", "time", "and"))
            and phrase.lower in ("in", "on", "through")
        ):
            clause.particle = clause.particle or phrase.lower
        elif phrase.kind == "preposition":
            role = (
                "instead"
                if role == "instead" or phrase.lower in ("instead", "rather")
                else phrase.lower
            )
            joined = False
        elif phrase.kind in ("and", "comma"):
            joined = bool(clause.slots) and phrase.lower != "but"
        elif phrase.kind in ("noun", "adjective"):
            _add_slot(clause, phrase, role, joined=joined)
            role, joined = "", False
    if gap and clause.lemma == "call" and clause.slots:
        clause.slots[0].role = "extra"
    if gap and (role or not clause.first("object")):
        clause.slots.insert(0, Slot(role or "object", gap[0]))


def _add_slot(clause: Clause, phrase: Phrase, role: str, *, joined: bool) -> None:
    if phrase.lower in ("myself", "ourselves") and not role:
        return
    if phrase.lower in ("here", "there") and not role:
        role = "there"
    elif joined and not role:
        clause.slots.append(Slot(clause.slots[-1].role, phrase, joined=True))
        return
    elif not role and phrase.kind == "adjective":
        role = "quality"
    elif not role:
        only = clause.slots[0] if len(clause.slots) == 1 else None
        is_given = (
            only
            and only.role == "object"
            and clause.lemma != "be"
            and phrase.head.lemma != "time"
            and not phrase.days
        )
        if (
            only
            and is_given
            and (
                only.phrase.is_pronoun
                or only.phrase.is_name
                or only.phrase.determiner in ("my", "your", "our")
            )
            and phrase.determiner
        ):
            only.role = "recipient"
        role = (
            "object"
            if all(slot.role in ("recipient", "there") for slot in clause.slots)
            else "extra"
        )
    clause.slots.append(Slot(role, phrase))


def _read_have_got(clause: Clause) -> None:
    """ "I've got a dog" is "I have a dog"."""
    helpers = [word.lower for word in clause.auxiliaries]
    if (
        clause.verb
        and clause.verb.lower == "got"
        and helpers in (["'ve"], ["have"], ["'s"], ["has"])
    ):
        if (
            "just" not in clause.adverbs
            and clause.tail
            and clause.tail[0].kind in ("noun", "adverb")
        ):
            clause.verb.lemma, clause.verb.tag, clause.auxiliaries = "have", "VBP", []
