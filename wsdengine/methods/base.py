"""What a method is, and how its scores become decisions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from wsdengine.db.arrays import Arrays
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon, Senses
from wsdengine.methods.batch import Batch, Targets
from wsdengine.records import CONTEXT, FALLBACK, ONLY_SENSE

Evidence = list[dict[str, Any]]


@dataclass(frozen=True)
class Scores:
    """A value per candidate; the highest wins."""

    values: np.ndarray
    has_evidence: np.ndarray | None = None
    """Per target. Where it is false the first sense is taken. None means everywhere true."""
    evidence: Callable[[int], Evidence] = lambda candidate: []
    """The rows that `explain` shows for a candidate."""


class Method:
    """Subclass this, with `name` and `score`, to add a method."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when answers change, so that old runs are not resumed."""
    gives_probabilities: ClassVar[bool] = False
    """Whether scores are log probabilities."""
    lowest_wins: ClassVar[bool] = False
    """Whether scores are negated divergences, to be shown with their own sign."""
    decided_by: ClassVar[int] = CONTEXT
    words_worth_a_pool: ClassVar[int] = 300_000

    @dataclass(frozen=True)
    class Options:
        pass

    def __init__(self, options: Any, lexicon: Lexicon, statistics: Arrays | None = None) -> None:
        self.options, self.lexicon, self.statistics = options, lexicon, statistics
        self.senses: Senses = lexicon.senses
        self.prepare()

    def prepare(self) -> None:
        """Build whatever `score` needs from the lexicon. Called once in each process."""

    def score(self, batch: Batch) -> Scores:
        raise NotImplementedError

    @classmethod
    def needs_statistics(cls, options: Any) -> bool:
        """Whether `statistics` should hold the corpus's counts of each entry."""
        return False

    @classmethod
    def model_fingerprint(cls, options: Any) -> str | None:
        return None

    @classmethod
    def check_lexicon(cls, lexicon: Lexicon) -> None:
        """Raise an error if the method cannot work on this lexicon."""


class Decisions(NamedTuple):
    """A value per target. `confidence` is None for a method that has none."""

    targets: Targets
    sense: np.ndarray
    confidence: np.ndarray | None
    decided_by: np.ndarray


def choose(method: Method, batch: Batch) -> tuple[Scores, np.ndarray, np.ndarray]:
    """Score a batch of ambiguous targets: the scores, each winner's position, and what decided."""
    scores = method.score(batch)
    if np.shape(scores.values) != batch.sense.shape or np.isnan(scores.values).any():
        raise InputError(
            f"{method.name} did not give a number for each candidate. "
            "Check its options, and any model, divergence or method of your own."
        )
    winners = batch.candidates.best(np.asarray(scores.values, float))
    has_evidence = True if scores.has_evidence is None else scores.has_evidence
    winners = np.where(has_evidence, winners, batch.candidates.first)
    return (
        scores,
        winners,
        np.where(has_evidence, np.full(len(winners), method.decided_by), FALLBACK),
    )


def decide(method: Method, batch: Batch) -> Decisions:
    if not batch.candidates.sizes.all():
        batch = batch.only(batch.candidates.sizes > 0)
    sense = batch.sense[batch.candidates.first]
    decided_by, confidence = np.full(len(sense), ONLY_SENSE), np.ones(len(sense))
    is_ambiguous = batch.candidates.sizes > 1
    if is_ambiguous.any():
        ambiguous = batch.only(is_ambiguous)
        scores, winners, decided_by[is_ambiguous] = choose(method, ambiguous)
        sense[is_ambiguous] = ambiguous.sense[winners]
        if method.gives_probabilities:
            confidence[is_ambiguous] = np.exp(scores.values[winners])
    return Decisions(
        batch.targets, sense, confidence if method.gives_probabilities else None, decided_by
    )
