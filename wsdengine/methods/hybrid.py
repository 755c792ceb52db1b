"""A small encoder's reading of the sentence, joined with gloss-dfr's evidence."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wsdengine import files
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods import options
from wsdengine.methods.batch import Batch
from wsdengine.methods.gloss_dfr import GlossDfr
from wsdengine.methods.sense_vectors import SenseVectors
from wsdengine.text import runtime
from wsdengine.text.encoder import Encoder

FILES = ("encoder.onnx", "tokenizer.json", "senses.npz", "weights.json")


def _folder(chosen: Any) -> Path:
    return Path(chosen.model) if chosen.model else runtime.MODELS / "hybrid"


class Hybrid(GlossDfr):
    name = "hybrid"
    words_worth_a_pool = 60_000

    @dataclass(frozen=True)
    class Options(GlossDfr.Options):
        model: str | None = options.option(None, lambda path: str(files.existing(path).resolve()))
        provider: str = options.option(runtime.CPU, runtime.checked_provider)

    @classmethod
    def model_fingerprint(cls, options: Any) -> str:
        return runtime.fingerprint(_folder(options), FILES)

    @classmethod
    def check_lexicon(cls, lexicon: Lexicon) -> None:
        if not lexicon.is_english:
            raise InputError(
                f"hybrid reads only English, and {lexicon.name} is not. Use --method gloss-dfr."
            )

    @property
    def weights_file(self) -> Path:
        return _folder(self.options) / "weights.json"

    def prepare(self) -> None:
        folder, fingerprint = _folder(self.options), self.model_fingerprint(self.options)
        self._encoder = Encoder(folder, self.options.provider)
        self._vectors = SenseVectors(self.lexicon, folder, fingerprint, self._encoder)
        super().prepare()

    def features(self, batch: Batch) -> dict[str, np.ndarray]:
        joined = batch.text
        starts = batch.targets.start + joined.shift[batch.targets.passage]
        targets = self._encoder.vectors(joined.text, joined.sentence_starts, starts)
        dots = self._vectors.dots(batch.synset, targets, batch.candidates.owner)
        means = batch.candidates.sum(dots) / batch.candidates.sizes
        return {"encoder": dots - batch.candidates.spread(means)} | super().features(batch)
