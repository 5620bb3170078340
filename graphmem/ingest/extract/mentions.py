"""What a noun phrase refers to, given who is speaking and what was said before."""

from dataclasses import dataclass, field

from graphmem.ingest.extract.lexicon import amount, listed
from graphmem.ingest.extract.syntax import Phrase, Word, spelled
from graphmem.model.assertion import Mention
from graphmem.model.ontology import Ontology

_FIRST_PERSON = frozenset(("i", "me", "my", "we", "us", "our", "myself", "ourselves", "user"))
_SECOND_PERSON = frozenset(("you", "your", "yourself"))
_GENDERS = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female"}
_TYPES_OF_ENTITY = {
    "GPE": "place", "LOC": "place", "FAC": "place", "PERSON": "person", "ORG": "organization",
    "PRODUCT": "product",
}  # fmt: skip
_TYPES_OF_KIND = {
    "person": "person", "animal": "animal", "organization": "organization", "venue": "place",
    "vehicle": "product", "device": "product", "service": "product",
}  # fmt: skip
_HEDGES = frozenset(("about", "around", "over", "only", "just", "almost", "nearly", "roughly"))
_TRADE_ENDINGS = ("er", "or", "ist", "ian", "man", "ant")
MOST_ANTECEDENTS = 12


@dataclass
class Referents:
    ontology: Ontology
    speaker: Mention
    addressee: Mention | None
    recent: list[Mention] = field(default_factory=list)  # most salient first
    known: list[Mention] = field(default_factory=list)  # names from earlier turns, latest first
    distant: list[Mention] = field(default_factory=list)  # what the speaker spoke of days ago
    is_note: bool = False  # the speaker is told of in the third person: "User lives in Leeds"
    _resolved: dict[Phrase, Mention | None] = field(default_factory=dict)

    def of(self, phrase: Phrase) -> Mention | None:
        if phrase not in self._resolved:
            self._resolved[phrase] = self._resolve(phrase)
        return self._resolved[phrase]

    def notice(self, mention: Mention) -> None:
        is_vague = mention.noun in listed("vague_nouns") | listed("portions")
        is_vague = is_vague or mention.name.startswith("wrong ")
        if mention.form in ("name", "role", "thing") and not is_vague:
            others = [m for m in self.recent if m.name != mention.name]
            self.recent = [mention, *others][:MOST_ANTECEDENTS]

    def rename(self, old: Mention, new: Mention) -> None:
        self.recent = [new if mention == old else mention for mention in self.recent]
        self._resolved = {p: new if m == old else m for p, m in self._resolved.items()}

    def kinds(self, mention: Mention) -> frozenset[str]:
        """Every kind that the noun, the name or a word of the name belongs to."""
        parts = mention.name.lower().split()
        keys = [mention.noun, " ".join(parts), " ".join(parts[-2:])]
        if mention.noun and len(parts) > 1:
            keys.append(f"{parts[-2]} {mention.noun}")
        if mention.form == "name" and not mention.noun:
            keys += [
                part for part in (*parts, " ".join(parts[:2])) if part not in ("service", "group")
            ]
            found = frozenset().union(*(self.ontology.kinds_of(key) for key in keys))
            return found - {
                "city",
                "country",
                "person",
                "job",
                "animal",
                "pet",
                "dog",
                "cat",
                "relative",
            }
        found = frozenset().union(*(self.ontology.kinds_of(key) for key in keys if key))
        if (role := mention.noun.rpartition(" ")[2]) in listed(
            "narrowed_roles"
        ) and role != mention.noun:
            found |= self.ontology.kinds_of(role) - {"partner"}
        return found - {"person"} if mention.noun == "job" else found

    def latest(self, *types: str) -> Mention | None:
        return next((mention for mention in self.recent if mention.type in types), None)

    def _resolve(self, phrase: Phrase) -> Mention | None:
        if phrase.kind == "adjective":
            return Mention(name=phrase.lower, form="thing", noun=phrase.lower)
        if phrase.kind != "noun":
            return None
        if phrase.lower in listed("vague_nouns") and phrase.lower != "one":
            return None
        if phrase.is_pronoun and phrase.words[0].tag == "EX":
            return None
        if phrase.is_pronoun:
            return self._pronoun(phrase.lower)
        if phrase.lower in ("user", "the user"):
            self.is_note = True
            return self.speaker
        owner = self.of(phrase.possessor) if phrase.possessor else None
        if phrase.determiner in ("my", "our", "your", "his", "her", "their"):
            owner = self._pronoun(phrase.determiner)
        if phrase.name:
            return self._named(phrase, owner)
        if phrase.core[-1].lower in ("one", "ones") and (len(phrase.core) > 1 or not owner):
            return self._nearest_kind()
        return self._value(phrase) or self._common(phrase, owner)

    def _nearest_kind(self) -> Mention | None:
        """What "one" or "another" is one of."""
        nearest = [
            m.model_copy(update={"name": m.name.removeprefix("one "), "number": None})
            for p, m in reversed(self._resolved.items())
            if m and not p.is_pronoun and p.words[0].lower in ("a", "an", "another", "one")
        ]
        things = nearest[:2] + [m for m in self.recent if m.form in ("thing", "role")]
        return next((m for m in things if m.type != "person" and m.form != "value"), None)

    def _articled(self) -> list[Mention | None]:
        """The names said with "the" or "a", as a van or a hotel is and a town is not."""
        return [m for p, m in self._resolved.items() if p.name and p.determiner in ("the", "a")]

    def _pronoun(self, word: str) -> Mention | None:
        if word in _FIRST_PERSON:
            return self.speaker
        if word in _SECOND_PERSON:
            return self.addressee
        if word in _GENDERS:
            unlike = listed("female" if _GENDERS[word] == "male" else "male")
            beings = [m for m in self.recent if m.noun not in unlike and self._may_be_alive(m)]
            beings.sort(key=lambda m: m.form == "thing" and "job" in self.kinds(m))
            beings += [m for m in self.recent[:3] if m.form == "name" and not m.noun]
            if beings or self.is_note:
                return beings[0] if beings else self.speaker
            only = {
                m.name: m
                for m in self.distant
                if (m.noun not in unlike and self._may_be_alive(m) and m.form != "thing")
                or m.type == "animal"
            }
            return next(iter(only.values())) if len(only) == 1 else None
        if word in ("here", "there"):
            names = [m for m in self.recent if m.form == "name" and m not in self._articled()]
            places = [m for m in names if m.type in ("place", "organization")]
            nearby = [m for m in names if m in self.recent[:2] and not m.owner]
            bodies = [m for m in self.recent if m.form == "name" and m.type == "organization"]
            return next(iter(places + nearby + bodies), None)
        if word == "another" and (kind := self._nearest_kind()):
            return kind
        if word in ("it", "that", "this", "another"):
            return next((m for m in self.recent[:4] if m.type != "person"), None)
        if word in ("they", "their") and self.is_note:
            return self.speaker
        if word in ("they", "them"):
            several = (m for m in self.recent[:2] if m.form == "role" and m.name.endswith("s"))
            firms = (m for m in self.recent[:2] if (m.form, m.type) == ("name", "organization"))
            return next(several, None) or (next(firms, None) if word == "they" else None)
        return None

    def _may_be_alive(self, mention: Mention) -> bool:
        is_plural = (
            mention.form == "thing" and mention.name != mention.noun and mention.name.endswith("s")
        )
        return mention.type in ("person", "animal") and not is_plural

    def _named(self, phrase: Phrase, owner: Mention | None) -> Mention:
        name = spelled(phrase.name)
        if phrase.determiner == "the" and phrase.words[0].text == "The" and phrase.words[0].start:
            name = f"The {name}"
        if phrase.possessor and phrase.possessor.is_name and not phrase.core:
            name = f"{spelled(phrase.possessor.name)}'s {name}"  # "the Men's Shed"
            name = name.replace("s's ", "s' ") if "s' " in phrase.text else name
        noun = self.noun_of(phrase) if phrase.core else ""
        mention = Mention(name=name, form="name", noun=noun, owner=owner if noun else None)
        if not noun and (
            known := next((m for m in self.recent + self.known if m.name == name), None)
        ):
            is_doubtful = (
                known.type == "person"
                and known.owner is not None
                and sum(
                    m.name == name and m.noun != known.noun and bool(m.noun) for m in self.known
                )
            )
            return known.model_copy(update={"noun": "", "owner": None}) if is_doubtful else known
        if noun and "person" in self.ontology.kinds_of(noun) and _is_former(phrase):
            return mention.model_copy(update={"noun": f"former {noun}", "type": "person"})
        if (
            owner
            and phrase.name[-1].entity == "PERSON"
            and noun.endswith(_TRADE_ENDINGS)
            and not self._type(mention)
        ):
            return mention.model_copy(update={"type": "person"})
        kind = self._type(mention) or _TYPES_OF_ENTITY.get(phrase.name[-1].entity, "thing")
        if (
            not noun
            and self.ontology.kinds_of(self.ontology.canonical_name(name))
            & {
                "city",
                "country",
            }
        ) or ", " in name:
            kind = "place"
        elif phrase.name[0].lower.rstrip(".") in listed("titles"):
            kind = "person"
        elif kind == "person" and phrase.determiner and not noun:
            kind = "thing"  # nobody is "the Clio"
        return mention.model_copy(update={"type": kind})

    def noun_of(self, phrase: Phrase) -> str:
        head = phrase.head
        before = phrase.core[phrase.core.index(head) - 1] if head in phrase.core[1:] else None
        if before and len(self.ontology.kinds_of(pair := f"{before.lower} {head.lemma}")) > 1:
            return pair
        is_narrowed = before is not None and (before.is_noun or before.lower == "social")
        if before and is_narrowed and head.lemma in listed("narrowed_roles") and not before.is_name:
            return f"{before.lower} {head.lemma}"
        return head.lemma

    def _type(self, mention: Mention) -> str | None:
        kinds = self.kinds(mention)
        return next((name for kind, name in _TYPES_OF_KIND.items() if kind in kinds), None)

    def _value(self, phrase: Phrase) -> Mention | None:
        words = [word for word in phrase.core if word.lower not in _HEDGES]
        if not words:
            return None
        found = amount([word.text for word in words])
        if found is None:
            is_code = len(words) == 1 and is_literal(words[0])
            return Mention(name=words[0].text, form="value", type="value") if is_code else None
        number, unit, taken = found
        rest = words[taken:]
        if rest and (rest[0].lemma not in listed("units") or rest[-1].lemma not in listed("units")):
            return None
        if rest and len(rest) > 1 and phrase.days:
            number, unit = phrase.days * 86_400, "second"
        elif rest:
            unit = unit or rest[0].lemma
        return Mention(name=spelled(words), form="value", type="quantity", number=number, unit=unit)

    def _common(self, phrase: Phrase, owner: Mention | None) -> Mention:
        noun = self.noun_of(phrase)
        words = [w for w in phrase.core if w.lower not in listed("empty_modifiers")] or phrase.core
        name = " ".join(word.text if word.is_name else word.lower for word in words)
        counted = amount([word.text for word in words])
        number = counted[0] if counted and not counted[1] and len(words) > counted[2] else None
        mention = Mention(name=name, form="thing", noun=noun, number=number)
        mention = mention.model_copy(update={"type": self._type(mention) or "thing"})
        if (
            words[0].is_name
            and not words[-1].is_name
            and not owner
            and self.kinds(mention) & {"group", "organization", "venue", "family"}
        ):
            return mention.model_copy(update={"form": "name", "type": "organization"})
        if owner is None:
            if phrase.determiner == "the" and mention.type in ("person", "animal"):
                return next((m for m in self.recent if noun in self.kinds(m) and m.owner), mention)
            return mention
        if mention.type not in ("person", "animal"):
            return mention.model_copy(update={"owner": owner})
        if _is_former(phrase) and mention.type == "person":
            noun = f"former {noun}"
        name = name if phrase.head.tag == "NNS" else noun
        return mention.model_copy(
            update={"form": "role", "owner": owner, "name": name, "noun": noun}
        )


def _is_former(phrase: Phrase) -> bool:
    is_long_known = phrase.core[0].lower == "old" and phrase.head.lemma in (
        "friend",
        "mate",
        "pal",
        "buddy",
    )
    return len(phrase.core) > 1 and phrase.core[0].lower in listed("former") and not is_long_known


def is_literal(word: Word) -> bool:
    """A code, a version or an address, rather than a word."""
    return any(map(str.isdigit, word.text)) or "@" in word.text
