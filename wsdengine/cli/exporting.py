"""The commands that write results out as files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdengine
from wsdengine.cli import output
from wsdengine.cli.parameters import Corpus, Db, Overwrite, Run, Where, group

app = group()


@app.command()
def export(
    path: Annotated[Path, Argument(help="The file to write.")],
    format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="jsonl, csv, xlsx, parquet, conllu, keys (.key), matrix (.npz), or gold (.xml), "
            "which is the corrections as a test set. Default: by the file's name.",
        ),
    ] = None,
    sentence: Annotated[bool, Option("--sentence", help="Add each word's sentence.")] = False,
    metadata: Annotated[bool, Option("--metadata", help="Add its document's metadata.")] = False,
    where: Where = None,
    since: Annotated[
        int | None,
        Option(
            metavar="VERSION",
            help="A JSON line for each document that has changed or gone since. 0 gives them all.",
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
            sentence=sentence,
            metadata=metadata,
            where=where,
            since=since,
            overwrite=overwrite,
            progress=progress,
        )
    if since is None:
        output.say(f"Wrote {count:,} assignments to {path}.")
    else:
        output.say(f"Wrote {path}. Documents changed or removed: {count:,}.")


@app.command()
def report(
    path: Annotated[Path, Argument(help="The file to write.")] = Path("report.html"),
    documents: Annotated[
        list[str] | None,
        Option(
            "--document", metavar="NAME", help="Show it whole, and quote no others. Repeatable."
        ),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Compare the documents by this metadata.")
    ] = None,
    bin: Annotated[
        str | None, Option(metavar="N|year|month", help="Merge its values: 10 gives decades.")
    ] = None,
    corpus: Corpus = None,
    overwrite: Overwrite = False,
    db: Db = None,
) -> None:
    """Write one HTML page about a corpus."""
    wsdengine.report(
        path, db=db, corpus=corpus, documents=documents or (), by=by, bin=bin, overwrite=overwrite
    )
    output.say(f"Wrote {path}. Open it in a browser.")
