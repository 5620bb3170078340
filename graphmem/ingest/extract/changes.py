"""Changes that name no single object: swaps, break-ups, deaths, "I quit my job"."""

from dataclasses import replace
from typing import Any

from graphmem.ingest.extract.attributes import changed_setting
from graphmem.ingest.extract.copulas import role_predicate
from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import base_form, listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import phase_and_time, state, triggered_facts
from graphmem.ingest.extract.syntax import Clause, Phrase, spelled
from graphmem.ingest.extract.triggers import Trigger
from graphmem.model.assertion import FactAssertion, Mention, Phase

_SWAPPED_KINDS = {
    "car": "drives", "phone": "uses_phone", "computer": "uses_computer", "diet": "follows_diet",
    "medication": "takes_medication", "service": "subscribes_to", "hobby": "has_hobby",
    "group": "member_of", "job": "works_as", "school": "studies_at", "vehicle": "owns",
    "bank": "banks_with", "carrier": "has_carrier",
}  # fmt: skip
_WITHOUT = {
    "single": "has_partner",
    "divorced": "has_partner",
    "unemployed": "works_at",
    "retired": "works_at",
}
_PARTING = frozenset(("break up", "split up", "split", "separate", "divorce"))
_LOSING_WORK = frozenset(("quit", "resign", "retire", "lay off", "fire", "sack", "dismiss"))


def change(reading: Reading, clause: Clause, mood: Mood, subjects: list[Mention]) -> bool:
    if _lessons(reading, clause, mood, subjects[0]) or _managing_me(
        reading, clause, mood, subjects[0]
    ):
        return True
    if (
        mood.modality == "negated"
        and mood.tense == "present"
        and ("together" in clause.adverbs or (clause.lemma == "date" and not clause.slots))
    ):
        return _couple(
            reading,
            replace(clause, verb=clause.verb and replace(clause.verb, lemma="split")),
            subjects,
            {"period": reading.timing(clause, replace(mood, tense="past")).period},
        )
    if mood.phase == "ends" and mood.modality == "negated" and clause.slots:
        return _ends_what_is_held(
            reading,
            clause.slots[0].phrase,
            subjects[0],
            {
                "modality": "negated",
                "period": reading.timing(clause, replace(mood, tense="past")).period,
            },
        )
    if mood.modality == "asserted" and mood.tense == "present" and not mood.perfect:
        period = reading.timing(clause, replace(mood, tense="future")).period
        if reading.is_future(period):
            _start_of_what_was_told(
                reading, clause, subjects, {"modality": "planned", "period": period}
            )
        return _parting_now(reading, clause, subjects)
    told = {"modality": mood.modality, "period": reading.timing(clause, mood).period}
    if done_to_speaker(reading, clause, mood):
        return True
    rules = (
        _end_of_what_was_told,
        _rehoused,
        _swap,
        _death,
        _possession_gone,
        _couple,
        _end_of_work,
        _lapse,
        _tie_ended,
        _left_alone,
        _housemate_gone,
        _job_declined,
        _withdrawn,
        _parting_with,
        _habit_given_up,
        _start_of_what_was_told,
    )
    return any(rule(reading, clause, subjects, told) for rule in rules)


def _swap(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    """ "Swapped the Pixel for an iPhone", "switched banks to Monzo", "went from X to Y"."""
    is_going = clause.lemma == "go" and bool(clause.first("from"))
    new_phrase = clause.first("to", "for", "with")
    is_going = is_going or (clause.lemma == "move" and bool(clause.first("object")))
    if (clause.lemma not in listed("switch_verbs") and not is_going) or new_phrase is None:
        return False
    if new_phrase.head.lemma in listed("job_nouns") and (employer := clause.first("at")):
        new_phrase = employer  # "swapped Acme for a job at Globex"
    subject, new = subjects[0], reading.referents.of(new_phrase)
    what, source = clause.first("object"), clause.first("from")
    old = reading.referents.of(source or what) if source or what else None  # type: ignore[arg-type]
    if (
        new is None
        or new.form == "value"
        or not (subject.form == "speaker" or subject.type == "person")
    ):
        return False
    if what and what.core and what.head.lemma == "membership" and new.form == "name":
        clubs = [
            f.object
            for f in reading.known_facts
            if f.predicate == "member_of" and f.subject == subject
        ]
        club = old if source else clubs[0] if len(clubs) == 1 else None
        state(reading, subject, "member_of", new, phase="begins", previous=club, **told)
        return True
    if clause.lemma in ("ditch", "drop", "dump", "leave", "retire"):
        if not (old and old.form == new.form == "name" and new_phrase is clause.first("for")):
            return False
        if clause.lemma == "leave":
            guess = "lives_in" if "place" in (old.type, new.type) else "works_at"
            left = next(iter(reading.held_as(subject, old)), guess)
            state(
                reading,
                subject,
                left,
                new,
                phase="begins",
                previous=as_object(reading, left, subject, old),
                **told,
            )
            return True
    predicate = role_predicate(reading, what) if what else None
    predicate = predicate if predicate and reading.triggers.ontology.is_single(predicate) else None
    is_account = (
        old
        and old.form == "thing"
        and new.form == "name"
        and not reading.referents.kinds(old) & {"vehicle", "device"}
    )
    if (predicate or is_account) and what and not what.name and not source:
        old = None
    if predicate == "works_as" and "job" not in reading.referents.kinds(new):
        predicate = "works_at"
    kinds = reading.referents.kinds(new) | (reading.referents.kinds(old) if old else frozenset())
    predicate = predicate or next(iter(reading.held_as(subject, old)), None) if old else predicate
    predicate = predicate or (
        "lives_in"
        if new.type == "place"
        and clause.lemma in ("swap", "trade", "exchange")
        and not kinds & {"vehicle", "device"}
        else None
    )
    predicate = predicate or next((p for kind, p in _SWAPPED_KINDS.items() if kind in kinds), None)
    if (
        predicate is None
        and what
        and what.determiner in ("my", "our")
        and what.core
        and new.form == "name"
        and not is_going
    ):
        return changed_setting(reading, what, new, clause, told)
    if predicate is None and (is_going or (clause.lemma in ("transfer", "change") and not source)):
        return False
    if predicate is None and old is None and new.type == "organization":
        jobs = (f for f in reading.known_facts if f.subject.name == subject.name)
        predicate = next((f.predicate for f in jobs if f.predicate == "works_at"), None)
    predicate = predicate or "uses"
    if predicate == "follows_diet" and new.noun == "diet":
        new = Mention(name=new.name.removesuffix(" diet"), form="thing", noun=new.name.split()[0])
    if clause.lemma == "move":
        if predicate not in ("banks_with", "has_carrier", "has_insurer", "has_internet_provider"):
            return False
        old = old if source else None
    for each in (predicate, "owns") if predicate in ("drives", "uses_phone") else (predicate,):
        previous = as_object(reading, predicate, subject, old) if old else None
        state(
            reading,
            subject,
            each,
            as_object(reading, predicate, subject, new),
            phase="begins",
            previous=previous,
            **told,
        )
    return True


def _couple(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Lorenzo and I broke up", "we got engaged"."""
    if clause.first("object", "with", "to", "from", "into"):
        return False
    other = subjects[1] if len(subjects) > 1 else None
    if clause.phrasal in _PARTING and (other or subjects[0] == reading.speaker):
        value = as_object(reading, "has_partner", subjects[0], other) if other else None
        reading.fact(subjects[0], "has_partner", value, phase="ends", **told)
        return True
    if other and (
        clause.lemma in ("marry", "engage", "date")
        or (clause.lemma == "get" and "together" in clause.adverbs)
    ):
        is_new = (
            clause.lemma in ("date", "get") or reading.timing(clause, Mood(perfect=True)).is_start
        )
        state(
            reading,
            subjects[0],
            "has_partner",
            other,
            phase="begins" if is_new else "holds",
            **(told if is_new else told | {"period": None}),
        )
        return True
    return False


def _parting_now(reading: Reading, clause: Clause, subjects: list[Mention]) -> bool:
    quality = clause.first("quality")
    word = quality.lower if quality else clause.verb.lower if clause.verb else ""
    if len(subjects) > 1 and (
        word in ("married", "engaged", "dating")
        or ("together" in clause.adverbs and clause.lemma == "be")
    ):
        state(reading, subjects[0], "has_partner", subjects[1])
        return True
    return _left_alone(reading, clause, subjects, {})


def _left_alone(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "I'm single", "I've been unemployed since May"."""
    quality = clause.first("quality")
    word = quality.lower if quality else clause.verb.lower if clause.verb else ""
    is_past = clause.verb is not None and clause.verb.lower in ("was", "were")
    if word in _WITHOUT and (clause.lemma == "be" or clause.is_passive) and not is_past:
        reading.fact(subjects[0], _WITHOUT[word], None, phase="ends", **told)
    return False


def _death(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    if clause.phrasal not in listed("death_verbs") or (
        clause.lemma == "pass" and clause.first("object")
    ):
        return False
    put_down = clause.first("object")
    dead = reading.referents.of(put_down) if put_down else subjects[0]
    if dead and (dead.type == "animal" or (dead.form == "name" and not dead.noun)):
        if dead.type == "animal":
            reading.fact(dead.owner or reading.speaker, "has_pet", dead, phase="ends", **told)
        return True
    return False


def _end_of_work(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    target = clause.first("object")
    names_job = (
        target is not None
        and target.head.lemma in listed("job_nouns")
        and clause.lemma in ("quit", "leave", "lose")
    )
    is_done_to = clause.is_passive or clause.lemma in ("quit", "resign", "retire")
    if clause.lemma == "retire" and clause.first("to"):
        _end_of_work(reading, replace(clause, slots=[]), subjects, told)
        return False  # the move is still to be read
    is_bare = (
        target is None and clause.phrasal in _LOSING_WORK and is_done_to and not clause.is_governing
    )
    is_redundant = any(phrase.lower == "redundant" for phrase in clause.all("quality", "object"))
    if clause.lemma == "retire" and clause.first("from"):
        reading.fact(subjects[0], "works_as", None, phase="ends", **told)
    if not (names_job or is_bare or is_redundant) or clause.first("at", "from", "by"):
        return False
    pastime = next(
        (m for m in reading.referents.recent[:1] if "hobby" in reading.referents.kinds(m)), None
    )
    if pastime and is_bare and clause.lemma == "quit":
        reading.fact(subjects[0], "has_hobby", pastime, phase="ends", **told)
        return True
    for predicate in ("works_at", "works_as") if clause.lemma == "retire" else ("works_at",):
        reading.fact(subjects[0], predicate, None, phase="ends", **told)
    return True


def _start_of_what_was_told(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "She got a job at Cobalt! She started yesterday" dates the job."""
    if (
        (
            clause.phrasal not in ("start", "begin", "move in", "join", "arrive", "move", "land")
            and not (clause.lemma == "get" and clause.first("there"))
        )
        or clause.first("object", "at", "to", "on")
        or any(p.name for p in clause.all("with"))
        or clause.is_governing
        or not told["period"]
    ):
        return False
    is_dated = False
    for n, fact in reversed(list(enumerate(reading.assertions))):
        if (
            (
                isinstance(fact, FactAssertion)
                and (fact.subject.name == subjects[0].name or _is_dropped(clause))
                and not fact.period
            )
            and fact.predicate
            in (
                "works_at",
                "studies_at",
                "lives_in",
                "member_of",
                "works_as",
            )
            and fact.phase in ("holds", "begins", "held")
        ):
            reading.assertions[n] = fact.model_copy(update={"phase": "begins", **told})
            is_dated = True
    place = reading.referents.latest("place")
    if not is_dated and clause.phrasal == "move in" and place and place.form == "name":
        state(reading, subjects[0], "lives_in", place, phase="begins", **told)
        return True
    return is_dated


def _end_of_what_was_told(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "I lived in Fresno from 2012 and moved away in March 2017"."""
    is_leaving = clause.phrasal in ("move away", "move out", "leave", "resign", "quit", "graduate")
    if not is_leaving or clause.slots or not told["period"] or told["modality"] != "asserted":
        return False
    stays = [
        fact
        for fact in reading.facts
        if fact.subject.name == subjects[0].name
        and fact.predicate in ("lives_in", "works_at", "studies_at")
        if fact.phase in ("held", "begins") and not fact.until and fact.modality == "asserted"
        if fact.period is None or fact.period.start < told["period"].start
    ]
    for fact in stays[-1:]:
        over = fact.model_copy(update={"phase": "held", "until": told["period"]})
        reading.assertions[reading.assertions.index(fact)] = over
    return bool(stays)


def _lapse(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    """ "My membership at PureFit ended", "I cancelled my subscription to Vogue"."""
    phrases = clause.lead + clause.tail
    held = next(
        (p for p in phrases if p.core and p.head.lemma in ("membership", "subscription")), None
    )
    if held is None or clause.phrasal not in listed("lapsing_verbs"):
        return False
    after = phrases[phrases.index(held) + 1 :]
    name = " ".join(word.text for word in held.core[:-1])
    if len(after) > 1 and after[0].lower in ("at", "with", "to", "of"):
        value = reading.referents.of(after[1])
    else:
        form = "name" if held.core[0].is_name else "thing"
        value = (
            Mention(name=name, form=form, noun="" if form == "name" else held.core[-2].lemma)
            if name
            else None
        )
    is_service = held.head.lemma == "subscription" or (
        value and "service" in reading.referents.kinds(value)
    )
    predicate = "subscribes_to" if is_service else "member_of"
    subject = subjects[0] if held not in clause.subjects else subjects[0].owner or reading.speaker
    reading.fact(
        subject,
        predicate,
        value and as_object(reading, predicate, subject, value),
        phase="ends",
        **told,
    )
    return True


def done_to_speaker(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "The doctor put me on metformin" reads as "I was put on metformin"."""
    if (
        clause.lemma not in listed("affecting_verbs")
        or not clause.slots
        or clause.slots[0].phrase.lower != "me"
    ):
        return False
    slots = [
        replace(slot, role="object") if slot.role == "extra" else slot for slot in clause.slots[1:]
    ]
    doer = next(iter(reading.subjects(clause)), None)
    told = {"modality": mood.modality, "period": reading.timing(clause, mood).period}
    if clause.lemma in ("make", "appoint", "name"):
        job = reading.referents.of(slots[0].phrase) if slots else None
        if job and job.name == "redundant":
            reading.fact(reading.speaker, "works_at", None, phase="ends", **told)
            return True
        if job is None or "job" not in reading.referents.kinds(job):
            return False
        state(reading, reading.speaker, "works_as", job, phase="begins", **told)
        return True
    if clause.lemma in ("dump", "hire", "fire", "lay", "sack", "dismiss"):
        predicate = "has_partner" if clause.lemma == "dump" else "works_at"
        value = (
            as_object(reading, predicate, reading.speaker, doer)
            if doer and doer.form == "name"
            else None
        )
        if value or clause.lemma != "hire":
            reading.fact(
                reading.speaker,
                predicate,
                value,
                phase="begins" if clause.lemma == "hire" else "ends",
                **told,
            )
        return True
    return triggered_facts(reading, replace(clause, slots=slots), mood, reading.speaker)


def _parting_with(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "I quit Ironworks" ends whatever Ironworks was known to be: a job, a gym, a subscription."""
    is_parting = clause.phrasal in listed("parting_verbs") or (
        clause.governor and clause.governor.phrasal in listed("stopping_verbs")
    )
    if clause.lemma == "return" and not clause.first("object"):
        return False
    links = ("from", "of", "with", "to", "at", "for", *(["on"] if clause.lemma == "give" else []))
    phrases = clause.all("object") or clause.all(*links)[:1]
    if (
        not is_parting
        or not phrases
        or (clause.lemma in ("leave", "drop") and clause.first("at", "in", "on", "with", "for"))
    ):
        return False
    ended = [
        _ends_what_is_held(reading, phrase, subjects[0], told, is_travel=clause.lemma == "leave")
        for phrase in phrases
    ]
    return all(ended)


def _rehoused(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "We moved Dad into Totara House"."""
    who, where = (
        reading.referents.of(p) if p else None
        for p in (clause.first("object"), clause.first("into", "to"))
    )
    if clause.lemma not in ("move", "transfer", "post", "relocate") or not (
        who and where and who.type == "person" and where.form == "name"
    ):
        return False
    known = {fact.predicate for fact in reading.known_facts if fact.subject.name == who.name}
    is_pupil = "school" in reading.referents.kinds(where) or known == {"studies_at"}
    state(reading, who, "studies_at" if is_pupil else "lives_in", where, phase="begins", **told)
    return True


def _withdrawn(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Took Matilda out of daycare"."""
    who, where = clause.first("object"), clause.first("of", "from")
    other = reading.referents.of(who) if who else None
    if clause.phrasal not in ("take out", "pull out", "withdraw") or other is None or where is None:
        return False
    return _ends_what_is_held(reading, where, other, told)


def _ends_what_is_held(
    reading: Reading,
    phrase: Phrase,
    subject: Mention,
    told: dict[str, Any],
    *,
    is_travel: bool = False,
) -> bool:
    value = reading.referents.of(phrase)
    if value is None or value.form not in ("name", "thing"):
        return False
    predicates = [
        p
        for p in reading.held_as(subject, value)
        if value.form == "name" or p not in ("lives_in", "works_at")
    ]
    if is_travel and "lives_in" in predicates:
        return False
    for predicate in predicates:
        reading.fact(
            subject, predicate, as_object(reading, predicate, subject, value), phase="ends", **told
        )
    return bool(predicates)


def _habit_given_up(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Gave up smoking", "quit coffee", "cut out dairy"."""
    phrase = clause.first("object")
    value = reading.referents.of(phrase) if phrase else None
    if value is None or clause.phrasal not in listed("stopping_verbs") | {"cut out"}:
        return False
    kinds = reading.referents.kinds(value)
    verb = base_form(value.name.removesuffix("ing") + "ed")
    predicate = (
        "drink"
        if "drink" in kinds
        else "eat"
        if "food" in kinds
        else verb
        if verb in listed("habits")
        else None
    )
    if predicate:
        reading.fact(subjects[0], predicate, value, phase="ends", **told)
    return predicate is not None


def _tie_ended(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "My contract with Ardent ended", "my divorce from Alan came through"."""
    said = clause.subjects[0] if clause.subjects else None
    holder = subjects[0].owner
    if said is None or holder is None:
        return False
    is_over = clause.phrasal in listed("lapsing_verbs") | {"finish", "wrap up"}
    if said.head.lemma == "divorce" or (
        is_over and said.head.lemma in ("relationship", "marriage")
    ):
        predicate = "has_partner"
    elif is_over and said.head.lemma in listed("job_nouns") | {"contract", "time", "stint"}:
        predicate = "works_at"
    else:
        return False
    name = next((phrase for phrase in clause.lead if phrase.is_name), None)
    other = reading.referents.of(name) if name else None
    if other or said.head.lemma not in ("contract", "time"):
        reading.fact(
            holder,
            predicate,
            other and as_object(reading, predicate, holder, other),
            phase="ends",
            **told,
        )
    return True


def _housemate_gone(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    is_gone = (
        clause.phrasal == "move out" and not clause.slots and subjects[0].form in ("name", "role")
    )
    is_housemate = reading.triggers.named_by(subjects[0].noun) == "lives_with"
    if is_gone and is_housemate:
        reading.fact(
            subjects[0].owner or reading.speaker, "lives_with", subjects[0], phase="ends", **told
        )
    return is_gone and is_housemate


def _managing_me(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    is_managing = clause.lemma in ("manage", "supervise", "line-manage")
    if not is_managing or [phrase.lower for phrase in clause.all("object")] != ["me"]:
        return False
    trigger = Trigger("report to", "reports_to", "holds", "person")
    if told := phase_and_time(reading, clause, mood, reading.timing(clause, mood), trigger):
        state(reading, reading.speaker, "reports_to", subject, **told)
    return True


def _lessons(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    """ "Taking Italian lessons" is studying Italian, and tennis lessons are a hobby."""
    phrase = clause.first("object")
    if (
        phrase is None
        or phrase.head.tag != "NNS"
        or phrase.head.lemma not in ("lesson", "class")
        or len(phrase.core) < 2
    ):
        return False
    word = phrase.core[-2]
    topic = Mention(
        name=word.text,
        form="name" if word.is_name else "thing",
        noun="" if word.is_name else word.lemma,
    )
    kinds = reading.referents.kinds(topic)
    predicate = "has_hobby" if "hobby" in kinds else "studies" if "language" in kinds else None
    is_ending = clause.phrasal in listed("parting_verbs")
    phase: Phase = (
        "ends" if is_ending else "begins" if clause.lemma in listed("starting_verbs") else "holds"
    )
    if predicate is None or (phase == "holds" and clause.lemma not in ("take", "have", "do")):
        return False
    trigger = Trigger(clause.lemma, predicate, phase, "thing")
    if told := phase_and_time(reading, clause, mood, reading.timing(clause, mood), trigger):
        reading.fact(subject, predicate, topic, **told)
    return told is not None


def _possession_gone(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Gave my piano to my niece", "my bike got stolen"."""
    phrase = clause.first("object") if clause.lemma == "give" and clause.first("to") else None
    if clause.lemma == "rid":
        phrase = clause.first("of")
    if clause.phrasal in listed("vanishing_verbs") and not clause.first("object", "to"):
        phrase = next(iter(clause.subjects), None)
    thing = reading.referents.of(phrase) if phrase else None
    if (
        phrase is None
        or thing is None
        or not (phrase.is_name or phrase.determiner in ("my", "our", "the"))
    ):
        return False
    if _ends_what_is_held(reading, phrase, reading.speaker, told):
        return True
    is_owned = (
        phrase.determiner in ("my", "our")
        and clause.is_passive == (clause.lemma != "give")
        and bool(reading.referents.kinds(thing) & {"vehicle", "device", "instrument", "furniture"})
    )
    if is_owned:
        reading.fact(reading.speaker, "owns", thing, phase="ends", **told)
    return is_owned


def _job_declined(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Turned down the offer from Hartwell", "didn't get the Lotus job"."""
    is_declined = (
        clause.phrasal in ("turn down", "decline", "reject") and told["modality"] == "asserted"
    )
    phrase = clause.first("object")
    if phrase is None or not (
        is_declined or (clause.lemma in ("get", "take") and told["modality"] == "negated")
    ):
        return False
    is_job = phrase.head.lemma in listed("job_nouns") | {"offer"}
    named = clause.first("from", "at", "with") if is_job else phrase if is_declined else None
    words = named.name if named else [word for word in phrase.core if word.is_name and is_job]
    if words:
        employer = Mention(name=spelled(words), form="name", type="organization")
        was_planned = any(
            f.predicate == "works_at" and f.modality != "asserted" for f in reading.known_facts
        )
        if is_job or was_planned:
            reading.fact(subjects[0], "works_at", employer, phase="begins", modality="negated")
            return True
    return False


def _is_dropped(clause: Clause) -> bool:
    """Whether the subject was left out, and so may be whoever was last spoken of."""
    return all(said.words[0].is_restored for said in clause.subjects)
