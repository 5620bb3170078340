"""Whether a clause is told as true, planned, wished or supposed, or is not told at all."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.ingest.extract.contract import Turn
from graphmem.ingest.extract.lexicon import cue, listed
from graphmem.ingest.extract.negation import is_negated
from graphmem.ingest.extract.syntax import children, governors, is_past, subjects
from graphmem.model.assertion import Modality
from graphmem.model.message import Message

if TYPE_CHECKING:
    from spacy.tokens import Token

_LONGEST_PAUSE = timedelta(hours=2)  # after which a role-play is taken to be over


def modality_of(verb: "Token") -> Modality | None:
    """None for a question, an order, a duty or a purpose, which tell nothing."""
    found = _mood(verb)
    if found and is_negated(verb):
        return "negated" if found in ("asserted", "planned") else None
    return found


def is_supposed(verb: "Token") -> bool:
    """Whether the clause is a condition, or hangs on a modal verb such as "might"."""
    around = {word.lower_ for each in governors(verb) for word in children(each, "mark", "aux")}
    return bool(around & listed("supposing"))


def _mood(verb: "Token") -> Modality | None:
    chain = list(governors(verb))
    top = chain[-1]
    above = {each.lemma_ for below, each in pairwise(chain) if below.dep_ != "conj"}
    helpers = {word.lower_.lstrip("'’") for each in chain for word in children(each, "aux")}
    if _is_asked(top) or (top.tag_ == "VB" and not children(top, "nsubj", "nsubjpass", "neg")):
        return None
    if top.dep_ == "ccomp" and top.head.i < top.i and children(top, "nsubj", "nsubjpass"):
        if top.head.lemma_ in listed("wishing_verbs"):
            return "wished"
        if top.head.lemma_ not in listed("reporting_verbs") or _mood(top.head) != "asserted":
            return None
        if is_negated(top.head):
            return None
    if above & listed("wishing_verbs"):
        return "wished"
    adverbs = {word.lower_ for word in children(top, "advmod") if word.i < top.i}
    if is_supposed(verb) or above & listed("musing_verbs") or adverbs & listed("supposing"):
        return "hypothetical"
    is_going_to = any(each.lower_ in ("going", "gon") for each in chain[1:])
    if is_going_to or helpers & {"will", "ll", "wo", "shall"} or above & listed("planning_verbs"):
        was_meant = any(word.tag_ == "VBD" for word in children(top, "aux", "auxpass"))
        is_conditional = any(map(is_supposed, children(top, "advcl")))
        return "hypothetical" if was_meant or is_conditional else "planned"
    above -= listed("starting_verbs") | listed("stopping_verbs") | listed("failing_verbs")
    above -= listed("achieving_verbs") if is_past(verb) else {"keep", "continue"}
    is_timeless = top.dep_ == "advcl" and not is_past(top) and _opens_with(top, "timeless_links")
    is_loose = top.dep_ not in ("ROOT", "ccomp", "conj", "advcl", "relcl") or (
        top.dep_ != "ROOT" and top.tag_ == "VBG" and not subjects(top)
    )
    if above or is_timeless or is_loose or helpers & {"can", "ca", "must"}:
        return None
    return "asserted"


def _opens_with(verb: "Token", words: str) -> bool:
    return any(word.lower_ in listed(words) for word in children(verb, "mark", "advmod"))


def _is_asked(verb: "Token") -> bool:
    subject = next(iter(children(verb, "nsubj", "nsubjpass")), None)
    first = min([verb, *children(verb, "aux", "auxpass")], key=lambda word: word.i)
    if subject is not None and first.i < subject.i and first.pos_ == "AUX":
        return True
    if verb.dep_ not in ("relcl", "advcl") and verb.left_edge.tag_ in ("WP", "WRB", "WDT"):
        return not children(verb, "advcl") or verb.doc[-1].text == "?"
    rest = verb.doc[verb.i :].text
    return verb.dep_ == "ROOT" and rest.endswith("?") and "," not in rest


def in_earnest(text: str) -> str:
    """The text at the same length, without what follows "pretend" or comes before "kidding"."""
    if story := cue("make_believe").search(text):
        resumed = cue("out_of_character").search(text, story.end())
        end = resumed.start() if resumed else len(text)
        text = text[: story.start()] + " " * (end - story.start()) + text[end:]
    if joke := cue("joking").search(text):
        text = " " * joke.end() + text[joke.end() :]
    return text


def is_role_play(message: Message, earlier: Sequence[Turn]) -> bool:
    """Whether the message goes on with a role-play that an earlier turn began."""
    later = message
    for each in (message, *(turn.message for turn in reversed(earlier))):
        if later.said_at - each.said_at > _LONGEST_PAUSE:
            break
        if each.role == "user" and cue("out_of_character").search(each.content):
            break
        if each.role == "user" and each is not message and cue("role_play").search(each.content):
            return True
        later = each
    return False
