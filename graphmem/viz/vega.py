"""Vega, as the `viz` extra provides it: pictures with no browser."""

from importlib import import_module, util
from typing import Any

from graphmem.errors import GraphmemError

Spec = dict[str, Any]
HOW_TO_INSTALL = "a PNG or an SVG needs the viz extra: pip install 'vl-convert-python<2'"
PIXEL_DENSITY = 1.5


def is_installed() -> bool:
    return util.find_spec("vl_convert") is not None


def to_png(spec: Spec) -> bytes:
    return bytes(_converter().vega_to_png(spec, scale=PIXEL_DENSITY, allowed_base_urls=[]))


def to_svg(spec: Spec) -> str:
    return str(_converter().vega_to_svg(spec, allowed_base_urls=[]))


def encode(**channels: Any) -> Spec:
    """A mark's encoding. Text that starts with "=" is an expression, and all else a constant."""

    def channel(value: Any) -> Spec:
        is_expression = isinstance(value, str) and value.startswith("=")
        return {"signal": value[1:]} if is_expression else {"value": value}

    return {"update": {name: channel(value) for name, value in channels.items()}}


def mark(kind: str, source: str, name: str, **channels: Any) -> Spec:
    """Its name becomes a class in the SVG. Only what has a tooltip catches the pointer."""
    return {
        "type": kind,
        "name": name,
        "from": {"data": source},
        "interactive": "tooltip" in channels,
        "encode": encode(**channels),
    }


def subset(name: str, source: str, test: str) -> Spec:
    return {"name": name, "source": source, "transform": [{"type": "filter", "expr": test}]}


def _converter() -> Any:
    if not is_installed():
        raise GraphmemError(HOW_TO_INSTALL)
    return import_module("vl_convert")
