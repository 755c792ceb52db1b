"""What goes with a word or a sense, which is called the node."""

import json
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from typing import NamedTuple

import numpy as np

from wsdengine.db import arrays
from wsdengine.db.database import Session
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts, measures
from wsdengine.results.statistics.units import Item, Unit, best_first


class Measure(StrEnum):
    LOG_DICE = "log-dice"
    MUTUAL_INFORMATION = "mi"


# Mutual information puts first whatever is used only once, and happens to stand near the node.
_DEFAULT_MIN_USES = {Measure.LOG_DICE: 1, Measure.MUTUAL_INFORMATION: 3}
_TO_THE_END = 100
"""More than any two scores of logDice can differ by."""


@dataclass(frozen=True)
class Collocate(Item):
    together: int
    """Its uses near the node. One that is near two uses of the node counts once."""
    uses: int
    """All of its uses in the selected documents."""
    log_dice: float
    mutual_information: float


class _Words(NamedTuple):
    """The words with a sense in some sentences, in reading order."""

    sentence: np.ndarray
    sense: np.ndarray
    confidence: np.ndarray


def collocates(
    session: Session,
    texts: SelectedTexts,
    node: np.ndarray,
    unit: Unit,
    *,
    window: int | None,
    measure: Measure,
    min_uses: int | None,
    limit: int | None,
) -> list[Collocate]:
    """`node` is a mask of senses. With no `window`, all of a sentence is near."""
    totals = counts.totals(session, texts, len(node))
    node_uses = int(totals[node].sum())
    if not node_uses:
        return []
    words = _sentences_with(session, texts, np.flatnonzero(node & (totals > 0)).tolist())
    is_sure = words.confidence >= (texts.least_confidence or -1)
    is_near = _near(words.sentence, node[words.sense] & is_sure, window)
    neighbours = words.sense[is_near & is_sure & ~node[words.sense]]

    together = np.bincount(neighbours, minlength=len(node)) @ unit.membership
    uses = totals @ unit.membership
    fewest = _DEFAULT_MIN_USES[measure] if min_uses is None else max(min_uses, 1)
    item_ids = np.flatnonzero(together >= fewest)
    together, uses = together[item_ids], uses[item_ids]
    dice = measures.log_dice(together, node_uses, uses)
    information = measures.mutual_information(together, node_uses, uses, texts.words)
    scores = information
    if measure is Measure.LOG_DICE:
        # Beside a very common node, logDice is little more than the collocate's frequency.
        usual_share = len(neighbours) / max(int(totals.sum()) - node_uses, 1)
        is_by_chance = measures.is_near_by_chance(together, uses, usual_share)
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
        for position, item in zip(
            best, unit.describe(session, item_ids[best].tolist()), strict=True
        )
    ]


def _sentences_with(session: Session, texts: SelectedTexts, sense_ids: list[int]) -> _Words:
    bag_texts, bags = session.columns(
        "statistics/sentence_bags",
        senses=json.dumps(sense_ids),
        corpus=texts.corpus.id,
        run=texts.run.id,
    )
    values, sizes = arrays.unpack(list(compress(bags, texts.has(np.array(bag_texts)))))
    start, sense, confidence = values.reshape(-1, 3).T
    sentence = np.repeat(np.arange(len(sizes)), sizes // 3)
    order = np.lexsort((start, sentence))
    return _Words(sentence[order], sense[order], confidence[order])


def _near(sentence: np.ndarray, is_node: np.ndarray, window: int | None) -> np.ndarray:
    """For each word, whether its sentence has a node within `window` words of it."""
    first = np.searchsorted(sentence, sentence, "left")
    stop = np.searchsorted(sentence, sentence, "right")
    if window is not None:
        position = np.arange(len(sentence))
        reach = min(window, len(sentence))
        first = np.maximum(first, position - reach)
        stop = np.minimum(stop, position + reach + 1)
    nodes_before = np.concatenate([[0], np.cumsum(is_node)])
    is_near: np.ndarray = nodes_before[stop] > nodes_before[first]
    return is_near
