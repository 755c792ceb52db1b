"""Uses per million words, in each group of documents."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.results.selecting.metadata import FieldValues
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts, measures
from wsdengine.results.statistics.measures import MILLION
from wsdengine.results.statistics.units import Item, Unit, best_first

_MOST_ROWS = 1_000_000

Groups = dict[str | None, np.ndarray]
"""Each group's texts, as positions among the selected ones. None holds those without a value."""


@dataclass(frozen=True)
class _InGroup:
    group: str | None


@dataclass(frozen=True)
class TrendRow(Item, _InGroup):
    uses: int
    per_million: float
    low: float
    """With `high`, the 95% interval of `per_million`."""
    high: float
    documents: int
    """How many of the group's documents use it."""
    group_words: int
    group_documents: int


def group_texts(
    session: Session, texts: SelectedTexts, field: str | None, bin: int | str | None = None
) -> Groups:
    if field is None:
        if bin is not None:
            raise InputError("--bin merges the values of a field. Name the field with --by.")
        return {None: np.arange(len(texts.text_ids))}
    groups: Groups = {}
    has_no_value = np.ones(len(texts.text_ids), bool)
    position_of = {text_id: position for position, text_id in enumerate(texts.text_ids.tolist())}
    for name, text_ids in FieldValues(session, [texts.corpus.id], field).groups(bin).items():
        positions = [position_of[text] for text in text_ids.tolist() if text in position_of]
        if positions:
            groups[name] = np.array(positions)
            has_no_value[positions] = False
    if has_no_value.any():
        groups[None] = np.flatnonzero(has_no_value)
    return groups


def trend(
    session: Session,
    texts: SelectedTexts,
    senses: np.ndarray,
    unit: Unit,
    groups: Groups,
    limit: int | None,
) -> list[TrendRow]:
    """Every group gets a row for each item, so that a zero is shown and not left out."""
    by_item = counts.by_document(session, texts, senses) @ unit.membership
    totals = by_item.sum(axis=0)
    item_ids = best_first(totals, np.flatnonzero(totals), limit)
    if not len(item_ids):
        return []
    if len(item_ids) * len(groups) > _MOST_ROWS:
        raise InputError(
            f"That is {len(item_ids):,} things in each of {len(groups):,} groups. Keep the "
            "commonest with --limit, or merge groups with --bin."
        )
    by_item = by_item[:, item_ids]

    sizes = [len(positions) for positions in groups.values()]
    members = np.concatenate(list(groups.values()))
    grouping = csr_array(
        (np.ones(len(members), np.int64), members, np.cumsum([0, *sizes])),
        shape=(len(groups), len(texts.text_ids)),
    )
    uses = (grouping @ by_item).toarray()
    documents = (grouping @ (by_item > 0)).toarray()
    words = grouping @ texts.text_words
    low, high = measures.wilson_interval(uses, words[:, None])

    items = unit.describe(session, item_ids.tolist())
    return [
        TrendRow(
            **vars(item),
            group=group,
            uses=int(uses[row, column]),
            per_million=float(uses[row, column] * MILLION / words[row]),
            low=float(low[row, column] * MILLION),
            high=float(high[row, column] * MILLION),
            documents=int(documents[row, column]),
            group_words=int(words[row]),
            group_documents=sizes[row],
        )
        for row, group in enumerate(groups)
        for column, item in enumerate(items)
    ]
