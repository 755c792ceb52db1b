"""Time each feature through the command line, Python, HTTP and plain SQL.

Every figure is of the first call on its corpus, so no answer comes from a cache. The features are
first used on a small corpus, which loads modules and models. Only the command line's seconds
include the start of a process.
"""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import httpx

import wsdengine
from benchmarks import corpora, measuring
from benchmarks.bench import Bench, Row
from benchmarks.features import counting, explorer, questions, teaching
from benchmarks.features.feature import Feature, Subject

_SMALL_CORPUS_WORDS = 10_000


def timings(bench: Bench) -> Iterator[Row]:
    for kind in bench.choices.databases:
        for words in bench.choices.feature_words:
            db = bench.fresh_database(kind)
            small = _annotated(bench, db, "small", _SMALL_CORPUS_WORDS, other_corpus="main")
            main = _annotated(bench, db, "main", words, other_corpus="small")
            with explorer.client(small) as client, wsdengine.Disambiguator(db=db) as disambiguator:
                for feature in _features(small, disambiguator):
                    _time_in_process(feature, client)
                for feature in _features(main, disambiguator):
                    row: Row = {"database": kind, "words": words, "feature": feature.name}
                    yield row | _time_command(feature, db) | _time_in_process(feature, client)


def _annotated(bench: Bench, db: str, corpus: str, words: int, other_corpus: str) -> Subject:
    source = corpora.of_size(bench, words)
    wsdengine.annotate(source, db=db, corpus=corpus, method=bench.choices.corpus_method)
    return Subject(db, corpus, other_corpus, bench.scratch)


def _features(subject: Subject, disambiguator: wsdengine.Disambiguator) -> Iterator[Feature]:
    """The example queries come last, because one of them compares the run that `learn` makes."""
    return chain(
        questions.about_text(subject, disambiguator),
        questions.statistics(subject),
        explorer.pages(subject),
        questions.written_files(subject),
        counting.features(subject),
        teaching.features(subject),
        questions.example_queries(subject),
    )


def _time_command(feature: Feature, db: str) -> Row:
    if not feature.command:
        return {}
    feature.prepare()
    run = measuring.command(*shlex.split(feature.command), "--db", db)
    return {"CLI s": round(run.seconds, 2), "CLI MB": run.megabytes}


def _time_in_process(feature: Feature, client: httpx.Client) -> Row:
    ways: dict[str, Callable[[], object] | None] = {
        "Python s": feature.call,
        "HTTP s": feature.request and partial(explorer.send, client, feature.request),
        "SQL s": feature.sql,
    }
    row: Row = {}
    for column, action in ways.items():
        if action:
            feature.prepare()
            seconds = measuring.seconds_of(action)
            row[column] = round(seconds, 3)
            if feature.rows and action is feature.call:
                row["Python rows/s"] = round(feature.rows / seconds)
    return row
