"""Facts, events and results in words, and as plain HTML for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from graphmem.model.graph import Event, Fact, Transition
from graphmem.model.time import spell_day

_LEFT = 'style="text-align:left"'  # Jupyter aligns cells to the right


def when(record: Fact | Event | Transition) -> str:
    """Its dates, no more exactly than they were told."""
    if isinstance(record, Transition):
        return str(record.period or f"by {spell_day(record.at.date())}")
    if isinstance(record, Event):
        if not record.dated:
            return f"told {record.period}"
        return f"{record.period} until {record.until}" if record.until else str(record.period)
    if not record.is_state:
        return str(record.began or f"told {spell_day(record.said_at.date())}")
    seen = f"as of {spell_day(record.valid_from.date())}"
    if record.valid_to is None:
        return f"since {record.began}" if record.began else seen
    end = (
        f"until {record.ended}" if record.ended else f"over by {spell_day(record.valid_to.date())}"
    )
    if record.began:
        return f"from {record.began}, {end}"
    only_the_end = (record.valid_to - record.valid_from).total_seconds() < 1
    return end if only_the_end else f"{seen}, {end}"


def standing(record: Fact | Event) -> str:
    """One word for both a fact's modality and its status."""
    if isinstance(record, Event) or record.status != "valid" or record.modality == "asserted":
        return record.status
    return record.modality


def spoken(predicate: str) -> str:
    return predicate.replace("_", " ")


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag} {_LEFT}>{html_text(c)}</{tag}>" for c in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"


def html_text(text: str) -> str:
    # A notebook would set whatever lies between two prices as a formula.
    return escape(text).replace("$", "<span>$</span>")
