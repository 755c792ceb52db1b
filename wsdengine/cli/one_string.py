"""The command that answers for one string."""

import sys
from typing import Annotated

from typer import Argument, Option

import wsdengine
from wsdengine import files
from wsdengine.cli import output
from wsdengine.cli.annotating import Language, Tagger
from wsdengine.cli.parameters import (
    Db,
    Format,
    Lexicon,
    Method,
    Output,
    SenseChoice,
    Set,
    group,
    pairs,
)

app = group()

_SHOWN = ("word", "meaning", "meaning_confidence", "synset", "confidence", "definition")


@app.command()
def disambiguate(
    text: Annotated[str, Argument(help="The text, or - for stdin. It is not stored.")],
    method: Method = None,
    options: Set = None,
    db: Db = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Use this corpus's method, lessons and rules.")
    ] = None,
    lexicon: Lexicon = None,
    senses: SenseChoice = None,
    language: Language = None,
    tagger: Tagger = None,
    format: Output = Format.TABLE,
) -> None:
    """Show the sense of each content word in one string."""
    if text == "-":
        text, _ = files.decode(sys.stdin.buffer.read())
    with output.progress_bar() as progress:
        assignments = wsdengine.disambiguate(
            text,
            method=method,
            options=pairs(options),
            db=db,
            corpus=corpus,
            lexicon=lexicon,
            senses=senses,
            language=language,
            tagger=tagger,
            progress=progress,
        )
    output.records(assignments, format, _SHOWN)
