"""How well a description's verb fits a fact's predicate or an event's verb."""

from functools import lru_cache
from typing import NamedTuple

from graphmem.model.assertion import Phase
from graphmem.model.graph import Event
from graphmem.query.binding.claims import Claim
from graphmem.query.binding.lexicon import (
    PARTICLES,
    action,
    has_family,
    is_light,
    phase_of,
    same_family,
    senses,
    stemmed,
    stems,
)
from graphmem.resources import words


class Asked(NamedTuple):
    """A description, as stems."""

    verb: str
    particles: frozenset[str]
    words: tuple[str, ...]
    noun: str = ""  # that of the gap
    names: frozenset[str] = frozenset()  # those of the words that are in a name
    is_object: bool = False  # whether the gap is the verb's own object: "what do I study?"

    @property
    def is_bare(self) -> bool:
        return not self.noun and len({self.verb, *self.words} - stemmed("light_verbs") - {""}) == 1

    @property
    def beside(self) -> frozenset[str]:
        return self.particles.union(self.words)

    @property
    def actions(self) -> tuple[str, ...]:
        """After a light verb, a noun may name the action: "when was the move"."""
        nouns = (word for word in self.words if word not in self.names)
        return (*nouns, self.verb) if is_light(self.verb) else (self.verb,)

    @property
    def phase(self) -> Phase | None:
        return next(filter(None, (phase_of(verb, self.beside) for verb in self.actions)), None)


class VerbFit(NamedTuple):
    score: float
    specific: bool = False  # whether the verb alone picks the claim out
    phase: Phase = "holds"
    spent: frozenset[str] = frozenset()  # the words that it accounts for


class _Trigger(NamedTuple):
    light: str
    content: frozenset[str]
    prepositions: frozenset[str]


NO_FIT = VerbFit(0.0)


def fit_verb(asked: Asked, claim: Claim) -> VerbFit:
    if isinstance(claim.record, Event):
        return _fit_event(asked, claim, claim.record)
    predicate = claim.predicate
    triggers: dict[Phase, tuple[str, ...]] = {
        "holds": predicate.holds or (claim.record.predicate.replace("_", " "),),
        "begins": predicate.begins,
        "ends": predicate.ends,
    }
    fits = [
        fit._replace(phase=phase)
        for phase, phrases in triggers.items()
        for phrase in phrases
        if (fit := _fit_trigger(asked, _trigger(phrase))).score
    ]
    best = max(fits, key=lambda fit: (fit.specific, fit.score, len(fit.spent)), default=NO_FIT)
    if (
        best.specific
        and best.phase != "holds"
        and asked.is_bare
        and not _is_first_meaning(asked, claim)
    ):
        return best._replace(score=0.6)
    if asked.verb in best.spent and (best.specific or best.phase != "holds"):
        return best
    if phase := asked.phase:  # "stop playing squash", "the start of my membership"
        spent = best.spent | {verb for verb in asked.actions if phase_of(verb, asked.beside)}
        if best.phase != "holds" and is_light(asked.verb):
            phase = best.phase
        return VerbFit(0.92, best.specific, phase, spent)
    if is_light(asked.verb) or asked.verb in stemmed("having_verbs"):
        return best if best.score > 0.9 else best._replace(score=0.9)
    if asked.verb in claim.words:
        return VerbFit(0.85, asked.verb in claim.told_words, spent=best.spent)
    return VerbFit(0.7) if asked.verb in claim.quoted else NO_FIT


def _is_first_meaning(asked: Asked, claim: Claim) -> bool:
    """With nothing more said, "move" means what the ontology first lists it for: a new home."""
    for predicate in claim.ontology.predicates.values():
        phrases = (*predicate.begins, *predicate.ends)
        if any(_fit_trigger(asked, _trigger(phrase)).specific for phrase in phrases):
            return predicate is claim.predicate
    return True


@lru_cache(maxsize=4096)
def _trigger(phrase: str) -> _Trigger:
    parts = phrase.split()
    prepositions = {word for word in parts[1:] if word in words("binding", "prepositions")}
    lead, *rest = stems(" ".join(word for word in parts if word not in prepositions)) or [""]
    lead = {"has": "have", "is": "be"}.get(lead, lead)
    if is_light(lead):
        return _Trigger(lead, frozenset(rest), frozenset(prepositions))
    return _Trigger("", frozenset((lead, *rest)), frozenset(prepositions))


@lru_cache(maxsize=2048)
def _fit_trigger(asked: Asked, trigger: _Trigger) -> VerbFit:
    governs = trigger.prepositions <= asked.particles
    if not trigger.content:
        if trigger.light != asked.verb or not governs:
            return NO_FIT
        return VerbFit(0.95, spent=frozenset([asked.verb]))
    if trigger.light not in ("", "be", asked.verb) and asked.verb not in trigger.content:
        return NO_FIT
    said = asked.beside | {asked.verb}
    score, spent = 1.0, {trigger.light} | (trigger.content & said)
    if not trigger.content <= said:
        lead = next(iter(trigger.content - PARTICLES), "")
        if trigger.light or len(trigger.content - PARTICLES) != 1:
            return NO_FIT
        meant = senses(lead, trigger.content)
        synonyms = [
            verb
            for verb in asked.actions
            if not is_light(verb)
            and (meant & senses(verb, asked.beside) or same_family(verb, lead))
        ]
        if not synonyms:
            return NO_FIT
        score, spent = 0.9, {synonyms[0]}
    if not governs:
        score *= 0.88 if asked.is_object or asked.particles - PARTICLES else 0.98
    return VerbFit(score, True, spent=frozenset(spent))


def _fit_event(asked: Asked, claim: Claim, event: Event) -> VerbFit:
    told = action(event.verb)
    beside = told.extra | claim.label_words
    meant = senses(told.stem, beside)
    if event.until and asked.phase and asked.verb not in stemmed("light_verbs") - {"get", "come"}:
        is_edge = asked.phase == "ends" or asked.verb in stemmed("edges")
        if is_edge and asked.verb != told.stem:  # "get back" from a stay that has both its dates
            return VerbFit(0.9, phase=asked.phase)
    for verb in asked.actions:
        if not verb or (is_light(verb) and verb != asked.verb):
            continue
        specific, spent = not is_light(verb), frozenset([verb])
        if verb == told.stem or same_family(verb, told.stem):
            same = told.extra & PARTICLES == asked.particles & PARTICLES
            shared = meant & senses(verb, asked.beside) or not meant
            return VerbFit(1.0 if same else 0.9 if shared else 0.7, specific, spent=spent)
        if meant & senses(verb, asked.beside):
            is_vague = is_light(told.stem) and not told.extra  # "go up" says more than "go"
            return VerbFit(0.9, specific and not is_vague, spent=spent)
    if (
        event.verb
        in ("skip", "miss", "cancel", "call off", "chicken out", "back out", "pull out", "decide")
        and not asked.phase
    ):
        return NO_FIT  # to call a thing off is not to have it
    if not is_light(asked.verb) and _named_by_noun(asked, claim):
        return VerbFit(0.88, True)
    is_arranging = meant & senses("book", ()) or (
        claim.is_the_assistants and told.stem in ("make", "get") and claim.is_actual
    )
    if is_arranging and (is_light(asked.verb) or asked.verb in stemmed("attending_verbs")):
        return VerbFit(
            0.86 if asked.verb in ("get", "make", "use") else 0.66
        )  # a booking is no flight
    if asked.verb in ("", "be", "happen", "occur"):
        return VerbFit(0.95 if told.stem in stemmed("attending_verbs") else 0.88)
    if {asked.verb, told.stem} <= stemmed("attending_verbs"):
        return VerbFit(0.86)
    phases = {asked.phase, phase_of(told.stem, beside)}
    if phases == {"begins", "ends"}:
        return NO_FIT
    if is_light(asked.verb):
        is_one_more = "anoth" in claim.label_words  # "came back to another parking ticket"
        is_pro_verb = asked.verb == "do" and any(
            part.role == "object" and part.entity.named for part in claim.parts
        )  # "did I do Snowdon first?"
        return VerbFit(0.86 if is_light(told.stem) or is_one_more or is_pro_verb else 0.7)
    if None not in phases:
        return VerbFit(0.8)
    if (
        told.stem in stemmed("undergoing_verbs") | stemmed("light_verbs")
        and "event" in claim.kinds
        and asked.verb in stemmed("undergoing_verbs")
    ):
        return VerbFit(0.84)  # "another marathon yesterday" was run
    return VerbFit(0.7) if asked.verb in claim.quoted else NO_FIT


def told_senses(claim: Claim) -> frozenset[int]:
    """What an event's verb and head can mean. After a light verb, any word may name the act."""
    event = claim.record
    if not isinstance(event, Event):
        return frozenset()
    verb = action(event.verb).stem
    named = claim.label_words if is_light(verb) else {verb, *stems(event.head)}
    found = (
        senses(w, claim.label_words) - (senses(w, ()) if is_light(w) else set()) for w in named
    )
    return frozenset().union(*found)


def _named_by_noun(asked: Asked, claim: Claim) -> bool:
    """ "Visit Naples" is told as "my trip to Naples", and "sprain" as "had a sprain"."""
    if asked.verb in claim.label_words or has_family(asked.verb, claim.told_words):
        return True
    return bool(told_senses(claim) & senses(asked.verb, asked.beside))
