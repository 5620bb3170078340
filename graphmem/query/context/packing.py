"""Spending a token budget, whatever the counter, without ever going over."""

from collections.abc import Iterable, Mapping, Sequence

from graphmem.language.tokens import TokenCounter
from graphmem.model.results import Context, ContextItem
from graphmem.query.context.quotes import OMISSION, heading, lay_out, quoted
from graphmem.query.context.sentences import Sentence

GIVE_UP_AFTER = 12  # sentences that did not fit


def fitting(items: Iterable[ContextItem], room: int, count: TokenCounter) -> list[ContextItem]:
    """Those of the items that fit as lines, taken in order."""
    kept = []
    for item in items:
        cost = count(f"{item.text}\n")
        if cost <= room:
            kept.append(item)
            room -= cost
    return kept


def pack(
    opening: Sequence[ContextItem],
    offered: Mapping[Sentence, float],
    budget: int,
    count: TokenCounter,
) -> Context:
    """The opening lines, then as many of the sentences as fit. They are offered best first."""
    opening = list(opening)
    room = budget - sum(count(f"{item.text}\n") for item in opening)
    chosen = _choose(offered, room, count)
    # A text's count is not the sum of its parts' counts, so the whole has the last word.
    while opening or chosen:
        lines, quotes = lay_out({sentence: offered[sentence] for sentence in chosen})
        text = "\n".join([*(item.text for item in opening), *lines])
        tokens = count(text)
        if tokens <= budget:
            return Context(text=text, tokens=tokens, items=[*opening, *quotes])
        if not chosen:
            opening.pop()
        excess = tokens - budget
        while chosen and excess > 0:
            excess -= max(1, chosen.popitem()[1])
    return Context()


def _choose(offered: Iterable[Sentence], room: int, count: TokenCounter) -> dict[Sentence, int]:
    """The sentences that fit, with what each costs, its heading and speaker included."""
    chosen: dict[Sentence, int] = {}
    paid: set[tuple[str, ...]] = set()
    said: set[tuple[str, str, str]] = set()
    joint = count(OMISSION.rstrip())
    misfits = 0
    for sentence in offered:
        passage = sentence.passage
        day = heading(passage)
        if (day, passage.speaker, sentence.text) in said:
            continue
        overheads = {(day,): f"{day}\n", (day, passage.speaker): f"{passage.speaker}:\n"}
        owed = "".join(text for key, text in overheads.items() if key not in paid)
        cost = count(f"{owed} {quoted(sentence)}") + (0 if owed else joint)
        if cost <= room:
            chosen[sentence] = cost
            room -= cost
            paid.update(overheads)
            said.add((day, passage.speaker, sentence.text))
        elif (misfits := misfits + 1) > GIVE_UP_AFTER:
            break
    return chosen
