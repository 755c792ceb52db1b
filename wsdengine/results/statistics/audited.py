"""Read a word's audit, and correct its counts for the tagger's errors.

An audit keeps every use of the word with the sense that it had when the sample was drawn. The
estimates rest on those senses, so no later run or lesson can bias them.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.corpus.word_index import text_of
from wsdengine.db import tables
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.finding.uses import Uses, searches
from wsdengine.results.inventory import inventory_of
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import correcting
from wsdengine.results.statistics.correcting import UNANSWERED, Estimate, Sample

logger = logging.getLogger(__name__)

OUTGROWN_BY = 0.05
"""The share of a word's uses that may be newer than its audit before users are told."""


class AuditRow(NamedTuple):
    id: int
    corpus_id: int
    lemma: str
    grouped_by: str | None
    bin: str | None
    sample_size: int
    run_id: int


class Corrected(NamedTuple):
    """A word's true uses, in some groups of documents."""

    items: np.ndarray
    """What the columns of `uses` count. Item 0 is the uses that none of the senses fits."""
    uses: Estimate
    answers: np.ndarray
    """How many answers each group has."""


def senses_of_lemma(texts: SelectedTexts, lexicon: Lexicon, lemma: str) -> dict[str, int]:
    """The id of each of a lemma's senses, by key."""
    senses, entries = tables.senses.c, tables.entries.c
    query = sa.select(senses.key, senses.id).where(
        senses.entry_id == entries.id, entries.lemma == lemma, entries.lexicon_id == lexicon.id
    )
    # A retired sense comes before the one that now has its key.
    return dict(texts.session.rows(query.order_by(senses.id)))


def uses_to_audit(texts: SelectedTexts, lexicon: Lexicon, lemma: str) -> Uses:
    """A lemma's uses with its senses, and those with no sense, which get 0."""
    (search,) = searches(texts.session, lexicon, Selection.of(lemma))
    inventory = inventory_of(lexicon)
    own = np.isin(inventory.sense, list(senses_of_lemma(texts, lexicon, lemma).values()))
    uses = replace(search, own_senses=own, wanted_others=frozenset([Other.NONE])).uses(texts)
    return uses._replace(sense=inventory.sense[np.maximum(uses.sense, 0)])


@dataclass(frozen=True)
class Audited:
    """One audit, as it stands against the texts that its corpus now shows."""

    row: AuditRow
    whole: SelectedTexts
    lexicon: Lexicon

    @cached_property
    def sense_ids(self) -> dict[str, int]:
        return senses_of_lemma(self.whole, self.lexicon, self.row.lemma)

    @cached_property
    def _uses(self) -> tuple[np.ndarray, Sample]:
        """Each use's text, and the uses as a sample of sense ids. New uses are stratum 0."""
        text_ids, strata, chosen, answers, turns = self.whole.session.columns(
            "statistics/audited_uses", audit=self.row.id
        )
        now = uses_to_audit(self.whole, self.lexicon, self.row.lemma)
        new = now.take(~np.isin(text_of(now.start), text_ids))
        ids = self.sense_ids
        answered = [UNANSWERED if key is None else ids.get(key, 0) for key in answers]
        answer = np.array(answered + [UNANSWERED] * len(new.sense), np.int64)
        stratum = np.array(list(strata) + [0] * len(new.sense), np.int64)
        turn = np.array(list(turns) + [-1] * len(new.sense), np.int64)
        sample = Sample(
            chosen=np.array([ids.get(key, 0) for key in chosen] + new.sense.tolist(), np.int64),
            answer=answer,
            stratum=stratum,
            is_skipped=correcting.skipped(stratum, turn, answer != UNANSWERED),
        )
        return np.array(list(text_ids) + text_of(new.start).tolist(), np.int64), sample

    @property
    def uses(self) -> int:
        return len(self._uses[0])

    @property
    def new_uses(self) -> int:
        """Those in documents that were added or edited after the sample was drawn."""
        return int(np.count_nonzero(self._uses[1].stratum == 0))

    @property
    def skipped(self) -> int:
        return int(np.count_nonzero(self._uses[1].is_skipped))

    @property
    def is_outgrown(self) -> bool:
        return self.new_uses > OUTGROWN_BY * self.uses

    def sample(self, item_of_sense: np.ndarray) -> tuple[np.ndarray, Sample]:
        """The items that occur, 0 among them, and the sample with their positions for senses."""
        by_sense = self._uses[1]
        is_answered = by_sense.answer != UNANSWERED
        chosen, answer = item_of_sense[by_sense.chosen], item_of_sense[by_sense.answer]
        items = np.unique(np.concatenate([[0], item_of_sense[list(self.sense_ids.values())]]))
        answer = np.where(is_answered, np.searchsorted(items, answer), UNANSWERED)
        return items, by_sense._replace(chosen=np.searchsorted(items, chosen), answer=answer)

    def corrected(self, item_of_sense: np.ndarray, groups: Sequence[np.ndarray]) -> Corrected:
        """Each group lists its texts, as positions in the whole corpus."""
        group_of_text = np.full(len(self.whole.text_ids), -1)
        for number, positions in enumerate(groups):
            group_of_text[positions] = number
        group = group_of_text[self.whole.positions(self._uses[0])]
        items, sample = self.sample(item_of_sense)
        answered_groups = group[(sample.answer != UNANSWERED) & (group >= 0)]
        return Corrected(
            items,
            correcting.true_uses(sample, group, len(groups), len(items)),
            np.bincount(answered_groups, minlength=len(groups)),
        )


def find(texts: SelectedTexts, lexicon: Lexicon, lemma: str) -> Audited | None:
    query = tables.audits.select().filter_by(corpus_id=texts.corpus.id, lemma=lemma)
    row = texts.session.row_as(AuditRow, query)
    return None if row is None else Audited(row, texts.whole, lexicon)


def answered(texts: SelectedTexts, lexicon: Lexicon, senses: np.ndarray) -> list[Audited]:
    """The audits that can correct the counts of some of the senses of a mask."""
    if texts.least_confidence is not None:
        return []  # The truth does not depend on the tagger's confidence.
    if texts.shares is not None:
        return []  # An audit records the text of each use, and not its speaker.
    audits = []
    for row in texts.session.rows_as(
        AuditRow, "statistics/answered_audits", corpus=texts.corpus.id
    ):
        audit = Audited(row, texts.whole, lexicon)
        if senses[list(audit.sense_ids.values())].any():
            audits.append(audit)
            if audit.is_outgrown:
                logger.warning(outgrown_message(row.lemma, audit.new_uses, audit.uses))
            if audit.skipped:
                logger.warning(skipped_message(row.lemma, audit.skipped))
            for model in texts.session.values("statistics/audit_models", audit=row.id):
                logger.warning(
                    "The audit of '%s' has answers by %s, which the intervals take as true.",
                    row.lemma,
                    model,
                )
    return audits


def skipped_message(lemma: str, skipped: int) -> str:
    return (
        f"Questions that were skipped in the audit of '{lemma}': {skipped:,}. They could have any "
        f"answer, which widens the intervals. To answer them: wsdengine audit '{lemma}' FILE"
    )


def outgrown_message(lemma: str, new_uses: int, uses: int) -> str:
    return (
        f"New documents have outgrown the audit of '{lemma}': {new_uses:,} of its {uses:,} uses "
        f"are unchecked, which widens the intervals. Run: wsdengine audit '{lemma}' FILE --redraw"
    )
