"""Which sentences of a message are the speaker's own words, and worth a parse."""

import re
from collections.abc import Iterator
from functools import cache

from graphmem.ingest.extract.lexicon import listed
from graphmem.language.sentences import Span, sentence_spans
from graphmem.model.message import Message

# A message this short is parsed whole, since its questions may name what "here" or "he" means.
BRIEF_LENGTH = 160
# Past this length a message is mostly pasted: only sentences about the speaker are read.
CHATTY_LENGTH = 2_000
# The most that is parsed of one message, which takes about a second.
PARSE_BUDGET = 12_000
# A reply this short is often all report, so weaker signs are enough.
BRIEF_REPLY = 400
# The most sentences that are read of one reply.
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
    r"passage|lyrics|transcript|essay|dialogue)s?|story|poem|novel|fiction)\b"
    r"[^.:!\n]{0,80}(?::\s|\?[ \t]*\n)",
    re.IGNORECASE,
)
_CODE = re.compile(r"[{}<>=|\\]|\w\(\)|\w_\w|::|\d\d:\d\d:\d\d|^\s*(?:#|//|\$ )")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Uu]ser)\b|\bi[ ']")
_QUESTION = re.compile(
    r"(?:^|, (?:so |and |but )?)(?:(?P<request>(?:can|could|would|do) you)|"
    r"(?:can|should|do) (?:I|we)|"
    r"(?:what|how)(?:['’]s| (?:is|are|do|does|can|should|would|will))|is (?:it|there|that)|any )\b",
    re.IGNORECASE,
)
_TAKEN_FOR_GRANTED = re.compile(
    r"\b(?:[Mm]y|[Oo]ur) (?:[\w-]+,? ){1,3}(?:[A-HJ-Z]|(?:on|in|last|next|this|to) )|"
    r"\bwho\b|\bnow that\b|"
    r"\b(?:I|i|we)(?:['’]ve)? (?:just |recently )?"
    r"(?:\w+ed|got|bought|had|made|took|went|met|saw|did)\b|"
    r"\b(?:since|because|given|considering)(?: that)? (?:I|i|we)\b|\?.*\w|"
    r", (?:I|i|we)\b[^,]{0,30}(?:ed|here|there)\b"
)
_REMARK = re.compile(
    r"(?:It|That|This|These|There|You|Your|Thanks|Thank|Glad|Sounds|Keep|Let's|Wow|So|Such)\b"
)
_SUBSTANCE = re.compile(
    r"\b(?:I|i|[Mm]y|me|[Ww]e|[Oo]ur|s?he|her|his|ago|last|next|yesterday|today|tomorrow|not|be|was)\b|"
    r"\d|\w [A-Z]"
)
_CAPITAL = re.compile(r" (?!I\b)[A-Z]|^(?!(?:I|My|We|Our|It|The|That|This|By|And|But|So)\b)")
_BRIEF_REPORT = re.compile(
    r"\bI(?:['’]ve| have)? (?:\w+ed|sent|made|got|found|put|took|told|left|wrote)\b|"
    r"\b(?:booked|reserved|scheduled|confirmed|[Yy]ou have an?)\b.*\d|"
    r"^[\w' -]{2,40} is (?:on |at )?\S*\d|^(?:How|What) about \W?[A-Z]"
)
_NAME_OR_DATE = re.compile(
    r" (?!I\b)[A-Z]|\d|tomorrow|next week|days?\b|^[A-Z]\w+(?:[,.]| is| has| and| by| would)"
)
_START = r"(?:^|(?<=[.!] ))"
_ADVICE = (
    r"\bI(?:['’]d| would)?(?: \w+ly)? (?:recommend|suggest)\b|\bI(?:['’]d| would) "
    r"(?:(?:go|start|begin|opt|head|stick) (?:for|with|to)|get|look at|pick|choose|try|shortlist)"
    r"\b|\b[Mm]y (?:top |two |three )*(?:pick|recommendation|suggestion)s?\b"
    r"|(?:^|(?<=[.!,] ))(?i:try|go with|go for|head (?:for|to)|start with|check out|"
    r"you(?: might| could|['’]d|['’]ll| would| may)"
    r"(?: \w+ly)? (?:enjoy|like|love|try)) (?:the )?[A-Z\"“*]"
    r"|\b(?:is|would be) (?:your best bet|my (?:top )?(?:pick|choice|recommendation|suggestion))"
    r"|\bis what I(?:['’]d| would) "
)
_ARRANGED = (
    rf"{_START}(?:[\w ]{{2,12}}, )?[Yy]our [\w -]{{2,40}} "
    r"(?:is|are|has been|have been|was|will)\b"
    r"[^?.\n]{0,80}"
    r"(?:\d|booked|set\b|confirmed|scheduled|cancell?ed|moved|tomorrow|day\b)"
    rf"|{_START}You(?:['’]re| are) (?:all |now )?"
    r"(?:booked|confirmed|registered|scheduled|signed up)"
    r"|\b(?:confirmation|reference|tracking|booking|order|ticket) (?:code|number|reference|ID)"
    r"(?: is|:) |\b[Tt]he [a-z ]{3,30} is (?=[A-Z-]*\d)[A-Z\d][A-Z\d-]{4,}\b"
    r"|\b(?:Reference|Confirmation|Ref): "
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
            telling = _less_idle_question(sentence) if len(own) > BRIEF_LENGTH else sentence
            if telling and _may_tell(telling):
                yield start, start + len(telling)
        follows_personal = is_personal


def _less_idle_question(sentence: str) -> str:
    """The sentence up to a question that takes nothing for granted."""
    question = _QUESTION.search(sentence)
    if question is None or _TAKEN_FOR_GRANTED.search(sentence, question.start()):
        return sentence
    is_sure = "?" in sentence[question.start() :] or question["request"]
    return sentence[: question.start()] if is_sure else sentence


def _may_tell(sentence: str) -> bool:
    """False for a remark with nobody in it and no name, number or date: "That sounds lovely"."""
    return not _REMARK.match(sentence) or len(sentence) < 25 or bool(_SUBSTANCE.search(sentence))


def may_hold_name(text: str) -> bool:
    return len(text) < 60 or bool(_CAPITAL.search(text))


def _assistant_spans(text: str) -> list[Span]:
    spans = set(reported_spans(text))
    if len(text) <= BRIEF_REPLY:
        own = _own_words(text)
        telling = ((a, b) for a, b in sentence_spans(own) if _NAME_OR_DATE.search(own, a, b))
        spans.update((a, b) for a, b in telling if _is_prose(own[a:b]))
    return sorted(spans)


def reported_spans(text: str) -> Iterator[Span]:
    """The sentences in which the assistant tells what it did or advises."""
    is_brief = len(text) <= BRIEF_REPLY
    if not (is_brief or _report().search(text)):
        return
    own = _own_words(text)
    taken, follows_report = 0, False
    for start, end in sentence_spans(own):
        sentence = own[start:end]
        continues = follows_report and sentence.startswith(
            ("It", "They", "The ", "Your ", "Delivery", "Expect")
        )
        follows_report = bool(
            _report().search(sentence) or (is_brief and _BRIEF_REPORT.search(sentence))
        )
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
    clipped = (
        r"(?:^|(?<=[,—:.!] ))"
        r"(?i:reminder set|booked|ordered|reserved|scheduled|rescheduled|cancell?ed) "
    )
    pattern = "|".join((acted, clipped, _ADVICE, _ARRANGED))
    return re.compile(rf"\b(?=\w)(?:{pattern})", re.MULTILINE)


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
