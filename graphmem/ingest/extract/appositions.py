"""Noun phrases that name what stands beside them: "my sister, Noor"."""

from dataclasses import replace

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.syntax import Phrase
from graphmem.model.ontology import Ontology


def with_appositions(phrases: list[Phrase], ontology: Ontology) -> list[Phrase]:
    for _ in range(2):  # "our third, a boy named Rafa" holds one inside another
        phrases = _folded(phrases, ontology)
    return phrases


def _folded(phrases: list[Phrase], ontology: Ontology) -> list[Phrase]:
    joined: list[Phrase] = []
    at = 0
    while at < len(phrases):
        phrase = phrases[at]
        at += 1
        while phrase.kind == "noun" and (taken := _appose(phrase, phrases[at : at + 5], ontology)):
            at += taken
        named, taken = _each_by_name(phrase, phrases[at : at + 12], ontology)
        joined += named
        at += taken
    return joined


def _each_by_name(
    group: Phrase, ahead: list[Phrase], ontology: Ontology
) -> tuple[list[Phrase], int]:
    """ "Two cats, Salt and Pepper" is the cat Salt and the cat Pepper."""
    is_beings = (
        bool(group.core)
        and (group.head.tag == "NNS" or group.core[0].tag == "CD")
        and bool(_kinds(group, ontology) & {"person", "pet"})
    )
    links = 0
    while links < min(2, len(ahead)) and ahead[links].lower in (",", ":", ";", "called", "named"):
        links += 1
    names = [Phrase("noun", group.name, name=group.name)] if is_beings and group.name else []
    at = links
    while is_beings and (links or names) and at < len(ahead):
        if ahead[at].is_name:
            names.append(ahead[at])
        elif not (
            ahead[at].kind in ("and", "comma") and at + 1 < len(ahead) and ahead[at + 1].is_name
        ):
            break
        at += 1
    if len(names) < 2:
        return [group], 0
    found: list[Phrase] = []
    for name in names:
        words = (
            name.words if found else [w for w in group.words if w not in name.words] + name.words
        )
        if found:
            found.append(
                Phrase("and", next(p.words for p in reversed(ahead[:at]) if p.kind != "noun"))
            )
        found.append(
            replace(group, words=words, core=[w for w in group.core if w.is_noun], name=name.name)
        )
    return found, at + (
        at + 1 < len(ahead) and ahead[at].kind == "comma" and ahead[at + 1].kind == "verb"
    )


def _appose(phrase: Phrase, ahead: list[Phrase], ontology: Ontology) -> int:
    """Folds what follows into the phrase if it names the same thing. Gives how much it took."""
    if taken := _appose_by_pattern(phrase, ahead, ontology):
        return taken
    lead = 1 if ahead and ahead[0].kind == "comma" else 0
    link = ahead[lead].lower if lead < len(ahead) else ""
    is_linked = link in ("called", "named", "nicknamed", "aka")
    at = lead + is_linked
    if not at or at >= len(ahead) or ahead[at].kind != "noun" or phrase.is_pronoun:
        return 0
    other, after = ahead[at], ahead[at + 1] if at + 1 < len(ahead) else None
    if other.name and other.core and other.core[0].lower == "aka" and phrase.name:
        phrase.alias = other.name
    elif not phrase.name and _is_several(phrase):
        return 0
    elif is_linked and other.is_name and (phrase.core or link != "called" or lead):
        phrase.name, phrase.alias = (
            (phrase.name, other.name) if phrase.name else (other.name, phrase.alias)
        )
    elif is_linked or not _merged(phrase, other, after, ontology):
        return 0
    phrase.words = phrase.words + [word for taken in ahead[: at + 1] for word in taken.words]
    resumes = lead and after is not None and after.kind == "comma"
    next_one = ahead[at + 2] if at + 2 < len(ahead) else None
    return at + 1 + bool(resumes and next_one and next_one.kind != "noun")


def _appose_by_pattern(phrase: Phrase, ahead: list[Phrase], ontology: Ontology) -> int:
    kinds = [p.kind for p in ahead]
    is_placed = kinds == ["preposition", "noun", "comma", "noun", "comma"] and not ahead[1].name
    if is_placed and ahead[3].is_name and not phrase.name and _is_being(phrase, ontology):
        phrase.name = ahead[3].name  # "my friend from college, David,"
        return 5
    is_subject = kinds[:2] in (["noun", "verb"], ["noun", "auxiliary"]) and phrase.is_name
    if is_subject and not ahead[0].name and _is_being(ahead[0], ontology):
        phrase.core, phrase.determiner = ahead[0].core, "my"  # "Dave the electrician"
        return 1
    if kinds[:2] == ["comma", "noun"] and _is_town_and_region(phrase, ahead[1:], ontology):
        phrase.words = phrase.name = [*phrase.name, *ahead[0].words, *ahead[1].name]
        return 2
    return 0


def _merged(phrase: Phrase, other: Phrase, after: Phrase | None, ontology: Ontology) -> bool:
    """Gives a role the name after its comma, or a name the role."""
    closes = after is None or after.kind in ("comma", "stop")
    is_mine = phrase.determiner in ("my", "our")
    if other.is_name and not phrase.name and _takes_name(phrase, after, ontology):
        phrase.name = other.name
    elif not closes:
        return False
    elif is_mine and not phrase.name and other.name and other.determiner == "a":
        if not _is_being(other, ontology):
            return False
        phrase.core, phrase.name = other.core, other.name  # "our third, a boy named Rafa"
    elif (
        phrase.is_name
        and not other.name
        and (_is_being(other, ontology) or other.determiner == "my")
    ):
        is_own = other.determiner == "the" and not _is_pet(other, ontology)  # "Pat, the foreman,"
        phrase.core, phrase.possessor = other.core, other.possessor
        phrase.determiner = "my" if is_own else other.determiner
    else:
        return False
    return True


def _takes_name(role: Phrase, after: Phrase | None, ontology: Ontology) -> bool:
    follows = after.kind if after else "stop"
    if _is_being(role, ontology):
        return follows in ("comma", "stop", "and", "time", "preposition")
    is_owned = role.determiner in ("my", "our") or role.possessor is not None
    is_closed = follows == "comma" or (follows == "stop" and _is_role(role, ontology))
    return is_owned and after is not None and is_closed


def _is_several(phrase: Phrase) -> bool:
    return phrase.head.tag == "NNS" or phrase.core[0].lower in ("two", "three", "four")


def _is_being(phrase: Phrase, ontology: Ontology) -> bool:
    is_determined = bool(phrase.determiner or phrase.possessor)
    return is_determined and bool(_kinds(phrase, ontology) & {"person", "pet"})


def _is_pet(phrase: Phrase, ontology: Ontology) -> bool:
    return "pet" in _kinds(phrase, ontology)


def _is_town_and_region(town: Phrase, after: list[Phrase], ontology: Ontology) -> bool:
    """ "Paris, Texas", but not the list "Paris, Spain and Italy"."""
    if (
        not (town.is_name and after[0].is_name)
        or town.determiner
        or (after[1:] and after[1].kind in ("and", "verb", "auxiliary"))
    ):
        return False
    regions = {"country", "us state"}
    is_listed = len(after) > 2 and after[1].kind == "comma" and after[2].is_name
    is_town = town.head.entity != "PERSON" and not ontology.kinds_of(town.lower) & regions
    return is_town and not is_listed and bool(ontology.kinds_of(after[0].lower) & regions)


def _is_role(phrase: Phrase, ontology: Ontology) -> bool:
    return any(phrase.head.lemma in known.nouns for known in ontology.predicates.values())


def _kinds(phrase: Phrase, ontology: Ontology) -> frozenset[str]:
    pair = " ".join(word.lemma for word in phrase.core[-2:])
    return ontology.kinds_of(phrase.head.lemma) | ontology.kinds_of(pair)


def restore_my(phrases: list[Phrase], ontology: Ontology) -> None:
    """ "Mum had a fall", "Home is Porto" and "Favorite color is green" leave out "my"."""
    said = {phrase.head.lemma for phrase in phrases}  # "nurse was a mistake" quotes a word
    for before, phrase, following in zip(
        [None, *phrases], phrases, [*phrases[1:], *phrases[:1]], strict=False
    ):
        opens = before is None or before.kind in ("comma", "stop", "and")
        is_bare = (
            bool(phrase.core)
            and not (phrase.determiner or phrase.possessor)
            and phrase.head.tag != "NNS"
        )
        owner = phrase.possessor or phrase
        if owner.kind == "noun" and not owner.determiner and owner.lower in listed("family_names"):
            owner.determiner = "my"
        if before and before.head.lemma == "be" and phrase.lower == "home" and phrases[0].is_name:
            phrase.determiner = "my"
        if opens and is_bare and following.kind in ("verb", "auxiliary"):
            kinds = ontology.kinds_of(phrase.head.lemma)
            is_personal = phrase.head.lemma in ("home", "name") or phrase.core[0].lower in (
                "favorite",
                "new",
                "current",
            )
            if is_personal or (
                kinds & {"person", "pet", "phone", "car"}
                and not (following.lower in ("was", "is") and "job" in kinds and "mistake" in said)
                and phrase.head.lemma not in ("job", "woman", "man", "guy", "person")
            ):
                phrase.determiner = "my"
