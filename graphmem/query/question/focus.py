"""The one sentence that asks, tidied into the form that the parser knows best."""

import re
from functools import cache
from typing import NamedTuple

from graphmem.language.rephrasing import rephrased
from graphmem.resources import words

LONGEST = 400  # characters; anything longer is a request with material in it, not a question
_SENTENCE_END = re.compile(r"(?<![A-Z][a-z]\.)(?<!Mrs\.)(?<=[.?!])\s+(?=\S)|\n+")
_UNMARKED = re.compile(r"\b(what|where|who|when|how)'?s\b", re.IGNORECASE)
_TAG = re.compile(
    r",\s*(right|correct|yes|no|please|again|(?:do|did|is|was|have|are|am)(?:n't)? \w+)\W*$", re.I
)
_IN_UNITS = re.compile(r", in (?:minutes|seconds|kg|kilos|pounds|miles|km|dollars|euros)\b")
_ASIDE = re.compile(
    r"(?:(?i:counting|going by|including|judging|thinking back|looking back|by|all in|if you \w+|"
    r"roughly|off the top)\b[a-z' ]*|\w+-wise)"
)
_ITS_NAME = re.compile(
    r"^([\w' ]{1,60}) has an? (\w+)\. What(?:'s| is) (?:(?:it|s?he) called|(?:its|his|her) name)\?"
)
_ORDERS = re.compile(r"\b(?:date|time|order|first|earliest|oldest|latest|then|end|start)\b")
_FRONTED = re.compile(
    r"(?:back |right |just )?(?:the (?:day|year|week|month) |(?:once|as) "
    r"|when (?!(?:did|do|does|was|is|were|are|will|am|have|has|exactly)\b)"
    r"|(?:before|after|while|during|since|by|at|as of|in|on|around|prior to|between|out of|of"
    r"|last|this|until)\b(?! (?:what|which|how|whom)))",
    re.IGNORECASE,
)


_COMMANDS = frozenset(("name", "list", "give", "tell", "put", "rank", "sort", "order"))


class Focus(NamedTuple):
    text: str
    whole: bool  # False where other sentences, which may narrow the question, were left out
    polar: bool  # a statement put up to be confirmed: "whether I ...", "..., right?"


def focus(question: str) -> Focus | None:
    tidy = question.replace("’", "'").replace("\x00", " ").encode(errors="ignore").decode()
    tidy = _ITS_NAME.sub(r"What is \1's \2 called?", tidy[-4 * LONGEST :])
    sentences = [" ".join(part.split()) for part in _SENTENCE_END.split(tidy)]
    sentences = [sentence for sentence in map(_without_lead_in, sentences) if sentence]
    if not sentences:
        return None
    asking = [sentence for sentence in sentences if sentence.endswith("?")] or sentences
    text = asking[-1] if asking is not sentences else max(sentences, key=len)
    if len(text) > LONGEST:
        return None
    others = [sentence for sentence in sentences if sentence is not text]
    if len(others) == 1 and " or " in others[0] and " or " not in text:
        text, others = f"{text.rstrip('?')}, {others[0]}", []
    text, tagged = _TAG.subn("", _IN_UNITS.sub("", text))
    text, embedded = re.subn(r"^(?:whether|is it true that|if(?!.*,))\s+", "", text, flags=re.I)
    text = rephrased(_without_asides(text), "plain_questions", ignore_case=True)
    if _pattern("reporting", r"\b(?:{})\b").search(text):  # "who did you say it would be?"
        text = re.sub(r"^(\w+)(.*) would be\b", r"\1 is\2", text).replace(" would ", " will ")
    text = _pattern("reporting", r"\s*\b(?:{})\b").sub("", _asking_part_first(text))
    text = _UNMARKED.sub(r"\1 is", re.sub(r"\bi\b", "I", text)).strip(" ,.?!")
    if not text:
        return None
    if text.isupper():
        text = text.lower()
    whole = sum(len(sentence.split()) for sentence in others) <= 6
    return Focus(
        f"{text[0].upper()}{text[1:]}?",
        whole,
        bool(embedded or (tagged and "please" not in question.lower()[-9:])),
    )


def _without_asides(text: str) -> str:
    """ "Counting all of them, how many ...?" and "..., going by this chat?" narrow nothing."""
    if ":" in text or " or " in text:
        return text
    parts = text.rstrip("?.").split(", ")
    kept = [part for part in parts if not _ASIDE.fullmatch(part) or _ORDERS.search(part)]
    return ", ".join(kept) if kept else text


def _without_lead_in(sentence: str) -> str:
    return _pattern("lead_ins", r"^(?:(?:{})\b(?!')[\s,:;.!?—–-]*)+").sub("", sentence).strip()


def _asking_part_first(text: str) -> str:
    """ "When I joined, where did she live?" becomes "where did she live when I joined"."""
    openers = words("questions", "question_words") | words("questions", "auxiliaries")
    is_fronted = _FRONTED.match(text)
    if not is_fronted and text.split(" ")[0].lower().split("'")[0] in openers | _COMMANDS:
        return text
    for comma in re.finditer(r"[,:]\s+(?:(?:in|at|for|on) (?=wh))?(\w+)", text):
        front, main = text[: comma.start()], text[comma.start() + 1 :].strip(" ?.")
        if comma[1].lower() in openers | _COMMANDS and (is_fronted or " or " not in front):
            return _joined(main, front) if is_fronted else _with_topic(main, front) or text
    return text


def _joined(main: str, front: str) -> str:
    choice = re.match(r"(?:out of|of|between) ", front, re.IGNORECASE)
    if choice and not main.lower().startswith("how"):
        if not re.search(r",| and | or ", front):  # "of my sports, which ..."
            return re.sub(
                r"^(which|what)( one)?\b", rf"\1 {front[choice.end() :].split()[-1]}", main
            )
        return f"{main}: {front[choice.end() :]}"
    wait = re.fullmatch(r"(how (?:long|many \w+)).*? (?:until|till|before) (.+)", main, re.I)
    if wait and front.lower().startswith("after "):
        return f"{wait[1]} between {front[6:]} and {wait[2]}"
    front = re.sub(r"^(?i:once)\b", "after", re.sub(r"^(?i:as)(?! of)\b", "when", front))
    return f"{main} {front[0].lower()}{front[1:]}"


def _with_topic(main: str, topic: str) -> str:
    """ "The chess club, am I still a member?", "March 2021: where was I living then?"."""
    if re.match(r"\w+ing\b|start to", topic, re.IGNORECASE) and not re.search(r"\d| and ", topic):
        return main  # "adding them all up"
    if re.fullmatch(r"[A-Z][a-z]+ \d{4}|\d{4}", topic):
        return f"{main.removesuffix(' then')} in {topic}"
    if " and " in topic or "," in topic:
        return f"{main}: {topic}"
    if " " in topic and not re.match(r"(?:the|my|our|I need|I want) ", topic, re.IGNORECASE):
        return ""
    topic = re.sub(r"^(?:The|My|Our)\b", lambda word: word[0].lower(), topic)
    topic = re.sub(r"^I (?:need|want) ", "", topic)
    resumed, found = re.subn(r"\b(?:it|there|him|her)\b", topic.replace("\\", ""), main, count=1)
    return resumed if found else f"{main} {topic}"


@cache
def _pattern(key: str, template: str) -> re.Pattern[str]:
    phrases = sorted(words("questions", key), key=len, reverse=True)
    return re.compile(template.format("|".join(map(re.escape, phrases))), re.IGNORECASE)
