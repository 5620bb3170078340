"""The phrase that asks: "which city", "how many weeks", "who ... with"."""

import re
from typing import Literal, NamedTuple

from graphmem.query.description import Sort, Wanted
from graphmem.query.question.clause import Clause, is_name, is_nominal, listed
from graphmem.resources import words

Asks = Literal["value", "when", "duration", "count", "why", "how", "whether", "nothing"]
_SORTS: dict[str, Sort] = {"who": "person", "whom": "person", "whose": "person", "where": "place"}


class Gap(NamedTuple):
    asks: Asks
    rest: Clause  # the question without the phrase
    wanted: Wanted = Wanted()
    unit: str = ""  # "week" in "how many weeks", "month" in "which month"


def find_gap(clause: Clause, *, polar: bool) -> Gap:
    if reason := clause.find("reasons"):
        return Gap("why", clause[reason[1] :])
    start = _question_word(clause)
    if start is None:
        return _without_question_word(clause, polar)
    word, rest = clause.word(start), clause.cut(start, start + 1)
    preposition = (
        clause.word(start - 1)
        if start and clause.tokens[start - 1].pos_ in ("ADP", "SCONJ")
        else ""
    )
    if word == "how":
        return _how(clause[:start], clause[start + 1 :])
    if word == "when":
        return Gap("when", rest[1:] if start == 1 else rest, Wanted(preposition=preposition))
    if word == "why":
        return Gap("why", rest)
    if word in _SORTS:
        wanted = Wanted(sort=_SORTS[word], preposition=preposition or _stranded(rest))
        return Gap("value", rest, wanted)
    return _what(clause[:start], clause[start + 1 :], preposition)


def noun_phrase(clause: Clause) -> tuple[Wanted, Clause]:
    """What the noun phrase at the start of a clause names, and the rest of the clause."""
    start = 0
    while clause.word(start) in ("of", "the", "my", "our", "these", "those", "all", "every") or (
        clause.word(start) in words("questions", "kind_nouns") and clause.word(start + 1) == "of"
    ):
        start += 1
    end = start
    while end < len(clause) and _continues_phrase(clause, start, end):
        end += 1
    phrase = clause[start:end].without("fillers", "present", "previous", "earliest", "latest")
    if not phrase or clause.word(end) in ("'s", "'"):
        return Wanted(), clause
    head = phrase.tokens[-1]
    plural = head.tag_ in ("NNS", "NNPS", "VBZ") and clause.word(0) != "of"
    spelt = (t.text_with_ws.lower() for t in phrase[:-1] if not t.is_punct or t.text == "-")
    noun = "".join(spelt) + head.lemma_.lower()
    left = Clause(tuple(token for token in clause[start:end] if token not in phrase.tokens))
    return Wanted(noun=noun, plural=plural or clause.word(0) == "every"), left + clause[end:]


def _continues_phrase(clause: Clause, start: int, index: int) -> bool:
    token = clause.tokens[index]
    if listed(token, "auxiliaries") or listed(token, "happening") or token.lower_ == "can":
        return False
    if index > start and is_name(token) and not is_name(clause.tokens[index - 1]):
        return False  # "the cities Noor has lived in"
    # Whatever its tag, a word between "which" and an auxiliary is a noun: "which play did I see".
    is_plural = (
        index == start + 1 and token.lower_.endswith("s") and clause.word(index + 2) in ("i", "we")
    )
    alone = (index == start or is_plural) and clause.word(index + 1) in (
        *words("questions", "auxiliaries"),
        "can",
    )
    return is_nominal(token) or (alone and token.pos_ in ("VERB", "AUX"))


def _question_word(clause: Clause) -> int | None:
    """At the front, after a preposition, or left in its place at the end: "I moved when?"."""
    places = [i for i, token in enumerate(clause) if listed(token, "question_words")]
    if not places:
        return None
    first = places[0]
    if first == 0 or (first <= 2 and clause.tokens[first - 1].pos_ in ("ADP", "SCONJ", "ADV")):
        return first
    if clause.word(0) in words("questions", "auxiliaries"):
        return None
    is_asking = clause.word(first + 1) not in ("i", "we", "my", "the", "she", "he", "they")
    in_place = is_asking and (
        first >= len(clause) - 4 or clause.word(first) in ("how", "which", "what", "where")
    )
    return first if in_place or clause.word(first - 1) in (",", "me") else None


def _without_question_word(clause: Clause, polar: bool) -> Gap:
    if polar or clause.word(0) in (*words("questions", "auxiliaries"), "can"):
        return Gap("whether", clause)
    for key in ("counting", "listing"):
        if (opening := clause.find(key)) and opening[0] == 0:
            rest = clause[opening[1] :]
            if key == "counting":
                return _counted(Clause(()), rest)
            return _measure(rest) or Gap("value", rest)
    if clause.word(0) in ("anything", "something") and clause.has("happening"):
        return Gap("value", clause)
    dated, event = noun_phrase(clause[: 2 if clause.word(0) == "the" else 1])
    if dated.noun in words("questions", "date_nouns") and not event:
        return Gap("when", clause[2 if clause.word(0) == "the" else 1 :], unit=dated.noun)
    if clause.word(0) in ("the", "my", "our", "all", "every") or is_nominal(clause.tokens[0]):
        is_phrase = clause.tokens[0].sent.root.pos_ != "VERB" or clause.word(0) in ("all", "the")
        return _measure(clause) or Gap("value" if is_phrase else "nothing", clause)
    return Gap("nothing", clause)


def _how(before: Clause, after: Clause) -> Gap:
    degree, rest = after.word(0), before + after[1:]
    if degree in ("long", "soon", "quickly") or (degree == "far" and after.word(1) == "apart"):
        return Gap("duration", rest)
    if degree in ("many", "much") and after.word(1) in words("questions", "time_units"):
        return Gap("duration", before + after[2:], unit=after.word(1).removesuffix("s"))
    if degree == "much" and after.word(1) in ("later", "earlier", "sooner"):
        return Gap("duration", rest)
    if degree == "many":
        return _counted(before, after[1:])
    if degree == "often" and after.word(1) in ("did", "have", "has"):
        return Gap("count", rest)
    if degree == "much":
        wanted, left = noun_phrase(after[1:])
        noun = "" if wanted.noun == "money" else wanted.noun
        return Gap("value", before + left, Wanted(noun=noun, sort="quantity"))
    if degree == "old":
        return Gap("value", rest, Wanted(noun="age", sort="quantity"))
    return Gap("how", after)


def _counted(before: Clause, after: Clause) -> Gap:
    if (occasions := after.find("occasions")) and occasions[0] == 0:
        return Gap("count", before + after[occasions[1] :])
    wanted, rest = noun_phrase(after)
    return Gap("count", before + rest, wanted)


def _what(before: Clause, after: Clause, preposition: str) -> Gap:
    if measure := _measure(after):
        return measure
    wanted, rest = noun_phrase(after)
    if (
        not wanted.noun
        and after.word(0) in ("is", "was")
        and after.word(2) in ("start", "departure")
    ):
        return Gap("when", after)
    if not wanted.noun and after.word(0) in ("is", "was", "were", "'s") and after.word(1) == "the":
        dated, tail = noun_phrase(after[1:].without("earliest", "latest"))
        tail = after[after.tokens.index(tail.tokens[0]) :] if tail else tail
        if _bare(dated.noun) in words("questions", "date_nouns"):
            return Gap(
                "when",
                tail if any(t.pos_ in ("VERB", "AUX") for t in tail) else after[:1] + tail,
                unit=dated.noun,
            )
    if _bare(wanted.noun) in words("questions", "date_nouns"):
        if rest[:3].text.lower() == "of the week":
            return Gap("when", before + rest[3:], unit="weekday")
        return Gap("when", before + rest, unit=wanted.noun)
    if wanted.noun in words("questions", "kind_nouns"):
        wanted = Wanted(plural=wanted.plural)
    wanted = wanted.model_copy(update={"preposition": preposition or _stranded(rest)})
    return Gap("value", before + rest, wanted)


def _bare(noun: str) -> str:
    return re.sub(r"^(?:exact|new|actual|confirmed|revised|updated|rescheduled) ", "", noun)


def _measure(clause: Clause) -> Gap | None:
    """A noun that asks in place of "how": "the number of concerts", "the gap between"."""
    if (number := clause.find("count_nouns")) and number[0] <= 3:
        counted = clause[number[1] :]
        if counted.word(0) in words("questions", "time_units"):
            return Gap("duration", counted[1:], unit=counted.word(0).removesuffix("s"))
        return _counted(Clause(()), counted)
    if (
        (time := clause.index("time")) is not None
        and time <= 3
        and clause.word(time + 1) in ("between", "from", "since")
    ):
        return Gap("duration", clause[time + 1 :])
    if (span := clause.find("span_nouns")) and span[0] <= 3:
        return Gap("duration", clause[span[1] :])
    return None


def _stranded(clause: Clause) -> str:
    """A preposition left without its noun: "who did I have lunch with on Monday"."""
    for index, token in enumerate(clause):
        is_link = token.tag_ in ("IN", "TO", "RP") and clause.word(index - 1) != "-"
        if not is_link or token.lower_ not in _GOVERNING:
            continue
        following = clause[index + 1 :].without("present", "still", "ever", "previous", "latest")
        if not following or following.tokens[0].pos_ in ("ADP", "PUNCT", "SCONJ"):
            return token.lower_
    return ""


_GOVERNING = ("with", "from", "to", "at", "in", "for", "on", "by", "about", "of", "into")
