"""Entity resolution: which mentions are the same entity. The result ignores their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache

from graphmem.history.names import (
    Names,
    bare_company,
    exact_shortenings,
    heads,
    initials,
    role_of,
    shortenings,
    sort_of,
)
from graphmem.language.terms import stem
from graphmem.model.assertion import ASSISTANT, USER, Mention
from graphmem.model.claim import Naming
from graphmem.model.graph import OWNER_ID, Entity
from graphmem.model.record import content_id
from graphmem.model.tenant import Profile
from graphmem.model.words import exact_spelling, name_words
from graphmem.resources import words

_BEINGS = ("person", "animal")
_SHORTEST_NICKNAME = 3
_SHORTEST_SERIAL = 4  # digits, which can then stand alone for what they number


def entity_id(identity: str) -> str:
    return identity if identity in (OWNER_ID, ASSISTANT) else content_id("entity", identity)


def resolve(namings: Sequence[Naming], names: Names, profile: Profile) -> list[Naming]:
    """The namings with their entities. They must include all that their links lead to."""
    resolver = _Resolver(namings, names, profile)
    identities = ((naming, resolver.identity(naming.id)) for naming in namings)
    return [
        naming.model_copy(update={"identity": identity, "entity_id": entity_id(identity)})
        for naming, identity in identities
    ]


class _Resolver:
    def __init__(self, namings: Sequence[Naming], names: Names, profile: Profile) -> None:
        self.names = names
        self.by_id = {naming.id: naming for naming in namings}
        self.speakers = {names.name_key(name) for name in profile.speakers}
        self.owner = names.name_key(profile.owner) if profile.owner else OWNER_ID
        self.speakers.add(self.owner)
        self.bearers: dict[str, list[Naming]] = defaultdict(list)
        self.longer: dict[str, set[str]] = defaultdict(set)
        self.holders: dict[str, list[Naming]] = defaultdict(list)
        self.exact: dict[str, list[Naming]] = defaultdict(list)
        self.sorts: dict[str, list[Naming]] = defaultdict(list)
        self.spoken = {exact_spelling(name) for name in (*profile.speakers, profile.owner or "")}
        has_chat = any(n.mention.form != "speaker" and not n.mention.exact for n in namings)
        for naming in namings if has_chat else ():
            if naming.mention.form == "name":
                self.bearers[names.key(naming.mention)].append(naming)
                if naming.mention.exact:
                    self.exact[names.key(naming.mention)].append(naming)
                for role in names.roles(naming.mention):
                    self.holders[role].append(naming)
            if sort := sort_of(naming.mention):
                self.sorts[sort].append(naming)
        for key in [*self.bearers, *self.speakers]:
            for short in shortenings(key) if self._is_spoken(key) else exact_shortenings(key):
                if not names.kept_apart(short, key):
                    self.longer[short].add(key)
        self.aliases = self._aliases(namings)
        self.identity = cache(self._identity)
        self._families = cache(self._families_of)
        self._kind = cache(self._kind_of)
        self._is_someone = cache(self._names_someone)

    def _is_spoken(self, key: str) -> bool:
        return key in self.speakers or len(self.bearers[key]) > len(self.exact.get(key, ()))

    def _aliases(self, namings: Sequence[Naming]) -> dict[str, Mention]:
        """What each nickname stands for, unless it was given to two things."""
        meanings: dict[str, dict[str, Mention]] = defaultdict(dict)
        for naming in sorted(namings, key=lambda naming: naming.id):
            if naming.alias_of:
                alias, meant = self.names.key(naming.mention), self.names.key(naming.alias_of)
                if alias != meant and not self.names.kept_apart(alias, meant):
                    meanings[alias][meant] = naming.alias_of
        return {
            alias: next(iter(meant.values()))
            for alias, meant in meanings.items()
            if len(meant) == 1 and alias not in self.speakers
        }

    def _identity(self, naming_id: str) -> str:
        naming = self.by_id[naming_id]
        mention = naming.mention
        if mention.form == "speaker":
            return self._speaker(mention)
        if mention.exact:
            is_speaker = exact_spelling(mention.name) in self.spoken
            found = self.names.key(mention) if is_speaker else self.names.exact_key(mention)
        elif mention.form == "role":
            found = self._holder(naming) if mention.owner else self._definite(naming)
        elif mention.form == "value":
            is_code = mention.number is None and not mention.period
            typed = is_code and self._typed(self.names.name_key(mention.name), mention)
            found = typed or self.names.key(mention)
        elif mention.form == "name" or self.names.key(mention) in self.bearers:
            found = self._named(naming)
            found = self._typed(found, mention) or found
        else:
            found = _thing(self.names.key(mention))
        found = self.names.after_merges(found)
        return OWNER_ID if found == self.owner else found

    def _typed(self, key: str, mention: Mention) -> str | None:
        """The typed name that chat means by a key: the one spelt so, or else the only one."""
        if key not in self.exact and not self.names.kept_apart(key, bare_company(key)):
            key = bare_company(key)
        spelling = exact_spelling(mention.name)
        typed = self.exact.get(key, [])
        same = [naming for naming in typed if exact_spelling(naming.mention.name) == spelling]
        meant = {self.identity(naming.id) for naming in same or typed}
        is_split = any(self.names.kept_apart(self.names.plain_key(spelling), m) for m in meant)
        return meant.pop() if len(meant) == 1 and (same or not is_split) else None

    def _speaker(self, mention: Mention) -> str:
        key = self.names.name_key(mention.name)
        return OWNER_ID if mention.name == USER or key == self.owner else key

    def _possessor(self, naming: Naming) -> str:
        owner = naming.mention.owner
        if owner is None:
            return ""
        return self._speaker(owner) if owner.form == "speaker" else self.identity(naming.owner_id)

    def _named(self, naming: Naming) -> str:
        key = self.names.key(naming.mention)
        seen = [key]
        while meant := self.aliases.get(key):
            if meant.form == "speaker":
                return self._not_the_possessor(naming, self._speaker(meant))
            key = self.names.key(meant)
            if key in seen:  # each was called an alias of the other
                key = min(seen[seen.index(key) :])
                break
            seen.append(key)
        if key not in self.speakers:
            key = self._in_full(key, naming)
        if key not in seen and (meant := self.aliases.get(key)) and meant.form == "name":
            key = self._in_full(self.names.key(meant), naming)  # "Moreau", of a married name
        if naming.mention.type == "place" and self._is_someone(key):
            return f"{key}|place"  # a friend called Jordan, and the country
        if key in self.speakers:
            return self._not_the_possessor(naming, OWNER_ID if key == self.owner else key)
        return self._among_namesakes(key, naming)

    def _names_someone(self, key: str) -> bool:
        mentions = (naming.mention for naming in self.bearers.get(key, ()))
        return key in self.speakers or any(m.type in _BEINGS and m.owner for m in mentions)

    def _not_the_possessor(self, naming: Naming, speaker: str) -> str:
        """Dana's "my aunt Dana" is someone else."""
        owner = naming.mention.owner
        if owner and owner.form == "speaker" and self._speaker(owner) == speaker:
            return f"{self.names.key(naming.mention)}|{self._family(naming)}"
        return speaker

    def _in_full(self, key: str, naming: Naming) -> str:
        """The longer name that a short one stands for, where there is no doubt."""
        if key in self.exact:
            return key
        candidates = [full for full in sorted(self.longer.get(key, ())) if self._fits(key, full)]
        candidates = [
            full
            for full in candidates
            if full not in self.aliases or self.names.key(self.aliases[full]) != key
        ]
        if not candidates and len(key) >= _SHORTEST_NICKNAME and self._kind(key) != "place":
            candidates = [name for name in sorted(self.speakers) if name.startswith(key)]
            candidates = [name for name in candidates if not self.names.kept_apart(key, name)]
            return candidates[0] if len(candidates) == 1 and not naming.mention.owner else key
        if family := self._family(naming):
            same = [full for full in candidates if family in self._families(full)]
            candidates = same or [full for full in candidates if not self._families(full)]
        if len(candidates) > 1:
            today = [full for full in candidates if naming.day in self._days(full)]
            known = [full for full in candidates if self._known_by(full, naming.day)]
            candidates = today or known
        if len(candidates) > 1 and all(self._kind(full) == "product" for full in candidates):
            return max(candidates, key=lambda full: min(self._days(full)))
        return candidates[0] if len(candidates) == 1 else key

    def _fits(self, short: str, full: str) -> bool:
        short_kind, kind = self._kind(short), self._kind(full)
        begins = full.startswith(f"{short} ")
        if short == initials(full):
            return all(naming.mention.name.isupper() for naming in self.bearers.get(short, ()))
        if short_kind == "place" or kind == "place":
            # "Austin" is "Austin, Texas", but "York" is not "New York".
            spelt = (naming.mention.name.split(",")[0] for naming in self.bearers.get(full, ()))
            return any(self.names.plain_key(town) == short for town in spelt)
        if any(character.isdigit() for character in short) and begins:
            return False  # "iPhone 15" and "iPhone 15 Pro"
        if short.replace(" ", "").isdigit():
            return len(short) >= _SHORTEST_SERIAL and kind != "product"
        if short_kind == "plan":
            return kind == "plan"
        if kind in _BEINGS:
            return short_kind != "product" and len(full.split()) <= 3
        if short_kind in _BEINGS and self._families(short):
            return False
        if full in self.exact:  # it has no date, and often no type to go by
            return begins or (short_kind == "person" and len(full.split()) <= 3)
        if begins and set(full[len(short) :].split()) <= words("identity", "company_words"):
            return True
        # People give a name in full and shorten it later, so "Google" is not a later "Google Maps".
        introduced = self._known_by(full, min(self._days(short), default=date.max))
        return introduced and (begins or kind in ("product", "thing"))

    def _among_namesakes(self, key: str, naming: Naming) -> str:
        """ "My cousin Sam" and "my colleague Sam" are two people."""
        families = self._families(key)
        if " " in key or len(families) < 2:
            return key
        # A name that was merged into this one makes no namesake, whatever its role.
        merged = {self._family(other) for other in self.bearers[key] if self._is_merged(other)}
        if len(own := families - merged) < 2:
            return key
        family = self._family(naming)
        if self._is_merged(naming) or family in families - own:
            heard = ((other.day or date.min, self._family(other)) for other in self.bearers[key])
            family = min(pair for pair in heard if pair[1] in own)[1]
        if not family:
            today = {self._family(other) for other in self.bearers[key] if other.day == naming.day}
            known = {
                self._family(other)
                for other in self.bearers[key]
                if other.day and naming.day and other.day <= naming.day
            }
            likely = (today - {""}) or (known - {""})
            family = likely.pop() if len(likely) == 1 else ""
        return f"{key}|{family}"

    def _is_merged(self, naming: Naming) -> bool:
        key = self.names.plain_key(naming.mention.name)
        return self.names.after_merges(key) != key

    def _definite(self, naming: Naming) -> str:
        """ "The loan" is the one loan that has a fuller name, or else any loan."""
        key = self.names.name_key(naming.mention.name)
        if key in self.bearers:
            return self._typed(key, naming.mention) or key
        fuller = {self.identity(other.id) for other in self.sorts.get(naming.mention.noun, ())}
        return fuller.pop() if len(fuller) == 1 else _thing(key)

    def _holder(self, naming: Naming) -> str:
        """Who "my sister" is, or an entity of its own where that is not known."""
        role, possessor = role_of(naming.mention), self._possessor(naming)
        apart = sorted(set(name_words(naming.mention.name)) & words("identity", "other_holder"))
        unnamed = f"role:{possessor}:{' '.join([*apart, role])}"
        depth = _depth(naming.mention)
        held = [
            (holder.day or date.min, self.identity(holder.id))
            for holder in self.holders.get(role, ())
            if _depth(holder.mention) <= depth and self._possessor(holder) == possessor
        ]
        held = [(day, who) for day, who in held if not self.names.kept_apart(unnamed, who)]
        today = {who for day, who in held if day == naming.day}
        if apart or not held:
            return unnamed
        if len(today) == 1:
            return today.pop()
        if role in words("identity", "common_roles"):
            return unnamed
        before = [(day, who) for day, who in held if day <= (naming.day or date.max)]
        if role in words("identity", "serial_roles"):
            return max(before)[1] if before else min(held)[1]
        known = {who for _, who in before or held}
        return known.pop() if len(known) == 1 else unnamed

    def _family(self, naming: Naming) -> str:
        mention = naming.mention
        if not mention.owner or not mention.noun or mention.type not in _BEINGS:
            return ""
        if mention.type == "animal":
            return "animal"
        if mention.owner.form != "speaker" or self._speaker(mention.owner) != OWNER_ID:
            return ""  # my cousin may well be someone else's colleague
        return heads("role_families").get(role_of(mention), role_of(mention))

    def _families_of(self, key: str) -> set[str]:
        return {self._family(naming) for naming in self.bearers.get(key, ())} - {""}

    def _kind_of(self, key: str) -> str:
        if key in self.speakers:
            return "person"
        return _likeliest_type(naming.mention for naming in self.bearers.get(key, ()))

    def _days(self, key: str) -> set[date]:
        return {naming.day for naming in self.bearers.get(key, ()) if naming.day}

    def _known_by(self, key: str, day: date | None) -> bool:
        return min(self._days(key), default=date.min) <= (day or date.max)


def _thing(key: str) -> str:
    *modifiers, noun = key.split() or [""]
    found = "thing:" + " ".join([*modifiers, stem(noun) if noun.endswith("s") else noun])
    return found.removesuffix("e").removesuffix("y").removesuffix("i")


def _depth(mention: Mention) -> int:
    """How many roles deep a possessor lies. Holders are no deeper, so resolving cannot loop."""
    return 0 if mention.owner is None else (mention.owner.form == "role") + _depth(mention.owner)


def _likeliest_type(mentions: Iterable[Mention]) -> str:
    votes: Counter[str] = Counter()
    for mention in mentions:
        if mention.type != "thing":
            votes[mention.type] += 3 if mention.noun or mention.form == "speaker" else 1
            votes[mention.type] += 1000 * mention.exact  # a caller's word outweighs any guess
    return min(votes, key=lambda kind: (-votes[kind], kind), default="thing")


def describe(namings: Sequence[Naming], names: Names, profile: Profile) -> Entity:
    """The entity that these namings, which are all of its namings, refer to."""
    identity = namings[0].identity
    mentions = sorted((naming.mention for naming in namings), key=Mention.model_dump_json)

    own_key = identity.partition("|")[0]

    def spelling(mention: Mention) -> str:
        if mention.exact:
            return mention.name
        canonical = names.ontology.canonical_name(mention.name)
        return canonical if names.plain_key(canonical) == own_key else _spelt(mention)

    def preference(mention: Mention) -> tuple[bool, bool, bool, bool, bool, int]:
        text = spelling(mention)
        return (
            mention.form == "speaker",
            mention.exact,
            mention.form == "name",
            names.plain_key(text) == own_key or _thing(names.plain_key(text)) == own_key,
            not text.islower(),
            len(text) if mention.form == "name" else -len(text),
        )

    best = max(mentions, key=preference)
    name = (profile.owner or USER) if identity == OWNER_ID else spelling(best)
    spellings = {m.name for m in mentions if m.form in ("name", "speaker")}
    return Entity(
        id=namings[0].entity_id,
        name=name,
        type="person" if identity == OWNER_ID else _likeliest_type(mentions),
        aliases=tuple(sorted(spellings - {name, USER})),
        nouns=tuple(sorted({m.noun.casefold() for m in mentions if m.noun})),
        named=best.form in ("name", "speaker"),
        number=best.number,
        unit=best.unit,
        period=best.period,
    )


def _spelt(mention: Mention) -> str:
    if mention.form != "role" or mention.owner is None:
        return mention.name
    mine = mention.owner.form == "speaker" and mention.owner.name == USER
    return f"my {mention.name}" if mine else f"{_spelt(mention.owner)}'s {mention.name}"
