"""The time to ingest and analyse the same 100-word documents, up to a thousand, in each format."""

import csv
import gzip
import html
import json
import shutil
import sqlite3
import textwrap
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import openpyxl
import pyarrow
import pyarrow.parquet

import wsdengine
from benchmarks import measuring
from benchmarks.bench import Bench, Row
from tests.support import documents

_DOCUMENTS = 1000


def _pdf(text: str) -> bytes:
    lines = textwrap.wrap(text.replace("\\", " "), 80)
    return documents.pdf(documents.column(lines, x=50))


def _subtitles(text: str, point: str) -> bytes:
    cues = [
        f"{number}\n00:00:{number:02}{point}000 --> 00:00:{number:02}{point}900\n{line}\n"
        for number, line in enumerate(textwrap.wrap(text, 60), 1)
    ]
    return "\n".join(cues).encode()


def _message(text: str) -> bytes:
    return f"From: ann@example.org\nSubject: Notes\n\n{text}\n".encode()


_FILE_WRITERS: dict[str, Callable[[str], bytes]] = {
    "txt": lambda text: text.encode(),
    "md": lambda text: f"# Notes\n\n{text}".encode(),
    "html": lambda text: f"<p>{html.escape(text)}</p>".encode(),
    "pdf": _pdf,
    "docx": lambda text: documents.docx(f"<w:p>{documents.run(html.escape(text))}</w:p>"),
    "odt": lambda text: documents.odt(f"<text:p>{html.escape(text)}</text:p>"),
    "epub": lambda text: documents.epub(f"<p>{html.escape(text)}</p>"),
    "rtf": lambda text: (r"{\rtf1\ansi " + text + "}").encode(),
    "tei": lambda text: f"<TEI><text><p>{html.escape(text)}</p></text></TEI>".encode(),
    "eml": _message,
    "srt": lambda text: _subtitles(text, point=","),
    "vtt": lambda text: b"WEBVTT\n\n" + _subtitles(text, point="."),
}


def _write_files(records: list[Row], folder: Path) -> None:
    """A folder for each format, with a file for each document."""
    for suffix, as_bytes in _FILE_WRITERS.items():
        (folder / suffix).mkdir()
        for record in records:
            (folder / suffix / f"{record['id']}.{suffix}").write_bytes(as_bytes(record["text"]))
    shutil.make_archive(str(folder / "txt"), "zip", folder / "txt")


def _write_tables(records: list[Row], folder: Path) -> None:
    """A file for each format, with a row for each document."""
    lines = "".join(json.dumps(record) + "\n" for record in records)
    (folder / "a.jsonl").write_text(lines)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (folder / "a.json").write_text(json.dumps(records))
    separator = b"\nFrom ann@example.org Fri May  1 10:00:00 2020\n"
    (folder / "a.mbox").write_bytes(b"".join(separator + _message(r["text"]) for r in records))
    table = [["id", "text"], *([record["id"], record["text"]] for record in records)]
    for suffix, delimiter in (("csv", ","), ("tsv", "\t")):
        with (folder / f"a.{suffix}").open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(table)
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), folder / "a.parquet")


def _write_sql_table(records: list[Row], path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE notes (id TEXT PRIMARY KEY, text TEXT)")
        connection.executemany("INSERT INTO notes VALUES (:id, :text)", records)


class _Input(NamedTuple):
    name: str
    source: Path | wsdengine.SqlSource
    arguments: list[object]
    """What names it on the command line."""


def _inputs(bench: Bench) -> list[_Input]:
    """The last two are other texts, which come with their tags."""
    records = bench.short_documents[:_DOCUMENTS]
    folder = bench.scratch / "formats"
    folder.mkdir()
    _write_files(records, folder)
    _write_tables(records, folder)
    _write_sql_table(records, bench.scratch / "notes.db")
    url = f"sqlite:///{bench.scratch / 'notes.db'}"
    tagged = [bench.data / "text/en_ewt-ud-dev.conllu", bench.all_words("data.xml")]
    return [
        _Input("SQL table", wsdengine.SqlSource(url, table="notes"), [url, "--table", "notes"]),
        *(_Input(path.name, path, [path]) for path in [*sorted(folder.iterdir()), *tagged]),
    ]


def formats(bench: Bench) -> Iterator[Row]:
    """Only the command line's seconds include the start of a process."""
    databases = {kind: bench.fresh_database(kind) for kind in bench.choices.databases}
    for db in databases.values():
        wsdengine.ingest([("a", "This loads the tagger.")], db=db, corpus="first")
    for name, source, arguments in _inputs(bench):
        row: Row = {"input": name}
        for kind, db in databases.items():
            run = measuring.command("ingest", *arguments, "--corpus", name, "--db", db)
            ingest = partial(wsdengine.ingest, source, db=db, corpus=f"{name} again", workers=1)
            row[f"{kind}: CLI s"] = round(run.seconds, 1)
            row[f"{kind}: CLI MB"] = run.megabytes
            row[f"{kind}: Python s"] = round(measuring.seconds_of(ingest), 1)
        yield row
