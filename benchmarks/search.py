"""Search by keywords alone, and with senses added as examples/search.py adds them.

Each query is the title of a question on Stack Exchange, and the one right result is its body.
"""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row
from examples.search import Index

_POSTS_A_SITE = 200


def posts(bench: Bench, first: int = 0) -> list[tuple[str, str]]:
    """Titles and bodies. The weight of senses was chosen on the posts that follow these."""
    by_site = defaultdict(list)
    with lzma.open(bench.data / "text/forums.jsonl.xz", "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            title, _, body = record["text"].partition("\n\n")
            if record["source"].startswith("se-") and body:
                by_site[record["source"]].append((title, body))
    return [post for some in by_site.values() for post in some[first : first + _POSTS_A_SITE]]


def ranks(bench: Bench) -> Iterator[Row]:
    titles, bodies = zip(*posts(bench), strict=True)
    db, feed, index = bench.fresh_database(), bench.scratch / "feed.jsonl", Index()
    wsdengine.annotate([(str(number), body) for number, body in enumerate(bodies)], db=db)
    wsdengine.export(feed, since=0, db=db)
    index.follow(feed)
    with wsdengine.Disambiguator(db=db, corpus="records", language="en") as disambiguator:
        senses = list(disambiguator.pipe(titles))
    by_keywords = reciprocal_ranks(index, titles, [()] * len(titles))
    for name, found in (
        ("keywords", by_keywords),
        ("keywords and senses", reciprocal_ranks(index, titles, senses)),
    ):
        yield {
            "search": name,
            "queries": len(titles),
            "first %": round(100 * np.mean(found == 1), 1),
            "in the first ten %": round(100 * np.mean(found >= 0.1), 1),
            "mean reciprocal rank": round(found.mean(), 3),
            "higher": int(np.sum(found > by_keywords)),
            "lower": int(np.sum(found < by_keywords)),
            "lost": int(np.sum((found == 0) & (by_keywords > 0))),
        }


def reciprocal_ranks(index: Index, titles, senses) -> np.ndarray:
    """It is 0 where the right result is not found."""
    values = []
    for number, (title, of_title) in enumerate(zip(titles, senses, strict=True)):
        found = index.search(title, of_title)
        values.append(1 / (found.index(str(number)) + 1) if str(number) in found else 0)
    return np.array(values)
