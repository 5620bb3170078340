"""A clause as a description: who, which verb, and the other words that must be matched."""

from typing import TYPE_CHECKING

from graphmem.model.assertion import ASSISTANT, USER
from graphmem.query.description import RELATIVE, Description, Reference
from graphmem.query.question.clause import Clause, is_name, is_nominal, listed
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_DO = ("do", "does", "did", "will", "can")
_POSSESSIVE = ("'s", "'")


def describe(clause: Clause, *, inherited: Reference | None = None) -> Description:
    """`inherited` is whom "she" or "his" stands for."""
    text = clause.text
    clause = _without_fillers(clause)
    subject, start, end = _subject(clause, inherited)
    verb = _verb(clause, start, end)
    rest = [token for token in clause.cut(start, end) if token != verb]
    rest = [token for token in rest if not _is_passive_get(token)]
    return Description(
        text=text,
        subject=subject,
        verb="have" if _is_have_got(clause, verb) else _base_form(verb) if verb is not None else "",
        particles=tuple(token.lower_ for token in rest if _is_particle(token)),
        words=tuple(token.lower_ for token in rest if _is_content(token)),
        names=_names(rest),
    )


def _without_fillers(clause: Clause) -> Clause:
    """ "Own" and "back" are fillers only where they are no verb or noun."""
    kept = set(clause.without("fillers").tokens)
    for index, token in enumerate(clause):
        before = clause.word(index - 1)
        owns = token.lower_ == "own" and before not in ("my", "our", "his", "her", "their")
        if owns or (token.lower_ == "back" and (token.pos_ == "NOUN" or index)):
            kept.add(token)
    return Clause(tuple(token for token in clause if token in kept))


def _subject(clause: Clause, inherited: Reference | None) -> tuple[Reference | None, int, int]:
    """The subject, and the positions that it fills."""
    if described := _described_subject(clause, inherited):
        return described
    pronoun = clause.index("i", "we", "you")
    for index, token in enumerate(clause):
        if index == pronoun:
            return Reference(name=ASSISTANT if token.lower_ == "you" else USER), index, index + 1
        if listed(token, "third_person"):
            return inherited or Reference(name=token.lower_), index, index + 1
        opens = token.lower_ in ("my", "our", "your", "his", "her", "their") or (
            is_name(token) and clause.word(index - 1) not in ("the", "a", "an")
        )
        if not opens or (index and is_name(clause.tokens[index - 1])):
            continue
        reference, end = _chain(clause, index, inherited)
        if pronoun is not None and not (pronoun > end and _is_verb(clause.tokens[end])):
            continue  # "Lorenzo and I", "the Vespa I sold"
        governed = any(_is_verb(t) or t.pos_ == "ADP" for t in clause[:index] if not _is_aux(t))
        of_phrase = reference.roles and not any(map(_is_verb, clause[:index]))
        if not governed or of_phrase:
            return reference, index, end
    return None, 0, 0


def _described_subject(
    clause: Clause, inherited: Reference | None
) -> tuple[Reference, int, int] | None:
    """ "the mother of my husband" and "the company I work for", with a verb still to come."""
    start = next((i for i, token in enumerate(clause) if not _is_aux(token)), 0)
    noun_end = _role_end(clause, start + 1)
    names = (i for i in range(start + 2, noun_end) if is_name(clause.tokens[i]))
    noun_end = next((i for i in names if not is_name(clause.tokens[i - 1])), noun_end)
    if clause.word(start) != "the" or not start or noun_end >= len(clause) - 1:
        return None
    noun = clause[start + 1 : noun_end].text
    link = clause.word(noun_end) in ("of", "that", "who", "which", "where")
    first = noun_end + link
    if clause.word(first) in ("i", "we"):
        owner, end = Reference(), first + 1
    elif clause.word(first) in ("my", "our") or is_name(clause.tokens[first]):
        owner, end = _chain(clause, first, inherited)
    else:
        return None
    if clause.word(noun_end) != "of":
        if end >= len(clause) or clause.tokens[end].pos_ not in ("VERB", "NOUN"):
            return None
        stop = end + 1 + (end + 1 < len(clause) and _is_particle(clause.tokens[end + 1]))
        noun = f"{noun}{RELATIVE}{clause[end:stop].text}"
        end = stop
    if not any(_is_content(token) for token in clause[end:]):
        return None
    return Reference(name=owner.name, roles=(*owner.roles, noun)), start, end


def _chain(clause: Clause, start: int, inherited: Reference | None) -> tuple[Reference, int]:
    """ "my wife's boss", "Sam Whitlock", "my cousin Sam", and where it ends."""
    opener = clause.tokens[start]
    end = start + 1
    roles: list[str]
    if listed(opener, "first_possessive"):
        name, roles = USER, []
    elif opener.lower_ == "your":
        name, roles = ASSISTANT, []
    elif not is_name(opener):
        name, roles = (inherited.name, list(inherited.roles)) if inherited else (opener.lower_, [])
    else:
        while (
            end < len(clause)
            and clause.tokens[end].i == opener.i + end - start
            and (is_name(clause.tokens[end]) or clause.word(end) in ("&", "-"))
        ):
            end += 1
        name, roles = clause[start:end].text, []
        if name.lower() in words("extraction", "family_names"):
            name, roles = USER, [name.lower()]
        if clause.word(end) not in _POSSESSIVE:
            return Reference(name=name, roles=tuple(roles)), end
        end += 1
    while (stop := _role_end(clause, end)) > end:
        roles.append(clause[end:stop].text)
        end = stop
        if clause.word(end) not in _POSSESSIVE:
            break
        end += 1
    return Reference(name=name, roles=tuple(roles)), end


def _is_joined(clause: Clause, index: int) -> bool:
    """Whether a hyphen ties a word to the one before it."""
    return clause.word(index - 1) == "-" and not clause.tokens[index - 1].whitespace_


def _role_end(clause: Clause, start: int) -> int:
    end = start
    while end < len(clause) and (
        is_nominal(clause.tokens[end]) or end == start or _is_joined(clause, end)
    ):
        token = clause.tokens[end]
        if end == start and (token.is_punct or token.pos_ == "ADP" or _is_aux(token)):
            break
        previous = clause.tokens[end - 1]
        if end > start and token.pos_ == "ADJ" and previous.pos_ in ("NOUN", "PROPN"):
            break  # "is my sister allergic"
        end += 1
    is_progressive = clause[:start].index("is", "are", "was", "were") is not None and clause.word(
        end - 1
    ).endswith("ing")
    if is_progressive and end - start > 1 and _doing(clause.word(end - 1)):
        return end - 1  # "where was my twin living"
    supported = clause[:start].index(*_DO) is not None and clause.word(end) not in _POSSESSIVE
    if end > start:  # its verb may have been taken out as a cue: "how long did my trip last"
        last = clause.tokens[end - 1]
        after = last.doc[last.i + 1 : last.i + 2]
        supported &= not any(
            t not in clause.tokens and (listed(t, "lasting") or t.pos_ == "VERB") for t in after
        )
    if supported and end - start > 1 and not any(_is_verb(t) or _is_aux(t) for t in clause[end:]):
        # "Does" needs a verb, so the tagger has taken it for a noun: "where does my sister work".
        verbs = [
            i
            for i in range(start + 1, end)
            if clause.word(i) in words("questions", "noun_like_verbs")
        ]
        return verbs[0] if verbs else end - (not _is_joined(clause, end - 1))
    return end


def _doing(word: str) -> str:
    """The verb of which the word is the "-ing" form, if the tagger often takes that for a noun."""
    forms = {word[:-3], f"{word[:-3]}e", word[:-4]} if word.endswith("ing") else set()
    return next(iter(sorted(forms & words("questions", "noun_like_verbs"))), "")


def _verb(clause: Clause, start: int, end: int) -> "Token | None":
    after = [t for t in clause[end:] if not t.is_punct and t.pos_ != "ADV" and t.lower_ != "back"]
    if end and after and clause[:start].index(*_DO) is not None:
        first = after[0]
        skipped = first.doc[clause.tokens[end - 1].i + 1 : first.i]
        is_taken = any(token.pos_ == "VERB" for token in skipped)  # as a cue, before this
        if first.pos_ not in ("ADP", "DET", "CCONJ") and not is_name(first) and not is_taken:
            return first
    if end and after and after[0].i == clause.tokens[end - 1].i + 1 and _doing(after[0].lower_):
        return after[0]
    if verbs := list(filter(_is_verb, clause[end:] + clause[:start])):
        return verbs[0]
    if clause.word(0) in _DO and len(clause) > 2:  # "did" needs a verb: "did the boiler break"
        for token in clause[2:]:
            if (
                listed(token, "noun_like_verbs")
                and not is_name(token)
                and token.nbor(-1).pos_ != "DET"
            ):
                return token
    auxiliaries = [token for token in (*clause[end:], *clause[:start]) if _is_aux(token)]
    return next((t for t in auxiliaries if t != clause.tokens[0] or t.lower_ not in _DO), None)


def _is_aux(token: "Token") -> bool:
    return listed(token, "auxiliaries") and token.tag_ != "POS"


def _is_verb(token: "Token") -> bool:
    if token.pos_ != "VERB" or is_name(token) or _is_aux(token):
        return False
    determined = token.i > 0 and token.nbor(-1).tag_ in ("DT", "PRP$", "POS")
    return not determined and token.dep_ != "compound"


def _is_passive_get(token: "Token") -> bool:
    following = token.doc[token.i + 1 : token.i + 2]
    return token.lemma_ == "get" and any(t.tag_ in ("VBN", "VBD") for t in following)


def _is_have_got(clause: Clause, verb: "Token | None") -> bool:
    has = clause.index("have", "has", "'ve") is not None
    return has and verb is not None and verb.lower_ == "got"


def _base_form(verb: "Token") -> str:
    if verb.lower_ in ("'ve", "'d"):
        return "have"
    if verb.lower_.endswith("ing") and not set("aeiouy") & set(verb.lower_[:-3]):
        return verb.lower_  # "sting", "bring"
    return "be" if verb.lower_ == "'s" else _doing(verb.lower_) or verb.lemma_.lower()


def _is_particle(token: "Token") -> bool:
    if token.lower_ == "back":
        return token.pos_ != "NOUN"
    return token.tag_ in ("IN", "RP", "TO") or token.lower_ in (
        "up",
        "off",
        "out",
        "away",
        "down",
        "before",
        "after",
    )


def _is_content(token: "Token") -> bool:
    if token.is_punct or token.is_space or _is_aux(token) or token.tag_ == "POS":
        return False
    if is_name(token):
        return token.lower_ not in ("the", "a", "an", "of", "and")
    if _is_particle(token) or token.lower_ in words("terms", "stop"):
        return False
    return token.pos_ not in ("DET", "PRON", "CCONJ") and not (
        token.pos_ == "ADV" and token.lower_.endswith("ly")
    )


def _names(tokens: "list[Token]") -> tuple[str, ...]:
    runs: list[list[Token]] = []
    for token in filter(is_name, tokens):
        if runs and runs[-1][-1].i == token.i - 1:
            runs[-1].append(token)
        else:
            runs.append([token])
    return tuple(" ".join(token.text for token in run) for run in runs)
