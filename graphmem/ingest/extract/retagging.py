"""The tagger's usual slips on chat, put right."""

import re
from itertools import takewhile

from graphmem.ingest.extract.lexicon import base_form, dictionary, is_past_form, listed
from graphmem.ingest.extract.syntax import SUBJECT_PRONOUNS, Word
from graphmem.model.ontology import Ontology

_LINKS = frozenset(("in", "at", "for", "as", "with", "a", "an", "the"))


def mend_clitics(words: list[Word]) -> None:
    """The "'s" of "her name's Ada" and "rent's going up" is a verb."""
    for at, (owner, word, following) in enumerate(zip(words, words[1:], words[2:], strict=False)):
        if word.text == "'d" and (is_past_form(following.lower) or following.lower == "been"):
            word.text, word.tag, word.lemma = "had", "VBD", "have"
            following.tag = "VBN"
            following.lemma = "be" if following.lower == "been" else base_form(following.lower)
        if word.text != "'s":
            continue
        ahead = _after(words, at + 2)
        is_done = following.tag in ("VBD", "VBN") and not (ahead and ahead.is_noun)
        is_verbal = following.tag in ("DT", "VBG", "IN", "PRP$") or following.lower in listed(
            "after_is"
        )
        if word.tag == "POS" and (owner.lower == "name" or is_verbal or is_done):
            word.tag, word.lemma = "VBZ", "be"
        is_recent = following.lower == "just" and any(w.tag in ("VBN", "VBD") for w in words)
        if word.is_verb and (is_recent or following.lower in listed("after_has")):
            word.lemma = "have"


def mend_verbs(words: list[Word], ontology: Ontology) -> None:
    before: Word | None = None
    for n, word in enumerate(words):
        following = words[n + 1] if n + 1 < len(words) else None
        opens = before is None or before.text in (",", ";", "and")
        is_own_habit = (
            opens
            and f"{word.lower}s" in listed("noun_like_verbs")
            and words[0].lower in ("i", "we")
        )
        resumes = opens and n > 0 and word.lower in listed("noun_like_verbs")
        link = following.lower if following else ""
        if word.is_noun and (
            (is_own_habit and link in ("in", "at", "as", "for", "a", "the"))
            or (resumes and link in ("in", "at", "as"))
        ):
            _make_verb(word)
        elif word.tag == "NNS" and before and before.is_name and _is_only_verb(word, words):
            _make_verb(word)  # "my husband Anselm snores"
        elif link in _LINKS and _may_be_verb(word, before) and _is_missed(word, words):
            _make_verb(word)  # "Luca from my choir works for the post office"
        elif word.lower in listed("complaints") and n > 1 and words[n - 2].tag == "PRP$":
            if words[n - 1].is_noun and (n == 2 or words[n - 3].lower in ("and", "but", ",")):
                _make_verb(word)
        elif word.lower == "knit" and word.tag == "VBD":
            word.tag = "VBP"
        elif before and not word.is_verb and not word.is_name and word.lower != "longer":
            is_person = before.is_name or "person" in ontology.kinds_of(before.lemma)
            if before.lower in SUBJECT_PRONOUNS and word.tag.startswith(("NN", "JJ", "IN")):
                if following and not following.is_verb:
                    _make_verb(word)
            elif (
                word.lower in listed("noun_like_verbs")
                and following
                and not following.is_verb
                and (
                    is_person
                    or (
                        before.is_noun
                        and following.tag == "IN"
                        and n > 1
                        and "person" in ontology.kinds_of(words[n - 2].lemma)
                    )
                )
            ):
                _make_verb(word)
        if word.lower not in listed("adverbs") | {"no", "longer"}:
            before = word


def _may_be_verb(word: Word, before: Word | None) -> bool:
    follows_name = before is not None and before.is_name and not word.is_name
    is_like_one = follows_name and word.tag == "NNS" and word.lemma in dictionary("verb")
    return is_like_one or word.lower in listed("noun_like_verbs")


def _is_missed(word: Word, words: list[Word]) -> bool:
    """Whether a sentence opens with someone, and has no verb as far as this word."""
    before = words[: words.index(word)]
    is_someone = len(before) > 1 and (before[0].is_name or before[0].tag == "PRP$")
    return word.is_noun and is_someone and not any(w.is_verb or w.text in ";:" for w in before)


def _is_only_verb(word: Word, words: list[Word]) -> bool:
    is_owned = words[0].tag == "PRP$" and not word.is_name and not any(w.is_verb for w in words)
    return is_owned and word.lemma in dictionary("verb")


def _make_verb(word: Word) -> None:
    lower = word.lower
    if is_past_form(lower):
        word.tag, word.lemma = "VBD", base_form(lower)
    elif lower.endswith("s") and not lower.endswith("ss"):
        word.tag, word.lemma = "VBZ", re.sub(r"(?<=[cs]h)es$|s$", "", re.sub("ies$", "y", lower))
    else:
        word.tag, word.lemma = "VBP", lower
    word.dep = "ROOT"


def mend_unknown_words(words: list[Word], ontology: Ontology) -> None:
    """A word that English has as no verb or adjective is a noun: "did parkrun", "take aspirin"."""
    for before, word, following in zip(words, words[1:], [*words[2:], None], strict=False):
        if word.is_name or not word.text.replace("-", "").isalpha():
            continue
        kinds = ontology.kinds_of(word.lower)
        is_acting = before.lower in SUBJECT_PRONOUNS or before.tag in ("TO", "MD")
        if word.tag in ("VB", "VBP") and not is_acting and "-" not in word.text:
            if word.lemma not in dictionary("verb") and word.lemma not in ("be", "have", "do"):
                word.tag, word.lemma = "NN", word.lower
                before.tag = "VBD" if before.lower == "did" else before.tag
        elif (before.lemma == "get" or is_acting) and re.search(r"-\w+ed$", word.text):
            word.tag = "VBD" if is_acting else "VBN"  # "got rear-ended"
            stem, _, ending = word.lower.rpartition("-")
            word.lemma = f"{stem}-{base_form(ending)}"
        elif (
            word.tag in ("JJ", "JJR", "RB") and len(kinds) > 1 and not kinds & {"diet", "language"}
        ):
            is_last = (
                following is None
                or not following.is_noun
                or following.entity == "DATE"
                or following.lower in ("yesterday", "today", "tonight")
            )
            if is_last and word.lower not in dictionary("adj", "adv"):
                word.tag, word.lemma = "NN", word.lower
        elif word.is_noun and len(kinds) > 1 and len(ontology.kinds_of(word.lemma)) == 1:
            word.lemma = word.lower


def mend_nouns(words: list[Word], ontology: Ontology) -> None:
    is_entry = len(words) > 1 and words[1].lower in ("again", "yesterday", "today")
    if is_entry and words[0].is_verb and ontology.kinds_of(words[0].lower) & {"illness", "injury"}:
        _make_noun(words[0])  # "nosebleed again"
    for at in range(1, len(words)):
        _mend_small_word(words, at, ontology)
        if words[at - 1].lower == "to":
            _mend_object_of_to(words, at, ontology)
        if words[at].is_verb:
            _mend_false_verb(words, at, ontology)


def _mend_small_word(words: list[Word], at: int, ontology: Ontology) -> None:
    before, word, following = words[at - 1], words[at], _after(words, at)
    is_misread = (_is_article(before) and word.tag in ("RB", "UH", "SYM", "IN", "XX", "ADD")) or (
        before.is_noun and word.tag == "JJ" and "event" in ontology.kinds_of(word.lower)
    )
    if is_misread and word.text.isalpha() and _ends_phrase(following):
        word.tag = "NN"
    if word.tag == "MD" and _is_article(before):
        word.tag = "NN"
    if word.lower == "home" and before.lemma in listed("homeward_verbs"):
        word.tag = "RB"
    if word.lower in ("all", "both") and before.lower in SUBJECT_PRONOUNS:
        word.tag = "RB"
    if (before.lower, word.lower) == ("personal", "best"):
        before.tag, word.tag, word.lemma = "NN", "NN", "best"
    is_subject = following is not None and following.tag.startswith(("VB", "MD"))
    if word.lower == "that" and before.text in (",", ";") and is_subject:
        word.tag = "PRP"


def _mend_object_of_to(words: list[Word], at: int, ontology: Ontology) -> None:
    """ "Allergic to dust" and "went to choir" hold no infinitive."""
    link, word = words[at - 1], words[at]
    if at > 1 and words[at - 2].lemma in listed("before_to_and_noun"):
        link.tag = "IN"
        for noun in takewhile(
            lambda w: w.is_verb and w.lemma not in ("be", "have"), words[at:][:2]
        ):
            noun.tag = "NN"
    elif (
        word.is_verb
        and word.tag != "VBG"
        and word.lower not in listed("verbs_too")
        and ontology.kinds_of(word.lower) & {"group", "place", "school", "hobby"}
    ):
        link.tag, word.tag = "IN", "NN"


def _mend_false_verb(words: list[Word], at: int, ontology: Ontology) -> None:
    before, word, following = words[at - 1], words[at], _after(words, at)
    kinds = ontology.kinds_of(word.lower)
    is_defining = at > 1 and before.lower == "is" and words[at - 2].lemma in listed("pastime_nouns")
    is_like_noun = word.lower in listed("verb_like_nouns") and before.is_noun
    if "diet" in kinds:
        word.tag, word.lemma = "JJ", word.lower
    elif before.is_noun and _is_compound(words, at, ontology):
        _make_noun(word)
    elif word.tag in ("VBG", "VBN", "VBD") and word.dep in ("amod", "compound"):
        modifies = following is not None and following.tag.startswith(("NN", "JJ"))
        if modifies and before.lower not in SUBJECT_PRONOUNS:
            word.tag = "JJ"
    elif _is_article(before) or is_defining:
        _make_noun(word)
    elif word.tag == "VBG" and len(kinds) > 1 and before.lemma not in ("be", "been"):
        if before.tag != "RB" and word.lower != "volunteering" and not _is_object(following):
            _make_noun(word)
    elif is_like_noun and before.tag != "NNS" and _is_in_object(words, at):
        _make_noun(word)
    elif (
        word.tag in ("VB", "VBP")
        and len(kinds) > 1
        and before.is_verb
        and before.lemma not in ("do", "be", "help", "let")
    ):
        word.tag = "NN"


def _after(words: list[Word], at: int) -> Word | None:
    return words[at + 1] if at + 1 < len(words) else None


def _is_article(word: Word) -> bool:
    return word.tag == "PRP$" or word.lower in ("a", "an", "the")


def _ends_phrase(following: Word | None) -> bool:
    if following is None or following.entity == "DATE":
        return True
    goes_on = following.tag.startswith(("NN", "JJ", "CD", "VBG", "VBN", "RB"))
    return not goes_on or following.lower in ("yesterday", "today", "last")


def _is_object(word: Word | None) -> bool:
    if word is None or word.lower in ("last", "this", "yesterday", "today"):
        return False
    return word.tag.startswith(("DT", "PRP", "NN", "JJ", "CD"))


def _make_noun(word: Word) -> None:
    word.tag, word.lemma = "NN", word.lower


def _is_compound(words: list[Word], at: int, ontology: Ontology) -> bool:
    """ "Power cut again", "arranged a piano tuning with Keystone"."""
    if "event" in ontology.kinds_of(f"{words[at - 1].lower} {words[at].lower}"):
        return True
    link = words[at + 1].lower if at + 1 < len(words) else ""
    is_booked = any(word.lemma in listed("booking_verbs") | {"reschedule"} for word in words[:at])
    is_closed = link in ("with", "for", "to", "at", "on")
    return words[at].tag == "VBG" and is_booked and is_closed and _is_in_object(words, at)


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
