"""Print what `annotate`, `ingest` or `run` did."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from wsdengine.cli.output import say
from wsdengine.records import Problem

if TYPE_CHECKING:
    from wsdengine.api.summary import Summary

SOME_FAILED = 3
_PROBLEMS_LISTED = 10
_NAMES_LISTED = 100


def report(summary: "Summary", db: str | None) -> None:
    """Also sets the exit status, if some documents failed."""
    _print_documents(summary)
    _print_left_out(summary)
    _print_run(summary, _db_option(db))
    if summary.failed:
        raise typer.Exit(SOME_FAILED)


def _db_option(db: str | None) -> str:
    """For the commands that are suggested. A URL may hold a password."""
    if not db:
        return ""
    return " --db URL" if "://" in db else f" --db {shlex.quote(db)}"


def _print_documents(summary: "Summary") -> None:
    if summary.lexicon_origin:
        say(f"Loaded {summary.lexicon} from {summary.lexicon_origin}.")
    counts = [f"{count:,} {state}" for state, count in summary.documents.items() if count]
    if counts:
        say(f"Corpus {summary.corpus}, documents: {', '.join(counts)}.")
    if summary.moved:
        say(f"Recognised under a new path or name: {summary.moved:,}.")
    if summary.documents.get("gone"):
        say("Documents that are gone from their source stay until you pass --prune.")
    if summary.layouts:
        used = ", ".join(f"{name} ({files:,})" for name, files in summary.layouts.items())
        say(f"Layouts, and how many files had each (--layout none turns them off): {used}.")
    if summary.unused_layouts:
        say(
            f"Some files have a layout ({', '.join(summary.unused_layouts)}), but this corpus is "
            "older than layouts. --layout auto uses them, and may rename or change documents."
        )
    _print_names("Read as Windows-1252 (--encoding overrides)", summary.windows_1252)
    _print_names("Renamed, as another source has the name", summary.renamed)
    _print_list(
        "Not matched by --name-pattern or --metadata",
        summary.without_metadata_examples,
        summary.without_metadata,
    )


def _print_left_out(summary: "Summary") -> None:
    where = ", in the `problems` view"
    _print_list(
        "Partly in another language, and without senses there (--language overrides)",
        summary.partly_foreign[:_PROBLEMS_LISTED],
        len(summary.partly_foreign),
        where,
    )
    _print_list("Skipped", _described(summary.skipped), len(summary.skipped), where)
    _print_list(
        "FAILED, and tried again when you repeat the command",
        _described(summary.failed),
        len(summary.failed),
        where,
    )
    if stale := summary.stale_corrections:
        say(f"Corrections whose text has changed: {stale}. The `corrections` view keeps them.")


def _print_run(summary: "Summary", db_option: str) -> None:
    seconds = f"{summary.seconds:.1f} s"
    if summary.run is None:
        say(f"Analysed {summary.words_analysed:,} words in {seconds}.")
        say(f"Next: wsdengine run {shlex.quote(summary.corpus)}{db_option}")
        return
    previous = summary.previous_run
    if summary.why_new_run:
        causes = _in_words(summary.why_new_run)
        say(f"Started a new run, because {causes} changed since run {previous}.")
    work = "nothing new"
    if summary.words_scored:
        work = f"{summary.assignments:,} senses for {summary.words_scored:,} words in {seconds}"
    lessons = f", lessons: {summary.lessons:,}" if summary.lessons else ""
    say(f"Run {summary.run} ({summary.method}, {summary.lexicon}{lessons}): {work}.")
    if previous not in (None, summary.run):
        say(f"It is now the current run. To go back: wsdengine runs use {previous}{db_option}")
    if summary.assignments:
        sql = "SELECT document, word, sense_key, definition FROM sense_assignments LIMIT 10"
        say(f'Try: wsdengine query "{sql}"{db_option}')


def _in_words(phrases: Sequence[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def _described(problems: Sequence[Problem]) -> list[str]:
    return [f"{problem.name}: {problem.reason}" for problem in problems[:_PROBLEMS_LISTED]]


def _print_names(title: str, names: Sequence[str]) -> None:
    _print_list(title, names[:_NAMES_LISTED], len(names))


def _print_list(title: str, shown: Sequence[str], total: int, where_the_rest_are: str = "") -> None:
    if not total:
        return
    say(f"{title}: {total:,}")
    for item in shown:
        say(f"  {item}")
    if total > len(shown):
        say(f"  and {total - len(shown):,} more{where_the_rest_are}")
