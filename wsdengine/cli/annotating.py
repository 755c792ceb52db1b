"""The commands that take documents in."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import wsdengine
from wsdengine.cli import output
from wsdengine.cli.parameters import Db, Lexicon, Method, Set, group, pairs
from wsdengine.errors import InputError
from wsdengine.records import SqlSource

if TYPE_CHECKING:
    from wsdengine.api.annotating import Summary

app = group()
SOME_FAILED = 3
_LISTED = 10

Paths = Annotated[
    list[str],
    Argument(metavar="PATH...", help="Files, folders, archives, - for stdin, or a database's URL."),
]
Name = Annotated[str | None, Option(metavar="NAME", help="Default: the first path's name.")]
Reader = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="text, markdown, html, csv, tsv, xlsx, jsonl, json, parquet, conllu or xml. "
        "Default: by each file's name.",
    ),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Default: by BOM, else UTF-8, else Windows-1252.")
]
TextColumn = Annotated[str, Option(metavar="NAME", help="The column that holds the text.")]
IdColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column that names a document. Default: id.")
]
Table = Annotated[
    str | None, Option(metavar="NAME", help="Read this table of the database at PATH.")
]
Query = Annotated[
    str | None, Option(metavar="SQL", help="Read this query of the database at PATH.")
]
Prune = Annotated[bool, Option("--prune", help="Remove documents that have gone from these paths.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use. Default: all cores.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send batches to this Dask cluster.")
]


@app.command()
def annotate(
    paths: Paths,
    db: Db = None,
    corpus: Name = None,
    lexicon: Lexicon = None,
    method: Method = None,
    options: Set = None,
    format: Reader = None,
    encoding: Encoding = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    table: Table = None,
    query: Query = None,
    prune: Prune = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Give each content word in some documents a sense.

    Creates the database and loads WordNet if need be. Repeating it does only what is left.
    """
    _take_in(wsdengine.annotate, **locals())


@app.command()
def ingest(
    paths: Paths,
    db: Db = None,
    corpus: Name = None,
    lexicon: Lexicon = None,
    format: Reader = None,
    encoding: Encoding = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    table: Table = None,
    query: Query = None,
    prune: Prune = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Store and analyse documents, without choosing senses."""
    _take_in(wsdengine.ingest, **locals())


@app.command()
def run(
    corpus: Annotated[str | None, Argument(help="Needed if there are several.")] = None,
    db: Db = None,
    method: Method = None,
    options: Set = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Choose senses for a corpus that is already stored."""
    _report(wsdengine.run, **locals())


def _take_in(
    verb: Any, paths: list[str], table: str | None, query: str | None, **rest: Any
) -> None:
    if any(path.startswith(("http://", "https://")) for path in paths):
        raise InputError(
            "Web addresses are not fetched. Download the pages, and give their folder."
        )
    if table or query or any("://" in path for path in paths):
        if len(paths) > 1:
            raise InputError("Documents come from one database at a time. Give one URL.")
        _report(verb, source=SqlSource(paths[0], table, query), **rest)
    else:
        _report(verb, source=paths, **rest)


def _report(verb: Any, **arguments: Any) -> None:
    if "options" in arguments:
        arguments["options"] = pairs(arguments["options"])
    with output.progress_bar() as progress:
        summary = verb(**arguments, progress=progress)
    db = arguments["db"]
    where = f" --db {'URL' if '://' in db else shlex.quote(db)}" if db else ""
    _print_summary(summary, where)
    if summary.failed:
        raise typer.Exit(SOME_FAILED)


def _print_summary(summary: "Summary", where: str) -> None:
    say = output.say
    if summary.lexicon_origin:
        say(f"Loaded {summary.lexicon} from {summary.lexicon_origin}.")
    if counts := ", ".join(f"{n:,} {state}" for state, n in summary.documents.items() if n):
        say(f"Corpus {summary.corpus}, documents: {counts}.")
    if summary.documents.get("gone"):
        say("Documents that are gone from their source stay until you pass --prune.")
    _listing("Read as Windows-1252 (--encoding overrides)", summary.windows_1252)
    _listing("Renamed, as another source has the name", summary.renamed)
    _listing("Skipped", [f"{p.name}: {p.reason}" for p in summary.skipped], "problems")
    failures = [f"{problem.name}: {problem.reason}" for problem in summary.failed]
    _listing("FAILED, and tried again when you repeat the command", failures, "problems")
    if stale := summary.stale_corrections:
        say(f"Corrections whose text has changed: {stale}. The `corrections` view keeps them.")
    took = f"words in {summary.seconds:.1f} s"
    if summary.run is None:
        say(f"Analysed {summary.words_analysed:,} {took}.")
        say(f"Next: wsdengine run {shlex.quote(summary.corpus)}{where}")
        return
    work = f"{summary.assignments:,} senses for {summary.words_scored:,} {took}"
    work = work if summary.words_scored else "nothing new"
    say(f"Run {summary.run} ({summary.method}, {summary.lexicon}): {work}.")
    if (previous := summary.previous_run) not in (None, summary.run):
        say(f"It is now the current run. To go back: wsdengine runs use {previous}{where}")
    if summary.assignments:
        sql = "SELECT document, word, sense_key, definition FROM sense_assignments LIMIT 10"
        say(f'Try: wsdengine query "{sql}"{where}')


def _listing(title: str, items: Sequence[str], view: str | None = None) -> None:
    if items:
        output.say(f"{title}: {len(items):,}")
        shown = items[:_LISTED] if view else items[: 10 * _LISTED]
        for item in shown:
            output.say(f"  {item}")
        if len(items) > len(shown):
            output.say(
                f"  and {len(items) - len(shown):,} more" + f", in the `{view}` view" * bool(view)
            )
