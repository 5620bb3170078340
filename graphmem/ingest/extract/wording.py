"""How an event is put into words: its text, its head noun and its arguments."""

from itertools import dropwhile, takewhile
from typing import Any

from graphmem.ingest.extract.lexicon import amount, listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase, spelled
from graphmem.model.assertion import Argument, Mention

LONGEST_TEXT = 18  # words

_UNTOLD = frozenset(("quality", "not", "instead"))

HAPPENINGS = frozenset(("event", "illness", "injury", "vaccination"))


def is_happening(reading: Reading, phrase: Phrase) -> bool:
    mention = reading.referents.of(phrase) if phrase.kind == "noun" else None
    if mention is None or mention.form == "value":
        return False
    return bool(
        reading.referents.kinds(mention) & HAPPENINGS
    ) and "condition" not in reading.referents.kinds(mention)


def is_phase_of(clause: Clause, mood: Mood) -> bool:
    """Whether the verb before it is part of what happened: "finished reading", "quit smoking"."""
    return clause.governor is not None and (
        bool(mood.phase) or clause.governor.lemma in ("finish", "learn")
    )


def arguments_of(reading: Reading, clause: Clause) -> list[Argument]:
    found = []
    for slot in clause.slots:
        mention = reading.referents.of(slot.phrase)
        if (
            mention
            and slot.role not in _UNTOLD
            and slot.phrase.kind == "noun"
            and (mention.form == "name" or mention.noun not in listed("vague_nouns"))
        ):
            found.append(
                Argument(role="at" if slot.role == "there" else slot.role, mention=mention)
            )
    return found


def what_follows(reading: Reading, phrases: list[Phrase]) -> tuple[list[Argument], Phrase | None]:
    arguments = []
    while len(phrases) > 1 and phrases[0].kind == "preposition" and phrases[1].kind == "noun":
        if mention := reading.referents.of(phrases[1]):
            arguments.append(Argument(role=phrases[0].lower, mention=mention))
        phrases = phrases[2:]
    is_dated = (
        bool(phrases)
        and phrases[0].kind == "time"
        and phrases[0].determiner not in ("since", "by", "until", "before", "after")
    )
    return arguments, phrases[0] if is_dated else None


def text_of(reading: Reading, clause: Clause, mood: Mood) -> str:
    parts = [clause.verb.lower] if clause.verb else []
    if clause.verb and clause.verb.text.startswith("'"):
        parts = [clause.lemma]
    if clause.is_passive:
        parts.insert(
            0,
            "got"
            if clause.auxiliaries[-1].lemma == "get"
            else "was"
            if mood.modality == "asserted"
            else "be",
        )
    if is_phase_of(clause, mood) and clause.governor and clause.governor.verb:
        parts[:0] = [
            clause.governor.verb.lower,
            *filter(
                None, [clause.governor.particle, clause.marker if clause.marker == "to" else ""]
            ),
        ]
    gap = [slot.phrase for slot in clause.slots if slot.phrase not in clause.tail]
    tail = [
        p
        for p in gap + clause.tail
        if (p.kind != "time" or _is_holiday(p))
        and not (p.kind == "adverb" and p.lower not in ("home", "together", "live", "abroad"))
    ]
    tail = list(dropwhile(lambda p: p.kind in ("comma", "and"), tail))
    while (
        tail
        and tail[-1].kind not in ("time", "noun", "adjective", "particle", "adverb")
        and tail[-1].lower != clause.particle
    ):
        tail.pop()
    tail = list(takewhile(lambda p: p.kind not in ("relative", "subordinator"), tail))
    parts += [
        _spoken(reading, phrase, clause.lemma)
        for phrase in tail
        if phrase.lower not in ("myself", "ourselves")
    ]
    if clause.complement and clause.complement.verb:
        parts.append(text_of(reading, clause.complement, Mood()))
    return " ".join(" ".join(parts).replace(" ,", ",").split()[:LONGEST_TEXT])


def _is_holiday(time: Phrase) -> bool:
    return any(
        word.is_name and word.lower not in listed("months_and_days") and len(word.text) > 4
        for word in time.words
    )


def _spoken(reading: Reading, phrase: Phrase, verb: str) -> str:
    """The phrase as written, but with a pronoun spelled out."""
    link = (
        ""
        if verb in ("leave", "quit", "visit")
        else "to "
        if verb in ("get", "go", "move", "come", "fly", "drive", "travel")
        else "at "
    )
    is_one = bool(phrase.core) and phrase.core[-1].lower == "one"
    if phrase.kind == "noun" and (phrase.is_pronoun or is_one):
        mention = reading.referents.of(phrase)
        if mention and mention.form != "speaker":
            return f"{link}{mention.name}" if phrase.lower in ("here", "there") else mention.name
    if phrase.kind == "time":
        return phrase.text
    text = spelled(
        [
            word
            for word in phrase.words
            if not (phrase.when and phrase.when.start <= word.start <= phrase.when.end)
        ]
    )
    return text if phrase.words[0].is_name or phrase.words[0].start else text[:1].lower() + text[1:]


def head_of(reading: Reading, clause: Clause, arguments: list[Argument], subject: Mention) -> str:
    if clause.lemma in ("move", "relocate") and not clause.first("object"):
        return "move"
    if clause.phrasal in listed("cancel_verbs") - {"cancel"}:
        return clause.lemma  # a wedding that was skipped is not among those attended
    is_light = clause.lemma in listed("light_verbs") | {"see"}
    has_thing = any(a.role == "object" and a.mention.form == "thing" for a in arguments)
    for argument in arguments if is_light and not has_thing else []:
        if reading.referents.kinds(argument.mention) & HAPPENINGS and argument.mention.noun:
            return argument.mention.noun.split()[-1]
    for argument in sorted(
        arguments, key=lambda a: a.role != "object" or a.mention.form != "thing"
    ):
        if argument.role == "object" or (is_light and argument.role in ("to", "at", "on", "for")):
            mention = argument.mention
            if mention.form == "name" and not (mention.noun and mention.type == "animal"):
                last = mention.name.split()[-1].lower()
                return (
                    last if reading.triggers.ontology.kinds_of(last) & HAPPENINGS else clause.lemma
                )
            return mention.noun.split()[-1] if mention.noun else clause.lemma
    return clause.lemma


def repetition(clause: Clause) -> dict[str, Any]:
    times = 2 if "twice" in clause.adverbs else 1
    for phrase in clause.all("extra", "object"):
        counted = amount([word.text for word in phrase.words])
        if counted and phrase.head.lemma == "time" and 0 < counted[0] < 10_000:
            times = int(counted[0])
    again = "again" in clause.adverbs or any(
        slot.phrase.words[0].lower == "another" for slot in clause.slots
    )
    return {"times": times, "again": again}
