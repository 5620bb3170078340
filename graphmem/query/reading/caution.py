"""Checks that no score outweighs, above all for questions about the owner's own life.

In a chat with an assistant most sentences are requests, drafts and trivia, so a sentence that
merely resembles the question is no ground for an answer.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphmem.language.markers import is_bulk
from graphmem.language.terms import terms
from graphmem.model.graph import Fact
from graphmem.model.message import Passage, in_session
from graphmem.model.record import from_message
from graphmem.query.arithmetic.cues import says
from graphmem.query.arithmetic.figures import is_anothers
from graphmem.query.arithmetic.statements import FIRST_PERSON, Statement, is_fact, verb_of
from graphmem.query.reading.candidate import Candidate
from graphmem.query.reading.cues import cues_in, has_cue
from graphmem.query.reading.excerpts import SITTING, Excerpt
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.question import ASSISTANT, Question
from graphmem.query.scope import Scope

if TYPE_CHECKING:
    from spacy.tokens import Token

TURNS_AFTER = 3
_QUOTATION = re.compile(r"\"[^\"]*\"|“[^”]*”")
_NO_ORDER = re.compile(r"\b(?:first|last) name\b|(?<=does )\w+ use to\b")
_ASKS_NAME = re.compile(r"(?:what|which) (?:make|model)\b", re.IGNORECASE)
_CLAUSE_START = re.compile(r"[;:]|, (?:and|but|so) | - ")


def could_answer(excerpt: Excerpt, question: Question, grounding: Grounding) -> bool:
    """The checks that need no model, so that most hopeless questions load none."""
    nearby = [*excerpt.before, *excerpt.lines]
    if "```" in excerpt.passage.text or (is_bulk(excerpt.passage) and excerpt.speaker != ASSISTANT):
        return False  # code, or a pasted document
    if not question.personal:
        return grounding.coverage(nearby) > 0
    if question.subject == ASSISTANT:
        return excerpt.speaker == ASSISTANT and grounding.coverage(nearby) > 0
    if question.subject and excerpt.speaker == ASSISTANT and is_bulk(excerpt.passage):
        return False
    if grounding.in_period(excerpt) is False:
        return False
    said = [line for line in nearby if line.passage.speaker == excerpt.passage.speaker]
    absent = grounding.missing([*said, *excerpt.prompt])
    if grounding.is_dated_otherwise(excerpt):
        return False
    if question.kind != "when" and grounding.is_dated_so(excerpt):
        # The day picks the passage, and the question may only say what sort of thing happened.
        return not any(question.keywords[term].pos_ == "PROPN" for term in absent)
    if any(_is_essential(term, question) for term in absent):
        return False
    borne_out = question.keywords.keys() - grounding.missing([*excerpt.prompt, *excerpt.lines])
    return bool(borne_out) or grounding.mentions(question.noun, excerpt.lines)


def _is_essential(term: str, question: Question) -> bool:
    """Verbs and adjectives are freely put in other words. What a thing is called is not."""
    token = question.keywords[term]
    following = token.doc[token.i + 1 : token.i + 2]
    names_kind = token.tag_ == "VBG" and any(word.pos_ == "NOUN" for word in following)
    if token.text.endswith("ing") and following and token.i and token.nbor(-1).tag_ == "PRP$":
        return True  # "my welding course", however it is tagged
    if token.i == question.verb.i:
        return has_cue("defining", token.text)
    if term in question.describing and question.kind != "count":
        return False
    if token.i and token.doc[token.i - 1].dep_ == "compound" and token.dep_ != "compound":
        return False  # the modifier is what tells "internet plan" from other things
    is_time = has_cue("recurring", token.text)
    return not is_time and (
        token.pos_ in ("NOUN", "PROPN", "NUM") or names_kind or token.text.istitle()
    )


def is_sound(candidate: Candidate, question: Question, scope: Scope) -> bool:
    signals = candidate.signals
    hearsay = signals["other_speaker"] and not signals["subject_in_sentence"]
    if hearsay and (question.personal or candidate.period is not None):
        return False
    is_asked = _is_only_asked(candidate) and (candidate.period is None or question.personal)
    if is_asked and not _is_taken_for_granted(candidate, question):
        return False
    if not question.personal or question.subject == ASSISTANT:
        return True
    if candidate.period is not None and not _dates_the_event(candidate):
        return False
    if _ASKS_NAME.match(question.asked) and candidate.value.islower():
        return False
    if question.verb.lemma_ == "cost" and not re.search(r"\d", candidate.value):
        return False
    if question.kind == "count" and not _counts_the_noun(candidate, question):
        return False
    if question.plural and question.kind != "count" and len(candidate.items) < 2:
        return False  # one of several, as likely as not
    if _is_unreal(candidate, question) and not _is_taken_for_granted(candidate, question):
        return False
    if _is_of_something_else(candidate, question, scope) or _is_no_phrase(candidate, question):
        return False
    return not (_is_quoted(candidate) or _is_taken_back(candidate, scope))


def _is_no_phrase(candidate: Candidate, question: Question) -> bool:
    """A whole sentence, a choice that was put up, or a span that runs on into the next clause."""
    value, said = candidate.value, candidate.line.said
    if candidate.period is not None or question.asked.lower().startswith(("why", "how")):
        return False
    is_whole = len(value.split()) > 5 and len(value) > 0.9 * len(said)
    runs_on = not question.plural and f" and {question.owner}'s " in value
    return is_whole or runs_on or (" or " in value and candidate.line.asks)


def _is_taken_for_granted(candidate: Candidate, question: Question) -> bool:
    """ "I'm not free, since I have yoga at six" and "Is my 30-minute walk enough?" still tell."""
    token = _as_said(candidate) if question.personal else None
    if token is None or not any(word.lower_ in FIRST_PERSON for word in token.doc):
        return False
    return is_fact(token) and not says("pretending", candidate.line.said)


def _is_of_something_else(candidate: Candidate, question: Question, scope: Scope) -> bool:
    """ "My sister drives a Kia" is not my car, and "I live in Bath" is not my workplace."""
    token = _as_said(candidate) if question.subject == question.owner else None
    if token is None or candidate.line.passage.role != "user":
        return False
    verb, asked = verb_of(token), question.verb.lemma_
    told = asked if verb is None else verb.lemma_
    if told != asked and has_cue("defining", asked) and has_cue("defining", told):
        return True
    # A person who is the answer is no stranger to the question.
    words = question.asked.partition(" ")[2]
    return is_anothers(token, f"{words} {candidate.value.lower()}", scope)


def _as_said(candidate: Candidate) -> "Token | None":
    """The value's last word, in the sentence as it was said."""
    line, last = candidate.line, candidate.value.split()[-1]
    if candidate.period is not None or last not in line.said:
        return None
    return Statement(line.passage, 0, line.said).token_at(line.said.index(last))


def is_placed(candidate: Candidate, question: Question) -> bool:
    """Where a place in a history is asked for, whether the sentence itself gives that place."""
    if not question.personal or question.subject == ASSISTANT:
        return True
    # In "my former tutor Juan" the name has already picked one.
    asked = re.sub(r"\b(?:previous|former) (?:[a-z]+ ){1,3}(?=[A-Z])", "", question.text)
    asked, said = _NO_ORDER.sub("", asked.split(maxsplit=1)[-1]), candidate.line.said
    if not has_cue("ordering", asked):
        return True
    if candidate.period is not None or candidate.signals["coverage"] < 0.6:
        return False
    if has_cue("asks_former", asked):
        return has_cue("former", _lead_up(candidate)[-50:])
    if has_cue("asks_latest", asked):
        return has_cue("latest", said)
    return all(cue in cues_in("ordering", said) for cue in cues_in("ordering", asked))


def is_outdated(
    candidate: Candidate, question: Question, found: Sequence[Excerpt], scope: Scope
) -> bool:
    """Whether the graph has it as ended, or a later passage on the matter tells of a change."""
    if not question.personal or candidate.period is not None or not question.present:
        return False
    source = candidate.excerpt.passage
    for fact in scope.reader.find(Fact, [from_message(source.message_id)]):
        over = fact.is_state and fact.valid_to is not None and fact.valid_to <= scope.now
        if over and fact.object.casefold() in candidate.value.casefold():
            return True
    matter = {*question.keywords, *terms(question.noun), *terms(candidate.value)}
    matter -= {*terms(question.owner)}
    for excerpt in found:
        later = excerpt.passage
        if later.speaker == source.speaker and later.said_at - source.said_at > SITTING:
            changes = has_cue("changes", later.text) and not matter.isdisjoint(terms(later.text))
            if changes or (has_cue("homes", question.text) and has_cue("moves", later.text)):
                return True
    return False


def _counts_the_noun(candidate: Candidate, question: Question) -> bool:
    stated = set(terms(candidate.line.told)).issuperset(terms(question.noun))
    return stated and len(candidate.value.split()) <= 4


def _dates_the_event(candidate: Candidate) -> bool:
    """As "I live in Leeds" does not date a move there."""
    signals = candidate.signals
    if signals.get("undated"):
        return bool(
            signals["news"] and signals["verb_in_sentence"] and signals["date_coverage"] == 1
        )
    told_of = signals["verb_in_sentence"] or candidate.signals["date_coverage"] >= 0.5
    return bool(signals["same_sentence"] and told_of) and not signals["wrong_tense"]


def _lead_up(candidate: Candidate) -> str:
    """The value's clause as far as the value; for a date, the whole sentence."""
    told = candidate.line.told
    if candidate.period is not None:
        return told
    return _CLAUSE_START.split(told[: max(told.find(candidate.value), 0)])[-1]


def _is_only_asked(candidate: Candidate) -> bool:
    """Whether the value is inside a question. "I drive a Golf, is it safe?" still tells."""
    if not candidate.line.asks:
        return False
    lead = _lead_up(candidate) or candidate.value
    openings = [part.split()[0] for part in (lead, lead.rpartition(",")[2]) if part.split()]
    if candidate.period is not None:
        openings = openings[:1]
    return has_cue("asking", " ".join(openings)) or "," not in candidate.line.said


def _is_unreal(candidate: Candidate, question: Question) -> bool:
    clause = _lead_up(candidate)
    if candidate.period is not None:
        clause = _CLAUSE_START.split(clause)[0].split(",")[0]
    return any(
        has_cue(cues, clause) and not has_cue(cues, question.text)
        for cues in ("unreal", "negations")
    )


def _is_quoted(candidate: Candidate) -> bool:
    """Whether it comes from inside a quoted sentence. A quoted title is the owner's own word."""
    wanted = candidate.line.said.strip('"“”')[-20:] if candidate.period else candidate.value
    return any(
        wanted in quoted and re.search(r"\b(?:I|[Mm]y|[Ww]e)\b", quoted)
        for quoted in _QUOTATION.findall(candidate.excerpt.passage.text)
    )


def _is_taken_back(candidate: Candidate, scope: Scope) -> bool:
    """Whether its speaker corrects something straight afterwards. The graph knows what."""
    passage = candidate.excerpt.passage
    later = scope.reader.range(
        Passage, in_session(passage.session_id), start=passage.order(), limit=TURNS_AFTER + 1
    )
    return any(
        turn.speaker == passage.speaker
        and turn.said_at - passage.said_at <= SITTING
        and has_cue("corrections", turn.text)
        and len(terms(turn.text)) < 20
        for turn in later[1:]
    )
