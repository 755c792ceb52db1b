"""A corpus of any size, made of the books and the speeches."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench
from wsdengine import files

_DOCUMENT_WORDS = 5000
_FIRST_YEAR = 1950
_YEARS = 60


def of_size(bench: Bench, words: int) -> Path:
    """A JSON Lines file. Its documents are taken evenly, and repeated if there are too few.

    They are numbered from 0. Each is given a `year` and a `half`, for questions to group by.
    """
    path = bench.scratch / f"{words}-words.jsonl"
    if path.exists():
        return path
    pieces = list(_pieces(bench))
    documents = max(words // _DOCUMENT_WORDS, 2)
    with path.open("w") as file:
        for number in range(documents):
            record = {
                "id": number,
                "text": pieces[number * len(pieces) // documents],
                "year": _FIRST_YEAR + number * _YEARS // documents,
                "half": "early" if number < documents / 2 else "late",
            }
            print(json.dumps(record), file=file)
    return path


def _pieces(bench: Bench) -> Iterator[str]:
    """All the books and speeches, cut at the end of a line into pieces of like size."""
    lines, words = [], 0
    for source in sorted([*bench.library.iterdir(), *bench.all_speeches.iterdir()]):
        for line in files.read_text(source).splitlines(keepends=True):
            lines.append(line)
            words += len(line.split())
            if words >= _DOCUMENT_WORDS:
                yield "".join(lines)
                lines, words = [], 0
