"""Documents by their metadata. A value is always compared as text, so 2020 equals "2020"."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np

from wsdengine.db import arrays
from wsdengine.db.database import Session
from wsdengine.errors import InputError, unknown
from wsdengine.pairs import conditions
from wsdengine.results.statistics.dates import iso_dates

Value = str | int | float | bool
Where = Mapping[str, Value | Iterable[Value]] | str | Sequence[str]
"""A document must meet every field's condition. A field's values are alternatives.

Conditions may also be written as on the command line: "year=1990..1999".
"""
TextsByValue = dict[str, np.ndarray]

DOCUMENT = "document"
"""As a field, this stands for the document's name, unless the metadata has such a field."""

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_YEAR_FIRST = re.compile(r"\d{4}(?!\d)")
_MONTH_FIRST = re.compile(r"\d{4}-\d\d")
_DIGITS = re.compile(r"\d+")
_LISTED_VALUES = 30
_DATES_ADVICE = "Write dates as 1994-03-02, which can be read in only one way, or leave out --bin."


def field_names(session: Session, corpus_ids: Sequence[int]) -> list[str]:
    return sorted(session.values("statistics/field_names", corpora=list(corpus_ids)))


def texts_by_value(session: Session, corpus_ids: Sequence[int], field: str) -> TextsByValue:
    """The ids of the shown texts that have each value of a field, with the values in order."""
    return _with_iso_dates(_texts_by_written_value(session, corpus_ids, field))


def _texts_by_written_value(
    session: Session, corpus_ids: Sequence[int], field: str
) -> TextsByValue:
    corpora = list(corpus_ids)
    values, lists = session.columns("statistics/field_values", corpora=corpora, field=field)
    if not values and field == DOCUMENT:
        values, lists = session.columns("statistics/document_names", corpora=corpora)
    elif not values:
        raise unknown("metadata field", field, [*field_names(session, corpora)[:50], DOCUMENT])
    text_ids, sizes = arrays.unpack(lists)
    groups = np.split(text_ids, np.cumsum(sizes))[:-1]
    return dict(zip(values, groups, strict=True))


def _with_iso_dates(groups: TextsByValue) -> TextsByValue:
    """In order. If the values are dates as spreadsheets write them, they become 1994-03-02."""
    if dates := iso_dates(groups):
        return _merged((dates[value], texts) for value, texts in groups.items())
    return _in_order(groups)


def _merged(groups: Iterable[tuple[str, np.ndarray]]) -> TextsByValue:
    """Join the groups that have the same value."""
    parts_by_value = defaultdict(list)
    for value, texts in groups:
        parts_by_value[value].append(texts)
    return _in_order({value: np.concatenate(parts) for value, parts in parts_by_value.items()})


def _in_order(groups: TextsByValue) -> TextsByValue:
    """Numbers by their size, and then the rest by the alphabet."""

    def place(value: str) -> tuple[float, str, str]:
        number = number_in(value)
        return math.inf if number is None else number, natural_order(value), value

    return {value: groups[value] for value in sorted(groups, key=place)}


def natural_order(text: str) -> str:
    """A key that sorts by the alphabet, but puts "part 2" before "part 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), text.casefold())


def number_in(value: str) -> float | None:
    """The number that a value is, or the year that it begins with, as in 1994-03-02."""
    match = _NUMBER.fullmatch(value.partition("..")[0]) or _YEAR_FIRST.match(value)
    return float(match[0]) if match else None


def matching_texts(
    session: Session, corpus_ids: Sequence[int], where: Where | None
) -> list[int] | None:
    """The ids of the shown texts that meet the conditions, in order. None stands for all."""
    matching: set[int] | None = None
    for field, given in _by_field(where or {}).items():
        as_written = _texts_by_written_value(session, corpus_ids, field)
        with_iso_dates = _with_iso_dates(as_written)
        patterns = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        texts: set[int] = set()
        for pattern in map(_as_text, patterns):
            # A date may also be given as its documents have it.
            groups = as_written if pattern in as_written else with_iso_dates
            for value in _matching_values(field, pattern, groups):
                texts.update(groups[value].tolist())
        matching = texts if matching is None else matching & texts
    return None if matching is None else sorted(matching)


def _by_field(where: Where) -> Mapping[str, Value | Iterable[Value]]:
    if isinstance(where, Mapping):
        return where
    return conditions([where] if isinstance(where, str) else where)


def _as_text(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _matching_values(field: str, pattern: str, groups: TextsByValue) -> list[str]:
    """A pattern is a value itself, else a range such as 1990..1999, else one with * or ? in it."""
    if _NUMBER.fullmatch(pattern):
        # A data frame writes 2020 as 2020.0 once its column has had a gap.
        values = [value for value in (pattern, f"{pattern}.0") if value in groups]
    elif pattern in groups:
        values = [pattern]
    elif ".." in pattern:
        low, _, high = pattern.partition("..")
        values = [value for value in groups if _is_between(value, low, high)]
    else:
        values = [value for value in groups if fnmatchcase(value, pattern)]
    if not values:
        listed = ", ".join(value[:40] for value in list(groups)[:_LISTED_VALUES])
        more = ", ..." if len(groups) > _LISTED_VALUES else "."
        raise InputError(f"No document has {field}={pattern}. Its values are: {listed}{more}")
    return values


def _is_between(value: str, low: str, high: str) -> bool:
    """Both ends count, and either may be empty. Ends that are not numbers are compared as text."""
    if all(_NUMBER.fullmatch(end) for end in (low, high) if end):
        number = number_in(value)
        return number is not None and float(low or "-inf") <= number <= float(high or "inf")
    if _MONTH_FIRST.match(low or high) and not _YEAR_FIRST.match(value):
        return False
    return low <= value and value[: len(high)] <= high


def in_bins(groups: TextsByValue, width: int | str) -> TextsByValue:
    """Merge values into ranges of `width` numbers, or dates into a `year` or a `month`."""
    width = "1" if width == "year" else str(width)
    if width != "month" and not (width.isdecimal() and int(width) > 0):
        raise InputError(f"A bin is `year`, `month` or a whole number such as 10, not '{width}'.")
    return _merged(
        (_month(value) if width == "month" else _range(value, int(width)), texts)
        for value, texts in groups.items()
        if value  # An empty cell counts as no value.
    )


def _month(value: str) -> str:
    if month := _MONTH_FIRST.match(value):
        return month[0]
    raise InputError(f"Cannot tell which month '{value}' is in. {_DATES_ADVICE}")


def _range(value: str, width: int) -> str:
    number = number_in(value)
    if number is None:
        raise InputError(f"'{value}' is not a number or a date that is clear. {_DATES_ADVICE}")
    start = math.floor(number / width) * width
    return str(start) if width == 1 else f"{start}..{start + width - 1}"
