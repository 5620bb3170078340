"""Quantities, dates and other values that change: budgets, deadlines, best times, counts."""

from typing import Any

from graphmem.ingest.extract.lexicon import amount, listed, table
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import FactAssertion, Mention

_SETTLING = frozenset(("schedule", "set", "plan", "book", "fix", "cap"))


def attribute(reading: Reading, clause: Clause, mood: Mood, subject: Mention | None) -> bool:
    if mood.modality == "negated":
        return False
    rules = (_changed, _stated, _measured, _counted)
    stated = any(rule(reading, clause, mood, subject) for rule in rules)
    return stated or (mood.modality == "asserted" and _in_passing(reading, clause))


def date_value(reading: Reading, phrase: Phrase, tense: str | None) -> Mention | None:
    period = reading.period_of(phrase, tense)
    return Mention(name=str(period), form="value", type="date", period=period) if period else None


def _value(reading: Reading, phrase: Phrase | None, tense: str | None = "future") -> Mention | None:
    if phrase is None or (phrase.is_pronoun and phrase.kind == "noun"):
        return None
    if phrase.kind == "time":
        return date_value(reading, phrase, tense)
    value = reading.referents.of(phrase)
    if value and value.number is not None and value.form != "value":  # "40 pages"
        return Mention(
            name=value.name, form="value", type="quantity", number=value.number, unit=value.noun
        )
    if (
        value
        and value.form == "name"
        and " " not in value.name
        and any(map(str.isdigit, value.name))
    ):
        return Mention(name=value.name, form="value", type="value")
    return value


def _record(reading: Reading, named: Phrase, value: Mention, clause: Clause, **told: Any) -> bool:
    """Files the value under the words of the phrase that names it."""
    mention = reading.referents.of(named)
    if mention is None or mention.form not in ("thing",) or mention.noun in listed("vague_nouns"):
        return False
    parts = mention.name.lower().replace("-", " ").split()
    parts = [part for part in [*parts[:-1], mention.noun.split()[-1]] if part[0] not in "$€£"]
    is_subject = named in clause.subjects
    around = clause.lead if is_subject else clause.tail
    at = around.index(named) if named in around else len(around)
    if len(around) > at + 2 and around[at + 1].lower in ("for", "on", "of", "in"):
        topic = reading.referents.of(around[at + 2])
        if topic and topic.form in ("thing", "name") and topic.number is None:
            parts = [*topic.name.lower().split(), *parts]
    if value.period and "event" in reading.referents.kinds(mention):
        parts.append("date")
    reading.fact(mention.owner or reading.user, "_".join(parts[-5:]), value, attribute=True, **told)
    return True


def _stated(reading: Reading, clause: Clause, mood: Mood, subject: Mention | None) -> bool:
    """ "My budget is $500", "the deadline is 3 May", "my favorite color is green"."""
    is_set = clause.lemma in _SETTLING and clause.is_passive
    if not (clause.lemma in ("be", "stand", "sit", "total") or is_set) or not clause.subjects:
        return False
    named = clause.subjects[0]
    phrase = clause.first("object", "at", "to", "around", "about", "under", "over", "quality")
    if phrase is None or phrase.lower == "due":
        phrase = next((time for time in clause.times if time in clause.tail), None)
    value = _value(reading, phrase, "past" if mood.tense == "past" else "future")
    if value is None or phrase is None:
        return False
    told: dict[str, Any] = {"modality": mood.modality}
    if previous := _value(reading, clause.first("from", "instead", "not")):
        told["previous"] = previous
    is_former = not {"originally", "initially", "previously"}.isdisjoint(clause.adverbs)
    if mood.phase == "held" or (mood.tense == "past" and is_former):
        told["phase"] = "held"
    elif phrase.kind != "time" and mood.tense == "past":
        told["period"] = reading.timing(clause, mood).period
    if subject and _is_someone(subject):
        if value.unit in listed("body_weights") and phrase.kind == "noun":
            return _weight(reading, subject, value, clause, told)
        return _age(reading, subject, value, clause, told)
    if named.is_pronoun:
        is_update = mood.tense == "present" and named.lower in ("it", "that")
        return value.form == "value" and is_update and _again(reading, value, told)
    fits = _can_have(reading, clause, mood, value, is_object=phrase is clause.first("object"))
    return fits and _record(reading, named, value, clause, **told)


def _is_someone(subject: Mention) -> bool:
    is_alive = subject.type in ("person", "animal") and subject.form != "thing"
    return is_alive or subject.form in ("speaker", "role")


def _can_have(
    reading: Reading, clause: Clause, mood: Mood, value: Mention, *, is_object: bool
) -> bool:
    """Whether the subject is something that has such a value, and is worth following."""
    named = clause.subjects[0]
    mention = reading.referents.of(named)
    is_measure = named.head.lemma in listed("measures")
    is_owned = mention is not None and mention.owner is not None
    is_users = named.determiner == "the" and reading.message.role == "user"
    if value.period:
        is_set = mood.tense != "past" and clause.lemma != "book" and (is_owned or is_users)
        return is_measure or is_set or named.head.lemma in ("birthday", "anniversary")
    if value.form == "value":
        is_code = named.determiner == "the" and value.type == "value"
        return is_measure or is_owned or is_users or is_code
    is_favorite = any(word.lower in ("favorite", "preferred", "go-to") for word in named.words)
    is_owned = is_owned or any(phrase.determiner in ("my", "our") for phrase in clause.lead)
    return is_owned and (is_favorite or (value.form == "name" and is_object))


def _weight(
    reading: Reading, subject: Mention, value: Mention, clause: Clause, told: dict[str, Any]
) -> bool:
    """ "I'm down to 76 kg", but not "I'm down 3 kg" or "3 kg lighter"."""
    if clause.first("quality") or (clause.particle and not clause.first("to")):
        return False
    reading.fact(subject, "weight", value, attribute=True, **told)
    return True


def changed_setting(
    reading: Reading, what: Phrase, new: Mention, clause: Clause, told: dict[str, Any]
) -> bool:
    """ "Switched our editing software to Resolve"."""
    return _record(reading, what, new, clause, phase="begins", **told)


def _age(
    reading: Reading, subject: Mention, value: Mention, clause: Clause, told: dict[str, Any]
) -> bool:
    if (
        value.number is None
        or value.unit not in ("", "year")
        or value.number > 120
        or clause.first("into")
        or not clause.first("object")
    ):
        return False
    if (
        clause.marker in ("when", "since")
        or told.get("period")
        or (clause.verb and clause.verb.tag == "VBD")
    ):
        return False
    age = Mention(name=f"{value.number:g}", form="value", type="quantity", number=value.number)
    reading.fact(subject, "age", age, attribute=True, **told)
    return True


def _again(reading: Reading, value: Mention, told: dict[str, Any]) -> bool:
    """ "It's $600 now", of the attribute that was just spoken of."""
    for fact in reversed([*reading.earlier_facts, *reading.assertions]):
        if isinstance(fact, FactAssertion) and fact.attribute and fact.object:
            if fact.object.type == value.type and value.unit in ("", fact.object.unit):
                value = value.model_copy(update={"unit": fact.object.unit})
                reading.fact(fact.subject, fact.predicate, value, attribute=True, **told)
                return True
            break
    return False


def _changed(reading: Reading, clause: Clause, mood: Mood, subject: Mention | None) -> bool:
    """ "The rent went up to $900", "I pushed the deadline from 3 May to 10 May"."""
    if (
        clause.lemma not in listed("change_verbs") | {"get"}
        or clause.phrasal == "set up"
        or (
            mood.tense == "present"
            and not (mood.perfect or mood.progressive)
            and mood.modality == "asserted"
        )
    ):
        return False
    new = clause.first("to", "at") if clause.lemma == "set" else clause.first("to")
    new = new or next(
        (
            time
            for time in clause.times
            if time.determiner in ("to", "until")
            or (clause.lemma == "set" and time.determiner == "for")
        ),
        None,
    )
    old = clause.first("from") or next((t for t in clause.times if t.determiner == "from"), None)
    named = clause.first("object")
    if clause.lemma in ("reach", "hit") and new is None:
        new, named = named, None
    named = named or (clause.subjects[0] if clause.subjects else None)
    value = _value(reading, new)
    if named is None or value is None or value.form != "value":
        return False
    rest = [time for time in clause.times if time not in (new, old)]
    period = reading.timing(clause, mood, rest).period
    told = {
        "modality": mood.modality,
        "phase": "begins",
        "period": period,
        "previous": _value(reading, old),
    }
    if reading.is_future(period) and mood.modality == "asserted":
        told["modality"] = "planned"
    if named.is_pronoun:
        return named.lower in ("it", "that") and _again(reading, value, told)
    return _record(reading, named, value, clause, **told)


def _measured(reading: Reading, clause: Clause, mood: Mood, subject: Mention | None) -> bool:
    """ "I weigh 80 kg", "I turned 40", "I pay $900 in rent"."""
    value = _value(reading, clause.first("object", "about", "around", "at"))
    if subject is None or value is None or value.form != "value" or value.number is None:
        return False
    told = {"modality": mood.modality, "period": reading.timing(clause, mood).period}
    name = table("measuring_verbs").get(clause.lemma)
    is_money = value.unit in ("$", "€", "£", "dollar", "euro", "pound")
    if clause.lemma == "turn" and not value.unit and mood.tense == "past":
        name = "age"
    elif clause.lemma == "make" and is_money and mood.tense == "present":
        name = "salary"
    elif clause.lemma == "pay" and mood.tense == "present" and (bill := clause.first("in", "for")):
        name = bill.head.lemma
    if name is None or (name == "salary" and mood.tense == "past"):
        return False
    reading.fact(subject, name, value, attribute=True, **told)
    return True


def _counted(reading: Reading, clause: Clause, mood: Mood, subject: Mention | None) -> bool:
    """ "I now have 38 coins", "I've read 12 books so far"."""
    is_held = (
        clause.lemma in ("have", "own", "get", "keep", "manage", "lead") and mood.tense == "present"
    )
    is_reached = (
        clause.lemma in ("be", "reach", "hit")
        and clause.subjects != []
        and subject is not None
        and subject.form == "speaker"
    )
    is_tally = (
        mood.perfect and not mood.progressive and not clause.times and "just" not in clause.adverbs
    )
    if subject is None or mood.modality != "asserted" or not (is_held or is_reached or is_tally):
        return False
    stated = False
    for phrase in clause.all(*(("at", "to") if clause.lemma == "be" else ("object",))):
        counted = reading.referents.of(phrase)
        if (
            counted
            and counted.form != "value"
            and counted.number is not None
            and phrase.head.tag == "NNS"
        ):
            words = [w for w in phrase.core if not amount([w.text]) and w is not phrase.head]
            if any(word.lower in ("more", "new", "other") for word in words):
                continue
            deed = [clause.verb.lower] if clause.verb and not (is_held or is_reached) else []
            name = "_".join(
                [*(word.lower for word in words[-2:]), phrase.head.lemma, *deed, "count"]
            )
            value = Mention(
                name=f"{counted.number:g}", form="value", type="quantity", number=counted.number
            )
            reading.fact(subject, name, value, attribute=True)
            stated = True
    return stated


def _in_passing(reading: Reading, clause: Clause) -> bool:
    """ "a budget of $500", "my April 15 deadline", "a new best time of 25:50"."""
    phrases = clause.lead + clause.tail
    for at, phrase in enumerate(phrases):
        if phrase.kind != "noun" or not phrase.core or phrase.head.lemma not in listed("measures"):
            continue
        ahead = phrases[at + 1 : at + 3]
        value = None
        if ahead and ahead[0].kind == "time" and ahead[0].determiner == "of":
            value = _value(reading, ahead[0])
        elif len(ahead) == 2 and ahead[0].lower == "of":
            value = _value(reading, ahead[1])
        elif phrase.when and phrase.head.lemma in ("deadline", "date"):
            value = date_value(reading, phrase, "future")
        elif phrase.core[0].text[0] in "$€£" and (found := amount([phrase.core[0].text])):
            value = Mention(
                name=phrase.core[0].text,
                form="value",
                type="quantity",
                number=found[0],
                unit=found[1],
            )
        if value and value.form == "value":
            _record(reading, phrase, value, clause)
    return False


def labelled_value(reading: Reading, fragment: Clause, following: Clause | None) -> bool:
    """ "Budget: $500", "new PB 24:10", "deadline 3 May"."""
    _in_passing(reading, fragment)
    phrases = fragment.tail + (following.tail if following and following.verb is None else [])
    phrases = [phrase for phrase in phrases if phrase.kind in ("noun", "time")]
    if len(phrases) < 2 or not phrases[0].core or phrases[0].head.lemma not in listed("measures"):
        return False
    values = (_value(reading, phrase) for phrase in reversed(phrases[1:3]))
    value = next((value for value in values if value and value.form == "value"), None)
    return value is not None and _record(reading, phrases[0], value, fragment)
