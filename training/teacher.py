"""The teacher: a full-size encoder that learns target vectors, and the sense vectors they meet."""

import random
from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training import batching, loop
from training.batching import SOURCES, Batch, Encoded
from training.corpus import Corpus
from training.inventory import Inventory

ENCODER = "sentence-transformers/all-mpnet-base-v2"
WIDTH = 256
FROZEN_LAYERS = 4
ANCESTORS = 3


@torch.no_grad()
def embed_glosses(inventory: Inventory) -> torch.Tensor:
    """A frozen embedding per synset: of its gloss if it is a candidate, else of its lemmas."""
    encoder = AutoModel.from_pretrained(ENCODER).eval()
    tokenizer = batching.load_tokenizer(ENCODER)
    ambiguous = set(inventory.ambiguous)
    items = []
    for number, synset in enumerate(inventory.synsets):
        text = synset.lemmas[0]
        if number in ambiguous:
            text = f"{', '.join(synset.lemmas[:4])}: {synset.definition}"
        items.append(Encoded(number, tokenizer.encode(text).ids[:48], [], [], [], []))
    vectors = torch.zeros(len(items), encoder.config.hidden_size)
    with loop.bfloat16():
        for group in batching.by_length(items, 1024, random.Random(0)):
            pieces = batching.padded([item.pieces for item in group], -1)
            states = encoder(pieces.clamp(min=1), pieces >= 0).last_hidden_state.float()
            summed = (states * (pieces >= 0)[..., None]).sum(1)
            vectors[[item.source for item in group]] = functional.normalize(summed, dim=1)
    return vectors


class SenseVectors(nn.Module):
    """A map of a synset's and its relatives' glosses, plus vectors learned for its ancestry."""

    features: torch.Tensor
    ancestry: torch.Tensor

    def __init__(self, inventory: Inventory, glosses: torch.Tensor, basis: torch.Tensor) -> None:
        super().__init__()
        centred = glosses - glosses.mean(0)
        count = len(inventory.synsets)

        def mean_over(links: dict[int, list[int]]) -> torch.Tensor:
            flat = torch.tensor([other for synset in range(count) for other in links[synset]])
            sizes = torch.tensor([0] + [len(links[synset]) for synset in range(count - 1)])
            return functional.embedding_bag(flat, centred, sizes.cumsum(0))

        parts = [centred, mean_over(inventory.hypernyms), mean_over(inventory.relatives)]
        self.register_buffer("features", torch.cat(parts, 1).half(), persistent=False)
        supersenses = sorted({str(synset.supersense) for synset in inventory.synsets})
        ancestry = []
        for number, synset in enumerate(inventory.synsets):
            line = [number]
            for _ in range(ANCESTORS):
                line.append((inventory.hypernyms[line[-1]] or line[-1:])[0])
            ancestry.append([*line, count + supersenses.index(str(synset.supersense))])
        self.register_buffer("ancestry", torch.tensor(ancestry), persistent=False)
        self.learned = nn.Embedding(count + len(supersenses), WIDTH, sparse=True)
        nn.init.zeros_(self.learned.weight)
        self.map = nn.Linear(self.features.shape[1], WIDTH, bias=False)
        self.map.weight.data = torch.cat([basis, 0.25 * basis, 0.5 * basis], 1)

    def forward(self, synsets: torch.Tensor) -> torch.Tensor:
        features = functional.dropout(self.features[synsets].float(), 0.1, self.training)
        learned = self.learned(self.ancestry[synsets])
        kept = functional.dropout(torch.ones(*learned.shape[:2], 1), 0.2, self.training)
        vectors: torch.Tensor = self.map(features) + (learned * kept).sum(1)
        return vectors


class Teacher(nn.Module):
    def __init__(self, inventory: Inventory, glosses: torch.Tensor) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            ENCODER, hidden_dropout_prob=0, attention_probs_dropout_prob=0, add_pooling_layer=False
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.relative_attention_bias.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        # Both sides start from the glosses' principal axes, so training starts from raw similarity.
        basis = torch.linalg.eigh(glosses[inventory.ambiguous].T.cov())[1][:, -WIDTH:].T
        self.senses = SenseVectors(inventory, glosses, basis.clone())
        self.map = nn.Linear(2 * basis.shape[1], WIDTH)
        self.map.weight.data = torch.cat([0.7 * basis, 0.3 * basis], 1)
        nn.init.zeros_(self.map.bias)
        weights = [0.2 if source in ("examples", "glosses") else 0.6 for source in SOURCES]
        self.count_weights = nn.Parameter(torch.tensor(weights))

    def forward(self, batch: Batch) -> torch.Tensor:
        """A vector per target, from its word pieces and its whole sentence."""
        with loop.bfloat16():
            states = self.encoder(batch.pieces, batch.mask).last_hidden_state.float()
        sums = functional.pad(states.cumsum(1), (0, 0, 1, 0))
        word = sums[batch.rows, batch.spans[:, 1]] - sums[batch.rows, batch.spans[:, 0]]
        sentence = sums[batch.rows, batch.mask.sum(1)[batch.rows]]
        both = torch.cat([functional.normalize(word), functional.normalize(sentence)], 1)
        vectors: torch.Tensor = 14 * self.map(both)
        return vectors


def logits(
    vectors: torch.Tensor,
    batch: Batch,
    senses: Callable[[torch.Tensor], torch.Tensor],
    count_weights: torch.Tensor,
) -> torch.Tensor:
    """Each candidate's score: its dot product with the target, plus a prior on its count."""
    synsets, where = batch.candidates.clamp(min=0).unique(return_inverse=True)
    dots = (vectors @ senses(synsets).T).gather(1, where)
    prior = count_weights[batch.sources, None] * batch.counts.log1p()
    return (dots + prior).masked_fill(batch.candidates < 0, -1e4)


def gold_loss(scores: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Per labelled target, minus the log of the probability of all its right senses."""
    losses = -scores.log_softmax(1).masked_fill(~batch.gold, -1e4).logsumexp(1)
    return losses[batch.gold.any(1)]


def accuracy(score: Callable[[Batch], torch.Tensor], tuning: dict[str, list[Encoded]]) -> str:
    """On ambiguous words: all of them, and those whose first sense is wrong."""
    figures = []
    for name, items in tuning.items():
        batches = map(batching.collate, batching.by_length(items, 1024, random.Random(0)))
        pairs = [(b.gold.gather(1, score(b).argmax(1, True))[:, 0], b.gold[:, 0]) for b in batches]
        right, first = (torch.cat(column) for column in zip(*pairs, strict=True))
        overall, rare = right.float().mean(), right[~first].float().mean()
        figures.append(f"{name} {100 * overall:.1f} (first sense wrong: {100 * rare:.1f})")
    return ", ".join(figures)


def train(inventory: Inventory, corpus: Corpus, glosses: torch.Tensor, work: Path) -> Teacher:
    torch.manual_seed(0)
    rng = random.Random(0)
    teacher = Teacher(inventory, glosses)
    tokenizer = batching.load_tokenizer(ENCODER)
    items = batching.encode(corpus.train, tokenizer, inventory)
    tuning = {
        "held out": batching.encode(corpus.held_out, tokenizer, inventory),
        "semeval2007": batching.encode(corpus.semeval2007, tokenizer, inventory),
    }
    # Sentences with few labels cost more than they teach. The second pass keeps the best labels.
    masc = SOURCES.index("masc")
    first = [i for i in items if i.source != masc or len(i.pieces) < 6 * len(i.spans)]
    second = [i for i in items if i.source != masc and len(i.pieces) < 11 * len(i.spans)]
    steps = batching.by_length(first, 1000, rng) + batching.by_length(second, 1000, rng)

    def score(batch: Batch) -> torch.Tensor:
        return logits(teacher(batch), batch, teacher.senses, teacher.count_weights)

    def loss(group: list[Encoded]) -> torch.Tensor:
        batch = batching.collate(group)
        return gold_loss(score(batch), batch).sum() / 170

    encoder = [parameter for parameter in teacher.encoder.parameters() if parameter.requires_grad]
    dense = torch.optim.AdamW(
        [
            {"params": encoder, "lr": 7e-5},
            {"params": [*teacher.map.parameters(), teacher.senses.map.weight], "lr": 4e-4},
            {"params": [teacher.count_weights], "lr": 2e-3},
        ],
        fused=True,
    )
    sparse = torch.optim.SparseAdam(teacher.senses.learned.parameters(), lr=8e-4)
    checkpoint = work / "teacher.pt"
    loop.fit(teacher, [dense, sparse], steps, loss, lambda: accuracy(score, tuning), checkpoint, 400)
    return teacher
