"""What the assistant says it has had sent, and when that is due, however it words the two."""

import re
from itertools import dropwhile

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading, Sentence
from graphmem.ingest.extract.syntax import Phrase
from graphmem.model.assertion import Argument, EventAssertion
from graphmem.model.time import Period

_SENT = re.compile(
    r"\b(?:ordered|(?:placed|put in) (?:an|the) order|on (?:its|their) way|dispatched|bought|"
    r"reaching)\b"
)
_DUE = re.compile(
    r"\b(?:deliver\w*|arriv\w+|reach\w*|expect\w*|due|(?:have|receive) (?:it|them)|get there)\b",
    re.IGNORECASE,
)


def read_delivery(reading: Reading, sentences: list[Sentence]) -> None:
    text = reading.message.content
    sentences = list(dropwhile(lambda sentence: not _SENT.search(text, *sentence[0]), sentences))
    phrases = [p for _, clauses in sentences[:1] for c in clauses for p in c.lead + c.tail]
    if not (arguments := _goods_and_parties(reading, phrases)):
        return
    events = [each for each in reading.assertions if isinstance(each, EventAssertion)]
    goods = arguments[0].mention
    told = " ".join((goods.name, *(f"{a.role} {a.mention.name}" for a in arguments[1:])))
    if not any(event.subject == reading.speaker and event.head == goods.noun for event in events):
        reading.span = sentences[0][0]
        reading.assertions = [
            a for a in reading.assertions if not (a in events and a.start == reading.span[0])
        ]
        today = Period.day_of(reading.message.said_at)
        reading.event(
            reading.speaker,
            text=f"ordered {told}",
            verb="order",
            head=goods.noun,
            arguments=arguments,
            period=today,
        )
    for reading.span, clauses in sentences:
        periods = (reading.period_of(time, "future") for c in clauses for time in c.times)
        due = next(filter(reading.is_future, periods), None)
        if due and _DUE.search(text, *reading.span):
            reading.assertions = [
                a for a in reading.assertions if not (a in events and a.period == due)
            ]
            reading.event(
                goods,
                text=f"arrive{told.removeprefix(goods.name)}",
                verb="arrive",
                head="delivery",
                arguments=arguments[1:],
                modality="planned",
                period=due,
            )


def _goods_and_parties(reading: Reading, phrases: list[Phrase]) -> tuple[Argument, ...]:
    """The goods, then who sells them and whom they are for. Nothing, if no goods are named."""
    goods, parties = None, []
    for link, phrase in zip([None, *phrases], phrases, strict=False):
        mention = reading.referents.of(phrase) if phrase.kind == "noun" else None
        if mention is None or phrase.is_pronoun or mention.noun in ("order", *listed("portions")):
            continue
        role = link.lower if link else ""
        if mention.type == "person" and mention.form != "thing" and role != "from":
            parties.append(Argument(role="for", mention=mention))
        elif mention.form == "name" and role in ("from", "with", "at"):
            parties.append(Argument(role="from", mention=mention))
        elif goods is None and mention.form == "thing" and phrase.determiner != "its":
            goods = Argument(role="object", mention=mention)
    has_seller = any(party.role == "from" for party in parties)
    return (goods, *dict.fromkeys(parties)) if goods and has_seller else ()
