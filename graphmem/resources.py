"""The data files and Cypher queries that ship with the package."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

# The first line of a query that reads only entities' names, and facts' predicates and intervals.
FACTS_ONLY = "// Reads only entities and facts.\n"
_PACKAGE = Path(__file__).parent

Features = dict[str, float]


def shipped(name: str) -> Path:
    """A file or folder from the top of the repository, which a wheel holds inside the package."""
    installed = _PACKAGE / name
    return installed if installed.exists() else _PACKAGE.parent / name


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher."""
    return (shipped("cypher") / f"{name}.cypher").read_text(encoding="utf-8")


@cache
def data(name: str) -> dict[str, Any]:
    """The contents of graphmem/data/NAME.toml."""
    return tomllib.loads((_PACKAGE / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def words(name: str, key: str) -> frozenset[str]:
    """One word list of a data file."""
    return frozenset(data(name)[key])


@cache
def weights(name: str) -> Features:
    """The fitted weights in graphmem/data/NAME.json."""
    found: Features = json.loads((_PACKAGE / "data" / f"{name}.json").read_text(encoding="utf-8"))
    return found


def score(name: str, features: Features) -> float:
    known = weights(name)
    return sum(known.get(feature, 0.0) * value for feature, value in features.items() if value)
