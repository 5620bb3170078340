"""The parse of a sentence as plain words, with the tagger's usual slips on chat put right."""

import re
from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import amount, base_form, dictionary, listed
from graphmem.ingest.extract.proper_names import mark_lower_case_names, mark_names
from graphmem.ingest.extract.retagging import (
    mend_clitics,
    mend_nouns,
    mend_unknown_words,
    mend_verbs,
)
from graphmem.ingest.extract.spelling import PLACEHOLDER, Respelled
from graphmem.ingest.extract.syntax import CLITICS, Word
from graphmem.model.ontology import Ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_EDGE = frozenset(",;:.!?()\"'")
_AUXILIARY_LEMMAS = {
    "'m": "be",
    "'re": "be",
    "'ve": "have",
    "'ll": "will",
    "wo": "will",
    "ca": "can",
}
_PLACEHOLDER = re.compile(rf"{PLACEHOLDER}(\d+)")


def words_of(doc: "Doc", source: Respelled, ontology: Ontology) -> list[Word]:
    groups = _written_together(doc)
    words = [_word(group) for group in groups]
    holding = {token.i: word for group, word in zip(groups, words, strict=True) for token in group}
    for group, word in zip(groups, words, strict=True):
        outward = next((t for t in group if holding.get(t.head.i) is not word), group[-1])
        word.dep, word.head = outward.dep_, holding.get(outward.head.i)
    mark_names(words, ontology)
    quotations = source.quotations
    for word in words:
        word.is_lower_case = source.is_lower_case
        if (hidden := _PLACEHOLDER.search(word.text)) and int(hidden[1]) < len(quotations):
            word.text = word.lemma = quotations[int(hidden[1])]
            word.tag, word.is_name, word.entity = "NNP", True, "WORK_OF_ART"
    if words:
        words[0].is_restored = source.lacked_subject
    mend_clitics(words)
    mend_verbs(words, ontology)
    mend_nouns(words, ontology)
    mend_unknown_words(words, ontology)
    mark_lower_case_names(words, ontology)
    return words


def _written_together(doc: "Doc") -> "list[list[Token]]":
    """Tokens with no space between them are one word: "QX7-442", "$500", "sister-in-law"."""
    groups: list[list[Token]] = []
    for token in doc:
        if token.is_space:
            continue
        last = groups[-1][-1] if groups else None
        apart = token.lower_ in CLITICS or token.text in _EDGE
        if last is not None and not (last.whitespace_ or apart or last.text in _EDGE):
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def _word(group: "list[Token]") -> Word:
    first, last = group[0], group[-1]
    text = "".join(token.text for token in group)
    lemma = "".join(token.text for token in group[:-1]).lower() + last.lemma_.lower()
    tag = last.tag_
    if amount([text]):
        tag = "CD"
    elif (
        tag == "CD"
        and text.isalpha()
        and not text.lower().startswith(("hundred", "thousand", "million", "billion", "dozen"))
    ):
        tag = "NN"
    elif len(group) > 1 and not tag.startswith("NN"):
        is_verb = first.lower_ in ("re", "co") and tag.startswith("VB")
        tag = tag if is_verb else "JJ" if tag.startswith(("VB", "JJ")) else "NN"
    if len(group) > 1 and last.lower_ == "sat":  # "house-sat"
        tag, lemma = "VBD", f"{text.lower()[:-3]}sit"
    lemma = _AUXILIARY_LEMMAS.get(text.lower(), lemma)
    if tag in ("VB", "VBP") and text.lower() in listed("past_forms") - {"quit", "hurt", "found"}:
        tag = "VBD"
    if tag in ("VBD", "VBN") and (lemma == text.lower() or lemma not in dictionary("verb")):
        lemma = base_form(text.lower()) if base_form(text.lower()) != text.lower() else lemma
    if (
        tag in ("VBD", "VBN")
        and lemma.endswith("e")
        and lemma not in dictionary("verb")
        and lemma[:-1] in dictionary("noun")
    ):
        lemma = lemma[:-1]  # "texted", "chickened"
    if text == "'s" and tag != "POS":
        lemma = "be"
    return Word(text, lemma, tag, "", first.ent_type_, first.idx, last.idx + len(last))
