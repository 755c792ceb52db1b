"""The command that shows why a sense was chosen."""

import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wsdengine
from wsdengine.cli import output
from wsdengine.cli.parameters import (
    Corpus,
    Db,
    Format,
    Lexicon,
    Method,
    Output,
    Run,
    SenseChoice,
    Set,
    group,
    pairs,
)
from wsdengine.errors import InputError

if TYPE_CHECKING:
    from wsdengine.feedback.explanation import Explanation

app = group()


@app.command()
def explain(
    text: Annotated[str | None, Argument(help="A sentence. It is not stored.")] = None,
    word: Annotated[str | None, Argument(help="The word to explain. Default: all.")] = None,
    method: Method = None,
    options: Set = None,
    document: Annotated[str | None, Option(metavar="NAME", help="Or a stored document,")] = None,
    at: Annotated[
        int | None, Option(metavar="START_CHAR", help="and a word's place in it.")
    ] = None,
    corpus: Corpus = None,
    run: Run = None,
    top: Annotated[int, Option(metavar="N", help="Evidence to print for a candidate.")] = 10,
    db: Db = None,
    lexicon: Lexicon = None,
    senses: SenseChoice = None,
    format: Output = Format.TABLE,
) -> None:
    """Show each candidate sense's score and evidence."""
    names_a_place = any(value is not None for value in (document, at, corpus, run))
    names_a_method = bool(method or options or lexicon or senses)
    if text is not None and not names_a_place:
        with output.progress_bar() as progress:
            explanations = wsdengine.explain(
                text,
                word,
                method=method,
                options=pairs(options),
                db=db,
                lexicon=lexicon,
                senses=senses,
                progress=progress,
            )
    elif text is None and document is not None and at is not None and not names_a_method:
        explanations = [wsdengine.explain_stored(document, at, db=db, corpus=corpus, run=run)]
    else:
        raise InputError(
            "Give a sentence, with any --method; or --document and --at, with any --run."
        )
    if format != Format.TABLE:
        output.records(explanations, format)
        return
    for explanation in explanations:
        _print_explanation(explanation, top)


def _print_explanation(explanation: "Explanation", top: int) -> None:
    output.say(
        f"{explanation.word} at {explanation.start_char} ({explanation.lemma}, {explanation.pos}): "
        f"{explanation.method}, decided by {explanation.decided_by}; {explanation.scale}"
    )
    if explanation.note:
        output.say(explanation.note)
    for candidate in explanation.candidates:
        score = "" if candidate.score is None else f"{candidate.score:.4g}"
        pointer = "*" if candidate.is_chosen else " "
        name = candidate.sense_key or "none"
        described = ": ".join(filter(None, (candidate.meaning, candidate.definition)))
        output.say(f"{pointer} {name}  {score}  {described}")
        if rows := candidate.evidence[:top]:
            lines = output.table(list(rows[0]), (list(row.values()) for row in rows))
            print(textwrap.indent(lines, " " * 6))
    print()
