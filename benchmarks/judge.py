"""Scoring as vendors do: one language model answers from the context, and another marks it."""

from datetime import datetime

from corpora import Question
from graphmem import LLM
from graphmem.llm.client import Form

ANSWERING = (
    "Answer the question from the notes alone, in a sentence. Give dates in full. "
    "If the notes do not answer it, say that you do not know."
)
MARKING = (
    "Decide whether the response gives the same answer as the reference. Other wording, another "
    "date format and added detail do not matter; a missing or different fact does."
)
UNANSWERABLE = "The conversation does not say, and the response must not claim an answer."


class Verdict(Form):
    right: bool


class Judge:
    """The endpoint is that of graphmem's own LLM. A call that fails stops the run."""

    def __init__(self, answerer: str, marker: str) -> None:
        self.answerer, self.marker = LLM(answerer).client, LLM(marker).client

    def is_right(self, question: Question, context: str, now: datetime) -> bool:
        asked = f"Notes:\n{context}\n\nToday is {now:%Y-%m-%d}.\nQuestion: {question.text}"
        response = self.answerer.write(ANSWERING, asked)
        reference = UNANSWERABLE if question.unanswerable else question.answer
        case = f"Question: {question.text}\nReference: {reference}\nResponse: {response}"
        return self.marker.fill(Verdict, MARKING, case).right
