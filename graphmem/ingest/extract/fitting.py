"""Which of the predicates that share a trigger suits an object."""

from graphmem.ingest.extract.lexicon import is_english, listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase, Slot
from graphmem.ingest.extract.triggers import Trigger
from graphmem.model.assertion import Mention
from graphmem.model.ontology import default_ontology

_NO_NAME_OF_A_PLACE = frozenset(("device", "service", "vehicle", "language", "medication", "event"))
_NO_EMPLOYER = frozenset(("group", "service", "language", "event", "hobby", "restaurant", "hotel"))
_OWNABLE = frozenset(
    ("vehicle", "device", "appliance", "furniture", "property", "instrument", "jewelry", "plant")
)


def fitting(reading: Reading, clause: Clause, slot: Slot, value: Mention) -> list[Trigger]:
    """The most exact predicates. A car is both driven and owned, but a pet is only a pet."""
    triggers = [
        t for t in reading.triggers.of(clause, slot) if _fits(reading, t, clause, slot, value)
    ]
    if added := [t for t in triggers if t.predicate not in default_ontology().predicates]:
        return added[:1]  # the user's own ontology comes first
    if any(trigger.text in ("be based in", "be located in") for trigger in triggers):
        return triggers  # the subject decides: a person lives there, and a firm is based there
    exact = [
        t for t in triggers if t.object in reading.referents.kinds(value) and t.object != "thing"
    ]
    if any(t.object in ("car", "phone") for t in exact):
        return exact[:1] + [t for t in triggers if t.predicate == "owns"]
    if "bank" in reading.referents.kinds(value):  # a credit union is no club
        exact = [trigger for trigger in exact if trigger.object != "group"]
    if _is_pupil(reading, clause):
        exact.sort(key=lambda trigger: trigger.object != "school")
    by_type = [t for t in triggers if t.object == value.type]
    return (exact or by_type or triggers)[:1]


def _is_pupil(reading: Reading, clause: Clause) -> bool:
    """Who is known to be at school, and starts at another, has not found a job."""
    names = {subject.name for subject in reading.subjects(clause)}
    held = {fact.predicate for fact in reading.known_facts if fact.subject.name in names}
    return "studies_at" in held and "works_at" not in held


def _fits(reading: Reading, trigger: Trigger, clause: Clause, slot: Slot, value: Mention) -> bool:
    kinds = reading.referents.kinds(value)
    is_time = value.form == "thing" and value.noun in listed("times_of_day")
    is_vague = value.form != "name" and value.noun in listed("vague_nouns")
    if value.form == "value" or is_time or is_vague:
        return False
    if trigger.object == "place":
        return _is_place(trigger, clause, slot, value, kinds)
    if trigger.object == "organization":
        return _is_organization(trigger, clause, slot, value, kinds)
    if trigger.object == "person":
        return _is_person(trigger, value)
    if trigger.object == "job" and value.form != "thing" and value.owner:
        return False  # "became my manager" is a role, and no trade
    if trigger.predicate == "owns":
        return _is_possession(trigger, slot, value, kinds)
    if trigger.object in ("thing", "") or trigger.object not in reading.triggers.ontology.kinds:
        return value.form != "speaker" and slot.role != "quality"
    if trigger.object == "pet" and value.form != "name" and not value.owner:
        return "pet" in kinds and clause.lemma != "find" and _is_kept(slot.phrase, value)
    if trigger.object in kinds:
        is_known = slot.phrase.determiner == "the" and value.name.endswith(f"only {trigger.object}")
        return not (is_known or _is_only_its_kind(reading, trigger, value))
    if trigger.object == "medication" and _is_drug(reading, trigger, slot.phrase):
        return True
    return _is_shown_by_verb(reading, trigger, clause, slot, value)


def _is_person(trigger: Trigger, value: Mention) -> bool:
    if trigger.text not in listed("lasting_triggers"):
        return value.type == "person" or value.form in ("speaker", "name")
    is_seen = trigger.text == "see" and value.type != "place" and " " not in value.name
    is_someone = value.form == "name" and (value.type == "person" or is_seen)
    return is_someone and not value.name.startswith("Dr")


def _is_kept(phrase: Phrase, animal: Mention) -> bool:
    """ "A duck" and "ducks" are kept, and "duck" is eaten."""
    if phrase.head.tag == "NNS":
        return True
    is_counted = bool(phrase.determiner or animal.number or phrase.is_pronoun)
    return is_counted and animal.noun not in ("chicken", "fish", "duck")


def _is_only_its_kind(reading: Reading, trigger: Trigger, value: Mention) -> bool:
    """ "Started a second hobby" does not say which."""
    is_nth = value.name.split()[0] in ("second", "third", "fourth", "fifth")
    is_generic = value.name.lower() == trigger.object or (
        is_nth and value.noun in reading.triggers.ontology.kinds
    )
    is_abstract = trigger.object in ("hobby", "language", "job", "diet", "service")
    return is_generic and is_abstract and trigger.phase != "ends"


def _is_shown_by_verb(
    reading: Reading, trigger: Trigger, clause: Clause, slot: Slot, value: Mention
) -> bool:
    """Whether a thing of no known kind must be of the trigger's: what is driven is a car."""
    kinds, determiner = reading.referents.kinds(value), slot.phrase.determiner
    if trigger.text in ("drive", "speak"):
        return value.form == "name" and (bool(determiner) or trigger.text == "speak")
    if trigger.text in ("get into", "be into", "get back into"):
        return not determiner and value.form == "thing"
    if trigger.text in ("cancel", "pay for") and trigger.object == "service":
        return value.form == "name" and not determiner and "group" not in kinds
    if trigger.object == "school" and trigger.text in ("go to", "attend"):
        subjects = (reading.referents.kinds(subject) for subject in reading.subjects(clause))
        is_young = any(each & {"child", "grandchild", "niece", "nephew"} for each in subjects)
        is_outing = bool(clause.times or kinds & {"group", "venue", "event"})
        return is_young and value.form == "name" and not is_outing
    if trigger.object == "school" and determiner in ("my", "a", "an"):
        return False
    abstractions = listed("job_nouns") | {"residence", "space", "offer"}
    is_abstract = trigger.text == "take up" and value.noun in abstractions
    return trigger.text in listed("telling_triggers") and slot.role != "quality" and not is_abstract


def _is_drug(reading: Reading, trigger: Trigger, phrase: Phrase) -> bool:
    """What is taken or prescribed, and is no English word, is a medicine."""
    word = phrase.head
    is_plain = (
        len(phrase.words) == 1 and word.text.isalpha() and (word.is_lower_case or not word.is_name)
    )
    is_treated = reading.corrects or any(
        f.predicate == trigger.predicate for f in reading.known_facts
    )
    is_medical = trigger.text in ("take", "prescribe", "put on", "take off") or (
        is_treated and trigger.text != "use"
    )
    return is_plain and is_medical and not is_english(word.lower) and len(word.text) > 5


def _is_place(
    trigger: Trigger, clause: Clause, slot: Slot, value: Mention, kinds: frozenset[str]
) -> bool:
    if trigger.text == "leave":
        return value.type == "place" and any(phrase.lower == "good" for phrase in clause.all("for"))
    if "organization" in kinds and (
        value.noun
        or (" " in value.name and not kinds & {"group", "school"} and trigger.phase == "begins")
    ):
        return False
    if value.type != "place" and (kinds & _NO_NAME_OF_A_PLACE or clause.first("as")):
        return False
    if value.form == "name":
        has_version = any(map(str.isdigit, value.name)) and not value.name[0].isdigit()
        return not has_version and not (value.noun and value.type == "person")
    return trigger.text != "move up to" and is_lower_case_name(slot, value, kinds)


def is_lower_case_name(slot: Slot, value: Mention, kinds: frozenset[str]) -> bool:
    """A bare singular noun that nobody would write so but for a name: "moved to glasgow"."""
    phrase = slot.phrase
    is_bare = phrase.kind == "noun" and not (
        phrase.determiner or phrase.possessor or phrase.is_pronoun
    )
    others = (
        kinds
        - {*value.name.lower().split(), value.name.lower(), value.noun}
        - {"organization", "place"}
    )
    is_common = others or (value.noun in listed("bare_nouns") and not value.name.endswith(" town"))
    return is_bare and not is_common and value.form == "thing" and phrase.head.is_lower_case


def _is_organization(
    trigger: Trigger, clause: Clause, slot: Slot, value: Mention, kinds: frozenset[str]
) -> bool:
    is_plain = (
        trigger.text.split()[0] in ("work", "teach", "intern", "bank")
        or trigger.text.count(" ") > 1
    )
    if value.form != "name":
        if is_lower_case_name(slot, value, kinds) and trigger.text != "move to":
            return slot.role != "object" or trigger.text in ("join", "quit")
        return is_plain and bool(kinds & {"organization", "venue"})
    if trigger.text == "start with":
        return (
            (value.type == "organization" or " " in value.name)
            and clause.verb is not None
            and clause.verb.tag == "VBD"
            and bool(clause.times)
        )
    if trigger.text == "move to":
        is_firm = "organization" in kinds and not kinds & {"group", "school", "bank"}
        return is_firm or (value.type != "place" and clause.first("as") is not None)
    if is_plain:
        return not (value.noun and value.type == "person")
    is_workplace = "bank" in kinds or (
        trigger.text in ("start at", "finish at", "finish up at") and not kinds & {"group", "event"}
    )
    if (
        value.noun
        or (kinds & _NO_EMPLOYER and not is_workplace)
        or (value.type == "place" and trigger.text == "leave")
    ):
        return False
    if (
        trigger.text in ("join", "leave")
        and clause.first("for", "on", "with", "in", "at", "extra")
        and not clause.first("as")
    ):
        return value.type == "organization" and not clause.first("with", "extra")
    return not (
        slot.phrase.determiner == "a"
        or (slot.phrase.name and slot.phrase.name[0].lower.rstrip(".") in listed("titles"))
    )


def _is_possession(trigger: Trigger, slot: Slot, value: Mention, kinds: frozenset[str]) -> bool:
    if value.type in ("person", "animal") or kinds & {"event", "illness", "service"}:
        return False
    if trigger.text in ("own", "buy", "purchase", "sell", "inherit", "give away", "trade in"):
        return not kinds & {"food", "drink"}
    is_named = value.form == "name" and not value.noun and not value.name.isupper()
    is_brand = is_named and slot.phrase.determiner in ("a", "an")
    return is_brand or bool(kinds & _OWNABLE)


def as_object(reading: Reading, predicate: str, subject: Mention, value: Mention) -> Mention:
    """The mention with what its predicate shows about it: what is lived in is a place."""
    kind = reading.triggers.object_of(predicate)
    update: dict[str, object] = {}
    if value.form == "speaker":
        return value
    if kind in ("place", "organization", "person") and value.form in ("name", "thing"):
        update["type"] = kind
        if value.form == "thing" and (
            kind == "place"
            or not reading.referents.kinds(value) & {"organization", "venue", "person"}
        ):
            update |= {"form": "name", "name": value.name.title(), "noun": ""}
    elif kind == "pet":
        update = {"owner": value.owner or subject, "type": "animal"}
        update["form"] = "name" if value.form == "name" else "role"
    elif value.form == "name" and kind in ("car", "phone", "computer", "service"):
        update = {"type": "product", "noun": value.noun or kind}
    elif value.form == "name" and kind in ("group", "school"):
        update["type"] = "organization"
    elif (
        value.form == "name"
        and value.type != "product"
        and kind in ("language", "medication", "hobby")
    ):
        update["type"] = "thing"
    typed = value.model_copy(update=update)
    reading.referents.rename(value, typed)
    return typed
