"""How a view shifted: the dated chain of what was said about a topic."""

from typing import Literal

from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.assertion import USER
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage
from graphmem.model.results import Answer
from graphmem.model.time import spell_day
from graphmem.query.binding.lexicon import is_light, stemmed, stems
from graphmem.query.binding.sentences import sentences_with
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import MOST_EVIDENCE, MOST_TOLD, BasePlan
from graphmem.query.wording import sentence

PASSAGES = 120
_NEGATIONS = {"not", "t", "never", "no"}


class AttitudePlan(BasePlan):
    """ "How has my opinion of remote work changed?"."""

    kind: Literal["attitude"] = "attitude"
    topic: Description
    speaker: str = USER

    def run(self, inquiry: Inquiry) -> Answer | None:
        asked = {word for word in terms(" ".join(self.topic.words)) if not is_light(word)}
        passages = {s.passage.id: s.passage for s in sentences_with(asked, inquiry, PASSAGES)}
        own = ("user", inquiry.scope.profile.owner) if self.speaker == USER else (self.speaker,)
        said = [
            remark
            for passage in passages.values()
            if passage.speaker in own and (remark := _remark(passage, asked))
        ]
        if len(said) < 2:
            return None
        inquiry.step(f'list what was said of "{self.topic}", in time order')
        leanings = [_leaning(remark.quote) for remark in said]
        # Keep the ends and each turn, so that a long chain is still two sentences.
        turns = [
            remark
            for i, remark in enumerate(said)
            if i in (0, len(said) - 1) or leanings[i] != leanings[i - 1]
        ]
        shown = turns if len(turns) <= MOST_TOLD else [*turns[: MOST_TOLD - 1], turns[-1]]
        chain = "; then ".join(f'"{e.quote}" ({spell_day(e.said_at.date())})' for e in shown)
        known = [leaning for leaning in leanings if leaning]
        shift = ""
        if known and known[0] != known[-1]:
            shift = f"It went from {known[0]} to {known[-1]}. "
        return Answer(
            known=True,
            text=f"{shift}{sentence(f'First {chain}')}",
            values=[remark.quote for remark in shown],
            evidence=said[-MOST_EVIDENCE:],
        )


def _remark(passage: Passage, asked: set[str]) -> Evidence | None:
    """The first sentence that names the topic, with the next if the feeling is in that."""
    sentences = [passage.text[start:end] for start, end in sentence_spans(passage.text)]
    for index, text in enumerate(sentences):
        if 3 * len(asked & set(terms(text))) >= 2 * len(asked):
            both = " ".join(sentences[index : index + 2])
            return Evidence.of(passage, both if _leaning(both) and not _leaning(text) else text)
    return None


def _leaning(text: str) -> str:
    said = stems(text)
    total = 0
    for index, word in enumerate(said):
        sign = (word in stemmed("favourable")) - (word in stemmed("unfavourable"))
        total += -sign if _NEGATIONS & set(said[max(0, index - 3) : index]) else sign
    return "favourable" if total > 0 else "unfavourable" if total < 0 else ""
