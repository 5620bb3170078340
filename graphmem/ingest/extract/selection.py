"""Which sentences of a message are the speaker's own words, and worth a parse."""

import re
from collections.abc import Iterator
from functools import cache

from graphmem.ingest.extract.lexicon import listed
from graphmem.language.sentences import Span, sentence_spans
from graphmem.model.message import Message

# Past this length a message is mostly pasted: only sentences about the speaker are read.
CHATTY_LENGTH = 2_000
# The most that is parsed of one message, which takes about a second.
PARSE_BUDGET = 12_000
# An assistant says what it did or advises at the start of a reply, or at its end.
ASSISTANT_SENTENCES = 6

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)|\"\"\".*?\"\"\"", re.DOTALL)
_QUOTED_LINE = re.compile(r"^[ \t]*>.*$", re.MULTILINE)
_QUOTATION = re.compile(
    r"\"[^\"]{0,2000}\"|“[^“”]{0,2000}”|(?<!\w)['‘](?=[A-Z])[^\n]{9,600}?['’](?!\w)"
)
_CAPTION = re.compile(r"\[[^\[\]\n]{0,400}\]")
_SENTENCE_END = re.compile(r"[.!?\n]\s")
_HANDS_OVER = re.compile(
    r"\b(?:translate|proofread|rewrite|rephrase|reword|summari[sz]e|paraphrase|edit|critique|"
    r"wrote|writes|sent me|forwarded|pasted?|pasting|role-?play|"
    r"(?:this|the following|his|her|their) (?:\w+ )?"
    r"(?:e-?mail|message|text|letter|note|post|article|paragraph|sentence|review|excerpt|"
    r"passage|lyrics|transcript|essay|dialogue)s?|story|poem|novel|fiction)\b[^.:!\n]{0,80}(?::\s|\?[ \t]*\n)",
    re.IGNORECASE,
)
_CODE = re.compile(r"[{}<>=|\\]|\w\(\)|\w_\w|::|\d\d:\d\d:\d\d|^\s*(?:#|//|\$ )")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Uu]ser)\b|\bi[ ']")
_START = r"(?:^|(?<=[.!] ))"
_ADVICE = (
    r"\bI(?:['’]d| would)?(?: \w+ly)? (?:recommend|suggest)\b|\bI(?:['’]d| would) "
    r"(?:go (?:for|with)|pick|choose|try)\b|\b[Mm]y (?:top )?(?:pick|recommendation|suggestion)s?\b"
    r"|(?:^|(?<=[.!,] ))(?i:try|go with|go for|check out|you(?: might| could|['’]d|['’]ll| would| may)"
    r"(?: \w+ly)? (?:enjoy|like|love|try)) (?:the )?[A-Z\"“*]"
    r"|\b(?:is|would be) (?:your best bet|my (?:top )?(?:pick|choice|recommendation))"
)
_ARRANGED = (
    rf"{_START}(?:\w+, )?Your [\w -]{{2,40}} (?:is|are|has been|have been|was|will)\b[^?.\n]{{0,80}}"
    r"(?:\d|booked|set\b|confirmed|scheduled|cancell?ed|moved|tomorrow|day\b)"
    rf"|{_START}You(?:['’]re| are) (?:all |now )?(?:booked|confirmed|registered|scheduled|signed up)"
    r"|\b(?:confirmation|reference|tracking|booking|order|ticket) (?:code|number|reference|ID)"
    r"(?: is|:) |\b(?:Reference|Confirmation|Ref): "
)


def spans_to_read(message: Message) -> list[Span]:
    text = message.content
    spans = _assistant_spans(text) if message.role == "assistant" else _user_spans(text)
    chosen, spent = [], 0
    for start, end in spans:
        spent += end - start
        if spent > PARSE_BUDGET:
            break
        chosen.append((start, end))
    return chosen


def _user_spans(text: str) -> Iterator[Span]:
    own = _own_words(text)
    is_long = len(own) > CHATTY_LENGTH
    follows_personal = False
    for start, end in sentence_spans(own):
        sentence = own[start:end]
        is_personal = bool(_PERSONAL.search(sentence))
        if (is_personal or follows_personal or not is_long) and _is_prose(sentence):
            yield start, end
        follows_personal = is_personal


def _assistant_spans(text: str) -> Iterator[Span]:
    if not _report().search(text):
        return
    own = _own_words(text)
    taken, follows_report = 0, False
    for start, end in sentence_spans(own):
        sentence = own[start:end]
        continues = follows_report and sentence.startswith(("It", "They", "The ", "Your "))
        follows_report = bool(_report().search(sentence))
        if (follows_report or continues) and _is_prose(sentence):
            yield start, end
            taken += 1
            if taken == ASSISTANT_SENTENCES:
                return


@cache
def _report() -> re.Pattern[str]:
    acts = "|".join(sorted(listed("assistant_acts")))
    acted = (
        rf"\bI(?:['’]ve| have)?(?: (?:just|now|also|gone ahead and|went ahead and))? (?:{acts})\b"
    )
    clipped = r"(?:^|(?<=[,—:.!] ))(?i:reminder set|booked|ordered|reserved|scheduled|rescheduled|cancell?ed) "
    pattern = "|".join((acted, clipped, _ADVICE, _ARRANGED))
    return re.compile(pattern, re.MULTILINE)


def _own_words(text: str) -> str:
    """The text at the same length, with code, quotations and pasted matter blanked out."""
    for pattern in (_FENCED, _QUOTED_LINE, _CAPTION):
        text = pattern.sub(_blank, text)
    text = _QUOTATION.sub(lambda m: _blank(m) if _SENTENCE_END.search(m[0]) else m[0], text)
    for handover in _HANDS_OVER.finditer(text):
        rest = text[handover.end() :]
        if not rest.lstrip(" ").startswith(('"', "“")) and not rest.startswith("  "):
            return text[: handover.end()]
    return text


def _blank(match: re.Match[str]) -> str:
    return " " * (len(match[0]) - 1) + "\n"


def _is_prose(sentence: str) -> bool:
    letters = sum(character.isascii() and character.isalpha() for character in sentence)
    if len(sentence) > 24 and letters < len(sentence) * 0.45:
        return False
    signs = len(_CODE.findall(sentence))
    allowed = 3 if _PERSONAL.search(sentence) else 0
    return signs <= allowed and (letters > 0 or any(map(str.isdigit, sentence)))
