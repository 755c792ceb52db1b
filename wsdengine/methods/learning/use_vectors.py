"""Vectors by which two uses of a word are compared, whatever method scores them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.gloss_profiles import Profiles
from wsdengine.methods.loaded_model import LoadedModel
from wsdengine.methods.log_linear import LogLinear
from wsdengine.methods.neural.contexts import WORD, content_words
from wsdengine.methods.neural.encoder import Encoder
from wsdengine.methods.neural.pieces import Spans
from wsdengine.methods.neural.sense_reader import target_spans
from wsdengine.methods.neural.uses import Use, as_spans
from wsdengine.scoring import profiles
from wsdengine.text.english.morphology import fold
from wsdengine.text.english.stopwords import STOP_WORDS


class UseVectors:
    """The model's encoder reads a use if there is one. Otherwise its sentence's topic stands in."""

    def __init__(self, lexicon: Lexicon, model: LoadedModel | None) -> None:
        self._lexicon = lexicon
        self._reader = model.reader if model and model.has_encoder else None
        self._encoder: Encoder = self._reader.encoder if self._reader else _Topics(lexicon)

    @classmethod
    def of(cls, method: Method) -> "UseVectors":
        return cls(method.lexicon, method.model if isinstance(method, LogLinear) else None)

    def of_targets(self, batch: Batch, flags: np.ndarray) -> np.ndarray:
        """A row for each flagged target. The encoder does not read a batch a second time."""
        if self._reader:
            return np.asarray(self._reader.context_vectors(batch)[flags], float)
        return self._encoder.vectors(target_spans(batch.only(flags), self._lexicon))

    def of_uses(self, uses: Sequence[Use]) -> np.ndarray:
        """A row for each use."""
        return np.asarray(self._encoder.vectors(as_spans(uses)), float)

    def centre(self, uses: Sequence[Use]) -> np.ndarray:
        """What all words' vectors have in common, judged by the words around some uses."""
        if not self._reader:
            # A sentence's words all have nearly the same topic, and that is what is compared.
            return np.zeros(profiles.TOPICS)
        words = [
            word._replace(pos=use.pos)
            for use in uses
            for word in content_words(use)
            if word.start != use.start
        ]
        if not words:
            return np.zeros(self.of_uses(uses).shape[1])
        return np.asarray(self.of_uses(words).mean(0))


class _Topics:
    """An encoder for any language: the mean topic of the other words of the target's sentence."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._index = lexicon.index
        self._profiles = Profiles.of(lexicon)
        self._topic = lru_cache(50_000)(self._topic_of_word)

    def vectors(self, spans: Spans) -> np.ndarray:
        bounds = np.append(spans.sentence_starts, len(spans.text))
        sentences = np.searchsorted(bounds, spans.start, "right") - 1
        vectors = np.zeros((len(sentences), profiles.TOPICS))
        for target, sentence in enumerate(sentences):
            before = spans.text[bounds[sentence] : spans.start[target]]
            after = spans.text[spans.end[target] : bounds[sentence + 1]]
            for word in WORD.findall(f"{before} {after}"):
                vectors[target] += self._topic(word)
        return vectors

    def _topic_of_word(self, word: str) -> np.ndarray:
        entries = [] if fold(word) in STOP_WORDS else self._index.all_entries(word)
        if not entries:
            return np.zeros(profiles.TOPICS)
        commonest = max(entries, key=lambda entry: self._index.weights[entry])
        # Slicing the arrays is many times quicker than taking a row of the sparse matrix.
        table = self._profiles.entry_words
        row = slice(table.indptr[commonest], table.indptr[commonest + 1])
        return np.asarray(table.data[row] @ self._profiles.word_vectors[table.indices[row]])
