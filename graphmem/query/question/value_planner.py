"""The plans for a question that asks for a thing: what, which, who, where."""

from collections.abc import Iterator
from typing import Literal

from graphmem.model.assertion import ASSISTANT
from graphmem.model.ontology import default_ontology
from graphmem.query import plans
from graphmem.query.binding.lexicon import is_animate
from graphmem.query.description import Description, Reference, Timing, Wanted
from graphmem.query.plans.base import BasePlan
from graphmem.query.question.asked import as_attribute, asked
from graphmem.query.question.clause import Clause
from graphmem.query.question.describe import describe
from graphmem.query.question.parts import Parts
from graphmem.resources import words

Side = Literal["previous", "next"]
Keep = Literal["all", "first", "last"]
_SIDES: dict[str, Side] = {"before": "previous", "after": "next"}
_NEAREST: dict[str, Keep] = {"before": "last", "after": "first"}
_ORDINALS = {"second": 1, "third": 2, "fourth": 3, "fifth": 4}


def value_plans(parts: Parts) -> Iterator[BasePlan]:
    about, wanted = asked(parts)
    if parts.main.has("intending"):
        intent, gap = asked(parts, "intending")
        if parts.asks_for_subject:
            yield plans.WhoPlan(about=intent, wanted=gap, intended=True)
        else:
            yield plans.ValuePlan(about=intent, wanted=gap, intended=True)
    if parts.asks_for_events:
        yield from _happenings(parts, about)
        return
    if wanted.noun.endswith(" date") and not about.verb:  # "my retirement date"
        dated = about.but(words=(*about.words, *wanted.noun.split()[:-1]))
        yield plans.WhenPlan(about=dated, planned=parts.tense == "present")
    yield from identity_plans(parts)
    yield from _replacement(parts)
    if parts.asks_for_subject:
        yield from _who(parts, about)
        is_doer = wanted.sort == "person" and not wanted.noun and about.verb not in ("", "be")
        if is_doer and not parts.is_passive:
            return
    if wanted.plural and about.timing and about.verb in ("have", "attend", "go", "be"):
        named = about.but(words=(*about.words, *wanted.noun.split()))
        yield plans.HappeningsPlan(about=named, planned=parts.tense == "present", of_a_kind=True)
    is_job = wanted.noun in ("job", "role", "position")  # known by its title or its employer
    employers = list(series_plans(parts, about, wanted.model_copy(update={"noun": "employer"})))
    for plan in employers if is_job else ():
        if isinstance(plan, plans.NeighbourPlan) and plan.pivot:  # "the job before Norcott"
            yield plan.model_copy(update={"strict": True})
    yield from series_plans(parts, about, wanted)
    yield from employers if is_job else ()
    if wanted.noun and about.subject == Reference(name=ASSISTANT) and not about.words:
        yield from series_plans(parts, about.but(subject=Reference(), verb=""), wanted)
    is_amount = wanted.sort == "quantity" or about.verb in ("pay", "earn", "weigh")
    if is_amount and (attribute := as_attribute(parts)):
        yield from series_plans(parts, *attribute)
    if wanted.noun == "purchase":
        yield from series_plans(parts, about.but(verb="buy"), Wanted(plural=wanted.plural))
    if about.verb == "stay" and (parts.tense != "past" or wanted.noun in ("city", "town")):
        yield from series_plans(parts, about.but(verb="live"), wanted)


def series_plans(parts: Parts, about: Description, wanted: Wanted) -> Iterator[BasePlan]:
    """Which of the values that something has had: all, the one before, the first, the present."""
    main, timing = parts.main, about.timing
    if timing and timing.relation == "until" and not wanted.plural and parts.tense == "past":
        is_by = "til" not in parts.whole.tokens[0].doc.text
        timing = timing.model_copy(update={"relation": "at" if is_by else "before"})
        about = about.but(timing=timing)
    timeless = about.but(timing=None)
    skip = next((n for word, n in _ORDINALS.items() if parts.is_ordinal(word)), 0)
    is_ranked = main.has("earliest", "latest", "ranks")
    if main.has("settling") and not wanted.plural and not is_ranked and timing is None:
        yield plans.ExtremePlan(about=about, wanted=wanted)
    if parts.is_ordering or (parts.is_listing_all and wanted.sort != "quantity" and not is_ranked):
        yield plans.HistoryPlan(
            about=about,
            wanted=wanted,
            newest_first=parts.is_newest_first,
            repeats=parts.is_ordering,
        )
    elif timing and timing.relation == "before" and _is_the_change(timing):
        yield plans.NeighbourPlan(about=timeless, wanted=wanted)
    elif timing and timing.relation in _SIDES and not main.has("earliest"):
        side = _SIDES[timing.relation]
        yield plans.NeighbourPlan(about=timeless, wanted=wanted, side=side, pivot=timing)
    elif main.index("longest") is not None:
        yield plans.ExtremePlan(about=about, wanted=wanted, end="longest")
    elif main.index("shortest") is not None:
        yield plans.ExtremePlan(about=about, wanted=wanted, end="shortest")
    elif parts.is_former:
        yield plans.NeighbourPlan(about=timeless, wanted=wanted)
    elif skip or is_ranked:
        end: Literal["first", "latest"] = "latest" if main.has("latest") else "first"
        yield plans.ExtremePlan(about=about, wanted=wanted, end=end, skip=skip)
    elif main.has("next"):
        yield plans.NeighbourPlan(about=timeless, wanted=wanted, side="next")
    else:
        yield from _by_another_value(parts, about, wanted)
        yield plans.ValuePlan(about=about, wanted=wanted, past=parts.tense != "present")


def _is_the_change(timing: Timing) -> bool:
    """ "Before the increase" and "before it went up" ask for the value before this one."""
    event = timing.event
    said = {event.verb, *event.words} - {"", "go", "be"} if event else set()
    is_own = event is not None and not event.names_another and bool(said or event.particles)
    return is_own and said <= words("questions", "changing") | words("questions", "changes")


def identity_plans(parts: Parts) -> Iterator[BasePlan]:
    main, wanted = parts.main, parts.gap.wanted
    if main.has("other_names") and (who := describe(main.without("other_names")).subject):
        yield plans.AliasPlan(who=who)
    about = parts.about("relating")
    is_whose = parts.whole.index("whose") is not None
    if about.subject is None or not about.names_another or about.verb not in ("be", ""):
        if is_whose:
            yield plans.WhosePlan(about=about)
    elif is_whose:
        yield plans.IdentityPlan(who=about.subject, report="owner")
    elif main.has("relating") or not (about.words or about.particles):
        if wanted.noun == "breed" or (wanted.noun and parts.whole.has("kind_nouns")):
            yield plans.IdentityPlan(who=about.subject, among=wanted.noun.removesuffix("breed"))
        elif not wanted.noun and not about.subject.roles and wanted.sort != "place":
            yield plans.IdentityPlan(who=about.subject)


def _happenings(parts: Parts, about: Description) -> Iterator[BasePlan]:
    main, timing = parts.main, about.timing
    keep: Keep = "all"
    if main.has("earliest", "latest") and not parts.is_ordering:
        keep = "first" if main.has("earliest") else "last"
    if timing and timing.event and timing.relation in _SIDES:
        if main.has("nearest") or not parts.gap.wanted.plural:
            keep = _NEAREST[timing.relation]
        # "What did I do before I was a nurse?" and "what did I have before it?" ask of a history.
        yield plans.NeighbourPlan(
            about=about.but(verb="", timing=None, words=()),
            wanted=Wanted(noun="job" if about.verb == "do" else ""),
            side=_SIDES[timing.relation],
            pivot=timing,
            strict=True,
        )
    yield plans.HappeningsPlan(
        about=parts.about_between("happening", "event_nouns").but(verb=""),
        planned=parts.tense == "present" or parts.is_arranged,
        keep=keep,
    )


def _who(parts: Parts, about: Description) -> Iterator[BasePlan]:
    past = parts.tense != "present"
    keep: Keep = (
        "first" if parts.main.has("earliest") else "last" if parts.main.has("latest") else "all"
    )
    yield plans.WhoPlan(about=parts.about(), wanted=parts.gap.wanted, past=past, keep=keep)
    whom = describe(Clause(tuple(token for token in parts.bare() if token.pos_ != "VERB")))
    subject = whom.subject or (Reference() if parts.main.index("me", "us") is not None else None)
    if subject is None or whom.words or about.verb in ("", "be"):
        return
    # "Who teaches my daughter?" asks for her teacher; "who insures my car?", for my car insurer.
    yield from series_plans(
        parts,
        whom.but(subject=subject, verb="", timing=about.timing),
        Wanted(noun=about.verb, sort="person"),
    )
    if subject.roles:
        owner = Description(
            subject=Reference(name=subject.name, roles=subject.roles[:-1]), timing=about.timing
        )
        yield from series_plans(parts, owner, Wanted(noun=f"{subject.roles[-1]} {about.verb}"))
        if not is_animate(subject.roles[-1], default_ontology()):
            yield from series_plans(parts, owner, Wanted(noun=about.verb, sort="person"))


def _replacement(parts: Parts) -> Iterator[BasePlan]:
    """Who replaced Odette lies after her; whom Barnaby replaced lies before him."""
    span = parts.main.find("replacing")
    if span is None:
        return
    main = parts.main[: parts.main.index("as")]
    before, after = describe(main[: span[0]]), describe(main[span[1] :])
    if not after.is_empty:
        side: Side = "previous" if parts.gap.wanted.preposition == "for" else "next"
        yield plans.NeighbourPlan(
            about=Description(), side=side, pivot=Timing(event=after), strict=True
        )
    elif before.words or before.names_another:
        yield plans.NeighbourPlan(about=Description(), pivot=Timing(event=before), strict=True)


def _by_another_value(parts: Parts, about: Description, wanted: Wanted) -> Iterator[BasePlan]:
    """As in "where did I move to Vienna from?" and "where did I work between Acme and Initech?"."""
    bare = about.but(words=(), names=(), particles=())
    leaves_for = about.verb == "leave" and "for" in about.particles
    if (wanted.preposition == "from" or leaves_for) and about.words:
        pivot = Timing(event=Description(words=about.words, names=about.names))
        bare = bare.but(verb="" if wanted.noun else "move") if leaves_for else bare
        yield plans.NeighbourPlan(about=bare, wanted=wanted, pivot=pivot, strict=True)
    elif (start := parts.main.index("between")) is not None:
        for first in parts.main[start + 1 :].split("and")[:1]:
            pivot = Timing(event=describe(first))
            yield plans.NeighbourPlan(about=bare, wanted=wanted, side="next", pivot=pivot)
