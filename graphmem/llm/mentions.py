"""The things that a model's statement names, as mentions."""

import re
from collections import Counter
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from graphmem.llm.client import Form
from graphmem.llm.times import period_of
from graphmem.llm.view import GraphView
from graphmem.model.assertion import ASSISTANT, USER, Mention
from graphmem.model.graph import OWNER_ID, Entity
from graphmem.model.message import Message

_OWNER = Mention(name=USER, form="speaker", type="person")
_TEAM = Mention(name="the team", form="name", type="organization", exact=True)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_AMOUNT = re.compile(r"-?[$£€¥₹]?\d[\d,.]*(?: ?[a-z%/]+)*")
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")
_POSSESSED = re.compile(r"(my|our|.+(?=['’]s ))(?:['’]s)? (.+)", re.IGNORECASE)


class Thing(Form):
    name: str = Field("", description='"I", a name, a noun phrase with no article, or a value')
    form: Literal["name", "role", "thing", "value"] = Field(
        "name",
        description='role: someone unnamed, known through an owner, as "sister"; thing: a common '
        "noun; value: an amount, a date, a code or a status",
    )
    type: str = Field(
        "thing",
        description="person, animal, place, organization, product, thing; for a value: quantity, "
        "date (name it in ISO), code (versions too) or status",
    )
    noun: str = Field("", description='what it is said to be: "sister", "beagle"')
    owner: str = Field("", description='whose it is: "I", a name, or empty')

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_name(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return given
        name = str(given)
        is_value = _AMOUNT.fullmatch(name) or _ISO_DATE.fullmatch(name)
        return {"name": name, "form": "value" if is_value else "name"}

    @field_validator("form", mode="before")
    @classmethod
    def _any_other_form_is_a_name(cls, given: Any) -> Any:
        return form if (form := str(given).lower()) in ("role", "thing", "value") else "name"


class Mentions:
    """A listed entity is mentioned in the form that it has, so that it stays one entity."""

    def __init__(self, message: Message, view: GraphView) -> None:
        self._message, self._entities = message, view.entities
        names = [(e.name.casefold(), e) for e in view.entities]
        names += [(name.removeprefix("my "), e) for name, e in names if name.startswith("my ")]
        bearers = Counter(name for name, _ in names)
        self._listed = {name: entity for name, entity in names if bearers[name] == 1}
        self._listed |= {entity.id: entity for entity in view.entities}

    def of(self, thing: Thing | None) -> Mention | None:
        name = " ".join(thing.name.split()) if thing else ""
        if thing is None or not name:
            return None
        if someone := self._speaker(name):
            return someone
        listed = self._listed.get(name.casefold())
        if listed and (listed.id == name or thing.form != "role" or not listed.named):
            thing = _as_listed(thing, listed)
            name = thing.name
        kind = thing.type.strip().casefold() or "thing"
        if thing.form == "value":
            return self._value(name, kind)
        owner_name, form, noun = thing.owner.strip(), thing.form, thing.noun.strip().casefold()
        possessed = _POSSESSED.fullmatch(name)
        if possessed and (form != "name" or possessed[1] in ("my", "our")):
            owner_name, name, form = possessed[1], possessed[2], "role"
        owner = self._owner(owner_name)
        if form == "role" and owner is None:
            form = "thing"
        if form == "role":  # roles are told apart by their nouns: a car loan is no home loan
            noun = noun if noun and kind in ("person", "animal") else name.casefold()
        elif form == "thing":
            noun = noun or name.split()[-1].casefold()
        return Mention(name=name, form=form, type=kind, noun=noun, owner=owner)

    def of_entity(self, entity_id: str) -> Mention | None:
        if entity_id == OWNER_ID:
            return _OWNER
        return self.of(Thing(name=entity_id)) if entity_id in self._listed else None

    def of_old_value(self, thing: Thing | None) -> Mention | None:
        """ "12" is the "12 seats" that is listed."""
        mention = self.of(thing)
        if mention and mention.number is not None and mention.name.casefold() not in self._listed:
            same = [entity for entity in self._entities if entity.number == mention.number]
            return self.of_entity(same[0].id) if len(same) == 1 else mention
        return mention

    def _owner(self, name: str) -> Mention | None:
        if name.casefold() in ("my", "our"):
            is_users = self._message.role == "user"
            return self._speaker("I" if is_users and name.casefold() == "my" else "we")
        if not name or (someone := self._speaker(name)):
            return someone if name else None
        listed = self._listed.get(name.casefold())
        kind = listed.type if listed else "person"
        return Mention(name=listed.name if listed else name, form="name", type=kind)

    def _speaker(self, name: str) -> Mention | None:
        message, word = self._message, name.casefold()
        is_users = message.role == "user"
        if name in ("US", "ME"):  # in capitals they are codes
            return None
        if word in ("we", "us") or (word == _TEAM.name and message.name):
            return _TEAM if is_users and message.name else _OWNER
        if word in ("user", "the user") or (word in ("me", "you") and not is_users):
            return _OWNER
        if word in ("i", "me", "myself", "speaker", (message.name or "i").casefold()):
            own = message.name or (USER if is_users else ASSISTANT)
            return Mention(name=own, form="speaker", type="person")
        return Mention(name=ASSISTANT, form="speaker", type="person") if name == ASSISTANT else None

    def _value(self, name: str, kind: str) -> Mention:
        from graphmem.dates import find_times
        from graphmem.ingest.extract.quantities import amount

        said_at = self._message.said_at
        if kind != "code" and _ISO_DATE.fullmatch(name) and (day := period_of(name, said_at)):
            return Mention(name=str(day), form="value", type="date", period=day)
        if kind == "date":
            times = find_times(name, said_at)
            period = times[0].period if times else None
            return Mention(name=name, form="value", type="date", period=period)
        # "QX7" is no quantity, and versions 3.1 and 3.10 are two.
        is_code = kind in ("code", "version") or (name[0].isalpha() and kind != "quantity")
        found = None if is_code or len(_NUMBER.findall(name)) != 1 else amount(name)
        return found or Mention(name=name, form="value", type="value")


def _as_listed(thing: Thing, entity: Entity) -> Thing:
    if entity.number is not None or entity.period or entity.type == "value":
        kind = "date" if entity.period else "code" if entity.number is None else "quantity"
        return Thing(name=entity.name, form="value", type=kind)
    form = "name" if entity.named else "thing"
    noun = thing.noun if entity.named else next(iter(entity.nouns), "")
    kind = thing.type if entity.type == "thing" else entity.type
    return Thing(name=entity.name, form=form, type=kind, noun=noun, owner=thing.owner)
