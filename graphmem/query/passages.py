"""An answer from the passages alone, by arithmetic or by reading, with its fitted chance."""

from graphmem.model.results import Answer
from graphmem.query.reading.candidates import listed, ranked
from graphmem.query.reading.question import read_question
from graphmem.query.reading.reader import candidates
from graphmem.query.scope import Scope


def from_sentences(text: str, scope: Scope) -> Answer | None:
    """The likeliest answer, however unlikely."""
    question = read_question(text, scope)
    found = ranked(candidates(question, scope), question) if question else []
    if not (question and found):
        return None
    return listed(found) if question.wants_list and found[0].table == "phrase" else found[0].answer
