"""The tenses of an English verb, for putting facts into sentences."""

import re

from graphmem.resources import data

# Verbs whose forms the search terms have no need of.
_FORMS = {
    "be": ["was", "been"], "have": ["had"], "do": ["did", "done"], "run": ["ran", "run"],
    "come": ["came", "come"], "become": ["became", "become"], "read": ["read"], "put": ["put"],
    "set": ["set"], "cut": ["cut"], "let": ["let"], "shop": ["shopped"], "plan": ["planned"],
}  # fmt: skip


def past(verb: str) -> str:
    """The past tense of a verb in the third person. One that is past already stays."""
    return past_of(_lemma(verb)) if verb.endswith("s") and verb != "was" else verb


def perfect(verb: str) -> str:
    """The present perfect of a verb in the third person: "has lived"."""
    return f"has {participle(_lemma(verb))}" if verb.endswith("s") and verb != "was" else verb


def _lemma(verb: str) -> str:
    if verb in ("is", "has"):
        return "be" if verb == "is" else "have"
    return re.sub(r"(?:(?<=[^aeiou])ies|(?:(?<=[ox])|(?<=[cs]h)|(?<=ss))es|s)$", _stem_end, verb)


def _stem_end(ending: re.Match[str]) -> str:
    return "y" if ending[0] == "ies" else ""


def _forms(lemma: str) -> list[str]:
    """Its past tense, and its participle where that differs."""
    if forms := _FORMS.get(lemma) or data("terms")["irregular"].get(lemma):
        return list(forms[:2])
    stem = re.sub(r"(?<=[^aeiou])y$", "i", lemma).removesuffix("e")
    return [f"{stem}{'r' * lemma.endswith(('prefer', 'refer', 'transfer'))}ed"]


def past_of(lemma: str) -> str:
    return _forms(lemma)[0]


def participle(lemma: str) -> str:
    return _forms(lemma)[-1]
