"""The documents that have changed since some version, as JSON lines that an index can follow."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.errors import InputError
from wsdengine.results.stored import Stored


class _Changed(NamedTuple):
    id: int
    name: str
    version: int


class _Piece(NamedTuple):
    """What a line needs of one passage."""

    text_id: int
    metadata: dict[str, Any]
    text: str
    sense_ids: list[int]


def write(stored: Stored, path: Path, since: int) -> int:
    """Returns how many lines it wrote."""
    _check_version(stored, since)
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for line in _lines(stored, since):
            print(json.dumps(line, ensure_ascii=False), file=file)
            count += 1
    return count


def _check_version(stored: Stored, since: int) -> None:
    """A version from another database would silently give nothing, for a long time."""
    newest = stored.session.value(sa.select(tables.counters.c.last).filter_by(name="versions"))
    if not 0 <= since <= newest:
        raise InputError(
            f"This database has versions up to {newest}, and no version {since}. "
            "To fill an index from the start, empty it and give --since 0."
        )


def _lines(stored: Stored, since: int) -> Iterator[dict[str, Any]]:
    session, corpus = stored.session, stored.corpus

    def opening(document: _Changed, removed: bool) -> dict[str, Any]:
        named = {"corpus": corpus.name, "document": document.name}
        return named | {"version": document.version, "removed": removed}

    changed = session.rows_as(_Changed, "versions/changed", corpus=corpus.id, since=since)
    shown = {passage.text_id for passage in stored.passages()}
    wanted = {document.id: document for document in changed if document.id in shown}
    if since:
        # A changed document that does not meet the conditions may have met them before.
        gone = [document for document in changed if document.id not in wanted]
        gone += session.rows("versions/removed", corpus=corpus.id, since=since)
        yield from (opening(document, removed=True) for document in gone)

    ancestors: dict[int, list[str]] = defaultdict(list)
    for text_id, group in groupby(_pieces(stored, wanted, ancestors), lambda piece: piece.text_id):
        pieces = list(group)
        sense_ids = {sense_id for piece in pieces for sense_id in piece.sense_ids}
        yield opening(wanted[text_id], removed=False) | {
            "text": "".join(piece.text for piece in pieces),
            "metadata": pieces[0].metadata,
            "synsets": sorted({stored.senses[sense_id].synset_id for sense_id in sense_ids}),
            "ancestors": sorted({above for sense_id in sense_ids for above in ancestors[sense_id]}),
        }


def _pieces(
    stored: Stored, wanted: dict[int, _Changed], ancestors: dict[int, list[str]]
) -> Iterator[_Piece]:
    """It adds to `ancestors` those of each sense that it meets."""
    session, passages, texts = stored.session, tables.passages.c, tables.texts.c
    query = sa.select(passages.text_id, texts.metadata, passages.text)
    query = query.where(texts.id == passages.text_id).order_by(passages.id)
    for chunk in stored.chunks([one for one in stored.passages() if one.text_id in wanted]):
        new_senses = json.dumps(sorted(set(chunk.columns.sense_id.tolist()) - ancestors.keys()))
        for sense_id, ancestor in session.rows("versions/ancestors", senses=new_senses):
            ancestors[sense_id].append(ancestor)
        ids = [passage.id for passage in chunk.passages]
        ends = np.searchsorted(chunk.columns.passage_id, ids, "right")
        senses_by_passage = np.split(chunk.columns.sense_id, ends[:-1])
        rows = session.rows(query.where(passages.id.in_(ids)))
        for row, sense_ids in zip(rows, senses_by_passage, strict=True):
            yield _Piece(row.text_id, row.metadata, row.text, sense_ids.tolist())
