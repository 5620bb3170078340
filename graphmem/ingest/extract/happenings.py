"""Patterns for events: a verb that tells a deed, or a noun for a happening with its date."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import is_happening, lemmas, listed
from graphmem.ingest.extract.modality import modality_of
from graphmem.ingest.extract.negation import is_never
from graphmem.ingest.extract.syntax import (
    children,
    clause_of,
    extent,
    governors,
    is_past,
    is_verb,
    noun_phrase,
    overlap,
    span_of,
    subjects,
)
from graphmem.language.frames import Frame, Span
from graphmem.model.ontology import Ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_SUBCLAUSES = ("conj", "advcl", "ccomp", "relcl", "parataxis", "dep")
_MUSED = re.compile(  # talk of what will not happen, whose gerund the parser often misses
    r"\b(?:I|we) (?:had )?(?:(?:talked|thought) about|considered|discussed) (\w+ing [^,.]+?),? "
    r"but .*\b(?:not|never|against|\w+n['’]?t)\b",
    re.IGNORECASE,
)
_LONGEST = 14  # words


def event_frames(sentence: "Doc", ontology: Ontology) -> Iterator[Frame]:
    told: list[Span] = []
    for verb in filter(is_verb, sentence):
        if (frame := _deed(verb, ontology)) and frame.value:
            if not any(overlap(frame.value, span) for span in told):
                yield frame
            told += [frame.value, *([frame.subject] if isinstance(frame.subject, tuple) else [])]
    for mused in _MUSED.finditer(sentence.text):
        start = extent(sentence)[0]
        span = start + mused.start(1), start + mused.end(1)
        if not any(overlap(span, other) for other in told):
            yield Frame("speaker", "event", span, modality="negated", confidence=0.6)
    for noun in sentence:
        is_free = noun.pos_ in ("NOUN", "PROPN") and noun.dep_ not in ("compound", "nmod")
        if is_free and not any(overlap(span_of(noun), span) for span in told):
            yield from _dated_noun(noun, ontology)


def _date_in(token: "Token") -> Span | None:
    return next((d for d in token.doc.user_data["dates"] if overlap(d, span_of(token))), None)


def _is_happening(noun: "Token", ontology: Ontology) -> bool:
    return noun.pos_ != "VERB" and bool(is_happening(noun.text, ontology))


def _reach(first: "Token") -> "list[Token]":
    """The words from this one to the end of its clause."""
    words = [first]
    for word in first.doc[first.i + 1 : min(first.right_edge.i + 1, first.i + _LONGEST)]:
        between = [word, *(each for each in word.ancestors if first.is_ancestor(each))]
        if any(is_verb(e) and e.dep_ in _SUBCLAUSES and not _date_in(e) for e in between):
            break
        if word.pos_ == "CCONJ" and _date_in(words[-1]):
            break
        if (word.is_punct and word.text not in '-&%#/"') or word.lower_ in ("but", "because"):
            break
        words.append(word)
    while len(words) > 1 and words[-1].pos_ in ("CCONJ", "PUNCT", "SCONJ"):
        words.pop()
    return words


def _deed(verb: "Token", ontology: Ontology) -> Frame | None:
    modality, who, words = modality_of(verb), subjects(verb), _reach(verb)
    *_, top = governors(verb)
    if not lemmas(verb.text).get("VERB") and not verb.lower_.endswith("ed"):
        return None
    if modality is None or (verb.lemma_ in listed("mental_verbs") and not children(verb, "prt")):
        return None
    if verb.lemma_ in listed("musing_verbs") and any(
        w.lower_ in ("about", "with") for w in words[1:2]
    ):
        return None
    if verb.tag_ == "VB" and verb.dep_ == "conj" and verb.head.tag_ != "VB":
        return None  # "I left my coat, draft an email"
    is_phase = verb.lemma_ in listed("starting_verbs") | listed("stopping_verbs") | {"finish"}
    if (
        children(verb, "xcomp") and not is_phase and not children(verb, "dobj")
    ) or top.lower_ == "used":
        return None
    is_dated = any(_date_in(word) for word in verb.doc if clause_of(word) == clause_of(verb))
    nouns = [w for w in words[1:] if w.pos_ in ("NOUN", "PROPN", "NUM") and not _date_in(w)]
    nouns = [noun for noun in nouns if noun.lemma_.lower() not in listed("vague_nouns")]
    is_happening = any(_is_happening(noun, ontology) for noun in nouns)
    is_notable = is_happening or any(noun.pos_ == "PROPN" for noun in nouns)
    subject = who[0] if who else None
    if subject is not None and subject.lower_ in listed("impersonal"):
        is_notable = is_happening = False
        if not (is_dated and subject.lower_ == "it" and verb.lemma_ != "be"):
            return None
    is_over = is_past(verb)
    if is_over and verb.tag_ == "VBG" and top == verb:
        return None
    if verb.lemma_ in ("be", "have"):
        if not words[1:]:
            return None
        is_placed = verb.lemma_ == "have" or words[1].lower_ in ("at", "in", "to")
        is_visit = (
            is_over
            and (nouns or words[1].lower_ == "one")
            and (is_dated or words[1].lower_ == "to")
        )
        if subject is not None and _is_happening(subject, ontology):
            return None
        if not (is_placed and (is_visit or (is_happening and (is_over or is_dated)))):
            return None
    if modality == "asserted" and not is_over:
        is_arranged = verb.tag_ == "VBG" and (
            is_notable and verb.lemma_ in listed("arranged_verbs")
        )
        dated = (w for w in verb.doc if clause_of(w) == verb and _date_in(w))
        is_past_date = any(w.lower_ in ("last", "yesterday", "ago") for w in dated)
        if is_past_date or not (is_dated or is_arranged):
            return None
        if is_happening and verb.lemma_ not in listed("arranged_verbs") | listed("light_verbs"):
            return None  # "sorting photos from my trip in April" dates the trip
        modality = "planned"  # until its date shows that it is today
    elif modality == "negated" and not (is_over or is_dated):
        return None
    is_milestone = verb.lemma_ in listed("milestones") and modality == "asserted"
    is_personal = subject is None or subject.pos_ != "NOUN" or bool(children(subject, "poss"))
    is_main = top.dep_ == "ROOT" or (top.head.dep_ == "ROOT" and top.dep_ in ("conj", "ccomp"))
    has_object = any(noun in nouns for noun in children(verb, "dobj")) or is_never(verb)
    is_concrete = (modality == "asserted" or is_never(verb)) and has_object and is_personal
    if not (is_dated or is_milestone or is_notable or (is_concrete and is_main)):
        return None
    if modality in ("wished", "hypothetical") and all(n.is_lower for n in nouns):
        return None
    passive = [each for each in children(verb, "auxpass") if modality == "asserted"]
    return Frame(
        "speaker" if subject is None else noun_phrase(_speaker_first(who)),
        "event",
        span_of(passive[0] if passive and passive[0].is_alpha else verb, words[-1]),
        modality=modality,
        confidence=0.8 if is_dated else 0.6 if is_notable or is_milestone else 0.5,
    )


def _speaker_first(who: "list[Token]") -> "Token":
    return next((each for each in who if each.lower_ in ("i", "me")), who[0])


def _dated_noun(noun: "Token", ontology: Ontology) -> Iterator[Frame]:
    """ "Another migraine yesterday", "my trip to Naples in April", "the wedding is on 3 May"."""
    is_again = any(each.lower_ == "another" for each in noun.lefts) or noun.lower_ == "another"
    if _date_in(noun) or not (_is_happening(noun, ontology) or (is_again and noun.dep_ == "ROOT")):
        return
    if (
        noun.dep_ == "pobj"
        and noun.head.head.pos_ == "NOUN"
        and _is_happening(noun.head.head, ontology)
    ):
        return
    words, verb = _reach(noun), clause_of(noun)
    is_subject = noun.dep_ == "nsubj" and verb.lemma_ == "be" and modality_of(verb) is not None
    near = _reach(verb)[:4] if is_subject else [*words, *noun.doc[words[-1].i + 1 :][:2]]
    is_stated = not is_verb(verb) or modality_of(verb) == "asserted" or children(noun, "poss")
    date = next(filter(None, map(_date_in, near)), None)
    if date and is_stated:
        is_denied = any(each.lower_ == "no" for each in noun.lefts)
        yield Frame(
            "speaker",
            "event",
            (noun_phrase(noun)[0], span_of(words[-1])[1]),
            modality="negated" if is_denied else "asserted",
            time=date,
            confidence=0.7,
        )
