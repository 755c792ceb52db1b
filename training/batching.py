"""Sentences as tensors: word pieces, targets and their candidates."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, normalizers

from training.inventory import Inventory
from training.labelled import Sentence

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
MAX_PIECES = 128
SOURCES = ("semcor", "examples", "masc", "glosses", "own", "test", "plain")


@dataclass
class Encoded:
    """One sentence. `spans` are its targets' word pieces, and the lists run over its targets."""

    source: int
    pieces: list[int]
    spans: list[tuple[int, int]]
    candidates: list[list[int]]
    counts: list[list[int]]
    gold: list[list[int]]
    vectors: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float16))
    """A row per target, from a model that has already read the sentence."""


@dataclass
class Batch:
    """`rows` and `spans` have a row per target; the rest are padded (target, candidate)."""

    pieces: torch.Tensor
    mask: torch.Tensor
    rows: torch.Tensor
    spans: torch.Tensor
    sources: torch.Tensor
    candidates: torch.Tensor
    counts: torch.Tensor
    gold: torch.Tensor
    vectors: torch.Tensor


def load_tokenizer() -> Tokenizer:
    """The encoder's word pieces, with every style of quote and dash made the same."""
    tokenizer = Tokenizer.from_pretrained(PRETRAINED)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Replace(Regex("``|''|[“”„]"), '"'),
            normalizers.Replace(Regex("[‘’`ʼ]"), "'"),
            normalizers.Replace(Regex("--+|[–—]"), "-"),
            tokenizer.normalizer,
        ]
    )
    return tokenizer


def semcor_counts(sentences: Iterable[Sentence]) -> dict[str, Counter[object]]:
    """What each SemCor document adds to WordNet's sense counts."""
    counts: dict[str, Counter[object]] = defaultdict(Counter)
    for sentence in sentences:
        if sentence.source == "semcor":
            counts[sentence.document].update(
                (target.entry, synset) for target in sentence.targets for synset in target.gold
            )
    return counts


def encode(sentences: list[Sentence], tokenizer: Tokenizer, inventory: Inventory) -> list[Encoded]:
    """A document's own labels are taken out of its counts, as they will be for unseen text."""
    own = semcor_counts(sentences)
    encoded = []
    for sentence in sentences:
        encoding = tokenizer.encode(sentence.text)
        pieces = encoding.ids[:-1][: MAX_PIECES - 1] + encoding.ids[-1:]
        item = Encoded(SOURCES.index(sentence.source), pieces, [], [], [], [])
        for target in sentence.targets:
            first, last = map(encoding.char_to_token, (target.start, target.end - 1))
            if first is None or last is None or last >= MAX_PIECES - 1:
                continue
            candidates = inventory.candidates[target.entry]
            senses = inventory.content.entries[target.entry]
            item.spans.append((first, last + 1))
            item.candidates.append(candidates)
            item.gold.append(target.gold)
            item.counts.append(
                [
                    max(sense.count - own[sentence.document][target.entry, synset], 0)
                    for sense, synset in zip(senses, candidates, strict=True)
                ]
            )
        if item.spans:
            encoded.append(item)
    return encoded


def by_length(items: list[Encoded], pieces: int, rng: random.Random) -> list[list[Encoded]]:
    """Shuffled groups of about `pieces` word pieces, with little padding."""
    groups: list[list[Encoded]] = [[]]
    for item in sorted(items, key=lambda item: (len(item.pieces), rng.random())):
        if groups[-1] and (len(groups[-1]) + 1) * len(item.pieces) > pieces:
            groups.append([])
        groups[-1].append(item)
    rng.shuffle(groups)
    return groups


def share_out(vectors: np.ndarray, items: list[Encoded]) -> None:
    """Give each sentence its targets' rows."""
    bounds = np.cumsum([len(item.spans) for item in items])[:-1]
    for item, own in zip(items, np.split(vectors.astype(np.float16), bounds), strict=True):
        item.vectors = own


def padded(rows: list[list[int]], fill: int) -> torch.Tensor:
    table = np.full((len(rows), max(map(len, rows))), fill)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table)


def collate(items: list[Encoded]) -> Batch:
    pieces = padded([item.pieces for item in items], -1)
    candidates = padded([row for item in items for row in item.candidates], -1)
    gold = padded([row or [-2] for item in items for row in item.gold], -2)
    return Batch(
        pieces=pieces.clamp(min=0),
        mask=pieces >= 0,
        rows=torch.tensor([row for row, item in enumerate(items) for _ in item.spans]),
        spans=torch.tensor([span for item in items for span in item.spans]),
        sources=torch.tensor([item.source for item in items for _ in item.spans]),
        candidates=candidates,
        counts=padded([row for item in items for row in item.counts], 0),
        gold=(candidates[:, :, None] == gold[:, None, :]).any(2),
        vectors=torch.from_numpy(np.concatenate([item.vectors for item in items])).float(),
    )
