"""A birth starts a relation: "our second, Livia, was born this morning"."""

import re

from graphmem.ingest.extract.reading import Reading
from graphmem.model.assertion import EventAssertion

_NTH_CHILD = re.compile(
    r"\b(?:our|my) (?:first|second|third|fourth|fifth|youngest|newest|little one)\b|"
    r"\b(?:baby|child|kid) (?:number|no\.?) ",
    re.IGNORECASE,
)
_YOUNG = frozenset(("child", "grandchild", "niece", "nephew", "boy", "girl"))


def read_births(reading: Reading) -> None:
    for birth in list(reading.assertions):
        if not isinstance(birth, EventAssertion) or birth.verb not in ("bear", "arrive"):
            continue
        if birth.modality != "asserted" or birth.subject.form not in ("name", "role"):
            continue
        noun = _relation(reading, birth)
        if noun is None:
            continue
        reading.span = birth.start, birth.end
        told = [f for f in reading.facts if f.object and f.object.name == birth.subject.name]
        for fact in told:
            begun = fact.model_copy(update={"phase": "begins", "period": birth.period})
            reading.assertions[reading.assertions.index(fact)] = begun
        if not told and birth.subject.form == "name":
            update = {"noun": noun, "owner": reading.speaker, "type": "person"}
            child, predicate = (
                birth.subject.model_copy(update=update),
                reading.triggers.relation(noun),
            )
            reading.fact(reading.speaker, predicate, child, phase="begins", period=birth.period)
        if birth.verb == "arrive":
            reading.assertions[reading.assertions.index(birth)] = birth.model_copy(
                update={
                    "verb": "bear",
                    "head": "bear",
                    "text": birth.text.replace("arrived", "was born"),
                }
            )


def _relation(reading: Reading, birth: EventAssertion) -> str | None:
    """What the newborn is to the speaker. Someone who merely arrived needs more of a sign."""
    text = reading.message.content.lower()
    is_newborn = birth.verb == "bear" or re.search(
        r"\b(?:baby|newborn|one more|another|new|kilos|kg|pounds|lbs?|oz|ounces)\b", text
    )
    kinds = reading.triggers.ontology.kinds_of
    nouns = [
        word for word in (birth.subject.noun, *re.findall(r"\w+", text)) if kinds(word) & _YOUNG
    ]
    if not is_newborn or (birth.subject.noun and not kinds(birth.subject.noun) & _YOUNG):
        return None
    if not birth.subject.owner and re.search(r"\w's\b", text.replace("it's", "")):
        return None  # it may be someone else's
    return next(iter(nouns), "child" if _NTH_CHILD.search(text) else None)
