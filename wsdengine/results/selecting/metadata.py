"""Find and group documents by their metadata.

A field's values are read once, as a `FieldValues`, which answers both `--where` and `--by`. So
the name of any group, given as a condition, selects exactly the documents of that group.
"""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from wsdengine.db import arrays
from wsdengine.db.database import Session
from wsdengine.errors import InputError, unknown
from wsdengine.results.selecting.dates import DATES_ADVICE, ISO, NUMBER, Date, read_dates
from wsdengine.results.selecting.ranges import (
    TIME_OF_DAY,
    Range,
    as_dates,
    in_ranges,
    split_range,
)
from wsdengine.results.selecting.selection import Condition

logger = logging.getLogger(__name__)

TextsByValue = dict[str, np.ndarray]

DOCUMENT = "document"
"""As a field, this stands for the document's name, unless the metadata has such a field."""

_ZERO_DECIMALS = re.compile(r"(-?\d+)\.0+")
_YEAR = re.compile(r"-?\d{1,4}")
_DIGITS = re.compile(r"\d+")
_LISTED_VALUES = 30
_LISTED_UNCLEAR = 5
_WIDEST_BIN_OF_YEARS = 100


def field_names(session: Session, corpus_ids: Sequence[int]) -> list[str]:
    return sorted(session.values("statistics/field_names", corpora=list(corpus_ids)))


class FieldValues:
    """The values that the shown texts of some corpora have in one field. A blank is no value."""

    def __init__(
        self,
        session: Session,
        corpus_ids: Sequence[int],
        field: str,
        given: TextsByValue | None = None,
    ) -> None:
        """`given` has the values of a field that is not in the metadata, with any blank ones."""
        self.field = field
        self._session = session
        self._corpora = list(corpus_ids)
        self._given = given
        self._are_names = False
        by_value = self._read() if given is None else given
        self._as_written = {value: texts for value, texts in by_value.items() if value.strip()}

    def _read(self) -> TextsByValue:
        session, field = self._session, self.field
        values, lists = session.columns(
            "statistics/field_values", corpora=self._corpora, field=field
        )
        self._are_names = not values and field == DOCUMENT
        if self._are_names:
            values, lists = session.columns("statistics/document_names", corpora=self._corpora)
        elif not values:
            choices = [*field_names(session, self._corpora)[:50], DOCUMENT]
            raise unknown("metadata field", field, choices)
        text_ids, sizes = arrays.unpack(lists)
        groups = np.split(text_ids, np.cumsum(sizes))[:-1]
        return dict(zip(values, groups, strict=True))

    @cached_property
    def _dates(self) -> dict[str, Date]:
        return read_dates(self._as_written)

    @cached_property
    def _holds_dates(self) -> bool:
        """Whether most texts have a date here. A value such as n/a does not count against that."""
        with_digits = [value for value in self._as_written if _DIGITS.search(value)]
        dated = [value for value in with_digits if value in self._dates]
        # A number of four digits may be a year or a price, and compares alike as either.
        is_numeric = all(_YEAR.fullmatch(_whole(value)) for value in dated)
        return not is_numeric and 2 * self._count(dated) > self._count(with_digits)

    def _count(self, values: Iterable[str]) -> int:
        return sum(len(self._as_written[value]) for value in values)

    @cached_property
    def _name_of(self) -> dict[str, str]:
        """Each value's group, if there are no bins. Spellings of one number or date share it."""
        if self._are_names:
            return {value: value for value in self._as_written}
        plainest: dict[str, str] = {}
        for value in sorted(self._as_written, key=len):
            plainest.setdefault(_whole(value), value)
        names = {value: plainest[_whole(value)] for value in self._as_written}
        if self._holds_dates:
            dates = self._dates.items()
            spelt = {value: date.iso for value, date in dates if date.is_spelt_as_one}
            # A day's name selects the Unix times of that day too, so they join its group.
            days = {iso for iso in spelt.values() if iso.count("-") == 2}
            names |= spelt | {value: date.iso for value, date in dates if date.iso in days}
        return names

    def groups(self, bin: int | str | None = None) -> TextsByValue:
        """The texts of each group, in order. `bin` is a width such as 10, `year` or `month`."""
        names = self._name_of if bin is None else self._bin_of(str(bin))
        parts = defaultdict(list)
        for value, name in names.items():
            parts[name].append(self._as_written[value])
        return {name: np.concatenate(parts[name]) for name in sorted(parts, key=_place)}

    def useful_bins(self) -> dict[str, list[str]]:
        """The bins that merge some values but not all, each with the names of its groups."""
        months = {date.iso[:7] for date in self._dates.values() if "-" in date.iso}
        numbers = self._numbers(as_years=self._holds_dates)
        if 2 * self._count(numbers) <= self._count(self._as_written):
            return {}
        bins = {}
        if self._holds_dates:
            bins = {"month": months, "year": {str(math.floor(year)) for year in numbers.values()}}
        spread = max(numbers.values()) - min(numbers.values())
        width = 10 ** max(1, math.floor(math.log10(max(spread, 1) / 3)))
        bins[str(width)] = set(in_ranges(numbers, width).values())
        values = len(set(self._name_of.values()))
        return {
            name: sorted(groups, key=_place)
            for name, groups in bins.items()
            if 1 < len(groups) < values
        }

    def _bin_of(self, width: str) -> dict[str, str]:
        if width == "month":
            bins = {value: date.iso[:7] for value, date in self._dates.items() if "-" in date.iso}
        elif width == "year":
            years = self._numbers(as_years=True).items()
            bins = {value: str(math.floor(year)) for value, year in years}
        elif width.isdecimal() and int(width) > 0:
            as_years = self._holds_dates and int(width) <= _WIDEST_BIN_OF_YEARS
            bins = in_ranges(self._numbers(as_years), int(width))
        else:
            raise InputError(
                f"A bin is `year`, `month` or a whole number such as 10, not '{width}'."
            )
        self._report_unclear(bins, "a date" if width in ("year", "month") else "a number or a date")
        return bins

    def _numbers(self, as_years: bool) -> dict[str, float]:
        """Each value as a number, where a date is its year. `as_years` reads Unix times so too."""
        numbers = {}
        for value in self._as_written:
            plain = _whole(value)
            if (_YEAR if as_years else NUMBER).fullmatch(plain):
                numbers[value] = float(plain)
            elif value in self._dates:
                numbers[value] = float(self._dates[value].iso[:4])
        return numbers

    def _report_unclear(self, readable: Iterable[str], expected: str) -> None:
        """Name the values that a range or a bin cannot place. It is an error if none can be."""
        unclear = sorted(self._as_written.keys() - set(readable), key=_place)
        if not unclear:
            return
        listed = _listed([f"'{value[:40]}'" for value in unclear], _LISTED_UNCLEAR)
        message = f"In {self.field}, these values are not clear enough as {expected}: {listed}"
        if len(unclear) == len(self._as_written):
            raise InputError(f"{message} {DATES_ADVICE}")
        count = self._count(unclear)
        logger.warning("%s Their documents (%s) count as having no value.", message, f"{count:,}")

    def matching(self, pattern: str) -> np.ndarray:
        """The texts that have a value, or one in a range, or one that fits a pattern with * or ?.

        An empty pattern gives the texts that have no value.
        """
        if not pattern:
            return np.setdiff1d(self._all_texts(), self._texts_of(self._as_written))
        values = self._equal_to(pattern)
        if not values and (ends := split_range(pattern)):
            values = self._within(ends)
        elif not values:
            names = self._name_of.items()
            values = [
                v for v, name in names if fnmatchcase(v, pattern) or fnmatchcase(name, pattern)
            ]
        if not values:
            listed = _listed([name[:40] for name in self.groups()], _LISTED_VALUES)
            raise InputError(f"No document has {self.field}={pattern}. Its values are: {listed}")
        return self._texts_of(values)

    def meeting(self, condition: Condition) -> np.ndarray:
        """The texts that have one of a condition's values or, if it is negated, none of them."""
        texts = np.concatenate([np.zeros(0, np.int64), *map(self.matching, condition.values)])
        return np.setdiff1d(self._all_texts(), texts) if condition.is_negated else np.unique(texts)

    def _all_texts(self) -> np.ndarray:
        if self._given is not None:
            return np.concatenate(list(self._given.values()))
        _, lists = self._session.columns("statistics/document_names", corpora=self._corpora)
        return arrays.unpack(lists)[0]

    def _texts_of(self, values: Iterable[str]) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.int64), *map(self._as_written.__getitem__, values)])

    def _equal_to(self, given: str) -> list[str]:
        """The values that are another spelling of this one, or lie in this year, month or day."""
        if self._are_names and given in self._as_written:
            return [given]
        if given in self._as_written and TIME_OF_DAY.search(given):
            return [given]
        name = self._name_of.get(given, given)
        values = [value for value, other in self._name_of.items() if _whole(other) == _whole(name)]
        if ISO.fullmatch(name):
            dates = self._dates.items()
            values += [value for value, date in dates if date.iso.startswith(name)]
            # A date of which only the year is certain may or may not lie in this month.
            maybe = {value for value, date in dates if name.startswith(f"{date.iso}-")}
            self._report_unclear(self._as_written.keys() - maybe, "a date")
        return list(dict.fromkeys(values))

    def _within(self, ends: Range) -> list[str]:
        if ends.has_only(NUMBER):
            numbers = self._numbers(as_years=self._holds_dates and ends.has_only(_YEAR))
            self._report_unclear(numbers, "a number or a date")
            return [value for value, number in numbers.items() if ends.holds_number(number)]
        if dates := as_dates(ends):
            return self._within_dates(dates)
        return [value for value in self._as_written if ends.holds_text(value)]

    def _within_dates(self, ends: Range) -> list[str]:
        """A date such as 1994 is unclear if the range holds only part of it."""
        is_within = {}
        for value, date in self._dates.items():
            first, last = date.iso + "-01-01", date.iso + "-12-31"
            if "-" in date.iso:
                first, last = date.iso + "-01", date.iso + "-31"
            holds_first, holds_last = ends.holds_text(first[:10]), ends.holds_text(last[:10])
            is_around = first[:10] < ends.low and ends.low.startswith(date.iso)
            if holds_first == holds_last and not is_around:
                is_within[value] = holds_first
        self._report_unclear(is_within, "a date")
        return [value for value in is_within if is_within[value]]


def _whole(value: str) -> str:
    """A data frame writes 2020 as 2020.0 once its column has had a gap."""
    match = _ZERO_DECIMALS.fullmatch(value)
    return match[1] if match else value


def _listed(values: list[str], most: int) -> str:
    return ", ".join(values[:most]) + (", ..." if len(values) > most else ".")


def _place(value: str) -> tuple[float, str, str]:
    """Numbers sort by their size, and then the rest by the alphabet."""
    number = number_in(value)
    return math.inf if number is None else number, natural_order(value), value


def natural_order(text: str) -> str:
    """A key that sorts by the alphabet, but puts "part 2" before "part 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), text.casefold())


def number_in(group: str) -> float | None:
    """The number that a group's name is, or the year or the range's end that it begins with."""
    match = NUMBER.fullmatch(group.partition("..")[0]) or re.match(r"\d{4}(?!\d)", group)
    return float(match[0]) if match else None
