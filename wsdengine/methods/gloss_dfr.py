"""How far a context departs from random gloss words, toward the words that describe a sense."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wsdengine.methods import options
from wsdengine.methods.base import Evidence, Method, Scores
from wsdengine.methods.batch import Batch
from wsdengine.methods.gloss_evidence import GlossEvidence
from wsdengine.records import Kind
from wsdengine.scoring import combining
from wsdengine.text import runtime


class GlossDfr(Method):
    name = "gloss-dfr"
    gives_probabilities = True

    @dataclass(frozen=True)
    class Options:
        prior: float = options.number(1.0, 0, 10)

    def prepare(self) -> None:
        self.glosses = GlossEvidence(self.lexicon)
        fitted = json.loads(self.weights_file.read_bytes())
        self.weights: dict[str, float] = fitted["counts" if self.lexicon.has_counts else "ranks"]
        for name in ("count", "rank"):
            self.weights[name] *= self.options.prior

    @property
    def weights_file(self) -> Path:
        """It has one set for lexicons with sense counts, and one for those with ranks alone."""
        return runtime.MODELS / "gloss-dfr.json"

    def features(self, batch: Batch) -> dict[str, np.ndarray]:
        """Each candidate's features, but for the gloss evidence."""
        count, rank = batch.count, batch.rank
        if (is_own := batch.kind & Kind.OWN != 0).any():
            # Nobody has counted a user's senses, but they were added because they occur.
            commonest = batch.candidates.spread(batch.candidates.max(count))
            count, rank = (
                np.where(is_own, commonest / 3, count),
                np.where(is_own, np.minimum(rank, 2), rank),
            )
        return {
            "count": np.log1p(count),
            "rank": np.log(rank),
            "breadth": self.glosses.breadth(batch),
        }

    def score(self, batch: Batch) -> Scores:
        found = self.glosses.weigh(batch, self.weights)
        features = self.features(batch) | {"gloss words": found.exact, "gloss topic": found.topical}
        uses = batch.candidates.spread(batch.targets.passage) << 32 | batch.sense
        pos = batch.candidates.spread(self.lexicon.index.pos[batch.targets.entry])
        weights = {**self.weights, "gloss words": 1, "gloss topic": 1}
        scores, terms = combining.combine(features, weights, batch.candidates, uses, pos)

        def evidence(candidate: int) -> Evidence:
            own = {name: float(term[candidate]) for name, term in terms.items()}
            scale = own["gloss words"] / (float(found.exact[candidate]) or 1)
            own |= {f"word '{word}'": scale * weight for word, weight in found.words(candidate)}
            return [{"evidence": name, "weight": weight} for name, weight in own.items()]

        seen = np.abs(found.exact) + np.abs(found.topical) + np.abs(features.get("encoder", 0))
        return Scores(scores, batch.candidates.sum(seen) > 0, evidence)
