"""The tagger's usual slips on chat, put right."""

import re
from itertools import pairwise, takewhile

from graphmem.ingest.extract.lexicon import base_form, dictionary, is_past_form, listed
from graphmem.ingest.extract.syntax import SUBJECT_PRONOUNS, Word
from graphmem.model.ontology import Ontology

_LINKS = frozenset(("in", "at", "for", "as", "with", "a", "an", "the"))


def mend_clitics(words: list[Word]) -> None:
    """The "'s" of "her name's Ada" and "rent's going up" is a verb."""
    for owner, word, following in zip(words, words[1:], words[2:], strict=False):
        if word.text == "'d" and (is_past_form(following.lower) or following.lower == "been"):
            word.text, word.tag, word.lemma = "had", "VBD", "have"
            following.tag = "VBN"
            following.lemma = "be" if following.lower == "been" else base_form(following.lower)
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
        ahead = words[words.index(following) + 1 :]
        is_done = following.tag in ("VBD", "VBN") and not (ahead and ahead[0].is_noun)
        is_verbal = is_verbal or is_done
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
        words[0].tag, words[0].lemma = "NN", words[0].lower  # "nosebleed again"
    for n, (before, word) in enumerate(pairwise(words), 1):
        following = words[n + 1] if n + 1 < len(words) else None
        after_article = before.tag == "PRP$" or before.lower in ("a", "an", "the")
        is_known = len(ontology.kinds_of(word.lower)) > 1
        ends_phrase = (
            following is None
            or not following.tag.startswith(("NN", "JJ", "CD", "VBG", "VBN", "RB"))
            or following.entity == "DATE"
            or following.lower in ("yesterday", "today", "last")
        )
        is_misread = (after_article and word.tag in ("RB", "UH", "SYM", "IN", "XX", "ADD")) or (
            before.is_noun and word.tag == "JJ" and "event" in ontology.kinds_of(word.lower)
        )
        if is_misread and ends_phrase and word.text.isalpha():
            word.tag = "NN"
        if word.lower == "home" and before.lemma in (
            "move",
            "go",
            "come",
            "get",
            "fly",
            "return",
            "back",
        ):
            word.tag = "RB"
        if word.is_verb and before.is_noun and _is_compound(words, n, ontology):
            word.tag, word.lemma = "NN", word.lower
        if word.tag == "MD" and after_article:
            word.tag = "NN"
        if word.lower in ("all", "both") and before.lower in SUBJECT_PRONOUNS:
            word.tag = "RB"
        if word.is_verb and "diet" in ontology.kinds_of(word.lower):
            word.tag, word.lemma = "JJ", word.lower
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
                before.lower not in SUBJECT_PRONOUNS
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
            if (
                before.tag != "RB"
                and word.lower != "volunteering"
                and (
                    not takes_object
                    or (following and following.lower in ("last", "this", "yesterday", "today"))
                )
            ):
                word.tag, word.lemma = "NN", word.lower
        elif (
            before.lower == "to"
            and n > 1
            and words[n - 2].lemma in ("allergic", "allergy", "subscribe", "intolerant", "promote")
        ):
            before.tag = "IN"
            for noun in takewhile(
                lambda w: w.is_verb and w.lemma not in ("be", "have"), words[n : n + 2]
            ):
                noun.tag = "NN"
        elif (
            before.lower == "to"
            and word.is_verb
            and ontology.kinds_of(word.lower) & {"group", "place", "school", "hobby"}
            and word.lower
            not in (
                "board",
                "park",
                "shop",
                "store",
                "market",
                "team",
                "state",
                "dance",
                "circle",
                "box",
            )
        ):
            before.tag, word.tag = "IN", "NN"
        elif word.lower == "home" and before.lemma == "bring":
            word.tag = "RB"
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
