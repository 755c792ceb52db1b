"""What turns the encoder's score for a sense into the log of the chance that it fits.

Some words' senses always score high, and others' low. A sense's level takes out what is usual for
its word, and adds how common the sense is. So the chances of a word's senses add up to about one in
ordinary text, and to less in a context that suits none of them.
"""

from pathlib import Path

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.neural import sense_vectors
from wsdengine.packing import unpack_strings
from wsdengine.text import runtime

FILE = "levels.npy"
"""It has a value for each key in the file of the senses' vectors."""


def levels_by_sense(lexicon: Lexicon, folder: Path) -> np.ndarray:
    """By sense id. It is NaN for a sense that the model lacks, or whose word it has hardly seen."""

    def build() -> Arrays:
        with np.load(folder / sense_vectors.FILE) as model:
            keys = unpack_strings(model["keys"])
        level_of_key = dict(zip(keys, np.load(folder / FILE).tolist(), strict=True))
        ids, sense_keys = lexicon.table_columns(tables.senses, "id", "key")
        levels = np.full(max(ids) + 1, np.nan, np.float16)
        levels[list(ids)] = [level_of_key.get(key, np.nan) for key in sense_keys]
        return {"levels": levels}

    name = f"sense levels 1 {runtime.fingerprint(folder, (FILE,))}"
    return lexicon.prepared(name, build)["levels"]
