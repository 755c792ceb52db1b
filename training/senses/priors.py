"""Measure each sense's level, which wsdengine.methods.neural.sense_priors explains."""

from collections.abc import Iterable

import numpy as np

from training.data.texts import Texts
from training.senses.candidates import Candidates
from training.senses.lessons import RUNNING_TEXT
from wsdengine.methods.neural.encoder import Encoder
from wsdengine.scoring import profiles

_LEAST_USES = 2


def levels(
    shards: Iterable[Texts], encoder: Encoder, senses: np.ndarray, candidates: Candidates
) -> np.ndarray:
    """A value for each of `candidates.keys`. `senses` has a vector per synset."""
    uses, totals = np.zeros((2, len(candidates.size)))
    for texts in shards:
        if texts.source not in (*RUNNING_TEXT, "written"):
            continue
        choices = candidates.of(texts.entry)
        vectors = encoder.vectors(texts.spans(candidates.pos))
        dots = profiles.row_dots(senses, choices.synset, vectors, choices.groups.owner)
        of_all_senses = choices.groups.log_sum_exp(dots + choices.usual_prior())
        uses += np.bincount(texts.entry, minlength=len(uses))
        totals += np.bincount(texts.entry, of_all_senses, len(uses))
    usual = np.where(uses >= _LEAST_USES, totals / np.maximum(uses, 1), np.nan)
    every = candidates.of_every_entry()
    return np.asarray(every.usual_prior() - every.groups.spread(usual))
