"""Dates, numbers and blanks as files spell them, brought to the spelling of typed facts."""

import calendar
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.rows import Row
from graphmem.ingest.stamps import DATE_ORDERS, is_stamp, needs_order, parse_stamp, settle_order
from graphmem.model.time import Period, parse_period

_BLANKS = {"", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "NaN", "NaT"}
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_MONTH = re.compile(
    r"(?P<month>[A-Za-z]{3,9}\.?|\d\d?)[ /.-](?P<year>\d{4})|(?P<first>\d{4})[/.](?P<second>\d\d)"
)
# Dots with a short year are left alone, since 1.2.10 is a version.
_DAY = re.compile(
    r"(?:\d\d?([/.-])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d|\d{4}([/.-])\d\d?\2\d\d?"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d(?:\d\d)?|[A-Za-z]{3,9}\.? \d\d?, \d{4})"
    r"(?:[ T]\d\d?:\d\d.{0,16})?"
)
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),(?:\d\d?|\d{4,})|-?0,\d{3}")
_DECIMAL_POINT = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)\.\d\d?")
_EITHER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([ '’\u202f])\d{3}(?:\1\d{3})?(?:\.\d\d?)?")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE]([+-]\d\d)")
_ROUNDED_FROM = 11  # the exponent from which a spreadsheet drops the last digits of a long code


def is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.strip() in _BLANKS
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


class Spelling:
    """How one file writes its dates and numbers, going by all of its rows."""

    def __init__(self, rows: Iterable[Row], times: Iterable[str], date_order: str | None) -> None:
        """`times` names the columns that hold a time."""
        if date_order not in (None, *DATE_ORDERS):
            raise InputError(f"date_order is {date_order!r}; use dmy, mdy or ymd")
        self._times = set(times)
        dates: dict[str, str] = {}
        self._marks: set[str] = set()
        for row in rows:
            for column, cell in row.cells.items():
                if not isinstance(cell, str):
                    continue
                is_date = column in self._times or (row.delimiter and _is_day(cell))
                if is_date and (day := needs_order(cell)):
                    dates.setdefault(day, row.place)
                elif row.delimiter == ";":
                    self._marks |= {","} if _DECIMAL_COMMA.fullmatch(cell) else set()
                    self._marks |= {"."} if _DECIMAL_POINT.fullmatch(cell) else set()
        self._order = date_order or settle_order(dates.items())

    def plain(self, row: Row) -> Row:
        """With None in each blank cell, and a period in each that holds a time."""
        cells: dict[str, Any] = {}
        for column, cell in row.cells.items():
            place = f"{row.place}, {column}"
            if is_blank(cell):
                cells[column] = None
            elif column in self._times:
                cells[column] = self._time(cell, place)
            else:
                cells[column] = self._value(cell, place, row.delimiter) if row.delimiter else cell
        return row._replace(cells=cells)

    def _time(self, cell: Any, place: str) -> Period:
        text = str(cell).strip().removesuffix(".0")
        if month := _MONTH.fullmatch(text):
            number = month["month"] or month["second"]
            text = f"{month['year'] or month['first']}-{_MONTHS.get(number[:3].lower(), number)}"
        if len(text) <= len("2024-09-30"):
            with suppress(InputError):
                return parse_period(text, name=place)
        return parse_period(self._stamp(cell, place), name=place)

    def _stamp(self, cell: Any, place: str) -> datetime | date:
        stamp = parse_stamp(cell, self._order, place=place)
        is_day = isinstance(stamp, datetime) and not stamp.tzinfo and stamp.time() == time()
        return stamp.date() if isinstance(stamp, datetime) and is_day else stamp

    def _value(self, cell: str, place: str, delimiter: str) -> str:
        if _is_day(cell):
            return self._stamp(cell, place).isoformat()
        if delimiter == ";" and _EITHER.fullmatch(cell):
            if len(self._marks) != 1:
                whole = re.sub("[.,]", "", cell)
                raise InputError(
                    f"{place}: {cell} is ambiguous in a file with semicolons; write {whole} for "
                    "a whole number, or save the file with commas between the columns"
                )
            return re.sub(r"[.,]", lambda mark: "." * (mark[0] in self._marks), cell)
        if exponent := _EXPONENT.fullmatch(cell):
            if int(exponent[1]) >= _ROUNDED_FROM:
                raise InputError(f"{place}: a spreadsheet rounded {cell}; save the column as text")
            return format(Decimal(cell).normalize(), "f")
        if _DECIMAL_COMMA.fullmatch(cell):
            return re.sub("[. ]", "", cell).replace(",", ".")
        return re.sub(r"[^\d.-]", "", cell) if _GROUPED.fullmatch(cell) else cell


def _is_day(cell: str) -> bool:
    return bool(_DAY.fullmatch(cell)) and is_stamp(cell)
