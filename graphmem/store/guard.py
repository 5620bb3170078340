"""Refuse Cypher that does anything but read the graph.

An engine's read-only mode is no sandbox: it still reads and writes files, and a second statement
can leave it. So a query is split into tokens as both engines split it, and judged first.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graphmem.errors import QueryError

MAX_LENGTH = 100_000
MAX_TOKENS = 5_000  # planning takes quadratic time, and no timeout covers it
MAX_NESTING = 64  # the parsers recurse, and Ladybug's has no limit of its own

_TOKEN = re.compile(
    r"""
      (?P<space>\s+)
    | (?P<comment>//[^\r\n]*|/\*.*?\*/)
    | (?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    | (?P<name>(?:`[^`]*`)++)
    | (?P<parameter>\$(?:[0-9]++(?!\w)|[^\W\d]\w*|(?:`[^`]*`)++))
    | (?P<number>(?>0x[0-9a-fA-F]+|[0-9]+(?:\.(?!\.)[0-9]*)?(?:[eE][+-]?[0-9]+)?)(?!\w))
    | (?P<word>[^\W\d]\w*)
    | (?P<symbol>\.\.|(?!/\*)[^\w'"`\\$\x00])
    """,
    re.VERBOSE | re.DOTALL,
)
# Neo4j expands \uXXXX before it looks for the end of a string, a name or a comment.
_ESCAPED_DELIMITER = re.compile(r"(?<!\\)(?:\\\\)*+\\u+00(?:22|27|5c|60|2a|2f|0a|0d)", re.I)
_SURROGATE = re.compile("[\ud800-\udfff]")

_OPENERS = ("MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN")
# Clauses that can follow a reading one. COPY, INSTALL, ATTACH and the like can only come first.
_REFUSED_CLAUSES = {
    **dict.fromkeys(
        ("CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "DETACH", "FOREACH"),
        "changes the graph",
    ),
    "LOAD": "reads files or loads extensions",
    "CALL": "runs procedures or changes settings",
    **dict.fromkeys(("USE", "SHOW", "TERMINATE"), "reaches outside the graph"),
}
# No clause goes on with one of these, so the word before it is a key or a variable.
_AFTER_A_NAME = frozenset(":,.)]}=<>;")
_REFUSED_FUNCTIONS = frozenset({"nextval", "setseed", "current_setting", "file", "linenumber"})
# Functions in any other namespace come from plugins, which can write and reach the network.
_BUILT_IN_NAMESPACES = frozenset(
    {"date", "datetime", "duration", "localdatetime", "localtime", "point", "time", "vector"}
)


class Statement(NamedTuple):
    text: str  # without comments, whose ends the engines find differently
    parameters: frozenset[str]


class Token(NamedTuple):
    kind: str
    text: str
    start: int


_NOTHING = Token("nothing", "", 0)


def check_read_only(cypher: str) -> Statement:
    """Raise QueryError unless `cypher` is one statement that only reads the graph."""
    if not isinstance(cypher, str):
        raise QueryError(f"A Cypher query must be text, not {type(cypher).__name__}.")
    if len(cypher) > MAX_LENGTH:
        raise QueryError(f"The query is over {MAX_LENGTH:,} characters; pass data as parameters.")
    return _checked(cypher)


@lru_cache(maxsize=256)
def _checked(cypher: str) -> Statement:
    if odd := _ESCAPED_DELIMITER.search(cypher) or _SURROGATE.search(cypher):
        raise _refusal(cypher, odd.start(), f"pass text that holds {odd[0]!a} as a parameter")
    everything = list(tokens_of(cypher))
    tokens = [token for token in everything if token.kind not in ("space", "comment")]
    if tokens and tokens[-1].text == ";":
        tokens.pop()
    if not tokens:
        raise QueryError("The query is empty.")
    if len(tokens) > MAX_TOKENS:
        raise QueryError(f"The query is over {MAX_TOKENS:,} tokens; pass data as parameters.")
    for token, problem in _problems(tokens):
        raise _refusal(cypher, token.start, problem)
    return Statement(
        "".join(
            re.sub(r"[^\n]", " ", token.text) if token.kind == "comment" else token.text
            for token in everything
            if token.start <= tokens[-1].start
        ),
        frozenset(token.text[1:].strip("`") for token in tokens if token.kind == "parameter"),
    )


def tokens_of(cypher: str) -> Iterator[Token]:
    position = 0
    while position < len(cypher):
        match = _TOKEN.match(cypher, position)
        if match is None:
            rest = cypher[position : position + 12]
            unclosed = rest.startswith(("'", '"', "`", "/*"))
            problem = "is never closed" if unclosed else "is not Cypher"
            raise _refusal(cypher, position, f"{rest!a} {problem}")
        yield Token(match.lastgroup or "", match[0], position)
        position = match.end()


def _problems(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    depth = 0
    padded = [_NOTHING, *tokens, _NOTHING]
    for index, token in enumerate(tokens):
        before, after = padded[index], padded[index + 2]
        word = token.text.upper()
        if token.text == ";":
            yield token, "only one statement can be run at a time"
        if word in _REFUSED_CLAUSES and _may_be_clause(before, after):
            yield token, f"{word} {_REFUSED_CLAUSES[word]}, and queries are read-only"
        if after.text == "(" and (function := _refused_function(tokens, index)):
            yield token, f"the function {function!a} does more than read the graph"
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if depth > MAX_NESTING:
            yield token, f"brackets are nested more than {MAX_NESTING} deep"
    explained = tokens[0].text.upper() in ("EXPLAIN", "PROFILE") and len(tokens) > 1
    first = tokens[1] if explained else tokens[0]
    if first.text.upper() not in _OPENERS:
        openers = ", ".join(_OPENERS)
        yield first, f"a read-only query starts with one of {openers}, not {first.text[:20]!a}"


def _may_be_clause(before: Token, after: Token) -> bool:
    return not (before.text in (".", ":") or after.text in _AFTER_A_NAME or after is _NOTHING)


def _refused_function(tokens: list[Token], last: int) -> str | None:
    """The dotted name that ends at `last`, if calling it is not allowed."""
    if tokens[last].kind not in ("word", "name"):
        return None
    first = last
    while first >= 2 and tokens[first - 1].text == ".":
        first -= 2
    name = "".join(token.text for token in tokens[first : last + 1]).replace("`", "").lower()
    namespace, dot, _ = name.partition(".")
    refused = namespace not in _BUILT_IN_NAMESPACES if dot else name in _REFUSED_FUNCTIONS
    return name if refused or "\\" in name else None


def _refusal(cypher: str, position: int, problem: str) -> QueryError:
    line = cypher.count("\n", 0, position) + 1
    column = position - cypher.rfind("\n", 0, position)
    return QueryError(f"Query refused at line {line}, column {column}: {problem}.")
