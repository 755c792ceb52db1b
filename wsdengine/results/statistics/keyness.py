"""What is typical of some documents, against others."""

from dataclasses import dataclass

import numpy as np

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import chance, measures
from wsdengine.results.statistics.measures import MILLION
from wsdengine.results.statistics.tally import tally
from wsdengine.results.statistics.units import CountBy, ItemColumns, best_first

FALSE_DISCOVERIES = 0.05
"""At most this share of the differences that are called real is expected to be chance."""


@dataclass(frozen=True)
class KeynessRow(ItemColumns):
    """How often some documents use one item, beside the other side."""

    uses: int
    other_uses: int
    per_million: float
    other_per_million: float
    log_likelihood: float
    """The evidence for a difference, if words were independent. It is never negative."""
    log_ratio: float
    """How large the difference is. It is negative for what the other side uses more."""
    p_value: float
    """From a test over documents, for this item alone."""
    documents: int
    """How many of the documents use it."""
    other_documents: int
    q_value: float
    """`p_value`, allowing for the number of items that were tested."""
    meaning: str | None
    other: Other | None

    @property
    def is_real(self) -> bool:
        """Whether the difference is more than chance would give."""
        return self.q_value < FALSE_DISCOVERIES


def keyness(
    lexicon: Lexicon,
    part: SelectedTexts,
    other: SelectedTexts,
    selection: Selection,
    count_by: CountBy | None,
    min_uses: int,
    limit: int | None,
) -> list[KeynessRow]:
    """Compare two sides. What `part` uses more comes first, and what it uses less comes last."""
    is_one_corpus = part.corpus.id == other.corpus.id
    corpora = [part.whole] if is_one_corpus else [part.whole, other.whole]
    counted = tally(lexicon, corpora, selection, count_by)
    words = np.concatenate([texts.text_words for texts in corpora])
    here = np.flatnonzero(part.mask)
    there = np.flatnonzero(other.mask) + len(words) - len(other.whole.text_ids)
    compared = np.concatenate([here, there])
    totals = np.bincount(compared, minlength=len(words)) @ counted.uses
    item_ids = np.flatnonzero(totals >= max(min_uses, 1))

    by_item = counted.uses[:, item_ids]
    sides = chance.spread(by_item, words, [here, there])
    p_values = chance.p_values(sides, chance.spread(by_item, words, [compared]))
    q_values = chance.q_values(p_values, sides)
    uses, other_uses = sides.uses
    likelihood = measures.log_likelihood(uses, part.words, other_uses, other.words)
    ratio = measures.log_ratio(uses, part.words, other_uses, other.words)

    # Real differences stand outside all the rest, however many uses one document gave those.
    strength = likelihood + (q_values < FALSE_DISCOVERIES) * (likelihood.max(initial=0) + 1)
    best = best_first(np.sign(ratio) * strength, np.arange(len(item_ids)), limit)
    return [
        KeynessRow(
            **vars(item),
            uses=int(uses[column]),
            other_uses=int(other_uses[column]),
            per_million=float(uses[column] * MILLION / part.words),
            other_per_million=float(other_uses[column] * MILLION / other.words),
            log_likelihood=float(likelihood[column]),
            log_ratio=float(ratio[column]),
            p_value=float(p_values[column]),
            documents=int(sides.documents[0, column]),
            other_documents=int(sides.documents[1, column]),
            q_value=float(q_values[column]),
        )
        for column, item in zip(best, counted.describe(item_ids[best].tolist()), strict=True)
    ]
