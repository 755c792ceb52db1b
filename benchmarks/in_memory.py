"""Many short strings, through each way in that stores nothing, beside `annotate`."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import spacy

import wsdengine
from benchmarks import measuring
from benchmarks.bench import Bench, Row
from wsdengine import files

_STRING_WORDS = 12
_SINGLE_CALLS = 200


def short_strings(bench: Bench) -> Iterator[Row]:
    """The last ten speeches, cut every twelve words. Models are loaded beforehand."""
    speeches = sorted(bench.last_speeches(10).iterdir())
    words = " ".join(map(files.read_text, speeches)).split()
    starts = range(0, len(words), _STRING_WORDS)
    strings = [" ".join(words[start : start + _STRING_WORDS]) for start in starts]

    def words_a_second(action: Callable[[], object]) -> int:
        return round(len(words) / measuring.seconds_of(action))

    for system, kind in product(bench.systems, bench.choices.databases):
        db = bench.fresh_database(kind)
        chosen = {"db": db, "method": system.method, "options": system.options}
        disambiguator = wsdengine.Disambiguator(**chosen)
        nlp = spacy.blank("en")
        nlp.add_pipe("wsdengine", config=chosen)
        for warm_up in (disambiguator, nlp):
            warm_up(strings[0])
        records = [(str(number), string) for number, string in enumerate(strings)]
        annotate = partial(wsdengine.annotate, records, workers=1, **chosen)
        row = {
            "system": system.name,
            "database": kind,
            "annotate: words/s": words_a_second(annotate),
            "pipe: words/s": words_a_second(partial(list, disambiguator.pipe(strings))),
            "spaCy: words/s": words_a_second(partial(list, nlp.pipe(strings))),
        }
        calls = [partial(disambiguator, string) for string in strings[:_SINGLE_CALLS]]
        row["one call: median ms"] = round(
            1000 * statistics.median(map(measuring.seconds_of, calls)), 1
        )
        yield row
