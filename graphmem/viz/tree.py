"""The entity graph, unfolded into trees so that no edge crosses another or hides a label."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from graphmem.model.display import spoken
from graphmem.model.graph import OWNER_ID, Fact
from graphmem.viz import style
from graphmem.viz.lanes import tip
from graphmem.viz.vega import Spec, mark, subset

_DEEPEST = 2  # what lies further from a root starts a tree of its own, unless a path goes there
_ROW, _BOX, _INSET, _BEND, _LONGEST = 30, 22, 9, 26, 36


@dataclass
class _Node:
    name: str
    depth: int
    edge: Fact | None = None  # from its parent
    repeat: bool = False
    children: list["_Node"] = field(default_factory=list)


def graph_spec(
    facts: Sequence[Fact], steps: Mapping[str, int], held: set[str], title: str, notes: list[str]
) -> Spec:
    """`steps` numbers the facts of a path, and `held` names those true on the day shown."""
    nodes: list[dict[str, Any]] = []
    rows = count()

    def place(node: _Node) -> dict[str, Any]:
        children = [place(child) for child in node.children]
        y = (children[0]["y"] + children[-1]["y"]) / 2 if children else (next(rows) + 0.5) * _ROW
        name = style.shorten(node.name, _LONGEST)
        item = {"name": name, "depth": node.depth, "y": y, "repeat": node.repeat}
        item["w"] = style.text_width(name) + 2 * _INSET
        if edge := node.edge:
            number = f"{steps[edge.id]}. " if edge.id in steps else ""
            item["label"] = number + style.shorten(spoken(edge.predicate), _LONGEST)
            item |= {"tip": tip(edge), "step": bool(number), "held": edge.id in held}
        for child in children:
            child |= {"fromY": y, "fromW": item["w"]}
        item["lit"] = any(each.get("step") for each in (item, *children))
        nodes.append(item)
        return item

    for root in _forest(facts, steps):
        place(root)
    width = _set_columns(nodes)
    if any(fact.id not in held for fact in facts):
        notes = [*notes, "A dashed edge was true at another time."]
    if any(node["repeat"] for node in nodes):
        notes = [*notes, "A dashed box repeats an entity that is drawn elsewhere."]
    return {
        "width": width,
        "height": next(rows) * _ROW,
        "padding": 12,
        "background": "white",
        "config": style.CONFIG,
        "title": {"text": title, "subtitle": notes, "anchor": "start", "offset": 12},
        "data": [{"name": "nodes", "values": nodes}, subset("edges", "nodes", "datum.depth")],
        "marks": _marks(),
    }


def _forest(facts: Sequence[Fact], steps: Mapping[str, int]) -> list[_Node]:
    """Breadth first from the owner, then from whoever has the most facts still to draw."""
    waiting: dict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda f: (f.predicate, f.object, f.id)):
        waiting[fact.subject_id].append(fact)
    roots, seen = [], set()
    while waiting:
        objects = {fact.object_id for edges in waiting.values() for fact in edges}
        start = max(waiting, key=lambda s: (s == OWNER_ID, s not in objects, len(waiting[s]), s))
        roots.append(_Node(waiting[start][0].subject, 0, repeat=start in seen))
        seen.add(start)
        queue = deque([(start, roots[-1])])
        while queue:
            entity_id, node = queue.popleft()
            for fact in waiting.pop(entity_id, []):
                child = _Node(fact.object, node.depth + 1, fact, repeat=fact.object_id in seen)
                seen.add(fact.object_id)
                node.children.append(child)
                if child.depth < _DEEPEST or fact.id in steps:
                    queue.append((fact.object_id, child))
    return roots


def _set_columns(nodes: list[dict[str, Any]]) -> int:
    """Make each column as wide as its widest label and box, and return the whole width."""
    parents_x = right = 0
    for depth in range(max(node["depth"] for node in nodes) + 1):
        column = [node for node in nodes if node["depth"] == depth]
        labels = max(style.text_width(node.get("label", "")) for node in column)
        x = right + _BEND + round(labels * 1.1) + 2 * _INSET if depth else 0  # they may be bold
        for node in column:
            node.update(x=x, bend=right, fromX=parents_x + node.get("fromW", 0))
        parents_x, right = x, x + max(node["w"] for node in column)
    return right


def _marks() -> list[Spec]:
    ink = f"=datum.step ? '{style.VERMILION}' : '{style.MUTED}'"
    middle, end = f"(datum.bend + {_BEND / 2})", f"(datum.bend + {_BEND})"
    curve = (
        "='M' + datum.fromX + ',' + datum.fromY + 'H' + datum.bend + 'C' + "
        f"join([{middle}, datum.fromY, {middle}, datum.y, {end}, datum.y]) + 'H' + (datum.x - 6)"
    )
    hover = {"tooltip": "=datum.tip"}
    return [
        mark(
            "path", "edges", "edge", path=curve, stroke=ink, zindex="=datum.step ? 1 : 0", **hover,
            strokeWidth="=datum.step ? 2.4 : 1", strokeDash="=datum.held ? [] : [5, 3]",
        ),
        mark(
            "path", "edges", "arrowhead", x="=datum.x", y="=datum.y", path="M0,0l-8,-4v8Z", fill=ink
        ),
        mark(
            "text", "edges", "predicate", x=f"={end} + 2", y="=datum.y - 9", text="=datum.label",
            fill=ink, fontWeight="=datum.step ? 'bold' : 'normal'", **hover,
        ),
        mark(
            "rect", "nodes", "box", x="=datum.x", width="=datum.w", yc="=datum.y", height=_BOX,
            fill=f"=datum.lit ? '{style.PALE_ORANGE}' : '{style.PALE_SKY}'", cornerRadius=6,
            stroke=f"=datum.lit ? '{style.VERMILION}' : '{style.BLUE}'",
            strokeDash="=datum.repeat ? [3, 3] : []", **hover,
        ),
        mark(
            "text", "nodes", "label", x="=datum.x + datum.w / 2", y="=datum.y", align="center",
            text="=datum.name", **hover,
        ),
    ]  # fmt: skip
