"""Show how a method chose: each candidate's score and evidence, from the code that runs use."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from wsdengine.lexicon.lexicon import SenseDetails
from wsdengine.methods import deciding
from wsdengine.methods.base import Evidence, Method, Scores
from wsdengine.methods.batch import Batch
from wsdengine.records import DECIDED_BY, NO_SENSE, ONLY_SENSE
from wsdengine.text.english.morphology import fold


@dataclass(frozen=True)
class Candidate:
    """A sense. The candidate that stands for "no sense" has no key, synset or definition."""

    sense_key: str | None
    synset_id: str | None
    definition: str | None
    is_chosen: bool
    score: float | None = None
    evidence: Evidence = field(default_factory=list)
    synset: str | None = None
    lemma: str | None = None
    pos: str | None = None
    meaning: str | None = None

    @classmethod
    def unscored(cls, sense: SenseDetails | None, is_chosen: bool) -> "Candidate":
        if sense is None:
            return cls(sense_key=None, synset_id=None, definition=None, is_chosen=is_chosen)
        return cls(
            sense_key=sense.sense_key,
            synset_id=sense.synset_id,
            definition=sense.definition,
            is_chosen=is_chosen,
            synset=sense.synset,
            lemma=sense.lemma,
            pos=sense.pos,
            meaning=sense.meaning,
        )


@dataclass(frozen=True)
class Explanation:
    word: str
    start_char: int
    lemma: str
    pos: str
    method: str
    scale: str
    """What the scores are, and which way is better."""
    decided_by: str
    candidates: list[Candidate]
    note: str | None = None
    """What a correction or rule overruled, or why there are no scores."""


def named(method: Method, batch: Batch, word: str | None) -> np.ndarray:
    """Flags for the targets with this spelling or lemma; with no word, for all."""
    if not word:
        return np.ones(len(batch.targets), bool)
    lemmas = method.lexicon.index.lemmas
    flags = [
        fold(word) in (fold(spelling), fold(lemmas[entry]))
        for spelling, entry in zip(batch.targets.word, batch.targets.entry, strict=True)
    ]
    return np.array(flags, bool)


def explain(method: Method, batch: Batch, wanted: np.ndarray) -> Iterator[Explanation]:
    """Explain the targets that `wanted` flags.

    All the batch's targets are scored, since they are evidence for each other.
    """
    batch = method.candidates(batch)
    is_scored = deciding.is_scored(method, batch)
    scored = batch.only(is_scored)
    if (wanted & is_scored).any():
        choice = deciding.choose(method, scored)
        shown_scores = _as_shown(method, choice.scores, scored)
    for target in np.flatnonzero(wanted & (batch.candidates.sizes > 0)).tolist():
        senses = batch.sense[batch.candidates.span(target)].tolist()
        details = method.lexicon.details(senses)
        if is_scored[target]:
            place = int(is_scored[:target].sum())
            first = int(scored.candidates.first[place])
            decided_by = choice.decided_by[place]
            winner = senses[choice.winners[place] - first]
            candidates = [
                replace(
                    Candidate.unscored(details.get(sense), sense == winner),
                    score=float(shown_scores[position]),
                    evidence=choice.scores.evidence(position),
                )
                for position, sense in enumerate(senses, first)
            ]
        else:
            decided_by, winner = ONLY_SENSE, senses[0]
            candidates = [Candidate.unscored(details[winner], is_chosen=True)]
        shown = details[senses[0] if winner == NO_SENSE else winner]
        yield Explanation(
            word=batch.targets.word[target],
            start_char=int(batch.targets.start[target]),
            lemma=shown.lemma,
            pos=shown.pos,
            method=method.name,
            scale=_scale(method),
            decided_by=DECIDED_BY[decided_by],
            candidates=candidates,
        )


def _as_shown(method: Method, scores: Scores, batch: Batch) -> np.ndarray:
    if method.gives_probabilities:
        return deciding.probabilities(scores, batch)
    values = np.asarray(scores.values, float)
    return -values if method.lowest_wins else values


def _scale(method: Method) -> str:
    if method.gives_probabilities:
        return "probability"
    return "divergence, least wins" if method.lowest_wins else "score"
