"""Uses per million words, in each group of documents."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.inventory import inventory_of
from wsdengine.results.selecting import speakers
from wsdengine.results.selecting.metadata import FieldValues
from wsdengine.results.selecting.selection import Other
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import audited, chance
from wsdengine.results.statistics.correcting import Estimate
from wsdengine.results.statistics.measures import MILLION
from wsdengine.results.statistics.tally import Tally
from wsdengine.results.statistics.units import ItemColumns, best_first

_MOST_ROWS = 1_000_000

Groups = dict[str | None, np.ndarray]
"""Each group's texts, as positions in the whole corpus. None holds those without a value."""


@dataclass(frozen=True)
class _InGroup:
    group: str | None


@dataclass(frozen=True)
class TrendRow(ItemColumns, _InGroup):
    """How often one group of documents uses one item."""

    uses: int
    per_million: float
    low: float
    """With `high`, the 95% interval of `per_million`."""
    high: float
    documents: int
    """How many of the group's documents use it."""
    group_words: int
    group_documents: int
    meaning: str | None
    other: Other | None
    corrected_per_million: float | None = None
    """The rate corrected for the tagger's errors, if the word has an audit with answers."""
    corrected_low: float | None = None
    """With `corrected_high`, a 95% interval that allows for those errors too."""
    corrected_high: float | None = None
    answers: int | None = None
    """How many of the audit's answers are in the group."""


class _Corrected(NamedTuple):
    """One item's true uses, with a value for each group."""

    uses: Estimate
    answers: np.ndarray


def group_texts(texts: SelectedTexts, field: str | None, bin: int | str | None = None) -> Groups:
    if field is None:
        if bin is not None:
            raise InputError("--bin merges the values of a field. Name the field with --by.")
        return {None: np.flatnonzero(texts.mask)}
    session, corpus_ids = texts.session, [texts.corpus.id]
    if texts.shares and speakers.is_speaker_field(session, corpus_ids, field):
        members = speakers.field_values(session, texts.shares.speakers).groups(bin)
        keys = np.arange(len(texts.mask))
    else:
        members = FieldValues(session, corpus_ids, field).groups(bin)
        keys = texts.whole.text_ids
    group_of = {key: name for name, some in members.items() for key in some.tolist()}
    positions: dict[str | None, list[int]] = {name: [] for name in [*members, None]}
    for position in np.flatnonzero(texts.mask).tolist():
        positions[group_of.get(keys.item(position))].append(position)
    return {name: np.array(listed) for name, listed in positions.items() if listed}


def trend(
    lexicon: Lexicon, texts: SelectedTexts, counted: Tally, groups: Groups, limit: int | None
) -> list[TrendRow]:
    """Make a row for each group and each item, even where the count is zero.

    `counted` is of the whole corpus, which shows how words cluster where a group is too small to.
    """
    whole = texts.whole
    totals = texts.mask.astype(np.int64) @ counted.uses
    corrected = _corrected_uses(lexicon, texts, counted, groups)
    for item_id, true in corrected.items():
        # An audit can find a sense that the tagger seldom or never chose.
        totals[item_id] = max(totals[item_id], math.ceil(true.uses.value.sum()))
    is_used = totals > 0
    commonest = best_first(totals, np.flatnonzero(is_used & ~counted.is_other), limit)
    item_ids = np.concatenate([commonest, np.flatnonzero(is_used & counted.is_other)])
    if not len(item_ids):
        return []
    if len(item_ids) * len(groups) > _MOST_ROWS:
        raise InputError(
            f"That is {len(item_ids):,} things in each of {len(groups):,} groups. Keep the "
            "commonest with --limit, or merge groups with --bin."
        )
    by_item = counted.uses[:, item_ids]
    spread = chance.spread(by_item, whole.text_words, list(groups.values()))
    in_corpus = chance.spread(by_item, whole.text_words, [np.arange(len(whole.text_ids))])
    inflation = chance.inflation(spread, in_corpus)
    low, high = chance.rate_interval(spread.uses, spread.words, inflation)
    rates = spread.uses * MILLION / np.maximum(spread.words, 1)

    items = counted.describe(item_ids.tolist())
    rows = [
        TrendRow(
            **vars(item),
            group=group,
            uses=spread.uses.item(row, column),
            per_million=rates.item(row, column),
            low=low.item(row, column) * MILLION,
            high=high.item(row, column) * MILLION,
            documents=spread.documents.item(row, column),
            group_words=spread.words.item(row),
            group_documents=spread.group_documents.item(row),
        )
        for row, group in enumerate(groups)
        for column, item in enumerate(items)
    ]
    for column, item_id in enumerate(item_ids.tolist()):
        if item_id in corrected:
            true = corrected[item_id]
            rate = _corrected_rate(true.uses, spread.words[:, 0], inflation[:, column])
            for row, position in enumerate(range(column, len(rows), len(items))):
                rows[position] = replace(
                    rows[position],
                    corrected_per_million=rate.value.item(row) * MILLION,
                    corrected_low=rate.low.item(row) * MILLION,
                    corrected_high=rate.high.item(row) * MILLION,
                    answers=true.answers.item(row),
                )
    return rows


def _corrected_uses(
    lexicon: Lexicon, texts: SelectedTexts, counted: Tally, groups: Groups
) -> dict[int, _Corrected]:
    """Estimate the true uses of an audited word's senses or meanings, and of it with no sense."""
    if counted.unit is None or counted.unit.item_of_sense is None:
        return {}
    item_of_sense, members = counted.unit.item_of_sense, list(groups.values())
    current_ids = inventory_of(lexicon).sense
    is_asked = np.any([item_of_sense > 0, *counted.without_sense.values()], axis=0)
    corrected: dict[int, _Corrected] = {}
    for audit in audited.answered(texts, lexicon, is_asked):
        true = audit.corrected(item_of_sense, members)
        corrected |= {item: _of_item(true, item) for item in true.items.tolist() if item > 0}
        for item, senses in counted.without_sense.items():
            # A word such as "arms" stands for two lemmas, and the audit is of only one.
            if set(current_ids[senses].tolist()) == set(audit.sense_ids.values()):
                corrected[item] = _of_item(true, 0)
    return corrected


def _of_item(true: audited.Corrected, item: int) -> _Corrected:
    column = np.searchsorted(true.items, item)
    return _Corrected(Estimate._make(part[:, column] for part in true.uses), true.answers)


def _corrected_rate(uses: Estimate, words: np.ndarray, inflation: np.ndarray) -> Estimate:
    """Make a rate whose interval allows for the audit and for chance among documents.

    The two are independent, so their margins add as squares.
    """
    rate, low, high = (part / np.maximum(words, 1) for part in uses)
    low_by_chance, high_by_chance = chance.rate_interval(uses.value, words, inflation)
    return Estimate(
        rate,
        np.maximum(rate - np.hypot(rate - low, rate - low_by_chance), 0),
        rate + np.hypot(high - rate, high_by_chance - rate),
    )
