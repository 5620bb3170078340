"""Finding the gap where the question word does not name it: "who is my dentist?"."""

from graphmem.query.description import Description, Reference, Wanted
from graphmem.query.question.clause import Clause, is_name
from graphmem.query.question.describe import describe
from graphmem.query.question.gap import noun_phrase
from graphmem.query.question.parts import COPULAS, Parts
from graphmem.resources import words

Asked = tuple[Description, Wanted]
_OPENERS = ("is", "are", "was", "were", "'s", "all", "of", ",", "me", "us", "has", "have")


def asked(parts: Parts, *dropped: str) -> Asked:
    """The description and its gap, without the words of the named lists."""
    clause = parts.bare(*dropped, "naming")
    about, wanted = _find(clause, parts.gap.wanted, parts, named=parts.main.has("naming"))
    return about.but(timing=parts.timing), wanted


def as_attribute(parts: Parts) -> Asked | None:
    """ "How much rent do I pay?" asks for my rent, and "how much do I weigh?" for my weight."""
    about, wanted = parts.about(), parts.gap.wanted
    if about.verb in COPULAS:
        return None
    noun = " ".join((*about.words, *wanted.noun.split())) or about.verb
    return about.but(verb="", words=(), particles=()), Wanted(noun=noun, sort=wanted.sort)


def _find(clause: Clause, wanted: Wanted, parts: Parts, *, named: bool) -> Asked:
    about = describe(clause)
    if _asks_occupation(about, parts):
        return about.but(verb="", words=(), particles=()), Wanted(noun="job")
    if wanted.noun in words("questions", "name_nouns"):
        wanted, named = Wanted(), True
    elif wanted.noun in ("order", "sequence"):
        wanted = Wanted()
    if wanted.noun:
        return about, wanted.model_copy(update={"named": named})
    if wanted.sort != "place" and (leading := _leading_noun(clause)):
        noun, rest = leading
        if noun.noun in words("questions", "name_nouns"):
            return _find(rest[rest.word(0) in ("of", "for") :], wanted, parts, named=True)
        if noun.noun in words("questions", "kind_nouns"):
            noun = Wanted(plural=noun.plural)
        about = describe(rest)
        about = about.but(verb="") if about.verb == "be" and not about.words else about
        return about, noun.model_copy(update={"named": named, "sort": wanted.sort})
    subject = about.subject
    if (
        subject
        and subject.roles[-1:] in (("home",), ("house",), ("place",))
        and about.verb == "be"
        and not about.words
        and wanted.sort == "place"
    ):
        owner = Reference(name=subject.name, roles=subject.roles[:-1])  # "where is Noor's home?"
        return about.but(subject=owner, verb="live"), wanted
    if subject and subject.roles and about.verb in COPULAS and wanted.sort != "place":
        return _last_role(about, subject, clause, wanted.model_copy(update={"named": named}))
    return about, wanted


def _last_role(about: Description, subject: Reference, clause: Clause, wanted: Wanted) -> Asked:
    """In "what is my wife's job?", the last of the roles is the gap."""
    *roles, role = subject.roles
    named = wanted.named
    if roles and role in words("questions", "name_nouns"):
        *roles, role = roles
        named = True
    head = next((token for token in reversed(clause.tokens) if role.endswith(token.text)), None)
    plural = head is not None and head.tag_ in ("NNS", "NNPS")
    noun = f"{role[: -len(head.text)]}{head.lemma_}" if head is not None and plural else role
    owner = Reference(name=subject.name, roles=tuple(roles))
    gap = Wanted(noun=noun.lower(), sort=wanted.sort, plural=plural, named=named)
    return about.but(subject=owner, verb=""), gap


def _leading_noun(clause: Clause) -> tuple[Wanted, Clause] | None:
    """ "What was the code?" and "list the cities I ..." name their gap after the verb."""
    start = 0
    while clause.word(start) in _OPENERS:
        start += 1
    first = clause.tokens[start] if start < len(clause) else None
    is_bare_plural = first is not None and first.tag_ == "NNS" and not is_name(first)
    if clause.word(start) not in ("the", "every") and not is_bare_plural:
        return None
    wanted, rest = noun_phrase(clause[start:])
    return (wanted, rest) if wanted.noun else None


def _asks_occupation(about: Description, parts: Parts) -> bool:
    """ "What does she do?", with or without "for a living"."""
    is_bare = set(about.words) <= {"living", "work", "job", "money"}
    is_told = bool(about.words) or (parts.tense == "present" and parts.timing is None)
    return about.verb == "do" and is_bare and is_told and parts.gap.wanted == Wanted()
