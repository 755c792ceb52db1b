"""Measure accuracy and speed beside the peers: python -m benchmarks DATA. See docs/figures.md."""

import json
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from tabulate import tabulate
from typer import Argument, Option

from benchmarks import (
    accuracy,
    features,
    hidden_senses,
    homonyms,
    honesty,
    in_memory,
    jargon,
    large_corpus,
    learning,
    measuring,
    modern_text,
    plot,
    readers,
    scale,
    search,
    speed,
    startup,
    teacher,
    web_text,
)
from benchmarks.bench import Bench, Choices, Row
from benchmarks.databases import KINDS
from benchmarks.systems import DEFAULT_SYSTEMS, System

SECTIONS = {
    "speed": speed.on_speeches,
    "posts": speed.on_posts,
    "accuracy": accuracy.on_all_words,
    "modern": modern_text.accuracy,
    "homonyms": homonyms.accuracy,
    "web-text": web_text.accuracy,
    "hidden-senses": hidden_senses.confident_rows,
    "learning": learning.curve,
    "none": learning.reach_of_none,
    "learn-time": features.teaching.learn_time,
    "teacher": teacher.gain,
    "search": search.ranks,
    "jargon": jargon.accuracy,
    "transfer": accuracy.transfer,
    "peers": accuracy.peers,
    "pywsd": speed.of_pywsd,
    "inputs": speed.on_other_inputs,
    "options": speed.of_options,
    "startup": startup.waits,
    "readers": readers.formats,
    "in-memory": in_memory.short_strings,
    "features": features.timings,
    "scale": scale.sizes,
    "large-corpus": large_corpus.questions,
    "chance": honesty.of_documents,
    "audits": honesty.of_audits,
    "workers": scale.workers,
}


def main(
    data: Annotated[Path, Argument(exists=True, help="The folder of public data.")],
    only: Annotated[str, Option(help="The sections to run.")] = ",".join(SECTIONS),
    system: Annotated[
        list[str] | None,
        Option(help="Such as lesk or hybrid:model=large. Repeatable. Default: every method."),
    ] = None,
    database: Annotated[
        list[str] | None, Option(help="SQLite or Postgres, where a section can use both.")
    ] = None,
    speeches: Annotated[int, Option(min=2, help="How many speeches to use.")] = 65,
    book_words: Annotated[
        int, Option(min=1000, help="The most words of novels, for inputs and readers.")
    ] = 350_000,
    scale_words: Annotated[
        list[int] | None, Option(help="A size for scale. Repeatable. Default: 1 and 10 million.")
    ] = None,
    feature_words: Annotated[
        list[int] | None,
        Option(help="A size for features. Repeatable. Default: 50,000 and 1 million."),
    ] = None,
    worker_words: Annotated[
        int, Option(help="The size for workers. hybrid reads a quarter as much.")
    ] = 4_000_000,
    corpus_method: Annotated[
        str, Option(help="The method that scores the corpora of scale and features.")
    ] = "gloss-dfr",
    test_set: Annotated[str, Option(help="The all-words test set.")] = "ALL",
    cache: Annotated[
        Path | None, Option(help="A folder that keeps the prepared lexicon for the next time.")
    ] = None,
    output: Annotated[Path, Option(help="A folder for the JSON and the plot.")] = Path("build"),
) -> None:
    sections = only.split(",")
    if not set(sections) <= SECTIONS.keys():
        raise typer.BadParameter(f"choose from {', '.join(SECTIONS)}", param_hint="--only")
    if not set(database or ()) <= set(KINDS):
        raise typer.BadParameter(f"choose from {', '.join(KINDS)}", param_hint="--database")
    choices = Choices(
        systems=[System.parse(text) for text in system] if system else DEFAULT_SYSTEMS,
        databases=database or list(KINDS),
        test_set=test_set,
        speeches=speeches,
        book_words=book_words,
        scale_words=scale_words or [10**6, 10**7],
        feature_words=feature_words or [50_000, 10**6],
        worker_words=worker_words,
        corpus_method=corpus_method,
    )
    output.mkdir(parents=True, exist_ok=True)
    print(measuring.machine())
    with ExitStack() as stack:
        cache = cache or Path(stack.enter_context(TemporaryDirectory()))
        cache.mkdir(parents=True, exist_ok=True)
        bench = Bench(data.resolve(), cache.resolve(), choices)
        stack.enter_context(closing(bench))
        for name in sections:
            started = time.perf_counter()
            rows = list(SECTIONS[name](bench))
            print(f"\n## {name} ({time.perf_counter() - started:.0f} s)\n")
            print(tabulate(rows, "keys", "github"), flush=True)
            record = {"machine": measuring.machine(), "rows": rows}
            (output / f"{name}.json").write_text(json.dumps(record, indent=1))
    _draw_plot(output)


def _draw_plot(output: Path) -> None:
    """Its tables may come from several commands that had the same output folder."""

    def rows_of(section: str) -> list[Row]:
        path = output / f"{section}.json"
        return json.loads(path.read_text())["rows"] if path.exists() else []

    if rows_of("speed") and rows_of("accuracy"):
        accuracies = rows_of("accuracy") + rows_of("peers")
        plot.draw(rows_of("speed"), accuracies, output / "accuracy-speed.png")


typer.run(main)
