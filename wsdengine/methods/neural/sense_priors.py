"""What a model knows of each sense before it reads any context."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.neural import sense_vectors
from wsdengine.packing import unpack_strings
from wsdengine.text import runtime

FILE = "priors.npz"
"""Its arrays have a value for each key in the file of the senses' vectors."""


class SensePriors(NamedTuple):
    """The arrays are indexed by sense id."""

    modern_count: np.ndarray
    """How often the sense was chosen in our labels of modern text."""
    level: np.ndarray
    """Added to the encoder's score, it gives the log of the chance that the sense fits.

    Some words' senses always score high, and others' low. The level takes out what is usual for
    the word, and adds how common the sense is. So the chances of a word's senses add up to about
    one in ordinary text, and to less in a context that suits none of them. It is NaN for a sense
    that the model lacks, or whose word it has hardly seen.
    """


def read(lexicon: Lexicon, folder: Path) -> SensePriors:
    def build() -> Arrays:
        with np.load(folder / sense_vectors.FILE) as model:
            place_of_key = {key: place for place, key in enumerate(unpack_strings(model["keys"]))}
        ids, keys = lexicon.table_columns(tables.senses, "id", "key")
        places = np.full(max(ids) + 1, -1)
        places[list(ids)] = [place_of_key.get(key, -1) for key in keys]
        with np.load(folder / FILE) as priors:
            return {
                "modern_count": np.where(places < 0, 0, priors["modern_count"][places]),
                "level": np.where(places < 0, np.nan, priors["level"][places]),
            }

    arrays = lexicon.prepared(f"sense priors 1 {runtime.fingerprint(folder, (FILE,))}", build)
    return SensePriors(arrays["modern_count"], arrays["level"])
