"""Chat text rewritten as the edited English that the parser was trained on."""

import re
from dataclasses import dataclass

from graphmem.ingest.extract.lexicon import is_past_form, listed, table
from graphmem.language.rephrasing import rephrased
from graphmem.model.ontology import default_ontology

# Stands in for a quotation, so that a title parses as one name and quoted claims are not read.
PLACEHOLDER = "Quotano"
_QUOTED = re.compile(r"\"([^\"]+)\"|(?<!\w)'([A-Z](?:[^']|'(?=\w)){1,200})'(?!\w)|`([^`]+)`")
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_NOISE = re.compile(r"[*_~#]+|https?://\S+|[\U0001F000-\U0001FAFF☀-➿️]|[:;]-?[)(D](?!\w)|->.*")
_CHATTER = re.compile(r",? \b(?:lol|lmao|haha+|tbh|btw|fyi|imo|pls|plz|ngl)\b", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-•+]|\d{1,2}[.)])\s+")
_BREAK = re.compile(r"\s*(?:\.{2,}|…|—|–(?!\d)| -+ |--)\s*")
_WORD = re.compile(r"(?<![\w'./-])[A-Za-z]+(?![\w/-]|\.\w)")
_ME_AND = re.compile(r"(?:^|(?<=[,;] )|(?<=so ))[Mm]e and ((?:my )?\w+)(?= \w)")
_PERSON = re.compile(r"\b(?i:my|our)(?: [a-z-]+){1,2} [A-Z][a-z]+$")
_NAME = re.compile(r"\b[A-Z][a-z]+$")
_NICKNAME = re.compile(
    r"(?:or |just )?([A-Z][a-z]+),? (?:to|for short|as)\b[a-z' ]*"
    r"|[a-z' ]*\b(?:calls? (?:him|her)|known as|goes by|answers to|prefers|always) ([A-Z][a-z]+)"
)
_REMARK = re.compile(r"(?:no|not|yes|long story|don't ask|finally|again|sorry)\b")
_MOVED_WORD = re.compile(r"(\w+) @(\w+)")
_PROPOSAL = re.compile(r"^(?:How|What) about ([^?]+)\?")
_OPENING = re.compile(r"([A-Za-z']+)[,!:]? +")
_NOTE_COPULA = re.compile(
    r"(?:Is|Was|Has|Does not|Doesn't) (?!(?:it|there|that|this|the|my|your|he|she|anyone)\b)[a-z\d]"
)


@dataclass(frozen=True)
class Respelled:
    text: str
    quotations: tuple[str, ...]  # what each placeholder stands for, in order
    is_lower_case: bool  # nothing but the first letter and "I" is a capital
    lacked_subject: bool = False


def respell(sentence: str, *, advising: bool = False) -> list[Respelled]:
    """The sentence, and then each of its asides in brackets as a sentence of its own."""
    text = sentence.translate(str.maketrans("’‘“”\n\t", "''\"\"  "))
    text = text.encode(errors="replace").decode()
    if advising:
        text = _PROPOSAL.sub(r"I suggest \1.", text)
    quotations: list[str] = []
    asides: list[str] = []

    def hide(match: re.Match[str]) -> str:
        quotation = match[1] or match[2] or match[3]
        quotations.append(quotation.rstrip(",."))
        return f"{PLACEHOLDER}{len(quotations) - 1}" + ("," if quotation.endswith(",") else "")

    def lift(match: re.Match[str]) -> str:
        if match[1].istitle() and _PERSON.search(match.string, 0, match.start()):
            return f", aka {match[1]},"
        is_named = _NAME.search(match.string, 0, match.start())
        if is_named and (nickname := _NICKNAME.fullmatch(match[1])):
            return f", aka {nickname[1] or nickname[2]},"
        is_role = match[1] in listed("female") | listed("male") | listed("common_roles")
        if (is_role or match[1] in ("cousin", "neighbour", "neighbor")) and is_named:
            return f", my {match[1]},"
        gloss = re.sub(r"^(?:that's|i\.e\.,?|as in) |,? (?:that is|I mean)$", "", match[1])
        if len(gloss.split()) <= 3 and not _REMARK.match(gloss):
            return f", {gloss},"
        asides.append(match[1])
        return ""

    text = _ASIDE.sub(lift, _QUOTED.sub(hide, text))
    pieces = [_plainly(_tidy(piece)) for piece in (text, *asides)]
    is_lower_case = not re.search(r"[A-HJ-Z]|I[a-z]", sentence[1:])
    return [
        Respelled(_plainly(whole), tuple(quotations), is_lower_case, len(whole) > len(piece))
        for piece in pieces
        if (whole := _with_subject(piece))
    ]


def _tidy(text: str) -> str:
    text = _CHATTER.sub("", _NOISE.sub("", _BULLET.sub("", text)))
    text = (
        _BREAK.sub("; ", text).replace(" w/ ", " with ").replace(" @ ", " at ").replace(" @", " ")
    )
    if text.isupper() and text.count(" ") > 1:
        text = text.lower()
    spellings = table("spellings")

    def spell(match: re.Match[str]) -> str:
        word = match[0]
        return word if word.isupper() else spellings.get(word.lower(), word)

    text = _ME_AND.sub(r"\1 and I", _WORD.sub(spell, text))
    text = re.sub(r",(?=\s*[,.!?;])", "", " ".join(text.split()))
    return re.sub(r"(?<=[A-Z\d])\.$", " .", text.strip(" ;,"))


def _plainly(text: str) -> str:
    return _MOVED_WORD.sub(_in_its_new_place, rephrased(text, "plain_statements"))


def _in_its_new_place(match: re.Match[str]) -> str:
    """A word that a rule took from the start of the sentence may owe its capital to that."""
    verb, word = match[1], match[2]
    link = {"live": " in", "work": " at"}.get(verb.removesuffix("s"), "")
    is_common = len(default_ontology().kinds_of(word.lower()) & {"hobby", "medication"}) > 0
    return f"{verb}{link} {word.lower() if is_common else word}"


def _with_subject(text: str) -> str:
    """Drops opening fillers, and restores the subject of "moved to Leeds" or "Lives in Leeds"."""
    while (opening := _OPENING.match(text)) and opening[1].lower() in listed("fillers"):
        text = text[opening.end() :]
    parts = text.split(" ")
    verb = next((part for part in parts if part.lower() not in listed("adverbs")), "").lower()
    if len(parts) < 2 or (text.endswith("?") and "," not in text):
        return text
    lowered = text[0].lower() + text[1:]
    if verb in listed("note_verbs") or (_NOTE_COPULA.match(text) and "?" not in text):
        return text if parts[1] in ("are", "is", "like", "for me") else f"User {lowered}"
    if verb in listed("unchanged_pasts") and re.search(r"yesterday|last \w+|ago\b", text):
        is_request = re.match(r"\w+ (?:me|this|these|it)\b", text)
        return text if is_request or verb not in ("read", "cut", "hit", "beat") else f"I {lowered}"
    if verb == "been":
        return f"I've {lowered}"
    if (
        verb.replace("-", "").isalpha()
        and is_past_form(verb)
        and (verb != "did" or parts[1] in ("a", "an", "some", "another", "my"))
    ):
        is_done_to = verb in listed("passive_openers") and parts[1] in (
            "to",
            "with",
            "by",
            "from",
            "off",
            "into",
            "at",
            "as",
        )
        is_state = verb in listed("state_participles") - {
            "booked",
            "called",
            "named",
            "scheduled",
            "planned",
            "retired",
            "enrolled",
            "subscribed",
            "married",
        }
        return (
            f"I was {lowered}"
            if is_done_to or verb in ("born", "supposed")
            else f"I am {lowered}"
            if is_state
            else f"I {lowered}"
        )
    return text
