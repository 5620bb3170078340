"""From the parts of a question to the plans that could answer it, likeliest first."""

from collections.abc import Iterator
from typing import Literal

from graphmem.model.assertion import ASSISTANT, USER
from graphmem.query import plans
from graphmem.query.description import Description, Reference, Timing, Wanted
from graphmem.query.plans.base import BasePlan
from graphmem.query.question.clause import Clause, is_name
from graphmem.query.question.describe import describe
from graphmem.query.question.options import find_options, find_pair, with_antecedent
from graphmem.query.question.parts import Parts

_NEAREST: dict[str, Literal["all", "first", "last"]] = {"after": "first", "before": "last"}
_ORDINALS = {"second": 1, "third": 2, "fourth": 3, "fifth": 4}


def plans_for(parts: Parts) -> Iterator[BasePlan]:
    asks = parts.gap.asks
    if parts.whole.has("contradicting"):
        yield plans.ContradictionPlan(about=parts.about("contradicting", "saying"))
    if parts.whole.has("attitudes") and (parts.whole.has("changing") or asks == "how"):
        yield _attitude(parts)
    if asks == "why":
        yield from _why(parts)
    elif asks == "when":
        yield from _when(parts)
    elif asks == "duration":
        yield from _duration(parts)
    elif asks == "count":
        yield from _count(parts)
    elif ordered := list(_order(parts)):
        yield from ordered
    else:
        yield from _change(parts)
        if asks == "whether":
            yield from _check(parts)
        elif asks == "value":
            yield from _value(parts)
        elif asks == "how" and parts.main.has("relating"):
            yield from _identity(parts)


def _attitude(parts: Parts) -> BasePlan:
    topic = parts.topic("attitudes", "changing")
    return plans.AttitudePlan(topic=topic, speaker=topic.subject.name if topic.subject else USER)


def _why(parts: Parts) -> Iterator[BasePlan]:
    yield plans.WhyPlan(about=parts.about())
    if parts.main.has("deciding"):
        yield plans.WhyPlan(about=parts.about("deciding"))


def _when(parts: Parts) -> Iterator[BasePlan]:
    main = parts.main
    which: Literal["only", "first", "latest", "next"] = "only"
    if main.has("earliest", "latest", "next"):
        which = "first" if main.has("earliest") else "latest" if main.has("latest") else "next"
    if main.has("mentioning") and which != "only":
        keep: Literal["first", "last"] = "last" if which == "latest" else "first"
        yield plans.MentionOrderPlan(options=(parts.topic("mentioning"),), keep=keep)
        return
    bound = parts.gap.wanted.preposition
    edge: Literal["whole", "start", "end"] = "whole"
    if bound in ("since", "from") or main.has("starting"):
        edge = "start"
    elif bound in ("until", "till") or main.without("fillers").has("stopping"):
        edge = "end"
    planned = parts.is_arranged or (parts.tense == "present" and edge == "whole")
    plan = plans.WhenPlan(
        about=parts.about(), which=which, planned=planned, edge=edge, unit=parts.gap.unit
    )
    if main.has("arranging") and planned:
        yield plan.model_copy(update={"about": _arrangement(parts)})
    yield plan


def _arrangement(parts: Parts) -> Description:
    """What was booked or moved is the user's, whoever arranged it."""
    about = parts.about("arranging")
    return about.but(subject=None) if about.subject == Reference(name=ASSISTANT) else about


def _duration(parts: Parts) -> Iterator[BasePlan]:
    unit, rest = parts.gap.unit, parts.gap.rest
    about = parts.about("elapsing", "lasting")
    timing = about.timing
    if parts.main.has("changing") or parts.main.index("move", "moved", "pushed") is not None:
        changed, wanted = parts.asked("changing", "arranging")
        yield plans.ChangePlan(about=changed, wanted=wanted, report="difference")
    if rest.index("between", "apart", "separate", "separated") is not None or about.is_empty:
        if pair := find_pair(rest.without("lasting"), parts.dates):
            yield plans.BetweenPlan(first=pair[0], second=pair[1], unit=unit)
            return
    if rest.index("ago") is not None:
        own = about.but(timing=None)
        if timing and timing.event and timing.relation == "at":
            yield plans.BetweenPlan(first=own, second=timing.event, unit=unit)
        else:
            yield plans.BetweenPlan(first=about, unit=unit)
    elif timing and timing.event:
        own = about.but(timing=None)
        if own.is_empty or (
            own.verb in ("be", "have", "go") and not own.words and not own.names_another
        ):
            yield plans.BetweenPlan(first=timing.event, unit=unit)
            return
        if timing.relation in ("before", "until") and not parts.anchor_comes_first:
            yield plans.DurationPlan(about=own, unit=unit, until=timing.event)
        yield plans.BetweenPlan(first=own, second=with_antecedent(timing.event, own), unit=unit)
    else:
        yield plans.DurationPlan(about=about, unit=unit, ongoing=parts.tense == "perfect")
        if pair := find_pair(rest.without("lasting"), parts.dates):
            yield plans.BetweenPlan(first=pair[0], second=pair[1], unit=unit)


def _count(parts: Parts) -> Iterator[BasePlan]:
    noun = parts.gap.wanted.noun
    about = parts.about("mentioning")
    if len(about.names) == 1 and (parts.main.has("naming") or parts.main.index("know") is not None):
        yield plans.NamesakePlan(name=about.names[0])
    elif counted := [t.text for t in parts.whole[2:4] if is_name(t) and t.text.endswith("s")]:
        yield plans.NamesakePlan(name=counted[0])
    if parts.main.has("changing") and not noun:
        changed, wanted = parts.asked("changing")
        yield plans.ChangePlan(about=changed, wanted=wanted, report="times")
    if noun and about.verb in (
        "",
        "have",
        "get",
        "own",
        "be",
    ):  # a number that was stated: "I have 40 coins"
        counter = Wanted(noun=f"{noun} count", sort="quantity")
        yield from _of_series(parts, about.but(verb=""), counter, listing=False)
    yield plans.CountPlan(
        about=about,
        noun=noun,
        different=parts.whole.has("distinct"),
        current=parts.tense == "present" and not parts.main.has("ever"),
    )


def _order(parts: Parts) -> Iterator[BasePlan]:
    whole = parts.whole
    keep: Literal["all", "first", "last"]
    if whole.has("ranks") and whole.index("or") is not None:
        if options := tuple(find_options(parts.gap.rest, parts.dates, of_people=False)):
            yield plans.LongerPlan(
                options=options, shortest=whole.index("shorter", "shortest") is not None
            )
        return
    if parts.is_ordering:
        keep = "all"
    elif whole.has("earliest", "latest") and whole.index("or", ":") is not None:
        keep = "first" if whole.has("earliest") else "last"
    else:
        return
    clause = parts.gap.rest
    options = tuple(find_options(clause, parts.dates, of_people=parts.gap.wanted.sort == "person"))
    if not options:
        return
    if whole.has("mentioning"):
        yield plans.MentionOrderPlan(options=options, keep=keep)
    else:
        yield plans.OrderPlan(
            options=options, keep=keep, newest_first=whole.has("reverse_ordering")
        )


def _change(parts: Parts) -> Iterator[BasePlan]:
    gap = parts.gap
    by_amount = gap.wanted.sort == "quantity" or parts.main.index("difference") is not None
    if not parts.whole.has("changing") or not (by_amount or gap.asks in ("how", "whether")):
        return
    about, wanted = parts.asked("changing", "comparing")
    report: Literal["values", "difference", "whether"] = "values"
    if by_amount or gap.asks == "whether":
        report = "difference" if by_amount else "whether"
    if report != "whether" or parts.main.index("change", "changed") is not None:
        yield plans.ChangePlan(about=about, wanted=wanted, report=report)


def _check(parts: Parts) -> Iterator[BasePlan]:
    if sameness := parts.main.find("sameness"):
        sides = (parts.main[1 : sameness[0]].split("and") + [parts.main[sameness[1] :]])[:2]
        people = [describe(side).subject for side in sides]
        if len(people) == 2 and people[0] and people[1]:
            yield plans.AliasPlan(who=people[0], other=people[1])
            return
    about = parts.about()
    if parts.whole.index("or") is not None and not parts.either_side:
        yield from _choice(parts)
        return
    is_past = parts.tense != "present" or parts.main.has("ever", "previous")
    plan = plans.CheckPlan(
        about=about,
        tense="past" if is_past and not parts.main.has("still") else "present",
        planned=parts.is_arranged,
        which_side=parts.either_side,
    )
    yield plan
    if parts.main.has("arranging"):
        yield plan.model_copy(update={"about": _arrangement(parts), "planned": True})


def _choice(parts: Parts) -> Iterator[BasePlan]:
    """ "Do I live in Leeds or York?" asks where I live."""
    options = find_options(parts.main, parts.dates, of_people=False)
    if options and all(option.names for option in options) and options[0].verb:
        about = options[0].but(words=(), names=(), timing=parts.timing)
        yield plans.ValuePlan(about=about, past=parts.tense != "present")


def _value(parts: Parts) -> Iterator[BasePlan]:
    about, wanted = parts.asked()
    main = parts.main
    if main.has("other_names") and (who := describe(main.without("other_names")).subject):
        yield plans.AliasPlan(who=who)
    if main.has("intending"):
        intent, gap = parts.asked("intending")
        yield plans.ValuePlan(about=intent, wanted=gap, intended=True)
    if parts.asks_for_events:
        keep: Literal["all", "first", "last"] = "all"
        if main.has("earliest", "latest") and not parts.is_ordering:
            keep = "first" if main.has("earliest") else "last"
        if about.timing and about.timing.event and (main.has("nearest") or not wanted.plural):
            keep = _NEAREST.get(about.timing.relation, keep)
        planned = parts.tense == "present" or parts.is_arranged
        if (
            about.verb == "do"
            and about.timing
            and about.timing.event
            and about.timing.relation in _NEAREST
        ):
            job, pivot = Wanted(noun="job"), about.timing  # "what did I do before I was a nurse?"
            side: Literal["previous", "next"] = "next" if pivot.relation == "after" else "previous"
            yield plans.NeighbourPlan(
                about=about.but(verb="", timing=None),
                wanted=job,
                side=side,
                pivot=pivot,
                strict=True,
            )
        yield plans.HappeningsPlan(
            about=parts.about("happening", "event_nouns").but(verb=""), planned=planned, keep=keep
        )
        return
    yield from _identity(parts)
    yield from _replacement(parts)
    if parts.asks_for_subject:
        yield plans.WhoPlan(
            about=parts.about(), wanted=parts.gap.wanted, past=parts.tense != "present"
        )
    if (
        wanted.noun
        and wanted.plural
        and about.timing
        and about.verb in ("have", "attend", "go", "be")
    ):
        named = about.but(words=(*about.words, *wanted.noun.split()))
        yield plans.HappeningsPlan(about=named, planned=parts.tense == "present", of_a_kind=True)
    yield from _of_series(parts, about, wanted)
    if wanted.noun in ("job", "role", "position"):  # a job is known by its title or its employer
        yield from _of_series(parts, about, wanted.model_copy(update={"noun": "employer"}))
    if wanted.noun and about.subject == Reference(name=ASSISTANT) and not about.words:
        yield from _of_series(parts, about.but(subject=Reference(), verb=""), wanted)
    if wanted.sort == "quantity":
        yield from _as_attribute(parts, about, wanted)


def _identity(parts: Parts) -> Iterator[BasePlan]:
    about, wanted = parts.about("relating"), parts.gap.wanted
    who = about.subject
    if who is None or not about.names_another or about.verb not in ("be", ""):
        return
    if parts.whole.word(0) == "whose":
        yield plans.IdentityPlan(who=who, report="owner")
    elif parts.main.has("relating") or (not about.words and not about.particles):
        asks_kind = wanted.noun == "breed" or (bool(wanted.noun) and parts.whole.has("kind_nouns"))
        if asks_kind or (not wanted.noun and not who.roles and wanted.sort != "place"):
            yield plans.IdentityPlan(who=who, among="" if wanted.noun == "breed" else wanted.noun)


def _replacement(parts: Parts) -> Iterator[BasePlan]:
    """ "Who replaced Odette?" looks forward from her; "who did Barnaby replace?" looks back."""
    span = parts.main.find("replacing")
    if span is None:
        return
    main = parts.main[: parts.main.index("as")]
    before, after = describe(main[: span[0]]), describe(main[span[1] :])
    is_object = not after.is_empty
    if not is_object and not (before.words or before.names_another):
        return
    pivot = Timing(event=after if is_object else before)
    yield plans.NeighbourPlan(
        about=Description(), side="next" if is_object else "previous", pivot=pivot, strict=True
    )


def _as_attribute(parts: Parts, about: Description, wanted: Wanted) -> Iterator[BasePlan]:
    """ "How much rent do I pay?" and "How much is my rent?" both ask for my rent."""
    whole, noun = parts.asked(as_noun=True)
    if noun.noun and (whole, noun) != (about, wanted):
        yield from _of_series(parts, whole, noun)


def _of_series(
    parts: Parts, about: Description, wanted: Wanted, *, listing: bool = True
) -> Iterator[BasePlan]:
    main, timing = parts.main, about.timing
    timeless = about.but(timing=None)
    skip = next((n for word, n in _ORDINALS.items() if parts.is_ordinal(word)), 0)
    listing &= wanted.sort != "quantity"
    if parts.is_ordering or (
        listing and parts.is_listing_all and not main.has("earliest", "latest", "ranks")
    ):
        yield plans.HistoryPlan(
            about=about,
            wanted=wanted,
            newest_first=parts.whole.has("reverse_ordering"),
            repeats=parts.is_ordering,
        )
    elif timing and timing.relation in ("before", "after") and not main.has("earliest"):
        side: Literal["previous", "next"] = "previous" if timing.relation == "before" else "next"
        yield plans.NeighbourPlan(about=timeless, wanted=wanted, side=side, pivot=timing)
    elif main.index("longest", "shortest") is not None:
        longest = main.index("longest") is not None
        yield plans.ExtremePlan(
            about=about, wanted=wanted, end="longest" if longest else "shortest"
        )
    elif parts.is_former:
        yield plans.NeighbourPlan(about=timeless, wanted=wanted)
    elif skip or main.has("earliest", "latest"):
        end: Literal["first", "latest"] = "latest" if main.has("latest") else "first"
        yield plans.ExtremePlan(about=about, wanted=wanted, end=end, skip=skip)
    elif main.has("next"):
        yield plans.NeighbourPlan(about=timeless, wanted=wanted, side="next")
    else:
        leaves_for = about.verb == "leave" and "for" in about.particles
        if (
            wanted.preposition == "from" or leaves_for
        ) and about.words:  # "where did I move to Vienna from"
            pivot = Timing(
                relation="before", event=Description(words=about.words, names=about.names)
            )
            bare = about.but(
                words=(), names=(), particles=(), verb="move" if leaves_for else about.verb
            )
            yield plans.NeighbourPlan(about=bare, wanted=wanted, pivot=pivot, strict=True)
        yield plans.ValuePlan(about=about, wanted=wanted, past=parts.tense != "present")
