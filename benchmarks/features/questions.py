"""The features that change nothing: questions, queries and written files."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import sqlalchemy as sa

import wsdengine
from benchmarks.features.feature import Feature, Subject
from benchmarks.startup import SENTENCE
from wsdengine.db import bundle, urls

_WAR = "omw-en-00973077-n"
_ANIMAL = "omw-en-00015388-n"
_EXPORTS = ("jsonl", "csv", "xlsx", "parquet", "conllu", "key", "npz")
_MOST_XLSX_ROWS = 200_000
"""A workbook is slow to write, so a larger corpus leaves it out."""
_PIPED_TEXTS = 500

# The command's arguments, the same in Python, and the same in the JSON API.
_STATISTICS: dict[str, tuple[dict[str, Any], str]] = {
    "senses power": ({"word": "power"}, "word=power"),
    "concordance --ancestor animal.n.01": ({"ancestor": "animal.n.01"}, "ancestor=animal.n.01"),
    "trend power --by year": ({"word": "power", "by": "year"}, "word=power&by=year"),
    "trend power --by year --count-by meaning": (
        {"word": "power", "by": "year", "count_by": "meaning"},
        "word=power&by=year&count_by=meaning",
    ),
    "trend 'econom*' --by year": ({"word": "econom*", "by": "year"}, "word=econom*&by=year"),
    "concordance 'of the world'": ({"lemma": "of the world"}, "lemma=of+the+world"),
    "keyness --where half=late": ({"where": {"half": "late"}}, "where=half%3Dlate"),
    "keyness --where half=late --against half=early --count-by word": (
        {"where": {"half": "late"}, "against": "half=early", "count_by": "word"},
        "where=half%3Dlate&against=half%3Dearly&count_by=word",
    ),
    "collocates power": ({"word": "power"}, "word=power"),
    "hierarchy animal.n.01": ({"sense": "animal.n.01"}, "sense=animal.n.01"),
    "expand animal.n.01 --hyponyms": (
        {"sense": "animal.n.01", "hyponyms": True},
        "sense=animal.n.01&hyponyms=true",
    ),
}


def about_text(subject: Subject, disambiguator: wsdengine.Disambiguator) -> Iterator[Feature]:
    yield Feature(
        "disambiguate",
        command=subject.command(f"disambiguate '{SENTENCE}'"),
        call=subject.call(wsdengine.disambiguate, SENTENCE),
        request=subject.request("api/disambiguate", {"texts": [SENTENCE]}),
    )
    sentences = wsdengine.query(
        f"SELECT text FROM sentences WHERE corpus = :corpus LIMIT {_PIPED_TEXTS}",
        {"corpus": subject.corpus},
        db=subject.db,
    )
    texts = [sentence["text"] for sentence in sentences]
    yield Feature(
        f"pipe {len(texts)} sentences",
        call=lambda: list(disambiguator.pipe(texts)),
        request=subject.request("api/disambiguate", {"texts": texts}),
    )
    (first,) = subject.select("start_char", "AND document = '0' AND confidence < 0.7 LIMIT 1")
    start = first["start_char"]
    yield Feature(
        "explain a stored word",
        command=subject.command(f"explain --document 0 --at {start}"),
        call=subject.call(wsdengine.explain_stored, "0", start),
        request=subject.request(f"api/explain?document=0&start_char={start}"),
    )


def statistics(subject: Subject) -> Iterator[Feature]:
    yield Feature(
        "overview", call=subject.call(wsdengine.overview), request=subject.request("api/overview")
    )
    for command, (options, query) in _STATISTICS.items():
        verb = command.split()[0]
        yield Feature(
            command,
            command=subject.command(command),
            call=subject.call(getattr(wsdengine, verb), **options),
            request=subject.request(f"api/{verb}?{query}"),
        )


def written_files(subject: Subject) -> Iterator[Feature]:
    def written(verb: str, suffix: str, rows: int | None = None) -> Feature:
        path = subject.folder / f"{verb}.{suffix}"
        return Feature(
            f"{verb} .{suffix}",
            command=subject.command(f"{verb} '{path}' --overwrite"),
            call=subject.call(getattr(wsdengine, verb), path, overwrite=True),
            rows=rows,
        )

    (total,) = subject.select("COUNT(*) AS n")
    for suffix in _EXPORTS:
        if suffix != "xlsx" or total["n"] <= _MOST_XLSX_ROWS:
            yield written("export", suffix, total["n"])
    yield written("report", "html")
    changes = subject.folder / "changes.jsonl"
    yield Feature(
        "export --since 0",
        command=subject.command(f"export '{changes}' --since 0 --overwrite"),
        call=subject.call(wsdengine.export, changes, since=0, overwrite=True),
    )

    sql = f"SELECT * FROM sense_assignments WHERE corpus = '{subject.corpus}'"

    def stream() -> None:
        with wsdengine.stream_query(sql, db=subject.db) as (_, rows):
            deque(rows, maxlen=0)

    yield Feature(
        "read every row", call=stream, sql=partial(_plain_sql, subject, sql, {}), rows=total["n"]
    )


def example_queries(subject: Subject) -> Iterator[Feature]:
    corpus = {"corpus": subject.corpus}
    first_run, *_, last_run = subject.runs()
    examples: dict[str, dict[str, Any]] = {
        "senses_by_name": corpus | {"lemma": "power", "length": 1},
        "senses_by_metadata": corpus | {"lemma": "power", "field": "year"},
        "one_sense_not_another": corpus | {"sense": _WAR, "other_sense": _ANIMAL},
        "occurring_together": corpus | {"sense": _WAR, "limit": 20},
        "kinds_of": corpus | {"sense": _ANIMAL},
        "least_confident": corpus | {"limit": 20},
        "typical_senses": corpus | {"other_corpus": subject.other_corpus, "limit": 20},
        "disagreements": {"run": first_run, "other_run": last_run, "limit": 100},
    }
    unknown_words = f"SELECT * FROM unknown_words WHERE corpus = '{subject.corpus}'"
    yield Feature(
        "unknown_words",
        command=f'query "{unknown_words}"',
        call=partial(wsdengine.query, unknown_words, db=subject.db),
        sql=partial(_plain_sql, subject, unknown_words, {}),
    )
    for name, values in examples.items():
        given = " ".join(f"-p {key}={value}" for key, value in values.items())
        all_values = {"sense_key": None, "other_sense_key": None, **values}
        yield Feature(
            f"query {name}",
            command=f"query {name} {given}",
            call=partial(wsdengine.query, name, values, db=subject.db),
            sql=partial(_plain_sql, subject, bundle.statement(f"examples/{name}"), all_values),
        )


def _plain_sql(subject: Subject, statement: str, values: dict[str, Any]) -> None:
    """Run it as another program would, with nothing of ours but the views."""
    with sa.create_engine(urls.parse(subject.db), poolclass=sa.NullPool).connect() as connection:
        deque(connection.execute(sa.text(statement), values), maxlen=0)
