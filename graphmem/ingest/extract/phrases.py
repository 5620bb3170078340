"""Words grouped into flat phrases.

The small parser tags words well but attaches them badly in chat, so phrases are cut by their
tags, and the dependencies are consulted only where the order of the words leaves a doubt.
"""

from graphmem.dates import Duration
from graphmem.ingest.extract.appositions import restore_my, with_appositions
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.syntax import Kind, Phrase, Word
from graphmem.ingest.extract.times import When
from graphmem.model.ontology import Ontology

_TIME_LEADS = frozenset(
    ("on", "in", "at", "since", "from", "by", "until", "till", "for", "to", "during", "over",
     "between", "before", "after", "around", "back", "of", "as", "starting", "about")
)  # fmt: skip
_BETWEEN_VERBS = frozenset(("all", "both", "no", "longer"))
_MOST_POSSESSORS = 5
_FREQUENCIES = frozenset(("every", "each", "per"))
_STANDS_ALONE = frozenset(("here", "there", "mine", "ours"))


def phrases_of(
    words: list[Word], times: list[When], durations: list[Duration], ontology: Ontology
) -> list[Phrase]:
    dated = {w: t for t in times for w in words if w.start < t.end and t.start < w.end}
    phrases: list[Phrase] = []
    at = 0
    while at < len(words):
        phrase = _noun_phrase(words, at, dated, ontology)
        if phrase is None and (when := dated.get(words[at])):
            phrase = Phrase("time", [w for w in words[at:] if dated.get(w) is when], when=when)
        phrase = phrase or Phrase(_kind(words, at), [words[at]])
        at += len(phrase.words)
        if phrase.kind == "time":
            _take_leads(phrase, phrases)
        elif phrase.kind == "noun":
            start, end = phrase.words[0].start, phrase.words[-1].end
            phrase.days = next((d.days for d in durations if d.start < end and start < d.end), None)
        phrases.append(phrase)
    phrases = with_appositions(phrases, ontology)
    restore_my(phrases, ontology)
    return phrases


def _take_leads(time: Phrase, before: list[Phrase]) -> None:
    while before and before[-1].lower in _TIME_LEADS:
        lead = before[-1].lower
        if lead in ("back", "over", "about", "starting") and len(before) > 1:
            governs = before[-2].kind == "auxiliary" or before[-2].head.lemma in (
                "get",
                "come",
                "be",
            )
            if governs and (lead != "about"):
                return
        is_deictic = time.words[0].lower in (
            "yesterday",
            "today",
            "last",
            "this",
            "tomorrow",
            "next",
        )
        if lead == "in" and (time.determiner or is_deictic):  # "moved in on Monday"
            return
        time.words[:0] = before.pop().words
        time.determiner = time.determiner or lead


def _kind(words: list[Word], at: int) -> Kind:
    word = words[at]
    lower, tag = word.lower, word.tag
    following = words[at + 1] if at + 1 < len(words) else None
    if lower == ",":
        return "comma"
    if not any(map(str.isalnum, lower)) and lower not in ("&", "+"):
        return "stop"
    if tag == "MD" or (word.is_verb and _is_auxiliary(words, at)):
        return "auxiliary"
    if word.is_verb:
        return "preposition" if lower in ("including", "regarding") else "verb"
    if tag == "CC" or lower in ("&", "+"):
        return "and"
    if lower == "to":
        ahead = next((w for w in words[at + 1 :] if w.tag != "RB"), None)
        return "to" if ahead and ahead.tag in ("VB", "VBP") else "preposition"
    if lower in listed("relatives"):
        return "relative"
    if lower == "back" and following and following.tag == "VBG" and words[at - 1].lemma == "be":
        return "adverb"
    if at and (
        lower in listed("particles")
        or (lower == "home" and any(w.lemma == "bring" for w in words[:at]))
    ):
        return "particle"
    if lower in listed("subordinators") and (tag != "IN" or _opens_clause(words, at)):
        is_degree = lower in ("so", "how", "once") and not _opens_clause(words, at)
        return "adverb" if is_degree and following else "subordinator"
    if (
        tag in ("IN", "RP")
        or lower == "instead"
        or (lower == "rather" and following and following.lower == "than")
    ):
        return "preposition"
    return "adjective" if tag.startswith("JJ") else "adverb"


def _opens_clause(words: list[Word], at: int) -> bool:
    following = words[at + 1] if at + 1 < len(words) else None
    return (
        words[at].dep == "mark"
        or words[at].lower in ("if", "because")
        or bool(following and following.lower in ("i", "we", "he", "she", "they"))
    )


def _is_auxiliary(words: list[Word], at: int) -> bool:
    word = words[at]
    ahead = next(
        (w for w in words[at + 1 :] if w.tag != "RB" and w.lower not in _BETWEEN_VERBS), None
    )
    if ahead is None or not ahead.is_verb:
        return False
    if word.lemma == "get":
        return ahead.tag in ("VBN", "VBD")
    if word.lemma == "do":
        return ahead.tag in ("VB", "VBP")
    if word.lemma == "have":
        return ahead.tag != "VBG"
    return word.lemma == "be" and ahead.tag in ("VBG", "VBN", "VBD")


def _noun_phrase(
    words: list[Word], at: int, dated: dict[Word, When], ontology: Ontology
) -> Phrase | None:
    first = words[at]
    if first in dated:
        end = at + sum(dated.get(word) is dated[first] for word in words[at:])
        if end + 1 >= len(words) or words[end].text != "'s":
            return None
        rest = _nominals(words, end + 1, dated, determined=True)
        return (
            _filled(
                Phrase("noun", words[at : end + 1] + rest, determiner="the", when=dated[first]),
                rest,
                dated,
                ontology,
            )
            if rest
            else None
        )
    if first.tag in ("PRP", "EX") or first.lower in _STANDS_ALONE:
        return Phrase("noun", [first])
    start = at
    while (
        start < len(words)
        and words[start].tag in ("DT", "PDT", "PRP$")
        and words[start] not in dated
    ):
        if start > at and words[start - 1].lower not in ("all", "both", "half", "such"):
            break
        start += 1
    rest = _nominals(words, start, dated, determined=start > at)
    if not rest:
        return Phrase("noun", words[at:start]) if start > at and first.lower != "no" else None
    determiner = words[start - 1].lower if start > at else ""
    phrase = _filled(
        Phrase("noun", words[at:start] + rest, determiner=determiner), rest, dated, ontology
    )
    if determiner in _FREQUENCIES or phrase.lower in ("these days", "one day", "some day"):
        return Phrase("adverb", phrase.words)
    end = start + len(rest)
    for _ in range(_MOST_POSSESSORS):
        if end == len(words) or words[end].tag != "POS":
            break
        if not (rest := _nominals(words, end + 1, dated, determined=True)):
            if phrase.is_name:  # "Trader Joe's"
                phrase.words, phrase.name = words[at : end + 1], [*phrase.name, words[end]]
            break
        end += 1 + len(rest)
        phrase = _filled(Phrase("noun", words[at:end], possessor=phrase), rest, dated, ontology)
    return phrase


def _nominals(
    words: list[Word], at: int, dated: dict[Word, When], *, determined: bool
) -> list[Word]:
    """The modifiers and nouns from here on, as far as the last noun or number."""
    end = last = at
    while end < len(words):
        word, has_noun = words[end], last > at
        following = words[end + 1] if end + 1 < len(words) else None
        before = words[end - 1]
        if word in dated:
            if has_noun or not determined:
                break
        elif word.is_noun or word.tag in ("CD", "FW", "$"):
            if has_noun and (
                _starts_anew(before, word) or (following and following.lower == "ago")
            ):
                break
            last = end + 1
        elif word.lower in ("&", "of", "de", "the") and has_noun:
            joins = before.is_name and following and following.is_name and following not in dated
            if not joins or word.lower == "the":
                break
        elif word.tag.startswith("JJ"):
            if has_noun and _starts_anew(before, word):
                break
            if has_noun and not (
                following and following.is_noun and word.dep in ("amod", "compound")
            ):
                break
        elif not (determined and not has_noun and word.tag in ("RB", "RBS", "VBN", "VBG")) and not (
            word.text == "," and before.tag == "JJ" and determined and not has_noun
        ):
            break
        end += 1
    end -= end > at and words[end - 1].text == ","
    if last == at and determined and end > at and words[end - 1].tag.startswith("JJ"):
        last = end  # "my personal best"
    return words[at:last]


def _starts_anew(before: Word, word: Word) -> bool:
    """ "gave Noor $20", "saw Dune 3 times" and "Leeds today" hold two phrases each."""
    is_pastime = (
        before.tag == "NNS"
        and before.lemma in listed("times_of_day")
        and word.lower.endswith("ing")
    )
    return (
        is_pastime
        or word.text[0] in "$€£"
        or (before.is_name and word.lower in ("full", "full-time", "part-time"))
        or (word.lower in ("today", "tonight", "yesterday", "tomorrow", "home") and before.is_name)
    )


def _filled(
    phrase: Phrase, nominals: list[Word], dated: dict[Word, When], ontology: Ontology
) -> Phrase:
    """Splits the words into what the thing is and what it is called."""
    phrase.when = phrase.when or next((dated[word] for word in nominals if word in dated), None)
    words = [word for word in nominals if word not in dated and word.text != ","]
    cut = len(words)
    while cut and (
        words[cut - 1].is_name
        or words[cut - 1].tag == "CD"
        or words[cut - 1].lower in listed("model_suffixes") | {"&", "of", "de"}
    ):
        cut -= 1
    while cut < len(words) and not words[cut].is_name:
        cut += 1
    if 0 < cut < len(words) and words[cut - 1].tag == "CD":
        cut = (
            len(words) if len(words) - cut == 1 and len(words[cut].text) <= 4 else cut
        )  # "500 Mbps"
    core, name = words[:cut], words[cut:]
    is_owned = phrase.possessor or (phrase.determiner and phrase.words[0].tag == "PRP$")
    if name and not core and is_owned and "person" in ontology.kinds_of(name[0].lower):
        core, name = name[:1], name[1:]  # "my GP", "my Aunt May"
    if name and core and is_owned and "person" in ontology.kinds_of(core[-1].lower):
        core[-1].tag, core[-1].lemma = "NN", core[-1].lower  # "my mechanic Yolanda"
    if name and not any(
        word.is_noun or (word.tag == "CD" and len(word.text) != 4) for word in core
    ):
        core = []  # "my new iPhone"
    phrase.core, phrase.name = core, name
    return phrase
