"""Dates and durations in English text, resolved against when the text was said."""

from graphmem.dates.durations import Duration, find_durations
from graphmem.dates.finder import find_times, stated_date
from graphmem.dates.rule import TimeExpression

__all__ = ["Duration", "TimeExpression", "find_durations", "find_times", "stated_date"]
