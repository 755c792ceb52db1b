"""One and ten million words, and one worker against two."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import wsdengine
from benchmarks.bench import DATABASES, Bench, Row, command, measure, timed
from wsdengine import files

_DOCUMENT_WORDS = 5000
_LOOK_UPS = {
    "lemma": "lemma = 'bank'",
    "sense": "sense_key = 'whale%1:05:00::'",
    "document": "document = '150'",
}


def _corpus(bench: Bench, millions: int) -> Path:
    """Pieces taken evenly from all the books and speeches, and repeated if there are too few."""
    path = bench.work / f"{millions}-million.jsonl"
    if not path.exists():
        sources = sorted([*bench.library.iterdir(), *bench.speeches.iterdir()])
        pieces, lines, size = [], [], 0
        for line in (
            line for source in sources for line in files.read_text(source).splitlines(True)
        ):
            lines.append(line)
            if (size := size + len(line.split())) >= _DOCUMENT_WORDS:
                pieces.append("".join(lines))
                lines, size = [], 0
        count = millions * 10**6 // _DOCUMENT_WORDS
        with path.open("w") as file:
            for number in range(count):
                print(
                    json.dumps({"id": number, "text": pieces[number * len(pieces) // count]}),
                    file=file,
                )
    return path


def sizes(bench: Bench) -> Iterator[Row]:
    """gloss-dfr on one core."""
    for kind in DATABASES:
        for millions in (1, 10):
            db = bench.fresh(kind)
            before = wsdengine.db_stats(db=db)["bytes"]
            arguments = "annotate", _corpus(bench, millions), "--method", "gloss-dfr", "--db", db
            run = measure("-m", "benchmarks.watched", *arguments)
            after = wsdengine.db_stats(db=db)
            row = {
                "database": kind,
                "words": after["words"],
                "words/s": round(after["words"] / run.seconds),
                "MB": run.megabytes,
                "bytes/word": round((after["bytes"] - before) / after["words"]),
                "database's share": round(float(run.output.split()[-1]) / run.seconds, 2),
                "nothing new / first": round(command(*arguments).seconds / run.seconds, 3),
            }
            for name, where in _LOOK_UPS.items():
                look_up = partial(
                    wsdengine.query, f"SELECT * FROM sense_assignments WHERE {where}", db=db
                )
                row[f"by {name}"] = f"{len(look_up())} rows, {1000 * timed(look_up):.0f} ms"
            yield row


def workers(bench: Bench) -> Iterator[Row]:
    for method, millions in (("hybrid", 1), ("gloss-dfr", 4)):
        arguments = "annotate", _corpus(bench, millions), "--method", method
        one, two = (command(*arguments, "--db", bench.fresh(), cores=n).seconds for n in (1, 2))
        yield {
            "method": method,
            "million words": millions,
            "two workers / one": round(one / two, 2),
        }
