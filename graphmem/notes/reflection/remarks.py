"""Rules that find opinions, decisions and remarks about contacts in a parsed text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from graphmem.language.terms import terms
from graphmem.model.notes import Remark, RemarkForm
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_LISTS = ("liking", "disliking", "bearing", "deciding", "caring", "objecting", "promising")
_SPEAKER = ("i", "we")
_EDGES = " ,.;:!-–—"


def _listed(name: str) -> frozenset[str]:
    return words("remarks", name)


@cache
def cue_terms() -> frozenset[str]:
    """A text with none of these terms holds no remark, and need not be parsed."""
    phrases = [phrase for name in (*_LISTS, "praise", "blame") for phrase in _listed(name)]
    return frozenset(found[0] for phrase in (*phrases, "tell") if (found := terms(phrase)))


def remarks_in(doc: "Doc") -> list[Remark]:
    found = []
    for sentence in doc.sents:
        if sentence.text.rstrip().endswith("?"):
            continue
        for verb in sentence:
            if verb.pos_ in ("VERB", "AUX") and verb.dep_ != "aux" and _is_asserted(verb):
                for rule in (_stance, _judgement, _decision, _concern, _promise):
                    if remark := rule(verb):
                        found.append(remark.model_copy(update={"quote": sentence.text.strip()}))
    return found


def _stance(verb: "Token") -> Remark | None:
    """ "I love jazz", "I'm not a fan of Jira", "I can't stand cilantro"."""
    if not _by_speaker(verb):
        return None
    for phrase, target in _phrases(verb):
        if phrase in _listed("bearing") and _is_negated(verb):
            stance = -1
        elif phrase in _listed("liking") | _listed("disliking"):
            stance = 1 if (phrase in _listed("liking")) != _is_negated(verb) else -1
        else:
            continue
        if topic := _topic(target):
            return Remark(form="opinion", holder="", topic=topic, stance=stance)
    return None


def _judgement(verb: "Token") -> Remark | None:
    """ "I think Postgres is reliable", "Jira has been a nightmare"."""
    subject, quality = _subject(verb), _child(verb, "acomp", "attr")
    if verb.lemma_ != "be" or subject is None or quality is None:
        return None
    said = {t.lemma_.lower() for t in (quality, *quality.children) if t.dep_ != "prep"}
    stance = bool(said & _listed("praise")) - bool(said & _listed("blame"))
    reported = verb.dep_ == "ccomp" and verb.head.i < verb.i
    believed = reported and verb.head.lemma_ in _listed("believing") and _by_speaker(verb.head)
    topic = _topic(subject)
    if not stance or not topic or (reported and not believed):
        return None
    if _is_negated(verb) != (believed and _is_negated(verb.head)):
        stance = -stance
    firm = believed or subject.pos_ == "PROPN"
    return Remark(form="opinion", holder="", topic=topic, stance=stance, firm=firm)


def _decision(verb: "Token") -> Remark | None:
    """ "We chose Postgres over MySQL because it has better JSON support"."""
    holder = "" if _by_speaker(verb) else _person(_subject(verb))
    found = next(((p, t) for p, t in _phrases(verb) if p in _listed("deciding")), None)
    if holder is None or found is None or _is_negated(verb):
        return None
    phrase, target = found
    what, reason = _split_reason(verb, target)
    weighed = reason or not _listed("alternatives").isdisjoint(what.casefold().split())
    if phrase in _listed("deciding_if_explained") and not weighed:
        return None
    if (verb.tag_ in ("VB", "VBP", "VBZ") and not weighed) or target.pos_ == "PRON" or not what:
        return None
    what = what.removeprefix("to ").removeprefix("that ").removeprefix("go with ")
    topic = f"against {what}" if phrase in _listed("deciding_against") else what
    return Remark(form="decision", holder=holder, topic=topic, reason=reason)


def _concern(verb: "Token") -> Remark | None:
    """ "Priya cares about latency", "my landlord objected to the dog"."""
    person = _person(_subject(verb))
    if not person or _is_negated(verb):
        return None
    for phrase, target in _phrases(verb):
        if phrase in _listed("caring") | _listed("objecting") and target.pos_ != "PRON":
            form: RemarkForm = "cares about" if phrase in _listed("caring") else "objected to"
            return Remark(form=form, holder=person, topic=_rest(verb, target).text.strip(_EDGES))
    return None


def _promise(verb: "Token") -> Remark | None:
    """ "I promised Priya a demo by Friday", "I told Tom I'd send the deck"."""
    is_promise = verb.lemma_ in _listed("promising") or _gives_word(verb)
    if not is_promise or not _by_speaker(verb) or _is_negated(verb):
        return None
    rest = _rest(verb, verb.doc[min(verb.i + 1, len(verb.doc) - 1)])
    for token in rest:
        name = _name_span(token)
        follows = name.start == rest.start
        receives = token.dep_ in ("dative", "dobj") or token.head.lower_ == "to"
        if (follows or receives) and (person := _person(token)):
            what = (verb.doc[name.end : rest.end] if follows else rest).text.strip(_EDGES)
            return Remark(form="was promised", holder=person, topic=what) if what else None
    return None


def _gives_word(verb: "Token") -> bool:
    """Telling someone what one will do is a promise."""
    deeds = [t for t in verb.rights if t.dep_ == "ccomp" and _by_speaker(t) and not _is_negated(t)]
    helpers = {t.lower_.replace("’", "'") for deed in deeds for t in deed.lefts if t.tag_ == "MD"}
    return verb.lower_ == "told" and not helpers.isdisjoint(("will", "would", "'ll", "'d"))


def _phrases(verb: "Token") -> "Iterator[tuple[str, Token]]":
    """Each way to read the verb as a listed phrase, with the head of what it is about."""
    lemma = verb.lemma_.lower()
    bases = [(lemma, verb)]
    for child in verb.rights:
        if child.dep_ == "prt" or child.lower_ == "back":
            bases = [(f"{lemma} {child.lower_}", verb), (f"{lemma} {child.lower_}", child)]
        elif child.lower_ in ("lot", "deal", "much", "more", "most"):
            bases.append((lemma, child))
        elif child.dep_ in ("acomp", "attr"):
            bases.append((f"{lemma} {child.lower_}", child))
    if verb.tag_ == "VBN" and _child(verb, "auxpass"):
        bases = [(f"be {verb.lower_}", verb)]
    for base, head in bases:
        for child in head.rights:
            if child.dep_ in ("prep", "agent") and (target := _child(child, "pobj", "pcomp")):
                yield f"{base} {child.lower_}", target
            elif child.dep_ in ("dobj", "xcomp", "ccomp") or _is_mistagged_object(child):
                yield base, child


def _is_mistagged_object(token: "Token") -> bool:
    """A rare noun that ends the clause is often parsed as an adverb or an adjective."""
    last = token.i == token.head.i + 1 and all(
        t.is_punct for t in token.doc[token.i + 1 : token.sent.end]
    )
    return last and token.is_alpha and not token.is_stop and not token.lower_.endswith("ly")


def _child(token: "Token", *relations: str) -> "Token | None":
    return next((child for child in token.children if child.dep_ in relations), None)


def _subject(verb: "Token") -> "Token | None":
    subject = _child(verb, "nsubj", "nsubjpass")
    return _subject(verb.head) if subject is None and verb.dep_ == "conj" else subject


def _by_speaker(verb: "Token") -> bool:
    subject = _subject(verb)
    if subject is not None and verb.head.lower_ == "let" and subject.lower_ in ("'s", "’s", "us"):
        return True
    return subject is not None and any(t.lower_ in _SPEAKER for t in (subject, *subject.conjuncts))


def _is_negated(verb: "Token") -> bool:
    beside = [t for child in verb.children if child.dep_ == "advmod" for t in child.children]
    return any(t.lower_ in _listed("negations") for t in (*verb.children, *beside))


def _is_asserted(verb: "Token") -> bool:
    """Not "I would like", "if we choose" or "I wish Jira were good"."""
    if verb.dep_ == "ccomp" and verb.head.lemma_ in ("wish", "hope", "wonder", "doubt"):
        return False
    for child in verb.children:
        modal = child.tag_ == "MD" and verb.lemma_ not in _listed("bearing")
        if modal or (child.dep_ in ("mark", "advmod") and child.lower_ in _listed("supposing")):
            return False
    return True


def _name_span(token: "Token") -> "Span":
    before = [t.i for t in token.lefts if t.dep_ in ("compound", "poss")]
    return token.doc[min(before, default=token.i) : token.i + 1]


def _person(token: "Token | None") -> str | None:
    """A name, "my boss", or the name that "he" or "she" last stood for."""
    if token is None:
        return None
    if token.lower_ in ("he", "she", "him", "her") and token.dep_ != "poss":
        earlier = [t for t in token.doc[: token.i] if _is_name(t) and t.dep_ != "compound"]
        likely = [t for t in earlier if t.ent_type_ == "PERSON" or t.dep_ == "nsubj"]
        likely = likely or [t for t in earlier if t.head.lower_ in ("with", "to", "met")]
        return _person(likely[-1]) if likely else None
    if (name := _child(token, "appos")) and _is_name(name) and _child(token, "poss", "det"):
        token = name
    if _is_name(token):
        if token.dep_ == "compound" and _is_name(token.head):
            return None  # the name's last word stands for it
        return " ".join(
            t.text for t in _name_span(token) if t.text[0].isupper() and t.tag_ != "PRP$"
        )
    owner = _child(token, "poss")
    if token.pos_ == "NOUN" and owner is not None and owner.lower_ in ("my", "our"):
        return _name_span(token).text.capitalize()
    return None


def _is_name(token: "Token") -> bool:
    named = token.pos_ == "PROPN" or token.ent_type_ == "PERSON"
    return named and token.text[0].isupper() and token.ent_type_ not in ("DATE", "TIME")


def _topic(head: "Token") -> str:
    """What an opinion is about, without its determiner. Empty for "it" and the like."""
    if head.pos_ == "PRON" or head.lemma_.lower() in _listed("vague") or head.dep_ == "ccomp":
        return ""
    kept = [head.i, *(t.left_edge.i for t in head.lefts if t.dep_ in ("compound", "amod", "nmod"))]
    for child in head.rights:
        close = child.dep_ == "prep" and child.lower_ not in _listed("alternatives")
        if child.dep_ in ("dobj", "nummod") or (close and child.lower_ not in _listed("reasons")):
            kept.append(child.right_edge.i)
    span = head.doc[min(kept) : max(kept) + 1]
    if len(span) > 8 or any(token.pos_ == "PRON" and token.dep_ != "poss" for token in span):
        return ""
    return re.sub('["“”]', "", span.text).strip(_EDGES)


def _rest(verb: "Token", target: "Token") -> "Span":
    """From the start of `target`'s phrase to the end of the verb's own clause."""
    clauses = [
        t.left_edge.i
        for t in verb.rights
        if t.i > target.i and t.dep_ in ("cc", "conj", "parataxis")
    ]
    start = max(target.left_edge.i, verb.i + 1)
    return verb.doc[start : min(clauses, default=verb.right_edge.i + 1)]


def _split_reason(verb: "Token", target: "Token") -> tuple[str, str]:
    rest = _rest(verb, target)
    for token in verb.sent:
        joins = token.dep_ == "mark" or token.lower_ in ("because", "due")
        if joins and token.lower_ in _listed("reasons"):
            if token.i < verb.i:
                why = verb.doc[token.i + 1 : token.head.right_edge.i + 1]
            else:
                why = verb.doc[token.i + 1 : verb.sent.end]
                rest = verb.doc[rest.start : min(rest.end, token.i)]
            reason = why.text.strip(_EDGES).removeprefix("of ").removeprefix("to ")
            return rest.text.strip(_EDGES), reason.removeprefix("that ")
    return rest.text.strip(_EDGES), ""
