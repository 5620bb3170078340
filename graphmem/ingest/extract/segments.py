"""Where a sentence breaks into parts, and where it turns into a question."""

from itertools import takewhile

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.syntax import SUBJECT_PRONOUNS, Phrase


def question_start(phrases: list[Phrase]) -> int:
    """Where the sentence turns into a question: "I moved to Leeds, | where should I eat?"."""
    has_mark = bool(phrases) and "?" in phrases[-1].text
    starts = [0] + [
        n + 1
        for n, p in enumerate(phrases[:-1])
        if p.kind in ("comma", "stop", "and") or p.lower == "so"
    ]
    for start in starts:
        if _opens_question(phrases[start : start + 4], has_mark=has_mark, is_first=not start):
            return start
    if not has_mark:
        return len(phrases)
    last = [n for n in starts if n < len(phrases) - 1 and (not n or phrases[n - 1].kind != "and")]
    return last[-1] if last else 0


def _opens_question(phrases: list[Phrase], *, has_mark: bool, is_first: bool) -> bool:
    words = [word.lower for phrase in phrases for word in phrase.words if word.lower != "n't"]
    if len(words) < 2:
        return False
    if words[0] in listed("question_words"):
        inverted = not listed("question_auxiliaries").isdisjoint(words[1:3]) or words[1] == "'s"
        if words[0] in ("who", "which"):
            return is_first or words[1] in ("should", "do", "would", "one")
        return inverted if words[0] in ("when", "where") else inverted or has_mark or is_first
    if words[0] in listed("question_auxiliaries") | {"ca", "wo"}:
        pronoun = words[1] in SUBJECT_PRONOUNS | {"you", "it", "there", "anyone"}
        is_inverted = is_first and words[0] in ("is", "are", "does") and words[1] in ("the", "my")
        return (
            is_inverted
            or (pronoun and words[0] != "have")
            or (has_mark and (is_first or pronoun or words[1] in ("that", "this")))
        )
    return False


def segments_of(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Cut at stops, and at each comma that does not part a list or lead up to a verb."""
    segments: list[list[Phrase]] = [[]]
    for n, phrase in enumerate(phrases):
        if phrase.kind == "stop" or (
            phrase.kind == "comma" and not _holds_on(segments[-1], phrases[n + 1 :])
        ):
            segments.append([])
        else:
            segments[-1].append(phrase)
    return [segment for segment in segments if segment]


def _holds_on(before: list[Phrase], after: list[Phrase]) -> bool:
    if not before or not after:
        return False
    if after[0].lower == "where" and before[-1].is_name:
        return True
    if not any(phrase.kind == "verb" for phrase in before):
        opens = before[0].kind in ("time", "preposition", "adverb") and before[0].lower != "not"
        is_dated = (
            before[-1].is_name
            and after[0].kind == "time"
            and all(p.kind != "verb" for p in after[:4])
        )
        return opens or is_dated or (before[-1].kind == "noun" and after[0].kind == "relative")
    if after[0].kind in ("time", "relative") or after[0].lower == "not":
        return after[0].kind == "relative" or not any(p.kind == "verb" for p in after[:4])
    rest = list(takewhile(lambda p: p.kind not in ("comma", "stop"), after))
    is_detail = after[0].lower in ("from", "to", "at") or (
        after[0].lower == "in" and before[-1].kind == "time"
    )
    if is_detail and all(p.kind != "verb" for p in rest):
        return any(p.is_name for p in rest)  # "I switched banks, from Ally to Chase"
    if before[-1].kind != "noun":
        return False
    is_described = before[-1].is_name and len(before) > 1 and before[-2].head.lemma == "be"
    if is_described and after[0].determiner in ("a", "an"):
        return True  # "I'm Craig, a colour technologist"
    for n, phrase in enumerate(after):
        if phrase.kind == "and":
            rest = after[n + 1 : n + 3]
            closes = bool(rest) and rest[0].kind == "noun" and not rest[0].is_pronoun
            is_list = n > 0 or any(p.kind == "comma" for p in before)
            return is_list and closes and not any(p.kind in ("verb", "auxiliary") for p in rest)
        if phrase.kind not in ("noun", "comma") or phrase.is_pronoun:
            break
    return False
