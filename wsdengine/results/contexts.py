"""Read the text to the left and right of words."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session

_PLACES_AT_A_TIME = 1000
_WHITE_SPACE = re.compile(r"\s+")


class Place(Protocol):
    @property
    def text_id(self) -> int: ...
    @property
    def start_char(self) -> int: ...
    @property
    def end_char(self) -> int: ...


class Context(NamedTuple):
    """A word with the text on each side, in which each run of white space is one space."""

    left: str
    word: str
    right: str


class _Passage(NamedTuple):
    id: int
    text_id: int
    start_char: int


def contexts(session: Session, places: Sequence[Place], width: int) -> Iterator[Context]:
    """Up to `width` characters on each side of each place, from within its passage."""
    for first in range(0, len(places), _PLACES_AT_A_TIME):
        some_places = places[first : first + _PLACES_AT_A_TIME]
        passages = _passages_of(session, some_places)
        query = sa.select(tables.passages.c.id, tables.passages.c.text)
        query = query.where(tables.passages.c.id.in_({passage.id for passage in passages}))
        texts = {row.id: row.text for row in session.rows(query)}
        for place, passage in zip(some_places, passages, strict=True):
            start = place.start_char - passage.start_char
            yield _cut(texts[passage.id], start, place.end_char - passage.start_char, width)


def _passages_of(session: Session, places: Sequence[Place]) -> list[_Passage]:
    """The passage that each place stands in."""
    columns = tables.passages.c
    query = (
        sa.select(columns.id, columns.text_id, columns.start_char)
        .where(columns.text_id.in_({place.text_id for place in places}))
        .order_by(columns.text_id, columns.start_char)
    )
    by_text = defaultdict(list)
    for passage in session.rows_as(_Passage, query):
        by_text[passage.text_id].append(passage)
    passages = []
    for place in places:
        candidates = by_text[place.text_id]
        later = bisect_right(candidates, place.start_char, key=lambda passage: passage.start_char)
        passages.append(candidates[later - 1])
    return passages


def _cut(text: str, start: int, end: int, width: int) -> Context:
    # Twice the width is read, since white space shrinks.
    left = _WHITE_SPACE.sub(" ", text[max(start - 2 * width, 0) : start])
    right = _WHITE_SPACE.sub(" ", text[end : end + 2 * width])
    return Context(left[-width:], _WHITE_SPACE.sub(" ", text[start:end]), right[:width])
