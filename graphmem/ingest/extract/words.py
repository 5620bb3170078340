"""The parse of a sentence as plain words, with the tagger's usual slips on chat put right."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import amount, base_form, is_english, is_past_form, listed
from graphmem.ingest.extract.spelling import PLACEHOLDER, Respelled
from graphmem.model.ontology import Ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_CLITICS = frozenset(("'s", "'m", "'re", "'ve", "'d", "'ll", "n't", "not", "'"))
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
_SUBJECTS = frozenset(("i", "we", "he", "she", "they"))


@dataclass(eq=False)
class Word:
    text: str
    lemma: str
    tag: str  # Penn Treebank
    dep: str
    entity: str
    start: int
    end: int
    head: "Word | None" = None
    is_name: bool = False
    is_lower_case: bool = False  # from a writer who does not give names a capital

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")


def spelled(words: list[Word]) -> str:
    parts = (word.text if word.text in _CLITICS - {"not"} else f" {word.text}" for word in words)
    return "".join(parts).replace(" ,", ",").strip()


def words_of(doc: "Doc", source: Respelled, ontology: Ontology) -> list[Word]:
    groups = _written_together(doc)
    words = [_word(group) for group in groups]
    holding = {token.i: word for group, word in zip(groups, words, strict=True) for token in group}
    for group, word in zip(groups, words, strict=True):
        outward = next((t for t in group if holding.get(t.head.i) is not word), group[-1])
        word.dep, word.head = outward.dep_, holding.get(outward.head.i)
    _mark_names(words, ontology)
    quotations = source.quotations
    for word in words:
        word.is_lower_case = source.is_lower_case
        if (hidden := _PLACEHOLDER.search(word.text)) and int(hidden[1]) < len(quotations):
            word.text = word.lemma = quotations[int(hidden[1])]
            word.tag, word.is_name, word.entity = "NNP", True, "WORK_OF_ART"
    _mend_clitics(words)
    _mend_verbs(words, ontology)
    _mend_nouns(words, ontology)
    _mark_lower_case_names(words, ontology)
    return words


def _written_together(doc: "Doc") -> "list[list[Token]]":
    """Tokens with no space between them are one word: "QX7-442", "$500", "sister-in-law"."""
    groups: list[list[Token]] = []
    for token in doc:
        if token.is_space:
            continue
        last = groups[-1][-1] if groups else None
        apart = token.lower_ in _CLITICS or token.text in _EDGE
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
    elif len(group) > 1 and not tag.startswith("NN"):
        is_verb = first.lower_ in ("re", "co") and tag.startswith("VB")
        tag = tag if is_verb else "JJ" if tag.startswith(("VB", "JJ")) else "NN"
    lemma = _AUXILIARY_LEMMAS.get(text.lower(), lemma)
    if text == "'s" and tag != "POS":
        lemma = "be"
    return Word(text, lemma, tag, "", first.ent_type_, first.idx, last.idx + len(last))


def _mark_names(words: list[Word], ontology: Ontology) -> None:
    for n, word in enumerate(words):
        if word.text == word.lower or word.text == "I" or word.tag == "CD":
            continue
        if word.text.isupper() and (
            word.lower in listed("measures") or "person" in ontology.kinds_of(word.lower)
        ):
            word.tag, word.lemma = "NN", word.lower  # "PB", "GP"
        elif n and words[n - 1].text not in ":;.!?":
            word.is_name = word.tag not in ("PRP", "PRP$") or word.text == "US"
        else:
            following = words[n + 1] if n + 1 < len(words) else None
            word.is_name = _opens_with_name(word, following, ontology)
        if word.is_name:
            word.tag, word.lemma = "NNP", word.lower


def _opens_with_name(word: Word, following: Word | None, ontology: Ontology) -> bool:
    """A capital at the start of a sentence proves nothing, so look for other signs."""
    if (
        following
        and following.lower == "and"
        and word.is_noun
        and word.head is not None
        and word.lower not in listed("female") | listed("male")
    ):
        if word.tag != "NNS" and "hobby" not in ontology.kinds_of(word.lemma):
            return True
    if word.lower in listed("measures") | {"home", "name", "favorite"}:
        return False
    if ontology.kinds_of(word.lemma) & {"person", "event", "pet", "hobby", "illness", "food"}:
        return word.lower in listed("titles") and bool(following and following.text.istitle())
    if word.tag.startswith("NNP") or word.entity in ("PERSON", "GPE", "ORG"):
        return not word.is_verb
    if word.tag.startswith(("NN", "JJ", "FW")) and _is_unheard_of(word, ontology):
        return True
    if not following or word.lemma in listed("vague_nouns") | listed("measures"):
        return False
    acts = following.lower in listed("noun_like_verbs") or following.lower in ("moved", "and")
    return acts and word.tag.startswith(("NN", "JJ", "RB", "UH")) and not word.lower.endswith("ly")


def _is_unheard_of(word: Word, ontology: Ontology) -> bool:
    is_known = (
        is_english(word.lower) or is_english(word.lemma) or len(ontology.kinds_of(word.lemma)) > 1
    )
    return (
        word.text.isalpha()
        and not is_known
        and word.lower not in listed("vague_nouns") | listed("fillers")
    )


def _mend_clitics(words: list[Word]) -> None:
    """The "'s" of "her name's Ada" and "rent's going up" is a verb."""
    for owner, word, following in zip(words, words[1:], words[2:], strict=False):
        is_verbal = following.tag in ("DT", "VBG", "IN", "PRP$") or following.lower in (
            "been",
            "got",
            "now",
            "not",
            "just",
            "called",
            "gone",
            "moved",
        )
        if word.text == "'s" and word.tag == "POS" and (owner.lower == "name" or is_verbal):
            word.tag, word.lemma = "VBZ", "be"
        if (
            word.text == "'s"
            and word.is_verb
            and following.lower
            in (
                "been",
                "got",
                "gone",
                "moved",
                "left",
                "started",
                "had",
                "quit",
                "joined",
                "bought",
                "just",
            )
        ):
            word.lemma = (
                "have"
                if following.lower != "just" or any(w.tag in ("VBN", "VBD") for w in words)
                else "be"
            )


def _mend_verbs(words: list[Word], ontology: Ontology) -> None:
    before: Word | None = None
    for n, word in enumerate(words):
        following = words[n + 1] if n + 1 < len(words) else None
        opens = before is None or before.text in (",", ";", "and")
        is_own_habit = (
            opens
            and f"{word.lower}s" in listed("noun_like_verbs")
            and words[0].lower in ("i", "we")
        )
        if (
            is_own_habit
            and following
            and following.tag in ("IN", "DT")
            and following.lower != "of"
            and word.is_noun
        ) or (
            opens
            and following
            and word.lower in listed("past_forms")
            and not (word.is_name or word.is_verb)
        ):
            _make_verb(word)
        elif word.lower == "knit" and word.tag == "VBD":
            word.tag = "VBP"
        elif before and not word.is_verb and not word.is_name:
            is_person = before.is_name or "person" in ontology.kinds_of(before.lemma)
            if before.lower in _SUBJECTS and word.tag.startswith(("NN", "JJ", "IN")):
                if following and not following.is_verb:
                    _make_verb(word)
            elif word.lower in listed("noun_like_verbs") and following and not following.is_verb:
                if is_person or (
                    before.is_noun
                    and following.tag == "IN"
                    and n > 1
                    and "person" in ontology.kinds_of(words[n - 2].lemma)
                ):
                    _make_verb(word)
        if word.lower not in listed("adverbs"):
            before = word


def _make_verb(word: Word) -> None:
    lower = word.lower
    if is_past_form(lower):
        word.tag, word.lemma = "VBD", base_form(lower)
    elif lower.endswith("s") and not lower.endswith("ss"):
        word.tag, word.lemma = "VBZ", re.sub(r"(?<=[cs]h)es$|s$", "", re.sub("ies$", "y", lower))
    else:
        word.tag, word.lemma = "VBP", lower
    word.dep = "ROOT"


def _mend_nouns(words: list[Word], ontology: Ontology) -> None:
    for n, (before, word) in enumerate(pairwise(words), 1):
        following = words[n + 1] if n + 1 < len(words) else None
        after_article = before.tag == "PRP$" or before.lower in ("a", "an", "the")
        is_known = len(ontology.kinds_of(word.lower)) > 1
        if (before.lower, word.lower) == ("personal", "best"):
            before.tag, word.tag, word.lemma = "NN", "NN", "best"
        if (
            before.text in (",", ";")
            and word.lower == "that"
            and following
            and following.tag.startswith(("VB", "MD"))
        ):
            word.tag = "PRP"
        if word.tag in ("VBG", "VBN", "VBD") and word.dep in ("amod", "compound"):
            if (
                before.lower not in _SUBJECTS
                and following
                and following.tag.startswith(("NN", "JJ"))
            ):
                word.tag = "JJ"
        elif word.is_verb and (
            after_article
            or (
                before.lower == "is"
                and n > 1
                and words[n - 2].lemma in ("hobby", "passion", "sport", "pastime")
            )
        ):
            word.tag, word.lemma = "NN", word.lower
        elif word.tag == "VBG" and is_known and before.lemma not in ("be", "been"):
            takes_object = following and following.tag.startswith(("DT", "PRP", "NN", "JJ", "CD"))
            if before.tag != "RB" and (
                not takes_object
                or (following and following.lower in ("last", "this", "yesterday", "today"))
            ):
                word.tag, word.lemma = "NN", word.lower
        elif (
            before.lower == "to"
            and n > 1
            and words[n - 2].lemma in ("allergic", "allergy", "subscribe", "intolerant")
        ):
            before.tag = "IN"
            if not word.tag.startswith(("NN", "DT", "JJ", "PRP")):
                word.tag = "NN"
        elif (
            word.is_verb
            and word.lower in listed("verb_like_nouns")
            and before.is_noun
            and before.tag != "NNS"
            and _is_in_object(words, n)
        ):
            word.tag, word.lemma = "NN", word.lower
        elif (
            word.tag in ("VB", "VBP")
            and is_known
            and before.is_verb
            and before.lemma not in ("do", "be", "help", "let")
        ):
            word.tag = "NN"


def _is_in_object(words: list[Word], at: int) -> bool:
    start = at - 1
    while start and words[start].tag.startswith(("NN", "JJ", "CD")):
        start -= 1
    is_determined = words[start].tag in ("DT", "PRP$")
    return (
        is_determined
        and start > 0
        and words[start - 1].lemma not in ("help", "let", "make", "see", "watch")
    )


def _mark_lower_case_names(words: list[Word], ontology: Ontology) -> None:
    """ "my sister noor", "a dog called rex", "dr patel"."""
    if (
        words
        and words[0].is_lower_case
        and words[0].tag in ("NN", "NNP")
        and _is_unheard_of(words[0], ontology)
    ):
        _make_name(words[0])
    for n, (before, word) in enumerate(pairwise(words), 1):
        if word.is_name or not word.text.isalpha():
            continue
        nominal = word.tag.startswith(("NN", "JJ", "FW"))
        if before.lower in ("called", "named", "dr", "dr.", "mr", "mrs"):
            named = nominal and word.entity not in ("DATE", "TIME")
            if named and before.lower not in ("called", "named"):
                _make_name(before)
        else:
            kinds = ontology.kinds_of(before.lower)
            opening = [w for w in words[max(0, n - 3) : n - 1] if not w.tag.startswith("JJ")]
            is_owned = word.is_lower_case and bool(opening) and opening[-1].tag in ("PRP$", "POS")
            is_common = (
                len(ontology.kinds_of(word.lemma)) > 1
                or word.lemma in ontology.kinds
                or word.lemma in listed("compound_heads") | listed("measures")
                or word.entity in ("DATE", "TIME")
            )
            named = is_owned and bool(kinds & {"person", "pet"}) and word.tag in ("NN", "NNP")
            named = named and not is_common
        is_bare = (
            before.tag not in ("DT", "PRP$", "JJ", "CD")
            and word.tag in ("NN", "NNP")
            and not (before.is_noun and not before.is_name)
        )
        is_bare = is_bare and not (n + 1 < len(words) and words[n + 1].tag == "NNS")
        named = named or (word.is_lower_case and is_bare and _is_unheard_of(word, ontology))
        named = named or (
            word.is_lower_case
            and bool(ontology.kinds_of(word.lower) & {"city", "country"})
            and word.lower not in ontology.kinds
            and not before.is_noun
            and before.tag != "JJ"
        )
        if named or (
            word.entity in ("GPE", "PERSON")
            and word.tag == "NNP"
            and len(ontology.kinds_of(word.lemma)) == 1
        ):
            _make_name(word)


def _make_name(word: Word) -> None:
    word.text, word.tag, word.is_name = word.text.capitalize(), "NNP", True
