"""A short answer and its question, joined into a statement: "Where do you live?" "Leeds."."""

import re

from graphmem.ingest.extract.lexicon import listed
from graphmem.language.sentences import sentence_spans

_LONGEST_ANSWER = 9  # words
_QUESTION_REACH = 400  # characters from the end of the other speaker's turn
_AUXILIARY = r"do|does|did|are|is|was|were|have|has|will"
_SUBJECT = r"you|he|she|they|it|(?:your|his|her|the) [\w'-]+|(?-i:[A-Z]\w+)"
_ASKING = r"where|when|who|what|which|how many|how much|how long|how old|how often"
_IDENTITY = re.compile(
    rf"(?P<asking>{_ASKING})(?: [\w ]{{1,20}}?)?(?:'s| is| was| are) "
    r"(?P<subject>(?:your|his|her|the) .+?|he|she|you|it)(?P<called> called| named)?",
    re.IGNORECASE,
)
_OPEN = re.compile(
    rf"(?P<asking>{_ASKING})(?P<noun>(?: [\w-]+){{0,3}}?) (?P<auxiliary>{_AUXILIARY}) "
    rf"(?P<subject>{_SUBJECT}) (?P<rest>.+)",
    re.IGNORECASE,
)
_CLOSED = re.compile(
    rf"(?P<auxiliary>{_AUXILIARY}) (?P<subject>{_SUBJECT}) (?P<rest>.+)", re.IGNORECASE
)
_OPENS = re.compile(
    rf"(?:^|[,;:—-] ?(?:and |so )?|^(?:and|so) )(?=(?:{_ASKING}|{_AUXILIARY})\b)", re.IGNORECASE
)
_YES = re.compile(r"(?:yes|yeah|yep|yup|sure|i do|i did|i am|i have|correct)\b", re.IGNORECASE)
_NO = re.compile(r"(?:no|nope|nah|never|not any ?more|not yet)\b", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:(?:oh|um|uh|hmm|well|just|probably|it's|it was|that's|that'd be|that would be),? )*",
    re.IGNORECASE,
)
_WHERE = {("mov", "go", "travel", "fl"): "to ", ("work", "stud", "teach"): "at "}
_PERSONS = {"you": "I", "your": "my", "yourself": "myself"}
_PREPOSITIONS = frozenset(
    ("in", "at", "to", "for", "with", "on", "from", "since", "as", "about", "into")
)
_ASIDES = re.compile(
    r" (?:now|these days|currently|exactly|again|at the moment|then|nowadays|yet|ever|any)\b"
)


def statement(question_turn: str, answer: str) -> str | None:
    """None unless the turn ends on a question that the answer leaves unspoken."""
    question = _last_question(question_turn)
    answer = answer.replace("’", "'").strip(" .!")
    if question is None or answer.endswith("?"):
        return None
    if closed := _CLOSED.fullmatch(question):
        return _confirmed(closed, answer)
    answer = _LEAD_IN.sub("", answer, count=1).replace(", since ", " since ").split(", ")[0]
    first = answer.lower().split(" ")[0]
    if not answer or len(answer.split()) > _LONGEST_ANSWER or first in listed("non_answers"):
        return None
    opened = _OPEN.fullmatch(question)
    if opened and (
        opened["subject"].lower() == "you" or opened["auxiliary"].lower().startswith("d")
    ):
        return _completed(opened, answer)
    if asked := _IDENTITY.fullmatch(_ASIDES.sub("", question)):
        subject = _turned(asked["subject"])
        return f"{subject} {'am' if subject == 'I' else 'is'}{asked['called'] or ''} {answer}."
    return _completed(opened, answer) if opened else None


def _last_question(turn: str) -> str | None:
    ending = turn[-_QUESTION_REACH:].replace("’", "'")
    asked = [ending[a:b] for a, b in sentence_spans(ending)[-2:] if ending[b - 1] == "?"]
    opening = _OPENS.search(asked[-1]) if asked else None
    if opening is None:
        return None
    question = asked[-1][opening.end() :].rstrip("?! ").split(", ")[0]
    return None if " or " in question else question


def _turned(text: str) -> str:
    """The asker's "you" is the answerer's "I"."""
    return " ".join(_PERSONS.get(word.lower(), word) for word in text.split())


def _opening(match: re.Match[str]) -> str:
    subject, auxiliary = _turned(match["subject"]), match["auxiliary"].lower()
    if subject == "I":
        auxiliary = {"are": "am", "were": "was"}.get(auxiliary, auxiliary)
    return f"{subject} {auxiliary}"


def _confirmed(question: re.Match[str], answer: str) -> str | None:
    rest = _turned(_ASIDES.sub("", f" {question['rest']}"))
    more = answer.partition(", ")[2]
    verb = rest.split(" ")[0]
    if question["subject"].lower() == "it" or verb in ("want", "need", "think", "know", ""):
        return None
    if _NO.match(answer):
        ending = " anymore" if rest.startswith("still ") or "more" in answer else ""
        return f"{_opening(question)} not {rest.removeprefix('still ')}{ending}."
    if not _YES.match(answer):
        return None
    is_detail = 0 < len(more.split()) <= 4 and more.split()[0].lower() not in listed("non_answers")
    return f"{_opening(question)} {rest}{f' {more}' if is_detail else ''}."


def _completed(question: re.Match[str], answer: str) -> str:
    asking, noun = question["asking"].lower(), question["noun"].strip()
    rest = _turned(_ASIDES.sub("", f" {question['rest']}"))
    link, last = "", rest.rpartition(" ")[2]
    is_linked = answer.lower().split(" ")[0] in _PREPOSITIONS
    if is_linked and last in _PREPOSITIONS:
        rest = rest.rpartition(" ")[0]
    elif rest in ("do", "do for a living", "do for work"):
        return f"{_turned(question['subject'])} work as {answer}."
    elif asking == "how many" and not answer.endswith(noun):
        answer = f"{answer} {noun}"
    elif not is_linked and last not in _PREPOSITIONS:
        if asking == "where":
            link = next((to for verbs, to in _WHERE.items() if last.startswith(verbs)), "in ")
        elif asking == "how long":
            link = "for "
        elif asking == "when" and (answer.istitle() or answer[-1].isdigit()):
            link = "on " if " " in answer or answer.endswith("day") else "in "
    return f"{_opening(question)} {rest} {link}{answer}."
