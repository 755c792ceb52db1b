"""What is typical of some documents, against others."""

from dataclasses import dataclass

import numpy as np

from wsdengine.db.database import Session
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts, measures
from wsdengine.results.statistics.measures import MILLION
from wsdengine.results.statistics.units import Item, Unit, best_first


@dataclass(frozen=True)
class KeynessRow(Item):
    uses: int
    other_uses: int
    per_million: float
    other_per_million: float
    log_likelihood: float
    """How strong the evidence for a difference is. It is never negative."""
    log_ratio: float
    """How large the difference is. It is negative for what the other side uses more."""


def keyness(
    session: Session,
    part: SelectedTexts,
    other: SelectedTexts,
    unit: Unit,
    min_uses: int,
    limit: int | None,
) -> list[KeynessRow]:
    """From what the part most surely overuses, down to what it most surely underuses."""
    senses = unit.membership.shape[0]
    uses = counts.totals(session, part, senses) @ unit.membership
    other_uses = counts.totals(session, other, senses) @ unit.membership
    likelihood = measures.log_likelihood(uses, part.words, other_uses, other.words)
    ratio = measures.log_ratio(uses, part.words, other_uses, other.words)
    direction = np.sign(uses / part.words - other_uses / other.words)
    candidates = np.flatnonzero(uses + other_uses >= max(min_uses, 1))
    item_ids = best_first(direction * likelihood, candidates, limit).tolist()
    return [
        KeynessRow(
            **vars(item),
            uses=int(uses[item_id]),
            other_uses=int(other_uses[item_id]),
            per_million=float(uses[item_id] * MILLION / part.words),
            other_per_million=float(other_uses[item_id] * MILLION / other.words),
            log_likelihood=float(likelihood[item_id]),
            log_ratio=float(ratio[item_id]),
        )
        for item_id, item in zip(item_ids, unit.describe(session, item_ids), strict=True)
    ]
