"""Every kind of record that a store can hold."""

import importlib
import pkgutil
from functools import cache

from graphmem import model
from graphmem.model.record import Record


@cache
def tables() -> dict[str, type[Record]]:
    for module in pkgutil.iter_modules(model.__path__, f"{model.__name__}."):
        importlib.import_module(module.name)
    own = (k for k in Record.__subclasses__() if k.__module__.startswith(f"{model.__name__}."))
    return {kind.table: kind for kind in sorted(own, key=lambda kind: kind.table)}
