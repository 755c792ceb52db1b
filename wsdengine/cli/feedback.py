"""The commands by which a user overrules and teaches the engine."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import wsdengine
from wsdengine.cli import language_models, output
from wsdengine.cli.language_models import DryRun, Model, RequestFields, Timeout, Url, Workers
from wsdengine.cli.parameters import SENSE, Corpus, Db, Format, Output, Overwrite, Set, group, pairs
from wsdengine.errors import InputError

if TYPE_CHECKING:
    from wsdengine.feedback.changes import Change, Shift
    from wsdengine.feedback.learning import Learned
    from wsdengine.feedback.rules import Rule
    from wsdengine.feedback.teacher.rounds import Teaching

_SHIFTS_SHOWN = 10
_CONTEXT_SHOWN = 30

app = group()
rules = group("Settle every use of a word in a corpus.")
app.add_typer(rules, name="rules")

Lemma = Annotated[str, Argument(help="A word's dictionary form.")]
Pos = Annotated[str | None, Option(metavar="n|v|a|r", help="Only its uses as this.")]


@app.command()
def correct(
    document: Annotated[str | None, Argument()] = None,
    start_char: Annotated[int | None, Argument()] = None,
    sense: Annotated[
        str | None, Argument(help=f"{SENSE} Or none, for no sense; or undo, to take one back.")
    ] = None,
    end_char: Annotated[
        int | None, Option(metavar="N", help="Where the span ends, if the sense does not tell.")
    ] = None,
    lemma: Annotated[
        str | None, Option(metavar="WORD", help="The lemma meant, if the word is no form of it.")
    ] = None,
    file: Annotated[
        Path | None, Option(metavar="TABLE", help="A table with document, start_char and sense.")
    ] = None,
    corpus: Corpus = None,
    db: Db = None,
) -> None:
    """Set or clear a word's sense. This outranks every rule and run."""
    if file and document is None and end_char is None and lemma is None:
        counts = wsdengine.correct(file, db=db, corpus=corpus)
    elif document and start_char is not None and sense and not file:
        change = wsdengine.Correction(document, start_char, sense, end_char=end_char, lemma=lemma)
        counts = wsdengine.correct(change, db=db, corpus=corpus)
    else:
        raise InputError("Give either DOCUMENT START_CHAR SENSE, or --file TABLE.")
    done = ", ".join(f"{count} {action}" for action, count in counts.items())
    output.say(f"Corrections: {done or 'none'}.")


@app.command()
def review(
    file: Annotated[Path, Argument(help="The sheet to write: a .csv or .xlsx file.")],
    lemma: Annotated[str | None, Option(metavar="WORD", help="Only this word's uses.")] = None,
    limit: Annotated[int, Option(metavar="N", help="How many uses.")] = 100,
    corpus: Corpus = None,
    overwrite: Overwrite = False,
    db: Db = None,
) -> None:
    """Write a sheet of the uses whose correction would teach most."""
    count = wsdengine.review(
        file, lemma=lemma, limit=limit, overwrite=overwrite, db=db, corpus=corpus
    )
    output.say(f"Wrote {file}. Uses to review: {count:,}.")
    output.say("In its `sense` column put the right choice's number (1 confirms the run), or none.")
    output.say(f"Then run `wsdengine correct --file {file}` and `wsdengine learn`.")


@app.command()
def learn(
    lenders: Annotated[
        list[str] | None,
        Option("--from", metavar="CORPUS", help="Borrow its corrections too. Repeatable."),
    ] = None,
    changes: Annotated[
        bool, Option("--changes", help="Only list the rows that the last learning changed.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take the last learning back.")] = False,
    corpus: Corpus = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="hybrid or gloss-dfr. Default: the current run's.")
    ] = None,
    options: Set = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Processes, if every word must be scored again.")
    ] = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Make a new current run that has learned from the corrections."""
    if changes:
        if undo or lenders or method or options:
            raise InputError("--changes only lists rows. Learn first, in a command of its own.")
        _print_changes(wsdengine.list_changes(db=db, corpus=corpus), format)
        return
    with output.progress_bar() as progress:
        learned = wsdengine.learn(
            corpus,
            borrow_from=lenders,
            method=method,
            options=pairs(options),
            undo=undo,
            workers=workers,
            db=db,
            progress=progress,
        )
    if format != Format.TABLE:
        output.records([learned], format)
    elif undo:
        output.say(
            f"Run {learned.run} is now current. Lessons: {learned.lessons:,}. "
            f"Rows changed back: {learned.rows_changed:,}. Your corrections stay."
        )
    else:
        _print_learned(learned)
    for problem in learned.failed:
        output.tell(f"Failed: {problem.name}: {problem.reason}")
    if learned.failed:
        raise Exit(1)


def _print_learned(learned: "Learned") -> None:
    if learned.run == learned.previous_run:
        output.say(f"Run {learned.run} has already learned from these corrections.")
    else:
        output.say(
            f"Run {learned.run} is now current. Lessons: {learned.lessons:,}. "
            f"Words taught: {learned.lemmas:,}. Other rows changed: {learned.rows_changed:,}."
        )
    if learned.lessons:
        output.say(
            f"Leave-one-out estimate: {learned.right_after:,} of the {learned.lessons:,} corrected "
            f"uses are right when taught by the others; {learned.right_before:,} were before."
        )
    if learned.unused_corrections:
        output.say(
            f"Corrections that apply but teach nothing, as runs do not score just those words: "
            f"{learned.unused_corrections:,}."
        )
    if learned.previous_run not in (None, learned.run):
        _print_shifts(learned.shifts)
        output.say("To list the changed rows: wsdengine learn --changes")
        output.say("To go back: wsdengine learn --undo")


def _print_shifts(shifts: "list[Shift]") -> None:
    """The largest changes, by which a user sees at once if a lesson went too far."""
    if shifts:
        output.records(shifts[:_SHIFTS_SHOWN], Format.TABLE)
    if rest := shifts[_SHIFTS_SHOWN:]:
        output.say(f"And {sum(shift.rows for shift in rest):,} more rows.")


def _print_changes(changes: "list[Change]", format: Format) -> None:
    if format != Format.TABLE:
        output.records(changes, format)
        return
    columns = ["document", "start_char", "left", "word", "right", "old", "new"]
    rows = [
        [
            change.document,
            change.start_char,
            change.left[-_CONTEXT_SHOWN:],
            change.word,
            change.right[:_CONTEXT_SHOWN],
            change.old_synset or change.old_sense_key,
            change.new_synset or change.new_sense_key,
        ]
        for change in changes
    ]
    print(output.table(columns, rows, right=[columns.index("left")]) or "No rows.")


@app.command()
def teach(
    model: Model = None,
    url: Url = None,
    uses: Annotated[
        int,
        Option(metavar="N", help="The budget: how many answers, with this model's earlier ones."),
    ] = 1000,
    dry_run: DryRun = False,
    new_senses: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Only write the senses that the model defined, as a .csv file."
        ),
    ] = None,
    undo: Annotated[
        bool, Option("--undo", help="Only delete all that models answered, and unlearn it.")
    ] = False,
    options: RequestFields = None,
    workers: Workers = 4,
    timeout: Timeout = 300,
    corpus: Corpus = None,
    overwrite: Overwrite = False,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Have a language model answer the uses that teach most, and learn."""
    if (model is not None) + (new_senses is not None) + undo != 1 or (dry_run and model is None):
        raise InputError("Give one of --model NAME, --new-senses FILE and --undo.")
    if new_senses:
        senses = wsdengine.proposed_senses(new_senses, overwrite=overwrite, db=db, corpus=corpus)
        output.say(f"Wrote {new_senses}. Senses: {len(senses):,}. Delete or edit the poor ones.")
        output.say(f"Then run `wsdengine lexicon load {new_senses}` and `wsdengine learn`.")
    elif model is None:
        with output.progress_bar() as progress:
            count = wsdengine.undo_teaching(corpus, db=db, progress=progress)
        output.say(f"Answers of language models taken back: {count:,}.")
    else:
        with output.progress_bar() as progress:
            teaching = wsdengine.teach(
                corpus,
                model=model,
                url=url,
                uses=uses,
                dry_run=dry_run,
                options=pairs(options),
                workers=workers,
                timeout=timeout,
                announce=language_models.announce,
                db=db,
                progress=progress,
            )
        if dry_run:
            language_models.print_requests(teaching.plan, format)
        elif format == Format.TABLE:
            _print_teaching(teaching, uses)
        else:
            totals = {"run": teaching.run, "rows_changed": teaching.rows_changed}
            output.records([vars(teaching.asked) | totals], format)


def _print_teaching(teaching: "Teaching", budget: int) -> None:
    if teaching.asked.uses:
        language_models.print_asked(teaching.asked)
    elif teaching.earlier_answers >= budget:
        output.say(
            f"{teaching.plan.model} has already given {teaching.earlier_answers:,} answers. "
            "To ask for more, raise --uses."
        )
    else:
        output.say("No use is left to ask about.")
    if teaching.asked.uses or teaching.shifts:
        output.say(f"Run {teaching.run} is current. Other rows changed: {teaching.rows_changed:,}.")
        _print_shifts(teaching.shifts)
        output.say("To list the changed rows: wsdengine learn --changes")
        output.say("To take every answer back: wsdengine teach --undo")
    if teaching.proposed_senses:
        output.say(
            f"Senses that the model found missing: {teaching.proposed_senses:,}. "
            "To read them: wsdengine teach --new-senses FILE.csv"
        )


@rules.command("add")
def add_rule(
    lemma: Lemma,
    sense: Annotated[str, Argument(help=f"{SENSE} Or none, for no sense.")],
    pos: Pos = None,
    corpus: Corpus = None,
    db: Db = None,
) -> None:
    """Give a word one sense, or none, now and in later documents. Corrections still win."""
    for rule in wsdengine.add_rule(lemma, sense, pos=pos, db=db, corpus=corpus):
        output.say(f"Rule: {_described(rule)}. Uses settled: {rule.uses:,}.")


@rules.command("list")
def list_rules(corpus: Corpus = None, db: Db = None, format: Output = Format.TABLE) -> None:
    """List the rules, with how many uses each one settles."""
    output.records(wsdengine.list_rules(db=db, corpus=corpus), format)


@rules.command("drop")
def drop_rule(lemma: Lemma, pos: Pos = None, corpus: Corpus = None, db: Db = None) -> None:
    """Let the run decide a word again."""
    for rule in wsdengine.drop_rule(lemma, pos=pos, db=db, corpus=corpus):
        output.say(f"Dropped: {_described(rule)}. Uses that the run decides again: {rule.uses:,}.")


def _described(rule: "Rule") -> str:
    if rule.sense_key is None:
        return f"{rule.lemma} ({rule.pos}) has no sense"
    gloss = f", {rule.definition}" if rule.definition else ""
    return f"{rule.lemma} ({rule.pos}) is {rule.sense_key}{gloss}"
