"""Names given to things already spoken of, and nicknames."""

from graphmem.ingest.extract.clauses import Clause
from graphmem.ingest.extract.phrases import Phrase
from graphmem.ingest.extract.reading import Reading
from graphmem.model.assertion import Mention


def naming(reading: Reading, clause: Clause) -> bool:
    found = _bearer_and_name(reading, clause)
    if found is None or clause.is_asked or clause.is_negated:
        return False
    bearer, phrase = found
    if bearer is None or phrase is None or phrase.kind not in ("noun", "adjective") or phrase.is_pronoun:
        return False
    if not phrase.is_name and (phrase.determiner or len(phrase.words) > 2 or not phrase.head.is_lower_case):
        return False
    text = phrase.text if phrase.is_name else phrase.text.title()
    name = Mention(name=text, form="name", type=bearer.type)
    if bearer.name == text:
        return True
    reading.alias(bearer, name)
    if bearer.form in ("role", "thing"):
        named = name.model_copy(update={"noun": bearer.noun, "owner": bearer.owner})
        reading.referents.rename(bearer, named)
        reading.referents.notice(named)
        if bearer.form == "role" and bearer.owner:
            reading.fact(bearer.owner, reading.triggers.relation(bearer.noun), named)
    elif bearer.form == "speaker":
        is_nickname = clause.lemma != "be"
        reading.fact(bearer, "nickname" if is_nickname else "name", Mention(name=text, form="value", type="value"), attribute=True)
    return True


def _bearer_and_name(reading: Reading, clause: Clause) -> tuple[Mention | None, Phrase | None] | None:
    said = clause.subjects[0] if clause.subjects else None
    subject = reading.referents.of(said) if said else None
    if clause.lemma == "be" and said and said.core and said.head.lemma in ("name", "nickname"):
        if len(said.core) == 1 or said.core[0].lower in ("full", "real"):
            return subject.owner if subject else None, clause.first("object", "quality")
    if clause.lemma in ("call", "name", "nickname", "know"):
        if clause.is_passive:
            return subject, clause.first("as") if clause.lemma == "know" else clause.first("object", "quality")
        named, name = clause.first("object", "recipient"), clause.first("extra", "as", "quality")
        if named and name and name.is_name:
            return reading.referents.of(named), name
    if clause.lemma == "go" and (name := clause.first("by")) and name.is_name:
        return subject or reading.speaker, name
    return None
