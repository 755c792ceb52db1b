"""The commands that ask about results, correct them, and write them out."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdengine
from wsdengine import files
from wsdengine.cli import output
from wsdengine.cli.parameters import (
    Corpus,
    Db,
    Format,
    Lexicon,
    Method,
    Output,
    Overwrite,
    Run,
    Set,
    group,
    pairs,
)
from wsdengine.errors import InputError

app = group()
_SENSE = "A sense key, a synset id, an ILI, or a name such as bank.n.02."


@app.command()
def disambiguate(
    text: Annotated[str, Argument(help="The text, or - for stdin. It is not stored.")],
    method: Method = None,
    options: Set = None,
    db: Db = None,
    lexicon: Lexicon = None,
    format: Output = Format.TABLE,
) -> None:
    """Show the sense of each content word in one string."""
    text = files.decode(sys.stdin.buffer.read())[0] if text == "-" else text
    with output.progress_bar() as progress:
        found = wsdengine.disambiguate(
            text, method=method, options=pairs(options), db=db, lexicon=lexicon, progress=progress
        )
    output.records(found, format, ("word", "sense_key", "confidence", "definition"))


@app.command()
def query(
    sql: Annotated[
        str | None,
        Argument(help="A SELECT, a .sql file, or an example's name. With none, list the examples."),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="A value for :NAME. Repeatable."),
    ] = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Run SQL or a named example, read-only."""
    from wsdengine.results import querying

    if sql is None:
        output.records(querying.examples(), format)
        return
    sql = files.read_text(sql) if sql.lower().endswith(".sql") else sql
    values = {name: querying.TypedIn(value) for name, value in pairs(parameters).items()}
    with wsdengine.stream_query(sql, values, db=db) as result:
        output.rows(*result, format)


@app.command()
def senses(
    word: str,
    pos: Annotated[str | None, Option(metavar="n|v|a|r", help="One part of speech.")] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="Default: all of them.")] = None,
    db: Db = None,
    lexicon: Lexicon = None,
    format: Output = Format.TABLE,
) -> None:
    """List a word's senses, with their counts."""
    with output.progress_bar() as progress:
        found = wsdengine.senses(
            word, db=db, corpus=corpus, pos=pos, lexicon=lexicon, progress=progress
        )
    output.records(found, format, ("name", "sense_key", "uses", "documents", "definition"))


@app.command()
def concordance(
    lemma: Annotated[str | None, Argument(help="A word, in any of its forms and senses.")] = None,
    sense: Annotated[str | None, Option(metavar="NAME", help=_SENSE)] = None,
    ancestor: Annotated[str | None, Option(metavar="NAME", help="Any kind of this sense.")] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="Default: all of them.")] = None,
    limit: Annotated[int, Option(metavar="N", help="Lines to show; 0 for all.")] = 50,
    width: Annotated[int, Option(metavar="N", help="Characters on each side.")] = 40,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Show uses in context, by lemma, sense or ancestor."""
    lines = wsdengine.concordance(
        lemma, sense=sense, ancestor=ancestor, db=db, corpus=corpus, limit=limit, width=width
    )
    if format != Format.TABLE or not lines:
        output.records(lines, format)
        return
    columns = ("document", "start_char", "left", "word", "right", "sense_key")
    print(output.table(columns, ([getattr(line, c) for c in columns] for line in lines), right=[2]))
    if len(lines) == limit:
        output.tell(f"These are the first {limit}; --limit 0 shows all.")


@app.command()
def correct(
    document: Annotated[str | None, Argument()] = None,
    start_char: Annotated[int | None, Argument()] = None,
    sense: Annotated[
        str | None, Argument(help=f"{_SENSE} Or none, for no sense; or undo, to take one back.")
    ] = None,
    file: Annotated[
        Path | None, Option(metavar="TABLE", help="A table with document, start_char and sense.")
    ] = None,
    corpus: Corpus = None,
    db: Db = None,
) -> None:
    """Set or clear a word's sense. This outranks every run."""
    if file and document is None:
        counts = wsdengine.correct(file, db=db, corpus=corpus)
    elif document and start_char is not None and sense and not file:
        counts = wsdengine.correct(
            wsdengine.Correction(document, start_char, sense), db=db, corpus=corpus
        )
    else:
        raise InputError("Give either DOCUMENT START_CHAR SENSE, or --file TABLE.")
    output.say(
        f"Corrections: {', '.join(f'{n} {state}' for state, n in counts.items()) or 'none'}."
    )


@app.command()
def export(
    path: Annotated[Path, Argument(help="The file to write.")],
    format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="jsonl, csv, parquet, conllu, keys (.key), matrix (.npz), or gold (.xml), "
            "which is the corrections as a test set. Default: by the file's name.",
        ),
    ] = None,
    corpus: Corpus = None,
    run: Run = None,
    overwrite: Overwrite = False,
    db: Db = None,
) -> None:
    """Write a corpus's senses to a file."""
    with output.progress_bar() as progress:
        count = wsdengine.export(
            path,
            db=db,
            corpus=corpus,
            run=run,
            format=format,
            overwrite=overwrite,
            progress=progress,
        )
    output.say(f"Wrote {count:,} assignments to {path}.")


@app.command()
def report(
    path: Annotated[Path, Argument(help="The file to write.")] = Path("report.html"),
    documents: Annotated[
        list[str] | None, Option("--document", metavar="NAME", help="One to show. Repeatable.")
    ] = None,
    corpus: Corpus = None,
    overwrite: Overwrite = False,
    db: Db = None,
) -> None:
    """Write one HTML page about a corpus."""
    wsdengine.report(path, db=db, corpus=corpus, documents=documents or (), overwrite=overwrite)
    output.say(f"Wrote {path}. Open it in a browser.")
