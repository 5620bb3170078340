"""What a message says, before anyone knows which entities it is about."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from graphmem.model.record import Frozen, Record, content_id, from_message
from graphmem.model.time import Period

Modality = Literal["asserted", "negated", "planned", "hypothetical", "wished"]
Phase = Literal["holds", "begins", "ends", "held"]
MentionForm = Literal["speaker", "name", "role", "thing", "value"]
# How a fact's subject was found. Slot linking may find a better one.
#   named    the words give it
#   likely   a pronoun seems to stand for it
#   guessed  it is the speaker or the last thing named, for want of another: "the target rose"
#   unknown  a pronoun or a gap stands for something that was not found: "it rose"
SubjectIs = Literal["named", "likely", "guessed", "unknown"]
USER = "me"  # the name of a speaker mention for a user turn that has none
ASSISTANT = "assistant"
CALLER = "caller"  # the `model` of an extraction that was given as a typed fact or event


class Mention(Frozen):
    """A way of referring to something.

    speaker  "I" or "you": the speaker's name, else USER or ASSISTANT
    name     "Noor", "Pixel 6"; in "my sister Noor", `noun` is "sister" and `owner` is the speaker
    role     someone known only through `owner`: "my sister", "Celeste's boss", "our dog"
    thing    a common noun phrase with no determiner: "piano", "flu shot", "pottery"
    value    a literal: "$500" (with `number` and `unit`), "3 March" (with `period`), "QX7-442"
    """

    name: str
    form: MentionForm
    type: str = "thing"  # person, animal, place, organization, product, thing, date, quantity, ...
    noun: str = ""  # the lemma of the common noun that says what it is: "sister", "beagle", "shot"
    owner: "Mention | None" = None
    number: float | None = None
    unit: str = ""
    period: Period | None = None
    exact: bool = False  # typed by a caller, so never taken for a short form of another name


class Argument(Frozen):
    role: str  # "object", "recipient", or the preposition: "with", "at", "to", "for"
    mention: Mention


class _Statement(Frozen):
    start: int  # the sentence that says so, as offsets into the message
    end: int
    subject: Mention
    modality: Modality = "asserted"
    period: Period | None = None  # only a time that the words give
    # "I was wrong, I graduated in 2015": the last claim about the same thing was never true.
    corrects: bool = False
    # The `assertion_id` that was never true, where the conversation shows which.
    replaces: str = ""
    never: bool = False  # a negation of all the past: "I have never lived there"
    reason: str = ""  # the reason given, in the speaker's words
    confidence: float = 1.0  # the chance that the words were read rightly


class FactAssertion(_Statement):
    """A state, or its change. `period` is read by `phase`:

    holds   true during `period`, else when said; no start is known ("I live in Leeds")
    begins  began in `period`, else by the time it was said ("I moved", "I've worked here since")
    ends    stopped in `period`, else by then ("I quit"; negated: "I don't play any more")
    held    true once and over now: from `period` to `until` where given ("I used to live there")
    """

    kind: Literal["fact"] = "fact"
    predicate: str  # the ontology's name, else the verb and its preposition, or the attribute
    object: Mention | None  # None only when it ends whatever holds: "I quit my job"
    phase: Phase = "holds"
    until: Period | None = None
    previous: Mention | None = None  # what it took over from: "from X to Y", "Y instead of X"
    # An attribute has one value at a time, and is named by a noun phrase: "wedding_budget".
    attribute: bool = False
    # The sort of slot that a reader took it for: "plan", "lives_in" or "unknown". Only a claim
    # that has one is weighed against the slots around it.
    slot: str = ""
    # The words did not name the predicate, so it may be another name of one that the subject has.
    implied: bool = False
    subject_is: SubjectIs = "named"
    senses: tuple[str, ...] = ()  # what else the slot might be called, the likeliest first


class EventAssertion(_Statement):
    """A happening, in free text. Negated, it did not happen, and cancels a plan for it."""

    kind: Literal["event"] = "event"
    text: str  # without subject or date: "donated blood", "went to a Corvin Hale concert"
    verb: str  # the lemma, with its particle: "donate", "pick up"
    head: str  # the lemma of the noun that names it ("concert", "blood"), else the verb
    arguments: tuple[Argument, ...] = ()
    until: Period | None = None  # the end of one that lasts: "from 3 to 9 May"
    times: int = 1  # "twice"
    again: bool = False  # "another", "again": not one that was told before
    reschedules: bool = False  # "moved the inspection to Thursday": a new date for the same plan


class AliasAssertion(_Statement):
    """`subject` is also called `alias`: "Margaret (everyone calls her Peggy)"."""

    kind: Literal["alias"] = "alias"
    alias: Mention


Assertion = Annotated[FactAssertion | EventAssertion | AliasAssertion, Field(discriminator="kind")]


def assertion_id(message_id: str, assertion: Assertion) -> str:
    # A model's scores differ in their last digits from one processor to another.
    said = assertion.model_dump_json(exclude_defaults=True, exclude={"confidence", "senses"})
    return content_id(message_id, said)


class Extraction(Record):
    """All that was drawn from the message with the same id."""

    table: ClassVar[str] = "extraction"
    logged: ClassVar[bool] = True

    assertions: tuple[Assertion, ...] = ()
    # No longer written. Format 1 kept here what later turns might point back at.
    antecedents: tuple[Mention, ...] = ()
    # The language model that made the assertions, or CALLER. They are then never drawn again.
    model: str = ""

    @cached_property
    def by_id(self) -> dict[str, Assertion]:
        return {assertion_id(self.id, assertion): assertion for assertion in self.assertions}

    def tags(self) -> Iterable[str]:
        return [from_message(self.id)]
