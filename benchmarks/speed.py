"""Words a second on one core, from raw files to committed rows, the process's start included."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import wsdengine
from benchmarks import measuring
from benchmarks.bench import Bench, Row, words_in
from benchmarks.databases import POSTGRES, SQLITE
from benchmarks.measuring import Measured
from benchmarks.systems import System

_PEERS = Path(__file__).with_name("peers.py")
_SLOW_OPTIONS = {
    "dfr": """
        model=poisson model=binomial model=geom(1/mean) divergence=jensen-shannon window=10
        include_target=false bag=synonyms bag=glosses context_relations=all
        """,
    "lesk": """
        relations=all depth=20 min_length=1 stop_words=collection word_form=stem frame=paragraph
        neighbours=25 tfidf=collection overlap=jaccard any_pos=true
        """,
}


def run_peer(bench: Bench, peer: str, path: Path) -> Measured:
    nltk_data = bench.unpacked("peers/nltk_data.tar.xz", "nltk_data")
    for folder in nltk_data.rglob(""):
        folder.chmod(0o755)  # NLTK refuses folders that others can write to.
    os.environ["NLTK_DATA"] = str(nltk_data)
    if peer == "pywsd":  # It would download OEWN 2024 if wn did not have it.
        lexicon = str(bench.data / "lexicons/oewn-2024.xml.xz")
        is_there = "wn.lexicons(lexicon='oewn:2024')"
        add = f"import wn; {is_there} or wn.add({lexicon!r}, progress_handler=None)"
        measuring.python("-c", add)
    return measuring.python(_PEERS, peer.lower(), path)


def _annotate(bench: Bench, system: System, path: Path, kind: str = SQLITE) -> Measured:
    db = bench.fresh_database(kind)
    return measuring.command("annotate", path, *system.arguments, "--db", db)


def on_speeches(bench: Bench) -> Iterator[Row]:
    return _against_nltk(bench, bench.speeches)


def on_posts(bench: Bench) -> Iterator[Row]:
    """Many short documents, with a far larger vocabulary than the speeches have."""
    return _against_nltk(bench, bench.posts)


def _against_nltk(bench: Bench, documents: Path) -> Iterator[Row]:
    """The large model is so slow that it reads only the last two speeches."""
    all_words = words_in(documents)
    nltk = run_peer(bench, "NLTK", documents)

    def row(system: str, words: int, run: Measured) -> Row:
        return {
            "system": system,
            "words": words,
            "words/s": round(words / run.seconds),
            "× NLTK": round((words / run.seconds) / (all_words / nltk.seconds), 2),
            "× NLTK by CPU time": round(
                (words / run.cpu_seconds) / (all_words / nltk.cpu_seconds), 2
            ),
            "MB": run.megabytes,
        }

    yield row("NLTK", all_words, nltk)
    ingest = measuring.command("ingest", documents, "--db", bench.fresh_database())
    yield row("ingest alone", all_words, ingest)
    for system in bench.systems:
        folder = bench.last_speeches(2) if system.is_large else documents
        yield row(system.name, words_in(folder), _annotate(bench, system, folder))


def of_pywsd(bench: Bench) -> Iterator[Row]:
    """It is slow, so it reads one speech."""
    speech = bench.last_speeches(1)
    run = run_peer(bench, "pywsd", speech)
    words = words_in(speech)
    yield {
        "system": "pywsd",
        "words/s": round(words / run.seconds),
        "words a CPU second": round(words / run.cpu_seconds),
        "MB": run.megabytes,
    }


def on_other_inputs(bench: Bench) -> Iterator[Row]:
    """On four books: whole, cut into short documents, and on Postgres."""
    short_documents = bench.scratch / "short.jsonl"
    short_documents.write_text("".join(json.dumps(row) + "\n" for row in bench.short_documents))
    words = words_in(bench.books)
    nltk = run_peer(bench, "NLTK", bench.books)
    yield {"system": "NLTK", "words/s": round(words / nltk.seconds)}
    for system in bench.systems:
        if system.is_large:
            continue
        whole = _annotate(bench, system, bench.books).seconds
        in_pieces = _annotate(bench, system, short_documents).seconds
        row = {
            "system": system.name,
            "words/s": round(words / whole),
            "× NLTK": round(nltk.seconds / whole, 2),
            "100-word documents / books": round(whole / in_pieces, 2),
        }
        if POSTGRES in bench.choices.databases:
            on_postgres = _annotate(bench, system, bench.books, POSTGRES).seconds
            row["Postgres / SQLite"] = round(whole / on_postgres, 2)
        yield row


def of_options(bench: Bench) -> Iterator[Row]:
    """Each option's time as a multiple of the default's, on up to twenty speeches."""
    speeches, db = bench.last_speeches(20), bench.fresh_database()

    def annotate(system: System) -> Measured:
        system.prepare(db)
        run = measuring.command("annotate", speeches, *system.arguments, "--db", db)
        wsdengine.drop_corpus(speeches.name, db=db)
        return run

    for method, options in _SLOW_OPTIONS.items():
        default = annotate(System(method, {}))
        for option in options.split():
            system = System.parse(f"{method}:{option}")
            run = annotate(system)
            ratio = round(run.seconds / default.seconds, 1)
            yield {"system": system.name, "× default": ratio, "MB": run.megabytes}
