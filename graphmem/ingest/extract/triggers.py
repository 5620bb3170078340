"""The triggers of a user's own ontology, such as "moor at", which the tagger cannot know."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import cue, listed
from graphmem.ingest.extract.modality import modality_of
from graphmem.ingest.extract.syntax import (
    children,
    governors,
    is_verb,
    listed_with,
    noun_phrase,
    overlap,
    span_of,
    subjects,
)
from graphmem.language.frames import Frame, Span, Unsaid
from graphmem.language.terms import stem
from graphmem.model.assertion import Phase
from graphmem.model.ontology import Ontology, default_ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Path = tuple[str, ...]  # the stems that lead from a verb to a noun: ("get", "job", "at")
_PHASES: tuple[Phase, ...] = ("holds", "begins", "ends")


class Triggers:
    def __init__(self, ontology: Ontology) -> None:
        built_in = default_ontology()
        self._paths = {
            tuple(map(stem, trigger.split())): (key, phase)
            for key, known in ontology.predicates.items()
            for phase in _PHASES
            for trigger in getattr(known, phase)
            if key not in built_in.predicates
            or trigger not in getattr(built_in.predicates[key], phase)
        }

    def frames(self, sentence: "Doc") -> Iterator[Frame]:
        for verb in filter(is_verb, sentence) if self._paths else ():
            modality = modality_of(verb)
            who: list[Span | Unsaid] = [*map(noun_phrase, subjects(verb))] or ["speaker"]
            for path, noun in _complements(verb):
                if modality and path in self._paths and not _is_vague(noun):
                    key, told = self._paths[path]
                    phase = _phase(verb, told)
                    for value in map(noun_phrase, listed_with(noun)):
                        yield from (Frame(each, key, value, None, phase, modality) for each in who)


def _complements(verb: "Token") -> "Iterator[tuple[Path, Token]]":
    """Each noun under a verb, with each way in which a trigger may lead to it."""
    particles = [each.lower_ for each in children(verb, "prt")]
    head = [*(each.lemma_ for each in children(verb, "auxpass")), verb.lemma_.lower(), *particles]
    direct = children(verb, "dobj", "attr", "acomp")
    found = [(head, noun) for noun in direct]
    for link in (link for word in (verb, *direct) for link in children(word, "prep", "agent")):
        for noun in children(link, "pobj"):
            middles = [[each.lemma_.lower()] for each in direct]
            found += [([*head, *middle, link.lower_], noun) for middle in ([], *middles)]
    return ((tuple(map(stem, words)), noun) for words, noun in found)


def _is_vague(noun: "Token") -> bool:
    is_date = any(overlap(span_of(noun), date) for date in noun.doc.user_data["dates"])
    return is_date or noun.pos_ in ("PRON", "DET")


def _phase(verb: "Token", told: Phase) -> Phase:
    """The phase that the trigger tells, as the tense and the words around it change that."""
    above = [each for below, each in pairwise(governors(verb)) if below.dep_ != "conj"]
    lemmas = {each.lemma_ for each in above}
    if any(each.lower_ == "used" for each in above):
        return "held"
    if lemmas & listed("stopping_verbs"):
        return "ends"
    if told != "holds":
        return told
    if lemmas & listed("starting_verbs") or cue("change").search(verb.doc.text):
        return "begins"
    return "held" if verb.tag_ == "VBD" else "holds"
