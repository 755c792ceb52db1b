"""Arrange a list of senses under their meanings, for showing to people."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class MeaningGroup(NamedTuple):
    lemma: str
    pos: str
    meaning: str
    total: float
    """The sum of its senses' uses, or of their probabilities."""
    senses: list[Any]

    @property
    def written(self) -> str:
        """The name that selects just this meaning."""
        return f"{self.lemma}.{self.pos} ({self.meaning})"


def by_meaning(senses: Iterable[Any], weight: str = "uses") -> list[MeaningGroup]:
    """The heaviest meaning comes first, and within it the heaviest sense. Ties keep their order.

    Each sense has a `lemma`, a `pos`, a `meaning`, and the attribute that `weight` names.
    """
    members: dict[tuple[str, str, str], list[Any]] = {}
    for sense in senses:
        members.setdefault((sense.lemma, sense.pos, sense.meaning), []).append(sense)
    groups = []
    for (lemma, pos, meaning), of_meaning in members.items():
        of_meaning.sort(key=lambda sense: -getattr(sense, weight))
        total = sum(getattr(sense, weight) for sense in of_meaning)
        groups.append(MeaningGroup(lemma, pos, meaning, total, of_meaning))
    return sorted(groups, key=lambda group: -group.total)
