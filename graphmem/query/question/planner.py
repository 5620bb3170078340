"""From the parts of a question to the plans that could answer it, likeliest first."""

from collections.abc import Iterator
from typing import Literal

from graphmem.model.assertion import ASSISTANT, USER
from graphmem.query import plans
from graphmem.query.description import Description, Reference, Wanted
from graphmem.query.plans.base import BasePlan
from graphmem.query.question.asked import asked
from graphmem.query.question.clause import is_name
from graphmem.query.question.describe import describe
from graphmem.query.question.gap import Gap
from graphmem.query.question.options import described, find_options, find_pair, with_antecedent
from graphmem.query.question.parts import Parts
from graphmem.query.question.value_planner import identity_plans, series_plans, value_plans
from graphmem.resources import words


def plans_for(parts: Parts) -> Iterator[BasePlan]:
    asks = parts.gap.asks
    if parts.whole.has("contradicting"):
        yield plans.ContradictionPlan(about=parts.about("contradicting", "saying"))
    if parts.whole.has("attitudes") and parts.whole.has("changing", "ever"):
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
            yield from value_plans(parts)
        elif asks == "how" and parts.main.has("relating"):
            yield from identity_plans(parts)


def listing_plans(gap: Gap) -> Iterator[BasePlan]:
    """ "Which allergies should I put on the form?" asks for mine. "Which pets" asks for advice."""
    is_mine = gap.rest.word(1) == "i" and gap.rest.word(2) in words("questions", "declaring")
    if gap.asks == "value" and gap.wanted.plural and is_mine:
        yield plans.ValuePlan(
            about=Description(subject=Reference()), wanted=Wanted(noun=gap.wanted.noun, plural=True)
        )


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
    is_ahead = parts.tense == "present" and edge == "whole" and which in ("only", "next")
    planned = parts.is_arranged or is_ahead
    about = parts.about()
    planned |= about.subject == Reference(name=ASSISTANT) and "for" in about.particles
    plan = plans.WhenPlan(about=about, which=which, planned=planned, edge=edge, unit=parts.gap.unit)
    if planned and (main.has("arranging", "expecting") or about.verb in ("get", "give")):
        yield plan.model_copy(update={"about": _arrangement(parts)})
    yield plan
    if about.subject == Reference(name=ASSISTANT) and main.word(len(main) - 2) == "you":
        # "When was the flight you booked?" asks of the flight.
        yield plan.model_copy(update={"about": _arrangement(parts), "planned": True})


def _arrangement(parts: Parts) -> Description:
    """What was booked or moved is the user's, whoever arranged it."""
    about = parts.about("arranging", "expecting")
    about = about.but(verb="") if about.verb in ("get", "give") else about
    return about.but(subject=None) if about.subject == Reference(name=ASSISTANT) else about


def _duration(parts: Parts) -> Iterator[BasePlan]:
    unit, rest = parts.gap.unit, parts.gap.rest
    about = parts.about("elapsing", "lasting")
    timing = about.timing
    is_moved = parts.main.index("move", "moved", "pushed") is not None
    if parts.main.has("changing") or (is_moved and rest.index("between") is None):
        changed, wanted = asked(parts, "changing", "arranging")
        yield plans.ChangePlan(about=changed, wanted=wanted, report="difference")
    if (abstaining := parts.main.find("abstaining")) and parts.tense == "perfect":
        given_up = describe(parts.main[abstaining[1] :]).but(subject=about.subject)
        for verb in ("quit", "have"):  # since it was given up, or else since the last one
            yield plans.BetweenPlan(first=given_up.but(verb=verb), unit=unit)
    if (rest.index("between", "apart", "separate", "separated") is not None or about.is_empty) and (
        pair := find_pair(rest.without("lasting"), parts.dates)
    ):
        yield plans.BetweenPlan(first=pair[0], second=pair[1], unit=unit)
        return
    if (than := rest.index("than")) is not None and timing is None:
        first, second = (
            described(side, parts.dates, None) for side in (rest[:than], rest[than + 1 :])
        )
        yield plans.BetweenPlan(first=first, second=second, unit=unit)
    elif rest.index("ago") is not None:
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
    about = parts.about_between("mentioning")
    about = about.but(verb="do") if about.verb == "manage" and parts.tense != "present" else about
    if len(about.names) == 1 and (parts.main.has("naming") or parts.main.index("know") is not None):
        yield plans.NamesakePlan(name=about.names[0])
    elif counted := [t.text for t in parts.whole[2:4] if is_name(t) and t.text.endswith("s")]:
        yield plans.NamesakePlan(name=counted[0])
    if " " in noun and noun.endswith((" change", " switch")):  # "how many job changes"
        held = Wanted(noun=noun.rpartition(" ")[0])
        yield plans.ChangePlan(about=about.but(verb=""), wanted=held, report="times")
    if parts.main.has("changing") and not noun:
        changed, wanted = asked(parts, "changing")
        yield plans.ChangePlan(about=changed, wanted=wanted, report="times")
    if noun and about.verb in (
        "",
        "have",
        "get",
        "own",
        "be",
    ):  # a number that was stated: "I have 40 coins"
        counter = Wanted(noun=f"{noun} count", sort="quantity")
        yield from series_plans(parts, about.but(verb=""), counter)
    is_unowned = about.subject is None and not about.words and about.verb in ("", "be")
    yield plans.CountPlan(
        about=about.but(subject=Reference()) if is_unowned else about,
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
        keep = parts.end_asked_for
    else:
        return
    clause = parts.gap.rest
    options = tuple(find_options(clause, parts.dates, of_people=parts.gap.wanted.sort == "person"))
    if not options:
        return
    if whole.has("mentioning"):
        yield plans.MentionOrderPlan(options=options, keep=keep)
    else:
        yield plans.OrderPlan(options=options, keep=keep, newest_first=parts.is_newest_first)


def _change(parts: Parts) -> Iterator[BasePlan]:
    gap = parts.gap
    by_amount = gap.wanted.sort == "quantity" or parts.main.index("difference") is not None
    if not parts.whole.has("changing") or not (by_amount or gap.asks in ("how", "whether")):
        return
    about, wanted = asked(parts, "changing", "comparing")
    report: Literal["values", "difference", "whether"] = "values"
    if by_amount or gap.asks == "whether":
        report = "difference" if by_amount else "whether"
    if report != "whether" or parts.main.index("change", "changed") is not None:
        yield plans.ChangePlan(about=about, wanted=wanted, report=report)


def _check(parts: Parts) -> Iterator[BasePlan]:
    if sameness := parts.main.find("sameness"):
        sides = ([*parts.main[1 : sameness[0]].split("and"), parts.main[sameness[1] :]])[:2]
        people = [describe(side).subject for side in sides]
        if len(people) == 2 and people[0] and people[1]:
            yield plans.AliasPlan(who=people[0], other=people[1])
            return
    yield from _mentioned_sooner(parts)
    if parts.whole.index("or") is not None and not parts.either_side:
        yield from _choice(parts)
        return
    about = _as_having(parts.about(), parts)
    is_past = parts.tense != "present" or parts.main.has("ever", "previous")
    plan = plans.CheckPlan(
        about=about,
        tense="past" if is_past and not parts.main.has("still") else "present",
        planned=parts.is_arranged,
        negated=parts.main.has("negating"),
        which_side=parts.either_side,
    )
    arranged = plan.model_copy(update={"about": _arrangement(parts), "planned": True})
    is_kept = parts.main.has("keeping") and about.timing is not None
    is_kept = is_kept and about.subject != Reference()
    yield from [arranged, plan] if is_kept else [plan]
    if parts.main.has("arranging") and not (is_kept or about.verb in ("leave", "happen")):
        yield arranged
    mine = parts.main.index("my", "our")
    if mine and about.verb == "be" and about.names_another and not is_past:
        holder = describe(parts.bare()[mine:]).subject  # "is Alex my trainer?"
        if about.subject and not about.subject.roles and holder and holder.roles:
            yield plans.AliasPlan(who=about.subject, other=holder)


def _mentioned_sooner(parts: Parts) -> Iterator[BasePlan]:
    timing = parts.timing
    is_compared = timing is not None and timing.relation in ("before", "after")
    if timing and timing.event and is_compared and parts.main.has("mentioning"):
        yield plans.MentionOrderPlan(
            options=(parts.about("mentioning").but(timing=None), timing.event),
            keep="first" if timing.relation == "before" else "last",
            confirms=not parts.either_side,
        )


def _as_having(about: Description, parts: Parts) -> Description:
    """ "Is Bandit one of my pets?" asks whether I have him."""
    subject = about.subject
    if subject is None or subject.roles or not about.names_another or about.verb != "be":
        return about
    is_placed = {"with", "in", "at", "to", "for"} & set(about.particles)
    if about.names or is_placed or not (about.words and parts.main.index("my", "our")):
        return about
    said = (*subject.name.lower().split(), *about.words)
    return about.but(
        subject=Reference(), verb="have", particles=(), names=(subject.name,), words=said
    )


def _choice(parts: Parts) -> Iterator[BasePlan]:
    """ "Do I live in Leeds or York?" asks where I live."""
    options = find_options(parts.main, parts.dates, of_people=False)
    if options and all(option.names for option in options) and options[0].verb:
        about = options[0].but(words=(), names=(), timing=parts.timing)
        yield plans.ValuePlan(about=about, past=parts.tense != "present")
