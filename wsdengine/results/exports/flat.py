"""Exports with a row per assignment. What many rows share is encoded only once."""

import json
from collections.abc import Callable, Sequence
from operator import add
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from wsdengine import files
from wsdengine.db import tables
from wsdengine.errors import missing_extra
from wsdengine.records import DECIDED_BY
from wsdengine.results.stored import Chunk, Stored, document_id, probability

_SENSE = ("lemma", "pos", "sense_key", "synset_id", "ili", "supersense", "definition")
_GROUPS = (
    ("corpus", "document"), ("sentence",), ("start_char",), ("end_char",), ("word",), _SENSE,
    ("confidence",), ("decided_by", "method", "lexicon"), ("source_id",),
)  # fmt: skip
_INTEGERS = ("sentence", "start_char", "end_char")
COLUMNS = [name for group in _GROUPS for name in group]


class _Group(NamedTuple):
    """Neighbouring columns, a key per row, and how a key gives their values."""

    names: tuple[str, ...]
    keys: list[Any]
    values: Callable[[Any], Sequence[Any]]


def _groups(stored: Stored, chunk: Chunk) -> list[_Group]:
    documents = [passage.document for passage in chunk.passages]
    parts: list[tuple[list[Any], Callable[[Any], Sequence[Any]]]] = [
        (list(map(documents.__getitem__, chunk.passage)), lambda name: (stored.corpus.name, name)),
        (chunk.sentence, _itself),
        (chunk.start, _itself),
        (list(map(add, chunk.start, map(len, chunk.word))), _itself),
        (chunk.word, _itself),
        (chunk.sense, lambda sense: stored.senses[sense][1:]),
        (chunk.confidence, lambda confidence: (probability(confidence),)),
        (chunk.decided_by, lambda n: (DECIDED_BY[n], stored.run.method, stored.lexicon.name)),
        (chunk.source_id, _itself),
    ]
    return [_Group(names, *part) for names, part in zip(_GROUPS, parts, strict=True)]


def _itself(value: Any) -> tuple[Any]:
    return (value,)


def _write_lines(
    stored: Stored, path: Path, head: str, ends: tuple[str, str], cell: Callable[[str, Any], str]
) -> int:
    count = 0
    slots = [cell(n[0], 0)[:-1] + "%d" if n[0] in _INTEGERS else "%s" for n in _GROUPS]
    line = ends[0] + ",".join(slots) + ends[1]
    encoded: dict[tuple[str, ...], dict[Any, str]] = {names: {} for names in _GROUPS}
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(head)
        for chunk in stored.chunks():
            columns: list[Any] = []
            for names, keys, values in _groups(stored, chunk):
                if names[0] in _INTEGERS:
                    columns.append(keys)
                    continue
                known = encoded[names] = encoded[names] if len(encoded[names]) < 100_000 else {}
                for key in set(keys).difference(known):
                    known[key] = ",".join(map(cell, names, values(key)))
                columns.append(map(known.__getitem__, keys))
            file.write("".join(map(line.__mod__, zip(*columns, strict=True))))
            count += len(chunk.start)
    return count


def json_lines(stored: Stored, path: Path) -> int:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return _write_lines(
        stored, path, "", ("{", "}\n"), lambda name, value: f'"{name}":{encode(value)}'
    )


def csv(stored: Stored, path: Path) -> int:
    """With a byte order mark, without which Excel misreads UTF-8."""
    head = "\ufeff" + ",".join(COLUMNS) + "\r\n"
    return _write_lines(stored, path, head, ("", "\r\n"), lambda _, value: files.csv_cell(value))


def parquet(stored: Stored, path: Path) -> int:
    try:
        import pyarrow as pa
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Writing Parquet", "parquet") from None
    kinds = dict.fromkeys(_INTEGERS, pa.int32()) | {"confidence": pa.float64()}
    schema, count = pa.schema([(name, kinds.get(name, pa.string())) for name in COLUMNS]), 0
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        for chunk in filter(lambda chunk: chunk.start, stored.chunks()):
            columns = []
            for names, keys, values in _groups(stored, chunk):
                if values is _itself:
                    columns.append(pa.array(keys, schema.field(names[0]).type))
                    continue
                number = {key: n for n, key in enumerate(set(keys))}
                rows = pa.array(list(map(number.__getitem__, keys)), pa.int32())
                for name, own in zip(names, zip(*map(values, number), strict=True), strict=True):
                    columns.append(pa.array(own, schema.field(name).type).take(rows))
            file.write_table(pa.table(columns, schema=schema))
            count += len(chunk.start)
    return count


def keys(stored: Stored, path: Path) -> int:
    """An instance of a lexical sample is led by its item, as Senseval's scorer expects."""
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for chunk in stored.chunks():
            names = [document_id(passage.document) for passage in chunk.passages]
            rows = zip(chunk.passage, chunk.start, chunk.sense, chunk.source_id, strict=True)
            for passage, start, sense, source_id in rows:
                own, key = chunk.passages[passage], stored.senses[sense][3]
                lead = _item(stored, own.text_id) if source_id == own.document else ""
                file.write(f"{lead}{source_id or f'{names[passage]}@{start}'} {key}\n")
            count += len(chunk.start)
    return count


def _item(stored: Stored, text_id: int) -> str:
    metadata = stored.session.value(sa.select(tables.texts.c.metadata).filter_by(id=text_id))
    return f"{metadata['item'].rsplit('.', 1)[0]} " if "item" in metadata else ""
