"""Which words are names, with a capital or without."""

from itertools import pairwise

from graphmem.ingest.extract.lexicon import base_form, dictionary, is_english, listed
from graphmem.ingest.extract.syntax import Word
from graphmem.model.ontology import Ontology

_NAMED = frozenset(("service", "city", "country"))


def mark_names(words: list[Word], ontology: Ontology) -> None:
    for n, word in enumerate(words):
        if word.text == word.lower or word.text == "I" or word.tag == "CD":
            continue
        if word.text.isupper() and (
            word.lower in listed("measures") or "person" in ontology.kinds_of(word.lower)
        ):
            word.tag, word.lemma = "NN", word.lower  # "PB", "GP"
        elif word.lower in listed("family_names") and not (
            words[n + 1 :] and words[n + 1].text.istitle()
        ):
            word.tag, word.lemma = "NN", word.lower  # "Dad" is my dad
        elif n and (
            words[n - 1].text not in ":;.!?" or ontology.kinds_of(word.lower) & {"city", "country"}
        ):
            word.is_name = word.tag not in ("PRP", "PRP$") or word.text == "US"
        else:
            following = words[n + 1] if n + 1 < len(words) else None
            word.is_name = _opens_with_name(word, following, ontology)
        if word.is_name:
            word.tag, word.lemma = "NNP", word.lower


def _opens_with_name(word: Word, following: Word | None, ontology: Ontology) -> bool:
    """A capital at the start of a sentence proves nothing, so look for other signs."""
    if (
        (
            following
            and following.lower == "and"
            and word.is_noun
            and word.head is not None
            and word.lower not in listed("female") | listed("male")
        )
        and word.tag != "NNS"
        and "hobby" not in ontology.kinds_of(word.lemma)
    ):
        return True
    if "language" in ontology.kinds_of(word.lower):
        return True
    is_doing = word.lower.endswith("ing") and base_form(f"{word.lower[:-3]}ed") in dictionary(
        "verb"
    )
    if is_doing and following and following.text.istitle() and word.entity != "GPE":
        word.tag, word.lemma = "VBG", base_form(f"{word.lower[:-3]}ed")  # "Missing Anton's party"
        return False
    is_subject = following is not None and following.lower in ("is", "was", "has")
    if is_subject and (_is_unheard_of(word, ontology) or ontology.kinds_of(word.lower) & _NAMED):
        return word.tag.startswith(("NN", "VB", "RB", "JJ"))  # "Tampere is", "Spotify has"
    if following and following.tag == "VBD" and word.tag in ("VB", "VBP"):
        return True  # "Skip moved", "Mark left"
    if word.lower in ("imagine", "suppose", "pretend", "assume", "say") and following:
        word.tag, word.lemma = "VB", word.lower
        return False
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


def mark_lower_case_names(words: list[Word], ontology: Ontology) -> None:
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
                or word.lemma
                in listed("compound_heads") | listed("measures") | listed("vague_nouns")
                or word.entity in ("DATE", "TIME")
            )
            named = is_owned and bool(kinds & {"person", "pet"}) and word.tag in ("NN", "NNP")
            following = words[n + 1] if n + 1 < len(words) else None
            is_closed = following is None or following.is_verb or following.tag in (",", ".", "CC")
            named = named and not is_common and (is_closed or not is_english(word.lower))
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
