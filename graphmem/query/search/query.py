"""What retrieval needs to know of a question. It takes no parse."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from graphmem.dates import find_times
from graphmem.language.cues import shows
from graphmem.language.terms import terms
from graphmem.model.ontology import Ontology
from graphmem.model.time import Period
from graphmem.query.scope import Scope
from graphmem.resources import data, words
from graphmem.store.interface import Vector

MOST_TERMS = 48
MOST_RELATED = 80
LONGEST_QUESTION = 4000  # characters; a longer one is read at its two ends
FRAMING_WEIGHT = 0.2
_OF_A_THREAD = frozenset({"survey", "first_mention", "last_mention"})
_INTENTS = (
    *_OF_A_THREAD,
    "about_assistant",
    "request",
    "asks_when",
    "asks_amount",
    "asks_name",
)


@dataclass(frozen=True)
class Query:
    text: str
    terms: dict[str, float]  # with the weight of each, in the question's order
    vector: Vector
    speakers: frozenset[str]  # those that it names
    periods: tuple[Period, ...]
    intents: frozenset[str]  # the cues of recall.toml that it shows
    related: tuple[str, ...] = ()  # terms that it does not hold but may mean

    @property
    def follows_thread(self) -> bool:
        """Whether it is about when a topic came up, and so about more than its best matches."""
        return bool(self.intents & _OF_A_THREAD)


def read_query(question: str, scope: Scope) -> Query:
    text = question.strip()
    if len(text) > LONGEST_QUESTION:
        text = f"{text[: LONGEST_QUESTION // 2]} {text[-LONGEST_QUESTION // 2 :]}"
    speakers = _named(scope.profile.speakers, text)
    intents = _intents(text, names_a_speaker=bool(speakers))
    spoken = _in_first_person(text, speakers)
    if not speakers and scope.profile.me and shows("first_person", text):
        speakers = {scope.profile.me}
    if scope.profile.owner in speakers:
        speakers.add("user")  # turns with no name are the owner's
    periods = [time.whole for time in find_times(text, scope.now, tense="past")]
    weighted = _weighted_terms(spoken, survey=bool(intents & _OF_A_THREAD))
    if intents & _OF_A_THREAD:
        spoken = _topic(spoken)
    return Query(
        text=text,
        terms=weighted,
        vector=scope.embedder.embed([spoken])[0],
        speakers=frozenset(speakers),
        periods=tuple(periods[:2]),
        intents=frozenset(intents),
    )


def with_related_words(query: Query, names: Iterable[str], ontology: Ontology) -> Query:
    """Adds the names that its words stand for, and the kinds of what it asks about."""
    related = [term for name in names for term in terms(name)[:4]]
    for kind, members in ontology.kinds.items():
        if set(_kind_terms(kind)) <= query.terms.keys():
            related += [held[0] for m in members if len(held := _kind_terms(m)) == 1]
    fresh = [term for term in dict.fromkeys(related) if term not in query.terms]
    return replace(query, related=tuple(fresh[:MOST_RELATED]))


@cache
def _kind_terms(kind: str) -> tuple[str, ...]:
    return tuple(terms(kind))


def binding_terms(query: Query) -> frozenset[str]:
    """The terms by which an instruction or a preference may bear on a request: "allergic"."""
    if "request" not in query.intents:
        return frozenset()
    held = (binding for asked, binding in _concerns() if not asked.isdisjoint(query.terms))
    return frozenset().union(*held)


def vital_terms(query: Query) -> frozenset[str]:
    """Those of its binding terms that it would be harmful to overlook."""
    return binding_terms(query).intersection(terms(" ".join(words("recall", "vital"))))


@cache
def _concerns() -> list[tuple[frozenset[str], frozenset[str]]]:
    return [
        (frozenset(terms(" ".join(each["asked"]))), frozenset(terms(" ".join(each["binding"]))))
        for each in data("recall")["concerns"]
    ]


def _intents(text: str, *, names_a_speaker: bool) -> set[str]:
    intents = {name for name in _INTENTS if shows(name, text)}
    if shows("two_topics", text):
        intents -= {"first_mention", "last_mention"}
    if intents & {*_OF_A_THREAD, "about_assistant"}:
        intents.discard("request")
    elif not names_a_speaker and not shows("about_the_past", text):
        intents.add("request")
    return intents


def _in_first_person(text: str, speakers: set[str]) -> str:
    """The question as the speaker it names would put it.

    People call themselves "I" and their listener by name, so a name finds the wrong side of a
    conversation.
    """
    if not speakers:
        return text
    return _name_pattern(speakers, text).sub(lambda name: "my" if name["owns"] else "I", text)


def _named(speakers: Iterable[str], text: str) -> set[str]:
    lowered = text.lower()
    possible = (name for name in speakers if name.lower().partition(" ")[0] in lowered)
    return {name for name in possible if _name_pattern([name], text).search(text)}


def _name_pattern(speakers: Iterable[str], text: str) -> re.Pattern[str]:
    """A whole name or a first name. A short one ("Bill") needs its capital, if the text has any."""
    forms = {form for name in speakers for form in (name, *name.split()[:1])}
    uncased = text[1:].islower()
    forms |= {form.lower() for form in forms if len(form) > 4 or (uncased and terms(form))}
    names = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{names})(?P<owns>['’]s)?(?!\w)")


def _weighted_terms(text: str, *, survey: bool) -> dict[str, float]:
    found = list(dict.fromkeys(terms(text)))
    framing = _framing(survey)
    subject = [term for term in found if term not in framing]
    if not subject or survey:
        return dict.fromkeys((subject or found)[:MOST_TERMS], 1.0)
    return {term: FRAMING_WEIGHT if term in framing else 1.0 for term in found[-MOST_TERMS:]}


def _topic(text: str) -> str:
    """What is left of "In what order did I bring up my wedding plans?": "wedding plans"."""
    framing = _framing(True)
    kept = [word for word in text.split() if not framing.issuperset(terms(word))]
    return " ".join(kept) or text


@cache
def _framing(survey: bool) -> frozenset[str]:
    listed = words("recall", "framing")
    if survey:
        listed |= words("recall", "survey_framing") | {str(number) for number in range(2, 21)}
    return frozenset(terms(" ".join(listed)))
