"""The people and things that someone has: "my sister Noor", "I have a new dentist"."""

from dataclasses import replace

from graphmem.ingest.extract.copulas import role_predicate
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import FactAssertion, Mention


def relations(reading: Reading, phrase: Phrase, *, named_only: bool) -> None:
    """What a phrase takes for granted: "my sister Noor" says that the speaker has that sister."""
    if phrase.possessor:
        relations(reading, phrase.possessor, named_only=named_only)
    mention = reading.referents.of(phrase) if not phrase.is_pronoun else None
    if mention is None:
        return
    if phrase.alias:
        alias = " ".join(word.text for word in phrase.alias)
        reading.alias(mention, Mention(name=alias, form="name", type=mention.type))
    is_possessed = phrase.possessor or phrase.determiner in (
        "my",
        "our",
        "his",
        "her",
        "their",
        "your",
    )
    if (
        not is_possessed
        or mention.owner is None
        or any(word.lower in ("favorite", "dream", "future") for word in phrase.core)
    ):
        return
    if mention.type not in ("person", "animal"):
        _named_possession(reading, phrase, mention, mention.owner)
        return
    noun = mention.noun.removeprefix("former ")
    predicate = reading.triggers.relation(noun)
    is_telling = noun not in listed("common_roles") and (
        predicate != "has_partner" or noun in ("wife", "husband")
    )
    facts = (fact for fact in reading.assertions if isinstance(fact, FactAssertion))
    if any(
        f.predicate == predicate
        and f.subject == mention.owner
        and (
            f.phase == "ends"
            or mention.name in (f.object and f.object.name, f.previous and f.previous.name)
        )
        for f in facts
    ):
        return
    if mention.form == "name" or (is_telling and not named_only and noun == mention.noun):
        is_new = any(word.lower == "new" for word in phrase.core)
        phase = "held" if noun != mention.noun else "begins" if is_new else "holds"
        reading.fact(mention.owner, predicate, mention, phase=phase, corrects=False, reason="")


def _named_possession(reading: Reading, phrase: Phrase, mention: Mention, owner: Mention) -> None:
    """ "My employer, Dunlin Energy", "my hometown Cork"."""
    predicate = (
        role_predicate(reading, replace(phrase, name=[])) if mention.form == "name" else None
    )
    facts = (fact for fact in reading.assertions if isinstance(fact, FactAssertion))
    if (
        predicate
        and predicate != "works_as"
        and not any(fact.predicate == predicate for fact in facts)
    ):
        is_former = any(word.lower in listed("former") | {"first"} for word in phrase.core)
        is_new = any(word.lower == "new" for word in phrase.core)
        state(
            reading,
            owner,
            predicate,
            mention,
            phase="held" if is_former else "begins" if is_new else "holds",
            corrects=False,
            reason="",
        )


def having_someone(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    """ "I have a sister called Noor", "I've got a new dentist, Dr Lee"."""
    is_engaging = clause.lemma in ("see", "use", "hire", "find", "land", "sign", "gain") and any(
        phrase.name and phrase.determiner in ("a", "an") for phrase in clause.all("object")
    )
    if not (clause.lemma in ("have", "get") or is_engaging) or mood.modality != "asserted":
        return False
    stated = False
    for phrase in clause.all("object"):
        other = reading.referents.of(phrase)
        if (
            other
            and other.type == "person"
            and other.noun
            and phrase.determiner in ("a", "an", "")
            and not other.number
        ):
            is_new = any(word.lower == "new" for word in phrase.core) or clause.lemma in (
                "hire",
                "land",
                "sign",
                "gain",
            )
            if (
                mood.tense == "past"
                and not is_new
                and other.noun
                not in ("baby", "son", "daughter", "boy", "girl", "baby boy", "baby girl")
            ):
                continue
            form = "name" if other.form == "name" else "role"
            owned = other.model_copy(update={"owner": subject, "form": form})
            reading.referents.rename(other, owned)
            period = reading.timing(clause, mood).period
            phase = "begins" if is_new or mood.tense == "past" else "holds"
            reading.fact(
                subject, reading.triggers.relation(other.noun), owned, phase=phase, period=period
            )
            stated = True
    return stated
