"""From frames about happenings to assertions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.ingest.extract.analysis import place_of
from graphmem.ingest.extract.lexicon import cue, is_happening, is_past_form, lemmas, listed
from graphmem.ingest.extract.negation import is_never
from graphmem.ingest.extract.quantities import amount, starts_with_number
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import clause_of, is_past, overlap, span_of
from graphmem.ingest.extract.timing import timing_of
from graphmem.language.frames import Frame
from graphmem.model.assertion import Argument, EventAssertion, FactAssertion, Mention, Modality
from graphmem.model.time import Period

if TYPE_CHECKING:
    from spacy.tokens import Token

_TIMES = re.compile(r"\b(?:twice|(\w+) times)\b")
_NOMINAL = ("NOUN", "PROPN", "NUM", "ADJ", "DET", "PRON", "SYM", "X")


def read_event(reading: Reading, frame: Frame) -> None:
    analysis, said_at = reading.analysis, reading.message.said_at
    span, said_by = place_of(frame), frame.subject
    words = _without_dates(analysis.tokens(span)) if frame.value else []
    is_beside = isinstance(said_by, tuple) and said_by[1] + 1 == span[0]
    if words and isinstance(said_by, tuple) and is_beside and not _verb_of(words)[0]:
        span = said_by[0], span[1]  # "the Oslo trip" is no deed of Oslo's
        frame = replace(frame, subject="speaker", value=span)
        words = _without_dates(analysis.tokens(span))
    if not words:
        return
    subject = reading.speaker if frame.subject == "speaker" else None
    if frame.subject == "earlier":
        subject = reading.mentions.last_subject(span[0])
    elif not isinstance(frame.subject, str):
        subject = reading.mentions.at(frame.subject)
    if subject is None:
        return
    dates = (f.value for f in analysis.frames if f.kind == "date")
    if any(overlap(frame.value, date) for date in dates):
        return  # "moved to 4 May" is told by the date's own frame
    verb, rest = _verb_of(words)
    arguments = list(arguments_in(reading, rest))
    timing = timing_of(frame, analysis, said_at)
    if frame.modality == "planned" and not timing.period and words[0].tag_ in ("VBP", "VBZ"):
        return  # "I sing on Mondays"
    if verb == "have" and arguments and arguments[0].mention.noun == "ticket":
        frame = replace(frame, modality="planned")
    text = " ".join("".join(word.text_with_ws for word in words).split())
    text = re.sub(r"^['’]\w+", "be", text)
    text = text[0].lower() + text[1:] if verb or words[0].pos_ != "PROPN" else text
    is_bare = (
        rest
        and rest[0].lower_ in ("one", "another")
        and all(a.mention.form == "speaker" for a in arguments)
    )
    if is_bare and (last := next((a for a in reading.told() if a.kind == "event"), None)):
        assert isinstance(last, EventAssertion)  # "I had one yesterday"
        verb, arguments = last.verb, list(last.arguments[:1])
        text = " ".join(
            [
                words[0].lower_ if words != rest else "had",
                *(_with_article(a.mention.name) for a in arguments),
            ]
        )
    head = _head(reading, verb, arguments, subject)
    if not verb and not arguments:
        return
    if not verb:
        text = re.sub(r"^(?:no|the|that) ", "", text)
        text = (
            text
            if frame.modality == "planned" or reading.is_ahead(timing.period)
            else f"had {_with_article(text)}"
        )
    said = analysis[frame.value]
    times = _TIMES.search(said)
    count = times and (amount(times[1]) if times[1] else amount("2"))
    event = EventAssertion(
        subject=subject,
        text=text,
        verb=verb or "have",
        head=head,
        arguments=tuple(arguments),
        modality=_modality(reading, frame, words[0], timing.period),
        period=timing.period,
        until=timing.until,
        times=int(count.number) if count and count.number else 1,
        again=bool(cue("again").search(said)) or bool(is_bare),
        never=frame.modality == "negated" and is_never(clause_of(words[0])),
        corrects=frame.corrects,
        reason=analysis[frame.reason],
        confidence=round(frame.confidence, 2),
        **reading.source(span[0]),
    )
    reading.assertions.append(event)
    reading.assertions += _again_on(reading, frame, event)
    reading.assertions += _change_of_plan(reading, event)


def _without_dates(words: "list[Token]") -> "list[Token]":
    if not words:
        return []
    dates = words[0].doc.user_data["dates"]
    dropped = {word.i for word in words if any(overlap(span_of(word), date) for date in dates)}
    for word in reversed(words):
        if word.i + 1 in dropped and word.lower_ in listed("date_links"):
            dropped.add(word.i)
    dropped -= {
        word.i
        for word in words
        if word.i and word.nbor(-1).text == "-" and not word.nbor(-1).whitespace_
    }
    kept = [w for w in words if w.i not in dropped and w.lower_ not in listed("idle_adverbs")]
    while kept and kept[-1].pos_ in ("CCONJ", "PUNCT", "DET") and kept[-1].lower_ != "another":
        kept.pop()
    return kept


def _verb_of(words: "list[Token]") -> "tuple[str, list[Token]]":
    """The lemma with its particle, and the words after them. A noun phrase has no verb."""
    first = words[0]
    if first.pos_ == "AUX" and words[1:] and words[1].tag_ in ("VBN", "VBG"):
        return _verb_of(words[1:])
    lemma = lemmas(first.lower_).get("VERB", "")
    if not (first.pos_ in ("VERB", "AUX") or is_past_form(first.lower_)):
        return "", words
    particles = [word for word in words[1:4] if word.dep_ == "prt"][:1]
    verb = " ".join([lemma or first.lemma_.lower(), *(word.lower_ for word in particles)])
    return verb, [word for word in words[1:] if word not in particles]


def arguments_in(reading: Reading, words: "list[Token]") -> Iterator[Argument]:
    """Each run of words that makes a noun phrase, under the preposition before it."""
    role, run = "object", list["Token"]()
    for word in (*words, None):
        is_joint = word is not None and run and (word.text in ("-", "&") or word.tag_ == "POS")
        is_joint = is_joint or (
            word is not None
            and word.lower_ == "of"
            and run
            and (run[-1].is_title or run[-1].lemma_ in listed("portions"))
        )
        is_nominal = word is not None and (
            word.pos_ in _NOMINAL or word.dep_ in ("amod", "compound", "dobj") or word.is_title
        )
        opens = (
            word is not None and run and (word.pos_ in ("DET", "PRON") or word.i > run[-1].i + 1)
        )
        if run and not is_joint and (opens or not is_nominal or run[-1].tag_ == "PRP"):
            if mention := _argument(reading, run):
                is_given = role == "object" and opens and mention.type == "person"
                yield Argument(role="recipient" if is_given else role, mention=mention)
            run = []
        if word is not None and (is_nominal or is_joint):
            run.append(word)
        elif word is not None and word.pos_ == "ADP":
            role = word.lower_


def _argument(reading: Reading, run: "list[Token]") -> Mention | None:
    span = span_of(run[0], run[-1])
    text = reading.analysis[span]
    if run[-1].pos_ == "ADJ" or run[-1].lemma_.lower() in listed("vague_nouns") | {"another"}:
        return None
    if starts_with_number(text) and (run[-1].like_num or not text[0].isalnum()):
        return amount(text)
    return reading.mentions.at(span)


def _head(reading: Reading, verb: str, arguments: list[Argument], subject: Mention) -> str:
    """The noun that names the happening, or else its verb."""
    things = [a for a in arguments if a.mention.form not in ("speaker", "value")]
    nouns = {a: a.mention.noun or a.mention.name.lower().split()[-1] for a in things}
    for argument, noun in nouns.items():
        is_being = argument.mention.type in ("person", "animal")
        if not is_being and is_happening(noun, reading.ontology):
            return noun.split()[-1]
    if subject.form != "speaker" and is_happening(subject.noun, reading.ontology):
        return subject.noun.split()[-1]
    direct = (
        n for a, n in nouns.items() if a.role == "object" and (a.mention.form != "name" or not verb)
    )
    return next(direct, verb.partition(" ")[0] or "event").split()[-1]


def _with_article(text: str) -> str:
    is_determined = (
        text.split()[0].lower() in listed("fillers") | listed("first_person")
        or "'s" in text
        or starts_with_number(text)
        or text.startswith("one ")
    )
    return text if is_determined else f"{'an' if text[0] in 'aeiou' else 'a'} {text}"


def _modality(reading: Reading, frame: Frame, word: "Token", period: Period | None) -> Modality:
    if frame.modality == "asserted" and reading.is_ahead(period):
        return "asserted" if is_past(clause_of(word)) and word.pos_ == "VERB" else "planned"
    if frame.modality == "planned" and period and not reading.is_ahead(period):
        is_later = cue("later").search(word.doc.text) or word.tag_ == "VB" or word.lower_ == "had"
        return "planned" if is_later else "asserted"
    return frame.modality


def _again_on(reading: Reading, frame: Frame, event: EventAssertion) -> Iterator[EventAssertion]:
    """ "Had one on Monday and another today" is two events with one verb."""
    assert frame.value
    sentence = reading.analysis.sentence_at(frame.value[0])
    dates = sentence.user_data["dates"]
    for first, second in pairwise(dates):
        between = reading.analysis[first[1], second[0]]
        if frame.value[0] < first[0] and cue("and_again").fullmatch(between.strip(" ,")):
            later = Frame(frame.subject, "event", frame.value, time=second)
            period = timing_of(later, reading.analysis, reading.message.said_at).period
            if period != event.period:
                yield event.model_copy(update={"period": period, "again": True})


def planned(what: Mention, like: FactAssertion | EventAssertion, **more: object) -> EventAssertion:
    """The plan for a happening that a noun names: "the inspection"."""
    noun = what.noun or what.name.lower()
    return EventAssertion(
        start=like.start,
        end=like.end,
        subject=what.owner or like.subject,
        text=what.name,
        verb="have",
        head=noun.split()[-1],
        arguments=(Argument(role="object", mention=what),),
        modality="planned",
        confidence=like.confidence,
    ).model_copy(update=more)


def _change_of_plan(reading: Reading, event: EventAssertion) -> Iterator[EventAssertion]:
    """ "Cancelled the trip" and "the trip fell through" call off the plan for it."""
    if event.modality != "asserted" or event.verb not in {
        *listed("cancelling_verbs"),
        "call off",
        "fall through",
    }:
        return
    things = [a.mention for a in event.arguments if a.role == "object"] or [event.subject]
    if is_happening(things[0].noun or things[0].name, reading.ontology):
        owner = (
            things[0].owner or reading.mentions.addressee
            if reading.speaker.type == "assistant"
            else things[0].owner
        )
        yield planned(things[0], event, modality="negated", subject=owner or reading.speaker)
