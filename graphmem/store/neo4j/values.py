"""The driver's values as plain Python, in the shapes that the embedded store gives."""

from datetime import timedelta
from typing import Any


def plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    from neo4j import graph, time

    if isinstance(value, graph.Node | graph.Relationship):
        return dict(value)
    if isinstance(value, graph.Path):
        return {"nodes": plain(list(value.nodes)), "edges": plain(list(value.relationships))}
    if isinstance(value, time.Date | time.Time | time.DateTime):
        return value.to_native()
    if isinstance(value, time.Duration):
        days = 30 * value.months + value.days
        return timedelta(days, value.seconds, value.nanoseconds // 1000)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value
