"""Which sentences of a message are the speaker's own words, and worth reading."""

import re
from collections.abc import Iterator

from graphmem.ingest.extract.lexicon import cue
from graphmem.ingest.extract.modality import in_earnest
from graphmem.language.sentences import Span, sentence_spans
from graphmem.model.message import Message
from graphmem.resources import words

# The questions that open a turn this short are read, since they may name what "here" means.
BRIEF_TURN = 160
# Past this length a message is mostly pasted: only sentences about the speaker are read.
CHATTY_LENGTH = 2_000
# The most that is read of one message, which takes about a second.
READING_BUDGET = 12_000
# A reply this short is often all report, so each sentence with a name or a date is read.
BRIEF_REPLY = 400
# The most sentences that are read of a longer reply.
REPLY_SENTENCES = 6

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)|\"\"\".*?\"\"\"", re.DOTALL)
_QUOTED_LINE = re.compile(r"^[ \t]*>.*$", re.MULTILINE)
_QUOTATION = re.compile(
    r"\"[^\"]{0,2000}\"|“[^“”]{0,2000}”|(?<!\w)['‘](?=[A-Z])[^\n]{9,600}?['’](?!\w)"
)
_CAPTION = re.compile(r"\[[^\[\]\n]{0,400}\]")
_SPEECH = re.compile(r"[.!?\n]\s|\bI\b|[.!?].$")
_CODE = re.compile(r"[{}<|\\]|(?<!-)>|==|\w=\w|\w\(\)|::|\d\d:\d\d:\d\d|^\s*(?:# |//|\$ )")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Uu]ser)\b|\bi[ ']")
_NAME_OR_DATE = re.compile(r" (?!I\b)[A-Z]|\d|tomorrow|next week|days?\b|^[A-Z]\w+(?:[,.]| is)")
# A request that takes nothing for granted: it has no "my", "I" or "we" that could tell anything.
_ASKING = re.compile(r"(?:what|how|why|which|can you|could you|would you|do you|any)\b", re.I)
_TELLING = re.compile(r"\b(?:my|our|now|since|because|given|who|I(?:['’]m|['’]ve| \w+ed))\b", re.I)


def is_assistant(message: Message) -> bool:
    """Whether it is the assistant who speaks. An agent with a name of its own is a speaker."""
    name = "".join(filter(str.isalnum, (message.name or message.agent_id or "assistant").lower()))
    products = words("inputs", "assistant_names") | {"assistant", "ai", "bot", "chatgpt", "gpt"}
    return message.role == "assistant" and name in products


def own_words(text: str) -> str:
    """The text at the same length, with code, quotations, pasted matter and fiction blanked out."""
    for pattern in (_FENCED, _QUOTED_LINE, _CAPTION):
        text = pattern.sub(_blank, text)
    text = _QUOTATION.sub(lambda m: _blank(m) if _SPEECH.search(m[0]) else m[0], text)
    for handover in cue("hands_over").finditer(text):
        rest = text[handover.end() + 1 :]
        if not rest.lstrip(" ").startswith(('"', "“")) and not rest.startswith("  "):
            text = text[: handover.end()].ljust(len(text))
            break
    return in_earnest(text)


def sentences_to_read(message: Message) -> tuple[str, list[Span]]:
    """The speaker's own words, and the sentences among them that may tell something."""
    is_reply = message.role == "assistant"
    is_long_reply = is_reply and len(message.content) > BRIEF_REPLY
    if is_long_reply and not cue("deed", "advice", "arranged").search(message.content):
        return "", []
    text = own_words(message.content)
    chosen: list[Span] = []
    spent = 0
    for start, end in _reports(text, message) if is_reply else _tellings(text):
        spent += end - start
        if spent > READING_BUDGET or (is_long_reply and len(chosen) == REPLY_SENTENCES):
            break
        if _is_prose(text[start:end]):
            chosen.append((start, end))
    return text, chosen


def _tellings(text: str) -> Iterator[Span]:
    is_long = len(text.strip()) > CHATTY_LENGTH
    follows_personal = False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        is_personal = bool(_PERSONAL.search(sentence))
        is_idle = sentence[-1] == "?" and _ASKING.match(sentence) and not _TELLING.search(sentence)
        is_idle = is_idle and (end == len(text) or len(text) > BRIEF_TURN)
        if (is_personal or follows_personal or not is_long) and not is_idle:
            yield start, end
        follows_personal = is_personal


def _reports(text: str, message: Message) -> Iterator[Span]:
    """The sentences in which the assistant tells what it did or advises."""
    is_brief, follows_report = len(text) <= BRIEF_REPLY, False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        goes_on = follows_report and sentence.startswith(("It", "They", "The ", "Your "))
        follows_report = bool(cue("deed", "advice", "arranged").search(sentence))
        is_telling = _NAME_OR_DATE.search(sentence) or not is_assistant(message)
        if follows_report or goes_on or (is_brief and is_telling):
            yield start, end


def _blank(match: re.Match[str]) -> str:
    return " " * (len(match[0]) - 1) + "\n"


def _is_prose(sentence: str) -> bool:
    letters = sum(character.isascii() and character.isalpha() for character in sentence)
    if len(sentence) > 24 and letters < len(sentence) * 0.4:
        return False
    allowed = 3 if _PERSONAL.search(sentence) else 0
    has_words = letters > 0 or any(map(str.isdigit, sentence))
    return has_words and len(_CODE.findall(sentence)) <= allowed
