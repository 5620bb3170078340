"""Dates and durations in English text, resolved against when the text was said."""

from graphmem.dates.durations import Duration, find_durations
from graphmem.dates.finder import TimeExpression, find_times, stated_date

__all__ = ["Duration", "TimeExpression", "find_durations", "find_times", "stated_date"]
