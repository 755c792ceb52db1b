"""What goes with a word or a sense, which is called the node."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from wsdengine.results.finding import neighbours
from wsdengine.results.finding.spans import Spans
from wsdengine.results.finding.written import Spellings
from wsdengine.results.selecting.selection import Other
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts, measures
from wsdengine.results.statistics.units import Item, ItemColumns, Unit, best_first, written_item


class Measure(StrEnum):
    LOG_DICE = "log-dice"
    MUTUAL_INFORMATION = "mi"


# Mutual information puts first whatever is used only once, and happens to stand near the node.
_DEFAULT_MIN_USES = {Measure.LOG_DICE: 1, Measure.MUTUAL_INFORMATION: 3}
_TO_THE_END = 100
"""More than any two scores of logDice can differ by."""


@dataclass(frozen=True)
class Collocate(ItemColumns):
    """One item that is used near the node."""

    together: int
    """Its uses near the node. One that is near two uses of the node counts once."""
    uses: int
    """All of its uses in the selected documents."""
    log_dice: float
    mutual_information: float
    meaning: str | None
    other: Other | None


class _Company(NamedTuple):
    """How often each item is used near the node, and in all."""

    together: np.ndarray
    uses: np.ndarray
    usual_share: float
    """The share of all the other words that stand near the node."""
    describe: Callable[[list[int]], list[Item]]


def _senses_near(texts: SelectedTexts, nodes: Spans, window: int | None, unit: Unit) -> _Company:
    size = unit.membership.shape[0]
    totals = counts.totals(texts.session, texts, size)
    near = neighbours.rows_near(texts, nodes, window).sense
    return _Company(
        together=np.bincount(near, minlength=size) @ unit.membership,
        uses=totals @ unit.membership,
        usual_share=len(near) / max(int(totals.sum()) - len(nodes.start), len(near), 1),
        describe=partial(unit.describe, texts.session),
    )


def _written_words_near(texts: SelectedTexts, nodes: Spans, window: int | None) -> _Company:
    spellings = Spellings()
    totals = spellings.by_document(texts).sum(axis=0)
    _, near = neighbours.written_near(texts, nodes, window, spellings)
    words = spellings.words()
    return _Company(
        together=np.bincount(near, minlength=len(words)),
        uses=totals,
        usual_share=len(near) / max(int(totals.sum()) - len(nodes.start), len(near), 1),
        describe=lambda numbers: [written_item(words[number]) for number in numbers],
    )


def collocates(
    texts: SelectedTexts,
    nodes: Spans,
    unit: Unit | None,
    *,
    window: int | None,
    measure: Measure,
    min_uses: int | None,
    limit: int | None,
) -> list[Collocate]:
    """Rank what stands near the nodes. With no `unit`, written words are counted."""
    node_uses = len(nodes.start)
    if not node_uses:
        return []
    if unit is None:
        company = _written_words_near(texts, nodes, window)
    else:
        company = _senses_near(texts, nodes, window, unit)
    fewest = _DEFAULT_MIN_USES[measure] if min_uses is None else max(min_uses, 1)
    item_ids = np.flatnonzero(company.together >= fewest)
    together, uses = company.together[item_ids], company.uses[item_ids]
    dice = measures.log_dice(together, node_uses, uses)
    information = measures.mutual_information(together, node_uses, uses, texts.words)
    scores = information
    if measure is Measure.LOG_DICE:
        # Beside a very common node, logDice is little more than the collocate's frequency.
        is_by_chance = measures.is_near_by_chance(together, uses, company.usual_share)
        scores = dice - _TO_THE_END * is_by_chance
    best = best_first(scores, np.arange(len(item_ids)), limit)
    return [
        Collocate(
            **vars(item),
            together=int(together[position]),
            uses=int(uses[position]),
            log_dice=float(dice[position]),
            mutual_information=float(information[position]),
        )
        for position, item in zip(best, company.describe(item_ids[best].tolist()), strict=True)
    ]
