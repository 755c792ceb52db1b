"""Run the shipped tagger."""

from itertools import pairwise

import numpy as np

from wsdengine.text import runtime
from wsdengine.text.features import GAP, TaggerInput
from wsdengine.text.vocabulary import HASHED_ROWS

_FOLDER = runtime.MODELS / "tagger"
_TOKENS_A_CALL = 1024  # keeps the layers' states in the processor's cache


def fingerprint() -> str:
    return runtime.fingerprint(_FOLDER, ("tagger.onnx", "words.txt"))


def known_words() -> list[str]:
    """The common English words for which the tagger has a row, in its order."""
    return (_FOLDER / "words.txt").read_text(encoding="utf-8").split("\n")


def logistic(scores: np.ndarray) -> np.ndarray:
    """The probabilities that yes-or-no scores stand for. SciPy's own is slow to import."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-scores)))


class Tagger:
    def __init__(self) -> None:
        self._model = runtime.open_model(_FOLDER / "tagger.onnx")
        self.words = {word: row for row, word in enumerate(known_words(), HASHED_ROWS + 1)}

    def scores(self, given: TaggerInput) -> np.ndarray:
        """A row per token. No sentence's scores depend on another sentence."""
        positions = given.positions
        if len(given.rows) <= _TOKENS_A_CALL:
            return np.asarray(self._run(given.rows, given.mask)[positions])
        sentence_starts = positions[np.diff(positions, prepend=-1 - GAP) > GAP]
        cuts = sentence_starts[np.diff(sentence_starts // _TOKENS_A_CALL, prepend=-1) != 0]
        parts = [
            self._run(given.rows[start:end], given.mask[start:end])
            for start, end in pairwise([*cuts.tolist(), len(given.rows)])
        ]
        return np.asarray(np.concatenate(parts)[positions])

    def _run(self, rows: np.ndarray, mask: np.ndarray) -> np.ndarray:
        scores: np.ndarray = self._model.run(None, {"rows": rows, "mask": mask})[0]
        return scores
