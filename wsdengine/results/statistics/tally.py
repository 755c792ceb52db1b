"""Count what a `Selection` asks for in every document, under the items of a unit."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.finding.spans import Spans
from wsdengine.results.finding.uses import Search, all_spans, code_of, searches
from wsdengine.results.finding.written import Spellings
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts, units
from wsdengine.results.statistics.units import CountBy, Item, Unit, unit_for

logger = logging.getLogger(__name__)


class Tally(NamedTuple):
    uses: csr_array
    """Documents by items. The documents of one corpus follow those of the other."""
    describe: Callable[[list[int]], list[Item]]
    """Says what some of the columns stand for."""
    is_other: np.ndarray
    """Which columns count the uses of a word that have none of its senses."""
    unit: Unit | None
    """The first columns are its items. It is None when written words are counted."""
    without_sense: dict[int, np.ndarray]
    """Each column that counts a word's uses with no sense, with a mask of that word's senses."""


def tally(
    lexicon: Lexicon,
    corpora: Sequence[SelectedTexts],
    selection: Selection,
    count_by: CountBy | None,
) -> Tally:
    """With no `count_by`, senses are counted, and a word that the lexicon lacks is one item."""
    session = corpora[0].session
    wanted = searches(session, lexicon, selection)
    if units.is_written_word(count_by):
        is_everything = not (selection.names_something or selection.pos or selection.min_confidence)
        return _of_written_words(corpora, None if is_everything else wanted)
    senses = wanted[0].wanted_senses
    own_senses = [search.own_senses for search in wanted if search.own_senses is not None]
    if len(own_senses) == len(wanted) or not count_by:
        senses = senses & np.any(own_senses, axis=0)
    unit = unit_for(session, lexicon, count_by or "sense", senses)
    if selection.word:
        by_sense, extra = _of_words(corpora, wanted, splits_unknown_words=bool(count_by))
    else:
        matrices = [counts.by_document(session, texts, senses) for texts in corpora]
        by_sense, extra = sparse.vstack(matrices, "csr"), {}
    extra_items, first_extra = list(extra), unit.membership.shape[1]

    def describe(columns: list[int]) -> list[Item]:
        of_unit = iter(unit.describe(session, [item for item in columns if item < first_extra]))
        return [
            next(of_unit) if column < first_extra else extra_items[column - first_extra]
            for column in columns
        ]

    uses = by_sense @ unit.membership
    if extra:
        uses = sparse.hstack([uses, csr_array(np.stack(list(extra.values()), 1))], "csr")
    is_other = np.zeros(uses.shape[1], bool)
    is_other[first_extra:] = [item.other is not None for item in extra_items]
    without_sense = {
        first_extra + extra_items.index(units.other_item(str(search.word), Other.NONE)): own
        for search in wanted
        if (own := search.own_senses) is not None
        and search.phrases
        and Other.NONE in search.wanted_others
    }
    return Tally(uses, describe, is_other, unit, without_sense)


def _of_words(
    corpora: Sequence[SelectedTexts], wanted: list[Search], splits_unknown_words: bool
) -> tuple[csr_array, dict[Item, np.ndarray]]:
    """Documents by senses, and the documents' counts for each item that is not a sense."""
    matrices = []
    extra: dict[Item, list[np.ndarray]] = {}
    found: Counter[str] = Counter()
    for texts in corpora:
        # Two words can find the same use, which must count once.
        sense_at: dict[int, int] = {}
        for search in wanted:
            word = str(search.word)
            if search.own_senses is None and not splits_unknown_words:
                per_text = _per_text(texts, search.spans(texts))
                extra.setdefault(units.written_item(word), []).append(per_text)
                found[word] += per_text.sum()
                continue
            uses = search.uses(texts)
            found[word] += len(uses.start)
            for other in Other:
                per_text = _per_text(texts, uses.take(uses.sense == code_of(other)).spans)
                extra.setdefault(units.other_item(word, other), []).append(per_text)
            with_sense = uses.take(uses.sense > 0)
            sense_at.update(zip(with_sense.start.tolist(), with_sense.sense.tolist(), strict=True))
        rows = texts.positions_at(np.fromiter(sense_at, np.int64))
        cells = rows, np.fromiter(sense_at.values(), np.int64)
        shape = len(texts.text_ids), len(wanted[0].wanted_senses)
        matrices.append(csr_array((np.ones(len(rows), np.int64), cells), shape=shape))
    if len(found) > 1:
        # A word without uses has no row, which is easy to miss among the others' rows.
        for word in (word for word, uses in found.items() if not uses):
            logger.warning("No uses of '%s' were found.", word)
    joined = {item: np.concatenate(parts) for item, parts in extra.items()}
    return sparse.vstack(matrices, "csr"), joined


def _per_text(texts: SelectedTexts, spans: Spans) -> np.ndarray:
    return np.bincount(texts.positions_at(spans.start), minlength=len(texts.text_ids))


def _of_written_words(corpora: Sequence[SelectedTexts], wanted: list[Search] | None) -> Tally:
    spellings = Spellings()
    matrices = [
        spellings.by_document(texts, all_spans(texts, wanted) if wanted else None)
        for texts in corpora
    ]
    for matrix in matrices:
        matrix.resize((matrix.shape[0], len(spellings)))
    words = spellings.words()

    def describe(columns: list[int]) -> list[Item]:
        return [units.written_item(words[column]) for column in columns]

    return Tally(sparse.vstack(matrices, "csr"), describe, np.zeros(len(words), bool), None, {})
