"""Checks that no score outweighs, for questions about the owner's own life.

In a chat with an assistant most sentences are requests, drafts and trivia, so a sentence that
merely resembles the question is no ground for an answer.
"""

import re

from graphmem.query.reading.candidate import Candidate
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.question import ASSISTANT, Question

_QUOTATION = re.compile(r"\"[^\"]*\"|“[^”]*”")


def is_sound(candidate: Candidate, question: Question, grounding: Grounding) -> bool:
    line, excerpt = candidate.line, candidate.excerpt
    if candidate.signals["other_speaker"] and ASSISTANT in (question.subject, excerpt.speaker):
        return False
    if not question.personal:
        return True
    if question.subject == ASSISTANT:
        return not line.asks
    absent = grounding.missing([*excerpt.prompt, *excerpt.lines])
    if any(question.keywords[term].pos_ in ("NOUN", "PROPN", "NUM") for term in absent):
        return False
    return not (line.asks or _is_unreal(candidate, question) or _is_quoted(candidate))


def _is_unreal(candidate: Candidate, question: Question) -> bool:
    told = candidate.line.told
    clause = re.split(r"[;:]|, (?:and|but|so) ", told[: max(told.find(candidate.value), 0)])[-1]
    return any(
        has_cue(cues, clause) and not has_cue(cues, question.text)
        for cues in ("unreal", "negations")
    )


def _is_quoted(candidate: Candidate) -> bool:
    """Whether it comes from inside a quoted sentence. A quoted title is the owner's own word."""
    return any(
        candidate.value in quoted and re.search(r"\b(?:I|[Mm]y|[Ww]e)\b", quoted)
        for quoted in _QUOTATION.findall(candidate.excerpt.passage.text)
    )
