"""The functions that measure how right a word's counts are."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from wsdengine import files
from wsdengine.api.feedback import store_corrections
from wsdengine.api.opening import opened, stored_run
from wsdengine.db.database import Database, retry
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback import auditing, sheets
from wsdengine.feedback.auditing import Audit
from wsdengine.feedback.corrections import Answer
from wsdengine.files import PathLike
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.selecting.texts import SelectedTexts, select
from wsdengine.results.statistics import audited
from wsdengine.results.statistics.audited import Audited


class Sample(NamedTuple):
    """The arguments of `audit` that say which uses to draw."""

    by: str | None = None
    bin: str | None = None
    uses: int | None = None
    seed: int = 0
    redraw: bool = False


def audit(
    word: str,
    path: PathLike | None = None,
    *,
    by: str | None = None,
    bin: int | str | None = None,
    uses: int | None = None,
    seed: int = 0,
    redraw: bool = False,
    overwrite: bool = False,
    db: Address = None,
    corpus: str | None = None,
) -> Audit:
    """Draw a random sample of a word's uses to answer; once it is answered, report on it.

    The first call draws the sample, and later calls return the same one. Answer it in a sheet, or
    by passing its questions' answers to `correct`. Then `senses` and `trend` also give counts that
    are corrected for the tagger's errors.

    Args:
        word: The word, in any of its forms.
        path: A CSV or xlsx sheet. If it does not exist, the open questions are written to it. If
            it does, its answers are read.
        by: A metadata field, over whose groups the sample is spread evenly.
        bin: Merge the field's values, as for `trend`.
        uses: The size of the sample. Default: 60, or one for each group if there are more.
        seed: Another seed gives another sample.
        redraw: Replace the word's audit with a new one. Its answers stay as corrections.
        overwrite: Write the sheet even if it exists.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        An `Audit`, with the open questions, and each meaning's precision and recall.

    Example:
        >>> wsdengine.audit("power", "power.xlsx", by="year", bin=20)  # Now fill in the sheet.
        >>> for row in wsdengine.audit("power", "power.xlsx").meanings:
        ...     print(row.label, row.precision, row.recall)
    """
    if (uses is not None and uses < 1) or seed < 0:
        raise InputError("--uses must be 1 or more, and --seed 0 or more.")
    if path is not None:
        sheets.check_name(Path(path))
    is_filled_in = path is not None and Path(path).exists() and not overwrite
    sample = Sample(by, None if bin is None else str(bin), uses, seed, redraw)
    with opened(db) as database:
        report = retry(
            lambda: updated_audit(database, corpus, word, sample, path if is_filled_in else None)
        )
    if path is not None and not is_filled_in and report.questions:
        with files.atomic_output(path, overwrite) as draft:
            sheets.write(draft, report.questions)
    return report


def updated_audit(
    database: Database, corpus: str | None, word: str, sample: Sample, sheet: PathLike | None = None
) -> Audit:
    """Draw the sample if need be, or else store the answers of a filled-in sheet. Then report."""
    asked = {"grouped_by": sample.by, "bin": sample.bin, "sample_size": sample.uses}
    with _reading(database, corpus) as (texts, lexicon):
        lemma = auditing.lemma_of(texts, lexicon, word)
        existing = audited.find(texts, lexicon, lemma)
        drawn, answers = None, []
        if sample.redraw or existing is None or _is_to_be_replaced(existing, asked):
            if sheet is not None:
                raise InputError(f"{sheet} exists. Name a new sheet, or pass --overwrite.")
            random = auditing.generator(texts.session, sample.seed)
            drawn = auditing.draw(texts, lexicon, lemma, sample.by, sample.bin, sample.uses, random)
        elif sheet is not None:
            answers = _answers_in(sheet, existing)
    if drawn is not None:
        with database.write() as session:
            auditing.store(session, drawn)
    if answers:
        store_corrections(database, corpus, answers)

    with _reading(database, corpus) as (texts, lexicon):
        stored = audited.find(texts, lexicon, lemma)
        if stored is None:
            raise InputError(f"The audit of '{lemma}' was removed meanwhile. Repeat the command.")
        return auditing.report(stored)


def read_audit(word: str, *, db: Address = None, corpus: str | None = None) -> Audit | None:
    """Report on a word's audit as `audit` does, but never draw a sample.

    Args:
        word: The word, in any of its forms.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        The `Audit`, or None if the word has none.

    Example:
        >>> is_audited = wsdengine.read_audit("bank") is not None
    """
    with _reading(db, corpus) as (texts, lexicon):
        stored = audited.find(texts, lexicon, auditing.lemma_of(texts, lexicon, word))
        return auditing.report(stored) if stored else None


@contextmanager
def _reading(db: Address | Database, corpus: str | None) -> Iterator[tuple[SelectedTexts, Lexicon]]:
    with stored_run(db, corpus, None) as stored:
        yield select(stored.session, stored.corpus), stored.lexicon


def _is_to_be_replaced(existing: Audited, asked: Mapping[str, object]) -> bool:
    """Whether another sample is asked for. One that has answers is not given up unasked."""
    if all(value in (None, getattr(existing.row, name)) for name, value in asked.items()):
        return False
    if any(use.answer is not None for use in auditing.sampled_uses(existing)):
        raise InputError(
            f"'{existing.row.lemma}' has an audit with answers, drawn with another --by, --bin or "
            "--uses. Leave those out to see it, or pass --redraw for a new one."
        )
    return True


def _answers_in(path: PathLike, existing: Audited) -> list[Answer]:
    """Any other table would otherwise be stored as corrections."""
    sampled = {(use.document, use.start_char) for use in auditing.sampled_uses(existing)}
    answers = sheets.read(path)
    for answer in answers:
        if (answer.document, answer.start_char) not in sampled:
            raise InputError(
                f"{answer.place} is not in the audit of '{existing.row.lemma}'. If its document "
                "has changed, delete the row. For a new sheet, name a new file."
            )
    return answers
