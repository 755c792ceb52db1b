"""The features that change how a word is counted: audits, and a user's own meanings."""

from collections.abc import Iterator
from itertools import count

import wsdengine
from benchmarks.features.feature import Feature, Subject


def features(subject: Subject) -> Iterator[Feature]:
    yield _regroup(subject)
    yield from _audit(subject)


def _regroup(subject: Subject) -> Feature:
    table = subject.folder / "meanings.csv"
    numbers = count()

    def write_new_groups() -> None:
        """A table that changed no group would leave nothing to score again."""
        second_sense = 2 + next(numbers) % 2
        table.write_text(f"meaning,sense\nours,life.n.01\nours,life.n.0{second_sense}\n")

    return Feature(
        "meanings load",
        command=subject.command(f"meanings load '{table}'"),
        call=subject.call(wsdengine.load_meanings, table),
        prepare=write_new_groups,
    )


def _audit(subject: Subject) -> Iterator[Feature]:
    sheet = subject.folder / "audit.csv"
    yield Feature(
        "audit: draw a sample",
        command=subject.command(f"audit world '{sheet}' --by half --redraw --overwrite"),
        call=subject.call(wsdengine.audit, "world", sheet, by="half", redraw=True, overwrite=True),
    )
    drawn = wsdengine.read_audit("world", db=subject.db, corpus=subject.corpus)
    answers = [question.answer(1) for question in drawn.questions]
    subject.call(wsdengine.correct, answers)()
    yield Feature(
        "audit: report",
        command=subject.command("audit world"),
        call=subject.call(wsdengine.audit, "world"),
        request=subject.request("api/audit?word=world"),
    )
    yield Feature(
        "trend, corrected by an audit",
        command=subject.command("trend world --by half"),
        call=subject.call(wsdengine.trend, "world", by="half"),
        request=subject.request("api/trend?word=world&by=half"),
    )
    # Otherwise the timing of `learn` would include these answers.
    undoing = [wsdengine.Correction(one.document, one.start_char, "undo") for one in answers]
    subject.call(wsdengine.correct, undoing)()
