"""What reading needs to know of a question: whom it is about, and what sort of answer it wants."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

import numpy as np

from graphmem.language.lexicon import stemmed
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.time import Period
from graphmem.query.planning import classifier
from graphmem.query.planning import question as planning
from graphmem.query.reading.cues import cue, has_cue
from graphmem.query.reading.narration import narrate, owners_name, rename, short_forms
from graphmem.query.scope import Scope
from graphmem.resources import words

Kind = Literal[
    "when", "count", "amount", "duration", "person", "place", "action", "open", "thing", "whether"
]
ASSISTANT = "the assistant"
LONGEST = 600  # characters; anything longer is a request with material in it
_KINDS: dict[str, Kind] = {
    "when": "when",
    "how many": "count",
    "how much": "amount",
    "how old": "amount",
    "how far": "amount",
    "how long": "duration",
    "who": "person",
    "whom": "person",
    "where": "place",
    "why": "open",
    "whether": "whether",
}
_DATE_LEAD = re.compile(r"\s*\b(?:(?:back )?in|on|as of|during|around|at|for|over|from)? $")
_EMBEDDED = re.compile(
    r"(?i)^(?!wh|how\b).*?\b(?:remind me|tell me|remember|recall|know|confirm|wondering)\b,? "
    r"(?:(?=wh|how\b)|(?P<noun>of |about |(?=the |my |that |its )))"
)
_TIME_UNIT = re.compile(
    r"(?i)\b(?:how many|number of|^total|how long.* in) (minute|hour|day|night|week|month|year)s\b"
)


@dataclass(frozen=True)
class Question:
    asked: str  # as it was put
    parsed: planning.Question  # its asking sentence
    text: str  # that sentence in the third person, without its dates
    kind: Kind
    unit: str  # "week" in "how many weeks"
    owner: str  # the name that the tenant's owner goes by in `text`
    subject: str | None  # the speaker whom it is about
    personal: bool  # whether it is put as "I" or "you", or names no speaker
    period: Period | None
    keywords: dict[str, int]  # the terms that a passage should bear out, with their tokens
    noun: str  # "city" in "which city"
    cues: frozenset[str]  # of tense, number and phase, as the planner names them
    operations: dict[str, float]  # the chance of each that it may ask for

    def about(self, start: int, end: int, kind: Kind) -> "Question":
        """The question that some of its characters put: one term of a sum, or one of two events."""
        doc = self.parsed.doc
        own = {t: i for t, i in _terms(self.parsed) if start <= doc[i].idx < end}
        is_leaning = has_cue("points_back", doc.text[start:end])  # "after I ordered it"
        own |= {t: self.keywords[t] for t in self.terms_of("noun", "name") if is_leaning}
        times = [time.whole for time, _ in self.parsed.times if start <= time.start < end]
        phases = {self.parsed.phases[token.i] or "" for token in doc if start <= token.idx < end}
        return replace(
            self,
            asked=" ".join(filter(None, (self.speaker, doc.text[start:end]))),
            kind=kind,
            period=next(iter(times), None),
            keywords={term: i for term, i in own.items() if term in self.keywords}
            or {t: word.i for word in doc if start <= word.idx < end for t in terms(word.text)},
            cues=frozenset(self.cues - {"begins", "ends", "present", "perfect"} | phases),
            operations={"value": 0.5, "start": 0.5},
        )

    @property
    def speaker(self) -> str:
        """The speaker whom it names."""
        return "" if self.personal else self.subject or ""

    @property
    def wants_list(self) -> bool:
        """ "Which books has she read?", or "What has he built?"."""
        is_open = "perfect" in self.cues and "singular" not in self.cues
        return self.kind in ("thing", "place", "action") and (is_open or "plural" in self.cues)

    def chance_of(self, *operations: str) -> float:
        return sum(self.operations.get(name, 0) for name in operations)

    def terms_of(self, *classes: planning.WordClass) -> set[str]:
        return {term for term, i in self.keywords.items() if self.parsed.classes[i] in classes}


def read_question(asked: str, scope: Scope) -> Question | None:
    """None where it asks for advice, or for nothing."""
    asked = asked.encode(errors="ignore").decode().replace("’", "'")
    text, named = _with_full_names(_asking_sentence(asked), scope.profile.speakers)
    if not terms(text):
        return None
    parsed = planning.read_question(text, scope.now)
    personal = not named or bool(parsed.of("self").any())
    recalls = has_cue("recalling", asked) and not re.search(r"\b(?:did|do|have|was|am) I\b", text)
    if personal and has_cue("advice", text) and not recalls:
        return None
    owner = owners_name(asked, scope)
    subject = named[0] if named else owner if parsed.of("self").any() else None
    everything = np.ones(len(parsed), dtype=bool)
    undated, period = _without_dates(parsed)
    if period is None and len(list(sentence_spans(asked))) > 1:  # "I shopped on Monday. Where?"
        period = _without_dates(planning.read_question(asked, scope.now))[1]
    idle = [*named, owner, *words("reading", "framing"), *cue("totals").findall(text)]
    idle += [
        *cue("comparing").findall(text),
        *(words("reading", "looking_back") if recalls else ()),
    ]
    cast = set(terms(" ".join(idle)))
    keywords = dict(_terms(parsed))
    if recalls:  # "You mentioned an app for birdsong. What was it called?"
        cast |= stemmed("framing")
        keywords = dict.fromkeys(terms(asked), len(parsed) - 1) | keywords
    unit = _TIME_UNIT.search(text)
    return Question(
        asked=asked,
        parsed=parsed,
        text=narrate(cue("reporting").sub("", undated), owner, ASSISTANT),
        kind="duration" if unit else _kind(parsed),
        unit=unit[1].lower() if unit else "",
        owner=owner,
        subject=ASSISTANT if recalls else subject,
        personal=personal,
        period=period,
        keywords={term: i for term, i in keywords.items() if term not in cast},
        noun="" if cast.issuperset(terms(_noun(parsed))) else _noun(parsed),
        cues=frozenset(parsed.cues(everything)),
        operations=classifier.chances("operation", parsed.masked(everything)),
    )


def _terms(parsed: planning.Question) -> Iterator[tuple[str, int]]:
    """Those of its words of substance, each with its token. The parser splits "10K"."""
    doc = parsed.doc
    for word in re.finditer(r"\w+", doc.text):
        span = doc.char_span(*word.span(), alignment_mode="expand")
        if span and parsed.classes[span.start] in planning.CONTENT:
            yield from ((term, span.start) for term in terms(word[0]))


def _noun(parsed: planning.Question) -> str:
    """The planner's focus, but "jewellery" in "pieces of jewellery"."""
    doc, focus = parsed.doc, parsed.focus
    if of := cue("containers").search(doc.text):
        rest = (token for token in doc if token.idx >= of.end())
        phrase = takewhile(lambda token: parsed.classes[token.i] not in ("", "self"), rest)
        focus = max((token.i for token in phrase if token.pos_ == "NOUN"), default=focus)
    return "" if focus is None else doc[focus].lemma_.lower()


def _asking_sentence(asked: str) -> str:
    """The last question of the text, without "can you remind me"."""
    sentences = [asked[start:end] for start, end in sentence_spans(asked[: LONGEST + 1])]
    if not sentences or len(asked) > LONGEST:
        return ""
    text = ([s for s in sentences if s.endswith("?")] or sentences)[-1]
    if lead := _EMBEDDED.match(text):
        text = ("" if lead["noun"] is None else "what was ") + text[lead.end() :]
    text = re.sub(r"(?i)\b(what|where|who|when)'?s\b", r"\1 is", " ".join(text.split()))
    return f"{text[:1].upper()}{text[1:].rstrip(' .?!')}?"


def _with_full_names(text: str, speakers: tuple[str, ...]) -> tuple[str, list[str]]:
    """The question with "Pat" as "Patricia", and the speakers that it names, in order."""
    forms = {form: name for name in speakers for form in short_forms(name) if len(form) > 2}
    forms |= {name.lower(): name for name in speakers if len(name) > 4}
    forms |= {name: name for name in speakers}
    forms.pop("How", None)  # is not Howard
    text = rename(text, forms.items()) if forms else text
    places = {name: re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in speakers}
    return text, [name for _, name in sorted((at.start(), n) for n, at in places.items() if at)]


def _without_dates(parsed: planning.Question) -> tuple[str, Period | None]:
    """The passage says "yesterday" where the question says "on 3 May", so dates are set aside."""
    text, period = parsed.doc.text, None
    for time, span in reversed(parsed.times):
        if time.relation in ("at", "by") and parsed.doc[span.stop - 1].dep_ != "compound":
            text = _DATE_LEAD.sub("", text[: time.start]) + text[time.end :]
            period = period if time.text.lower() == "recently" else time.whole
    return text.lstrip(", "), period


def _kind(parsed: planning.Question) -> Kind:
    text = parsed.doc.text
    if has_cue("asks_weekday", text):
        return "thing"
    if text.startswith("When ") and "," not in text:  # whatever "who" or "what" it goes on to hold
        return "when"
    if not parsed.opening.startswith(("how", "whether", "whe", "who")):
        if re.search(r"(?i)(?<!phone )\bnumber of|^total \w+s\b", text):
            return "count"
        if has_cue("asks_amount", text):
            return "amount"
    if parsed.opening in _KINDS or parsed.opening.startswith("how"):
        return _KINDS.get(parsed.opening, "open")
    does = any(token.lemma_ == "do" and token.pos_ == "VERB" for token in parsed.doc[2:])
    return "action" if does else "thing"
