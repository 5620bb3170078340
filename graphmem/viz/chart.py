"""The timeline's Vega specification, for the static picture."""

from collections.abc import Sequence

from graphmem.viz import style
from graphmem.viz.lanes import Span
from graphmem.viz.layout import SIZES, Layout
from graphmem.viz.vega import Spec, mark, subset

RIGHT_MARGIN = 20
_HALF_BAR = 8
_KEY_HEIGHT, _KEY_COLUMNS = 20, 6
_CROSS = "M-.8,-.8L.8,.8M.8,-.8L-.8,.8"
_BLOCK = "M-2,-1H2V1H-2Z"
_DOTS = "M-2,0h.5M-1,0h.5M0,0h.5M1,-1V1"
# Shape, fill and outline.
_SYMBOLS = {
    "event": ("circle", style.GREEN, style.GREEN),
    "undated": ("circle", "white", style.GREEN),
    "plan": ("diamond", "white", style.PURPLE),
    "void": (_CROSS, "white", style.MUTED),
}
_KEY = {
    "true": (_BLOCK, style.SKY, style.SKY),
    "began or ended in here": (_BLOCK, style.PALE_SKY, style.PALE_SKY),
    "start not told": (_DOTS, "white", style.BLUE),
    "still true": ("triangle-right", style.BLUE, style.BLUE),
    "transition": ("M-1.6,0H.4V-.6L1.6,0L.4,.6V0Z", style.VERMILION, style.VERMILION),
    "event": _SYMBOLS["event"],
    "event, on the day told": _SYMBOLS["undated"],
    "plan or wish": _SYMBOLS["plan"],
    "corrected or denied": _SYMBOLS["void"],
    "disputed": (_BLOCK, style.ORANGE, style.INK),
    "(?) doubtful": ("M-2,-1h1M0,-1h1M2,-1v1M2,1h-1M0,1h-1M-2,1v-1", "white", style.BLUE),
}
_HOVER = {"tooltip": "=datum.tip"}
_BAR = {"y": f"=datum.y - {_HALF_BAR}", "height": 2 * _HALF_BAR, **_HOVER}
_TICK_FORMATS = {"year": "%Y", "quarter": "%b %Y", "month": "%b %Y"}
_TICK_FORMATS |= {"week": "%-d %b %Y", "date": "%-d %b %Y", "hours": "%H:%M"}


def timeline_spec(
    layout: Layout, view: Span, *, width: int, gutter: int, notes: Sequence[str] = ()
) -> Spec:
    """`gutter` is the room for the lanes' titles, and `notes` go underneath."""
    key = [{"n": n, "text": text, "symbol": look} for n, (text, look) in enumerate(_KEY.items())]
    arrows = {"type": "lookup", "from": "marks", "key": "id", "fields": ["follows"], "as": ["old"]}
    return {
        "width": width,
        "height": layout.height,
        "autosize": "none",
        "padding": {
            "left": gutter,
            "right": RIGHT_MARGIN,
            "top": 84,
            "bottom": 30 + 18 * len(notes),
        },
        "background": "white",
        "config": style.CONFIG,
        "signals": [
            {"name": "period", "value": list(view)},
            {"name": "gutter", "value": gutter},
            {"name": "symbols", "value": _SYMBOLS},
        ],
        "data": [
            {"name": "key", "values": key},
            {"name": "lanes", "values": layout.lanes},
            {"name": "marks", "values": layout.marks},
            {"name": "ticks", "values": layout.ticks},
            {"name": "notes", "values": [{"n": n, "text": text} for n, text in enumerate(notes)]},
            subset("headings", "lanes", "datum.heading"),
            subset("crowded", "lanes", "datum.more"),
            subset("bars", "marks", "datum.bar"),
            subset("unstarted", "bars", "datum.no_start && datum.x0 > 0"),
            subset("earlier", "bars", "datum.start < period[0]"),
            subset("open", "bars", "datum.end == null"),
            subset("points", "marks", "!datum.bar"),
            subset("lasting", "points", "datum.x1 - datum.x0 > 8"),
            subset("struck", "points", "datum.look == 'void'"),
            {"name": "linked", "source": "bars", "transform": [arrows]},
            subset("changes", "linked", "datum.old"),
        ],
        "scales": [{"name": "x", "type": "utc", "domain": {"signal": "period"}, "range": "width"}],
        "axes": [_axis("top"), _axis("bottom")],
        "marks": [*_key(), *_lanes(), *_bars(), *_points(), *_arrows(), *_labels()],
    }


def _axis(side: str) -> Spec:
    return {
        "scale": "x",
        "orient": side,
        "format": _TICK_FORMATS,
        "tickCount": {"signal": "ceil(width / 110)"},
        "labelOverlap": True,
        "labelSeparation": 8,
        "labelFlush": 24,
        "grid": side == "top",
        **dict.fromkeys(("gridColor", "domainColor", "tickColor"), style.RULE),
    }


def _key() -> list[Spec]:
    x = f"datum.n % {_KEY_COLUMNS} * min(180, (width + gutter) / {_KEY_COLUMNS}) - gutter"
    y = f"=floor(datum.n / {_KEY_COLUMNS}) * {_KEY_HEIGHT} - 68"
    return [
        mark("symbol", "key", "key_symbol", x=f"={x} + 20", y=y, **_symbol("datum.symbol")),
        mark("text", "key", "key_text", x=f"={x} + 36", y=y, text="=datum.text", fill=style.MUTED),
    ]


def _symbol(look: str) -> Spec:
    parts = {name: f"={look}[{n}]" for n, name in enumerate(("shape", "fill", "stroke"))}
    return {**parts, "size": 84, "strokeWidth": 1.6}


def _lanes() -> list[Spec]:
    across = {"x": "=-gutter + 4", "x2": "=width"}
    heading, first = SIZES["heading"], SIZES["padding"] + SIZES["track"] / 2
    title = {"x": -SIZES["tail"] - 4, "align": "right"}
    return [
        mark(
            "rect", "headings", "band", **across, y=f"=datum.y - {heading}", y2="=datum.y",
            fill=style.BAND,
        ),
        mark(
            "text", "headings", "subject", x="=-gutter + 10", y=f"=datum.y - {heading / 2}",
            text="=datum.heading", fontWeight="bold", fontSize=13,
        ),
        mark("rule", "lanes", "divider", **across, y="=datum.y + datum.h", stroke=style.RULE),
        mark("text", "lanes", "title", **title, y=f"=datum.y + {first}", text="=datum.title"),
        mark(
            "text", "crowded", "more", **title, y=f"=datum.y + datum.h - {first}",
            text="=datum.more", fill=style.BLUE,
        ),
        mark(
            "rect", "ticks", "tick", x="=datum.x0 - 1.5", width=3, y="=datum.y - 6", height=12,
            fill=f"=datum.bar ? '{style.BLUE}' : symbols[datum.look][2]", **_HOVER,
        ),
        mark(
            "text", "notes", "note", x="=-gutter + 10", y="=height + 38 + 18 * datum.n",
            text="=datum.text", fill=style.MUTED,
        ),
    ]  # fmt: skip


def _bars() -> list[Spec]:
    def colour(held: str, disputed: str) -> str:
        return f"=datum.look == 'held' ? '{held}' : '{disputed}'"

    sure_from = "clamp(scale('x', datum.sure[0]), datum.x0, datum.x1)"
    sure_to = "datum.sure[1] == null ? datum.x1 : scale('x', datum.sure[1])"
    return [
        mark(
            "rect", "bars", "bar", x="=datum.x0", x2="=datum.x1", **_BAR,
            fill=colour(style.PALE_SKY, style.PALE_ORANGE),
        ),
        mark(
            "rect", "bars", "sure", x=f"={sure_from}", **_BAR,
            x2=f"=clamp({sure_to}, min({sure_from} + 3, datum.x1), datum.x1)",
            fill=colour(style.SKY, style.ORANGE), fillOpacity="=datum.doubtful ? 0.2 : 1",
        ),
        mark(
            "rect", "bars", "outline", x="=datum.x0", x2="=datum.x1", **_BAR,
            stroke=f"=datum.doubtful ? '{style.BLUE}' : {colour(style.SKY, style.INK)[1:]}",
            strokeWidth=1, strokeDash="=datum.doubtful ? [4, 3] : []",
        ),
        mark(
            "rule", "unstarted", "tail", x=f"=datum.x0 - {SIZES['tail'] - 2}", x2="=datum.x0",
            y="=datum.y", stroke=style.BLUE, strokeWidth=1.6, strokeDash=[2.5, 2.5], **_HOVER,
        ),
        mark(
            "path", "earlier", "backward", y="=datum.y", fill=colour(style.SKY, style.ORANGE),
            path=f"M0,-{_HALF_BAR}l-9,{_HALF_BAR}l9,{_HALF_BAR}Z", **_HOVER,
        ),
        mark(
            "path", "open", "onward", x="=datum.x1", y="=datum.y", fill=style.BLUE, **_HOVER,
            path=f"M0,-{_HALF_BAR}l9,{_HALF_BAR}l-9,{_HALF_BAR}Z",
        ),
    ]  # fmt: skip


def _points() -> list[Spec]:
    return [
        mark(
            "rect", "lasting", "stretch", x="=datum.x0", x2="=datum.x1", **_BAR, cornerRadius=4,
            fill="=symbols[datum.look][2]", fillOpacity=0.13,
        ),
        mark(
            "symbol", "points", "point", x="=datum.x0", y="=datum.y", **_HOVER,
            **_symbol("symbols[datum.look]"),
        ),
    ]  # fmt: skip


def _arrows() -> list[Spec]:
    """Out of the end of the old bar, and round a corner into the start of the new one."""
    way = "(datum.y > datum.old.y ? 1 : -1)"
    x, point = "(datum.x0 + 6)", f"(datum.y - {way} * {_HALF_BAR - 3})"
    start = f"'M' + min(datum.old.x1, {x}) + ',' + datum.old.y"
    line = f"={start} + 'H' + {x} + 'V' + ({point} - {way} * 6)"
    head = f"='M' + {x} + ',' + {point} + 'l-4.5,' + -8 * {way} + 'h9Z'"
    return [
        mark("path", "changes", "arrow", path=line, stroke=style.VERMILION, strokeWidth=1.8),
        mark("path", "changes", "arrowhead", path=head, fill=style.VERMILION),
    ]


def _labels() -> list[Spec]:
    at = {"x": "=datum.labelX", "y": "=datum.y", **_HOVER}
    return [
        mark(
            "text", "marks", "label", **at, text="=datum.label",
            limit="=width + 10 - datum.labelX",
            fontStyle="=datum.look == 'plan' ? 'italic' : 'normal'",
            fill=f"=datum.look == 'void' ? '{style.MUTED}' : '{style.INK}'",
        ),
        mark(
            "rule", "struck", "strike", **at, x2="=datum.labelX + datum.width",
            stroke=style.MUTED, strokeWidth=0.7,
        ),
    ]  # fmt: skip
