"""What the student learns from: labelled and plain text, with the teachers' vectors."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from training import batching, labelled
from training.batching import Encoded
from training.corpus import Corpus
from training.inventory import Inventory
from training.labelled import Sentence, Target
from training.second_teacher import SecondTeacher
from training.tagger import entry_index
from training.teacher import Teacher
from wsdengine import files
from wsdengine.text import sentences
from wsdengine.text.analysis import Analyser
from wsdengine.text.morphology import POS

SENTENCES_PER_BOOK = 500


def plain_sentences(data: Path, inventory: Inventory) -> Iterator[Sentence]:
    """Speeches, a sample of each book, and definitions, where rare senses and trade words live."""
    rng = random.Random(0)
    for archive in ("state-union", "gutenberg"):
        for name, raw in sorted(
            labelled.archive_members(data / f"text/{archive}.tar.xz", ".txt").items()
        ):
            text = files.decode(raw)[0]
            starts = sentences.sentence_starts(text, sentences.paragraph_starts(text))
            found = [
                " ".join(text[a:b].split())
                for a, b in zip(starts, [*starts[1:], None], strict=True)
            ]
            if archive == "gutenberg":
                found = rng.sample(found, min(SENTENCES_PER_BOOK, len(found)))
            yield from (Sentence("plain", name, sentence) for sentence in found)
    for number in inventory.ambiguous:
        synset = inventory.synsets[number]
        if synset.pos in "na":  # the gloss corpus has the verbs and adverbs
            entries = [(lemma, (lemma.lower(), synset.pos)) for lemma in synset.lemmas]
            lemma, entry = rng.choice([e for e in entries if len(inventory.candidates[e[1]]) > 1])
            target = Target(0, len(lemma), entry, [number])
            yield Sentence("glosses", synset.name, f"{lemma}: {synset.definition}", [target])


def with_all_targets(given: list[Sentence], inventory: Inventory) -> Iterator[Sentence]:
    """Add the ambiguous words that have no label."""
    index = entry_index(inventory)
    analyser = Analyser(index)
    for first in range(0, len(given), 2000):
        group = given[first : first + 2000]
        starts = np.cumsum([0] + [len(sentence.text) + 1 for sentence in group])
        text = "\n".join(sentence.text for sentence in group)
        words, _ = analyser.analyse(text, starts[:-1], starts[:-1])
        bounds = np.searchsorted(words.start, starts)
        rows = np.array(words).T.tolist()
        for number, sentence in enumerate(group):
            targets = list(sentence.targets)
            for start, end, entry, kinds in rows[bounds[number] : bounds[number + 1]]:
                start, end = start - int(starts[number]), end - int(starts[number])
                name = index.lemmas[entry], POS[index.pos[entry]]
                is_free = all(end <= t.start or start >= t.end for t in sentence.targets)
                if kinds and is_free and len(inventory.candidates[name]) > 1:
                    targets.append(Target(start, end, name, []))
            yield replace(sentence, targets=targets)


def gather(data: Path, corpus: Corpus, inventory: Inventory) -> list[Encoded]:
    """Sentences in word pieces, with every ambiguous word as a target."""
    plain = labelled.without_overlap(plain_sentences(data, inventory), corpus.test_texts)
    everything = list(with_all_targets(corpus.train + plain, inventory))
    items = batching.encode(everything, batching.load_tokenizer(), inventory)
    return [item for item in items if len(item.pieces) < 8 * len(item.spans) or any(item.gold)]


@torch.no_grad()
def read_by_first(first: Teacher, items: list[Encoded]) -> list[Encoded]:
    """The sentences with the first teacher's vectors."""
    items = [replace(item) for item in items]
    for group in batching.by_length(items, 1024, random.Random(0)):
        batching.share_out(first.encoder(batching.collate(group)).numpy(), group)
    return items


@torch.no_grad()
def joined(by_first: list[Encoded], second: SecondTeacher, by_bert: list[Encoded]) -> list[Encoded]:
    """The sentences with both teachers' vectors, side by side."""
    items = [replace(item) for item in by_first]
    for at in range(0, len(items), 500):
        own, states = (
            torch.from_numpy(np.concatenate([item.vectors for item in read[at : at + 500]])).float()
            for read in (by_first, by_bert)
        )
        batching.share_out(torch.cat([own, second(states)], 1).numpy(), items[at : at + 500])
    return items
