"""What the assistant recommended."""

import re
from dataclasses import replace

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase, spelled
from graphmem.model.assertion import Mention

_LONGEST_ADVICE = 16  # words
_ASKS_FOR_ONE = re.compile(
    r"\b(?:recommend\w*|recs?|suggest\w*|ideas?|worth|"
    r"(?:a|any|some\w*) (?:good|decent|reliable|nice|solid)|"
    r"(?:where|what|which \w+) should (?:I|we) \w+|top (?:two|three|\d|pick)|"
    r"what (?:else|next|do (?:I|we) \w+ (?:now|next))|which \w+ next|what would \w+|"
    r"(?:pick|name) (?:me )?(?:a|an|one|two)|best \w+ (?:for|in|to))\b",
    re.IGNORECASE,
)


def recommendations(reading: Reading, clauses: list[Clause]) -> bool:
    at = next((n for n, clause in enumerate(clauses) if _advises(clause)), None)
    if at is None:
        return False
    clause = clauses[at]
    frame = clause.previous
    if (
        frame
        and frame.lemma == "be"
        and frame.subjects
        and frame.subjects[0].name
        and not _named(reading, clause.tail)
    ):
        clause = frame  # "Audacity is the one I'd pick"
    if clause.lemma == "be" and clause.subjects and clause.subjects[0].determiner != "my":
        clause = replace(clause, tail=clause.subjects)
    if clause.is_negated or clause.is_asked:
        return True
    things = _named(reading, clause.tail)
    for later in clauses[at + 1 :]:
        if later.verb is None and (
            not things or later.tail[0].is_name or later.tail[0].kind == "and"
        ):
            things += _named(reading, later.tail)
        elif later.governor is clause and not things:
            things = _named(reading, later.tail)
        else:
            break
    for thing in things or _advice(clauses[at:]):
        reading.referents.notice(thing)
        reading.fact(reading.speaker, "recommends", thing)
    return True


def suggestions(reading: Reading, clauses: list[Clause]) -> None:
    """The names in a brief reply to "which apps are any good?" are what it recommends."""
    if not _ASKS_FOR_ONE.search(reading.request) or reading.facts:
        return
    for clause in clauses:
        if clause.is_negated or clause.is_asked or clause.lemma in ("avoid", "skip"):
            return
        for thing in _named(reading, clause.subjects) or _named(reading, clause.tail):
            if thing.name.lower() not in reading.request.lower() and thing.form == "name":
                reading.fact(reading.speaker, "recommends", thing)
        if reading.facts and clause.subjects and clause.subjects[0].name:
            return


def _advises(clause: Clause) -> bool:
    said = clause.subjects[0] if clause.subjects else None
    if said and said.lower == "you":
        return clause.lemma in ("enjoy", "like", "love", "try") and bool(clause.auxiliaries)
    if said and said.determiner != "my" and clause.lemma == "be":
        return any(
            p.head.lemma in ("bet", "pick", "choice", "recommendation", "suggestion")
            for p in clause.all("object")
        )
    if said and said.core:
        return said.determiner == "my" and said.head.lemma in (
            "pick",
            "recommendation",
            "suggestion",
        )
    if clause.lemma in listed("recommending"):
        return said is not None and said.lower == "i"
    is_choice = clause.lemma in listed("choosing") and clause.verb is not None
    return (
        is_choice
        and (said is None or any(word.lower in ("would", "'d") for word in clause.auxiliaries))
        and clause.verb is not None
        and clause.verb.tag != "VBD"
    )


def _named(reading: Reading, phrases: list[Phrase]) -> list[Mention]:
    """The names that are advised, leaving out their authors and whereabouts."""
    found: list[Mention] = []
    link = ""
    for phrase in _with_titles_whole(phrases):
        if phrase.kind == "preposition":
            link = phrase.lower
        elif phrase.kind in ("and", "comma"):
            link = ""
        elif (
            phrase.kind == "noun"
            and not phrase.is_pronoun
            and not (link and (found or link in ("in", "by", "near")))
        ):
            mention = reading.referents.of(phrase)
            if mention and (mention.form == "name" or any(word.is_name for word in phrase.core)):
                found.append(
                    mention if mention.noun else mention.model_copy(update={"type": "thing"})
                )
    return found


def _with_titles_whole(phrases: list[Phrase]) -> list[Phrase]:
    """ "Ticket to Ride" and "Lord of the Flies" are one name each."""
    joined: list[Phrase] = []
    for phrase in phrases:
        if phrase.is_name and len(joined) > 1 and joined[-1].lower in ("to", "of"):
            opening, link = joined[-2:]
            if opening.is_name:
                words = [*opening.name, *link.words, *phrase.words]
                joined[-2:] = [Phrase("noun", words, name=words)]
                continue
        joined.append(phrase)
    return joined


def _advice(clauses: list[Clause]) -> list[Mention]:
    words = [word for phrase in clauses[0].tail for word in phrase.words]
    for clause in clauses[1:2]:
        if clause.verb and (clause.governor or clause.is_run_on or clause.marker == "that"):
            words += (
                [w for p in clause.lead for w in p.words]
                + [clause.verb]
                + [w for p in clause.tail for w in p.words]
            )
    if (
        not words
        or any(word.lower == "following" for word in words)
        or words[-1].lemma in listed("vague_nouns")
    ):
        return []
    return [Mention(name=spelled(words[:_LONGEST_ADVICE]), form="thing")]
