"""The forms of English words, from lemminflect's dictionary."""

from functools import lru_cache


def past(verb: str) -> str:
    """The past tense of a verb in the third person. One that is past already stays."""
    return inflected(lemma(verb), "VBD") if _is_present(verb) else verb


def perfect(verb: str) -> str:
    """The present perfect of a verb in the third person: "has lived"."""
    return f"has {inflected(lemma(verb), 'VBN')}" if _is_present(verb) else verb


@lru_cache(maxsize=10_000)
def inflected(verb: str, tag: str) -> str:
    """A verb's lemma in the form that a Penn Treebank tag names."""
    from lemminflect import getInflection

    return str(next(iter(getInflection(verb, tag)), verb))


@lru_cache(maxsize=10_000)
def lemmas(word: str) -> dict[str, str]:
    """The word's lemma under each part of speech that it can be. Empty if it is not listed."""
    from lemminflect import getAllLemmas

    return {part: forms[0] for part, forms in getAllLemmas(word).items()}


def lemma(verb: str) -> str:
    return lemmas(verb).get("VERB", verb.removesuffix("s"))


def is_plural(phrase: str) -> bool:
    head = phrase.partition(" of ")[0].rpartition(" ")[2]
    return lemmas(head).get("NOUN", head) != head


def _is_present(verb: str) -> bool:
    return verb.endswith("s") and verb != "was"
