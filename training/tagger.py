"""Train and export the tagger: summed feature embeddings under a few narrow convolutions."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from training import labelled, loop, tagger_data
from training.batching import PRETRAINED
from training.graph import FLOAT, INT32, Graph
from training.inventory import Inventory
from training.tagger_data import Tagged
from wsdengine.records import Kind
from wsdengine.text import features, vocabulary
from wsdengine.text.entry_index import NONE, Entry, EntryIndex, build_index
from wsdengine.text.features import CLASSES, IS_INFLECTED, IS_MULTIWORD, OUTPUTS
from wsdengine.text.morphology import fold
from wsdengine.text.tokens import CLITICS
from wsdengine.text.vocabulary import HASHED_ROWS, Vocabulary

WIDTH = 96
STEPS = (1, 2, 1, 2)
EPOCHS = 10
SENTENCES_A_STEP = 96


class Tagger(nn.Module):
    pretrained: torch.Tensor

    def __init__(self, pretrained: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("pretrained", pretrained, persistent=False)
        self.embedding = nn.EmbeddingBag(len(pretrained), WIDTH, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.02)
        self.project = nn.Linear(pretrained.shape[1], WIDTH, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in STEPS)
        self.output = nn.Linear(WIDTH, OUTPUTS)

    def forward(self, rows: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        state = self.embedding(rows) + self.project(self.pretrained[rows[:, 0]])
        state = functional.dropout(state, 0.2, self.training) * mask
        for step, layer in zip(STEPS, self.layers, strict=True):
            window = torch.cat([state.roll(step, 0), state, state.roll(-step, 0)], 1)
            with loop.bfloat16():
                change = layer(window).relu()
            state = (state + change) * mask
        scores: torch.Tensor = self.output(state)
        return scores

    def export(self, path: Path) -> None:
        graph = Graph()
        rows, mask = graph.input("rows", INT32, ["n", "f"]), graph.input("mask", FLOAT, ["n", 1])
        table = (self.embedding.weight + self.project(self.pretrained)).half()
        gathered = graph.op(
            "Gather", graph.op("Cast", table, to=FLOAT), graph.op("Transpose", rows)
        )
        state = graph.op("Mul", graph.op("ReduceSum", gathered, [0], keepdims=0), mask)
        end = [np.iinfo(np.int64).max]
        for step, layer in zip(STEPS, self.layers, strict=True):
            assert isinstance(layer, nn.Linear)
            padded = graph.op("Pad", state, [step, 0, step, 0])
            before = graph.op("Slice", padded, [0], [-2 * step], [0])
            after = graph.op("Slice", padded, [2 * step], end, [0])
            window = graph.op("Concat", before, state, after, axis=1)
            change = graph.op("Relu", graph.op("Gemm", window, layer.weight, layer.bias, transB=1))
            state = graph.op("Mul", graph.op("Add", state, change), mask)
        graph.save(graph.op("Gemm", state, self.output.weight, self.output.bias, transB=1), path)


def entry_index(inventory: Inventory) -> EntryIndex:
    entries = {}
    for number, ((lemma, pos), senses) in enumerate(inventory.content.entries.items()):
        kinds = int(np.bitwise_or.reduce([sense.kind for sense in senses]))
        weight = sum(sense.count + 1 for sense in senses)
        entries[lemma, pos] = Entry(number, lemma, pos, kinds, weight)
    forms = [(form, entries[lemma, pos].id) for form, lemma, pos in inventory.content.forms]
    return EntryIndex(build_index(list(entries.values()), forms))


def tensors(sentences: list[Tagged], words: Vocabulary) -> list[torch.Tensor]:
    """Features, mask and targets. A yes-or-no target is -1 where nothing is known."""
    given = [word for sentence in sentences for word in sentence.words]
    # Clitics are joined to their word, as they are in running text.
    gaps = ["" if fold(word.text) in CLITICS else " " for word in given]
    sizes = np.array([len(word.text) for word in given])
    ends = np.cumsum(sizes + [len(gap) for gap in gaps])
    starts = ends - sizes
    firsts = np.cumsum([0] + [len(sentence.words) for sentence in sentences[:-1]])
    text = "".join(gap + word.text for gap, word in zip(gaps, given, strict=True))
    sequence = features.describe(words, text, np.append(0, starts[firsts[1:]]))
    tokens, matches = sequence.tokens, sequence.multiwords
    owner = np.maximum(np.searchsorted(starts, tokens.start, "right") - 1, 0)

    allowed = np.zeros((len(given), CLASSES), bool)
    for number, word in enumerate(given):
        allowed[number, word.classes] = True
    targets = np.full((len(owner), OUTPUTS), -1, np.float32)
    targets[:, :CLASSES] = allowed[owner]
    whole = (owner[matches.first] == owner[matches.last]) & (
        tokens.start[matches.first] == starts[owner[matches.first]]
    )
    shown = np.array([word.shows_multiwords for word in given])[owner[matches.first]]
    inside = owner[matches.first] == owner[matches.last]
    targets[matches.first[shown & (whole | ~inside)], IS_MULTIWORD] = whole[
        shown & (whole | ~inside)
    ]

    # The parts of a multiword or a compound keep no label, unless it is a name or a known entry.
    is_part = np.bincount(owner)[owner] > 1
    is_entry = np.isin(owner, owner[matches.first[whole]])
    targets[is_part & ~is_entry & ~allowed[owner, features.PERSON :].any(1), :CLASSES] = 1

    exact, base = tokens.columns[:, vocabulary.EXACT], tokens.columns[:, vocabulary.BASE]
    for token, pos in np.argwhere((exact != NONE) & (base != NONE) & ~is_part[:, None]).tolist():
        word = given[owner[token]]
        if word.lemma and word.classes == (pos,):
            targets[token, IS_INFLECTED] = word.lemma != words.index.lemmas[exact[token, pos]]
    rows, mask, positions = features.spaced(sequence.features, sequence.sentence)
    return [torch.from_numpy(array) for array in (rows, mask, positions, targets)]


def known_words(sentences: list[Tagged]) -> tuple[list[str], torch.Tensor]:
    """The words that get a row, and a table of what a pretrained model knows about each."""
    pieces = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    counts = Counter(
        fold(part) for s in sentences for word in s.words for part in word.text.split()
    )
    frequent = {word for word, count in counts.items() if count > 2}
    words = sorted(frequent | {piece for piece in pieces if piece.isascii() and piece.isalpha()})
    vectors = AutoModel.from_pretrained(PRETRAINED).get_input_embeddings().weight.detach()
    vectors = (vectors - vectors.mean(0)) / vectors.std() / 2
    table = torch.zeros(HASHED_ROWS + 1 + len(words), vectors.shape[1])
    for row, word in enumerate(words, HASHED_ROWS + 1):
        if word in pieces:
            table[row] = vectors[pieces[word]]
    return words, table


def train(data: Path, inventory: Inventory, tests: list[str], work: Path, output: Path) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    semcor = list(tagger_data.semcor(data / "training/semcor.tar.xz", inventory))
    masc = list(tagger_data.masc(data / "training/masc-pos.tar.xz"))
    semcor, masc = labelled.without_overlap(semcor, tests), labelled.without_overlap(masc, tests)
    held_out = [sentence for sentence in semcor if sentence.held_out]
    semcor = [sentence for sentence in semcor if not sentence.held_out]
    words, pretrained = known_words(semcor + masc)
    index = entry_index(inventory)
    reader = Vocabulary(index, {word: row for row, word in enumerate(words, HASHED_ROWS + 1)})
    common = [
        lemma
        for entry, lemma in enumerate(index.lemmas)
        if lemma.isalpha() and index.kinds[entry] == Kind.COMMON and index.pos[entry] == 0
        if index.weights[entry] > 3
    ]
    steps = []
    for epoch in range(EPOCHS):
        # MASC's noisier tags bring breadth early on; SemCor's conventions have the last word.
        mix = semcor + rng.sample(masc, len(masc) // (1 if epoch < EPOCHS / 2 else 4))
        rng.shuffle(mix)
        steps += [mix[at : at + SENTENCES_A_STEP] for at in range(0, len(mix), SENTENCES_A_STEP)]
    model = Tagger(pretrained)

    def loss(group: list[Tagged]) -> torch.Tensor:
        restyled = [tagger_data.restyled(sentence, common, rng) for sentence in group]
        rows, mask, positions, targets = tensors(restyled, reader)
        rows[torch.rand(len(rows)) < 0.07, 0] = HASHED_ROWS  # learn to do without the word
        scores = model(rows, mask)[positions]
        classes = scores[:, :CLASSES].log_softmax(1).masked_fill(targets[:, :CLASSES] == 0, -1e4)
        known = targets[:, CLASSES:] >= 0
        answers = functional.binary_cross_entropy_with_logits(
            scores[:, CLASSES:][known], targets[:, CLASSES:][known], reduction="sum"
        )
        return (answers - classes.logsumexp(1).sum()) / len(scores)

    def report() -> str:
        rows, mask, positions, targets = tensors(held_out, reader)
        scores = model(rows, mask)[positions]
        right = [targets.gather(1, scores[:, :CLASSES].argmax(1, True)).mean()]
        for column in (IS_INFLECTED, IS_MULTIWORD):
            known = targets[:, column] >= 0
            right.append(((scores[known, column] > 0) == targets[known, column]).float().mean())
        return "held out: class {:.4f}, inflection {:.4f}, multiword {:.4f}".format(*right)

    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3, weight_decay=0.05, fused=True)
    loop.fit(model, [optimizer], steps, loss, report, work / "tagger.pt", every=1000)
    output.mkdir(parents=True, exist_ok=True)
    model.export(output / "tagger.onnx")
    (output / "words.txt").write_text("\n".join(words), encoding="utf-8")
