"""The teacher: the whole encoder learns from labels, together with the sense vectors."""

import random
from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training import batching, loop
from training.batching import PRETRAINED, SOURCES, Batch, Encoded
from training.encoder import WIDTH, Encoder
from training.inventory import Inventory

ANCESTORS = 3


@torch.no_grad()
def embed_glosses(inventory: Inventory) -> torch.Tensor:
    """A frozen embedding per synset: of its gloss if it is a candidate, else of its lemmas."""
    encoder = AutoModel.from_pretrained(PRETRAINED).eval()
    tokenizer = batching.load_tokenizer()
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
            states = encoder(pieces.clamp(min=0), pieces >= 0).last_hidden_state.float()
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

    @torch.no_grad()
    def table(self) -> torch.Tensor:
        return torch.cat([self(part) for part in torch.arange(len(self.features)).split(8192)])


class Teacher(nn.Module):
    def __init__(self, inventory: Inventory, glosses: torch.Tensor) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.encoder.words.requires_grad_(False)
        # Both sides start from the glosses' principal axes, so training starts from raw similarity.
        basis = torch.linalg.eigh(glosses[inventory.ambiguous].T.cov())[1][:, -WIDTH:].T
        self.senses = SenseVectors(inventory, glosses, basis)
        self.encoder.word_map.weight.data = 1.5 * basis
        for parameter in (self.encoder.word_map.bias, *self.encoder.sentence_map.parameters()):
            nn.init.zeros_(parameter)
        weights = [0.2 if source in ("examples", "glosses") else 0.6 for source in SOURCES]
        self.count_weights = nn.Parameter(torch.tensor(weights))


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


def train(
    inventory: Inventory,
    items: list[Encoded],
    tuning: dict[str, list[Encoded]],
    glosses: torch.Tensor,
    work: Path,
) -> Teacher:
    torch.manual_seed(0)
    rng = random.Random(0)
    teacher = Teacher(inventory, glosses)
    # Sentences with few labels cost more than they teach. The second pass keeps the best labels.
    masc = SOURCES.index("masc")
    first = [i for i in items if i.source != masc or len(i.pieces) < 7 * len(i.spans)]
    second = [i for i in items if i.source != masc and len(i.pieces) < 16 * len(i.spans)]
    steps = batching.by_length(first, 1200, rng) + batching.by_length(second, 1200, rng)

    def score(batch: Batch) -> torch.Tensor:
        return logits(teacher.encoder(batch), batch, teacher.senses, teacher.count_weights)

    def loss(group: list[Encoded]) -> torch.Tensor:
        batch = batching.collate(group)
        return gold_loss(score(batch), batch).sum() / 170

    encoder = teacher.encoder
    maps = [*encoder.word_map.parameters(), *encoder.sentence_map.parameters()]
    body = [*encoder.layers.parameters(), *encoder.norm.parameters(), encoder.positions]
    dense = torch.optim.AdamW(
        [
            {"params": body, "lr": 1.6e-4},
            {"params": [*maps, teacher.senses.map.weight], "lr": 8e-4},
            {"params": [teacher.count_weights], "lr": 2e-3},
        ],
        fused=True,
    )
    sparse = torch.optim.SparseAdam(teacher.senses.learned.parameters(), lr=1.2e-3)
    checkpoint = work / "teacher.pt"
    loop.fit(
        teacher, [dense, sparse], steps, loss, lambda: accuracy(score, tuning), checkpoint, 400
    )
    return teacher
