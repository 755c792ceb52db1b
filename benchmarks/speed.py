"""Words a second on one core, from raw files to committed rows, process start included."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import wsdengine
from benchmarks.bench import Bench, Measured, Row, command, measure, words_in
from wsdengine.methods.catalogue import METHODS

PEERS = Path(__file__).with_name("peers.py")
OPTIONS = {
    "dfr": """
        model=poisson model=binomial model=geom(1/mean) divergence=jensen-shannon window=10
        include_target=false bag=synonyms bag=glosses context_relations=all
        """,
    "lesk": """
        relations=all depth=20 min_length=1 stop_words=collection word_form=stem frame=paragraph
        neighbours=25 tfidf=collection overlap=jaccard any_pos=true
        """,
}


def peer(bench: Bench, name: str, path: Path) -> Measured:
    if name == "pywsd":  # it would download OEWN 2024 if wn did not have it
        lexicon = str(bench.data / "lexicons/oewn-2024.xml.xz")
        measure("-c", f"import wn; wn.lexicons() or wn.add({lexicon!r}, progress_handler=None)")
    return measure(PEERS, name, path)


def _sample(bench: Bench, count: int) -> Path:
    folder = bench.work / f"sample-{count}"
    folder.mkdir(exist_ok=True)
    for path in sorted(bench.speeches.iterdir())[-count:]:
        shutil.copy(path, folder)
    return folder


def methods(bench: Bench) -> Iterator[Row]:
    short = bench.work / "short.jsonl"
    short.write_text("".join(json.dumps(record) + "\n" for record in bench.short_documents))
    speeches, books = words_in(bench.speeches), words_in(bench.books)
    runs = [peer(bench, "nltk", folder) for folder in (bench.speeches, bench.books)]
    baseline, on_books = speeches / runs[0].seconds, books / runs[1].seconds

    def row(system: str, words: int, run: Measured) -> Row:
        rate = words / run.seconds
        return {
            "system": system,
            "words/s": round(rate),
            "× NLTK": round(rate / baseline, 2),
            "MB": run.megabytes,
        }

    yield row("NLTK", speeches, runs[0])
    sample = _sample(bench, 1)
    yield row("pywsd", words_in(sample), peer(bench, "pywsd", sample))
    yield row("ingest alone", speeches, command("ingest", bench.speeches, "--db", bench.fresh()))
    for method in METHODS:

        def annotate(path: Path, kind: str = "SQLite", method: str = method) -> Measured:
            return command("annotate", path, "--method", method, "--db", bench.fresh(kind))

        found = row(method, speeches, annotate(bench.speeches))
        if method not in ("first-sense", "random"):
            long = annotate(bench.books).seconds
            found["books: × NLTK"] = round(books / long / on_books, 2)
            found["100-word documents / books"] = round(long / annotate(short).seconds, 2)
            found["Postgres / SQLite"] = round(long / annotate(bench.books, "Postgres").seconds, 2)
        yield found


def options(bench: Bench) -> Iterator[Row]:
    """Each option's time as a multiple of the default's, on twenty speeches."""
    sample, db = _sample(bench, 20), bench.fresh()
    for method, listed in OPTIONS.items():
        default = None
        for option in ["", *listed.split()]:
            given = ["--set", option] if option else []
            run = command("annotate", sample, "--method", method, *given, "--db", db)
            wsdengine.drop_corpus(sample.name, db=db)
            default = default or run.seconds
            ratio = round(run.seconds / default, 1)
            yield {
                "method": method,
                "option": option or "default",
                "× default": ratio,
                "MB": run.megabytes,
            }
