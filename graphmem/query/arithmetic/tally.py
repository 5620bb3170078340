"""Counting distinct things and occasions that were each told in passing."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from graphmem.language.lexicon import senses, stemmed
from graphmem.language.terms import stem, terms
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period
from graphmem.query.arithmetic.asking import Asking
from graphmem.query.arithmetic.cues import listed, says, stems
from graphmem.query.arithmetic.figures import kind_terms, presence
from graphmem.query.arithmetic.mentions import (
    Kind,
    Mention,
    date_near,
    grouped,
    mention_at,
    mentions_in,
)
from graphmem.query.arithmetic.statements import (
    FIRST_PERSON,
    Statement,
    has_happened,
    is_fact,
    is_owned,
    is_person,
    statements,
    subject_of,
    verb_of,
)
from graphmem.query.wording import series
from graphmem.resources import data

if TYPE_CHECKING:
    from spacy.tokens import Token

MOST_PARSED = 60  # sentences
_WEEKDAY = re.compile(
    rf"\b(every |my |each )?({'|'.join(day[0] for day in data('dates')['weekdays'])})(s)?\b", re.I
)


def tally(asking: Asking) -> Answer | None:
    """ "How many weddings have I been to?", "How many times did I bake?"."""
    measure = asking.measure
    if not asking.counts or measure is None or not re.search(r"\b(?:I|my|we|our)\b", asking.rest):
        return None
    if says("weekly", asking.text):
        return _weekly(asking)
    if measure.is_unit or says("intervals", asking.topic) or says("comparatives", asking.topic):
        return None
    *modifiers, head = asking.named
    verbs = asked_verbs(asking.doc[head.i + 1 :])
    kind = Kind(
        head.lemma_.lower(), frozenset(t for m in modifiers for t in terms(m.text)), asking.scope
    )
    said = statements(asking.topic, asking.scope)
    if kind.noun == "time":
        groups = _doings(said, verbs, asking)
    else:
        groups = things(said, kind, verbs, _conditions(asking, verbs))
    groups = [group for group in groups if is_in_period(group, asking)]
    counts = [max(mention.number or 0 for mention in group) for group in groups]
    # Two numbers of the very same things are a running total, and no two groups.
    if (
        len(groups) < 2
        or sum(n > 1 and not g[0].sort for n, g in zip(counts, groups, strict=True)) > 1
    ):
        return None
    answer = _counted(int(sum(counts)), [g[0].label for g in groups], [g[0] for g in groups])
    if kind.noun != "time" and (other := next(_unplaced(said, groups, kind, verbs), None)):
        text = f"At least {answer.text[:-1]}. Whether {other.text!r} is one more is not clear."
        return Answer(known=False, text=text, evidence=answer.evidence, plan=answer.plan)
    return answer


def _unplaced(
    said: list[Statement], groups: list[list[Mention]], kind: Kind, verbs: list[str]
) -> Iterator["Token"]:
    """Things of no known kind that were treated like the counted ones, in talk of those."""
    counted = [mention.statement for group in groups for mention in group]
    known = {t for group in groups for m in group for t in (*m.names, *m.words, m.sort)}
    for statement in said[:MOST_PARSED]:
        is_told = any(presence(stem(verb), statement.terms) for verb in verbs)
        if not is_told or statement in counted or not kind.may_be_in(statement.passage.text):
            continue
        for token in statement.doc:
            is_new = token.dep_ == "dobj" and any(c.lower_ in ("a", "an") for c in token.lefts)
            is_strange = len(kind.scope.ontology.kinds_of(token.lemma_)) == 1
            if is_new and is_strange and known.isdisjoint(terms(token.text)):
                verb = token.head
                is_past = verb.tag_ in ("VBD", "VBN")
                if is_past and means(verb, verbs) and has_happened(verb) and _is_own(verb):
                    yield token


def asked_verbs(tokens: "Iterable[Token]") -> list[str]:
    found = [
        token.lemma_.lower()
        for token in tokens
        if token.pos_ == "VERB" and token.dep_ not in ("amod", "aux", "compound")
    ]
    return [verb for verb in found if verb != "do"] or ["have"]


def _conditions(asking: Asking, verbs: list[str]) -> set[str]:
    """The question's other words, of which a counted thing's passage must hold some."""
    used = {t for word in (*(token.text for token in asking.named), *verbs) for t in terms(word)}
    return (
        set(terms(asking.topic))
        - used
        - stems("framing")
        - stems("containers")
        - stems("undistinctive")
    )


def things(
    said: list[Statement], kind: Kind, verbs: list[str], conditions: set[str]
) -> list[list[Mention]]:
    """The mentions of each thing of a kind that the speaker did one of the verbs to."""
    likely = [statement for statement in said if kind.may_be_in(statement.text)][:MOST_PARSED]
    mentions = [
        mention
        for statement in likely
        for mention in mentions_in(statement, kind)
        if mention.number and not statement.is_quoted(mention.token.idx)
        if not statement.is_withdrawn(kind.scope)
    ]
    holds = any(listed("holding", verb) or verb == "have" for verb in verbs)
    holds = holds and not kind.is_occasion
    kept = []
    for group in grouped(mentions, kind):
        group.sort(key=lambda mention: mention.statement.order)
        fitting = [m for m in group if (_is_held(m, kind) if holds else _is_done(m, verbs, kind))]
        undone = _is_given_up if holds else _is_called_off
        is_particular = any(
            m.sort or m.names or m.period or m.is_new or holds or _has_modifier(m) for m in fitting
        )
        if is_particular and not undone(group[-1]) and _meets(group, kind, conditions):
            kept.append(fitting)
    return sorted(kept, key=lambda group: group[0].statement.order)


def _has_modifier(mention: Mention) -> bool:
    return any(child.dep_ == "compound" for child in mention.token.lefts)


def _meets(group: list[Mention], kind: Kind, conditions: set[str]) -> bool:
    text = " ".join(mention.statement.passage.text for mention in group)
    held = {*terms(text), *kind_terms(text, kind.scope)}
    is_narrowed = not kind.modifiers or any(mention.sort for mention in group)
    is_narrowed = is_narrowed or any(presence(term, held) for term in kind.modifiers)
    return is_narrowed and (not conditions or any(presence(term, held) for term in conditions))


def _verbs_on(mention: Mention) -> Iterator["Token"]:
    """The verbs that are told of a thing: its clause's, a relative clause's, and one on "it"."""
    token = mention.token
    if (verb := verb_of(token)) is not None:
        yield verb
    for noun in (token, *(child for child in token.children if child.dep_ == "appos")):
        yield from (child for child in noun.children if child.dep_ in ("relcl", "acl"))


def _is_own(verb: "Token") -> bool:
    subject = subject_of(verb)
    doers = [subject, *subject.conjuncts] if subject is not None else []
    return not doers or any(doer.lower_ in FIRST_PERSON for doer in doers)


def _is_object(mention: Mention, verb: "Token") -> bool:
    """Not so in "I bought a case for the guitar"."""
    path = [t for t in mention.token.ancestors if verb.is_ancestor(t)]
    return all(
        t.dep_ in ("dobj", "conj", "appos", "pobj", "attr") if t.pos_ != "ADP" else t.lower_ == "of"
        for t in path
    ) or not any(child.dep_ == "dobj" for child in verb.children)


def _is_held(mention: Mention, kind: Kind) -> bool:
    token = mention.token
    if token.head.lower_ == "with" and "relative" in kind.scope.ontology.kinds_of(token.lemma_):
        verb = verb_of(token)  # "I grew up with three sisters"
        return verb is not None and _is_own(verb) and has_happened(verb)
    if any(is_owned(t) for t in (token, *([token.head] if token.dep_ == "appos" else []))):
        return is_fact(token)
    return any(
        (
            listed("holding", verb.lemma_)
            or listed("acquiring", verb.lemma_)
            or verb.lemma_ == "have"
        )
        and _is_object(mention, verb)
        and has_happened(verb)
        and (
            _is_own(verb)
            or (
                is_owned(subject_of(verb) or verb)
                and not is_person(subject_of(verb) or verb, kind.scope)
            )
        )
        for verb in _verbs_on(mention)
    )


def _is_done(mention: Mention, verbs: list[str], kind: Kind) -> bool:
    attends = any(stem(verb) in stemmed("attending_verbs") for verb in verbs)
    for verb in _verbs_on(mention):
        if not has_happened(verb):
            continue
        if _is_own(verb) and _is_object(mention, verb) and means(verb, verbs):
            return True
        if listed("making", verb.lemma_) and "work" in verbs and _is_own(verb):
            return True
        if attends and _was_there(mention, verb, kind):
            return True
    return False


def _was_there(mention: Mention, verb: "Token", kind: Kind) -> bool:
    """People tell of having been somewhere in many ways: "I got back from", "it was lovely"."""
    token, said = mention.token, mention.statement.passage.said_at.date()
    if mention.period and mention.period.first > said:
        return False
    if listed("missing", verb.lemma_):
        return False
    if not kind.is_occasion and "person" in kind.scope.ontology.kinds_of(kind.noun):
        return is_owned(token) or bool(mention.names) or _is_own(verb)
    is_past = verb.tag_ in ("VBD", "VBN")
    if token.dep_ == "nsubj":
        return is_past and kind.is_occasion
    there = token.head.lower_ in ("at", "from", "in", "to", "during", "on")
    there = there or verb.doc[verb.i + 1 : verb.i + 3].text == "back from"
    attends = stem(verb.lemma_) in stemmed("attending_verbs") and _is_object(mention, verb)
    return is_past and _is_own(verb) and (there or attends)


def means(verb: "Token", verbs: list[str]) -> bool:
    told = stem(verb.lemma_.lower())
    beside = [stem(child.lower_) for child in verb.children if child.dep_ in ("prt", "prep")]
    return any(
        told == stem(asked) or not senses(told, beside).isdisjoint(senses(stem(asked), ()))
        for asked in verbs
    )


def _is_given_up(mention: Mention) -> bool:
    return any(
        says("giving_up", verb.doc[verb.i : mention.token.i + 4].text or verb.text)
        and has_happened(verb)
        for verb in _verbs_on(mention)
    )


def _is_called_off(mention: Mention) -> bool:
    return says("called_off", mention.statement.text)


def _doings(said: list[Statement], verbs: list[str], asking: Asking) -> list[list[Mention]]:
    """For "how many times": the occasions on which the speaker did something."""
    kind, conditions = Kind("occasion", frozenset(), asking.scope), _conditions(asking, verbs)
    wanted = {stem(verb) for verb in verbs[:1]}
    mentions = []
    for statement in [s for s in said if any(presence(v, s.terms) for v in wanted)][:MOST_PARSED]:
        held = {*statement.terms, *kind_terms(statement.text, asking.scope)}
        if not all(presence(term, held) for term in conditions):
            continue
        for verb in statement.doc:
            is_done = verb.tag_ in ("VBD", "VBN") and means(verb, verbs[:1]) and has_happened(verb)
            if not is_done or not _is_own(verb) or statement.is_quoted(verb.idx):
                continue
            objects = (t for t in verb.subtree if t.dep_ in ("dobj", "pobj") and t.i > verb.i)
            thing = next(objects, None)
            if thing is not None and not statement.is_withdrawn(asking.scope):
                mention = mention_at(statement, thing, kind)
                mention.period = date_near(statement, verb)
                told = (
                    asking.measure.find(statement.text, statement.passage) if asking.measure else []
                )
                mention.number = told[0].value.number if told else 1
                mentions.append(mention)
    return grouped(mentions, kind)


def is_in_period(group: list[Mention], asking: Asking) -> bool:
    if stated := [mention.period for mention in group if mention.period]:
        return any(asking.is_in_period(period, stated=True) for period in stated)
    return asking.is_in_period(Period.day_of(group[0].statement.passage.said_at), stated=False)


def _weekly(asking: Asking) -> Answer | None:
    """How many days of the week have a standing class, practice or the like."""
    nouns = [t for t in asking.doc if t.tag_ == "NNS" and t.lemma_ not in ("day", "time")]
    if not nouns or (asking.measure and asking.measure.is_unit and not asking.measure.days):
        return None
    modifiers = frozenset(
        t for word in nouns[0].lefts if word.dep_ == "compound" for t in terms(word.text)
    )
    kind = Kind(nouns[0].lemma_.lower(), modifiers, asking.scope)
    days: dict[str, Mention] = {}
    said = statements(f"{asking.topic} every week", asking.scope)
    for statement in sorted(said, key=lambda each: each.order):
        named = list(_WEEKDAY.finditer(statement.text))
        if not any(day[1] or day[3] for day in named) or not kind.may_be_in(statement.text):
            continue
        if says("changing", statement.text) or statement.is_withdrawn(asking.scope):
            return None  # which days still hold is more than a tally can tell
        for mention in mentions_in(statement, kind):
            verb = verb_of(mention.token)
            if is_fact(mention.token) and (
                is_owned(mention.token) or verb is None or _is_own(verb)
            ):
                days.update({day[2].title(): mention for day in named})
    if len(days) < 2:
        return None
    answer = _counted(len(days), list(days), list(days.values()))
    answer.days = len(days) if asking.measure and asking.measure.days else None
    return answer


def _counted(total: int, labels: list[str], mentions: list[Mention]) -> Answer:
    steps = [f"take {m.label!r} from {m.statement.text!r}" for m in mentions]
    return Answer(
        known=True,
        text=f"{total}: {series(labels)}.",
        values=[str(total)],
        count=total,
        evidence=list(dict.fromkeys(mention.statement.evidence for mention in mentions)),
        plan=Plan(kind="tally", steps=[*steps, "count each once"]),
    )
