"""What reading needs to know of a question: whom it is about, and what sort of answer it wants."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from graphmem.dates import find_times
from graphmem.language.parser import parse
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.time import Period
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.narration import narrate, rename, short_forms
from graphmem.query.scope import Scope
from graphmem.resources import data, words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Kind = Literal["when", "count", "amount", "duration", "person", "place", "action", "open", "thing"]
ASSISTANT = "the assistant"
LONGEST = 600  # characters; anything longer is a request with material in it
_OWNER = re.compile(r"\b(?:i|my|me|mine|we|our)\b", re.IGNORECASE)
_DATE_LEAD = re.compile(r"\s*\b(?:(?:back )?in|on|as of|during|around|at|for|over|from)? $")
_EMBEDDED = re.compile(
    r"^.*?\b(?:remind me|tell me|remember|recall|know|confirm|wondering)\b,? "
    r"(?:(?=wh|how\b)|(?P<noun>of |about |(?=the |my |that |its )))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Question:
    asked: str  # as it was put
    text: str  # in the third person, without its dates
    kind: Kind
    owner: str  # the name that the tenant's owner goes by in `text`
    subject: str | None  # the speaker whom it is about
    personal: bool  # whether it is put as "I" or "you", or names no speaker
    present: bool
    future: bool
    period: Period | None
    noun: str  # "city" in "which city"
    plural: bool  # whether that noun is
    describing: frozenset[str]  # the terms that say what sort of thing the answer is
    verb: "Token"  # the main one
    keywords: dict[str, "Token"]  # the words that a passage should bear out, by term


def read_question(asked: str, scope: Scope) -> Question | None:
    """None where no single passage could answer: a sum, a comparison, advice, a yes or no."""
    asked = asked.encode(errors="ignore").decode().replace("’", "'")
    text = asking_sentence(asked)
    if not text or has_cue("computed", text):
        return None
    text, named = _with_full_names(text, scope.profile.speakers)
    personal = not named or _OWNER.search(text) is not None
    if personal and has_cue("advice", text):
        return None
    text, period = _without_dates(text, scope)
    if personal and period is None:  # "I mentioned a purchase a week ago. What was it?"
        period = _without_dates(asked, scope)[1]
    owner = scope.profile.owner or next(
        (name for name in data("reading")["stand_ins"] if name not in asked), "Owner"
    )
    subject = named[0] if named else None
    if re.search(r"\byou\b", text, re.IGNORECASE):
        subject = ASSISTANT
    elif _OWNER.search(text) and not named:
        subject = owner
    doc = parse(narrate(text, owner, ASSISTANT))
    asking = next((t for t in doc if t.lower_ in words("reading", "question_words")), None)
    if asking is None or (doc[0].pos_ == "AUX" and doc[0] != asking):
        return None
    noun = _noun_asked_for(asking)
    verb = _main_verb(doc)
    cast = {*terms(" ".join([*named, owner, ASSISTANT]))}
    return Question(
        asked=asked,
        text=doc.text,
        kind=_kind(asking, noun),
        owner=owner,
        subject=subject,
        personal=personal,
        present=not any(token.tag_ == "VBD" for token in doc),
        future=bool(re.search(r"\b(will|plan\w*|going to|due)\b|^When (is|are|do|does)\b", text)),
        period=period,
        noun=noun.lemma_.lower() if noun else "",
        plural=_is_plural(noun, asking) if noun else doc[asking.i + 1 : asking.i + 2].text == "are",
        describing=frozenset(terms(doc[asking.i : noun.i].text) if noun else ()),
        verb=verb,
        keywords={
            term: token
            for token in doc
            for term in terms(token.text)
            if term not in cast and term not in _framing() and not _is(token, noun)
        },
    )


def asking_sentence(asked: str) -> str:
    """The last question of the text, without "can you remind me"."""
    if len(asked) > LONGEST:
        return ""
    sentences = [asked[start:end] for start, end in sentence_spans(asked)]
    text = ([s for s in sentences if s.endswith("?")] or sentences or [""])[-1]
    lead = _EMBEDDED.match(text)
    if lead and text.split()[0].lower() not in words("reading", "question_words"):
        text = ("" if lead["noun"] is None else "what was ") + text[lead.end() :]
    text = re.sub(r"(?i)\b(what|where|who|when)'?s\b", r"\1 is", " ".join(text.split()))
    text = re.sub(
        r"(?i)^what (?:is|was) the (?:exact )?(?:date|day) (?:of |that |when |on which )?",
        "when was ",
        text,
    )
    text = text.rstrip(" .?!")
    if last := re.fullmatch(r"(?:I|We) (\w+)(.*) (from|with|to|at|for) (whom?|where)", text):
        verb = parse(text)[1].lemma_  # "I got it from whom?"
        text = f"{last[4].removesuffix('m')} did I {verb}{last[2]} {last[3]}"
    return f"{text[0].upper()}{text[1:]}?" if text else ""


def _with_full_names(text: str, speakers: tuple[str, ...]) -> tuple[str, list[str]]:
    """The question with "Pat" as "Patricia", and the speakers that it names, in order."""
    forms = {form: name for name in speakers for form in short_forms(name) if len(form) > 2}
    forms |= {name.lower(): name for name in speakers if len(name) > 4}
    forms |= {name: name for name in speakers}
    opening = text.split()[0]
    if opening.lower() in words("reading", "question_words"):  # "How" is not Howard
        forms.pop(opening, None)
    if not forms:
        return text, []
    text = rename(text, forms.items())
    places = {name: re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in speakers}
    return text, [name for _, name in sorted((at.start(), n) for n, at in places.items() if at)]


def _without_dates(text: str, scope: Scope) -> tuple[str, Period | None]:
    """The passage says "yesterday" where the question says "on 3 May", so dates are set aside."""
    period = None
    for time in reversed(find_times(text, scope.now, tense="past")):
        if time.relation == "at" and not _is_attribute(text, time.end):
            text = _DATE_LEAD.sub("", text[: time.start]) + text[time.end :]
            period = period if time.text.lower() == "recently" else time.whole
    return text.lstrip(", "), period


def _is_attribute(text: str, end: int) -> bool:
    """ "The weekend" in "the weekend trip" is no date."""
    is_weekend = text[:end].endswith("weekend")
    return is_weekend and [t for t in parse(text) if t.idx < end][-1].dep_ == "compound"


def _noun_asked_for(asking: "Token") -> "Token | None":
    """The head of "which city", "what kind of dog" or "how many bikes"."""
    doc, index = asking.doc, asking.i + 1
    if asking.lower_ == "how" and doc[index : index + 1].text in ("many", "much"):
        index += 1
    elif asking.lower_ not in ("what", "which"):
        return None
    if doc[index + 1 : index + 2].text in ("did", "does", "is", "was") and doc[index].pos_ != "AUX":
        return doc[index]  # whatever its tag: "what play did I see"
    if doc[index + 1 : index + 2].text == "of" and doc[index].lemma_ in words(
        "reading", "kind_nouns"
    ):
        index += 2
    noun = None
    for token in doc[index:]:
        if token.pos_ == "NOUN":
            noun = token
        elif noun or (token.pos_ not in ("ADJ", "PROPN", "NUM") and token.text != "-"):
            break
    return noun


def _is_plural(noun: "Token", asking: "Token") -> bool:
    """ "What type of lens" wants one, whatever its last word looks like."""
    return noun.tag_ == "NNS" and asking.nbor().lower_ not in words("reading", "kind_nouns")


def _is(token: "Token", other: "Token | None") -> bool:
    return other is not None and token.i == other.i


def _main_verb(doc: "Doc") -> "Token":
    verb = next(doc.sents).root
    if verb.lemma_ == "do":
        verb = next((token for token in doc[verb.i + 1 :] if token.pos_ == "VERB"), verb)
    return verb


def _kind(asking: "Token", noun: "Token | None") -> Kind:
    word, following = asking.lower_, asking.doc[asking.i + 1 : asking.i + 2].text
    dated = noun is not None and noun.lower_ in words("reading", "date_nouns")
    if word == "when" or (dated and word != "how" and "day of the week" not in asking.doc.text):
        return "when"
    if word == "how":
        timed = noun is not None and noun.lemma_ in words("reading", "date_nouns")
        if following == "long" or (following == "many" and timed):
            return "duration"
        return (
            "count" if following == "many" else "amount" if following in ("much", "old") else "open"
        )
    if word in ("who", "whom", "where"):
        return "place" if word == "where" else "person"
    if word == "why":
        return "open"
    does = any(
        token.lemma_ == "do" and token.pos_ == "VERB" for token in asking.doc[asking.i + 2 :]
    )
    return "action" if does else "thing"


@cache
def _framing() -> frozenset[str]:
    return frozenset(terms(" ".join(words("reading", "framing"))))
