"""List the rows to which learning gave another sense."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.feedback.naming import NONE
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.results.contexts import contexts
from wsdengine.results.paging import Page
from wsdengine.results.stored import Stored
from wsdengine.text.english.morphology import lemma_form

_CONTEXT_WIDTH = 50


@dataclass(frozen=True)
class Change:
    """A use whose sense `learn` changed. A key is "none" where the word had or has no sense."""

    document: str
    start_char: int
    left: str
    word: str
    right: str
    lemma: str
    old_sense_key: str
    old_synset: str | None
    old_definition: str | None
    new_sense_key: str
    new_synset: str | None
    new_definition: str | None


@dataclass(frozen=True)
class Shift:
    """How many rows of a word went from one sense to another. A sense is named, or is "none"."""

    lemma: str
    old_sense: str
    new_sense: str
    rows: int


class _Row(NamedTuple):
    document: str
    text_id: int
    start_char: int
    end_char: int
    old_id: int | None
    new_id: int | None


class ChangedRows:
    """The rows that differ between two runs, apart from those that somebody has settled."""

    def __init__(
        self, session: Session, lexicon: Lexicon, corpus_id: int, run_id: int, earlier_id: int
    ) -> None:
        self._session = session
        self._rows = session.rows_as(
            _Row, "feedback/changed_rows", corpus=corpus_id, run=run_id, earlier=earlier_id
        )
        sense_ids = {sense_id for row in self._rows for sense_id in (row.old_id, row.new_id)}
        self._senses = lexicon.details(filter(None, sense_ids))

    @classmethod
    def of_last_learning(cls, stored: Stored) -> "ChangedRows":
        run = stored.run
        if run.learned_from is None:
            raise InputError(
                f"There is no earlier run to compare run {run.id} with: `learn` did not make it, "
                "or the run before it was dropped."
            )
        return cls(stored.session, stored.lexicon, stored.corpus.id, run.id, run.learned_from)

    def shifts(self) -> list[Shift]:
        """The largest comes first."""
        counts = Counter(
            (self._lemma(row), _name(self._sense(row.old_id)), _name(self._sense(row.new_id)))
            for row in self._rows
        )
        shifts = [
            Shift(lemma, old, new, rows) for (lemma, old, new), rows in sorted(counts.items())
        ]
        return sorted(shifts, key=lambda shift: -shift.rows)

    def page(self, lemma: str | None, window: slice) -> Page[Change]:
        """Each word's rows are together, in reading order."""
        rows = [row for row in self._rows if not lemma or self._lemma(row) == lemma_form(lemma)]
        rows.sort(key=lambda row: (self._lemma(row), row.text_id, row.start_char))
        shown = rows[window]
        changes = []
        for row, context in zip(shown, contexts(self._session, shown, _CONTEXT_WIDTH), strict=True):
            old, new = self._sense(row.old_id), self._sense(row.new_id)
            change = Change(
                document=row.document,
                start_char=row.start_char,
                left=context.left,
                word=context.word,
                right=context.right,
                lemma=self._lemma(row),
                old_sense_key=old.sense_key if old else NONE,
                old_synset=old.synset if old else None,
                old_definition=old.definition if old else None,
                new_sense_key=new.sense_key if new else NONE,
                new_synset=new.synset if new else None,
                new_definition=new.definition if new else None,
            )
            changes.append(change)
        return Page(changes, len(rows))

    def _sense(self, sense_id: int | None) -> SenseDetails | None:
        return self._senses[sense_id] if sense_id else None

    def _lemma(self, row: _Row) -> str:
        return self._senses[row.old_id or row.new_id or 0].lemma


def _name(sense: SenseDetails | None) -> str:
    return (sense.synset or sense.sense_key) if sense else NONE
