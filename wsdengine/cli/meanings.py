"""The commands by which a corpus groups senses into meanings of its own."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import wsdengine
from wsdengine.cli import output
from wsdengine.cli.groups import group
from wsdengine.cli.parameters import Corpus, Db, Format, Output

app = group()
meanings = group("Group a word's senses under names of your own.")
app.add_typer(meanings, name="meanings")


@meanings.command("load")
def load_meanings(
    file: Annotated[Path, Argument(help="A table with the columns meaning and sense.")],
    corpus: Corpus = None,
    db: Db = None,
) -> None:
    """Regroup the words that a table names. Only their uses are scored again."""
    with output.progress_bar() as progress:
        done = wsdengine.load_meanings(file, db=db, corpus=corpus, progress=progress)
    output.say(
        f"Corpus {done.corpus}, words regrouped: {done.words:,}. Senses under your own names: "
        f"{done.senses:,}. Uses scored again: {done.rows_scored:,}."
    )
    if done.note:
        output.tell(f"Note: {done.note}")


@meanings.command("list")
def list_meanings(corpus: Corpus = None, db: Db = None, format: Output = Format.TABLE) -> None:
    """List the corpus's own meanings. `senses WORD` shows all of a word's."""
    output.records(wsdengine.list_meanings(db=db, corpus=corpus), format)
