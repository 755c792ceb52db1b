"""Training text as arrays: sentences end to end, with every target in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from training.data.inventory import Inventory
from training.data.labelled import Sentence
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.neural.pieces import Spans
from wsdengine.text.english.morphology import POS
from wsdengine.text.tagging.analysis import Analyser

SHARD_CHARACTERS = 1_000_000
"""A shard is the unit of checkpoints."""


@dataclass
class Texts:
    """Sentences of one source. A passage is a run of them that an encoder may read together."""

    source: str
    text: str
    sentence_starts: np.ndarray
    passage_starts: np.ndarray
    start: np.ndarray
    end: np.ndarray
    entry: np.ndarray
    gold: np.ndarray
    """Per target, a bit for each candidate that its label allows. It is 0 with no label."""

    @property
    def passage(self) -> np.ndarray:
        """The passage of each target."""
        return np.searchsorted(self.passage_starts, self.start, "right") - 1

    def spans(self, pos_of_entry: np.ndarray) -> Spans:
        pos = pos_of_entry[self.entry]
        return Spans(
            self.text, self.sentence_starts, self.passage_starts, self.start, self.end, pos
        )

    def only_passages(self, is_kept: np.ndarray) -> "Texts":
        ends = np.append(self.passage_starts[1:], len(self.text))
        sizes = ends - self.passage_starts
        shift = np.cumsum(sizes * ~is_kept)
        spans = zip(self.passage_starts[is_kept], ends[is_kept], strict=True)
        of_sentence = np.searchsorted(self.passage_starts, self.sentence_starts, "right") - 1
        passage = self.passage
        is_target_kept = is_kept[passage]
        return Texts(
            self.source,
            "".join(self.text[start:end] for start, end in spans),
            (self.sentence_starts - shift[of_sentence])[is_kept[of_sentence]],
            (self.passage_starts - shift)[is_kept],
            (self.start - shift[passage])[is_target_kept],
            (self.end - shift[passage])[is_target_kept],
            self.entry[is_target_kept],
            self.gold[is_target_kept],
        )


class TargetFinder:
    """Finds the unlabelled targets as the engine does, so that the student learns from them too."""

    def __init__(self, lexicon: Lexicon, inventory: Inventory) -> None:
        index = lexicon.index
        self._analyser = Analyser(index)
        names = zip(index.lemmas, index.pos.tolist(), strict=True)
        self._entry = np.array(
            [inventory.entry_number.get((lemma, POS[pos]), -1) for lemma, pos in names]
        )

    def with_targets(self, texts: Texts) -> Texts:
        """The labelled targets stay, and outrank any word that overlaps them."""
        words = self._analyser.words(texts.text, texts.sentence_starts, texts.passage_starts)
        is_new = (words.kinds != 0) & (words.entry >= 0)
        following = np.searchsorted(texts.end, words.start, "right")
        is_new &= np.append(texts.start, len(texts.text))[following] >= words.end
        start = np.append(texts.start, words.start[is_new])
        order = np.argsort(start)
        return replace(
            texts,
            start=start[order],
            end=np.append(texts.end, words.end[is_new])[order],
            entry=np.append(texts.entry, self._entry[words.entry[is_new]])[order],
            gold=np.append(texts.gold, np.zeros(is_new.sum(), np.int64))[order],
        )


def shards(sentences: Iterable[Sentence], inventory: Inventory) -> Iterator[Texts]:
    """Consecutive sentences of one document make a passage."""
    for source, of_source in groupby(sentences, lambda sentence: sentence.source):
        passages: list[list[Sentence]] = []
        size = 0
        for _, of_document in groupby(of_source, lambda sentence: sentence.document):
            passage = [sentence for sentence in of_document if sentence.text.strip()]
            if passage:
                passages.append(passage)
                size += sum(len(sentence.text) for sentence in passage)
            if size >= SHARD_CHARACTERS:
                yield _joined(source, passages, inventory)
                passages, size = [], 0
        if passages:
            yield _joined(source, passages, inventory)


def _joined(source: str, passages: list[list[Sentence]], inventory: Inventory) -> Texts:
    lines, sentence_starts, passage_starts, targets = [], [], [], []
    position = 0
    for passage in passages:
        passage_starts.append(position)
        for sentence in passage:
            sentence_starts.append(position)
            for target in sentence.targets:
                candidates = inventory.candidates[target.entry]
                gold = sum(1 << candidates.index(synset) for synset in set(target.gold))
                entry = inventory.entry_number[target.entry]
                targets.append((position + target.start, position + target.end, entry, gold))
            lines.append(sentence.text + "\n")
            position += len(lines[-1])
    start, end, entry, gold = np.array(sorted(targets), np.int64).reshape(-1, 4).T
    starts = np.array(sentence_starts), np.array(passage_starts)
    return Texts(source, "".join(lines), starts[0], starts[1], start, end, entry, gold)
