"""What stands around a verb: its objects, prepositions and dates."""

from dataclasses import replace
from itertools import pairwise

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.syntax import SUBJECT_PRONOUNS, Clause, Phrase, Slot, Word


def fill_slots(clause: Clause) -> None:
    phrases = clause.lead + clause.tail
    clause.adverbs = [p.lower for p in phrases if p.kind == "adverb"]
    if "longer" in clause.adverbs and "no" in clause.adverbs:
        clause.adverbs.append("no longer")
    clause.times = [p for p in phrases if p.kind == "time"]
    _read_have_got(clause)
    gap = [slot.phrase for slot in clause.slots if slot.role == "gap"]
    place = [slot for slot in clause.slots if slot.role == "there"]
    clause.slots = []
    role, joined = "", False
    for n, phrase in enumerate(clause.tail):
        following = clause.tail[n + 1] if n + 1 < len(clause.tail) else None
        if phrase.lower == "not" and (
            clause.slots or any(p.kind == "time" for p in clause.tail[:n])
        ):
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
            is_own = all(slot.role in ("object", "recipient", "there") for slot in clause.slots)
            clause.particle = clause.particle or (phrase.lower if is_own else "")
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
    clause.slots += place
    _skip_portion(clause)
    _read_they_as_passive(clause)
    _read_passive_as_active(clause)
    _read_someone_as_passive(clause)
    if gap and clause.lemma == "call" and clause.slots:
        clause.slots[0].role = "extra"
    if gap and (role or not clause.first("object")):
        clause.slots.insert(0, Slot(role or "object", gap[0]))


def _add_slot(clause: Clause, phrase: Phrase, role: str, *, joined: bool) -> None:
    if phrase.lower in ("myself", "ourselves") and not role:
        return
    if phrase.lower in ("here", "there") and not role:
        role = "there"
    elif joined and not role and (phrase.kind == "noun" or clause.lemma != "be"):
        last, first = clause.slots[-1], clause.slots[0]
        is_like_first = (
            first.phrase.determiner in ("a", "an")
            and phrase.determiner in ("a", "an")
            and last.phrase.is_name
        )
        clause.slots.append(Slot(first.role if is_like_first else last.role, phrase, joined=True))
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


def _skip_portion(clause: Clause) -> None:
    """Who bought a pack of toner bought toner."""
    for slot, following in pairwise(clause.slots):
        is_portion = slot.phrase.head.lemma in listed("portions") and not slot.phrase.name
        if is_portion and following.role == "of" and slot.phrase.determiner:
            following.role = slot.role
            clause.slots.remove(slot)
            return


def _read_have_got(clause: Clause) -> None:
    """ "I've got a dog" is "I have a dog"."""
    helpers = [word.lower for word in clause.auxiliaries]
    if (
        clause.verb
        and clause.verb.lower == "got"
        and helpers in (["'ve"], ["have"], ["'s"], ["has"])
    ) and (
        "just" not in clause.adverbs and clause.tail and clause.tail[0].kind in ("noun", "adverb")
    ):
        clause.verb.lemma, clause.verb.tag, clause.auxiliaries = "have", "VBP", []


def share_times(clause: Clause) -> None:
    """ "Left Acme and started at Globex today" dates both."""
    before = clause.previous
    if before is None:
        return
    if clause.verb is None:
        main = before if before.verb else before.previous
        is_date = all(slot.phrase.lower in ("both", "all") for slot in clause.slots)
        if main and main.verb and clause.times and is_date and not main.times:
            main.shared_times = clause.times
            if main.sibling and clause.slots:
                main.sibling.shared_times = clause.times
        return
    if clause.marker == "participle" and before.verb and before.lemma in ("have", "get", "spend"):
        before.complement = clause
        before.times = before.times or clause.times
    elif clause.governor is before and before.slots and before.lemma in listed("booking_verbs"):
        clause.subjects = [before.slots[0].phrase]  # "arranged for a roofer to come"
    elif (
        clause.marker == "participle"
        or (clause.is_run_on and before.lemma in ("watch", "see", "hear"))
        or (clause.governor is before and before.slots)
    ):
        before.shared_times = before.shared_times or clause.times
    elif before.verb is None and not before.slots and before.times:
        clause.shared_times = before.times
    if clause.times and not clause.slots:
        _share_slots(clause)
    is_joined = bool(clause.lead) and clause.lead[0].lower == "and"
    is_joined = (
        is_joined and all(subject.lower in SUBJECT_PRONOUNS for subject in clause.subjects)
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


def _share_slots(clause: Clause) -> None:
    """ "He went swimming on Friday and loved it, so I went yesterday"."""
    other = clause.previous
    while other and other.lemma != clause.lemma:
        other = other.previous
    if other and other.subjects != clause.subjects:
        clause.slots = other.slots


def _read_they_as_passive(clause: Clause) -> None:
    """ "They promoted me" is "I was promoted"."""
    is_nobody = [subject.lower for subject in clause.subjects] == ["they"]
    if (
        (
            is_nobody
            and clause.lemma in listed("affecting_verbs")
            and clause.slots
            and clause.slots[0].phrase.lower == "me"
        )
        and clause.verb
        and clause.verb.tag in ("VBD", "VBN")
    ):
        me = clause.slots.pop(0).phrase
        clause.tail.remove(me)
        clause.subjects = [me]
        clause.slots = [replace(s, role="object") if s.role == "extra" else s for s in clause.slots]
        clause.auxiliaries = [Word("was", "be", "VBD", "auxpass", "", 0, 0)]


def _read_someone_as_passive(clause: Clause) -> None:
    """ "Somebody stole my bike" is "my bike was stolen"."""
    is_nobody = [subject.lower for subject in clause.subjects] in (["someone"], ["somebody"])
    slot = next(iter(clause.slots), None)
    is_past = clause.verb is not None and clause.verb.tag in ("VBD", "VBN")
    is_own = (
        slot is not None and slot.phrase in clause.tail and slot.phrase.determiner in ("my", "our")
    )
    if is_nobody and is_past and slot and is_own and clause.lemma != "buy":
        clause.tail = clause.tail[clause.tail.index(slot.phrase) + 1 :]
        clause.subjects, clause.slots = [slot.phrase], clause.slots[1:]
        clause.auxiliaries = [Word("was", "be", "VBD", "auxpass", "", 0, 0)]


def _read_passive_as_active(clause: Clause) -> None:
    """ "The van was bought by Jo" is "Jo bought the van"; who switched my account goes unsaid."""
    thing = clause.subjects[0] if len(clause.subjects) == 1 else None
    if not clause.is_passive or thing is None or thing.is_pronoun:
        return
    agent = next((slot for slot in clause.slots if slot.role == "by"), None)
    is_switched = clause.lemma in ("replace", "switch", "swap", "trade", "port", "upgrade")
    if agent and clause.lemma in ("buy", "sell", "adopt", "drive", "run", "manage"):
        doers = [agent.phrase]
    elif not agent and is_switched and thing.determiner and clause.first("to", "with", "for"):
        doers = []
    else:
        return
    assert clause.verb is not None
    is_present = clause.auxiliaries[0].lower in ("is", "are") and bool(doers)
    clause.verb.tag = "VBZ" if is_present else "VBD"
    clause.subjects = doers
    clause.auxiliaries = [word for word in clause.auxiliaries if word.tag == "MD"]
    clause.slots = [Slot("object", thing), *(slot for slot in clause.slots if slot is not agent)]
    clause.lead = [phrase for phrase in clause.lead if phrase is not thing]
    gone = clause.tail[clause.tail.index(agent.phrase) - 1 :][:2] if agent else []
    clause.tail = [thing, *(phrase for phrase in clause.tail if phrase not in gone)]
