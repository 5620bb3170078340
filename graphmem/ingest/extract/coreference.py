"""What "she", "there", "the deal" or a subject left unsaid stands for."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from graphmem.ingest.extract.contract import Turn
from graphmem.ingest.extract.lexicon import lemmas, listed
from graphmem.model.assertion import Assertion, EventAssertion, FactAssertion, Mention
from graphmem.model.message import Message

_RECENT = timedelta(days=1)  # how far back a pronoun reaches
_BEINGS = ("person", "animal")
_FEMALE, _MALE = ("she", "her", "hers"), ("he", "him", "his")


def mentions_in(assertion: Assertion) -> list[Mention]:
    """The subject first, since it is the likeliest to be spoken of again."""
    if isinstance(assertion, FactAssertion):
        return [assertion.subject, *filter(None, [assertion.object])]
    if isinstance(assertion, EventAssertion):
        return [assertion.subject, *(argument.mention for argument in assertion.arguments)]
    return [assertion.alias, assertion.subject]


def in_turns(message: Message, earlier: Sequence[Turn], *, recent: bool) -> Iterator[Mention]:
    """What earlier turns spoke of, the latest turn first."""
    for turn in reversed(earlier[-3:] if recent else earlier):
        if not recent or message.said_at - turn.message.said_at < _RECENT:
            yield from (m for assertion in turn.assertions for m in mentions_in(assertion))


def of_pronoun(word: str, wanted: str, candidates: Iterable[Mention]) -> Mention | None:
    """The first candidate that the pronoun can stand for. `wanted` is a type, if one is known."""
    fitting = (m for m in candidates if m.form not in ("speaker", "value") and _fits(word, m))
    return next((m for m in fitting if wanted in ("", m.type) or _may_be(m, wanted)), None)


def of_session(word: str, earlier: Sequence[Turn]) -> Mention | None:
    """The one subject that fits, however long ago the turns before this one spoke of it."""
    spoken_of = (a.subject for turn in reversed(earlier) for a in turn.assertions)
    fitting = [m for m in spoken_of if m.form in ("name", "role") and _fits(word, m)]
    fitting = [m for m in fitting if m.form == "name" or (m.type == "person" and m.owner)]
    is_one = len({mention.name.split()[0].casefold() for mention in fitting}) == 1
    return fitting[0] if is_one and word in (*_FEMALE, *_MALE, "they", "their") else None


def _may_be(mention: Mention, wanted: str) -> bool:
    return mention.type == "thing" and (mention.form == "name" or wanted == "product")


def _fits(word: str, mention: Mention) -> bool:
    noun = mention.noun.rpartition(" ")[2]
    if word in (*_FEMALE, *_MALE):
        is_being = mention.type in _BEINGS or (
            mention.form == "name"
            and mention.type == "thing"
            and not lemmas(mention.name)
            and not mention.name[-1].isdigit()
        )
        return is_being and noun not in listed("male" if word in _FEMALE else "female")
    if word in ("here", "there"):
        return mention.form == "name" and mention.type not in _BEINGS
    is_plural = mention.form != "name" and mention.name.endswith("s")
    if word in ("they", "them", "their"):
        return is_plural or (mention.form == "name" and mention.type not in (*_BEINGS, "product"))
    return mention.type != "person" and not is_plural


def of_description(noun: str, candidates: Iterable[Mention]) -> Mention | None:
    """ "The loan" is the warehouse loan, and "the deal" is whoever was just named."""
    candidates = [m for m in candidates if m.form not in ("speaker", "value")]
    for mention in candidates:
        if noun in (mention.noun, mention.name.lower().rpartition(" ")[2]):
            return mention
    named = (m for m in candidates if m.form == "name" and m.type not in (*_BEINGS, "place"))
    return next(named, None) if noun in listed("stand_ins") else None
