"""Scoring a claim against a description. Every word asked must be accounted for."""

from dataclasses import dataclass
from datetime import date, timedelta

from graphmem.model.assertion import Phase
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.time import Period
from graphmem.query.binding.candidates import surroundings
from graphmem.query.binding.claims import Claim, Part
from graphmem.query.binding.lexicon import (
    has_family,
    is_animate,
    is_light,
    kinds,
    other_names,
    senses,
    stemmed,
    stems,
)
from graphmem.query.binding.possession import is_anothers, own_things
from graphmem.query.binding.values import GUESS, fit_value
from graphmem.query.binding.verbs import Asked, VerbFit, fit_verb, told_senses
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry

WEAKEST = 0.55  # under this, a claim is about something else
_QUOTED = 0.72  # for a word that stands only elsewhere in the sentence
_REQUESTED = 0.88  # for a word that stands only in what the assistant was replying to
_PARAPHRASE = 0.74  # the cosine above which two short phrases tell of one happening


@dataclass(frozen=True)
class Match:
    claim: Claim
    score: float
    phase: Phase = "holds"  # whether the question is about a fact's start, its end, or all of it
    value: Entity | None = None
    path: tuple[Fact, ...] = ()  # the facts that led to its subject

    @property
    def record(self) -> Fact | Event:
        return self.claim.record

    @property
    def is_state(self) -> bool:
        return isinstance(self.record, Fact) and self.phase == "holds"

    @property
    def period(self) -> Period | None:
        """When it happened, if that was told. For a state, when it began."""
        record = self.record
        if isinstance(record, Fact):
            return record.ended if self.phase == "ends" else record.began
        if not record.dated:
            return None
        if record.until is None or self.phase == "begins":
            return record.period
        if self.phase == "ends":
            return record.until
        return Period(start=record.period.start, end=record.until.end, precision="days")

    @property
    def day(self) -> date:
        """The day that stands for it in arithmetic: the first, of an event that lasts."""
        record = self.record
        lasts = isinstance(record, Event) and record.until and self.phase == "holds"
        return middle(record.period if isinstance(record, Event) and lasts else self.latest)

    @property
    def latest(self) -> Period:
        """Its period, or else the day by which it had happened."""
        record = self.record
        if isinstance(record, Event):
            return self.period or record.period
        moment = record.valid_to if self.phase == "ends" else None
        return self.period or Period.day_of(moment or record.valid_from)


class Matcher:
    def __init__(
        self,
        about: Description,
        wanted: Wanted | None,
        inquiry: Inquiry,
        *,
        essential: tuple[str, ...] = (),
        any_verb: bool = False,
        subject_ids: frozenset[str] = frozenset(),
    ) -> None:
        """`essential` words must be in the claim itself, and not merely in its sentence."""
        self.about, self.wanted, self.inquiry, self.any_verb = about, wanted, inquiry, any_verb
        self.essential = frozenset(stems(" ".join(essential)))
        self.subject_ids = subject_ids
        self.own = own_things(about.text)
        # A booking may go unsaid, but not the book of a book club.
        self.optional = stemmed("optional") - ({"book"} if "book" in about.words else set())
        self.names = frozenset(stems(" ".join(about.names)))
        self.asked = Asked(
            verb=next(iter(stems(about.verb)), ""),
            particles=frozenset((*about.particles, *about.verb.split()[1:])),
            words=tuple(dict.fromkeys(stems(" ".join((*about.words, *essential))))),
            noun=wanted.noun if wanted else "",
            names=self.names,
            is_object=wanted in (Wanted(), Wanted(plural=True)),
        )
        idle = self.optional | stemmed("light_verbs")
        # A single word may be the verb in disguise, as "move" is in "when was the move?".
        self.telling = self.names or (
            set(self.asked.words) - idle if self.asked.words[1:] else set()
        )
        ontology = inquiry.scope.ontology
        self.aliases = {
            word: frozenset(stems(ontology.canonical_name(name)))
            for name in about.names
            for word in stems(name)
        }

    def matches(self, claim: Claim) -> list[Match]:
        """One for each value that the claim offers, or one in all if none is wanted."""
        is_instruction = isinstance(claim.record, Fact) and claim.record.predicate == "instructs"
        if is_instruction and self.asked.noun not in claim.predicate.nouns:
            return []  # its object is a whole sentence, which holds many a word
        if not self._may_match(claim) or any(is_anothers(noun, claim.record) for noun in self.own):
            return []
        verb = fit_verb(self.asked, claim)
        covers = self._covers(claim, verb)
        if covers is None:
            return []
        least = _QUOTED if claim.is_planned and claim.is_the_assistants else _REQUESTED
        anchored = verb.specific or any(cover > least for cover in covers)
        if self.wanted is None and covers and max(covers) <= _QUOTED:
            return []  # all that was named belongs to another part of the sentence
        if verb.score < 0.85 and self._names_the_predicate(claim):
            verb = VerbFit(0.85)  # "which therapist do I see?"
        if not verb.score and anchored:
            verb = self._last_resort(claim)
        score = verb.score * (sum(covers) / len(covers) if covers else 1.0)
        score *= min(1.0, 0.25 + min(covers, default=1.0))
        if score < WEAKEST or (verb.phase == "ends" and not _has_ended(claim.record)):
            return []
        if self._is_the_wrong_way(claim):
            score *= 0.75
        if verb.phase == "begins" and _has_no_start(claim) and self.asked.verb not in claim.quoted:
            score *= 0.85  # owning a flat is a weak sign of having bought it
        if self.wanted is None:
            score *= 0.85 if self._leaves_all_out(claim, verb) else 1.0
            score *= 1.0 if self._names_its_object(claim) else 0.9 if covers else 0.95
            return [Match(claim, score, verb.phase)] if anchored else []
        return [
            Match(claim, score * fit, verb.phase, part.entity)
            for part, fit in self._values(claim, self.wanted, anchored)
            if score * fit >= WEAKEST
        ]

    def _is_the_wrong_way(self, claim: Claim) -> bool:
        """A move from Richmond is no move to Richmond."""
        ways = self.asked.particles & {"to", "from"}
        roles = {part.role for part in claim.parts if self.names & part.words}
        return len(ways) == 1 and roles == {"to", "from"} - ways

    def _leaves_all_out(self, claim: Claim, verb: VerbFit) -> bool:
        """Every noun asked was one that may be left out, and was: "lose my job" and a lost pet."""
        words = [word for word in self.asked.words if not is_light(word)]
        return bool(words) and not any(w in verb.spent or self._cover(w, claim) for w in words)

    def _may_match(self, claim: Claim) -> bool:
        """A quick test that spares most claims the slow ones: some word must be in the claim."""
        if not self.telling or claim.leans_on_context:
            return True
        is_state = isinstance(claim.record, Fact) and not self.names
        return is_state or any(self._cover(word, claim) for word in self.telling)

    def _names_the_predicate(self, claim: Claim) -> bool:
        is_listed = self.wanted is not None and self.wanted.noun in claim.predicate.nouns
        is_dealing = self.asked.verb in stemmed("dealing_verbs")
        named = {*self.asked.words, *stems(self.asked.noun)}
        is_spelt_out = (
            isinstance(claim.record, Fact)
            and bool(self.asked.noun)
            and len(claim.label_words) > 1
            and claim.label_words <= named
        )
        return is_spelt_out or (is_listed and is_dealing and not claim.predicate.begins)

    def _covers(self, claim: Claim, verb: VerbFit) -> list[float] | None:
        """How well each word is accounted for, or None if one is not."""
        covers = []
        for word in self.asked.words:
            cover = self._cover(word, claim)
            if word in verb.spent and word not in self.names:
                continue
            if (
                claim.subject.entity.id in self.subject_ids
                and not self.essential
                and word in claim.subject.words
                and word not in claim.told_words
            ):
                continue  # it says who the subject is, which is known
            if is_light(word) and word not in self.names:
                continue
            if (
                claim.is_relation
                and cover == _QUOTED
                and is_animate(word, self.inquiry.scope.ontology)
            ):
                return None  # the role of someone else in the sentence
            if word in self.essential and cover <= _QUOTED and word not in self.optional:
                if not (claim.is_planned and self._was_asked_for(claim)):
                    return None
                cover = _REQUESTED
            if cover > _QUOTED or word not in self.optional or word in self.names:
                covers.append(cover)
        is_anchored = verb.specific or any(covers) or bool(self.wanted and self.wanted.noun)
        is_anchored |= claim.is_planned and self.asked.verb in ("", "be")
        if 0.0 in covers and is_anchored and self._was_asked_for(claim):
            return [cover or _REQUESTED for cover in covers]
        missing = covers.count(0.0)
        if missing == 1 and len(covers) >= 3 and self._may_lack_one(claim):
            return [cover or 0.5 for cover in covers]
        return None if missing else covers

    def _cover(self, word: str, claim: Claim) -> float:
        if word in claim.words or self.aliases.get(word, {word}) <= claim.words:
            return 1.0
        if word in claim.kinds or (word not in self.names and other_names(word) & claim.kinds):
            return 0.96
        if word not in self.names:
            if other_names(word) & claim.words or has_family(word, claim.words):
                return 0.94
            if (
                isinstance(claim.record, Event)
                and (meant := senses(word, ()))
                and meant & told_senses(claim)
            ):
                return 0.9
        return _QUOTED if word in claim.quoted or other_names(word) & claim.quoted else 0.0

    def _was_asked_for(self, claim: Claim) -> bool:
        if not claim.leans_on_context:
            return False
        said = surroundings(claim, self.inquiry)
        around = set(stems(" ".join((said, *kinds(said, self.inquiry.scope.ontology)))))
        around |= self.optional | {other for word in around for other in other_names(word)}
        return all(word in around or self._cover(word, claim) for word in self.asked.words)

    def _may_lack_one(self, claim: Claim) -> bool:
        """A long description may add a detail, unless the claim has another in its place."""
        if any(not self._cover(word, claim) for word in self.names):
            return False
        told = {word for part in claim.parts for word in stems(part.entity.name)}
        return isinstance(claim.record, Event) and told <= set(self.asked.words)

    def _last_resort(self, claim: Claim) -> VerbFit:
        """Where the nouns agree and the verbs are strangers, ask the embedder."""
        record = claim.record
        if isinstance(record, Fact):
            return VerbFit(0.8 if self.any_verb else 0.0)
        if {self.asked.phase, claim.phase} == {"begins", "ends"}:
            return VerbFit(0.0)
        asked = " ".join((self.about.verb, *self.about.words))
        told = " ".join((record.verb, *self.about.words))
        is_alike = self.inquiry.similarity(self.about.verb, record.verb) >= 0.45
        return VerbFit(
            0.7 if is_alike and self.inquiry.similarity(asked, told) >= _PARAPHRASE else 0
        )

    def _names_its_object(self, claim: Claim) -> bool:
        """Whether the question speaks of what the claim is chiefly about."""
        if isinstance(claim.record, Event) and set(stems(claim.record.head)) & set(
            self.asked.words
        ):
            return True
        chief = [part for part in claim.parts if part.role == "object"] or claim.parts
        return not chief or any(map(self._is_given, chief)) or self._is_given(claim.subject)

    def _is_given(self, part: Part) -> bool:
        kinds = {word for kind in part.kinds for word in stems(kind)}
        return any(
            word in part.words or word in kinds or other_names(word) & part.words
            for word in self.asked.words
        )

    def _asks_whereabouts(self, part: Part, claim: Claim, wanted: Wanted) -> bool:
        """ "Where is she?" asks for a home, and "where did I go?" for a trip, with no more said."""
        if wanted.sort != "place" or self.asked.words:
            return False
        if isinstance(claim.record, Event):
            is_place = part.entity.type == "place" or (part.entity.named and part.role == "to")
            return self.asked.verb in stemmed("attending_verbs") and is_place
        return claim.record.predicate in ("lives_in", "based_in")

    def _is_a_visit(self, part: Part, claim: Claim) -> bool:
        """Whatever was done there, one went to it: "hiked Zion", "camped at Arches"."""
        if self.asked.verb == "go" and part.role == "to":
            return True
        is_open = self.asked.verb in ("", "go", "be", "have", "do") and not self.asked.words
        is_dated = isinstance(claim.record, Event) and claim.record.dated
        return is_open and is_dated and not self.inquiry.is_long

    def _is_named(self, part: Part, claim: Claim) -> bool:
        """Whether the question already names an entity, which then cannot be its answer."""
        name = stems(part.entity.name)
        if not part.entity.named:
            return any(
                word in self.asked.words or other_names(word) & set(self.asked.words)
                for word in name[-1:]
            )
        is_whole = set(name) - self.optional <= set(self.asked.words)
        return is_whole or bool(self.names & part.words and len(claim.parts) > 1)

    def _values(self, claim: Claim, wanted: Wanted, anchored: bool) -> list[tuple[Part, float]]:
        fits = []
        for part in claim.parts:
            if self._is_named(part, claim) or part.entity.id == OWNER_ID:
                continue
            if not (anchored or wanted.noun or self._asks_whereabouts(part, claim, wanted)):
                continue
            is_visited = part.entity.named and self._is_a_visit(part, claim)
            fit = fit_value(wanted, part, claim, self.inquiry, guessing=anchored or is_visited)
            if anchored or is_visited or fit > GUESS:
                fits.append((part, fit))
        if wanted.noun and any(part.role == "of" and fit > GUESS + 0.05 for part, fit in fits):
            fits = [pair for pair in fits if pair[0].role != "object"]  # a bunch of tulips
        best = max((fit for _, fit in fits), default=0.0)
        return [(part, fit) for part, fit in fits if fit and fit >= best - 0.02]


def middle(period: Period) -> date:
    """So that the error is at most half of the period."""
    return period.first + timedelta(days=(period.days - 1) // 2)


def _has_no_start(claim: Claim) -> bool:
    return (
        isinstance(claim.record, Fact)
        and claim.record.began is None
        and claim.record.predicate == "owns"
    )


def _has_ended(record: Fact | Event) -> bool:
    return isinstance(record, Event) or record.valid_to is not None
