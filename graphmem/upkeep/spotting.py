"""Whether a sentence holds a name, and not an ordinary word or another name that is spelt alike."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from graphmem.dates.vocabulary import MONTHS, WEEKDAYS
from graphmem.language.parser import parse
from graphmem.language.sentences import Span

if TYPE_CHECKING:
    from spacy.tokens import Token

_LATIN_ACCENT = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")
_PLAIN = str.maketrans("’‘ʼ`´‐‑–øØłŁđĐı", "'''''---oOlLdDi")
# Scripts that put no space between words have no boundary to look for.
_LETTER = r"[0-9A-Za-zÀ-ɏͰ-ԯ]"
_MONTH, _TO = rf"\b(?:{'|'.join(MONTHS)})\b", r"(?: to | until | through | ?- ?)"
_BEFORE_A_DATE = re.compile(
    r"(?:\b(?:in|on|since|until|till|during|through|last|next|this|every|early|late|mid"
    r"|(?:end|start|beginning|middle|month) of)|\d(?:st|nd|rd|th)?(?: of)?)[ -]$"
    rf"|{_MONTH}{_TO}$",
    re.IGNORECASE,
)
_AFTER_A_DATE = re.compile(rf",? (?:the |of )?\d|{_TO}{_MONTH}", re.IGNORECASE)
_FINITE = ("VBZ", "VBD", "VBN", "MD")  # a past tense is often taken for a participle


def plain(text: str) -> str:
    """Without Latin accents, and with one kind of apostrophe and hyphen."""
    if text.isascii():
        return text
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", text.translate(_PLAIN)))
    return unicodedata.normalize("NFC", bare)


def whole_words(names: Iterable[str]) -> re.Pattern[str]:
    """Matches in `plain` text, in any letter case, with or without a final "s"."""
    spelt = [
        r"[\s_.-]*".join(re.escape(word).replace("'", "'?") for word in re.split(r"[\s-]+", name))
        for name in sorted({plain(name).strip() for name in names} - {""}, key=len, reverse=True)
    ]
    either = "|".join(spelt) or "(?!)"
    return re.compile(f"(?<!{_LETTER})(?:{either})s?(?!{_LETTER}|'t\\b)", re.IGNORECASE)


@cache
def is_ordinary(word: str) -> bool:
    """Whether it is also a word of the language: "Will", "Ha" and "June", but not "Ingrid"."""
    from lemminflect import getAllLemmas
    from spacy.lang.en.stop_words import STOP_WORDS

    word = word.lower()
    is_short = len(word) <= 2 and word.isascii() and word.isalpha()
    return is_short or word in STOP_WORDS or _is_calendar(word) or bool(getAllLemmas(word))


def is_used_as_name(sentence: str, span: Span) -> bool:
    """Of an ordinary word: "Will rang" and "tom got fired", but not "Will you?" or "in May"."""
    before, word, after = sentence[: span[0]], sentence[slice(*span)], sentence[span[1] :]
    is_date = _BEFORE_A_DATE.search(before) or _AFTER_A_DATE.match(after)
    if _is_calendar(word.lower()) and is_date and not after.startswith("'s"):
        return False
    opens = not re.search(r"[\w,&][ (]*$", before)
    if word[0].isupper() and (not (opens or sentence.isupper()) or not re.search(r"\w", after)):
        return not (opens and after.startswith("!") and _token(sentence, span).pos_ == "INTJ")
    if opens and _leads_to_a_verb(after):
        return True
    token = _token(sentence, span)
    if token.i and token.nbor(-1).tag_ in ("DT", "PRP$", "POS") and token.pos_ != "AUX":
        return False
    following = next((t for t in token.doc[token.i + 1 :] if t.pos_ != "ADV"), None)
    is_bare = not any(left.dep_ in ("det", "poss", "amod", "nummod") for left in token.lefts)
    heads_clause = token.dep_.startswith("nsubj") or token.tag_ == "MD"
    if following and is_bare and token.pos_ != "INTJ":
        if following.lower_ == "'s" or (heads_clause and following.tag_ in _FINITE):
            return True
        if opens and following.lower_ in (",", ":", "and", "&"):
            return True
    # Where the writer uses no capitals, their absence says nothing.
    is_noun = token.pos_ == "NOUN" and is_bare and token.dep_ in ("dobj", "pobj", "conj", "appos")
    return token.pos_ == "PROPN" or (is_noun and sentence.islower())


def adjoining_names(sentence: str, span: Span) -> Iterator[tuple[int, str]]:
    """The words that make a longer name of it, each after its side: -1 for before, and 1."""
    if not re.search(r"[A-Z]\w+ $", sentence[: span[0]]) and not re.match(
        r" [A-Z]\w", sentence[span[1] :]
    ):
        return
    token = _token(sentence, span)
    for side in (-1, 1):
        if 0 <= token.i + side < len(token.doc):
            other = token.nbor(side)
            is_one = other.ent_type_ and token.doc[max(token.i, other.i)].ent_iob_ == "I"
            is_proper = other.pos_ == "PROPN" and other.is_title and not _is_calendar(other.lower_)
            is_place = other.ent_type_ in ("FAC", "LOC", "GPE")
            if is_one and is_proper and (side == 1 or is_place or not is_ordinary(other.text)):
                yield side, other.text


def _leads_to_a_verb(rest: str) -> bool:
    """The word is left out of the parse, since the tagger would take it for what it mostly is."""
    following = next((token for token in parse(f"She{rest}")[1:] if token.pos_ != "ADV"), None)
    return following is not None and following.tag_ in _FINITE


def _is_calendar(word: str) -> bool:
    return word in MONTHS or word in WEEKDAYS


def _token(sentence: str, span: Span) -> "Token":
    return next(token for token in parse(sentence) if token.idx + len(token) > span[0])
