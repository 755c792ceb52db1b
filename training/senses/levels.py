"""Measure each sense's level, which wsdengine.methods.neural.sense_levels explains."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from training.data.inventory import Inventory
from training.data.texts import Texts
from training.senses.candidates import PRIOR, Candidates
from training.senses.rows import WINDOW
from wsdengine.methods.neural import sense_levels, sense_vectors
from wsdengine.methods.neural.encoder import SmallEncoder
from wsdengine.scoring import profiles
from wsdengine.text import runtime

_LEAST_USES = 2


def write(
    shards: Iterable[Texts], candidates: Candidates, inventory: Inventory, folder: Path
) -> None:
    """The small model that is in `folder` reads the text."""
    encoder = SmallEncoder(folder, runtime.CPU, WINDOW)
    with np.load(folder / sense_vectors.FILE) as model:
        senses = model["vectors"] * model["scales"][:, None]
    uses, totals = np.zeros((2, len(candidates.size)))
    for texts in shards:
        choices = candidates.of(texts.entry)
        vectors = encoder.vectors(texts.spans(candidates.pos))
        dots = profiles.row_dots(senses, choices.synset, vectors, choices.groups.owner)
        of_all_senses = choices.groups.log_sum_exp(dots + PRIOR * np.log1p(choices.count))
        uses += np.bincount(texts.entry, minlength=len(uses))
        totals += np.bincount(texts.entry, of_all_senses, len(uses))
    usual = np.where(uses >= _LEAST_USES, totals / np.maximum(uses, 1), np.nan)

    every = candidates.of(np.arange(len(uses)))
    levels = PRIOR * np.log1p(every.count) - every.groups.spread(usual)
    keys = [sense.key for senses in inventory.content.entries.values() for sense in senses]
    level_of_key = dict(zip(keys, levels.tolist(), strict=True))
    in_order = [level_of_key[key] for key in sorted(level_of_key)]
    np.save(folder / sense_levels.FILE, np.array(in_order, np.float16))
