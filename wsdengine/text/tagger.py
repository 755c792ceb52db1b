"""Run the shipped tagger."""

from itertools import pairwise

import numpy as np

from wsdengine.text import features, runtime
from wsdengine.text.vocabulary import HASHED_ROWS

_FOLDER = runtime.MODELS / "tagger"
_TOKENS_A_CALL = 512  # keeps the layers' states in the processor's cache


def fingerprint() -> str:
    return runtime.fingerprint(_FOLDER, ("tagger.onnx", "words.txt"))


class Tagger:
    def __init__(self) -> None:
        self._model = runtime.open_model(_FOLDER / "tagger.onnx")
        words = (_FOLDER / "words.txt").read_text(encoding="utf-8").split("\n")
        self.words = {word: row for row, word in enumerate(words, HASHED_ROWS + 1)}

    def scores(self, sequence: features.Sequence) -> np.ndarray:
        """A row per token. No sentence's scores depend on another sentence."""
        rows, mask, positions = features.spaced(sequence.features, sequence.sentence)
        starts = positions[np.diff(sequence.sentence, prepend=-1) != 0]
        cuts = starts[np.diff(starts // _TOKENS_A_CALL, prepend=-1) != 0]
        parts = [
            self._model.run(None, {"rows": rows[start:end], "mask": mask[start:end]})[0]
            for start, end in pairwise([*cuts.tolist(), len(rows)])
        ]
        return np.asarray(np.concatenate(parts)[positions])
