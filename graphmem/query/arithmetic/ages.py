"""How old someone is, was or will be, and how ages compare."""

import re
from collections.abc import Iterator

from graphmem.language.terms import stem, terms
from graphmem.model.results import Answer
from graphmem.query.algebra.findings import middle
from graphmem.query.arithmetic.asking import Asking, measure_of
from graphmem.query.arithmetic.calendar import date_of
from graphmem.query.arithmetic.cues import says
from graphmem.query.arithmetic.figures import Figure, Stated, figures, kind_terms, presence
from graphmem.query.arithmetic.quantities import NUMBER, Quantity, value_of
from graphmem.query.arithmetic.statements import (
    Statement,
    is_fact,
    statements,
    subject_of,
    verb_of,
)
from graphmem.query.arithmetic.tellings import Amount, answer_of, worked_out
from graphmem.query.scope import Scope

OLDEST = 120
_YEARS = measure_of("year")
_ME = "i"
_AGE = re.compile(
    rf"(?:\b(?:am|is|turned|aged?)|'m|'s) (?:now |just |only |already |currently |still )?"
    rf"(?P<told>{NUMBER})(?= years? old| now| and| but| so| this| last| on| in [A-Z]|[,.!;]| -|$)|"
    rf"(?P<worn>{NUMBER})[ -]years?[ -]old|(?P<birthday>\d+)(?:st|nd|rd|th) birthday"
)
_WHEN = re.compile(r"^(?:was|were|will) (?P<who>.+?)(?: be)? when (?P<event>.+)")
_GAP = re.compile(r"(?:older|younger) (?:is|am|are) (?P<who>.+?) than (?P<other>.+)")
_AGE_THEN = re.compile(
    rf"(?:at (?:the )?age (?:of )?|when I was |(?:on|for) my (?=\d+\w\w birthday))(\d+|{NUMBER})",
    re.IGNORECASE,
)


def age(asking: Asking) -> Answer | None:
    if when := _WHEN.match(asking.rest) if asking.degree == "old" else None:
        return _age_when(when["who"], when["event"], asking)
    if gap := _GAP.search(asking.rest):
        own, event = _ages_of(gap["who"], asking.scope), gap["other"].partition("when ")[2]
        other = _age_at(event, asking) if event else _ages_of(gap["other"], asking.scope)
        if len(own) != 1 or len(other) != 1:
            return None
        years = abs(own[0].value.number - other[0].value.number)
        return worked_out(years, "the difference of", [*own, *other], _YEARS)
    if group := re.match(r"ages? of (.+)", asking.rest):
        people = [_ages_of(who, asking.scope) for who in re.split(r",? and |, ", group[1])]
        ages = [each for found in people for each in found]
        if not all(people) or len(ages) < 2:
            return None
        averages = says("averages", asking.text)
        result = sum(each.value.number for each in ages) / (len(ages) if averages else 1)
        return worked_out(result, f"the {'average' if averages else 'sum'} of", ages, _YEARS)
    return None


def _age_when(who: str, event: str, asking: Asking) -> Answer | None:
    scope = asking.scope
    if who.lower() == _ME and (told := _age_at(event, asking)):
        return answer_of(told[0].value, f'as told: "{told[0].sentence}"', told, _YEARS)
    ages = _ages_of(who, scope)
    if len(ages) != 1:
        return None
    if born := re.fullmatch(r"(.+) (?:was|were) born", event):
        other = _ages_of(born[1], scope)
        if len(other) == 1:
            years = ages[0].value.number - other[0].value.number
            return (
                worked_out(years, "the difference of", [*ages, *other], _YEARS)
                if years >= 0
                else None
            )
    if (then := date_of(event, scope)) is None:
        return None
    years = round((middle(then.value.period) - ages[0].passage.said_at.date()).days / 365.25)
    result = Quantity(ages[0].value.number + years, _YEARS.unit)
    how = f"from an age of {ages[0].value.number:g} and the date {then.value.period}."
    answer = answer_of(result, how, ages, _YEARS)
    answer.evidence.append(then.evidence)
    return answer if result.number >= 0 else None


def _age_at(event: str, asking: Asking) -> list[Amount]:
    """ "I finished my degree at the age of 25"."""

    def find(text: str, _: object) -> list[Stated[Quantity]]:
        return [
            Stated(*match.span(1), Quantity(value_of(match[1]), _YEARS.unit))
            for match in _AGE_THEN.finditer(text)
        ]

    return [f for f in figures(event, asking.scope, find, facts=True)[:1] if f.coverage >= 0.3]


def _ages_of(who: str, scope: Scope) -> list[Amount]:
    """The latest age of each person whom a phrase means: "me", "Noor", "my parents"."""
    is_me = re.fullmatch(r"(?:I|me|myself)(?: am)?(?: now)?", who.strip(), re.IGNORECASE)
    wanted = _ME if is_me else (terms(who) or [""])[-1]
    latest: dict[frozenset[str], Amount] = {}
    said = statements(f"{who} age years old turned birthday", scope)
    for statement in sorted(said, key=lambda each: each.order):
        for person, figure in _ages_in(statement, scope):
            if is_me:
                meant = person == {_ME}
            else:
                meant = bool(presence(wanted, {*person, *kind_terms(" ".join(person), scope)}))
            if meant and not statement.is_withdrawn(scope):
                same = (k for k, v in latest.items() if k & person and v.value == figure.value)
                latest[next(same, person)] = figure
    return list(latest.values())


def _ages_in(statement: Statement, scope: Scope) -> Iterator[tuple[frozenset[str], Amount]]:
    """Each age, with the words for whose it is."""
    for match in _AGE.finditer(statement.text.replace("’", "'")):
        group = str(match.lastgroup)
        years, token = value_of(match[group]), statement.token_at(match.start(group))
        noun = statement.token_at(match.end())
        if group == "birthday":
            noun = statement.token_at(match.end() - 1)
            noun = noun.head if noun.dep_ == "compound" else noun
            whose = next((child for child in noun.children if child.dep_ == "poss"), None)
        elif group == "worn" and noun.pos_ in ("NOUN", "PROPN") and noun.dep_ != "attr":
            whose = noun.head if noun.dep_ == "compound" else noun
            if whose.head.lower_ == "as" or whose.dep_ == "attr":
                whose = subject_of(verb) if (verb := verb_of(token)) is not None else None
        else:
            whose = subject_of(verb) if (verb := verb_of(token)) is not None else None
        if whose is None or years > OLDEST or statement.is_quoted(match.start()):
            continue
        if group == "told" and not is_fact(token):
            continue
        naming = [whose, *(c for c in whose.children if c.dep_ in ("amod", "compound", "appos"))]
        person = frozenset(_ME if t.lower_ in ("i", "my") else t.lower_ for t in naming)
        person |= {stem(word) for word in person}
        value, text = Quantity(years, _YEARS.unit), statement.text
        yield person, Figure(value, statement, *match.span(), text, "", 1, 1, frozenset())
