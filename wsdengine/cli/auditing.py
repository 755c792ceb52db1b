"""The command that measures how right a word's counts are."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wsdengine
from wsdengine.cli import language_models, output
from wsdengine.cli.groups import group
from wsdengine.cli.language_models import DryRun, Model, RequestFields, Timeout, Url, Workers
from wsdengine.cli.parameters import Bin, Corpus, Db, Format, Output, Overwrite, pairs
from wsdengine.errors import InputError

if TYPE_CHECKING:
    from wsdengine.feedback.auditing import Audit

app = group()


@app.command()
def audit(
    word: Annotated[str, Argument(help="The word whose counts are to be checked.")],
    file: Annotated[
        Path | None,
        Argument(help="A .csv or .xlsx sheet: written if it is new, and read if it exists."),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Spread the sample evenly over its groups.")
    ] = None,
    bin: Bin = None,
    uses: Annotated[int | None, Option(metavar="N", help="How many to draw. Default: 60.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives another sample.")] = 0,
    redraw: Annotated[
        bool, Option("--redraw", help="Replace the word's audit with a new sample.")
    ] = False,
    model: Model = None,
    url: Url = None,
    dry_run: DryRun = False,
    options: RequestFields = None,
    workers: Workers = 4,
    timeout: Timeout = 300,
    overwrite: Overwrite = False,
    corpus: Corpus = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Check a random sample of a word, to correct its counts."""
    if (model is None and (url or dry_run or options)) or (model is not None and file):
        raise InputError("To have a language model answer, give --model NAME, and no FILE.")
    is_new_sheet = file is not None and (overwrite or not file.exists())
    report = wsdengine.audit(
        word,
        file,
        by=by,
        bin=bin,
        uses=uses,
        seed=seed,
        redraw=redraw,
        overwrite=overwrite,
        db=db,
        corpus=corpus,
    )
    if model is not None:
        print_requests = partial(language_models.print_requests, format=format)
        with output.progress_bar() as progress:
            asked = wsdengine.answer_audit(
                word,
                model=model,
                url=url,
                dry_run=dry_run,
                options=pairs(options),
                workers=workers,
                timeout=timeout,
                announce=print_requests if dry_run else language_models.announce,
                db=db,
                corpus=corpus,
                progress=progress,
            )
        if dry_run:
            return
        language_models.print_asked(asked)
        report = wsdengine.audit(word, db=db, corpus=corpus)
    if format != Format.TABLE:
        output.records(report.meanings, format)
    elif report.meanings:
        _print_meanings(report)
    _tell_state(report)
    if report.questions and is_new_sheet:
        output.tell(f"Wrote {file}. Uses to answer: {len(report.questions):,}.")
        output.tell("In its `sense` column put the right choice's number, or none. Skip no row.")
        output.tell("Then repeat this command, without --redraw or --overwrite.")
    elif report.questions and file:
        output.tell(f"Still to answer, in the `sense` column of {file}: {len(report.questions):,}.")
    elif report.questions:
        output.tell(f"To answer it in a sheet: wsdengine audit '{report.lemma}' sheet.csv")


def _print_meanings(report: "Audit") -> None:
    columns = [
        "meaning",
        "pos",
        "uses",
        "answers",
        "precision",
        "recall",
        "share",
        "corrected_share",
    ]
    cells = [
        [
            row.label,
            row.pos,
            row.uses,
            row.answers,
            _with_interval(row.precision, row.precision_low, row.precision_high),
            _with_interval(row.recall, row.recall_low, row.recall_high),
            f"{row.share:.0%}",
            _with_interval(row.corrected_share, row.corrected_low, row.corrected_high),
        ]
        for row in report.meanings
    ]
    print(output.table(columns, cells, right=range(4, len(columns))))


def _with_interval(value: float | None, low: float | None, high: float | None) -> str:
    if value is None or low is None or high is None:
        return ""
    return f"{value:.0%} ({100 * low:.0f}-{100 * high:.0f})"


def _tell_state(report: "Audit") -> None:
    from wsdengine.results.statistics.audited import outgrown_message, skipped_message

    spread = f", spread by {report.by}" if report.by else ""
    answers = ", ".join(f"{count:,} by {who}" for who, count in report.answered_by.items())
    output.tell(
        f"The audit of '{report.lemma}' drew {report.sample_size:,} of {report.uses:,} uses"
        f"{spread}. Answered: {answers or 'none'}."
    )
    if report.meanings and not report.is_of_current_run:
        output.tell("Precision and recall are an earlier run's. The corrected shares still hold.")
    if report.skipped:
        output.tell(skipped_message(report.lemma, report.skipped))
    if report.is_outgrown:
        output.tell(outgrown_message(report.lemma, report.new_uses, report.uses))
