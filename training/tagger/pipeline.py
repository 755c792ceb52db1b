"""Train the tagger on SemCor, MASC and a teacher's tags, restyled as everyday text."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from training import loop
from training.data import labelled
from training.data.inventory import Inventory
from training.tagger import data as tagger_data
from training.tagger import teacher as tagger_teacher
from training.tagger.contrasts import Contrasts
from training.tagger.data import Tagged
from training.tagger.network import Network, export
from training.tagger.noise import WITHOUT_APOSTROPHE, Noise
from training.tagger.targets import UNKNOWN, ExampleMaker, Examples, particle_verbs
from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN, fold, regular_bases
from wsdengine.text.entry_index import Entry, EntryIndex, build_index
from wsdengine.text.tagging.features import CLASSES, IS_INFLECTED, IS_MULTIWORD
from wsdengine.text.tagging.vocabulary import HASHED_ROWS, Vocabulary

WORD_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 13
SENTENCES_A_STEP = 128


def entry_index(inventory: Inventory) -> EntryIndex:
    entries = {}
    for number, ((lemma, pos), senses) in enumerate(inventory.content.entries.items()):
        kinds = int(np.bitwise_or.reduce([sense.kind for sense in senses]))
        weight = sum(sense.count + 1 for sense in senses)
        entries[lemma, pos] = Entry(number, lemma, pos, kinds, weight)
    forms = [(form, entries[entry].id) for form, entry in inventory.content.forms]
    return EntryIndex(build_index(list(entries.values()), forms), regular_bases)


def known_words(sentences: list[Tagged]) -> tuple[list[str], torch.Tensor]:
    """The words that get a row, and a table of what a pretrained model knows about each."""
    pieces = AutoTokenizer.from_pretrained(WORD_VECTORS).get_vocab()
    counts = Counter(
        fold(part)
        for sentence in sentences
        for word in sentence.words
        for part in word.text.split()
    )
    frequent = {word for word, count in counts.items() if count > 4} | WITHOUT_APOSTROPHE
    words = sorted(frequent | {piece for piece in pieces if piece.isascii() and piece.isalpha()})
    vectors = AutoModel.from_pretrained(WORD_VECTORS).get_input_embeddings().weight.detach()
    vectors = (vectors - vectors.mean(0)) / vectors.std() / 2
    table = torch.zeros(HASHED_ROWS + 1 + len(words), vectors.shape[1])
    for row, word in enumerate(words, HASHED_ROWS + 1):
        if word in pieces:
            table[row] = vectors[pieces[word]]
    return words, table


def everyday_nouns(index: EntryIndex) -> list[str]:
    is_everyday = (index.kinds[:-1] == Kind.COMMON) & (index.weights[:-1] > 3) & (index.pos == NOUN)
    lemmas = (index.lemmas[entry] for entry in np.flatnonzero(is_everyday))
    return [lemma for lemma in lemmas if lemma.isalpha()]


def schedule(
    semcor: list[Tagged], masc: list[Tagged], taught: list[Tagged], rng: random.Random
) -> list[list[Tagged]]:
    """Each step's sentences. Other taggers' tags bring breadth; SemCor's conventions prevail."""
    steps = []
    for epoch in range(EPOCHS):
        is_early = epoch < EPOCHS / 2
        mix = semcor + rng.sample(masc, len(masc) // (3 if is_early else 6))
        mix += rng.sample(taught, len(taught) * (6 if is_early else 3) // 8)
        rng.shuffle(mix)
        steps += [mix[at : at + SENTENCES_A_STEP] for at in range(0, len(mix), SENTENCES_A_STEP)]
    return steps


def scored(model: Network, examples: Examples) -> tuple[torch.Tensor, torch.Tensor]:
    """The model's scores, and the targets."""
    return model(examples.given), torch.from_numpy(examples.targets)


def mean_loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    classes = scores[:, :CLASSES].log_softmax(1).masked_fill(targets[:, :CLASSES] == 0, -1e4)
    is_known = targets[:, CLASSES:] != UNKNOWN
    answers = functional.binary_cross_entropy_with_logits(
        scores[:, CLASSES:][is_known], targets[:, CLASSES:][is_known], reduction="sum"
    )
    return (answers - classes.logsumexp(1).sum()) / len(scores)


def accuracies(scores: torch.Tensor, targets: torch.Tensor) -> str:
    right = targets.gather(1, scores[:, :CLASSES].argmax(1, True)).mean()
    report = f"held out: class {right:.4f}"
    for name, column in (("inflection", IS_INFLECTED), ("multiword", IS_MULTIWORD)):
        is_known = targets[:, column] != UNKNOWN
        right = ((scores[is_known, column] > 0) == targets[is_known, column]).float().mean()
        report += f", {name} {right:.4f}"
    return report


def train(data: Path, inventory: Inventory, tests: list[str], work: Path, output: Path) -> None:
    """`tests` are sentences that must not be learned from. `work` keeps checkpoints."""
    torch.manual_seed(0)
    rng = random.Random(0)
    teachers_tags = tagger_teacher.tagged_sentences(data / "text/plain.jsonl.xz", work)
    taught = labelled.without_overlap(map(tagger_data.from_teacher, teachers_tags), tests)
    masc = labelled.without_overlap(tagger_data.masc(data / "training/masc-pos.tar.xz"), tests)
    semcor = labelled.without_overlap(
        tagger_data.semcor(data / "training/semcor.tar.xz", inventory), tests
    )
    held_out = [sentence for sentence in semcor if sentence.held_out]
    semcor = [sentence for sentence in semcor if not sentence.held_out]

    words, pretrained = known_words(semcor + masc + taught)
    index = entry_index(inventory)
    vocabulary = Vocabulary(index, {word: row for row, word in enumerate(words, HASHED_ROWS + 1)})
    with_particles = particle_verbs(taught)
    maker = ExampleMaker(vocabulary, with_particles)
    contrasts = Contrasts(index, taught, with_particles, rng)
    noise = Noise(everyday_nouns(index), rng)
    model = Network(pretrained)

    def loss(sentences: list[Tagged]) -> torch.Tensor:
        varied = [noise.restyled(contrasts.changed(sentence)) for sentence in sentences]
        return mean_loss(*scored(model, maker.examples(varied)))

    def report() -> str:
        return accuracies(*scored(model, maker.examples(held_out)))

    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3, weight_decay=0.05, fused=True)
    steps = schedule(semcor, masc, taught, rng)
    loop.fit(model, [optimizer], steps, loss, report, work / "tagger.pt", every=1000)
    output.mkdir(parents=True, exist_ok=True)
    sample = maker.examples([noise.restyled(sentence) for sentence in steps[0] + steps[1]]).given
    export(model, sample, output)
    (output / "words.txt").write_text("\n".join(words), encoding="utf-8")
