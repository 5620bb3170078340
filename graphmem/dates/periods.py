"""Calendar arithmetic on runs of whole days."""

import calendar
from datetime import date, timedelta
from typing import Literal, NamedTuple

import numpy as np
from dateutil.easter import easter

from graphmem.dates.vocabulary import STEP_DAYS, WEEKDAYS
from graphmem.model.time import Precision


class Days(NamedTuple):
    """The first and last day, both included."""

    first: date
    last: date
    precision: Precision
    approximate: bool = False


def shift(day: date, days: float) -> date:
    return day + timedelta(days=round(days))


def one_day(day: date) -> Days:
    return Days(day, day, "day")


def week_of(day: date) -> Days:
    monday = shift(day, -day.weekday())
    return Days(monday, shift(monday, 6), "week")


def weekend_of(day: date) -> Days:
    """The weekend that ends the week of `day`."""
    sunday = week_of(day).last
    return Days(shift(sunday, -1), sunday, "days")


def month_of(year: int, month: int) -> Days:
    """A month, which may be numbered past either end of the year."""
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    first = date(year, month, 1)
    return Days(first, first.replace(day=calendar.monthrange(year, month)[1]), "month")


def three_months(year: int, month: int) -> Days:
    return Days(month_of(year, month).first, month_of(year, month + 2).last, "season")


def year_of(year: int) -> Days:
    return Days(date(year, 1, 1), date(year, 12, 31), "year")


def calendar_unit(unit: str, day: date, steps: int) -> Days:
    """The day, week, month or other unit that is `steps` after that of `day`."""
    match unit:
        case "day":
            return one_day(shift(day, steps))
        case "week" | "wk":
            return week_of(shift(day, 7 * steps))
        case "weekend":
            return weekend_of(shift(day, 7 * steps))
        case "fortnight":
            monday = week_of(shift(day, 14 * steps)).first
            return Days(monday, shift(monday, 13), "days")
        case "decade" | "century":
            size = 10 if unit == "decade" else 100
            year = day.year - day.year % size + size * steps
            return Days(year_of(year).first, year_of(year + size - 1).last, "years")
        case "month" | "mo":
            return month_of(day.year, day.month + steps)
        case "quarter":
            return three_months(day.year, day.month - (day.month - 1) % 3 + 3 * steps)
    return year_of(day.year + steps)


def later(day: date, count: float, unit: str) -> date:
    """The day that is so many weeks, months, Fridays or business days after `day`, or before it."""
    if unit in WEEKDAYS or unit.startswith(("business", "work")):
        counted = [n == WEEKDAYS[unit] if unit in WEEKDAYS else n < 5 for n in range(7)]
        roll: Literal["backward", "forward"] = "backward" if count > 0 else "forward"
        found = np.busday_offset(day, int(count), roll, counted)
        return shift(day, (found - np.datetime64(day)).astype(int).item())
    months = count * STEP_DAYS[unit] / STEP_DAYS["month"]
    if months % 1:
        return shift(day, count * STEP_DAYS[unit])
    month = month_of(day.year, day.month + int(months))
    return min(shift(month.first, day.day - 1), month.last)


def between(a: date, b: date, approximate: bool = False) -> Days:
    return Days(min(a, b), max(a, b), "day" if a == b else "days", approximate)


def nth_weekday(whole: Days, weekday: int, nth: int) -> date:
    """As in "The second Tuesday" of a period. The 0th is the last."""
    if nth:
        return shift(whole.first, (weekday - whole.first.weekday()) % 7 + 7 * (nth - 1))
    return shift(whole.last, -((whole.last.weekday() - weekday) % 7))


def third_of(whole: Days, which: int) -> Days:
    """The early (0), middle (1) or late (2) part."""
    length = (whole.last - whole.first).days + 1
    if whole.precision == "year":
        year = whole.first.year
        first, last = month_of(year, 4 * which + 1).first, month_of(year, 4 * which + 4).last
        return Days(first, last, "season", True)
    if length < 3:
        return whole
    first = shift(whole.first, length * which // 3)
    last = shift(whole.first, length * (which + 1) // 3 - 1)
    return Days(first, last, "years" if whole.precision == "years" else "days", True)


def holiday(definition: list[int], year: int) -> date:
    """The day that an entry of the holidays table falls on."""
    if len(definition) == 1:
        return shift(easter(year), definition[0])
    if len(definition) == 2:
        return date(year, *definition)
    month, weekday, nth, *days_after = definition
    return shift(nth_weekday(month_of(year, month), weekday, max(nth, 0)), sum(days_after))
