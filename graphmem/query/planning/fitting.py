"""A candidate's features against some of a question's words, and their weights."""

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from graphmem import resources
from graphmem.model.graph import Entity, Fact
from graphmem.query.planning import classifier
from graphmem.query.planning.candidates import Candidate, Step
from graphmem.query.planning.mismatches import mismatches
from graphmem.query.planning.question import CONTENT, NOMINAL, Mask, Question
from graphmem.query.planning.similarity import vector
from graphmem.resources import Features

if TYPE_CHECKING:
    from spacy.tokens import Token

WEIGHTS = "planner_weights"  # made by training/fit_planner.py
_ONESELF = ("i", "me", "my", "mine", "myself")


def score(features: Features) -> float:
    return resources.score(WEIGHTS, features)


def added(*parts: Features) -> Features:
    total: Features = {}
    for part in parts:
        for name, value in part.items():
            total[name] = total.get(name, 0.0) + value
    return total


def fit(candidate: Candidate, mask: Mask, question: Question) -> Features:
    """How much of those words it accounts for, and whether they speak for each of its steps."""
    source, content = candidate.source, mask & question.of(*CONTENT)
    missed = (1 - candidate.cover) * mask
    features = {source: 1.0, **candidate.features}
    if candidate.described is not None:
        aside = candidate.described & (candidate.cover < 0.8)
        features["described"] = float(np.log1p(missed[aside & content].sum()))
        features["described:name"] = float((missed * aside * question.of("name")).max())
        missed, content = missed * ~aside, content & ~aside
    for kind in {question.classes[index] for index in np.flatnonzero(missed)} - {"", "time"}:
        features[f"missed:{kind}"] = float(np.log2(1 + missed[question.of(kind)].sum()))
    if "missed:self" in features and not any(
        mask[t.i] and t.lower_ in _ONESELF for t in question.doc
    ):
        features["missed:group"] = features.pop("missed:self")  # "our" is said of much
    # A name that was missed either rules the plan out, or is beside the point.
    content &= ~question.of("name") | (candidate.cover > 0.4)
    covered = float(candidate.cover[content].mean()) if content.any() else 0.5
    worst = float(missed[content].max(initial=0))
    features["covered"] = covered
    if (asking := question.asking & mask).any():
        features["missed:asking"] = 1 - float(candidate.cover[asking].mean())
        features["missed:all asking"] = 1 - float(candidate.steps[-1].label[asking].max())
    features["whole"] = features[f"{source}:wholly"] = float(worst < 0.25)
    features["worst"] = worst
    features |= _borrowed(candidate, mask, question)
    features |= mismatches(candidate, mask, question)
    features["missed:modifier"] = max(
        (
            float(missed[token.i])
            for token in question.doc
            if content[token.i] and token.dep_ in ("compound", "amod", "nmod", "nummod")
            if mask[token.head.i] and candidate.cover[token.head.i] > 0.8
        ),
        default=0.0,
    )
    features[f"{source}:borrowed name"] = features["borrowed:name"]
    features[f"{source}:missed noun"] = float((missed * question.of(*NOMINAL[1:])).max())
    features["missed"] = float(np.log1p(missed[content].sum()))
    features["words"] = float(np.log1p(candidate.cover[content].sum()))
    features["context"] = float(min(2.0, candidate.cover[~mask & question.of(*CONTENT)].sum()))
    if candidate.distance is not None:
        near = content & (candidate.steps[0].label > 0) & ~question.of("name")
        features["sentence:distance"] = float(candidate.distance[near].mean()) if near.any() else 1
    if source != "fact":
        own = candidate.steps[0].label * mask * ~question.of("name", "framing")
        features[f"{source}:support"] = float(own.max())
        # Tennis lessons are less like "swimming lessons" than lessons are.
        features["missed:for another"] = worst * min(2, candidate.unasked) / 2
        return features
    return features | _path_features(candidate, mask, question)


def _borrowed(candidate: Candidate, mask: Mask, question: Question) -> Features:
    """The words that only its quotes account for, which may have been said of something else."""
    borrowed = (candidate.cover - candidate.own_cover).clip(0) * (candidate.own_cover < 0.5) * mask
    sorts = {
        "name": question.linked,
        "noun": question.of(*NOMINAL) & ~question.linked,
        "verb": question.of("verb"),
        "asking": question.asking,
    }
    return {f"borrowed:{sort}": float((borrowed * words).max()) for sort, words in sorts.items()}


def _path_features(candidate: Candidate, mask: Mask, question: Question) -> Features:
    free = mask & (candidate.named == 0) & question.of(*CONTENT, "light", "framing")
    is_valued = candidate.valued is not None and bool((candidate.valued * mask).any())
    if candidate.valued is not None:
        free &= candidate.valued < 1
    said_by, supports = _speakers_for(candidate.steps, free, question)
    masked, last = question.masked(mask), candidate.steps[-1]
    relevances = [
        max(classifier.relevance(masked, name) for name in (step.phrase, *step.senses))
        for step in candidate.steps
    ]
    values = ", ".join(entity.name for entity in candidate.ends[:3])
    facts = [record for record in candidate.records if isinstance(record, Fact)]
    is_certain = all(fact.confidence == 1 for fact in facts)
    role = "valued" if is_valued else "open"
    features = {
        f"hops:{len(candidate.steps)}": 1.0,
        f"{role}": 1.0,
        f"{role}:support": supports[-1],
        f"{role}:relevance": relevances[-1],
        f"{role}:unsupported": float(supports[-1] < 0.3),
        "value:outside": float(candidate.valued is not None and not is_valued),
        "start:outside": float(candidate.named.any() and not (candidate.named * mask).any()),
        "listed": float(last.is_listed),
        "listed:support": supports[-1] * last.is_listed,
        "listed:unsupported": float(supports[-1] < 0.3 and last.is_listed and not is_valued),
        "phrase said": float(last.is_said),
        "way:silent": float(sum(support < 0.3 for support in supports[:-1])),
        "all supported": float(min(supports) > 0.8),
        "way:unsupported": sum(1 - support for support in supports[:-1]),
        "way:irrelevance": sum(0.5 - each for each in relevances[:-1]),
        "cosine": float(vector(masked) @ vector(last.phrase)),
        "cosine:values": float(vector(masked) @ vector(f"{last.phrase}: {values}")) - 0.3,
        "name:relevance": classifier.relevance(masked, last.phrase),
        "unread": float(np.log1p(last.unread * (not is_certain))),
        "slot:doubt": 1 - min(fact.confidence for fact in facts),
        "slot:several": float(len(facts) > 1 and not is_certain),
        "backwards": float(sum(step.backwards for step in candidate.steps)),
        "fact:doubt": 1 - max(fact.confidence for fact in facts),
        "certain:support": supports[-1] * is_certain,
        "certain:relevance": relevances[-1] * is_certain,
        "fact:certain": float(is_certain),
        "fact:untrue": float(not any(fact.is_state for fact in facts)),
    }
    features["returns"] = float(
        sum(f"^{a}" == b or a == f"^{b}" for a, b in pairwise(candidate.walk.path))
    )
    start = np.flatnonzero(candidate.named)
    tokens = [question.doc[int(i)] if i is not None else None for i in [*start[-1:], *said_by]]
    for (before, token), step in zip(
        pairwise(tokens), candidate.steps if len(start) else (), strict=False
    ):
        if before is not None and token is not None:
            way = "backwards" if step.backwards else "forwards"
            features[f"{way}:{step.shape}:{_relation(before, token)}"] = 1.0
    if said_by[-1] is not None and not is_valued and last.shape == "noun":
        features["left over"] = _left_over(candidate, said_by[-1], mask, question)
        # A hop backwards is likelier where it ends at the sort of thing that is asked for.
        features["focus walked back"] = float(last.backwards and said_by[-1] == question.focus)
    if len(supports) > 1 and supports[-1] < 0.3:
        features["last unsaid"] = 1.0
    depths = [len(list(question.doc[i].ancestors)) for i in said_by if i is not None]
    features["inside out"] = float(sum(outer > inner for inner, outer in pairwise(depths)))
    return features


def _left_over(candidate: Candidate, noun: int, mask: Mask, question: Question) -> float:
    """In "which lab is her mentor in?" the mentor is given, and the rest asks for more."""
    if not question.of(*NOMINAL)[noun] or noun == question.focus:
        return 0.0
    words = [token for token in question.doc if mask[token.i] and not token.is_punct]
    asking = question.of("verb").copy()
    asking[[each.i for each in question.doc[noun].ancestors if each.pos_ == "NOUN"]] = True
    asking[[] if question.focus is None else [question.focus]] = True
    left = float(((1 - candidate.own_cover) * (mask & asking)).max())
    return max(left, float(words[-1].pos_ == "ADP" or question.opening == "where"))


def _speakers_for(
    steps: list[Step], free: Mask, question: Question
) -> tuple[list[int | None], list[float]]:
    """For each step a word of its own that speaks for it, and how strongly."""
    strength = np.where(question.of("light", "framing"), 0.5, 1.0) * free
    table = np.array([np.maximum(step.label, step.quoted) * strength for step in steps])
    said_by: list[int | None] = [None] * len(steps)
    supports = [0.0] * len(steps)
    while table.max() > 0:
        row, column = map(int, np.unravel_index(table.argmax(), table.shape))
        said_by[row], supports[row] = column, float(table[row, column])
        table[row, :] = table[:, column] = 0
    return said_by, supports


def _relation(entity: "Token", word: "Token") -> str:
    """How an entity stands to the word for a predicate: it does it, undergoes it, or has it."""
    chain = [entity, *entity.ancestors]
    if word in chain[1:]:
        link = chain[chain.index(word) - 1].dep_
        if word.pos_ != "VERB":
            return "has"
        return "does" if link in ("nsubj", "agent") else "undergoes"
    if word.dep_ in ("relcl", "acl") and word.head in chain:
        has_subject = any(c.dep_ == "nsubj" and c.tag_[0] != "W" for c in word.children)
        return "undergoes" if has_subject else "does"
    return "apart"


def answer_features(
    candidate: Candidate, ends: list[Entity], mask: Mask, question: Question
) -> Features:
    """Whether its values are the sort of thing that is asked for."""
    asked = classifier.chances("type", question.masked(mask))
    kind = Counter(map(type_of, ends)).most_common(1)[0][0] if ends else "none"
    features = {f"type:{name}:{kind}": chance for name, chance in asked.items() if chance > 0.05}
    step = candidate.steps[-1]
    if candidate.source == "fact" and not step.backwards:
        expected = classifier.type_of_values(step.phrase)
        features["type:agreement"] = sum(asked[name] * expected[name] for name in asked) - 0.5
    if question.focus is not None and mask[question.focus]:
        noun = vector(question.doc[question.focus].lemma_.lower())
        features["focus:missed"] = 1 - float(
            max(step.label[question.focus], step.quoted[question.focus])
        )
        is_plural = question.doc[question.focus].tag_ == "NNS"
        features["focus:missed:several"] = features["focus:missed"] * (len(ends) > 1)
        features["focus:singular:several"] = float(not is_plural and len(ends) > 1)
        features["focus:cosine"] = (
            max((float(noun @ vector(e.name)) for e in ends[:3]), default=0) - 0.3
        )
    return features


def type_of(entity: Entity) -> str:
    if entity.period or entity.number is not None:
        return "date" if entity.period else "number"
    if entity.type in ("person", "place", "organization"):
        return entity.type
    return "name" if entity.named else "thing"
