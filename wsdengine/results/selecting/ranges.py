"""Ranges of numbers, dates or text, as conditions write them and as bins are named."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wsdengine.errors import InputError
from wsdengine.results.selecting.dates import DATES_ADVICE, NUMBER, read_dates

YEAR_OR_MONTH = re.compile(r"\d{4}(-\d\d)?")
TIME_OF_DAY = re.compile(r"\d:\d\d")


class Range(NamedTuple):
    """Either end may be empty. It is written 1990..1999, or 3..<4 to leave out its high end."""

    low: str
    high: str
    leaves_out_high: bool = False

    def __str__(self) -> str:
        return f"{self.low}..{'<' * self.leaves_out_high}{self.high}"

    def has_only(self, pattern: re.Pattern[str]) -> bool:
        return all(pattern.fullmatch(end) for end in (self.low, self.high) if end)

    def holds_number(self, number: float) -> bool:
        low, high = float(self.low or "-inf"), float(self.high or "inf")
        return low <= number < high if self.leaves_out_high else low <= number <= high

    def holds_text(self, text: str) -> bool:
        """Text that begins with the high end counts as that end, as a day does in its month."""
        if self.leaves_out_high:
            return self.low <= text < self.high
        return self.low <= text and text[: len(self.high)] <= self.high


def split_range(pattern: str) -> Range | None:
    low, dots, high = pattern.partition("..")
    return Range(low, high.removeprefix("<"), high.startswith("<")) if dots else None


def as_dates(ends: Range) -> Range | None:
    """A range with its ends as 1994-03-02, if they are dates with no time of day."""
    written = [end for end in (ends.low, ends.high) if end]
    dates = read_dates(written)
    if any(TIME_OF_DAY.search(end) or end not in dates for end in written):
        return None
    if not all(date.is_spelt_as_one for date in dates.values()):
        if any("/" in end for end in written):
            raise InputError(f"Cannot tell the day from the month in {ends}. {DATES_ADVICE}")
        return None
    low, high = (dates[end].iso if end else "" for end in (ends.low, ends.high))
    return ends._replace(low=low, high=high)


def in_ranges(numbers: dict[str, float], width: int) -> dict[str, str]:
    """Whole numbers go in ranges such as 10..19. That would miss 19.5, which needs 10..<20."""
    are_whole = all(number.is_integer() for number in numbers.values())
    bins = {}
    for value, number in numbers.items():
        start = math.floor(number / width) * width
        if not are_whole:
            bins[value] = f"{start}..<{start + width}"
        else:
            bins[value] = str(start) if width == 1 else f"{start}..{start + width - 1}"
    return bins


def shared_with_group(patterns: Sequence[str], group: str) -> list[str]:
    """Conditions for the documents that are in a group, and also meet one of `patterns`."""
    bounds = _bounds(group)
    if not patterns or bounds is None or not (".." in group or YEAR_OR_MONTH.fullmatch(group)):
        return [group]
    shared = []
    for pattern in patterns:
        other = _bounds(pattern)
        if other is None:
            return [group]
        first, last = max(bounds.first, other.first), min(bounds.last, other.last)
        if (first, last) == (bounds.first, bounds.last):
            return [group]
        if (first, last) == (other.first, other.last):
            shared.append(pattern)
        elif first <= last:
            low = (bounds if first == bounds.first else other).ends.low
            shared.append(str((bounds if last == bounds.last else other).ends._replace(low=low)))
    return shared or [group]


class _Bounds(NamedTuple):
    """A range, with its ends as tuples such as (1994, 3, 2), which compare as numbers or dates."""

    ends: Range
    first: tuple[float, ...]
    last: tuple[float, ...]


def _bounds(pattern: str) -> _Bounds | None:
    ends = split_range(pattern) or Range(pattern, pattern)
    parts: Callable[[str], list[str]] = str.split
    if not ends.has_only(NUMBER):
        dates = as_dates(ends)
        if dates is None:
            return None
        ends, parts = dates, re.compile(r"\d+").findall
    first = tuple(map(float, parts(ends.low))) or (-math.inf,)
    last = (*map(float, parts(ends.high)), -math.inf if ends.leaves_out_high else math.inf)
    return _Bounds(ends, first, last)
