"""Everyday Cypher that Neo4j runs and Ladybug would not, or not in the same way."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from graphmem.store.guard import Token, tokens_of

# Ladybug reserves these, and they are likely names for a column.
_RESERVED = frozenset(
    {"all", "any", "column", "default", "desc", "end", "ends", "group", "index", "none", "on"}
    | {"only", "order", "primary", "profile", "single", "starts", "table", "then", "when", "where"}
)
_BEFORE_A_VALUE = frozenset(
    {"as", "by", "return", "with", "distinct", "where", "and", "or", "when", *",(=<>"}
)
_AFTER_COLUMNS = frozenset({"order", "skip", "limit", "union"})
_FUNCTIONS = {"type": "label"}
# A walk as `compile_path` writes it: a start that is found by its id, and a MATCH for each hop.
_WALK = re.compile(
    r"(?:EXPLAIN|PROFILE)?\s*MATCH \(e0:Entity \{user_id: \$user_id_, id: \$start_\}\)\n"
    r"(?P<hops>(?:MATCH \(e\d\)<?-\[f\d:FACT\]->?\(e\d:Entity\)\n){2,})"
    r"WHERE .*\n(?:  AND .*\n)*(?=RETURN )"
)


class Translation(NamedTuple):
    text: str
    columns: tuple[str | None, ...]  # as written, for each that has no alias


def parameter_name(name: str) -> str:
    """No keyword ends so, which lets `$when` and `$end` be used."""
    return f"{name}_" if name.isidentifier() else f"p{name.encode().hex()}"


@lru_cache(maxsize=256)
def translate(cypher: str) -> Translation:
    """`cypher` has passed the guard. Only names and joins change, so it still only reads."""
    tokens = [token for token in tokens_of(cypher) if token.kind != "space"]
    words = ["", *(token.text.lower() for token in tokens), ""]
    aliases = _RESERVED & {word for before, word in pairwise(words) if before == "as"}
    parts, reached = [], 0
    for token, before, word, after in zip(tokens, words, words[1:], words[2:], strict=False):
        text = token.text
        if token.kind == "parameter":
            text = f"${parameter_name(text[1:].strip('`'))}"
        elif after == "(" and before != "as":
            text = _FUNCTIONS.get(word, text)
        elif word in aliases and before in _BEFORE_A_VALUE:
            text = f"`{text}`"
        parts += [cypher[reached : token.start], text]
        reached = token.start + len(token.text)
    return Translation(_from_its_start("".join(parts)), tuple(_columns(cypher, tokens)))


def _from_its_start(cypher: str) -> str:
    """Left to itself, Ladybug reads the whole graph to join the later hops of a walk."""
    if not (walk := _WALK.match(cypher)):
        return cypher
    hops, order = walk["hops"].count("\n"), "(e0 JOIN f1)"
    for n in range(1, hops):
        order = f"((e{n} JOIN f{n + 1}) JOIN {order})"  # the right narrows the scan of the left
    pattern = walk[0].replace(")\nMATCH", "),")
    return f"{pattern}HINT e{hops} JOIN {order}\n{cypher[walk.end() :]}"


def _columns(cypher: str, tokens: list[Token]) -> Iterator[str | None]:
    items: list[list[Token]] = []
    depth, before = 0, ""
    for token in tokens:
        word = token.text.lower()
        is_keyword = depth == 0 and before not in (".", "as")
        if is_keyword and word == "return":
            items = [[]]
        elif is_keyword and items and items[-1] and word in _AFTER_COLUMNS:
            break
        elif depth == 0 and word == "," and items:
            items.append([])
        elif items and not (word == "distinct" and before == "return"):
            items[-1].append(token)
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        before = word
    for item in filter(None, items):
        is_named = len(item) == 1 or item[-2].text.lower() == "as"
        yield None if is_named else cypher[item[0].start : item[-1].start + len(item[-1].text)]
