"""Turn a method's scores into decisions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Method, Scores
from wsdengine.methods.batch import Batch, Targets
from wsdengine.records import FALLBACK, NO_SENSE, ONLY_SENSE, RULE


class Choice(NamedTuple):
    """What a method made of a batch in which every target is scored."""

    scores: Scores
    winners: np.ndarray
    """Per target, the position of the chosen candidate."""
    decided_by: np.ndarray


class Decisions(NamedTuple):
    """A value per target. The last five are None for a method that gives no probabilities."""

    targets: Targets
    sense: np.ndarray
    decided_by: np.ndarray
    confidence: np.ndarray | None = None
    supersense_confidence: np.ndarray | None = None
    second_sense: np.ndarray | None = None
    """The runner-up, or NO_SENSE where there is none."""
    second_confidence: np.ndarray | None = None
    meaning_confidence: np.ndarray | None = None


def is_scored(method: Method, batch: Batch) -> np.ndarray:
    """Flags for the targets that the method scores. The rest take their only sense."""
    fewest = 1 if method.scores_lone_candidates else 2
    return batch.candidates.sizes >= fewest


def choose(method: Method, batch: Batch) -> Choice:
    scores = method.score(batch)
    if np.shape(scores.values) != batch.sense.shape or np.isnan(scores.values).any():
        raise InputError(
            f"{method.name} did not give a number for each candidate. "
            "Check its options, and any model, divergence or method of your own."
        )
    winners = batch.candidates.best(np.asarray(scores.values, float))
    decided_by = np.full(len(winners), method.decided_by)
    if scores.has_evidence is not None:
        lacks_evidence = ~np.asarray(scores.has_evidence, bool)
        decided_by[lacks_evidence] = FALLBACK
        # Probabilities already say which sense is likeliest when the context is silent.
        if not method.gives_probabilities:
            winners[lacks_evidence] = batch.candidates.first[lacks_evidence]
    decided_by[batch.candidates.sizes == 1] = ONLY_SENSE
    return Choice(scores, winners, decided_by)


def decide(method: Method, batch: Batch) -> Decisions:
    """A decision for each target that has a candidate."""
    batch = method.candidates(batch)
    if not batch.candidates.sizes.all():
        batch = batch.only(batch.candidates.sizes > 0)
    candidates = batch.candidates
    winners = candidates.first.copy()
    decided_by = np.full(len(winners), ONLY_SENSE)
    probability = np.ones(len(batch.sense))
    scored = is_scored(method, batch)
    if scored.any():
        part = batch if scored.all() else batch.only(scored)
        choice = choose(method, part)
        positions = np.flatnonzero(candidates.spread(scored))
        winners[scored] = positions[choice.winners]
        decided_by[scored] = choice.decided_by
        if method.gives_probabilities:
            probability[positions] = probabilities(choice.scores, part)
    decisions = Decisions(batch.targets, batch.sense[winners], decided_by)
    if not method.gives_probabilities:
        return decisions

    def share_of_winners(group: np.ndarray) -> np.ndarray:
        """The summed probability of the candidates that are in the winner's group."""
        is_like_winner = group == candidates.spread(group[winners])
        return np.asarray(np.minimum(candidates.sum(probability * is_like_winner), 1))

    without_winners = probability.copy()
    without_winners[winners] = -1
    seconds = candidates.best(without_winners)
    return decisions._replace(
        confidence=probability[winners],
        supersense_confidence=share_of_winners(supersenses(method.lexicon)[batch.synset]),
        meaning_confidence=share_of_winners(method.lexicon.meanings[batch.sense]),
        second_sense=np.where(seconds == winners, NO_SENSE, batch.sense[seconds]),
        second_confidence=probability[seconds],
    )


def with_rules(decisions: Decisions, rules: Mapping[int, int]) -> Decisions:
    """The decisions as a corpus would show them. `rules` gives a sense id for some entries."""
    entries = decisions.targets.entry
    is_ruled = np.isin(entries, list(rules))
    if not is_ruled.any():
        return decisions
    sense = decisions.sense.copy()
    sense[is_ruled] = [rules[entry] for entry in entries[is_ruled].tolist()]
    return decisions._replace(
        sense=sense, decided_by=np.where(is_ruled, RULE, decisions.decided_by)
    )


def probabilities(scores: Scores, batch: Batch) -> np.ndarray:
    """Each candidate's probability of being right. A target's sum to less where none may fit."""
    among_candidates: np.ndarray = np.exp(scores.values)
    if scores.fit is None:
        return among_candidates
    return np.asarray(among_candidates * batch.candidates.spread(scores.fit))


def supersenses(lexicon: Lexicon) -> np.ndarray:
    """A number per synset, equal within a supersense. One with no supersense stands alone."""

    def build() -> Arrays:
        numbers = np.arange(lexicon.synset_count, dtype=np.int32)
        first_with: dict[str, int] = {}
        ids, names = lexicon.table_columns(tables.synsets, "id", "supersense")
        for synset, name in zip(ids, names, strict=True):
            if name:
                numbers[synset] = first_with.setdefault(name, synset)
        return {"numbers": numbers}

    return lexicon.prepared("supersenses 1", build)["numbers"]
