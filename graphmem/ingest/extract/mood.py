"""Whether a clause tells of something done, planned, wished or imagined, and in which tense."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.syntax import Clause
from graphmem.model.assertion import Modality, Phase

_UNREAL_MODALS = frozenset(("might", "may", "could", "should", "would", "'d", "must", "can"))
_NO_MORE = frozenset(("anymore", "no longer", "longer"))


@dataclass(frozen=True)
class Mood:
    modality: Modality = "asserted"
    tense: Literal["past", "present", "future"] = "present"
    perfect: bool = False
    progressive: bool = False
    phase: Phase | None = None  # set by "started to", "stopped", "used to" and "not any more"
    never: bool = False


def mood_of(clause: Clause) -> Mood | None:
    """None for a clause that claims nothing: a question, a command, a purpose."""
    if clause.verb is None or clause.marker == "unknown":
        return None
    if clause.is_asked and not _is_presupposed(clause):
        return None
    mood = _governed(clause, clause.governor) if clause.governor else _finite(clause)
    if mood is None:
        return None
    if clause.is_negated and mood.modality in ("asserted", "planned"):
        words = {word.lower for phrase in clause.tail for word in phrase.words}
        if _NO_MORE.intersection(clause.adverbs) or {"any", "more"} <= words or "anymore" in words:
            return replace(
                mood, modality="negated", phase="ends" if mood.modality == "asserted" else None
            )
        never = "never" in clause.adverbs and (mood.perfect or mood.tense == "past")
        return replace(mood, modality="negated", never=never)
    return None if clause.is_negated and mood.modality != "negated" else mood


def _is_presupposed(clause: Clause) -> bool:
    if clause.governor:
        return _is_presupposed(clause.governor)
    is_own = bool(clause.subjects) and clause.subjects[0].lower in ("i", "we")
    is_past = clause.verb is not None and clause.verb.tag == "VBD"
    if clause.marker in ("gap", "that", "when", "after"):
        return is_own and (is_past or "now" in clause.adverbs)
    return (
        clause.marker in listed("presupposing")
        and (is_own or clause.marker == "who")
        and clause.previous is not None
    )


def _finite(clause: Clause) -> Mood | None:
    assert clause.verb is not None
    tag, helpers = clause.verb.tag, clause.auxiliaries
    lemmas = [word.lemma for word in helpers]
    if clause.marker == "participle" or _is_command(clause) or _is_unvouched(clause):
        return None
    if tag == "VBG" and not helpers:
        if clause.marker in ("after", "since"):
            return Mood(tense="past")
        is_opening = not clause.marker and not clause.subjects
        if not (is_opening or clause.sibling):
            return None
    perfect = "have" in lemmas or (
        bool(helpers) and helpers[0].text == "'s" and clause.verb.lower in ("been", "got")
    )
    perfect = perfect or any(word.lower == "been" for word in helpers)
    first = helpers[0] if helpers else clause.verb
    is_past = (
        first.tag in ("VBD", "VBN")
        or (first.lower == "could" and clause.is_negated)
        or (not helpers and _is_unmarked_past(clause))
    )
    mood = Mood(tense="past" if is_past else "present", perfect=perfect, progressive=tag == "VBG")
    if unreal := _unreal(clause):
        return replace(mood, modality=unreal)
    if "will" in lemmas or "shall" in lemmas:
        return replace(mood, modality="planned", tense="future")
    return mood


def _is_unvouched(clause: Clause) -> bool:
    """ "It looks like it's been painted" does not say that it was, nor does "I said it was"."""
    frame = clause.previous
    is_own_words = (
        frame is not None
        and frame.verb is not None
        and frame.verb.lower in ("said", "told")
        and [p.lower for p in frame.subjects] == ["i"]
    )
    if (
        is_own_words
        and (clause.is_run_on or clause.marker == "that")
        and all(p.lower == "you" for p in frame.all("object"))
        if frame
        else False
    ):
        return True
    if frame is None or not frame.tail or not (clause.is_run_on or clause.marker == "that"):
        return False
    return frame.tail[-1].lower == "like" or (
        frame.lemma == "make" and frame.tail[-1].lower == "sure"
    )


def _is_command(clause: Clause) -> bool:
    if clause.verb is None or clause.auxiliaries or _is_unmarked_past(clause):
        is_urged = any(word.lower == "do" for word in clause.auxiliaries)
        return not clause.subjects and is_urged and clause.lemma in listed("mental_verbs")
    if clause.sibling and clause.subjects:
        is_unlike = clause.sibling.verb is not None and clause.sibling.verb.tag not in ("VB", "VBP")
        is_state = "now" in clause.adverbs or clause.lemma in listed("self_describing_verbs")
        return clause.verb.tag == "VB" and is_unlike and not is_state
    if clause.verb.text == "am" or _describes_self(clause):
        return False
    is_base = clause.verb.tag in ("VB", "VBP") or clause.verb.lower in listed("request_verbs")
    return not clause.subjects and is_base


def _describes_self(clause: Clause) -> bool:
    """ "Live in Leeds, have two cats", but not "have a look" or "work harder"."""
    if clause.lemma not in listed("self_describing_verbs") or not clause.slots or clause.is_asked:
        return False
    first = clause.slots[0]
    if clause.lemma == "have" and not clause.adverbs and first.phrase.determiner in ("a", "an"):
        return first.phrase.head.lemma not in ("look", "go", "day", "time", "think")
    return clause.lemma != "work" or first.role in ("at", "for", "as")


def _is_unmarked_past(clause: Clause) -> bool:
    """ "quit" and "read" look the same in every tense."""
    word = clause.verb.lower if clause.verb else ""
    if word in listed("unchanged_pasts"):
        is_ago = any(
            re.search(r"yesterday|last |ago|this morning", time.lower) for time in clause.times
        )
        is_dated = bool(clause.times) and bool(
            clause.subjects or word == "read" or clause.particle == "off"
        )
        return is_ago or is_dated or "just" in clause.adverbs
    return word in listed("past_forms") and clause.lemma != "have"


def _unreal(clause: Clause) -> Modality | None:
    if clause.marker in listed("supposing"):
        return "hypothetical"
    frame = clause.previous
    if any(phrase.lower in listed("supposing") for phrase in clause.lead):
        return "hypothetical"
    if frame and (clause.is_run_on or clause.marker == "that") and clause.marker != "gap":
        if any(phrase.head.lemma in ("dream", "nightmare") for phrase in frame.all("object")):
            return "hypothetical"
        if frame.lemma in ("wish", "hope"):
            return "wished"
        is_let = frame.lemma == "say" and (
            not frame.subjects or frame.subjects[0].lower in ("'s", "us")
        )
        if frame.lemma in listed("supposing") | {"dream", "doubt"} or is_let:
            return "hypothetical"
        is_others = bool(frame.subjects) and frame.subjects[0].lower not in ("i", "we")
        is_past = frame.verb is not None and frame.verb.tag == "VBD"
        if frame.lemma in ("think", "believe", "reckon") and (
            frame.is_negated or is_others or is_past
        ):
            return "hypothetical"
    if (
        frame
        and clause.lead
        and clause.lead[0].lower == "and"
        and frame.verb
        and _unreal(frame)
        and not frame.auxiliaries
    ):
        return _unreal(frame)
    is_progressive = (
        clause.verb is not None and clause.verb.tag == "VBG" and bool(clause.auxiliaries)
    )
    if frame and frame.marker == "if" and frame.previous is None and is_progressive:
        return "hypothetical"  # "if I win, I'm buying a boat"
    if any(word.lower in _UNREAL_MODALS for word in clause.auxiliaries):
        if (
            clause.auxiliaries[0].lower in ("can", "could") and clause.is_negated
        ) or clause.lemma == "speak":
            return None
        is_thing = any(said.lower not in ("i", "we", "you") for said in clause.subjects)
        if clause.auxiliaries[0].lower == "should" and is_thing and clause.times:
            return "planned"  # "it should arrive on Friday"
        if clause.lemma in ("love", "like"):
            return "wished"
        if (
            clause.lemma not in ("recommend", "suggest", "prefer")
            and clause.auxiliaries[0].lemma != "have"
        ):
            return "hypothetical"
    if {"maybe", "perhaps", "hypothetically", "almost", "nearly", "possibly"}.intersection(
        p.lower for p in clause.lead
    ):
        return "hypothetical"
    return "wished" if "hopefully" in clause.adverbs else None


def _governed(clause: Clause, governor: Clause) -> Mood | None:
    outer = mood_of(governor)
    if outer is None:
        return None
    between = governor.first("quality", "object")
    word = governor.lemma
    if (
        governor.slots
        and word in listed("booking_verbs")
        and clause.times
        and outer.modality == "asserted"
    ):
        return Mood("planned", "future")
    if between is not None:
        if word not in ("be", "have", "get", "make", "spend") or clause.marker not in (
            "to",
            "on",
            "of",
            "",
        ):
            return None
        word = word if word == "spend" else between.head.lemma
    elif governor.slots:
        return None
    return _under(word, clause, governor, outer)


def _under(word: str, clause: Clause, governor: Clause, outer: Mood) -> Mood | None:
    """The mood that "plan to", "stop" or "used to" gives the verb after it."""
    is_past = outer.tense == "past" or outer.perfect
    plain = replace(outer, progressive=False)
    if word in ("fun", "blast", "time", "busy") and clause.marker == "":
        return plain if is_past else None  # "had fun making pizza"
    if word == "use" and clause.marker == "to" and not governor.is_passive:
        return replace(plain, tense="past", phase="held") if outer.modality == "asserted" else None
    if word in listed("starting_verbs") or governor.phrasal == "take up":
        return replace(plain, phase="begins") if clause.marker not in ("with", "at", "on") else None
    if governor.phrasal in listed("stopping_verbs") or (word == "give" and clause.marker == "up"):
        return replace(plain, phase="ends") if clause.marker != "to" else None
    if outer.modality in ("hypothetical", "wished"):
        return replace(outer, tense="future")
    if word in listed("failing_verbs") or clause.marker == "against":
        return Mood("negated", "past") if is_past and outer.modality == "asserted" else None
    if (
        word == "suppose"
        or (word == "mean" and governor.is_passive)
        or (word == "go" and outer.progressive and outer.tense == "past")
    ):
        return (
            Mood("negated", progressive=True)
            if outer.tense == "past"
            else Mood("planned", "future")
        )
    if word == "go" and not outer.progressive:
        return replace(plain, phase="begins") if clause.lemma in ("live", "work") else plain
    if word in listed("planning_verbs") and (word != "look" or clause.marker == "to"):
        if word == "look" and clause.verb and clause.verb.tag != "VBG":
            return Mood("wished", "future")
        return Mood("negated" if outer.modality == "negated" else "planned", "future")
    if word in ("love", "like", "enjoy") and outer.modality == "asserted":
        return None
    if word in ("help", "choose", "opt") and is_past:
        return plain
    if word == "grow" and clause.lemma == "speak":
        return Mood()
    if word == "try":
        return plain if is_past and not outer.progressive and clause.marker == "" else None
    if word == "need":
        return Mood("planned", "future") if clause.times and outer.modality == "asserted" else None
    if word in listed("wishing_verbs") or word in listed("musing_verbs"):
        if outer.modality == "negated":
            return None
        return Mood("wished" if word in listed("wishing_verbs") else "hypothetical", "future")
    if word in listed("achieving_verbs"):
        if word == "remember" and clause.marker != "to":
            return replace(plain, tense="past")
        if is_past or word in ("keep", "continue"):
            return plain
        return Mood("planned", "future") if clause.times and outer.modality == "asserted" else None
    return None
