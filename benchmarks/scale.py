"""Large corpora, and one worker against two."""

from collections.abc import Iterator
from functools import partial

import wsdengine
from benchmarks import corpora, measuring
from benchmarks.bench import Bench, Row

_LOOK_UPS = {
    "lemma": "lemma = 'bank'",
    "sense": "sense_key = 'whale%1:05:00::'",
    "document": "document = '1'",
}


def sizes(bench: Bench) -> Iterator[Row]:
    """On one core."""
    for kind in bench.choices.databases:
        for words in bench.choices.scale_words:
            yield {"database": kind} | _at_size(bench, bench.fresh_database(kind), words)


def _at_size(bench: Bench, db: str, words: int) -> Row:
    bytes_before = wsdengine.db_stats(db=db)["bytes"]
    source = corpora.of_size(bench, words)
    arguments = ["annotate", source, "--method", bench.choices.corpus_method, "--db", db]
    run = measuring.python("-m", "benchmarks.database_time", *arguments)
    database_seconds = float(run.output.split()[-1])
    stats = wsdengine.db_stats(db=db)
    rerun = measuring.command(*arguments)
    row = {
        "words": stats["words"],
        "words/s": round(stats["words"] / run.seconds),
        "MB": run.megabytes,
        "bytes/word": round((stats["bytes"] - bytes_before) / stats["words"]),
        "database's share": round(database_seconds / run.seconds, 2),
        "repeat s": round(rerun.seconds, 1),
    }
    for name, condition in _LOOK_UPS.items():
        sql = f"SELECT * FROM sense_assignments WHERE {condition}"
        look_up = partial(wsdengine.query, sql, db=db)
        row_count = len(look_up())
        milliseconds = 1000 * measuring.seconds_of(look_up)
        row[f"by {name}"] = f"{row_count} rows, {milliseconds:.0f} ms"
    return row


def workers(bench: Bench) -> Iterator[Row]:
    """It needs two idle cores. hybrid is the slower method, so it gets fewer words."""
    most_words = bench.choices.worker_words
    for kind in bench.choices.databases:
        for method, words in (("hybrid", most_words // 4), ("gloss-dfr", most_words)):
            arguments = ["annotate", corpora.of_size(bench, words), "--method", method]
            seconds = {}
            for count in (1, 2):
                options = ["--workers", count, "--db", bench.fresh_database(kind)]
                seconds[count] = measuring.command(*arguments, *options, cores=count).seconds
            yield {
                "database": kind,
                "method": method,
                "words": words,
                "one worker: words/s": round(words / seconds[1]),
                "two workers / one": round(seconds[1] / seconds[2], 2),
            }
