"""What a method is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon, Senses
from wsdengine.methods.batch import Batch
from wsdengine.records import CONTEXT

Evidence = list[dict[str, Any]]


@dataclass(frozen=True)
class Scores:
    """A value per candidate; the highest wins."""

    values: np.ndarray
    has_evidence: np.ndarray | None = None
    """Per target; None means everywhere true. Where it is false the row is a `fallback`, which
    takes the first sense, or the likeliest if the method gives probabilities."""
    evidence: Callable[[int], Evidence] = lambda candidate: []
    """The rows that `explain` shows for a candidate."""
    fit: np.ndarray | None = None
    """Per target, the probability that any of its candidates is right. None means certain."""


class Method:
    """Subclass this, with `name` and `score`, to add a method."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when answers change, so that old runs are not resumed."""
    gives_probabilities: ClassVar[bool] = False
    """Whether scores are log probabilities among a target's candidates."""
    scores_lone_candidates: ClassVar[bool] = False
    """Whether `score` also gets the targets that have one candidate, to say whether it fits."""
    lowest_wins: ClassVar[bool] = False
    """Whether scores are negated divergences, to be shown with their own sign."""
    uses_supplement: ClassVar[bool] = True
    """False for a paper's method, which must see WordNet as its authors did."""
    decided_by: ClassVar[int] = CONTEXT
    words_worth_a_pool: ClassVar[int] = 300_000
    """A smaller job stays in one process, since starting workers would cost more."""

    @dataclass(frozen=True)
    class Options:
        pass

    def __init__(self, options: Any, lexicon: Lexicon, statistics: Arrays | None = None) -> None:
        self.options, self.lexicon, self.statistics = options, lexicon, statistics
        self.senses: Senses = lexicon.senses
        self.prepare()

    def prepare(self) -> None:
        """Build whatever `score` needs from the lexicon. Called once in each process."""

    def candidates(self, batch: Batch) -> Batch:
        """The same targets, with the candidates that this method chooses among."""
        return batch

    def score(self, batch: Batch) -> Scores:
        raise NotImplementedError

    @classmethod
    def needs_statistics(cls, options: Any) -> bool:
        """Whether `statistics` should hold the corpus's counts of each entry."""
        return False

    @classmethod
    def default_workers(cls, options: Any) -> int | None:
        """How many workers to start if the user names no number. None is one for each core."""
        return None

    @classmethod
    def model_fingerprint(cls, options: Any) -> str | None:
        """A digest of the weights and files that decide its answers, if it has any."""
        return None

    @classmethod
    def check_lexicon(cls, lexicon: Lexicon) -> None:
        """Raise an error if the method cannot work on this lexicon."""
