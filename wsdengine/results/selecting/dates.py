"""Read the dates in a metadata field, however they are spelt.

A date is given as far as it is certain: 1994-03-02, or 1994-03, or only 1994. So dates sort as
text, and a date lies within every date that it begins with.
"""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from dateutil import parser

NUMBER = re.compile(r"-?\d+(\.\d+)?")
DATES_ADVICE = "Write dates as 1994-03-02, which can be read in only one way."

_TIME_OF_DAY = re.compile(
    r"(?:T|\bat |(?<![\d:])|(?<=\d{4}):)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?: ?[ap]\.?m\b\.?)?(?: ?(?-i:[A-Z]{1,5}\b))?(?: ?[+-]\d\d(?::?\d\d)?)?(?: \(.*\))?",
    re.IGNORECASE,
)
ISO = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")
_UNIX_TIME = re.compile(r"(?P<seconds>\d{9,10})(\d{3})?(\.\d+)?")
_COMPACT = re.compile(r"(1[5-9]|20)\d{6}")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d{4}|\d\d\.\d\d\.\d\d")
_YEAR_LAST = re.compile(r"(\d{1,2})[/\- ](\d{1,2})[/\- ]\d\d(\d\d)?")
_NAMES_A_YEAR = re.compile(r"\d{4}|\d+\D+\d+\D+\d\d|\d+[\W_]*[A-Za-z]{3,9}[\W_]*\d\d")
_LEADING_YEAR = re.compile(r"\d{4}(?!\d)")
_LONGEST = 80
# The parser fills in what a value lacks from a default. Two defaults show which parts those are.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)
_YEARS_AHEAD = 10


class Date(NamedTuple):
    iso: str
    is_spelt_as_one: bool
    """False for a Unix time or 1994-Clinton.txt, which serve as dates only when one is needed."""


def read_dates(values: Collection[str]) -> dict[str, Date]:
    """The date in each of a field's values. Values that hold none are left out.

    The values are judged together, since 24/5/2023 shows that 2/3/2023 is in March. If nothing
    shows that, only the year of such a value is certain.
    """
    # Parsing is slow, and many values differ only in their time of day.
    days = {value: _TIME_OF_DAY.sub(" ", value).strip(" ,") for value in values}
    distinct = set(days.values())
    is_day_first = _is_day_first(distinct)
    dates = {day: _read(day, is_day_first) for day in distinct}
    return {value: date for value, day in days.items() if (date := dates[day])}


def _is_day_first(days: Collection[str]) -> bool | None:
    """None if the values show neither order, or both."""
    orders = set()
    for match in filter(None, map(_YEAR_LAST.fullmatch, days)):
        first, second = int(match[1]), int(match[2])
        if min(first, second) <= 12 < max(first, second) <= 31:
            orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


def _read(day: str, is_day_first: bool | None) -> Date | None:
    if ISO.fullmatch(day):
        return Date(day, True)
    if unix_time := _UNIX_TIME.fullmatch(day):
        moment = datetime.fromtimestamp(int(unix_time["seconds"]), UTC)
        return Date(moment.date().isoformat(), False)
    if _COMPACT.fullmatch(day):
        iso = f"{day[:4]}-{day[4:6]}-{day[6:]}"
        return Date(iso, False) if ISO.fullmatch(iso) else None
    if not NUMBER.fullmatch(day) and (date := _spelt(day, is_day_first)):
        return date
    leading = _LEADING_YEAR.match(day) and ISO.match(day)
    return Date(leading[0], False) if leading else None


def _spelt(day: str, is_day_first: bool | None) -> Date | None:
    if len(day) > _LONGEST or not _NAMES_A_YEAR.search(day):
        return None
    if _DOTTED.fullmatch(day):
        is_day_first = True  # Nobody writes the month first with dots.
    elif re.fullmatch(r"\d{1,3}(\.\d+)+", day):
        return None  # It is the number of a version or a section.
    elif not _YEAR_LAST.fullmatch(day):
        is_day_first = False  # The year comes first, or the month is a word.
    orders = (True, False) if is_day_first is None else (is_day_first,)
    readings = {_parsed(day, order) for order in orders}
    iso = readings.pop()
    if iso is None:
        return None
    return Date(iso[:4], False) if readings else Date(iso, True)


def _parsed(day: str, is_day_first: bool) -> str | None:
    try:
        one, other = (
            parser.parse(day, default=default, dayfirst=is_day_first, ignoretz=True)
            for default in _DEFAULTS
        )
    except (ValueError, OverflowError):
        return None
    if one.year != other.year:
        return None
    year = one.year
    if str(year) not in day and year > datetime.now(UTC).year + _YEARS_AHEAD:
        year -= 100  # Documents come from the past, so 68 is 1968.
    if one.month != other.month:
        return f"{year:04}"
    month = f"{year:04}-{one.month:02}"
    return f"{month}-{one.day:02}" if one.day == other.day else month
