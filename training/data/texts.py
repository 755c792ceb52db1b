"""Training text as arrays: sentences end to end, with the labelled words in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from training.data.inventory import Inventory
from training.data.labelled import Sentence
from wsdengine.methods.neural.pieces import Spans

SHARD_CHARACTERS = 1_000_000
UNLABELLED = -1


@dataclass
class Texts:
    """Sentences of one source. A passage is a run of them that an encoder may read together."""

    source: str
    text: str
    sentence_starts: np.ndarray
    passage_starts: np.ndarray
    start: np.ndarray
    """This and the rest have a value per target, in text order."""
    end: np.ndarray
    entry: np.ndarray
    gold: np.ndarray
    """A bit for each candidate that the label allows, so 0 where none fits; or UNLABELLED."""

    def spans(self, pos_of_entry: np.ndarray) -> Spans:
        pos = pos_of_entry[self.entry]
        return Spans(
            self.text, self.sentence_starts, self.passage_starts, self.start, self.end, pos
        )

    def words(self) -> list[str]:
        """Each target as it is written, in small letters."""
        places = zip(self.start.tolist(), self.end.tolist(), strict=True)
        return [self.text[start:end].lower() for start, end in places]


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
