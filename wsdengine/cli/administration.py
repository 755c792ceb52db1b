"""The commands that look after lexicons, corpora, runs and the database."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import wsdengine
from wsdengine.cli import output
from wsdengine.cli.parameters import Db, Format, Output, group
from wsdengine.errors import unknown

if TYPE_CHECKING:
    from wsdengine.runs.registry import RunInfo

app = group()
lexicon = group("Load and list wordnets.")
corpus = group("List and drop corpora.")
runs = group("List, choose and drop runs.")
database = group("Upgrade, check and measure the database.")
app.add_typer(lexicon, name="lexicon")
app.add_typer(corpus, name="corpus")
app.add_typer(runs, name="runs")
app.add_typer(database, name="db")


@lexicon.command("load")
def load_lexicon(
    source: Annotated[
        str | None,
        Argument(
            help="A wn specifier, a WN-LMF file, a dict folder, or a table of your own senses. "
            "Default: what wn has, else the system's WordNet, else omw-en:2.0."
        ),
    ] = None,
    extends: Annotated[
        str | None, Option(metavar="ID", help="The lexicon that a table of senses adds to.")
    ] = None,
    db: Db = None,
) -> None:
    """Load a wordnet, or senses of your own."""
    with output.progress_bar() as progress:
        results = wsdengine.load_lexicon(source, db=db, extends=extends, progress=progress)
    for loaded in results:
        if loaded.is_new:
            output.say(f"Loaded {loaded.lexicon} from {loaded.origin}.")
        else:
            output.say(f"{loaded.lexicon} is already loaded.")
        for own, ours in loaded.replaced.items():
            output.say(f"{own} takes the place of the supplement's {ours}.")


@lexicon.command("list")
def list_lexicons(db: Db = None, format: Output = Format.TABLE) -> None:
    """List the lexicons and extensions."""
    columns = ("lexicon", "language", "senses", "extends", "counts_from", "glosses_from", "label")
    output.records(wsdengine.list_lexicons(db=db), format, columns)


@corpus.command("list")
def list_corpora(db: Db = None, format: Output = Format.TABLE) -> None:
    """List the corpora."""
    output.records(wsdengine.list_corpora(db=db), format)


@corpus.command("drop")
def drop_corpus(
    name: str, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False, db: Db = None
) -> None:
    """Delete a corpus with its runs and corrections."""
    sizes = {info.corpus: info.documents for info in wsdengine.list_corpora(db=db)}
    if name not in sizes:
        raise unknown("corpus", name, sizes)
    if not yes:
        question = f"Delete {name}: {sizes[name]:,} documents, with their runs and corrections?"
        typer.confirm(question, abort=True)
    wsdengine.drop_corpus(name, db=db)
    output.say(f"Dropped {name}.")


@runs.command("list")
def list_runs(db: Db = None, format: Output = Format.TABLE) -> None:
    """List the runs, with settings, progress and speed."""
    listed = wsdengine.list_runs(db=db)
    if format == Format.TABLE:
        output.records([_run_in_brief(run) for run in listed], format)
    else:
        output.records(listed, format)


def _run_in_brief(run: "RunInfo") -> dict[str, Any]:
    options = [f"{name}={value}" for name, value in run.options.items() if value is not None]
    return {
        "run": run.run,
        "current": "*" if run.is_current else "",
        "corpus": run.corpus,
        "method": run.method,
        "status": run.status,
        "done": f"{run.words_scored:,} of {run.words:,}",
        "words/s": run.words_per_second,
        "failures": run.failures,
        "model": run.model,
        "options": " ".join(options),
    }


_CorpusOfRun = Annotated[
    str | None, Option(metavar="NAME", help="Refuse a run that is another corpus's.")
]


@runs.command("use")
def use_run(run: int, db: Db = None, corpus: _CorpusOfRun = None) -> None:
    """Make a run the one that sense_assignments shows for its corpus."""
    previous = wsdengine.use_run(run, db=db, corpus=corpus)
    listed = wsdengine.list_runs(db=db)
    used = next(info for info in listed if info.run == run)
    back = "" if previous in (None, run) else f" To go back: wsdengine runs use {previous}"
    output.say(f"Run {run} is now the current run of {used.corpus}.{back}")
    if any(info.corpus != used.corpus for info in listed):
        output.say("No other corpus has changed. Each has its own runs, which `runs list` shows.")
    if used.status != "complete":
        output.say("It is incomplete. To finish it, repeat the command that made it.")


@runs.command("drop")
def drop_run(run: int, db: Db = None, corpus: _CorpusOfRun = None) -> None:
    """Delete a run and its rows."""
    listed = {info.run: info for info in wsdengine.list_runs(db=db)}
    wsdengine.drop_run(run, db=db, corpus=corpus)
    note = " It was current; choose another with `runs use`." if listed[run].is_current else ""
    output.say(f"Dropped run {run} of {listed[run].corpus}.{note}")


@database.command("upgrade")
def upgrade_db(db: Db = None) -> None:
    """Create the schema, or bring it up to date."""
    output.say(f"The database is at format {wsdengine.upgrade_db(db=db)}.")


@database.command("check")
def check_db(db: Db = None) -> None:
    """Verify integrity, offsets and completeness."""
    with output.progress_bar() as progress:
        faults = wsdengine.check_db(db=db, progress=progress)
    for line in faults or ["No faults found."]:
        output.say(line)
    raise typer.Exit(1 if faults else 0)


@database.command("stats")
def db_stats(db: Db = None, format: Output = Format.TABLE) -> None:
    """Show the database's size and what it holds."""
    output.records([wsdengine.db_stats(db=db)], format)
