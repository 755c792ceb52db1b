"""Train the tagger on SemCor, a teacher's tags and our own labels, restyled as everyday text."""

import gc
import random
from collections import Counter
from itertools import cycle
from pathlib import Path

import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from training import checkpoints, loop
from training.data import modern
from training.tagger import own_labels, teacher
from training.tagger.contrasts import Contrasts
from training.tagger.lexicon import TrainingLexicon
from training.tagger.network import Network, export
from training.tagger.noise import WITHOUT_APOSTROPHE, Noise
from training.tagger.sources import Sources, read_sources
from training.tagger.targets import UNKNOWN, ExampleMaker, Examples, particle_verbs
from training.tagger.words import Tagged
from wsdengine.api.opening import lexicon_only
from wsdengine.records import no_progress
from wsdengine.text.english.morphology import fold
from wsdengine.text.tagging import features, vocabulary
from wsdengine.text.tagging.features import CLASSES, IS_INFLECTED, MULTIWORD, NAME
from wsdengine.text.tagging.vocabulary import HASHED_ROWS, Vocabulary

WORD_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 6
SENTENCES_A_STEP = 256
_WRITTEN_REPEATS = 6  # in each epoch
_IMPOSSIBLE = -1e4


def known_words(sentences: list[Tagged]) -> tuple[list[str], torch.Tensor]:
    """The words that get a row, and a table of what a pretrained model knows about each."""
    pieces = AutoTokenizer.from_pretrained(WORD_VECTORS).get_vocab()
    counts = Counter(
        fold(part)
        for sentence in sentences
        for word in sentence.words
        if len(word.classes) < CLASSES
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


def schedule(sources: Sources, rng: random.Random) -> list[list[Tagged]]:
    """Each step's sentences. The teacher brings breadth, and the better labels prevail later."""
    steps = []
    for epoch in range(EPOCHS):
        is_early = epoch < EPOCHS / 2
        mix = sources.written * _WRITTEN_REPEATS
        for sentences, share in (
            (sources.taught, 0.8 if is_early else 0.6),
            (sources.semcor, 0.7 if is_early else 1),
            (sources.uses, 0.4 if is_early else 0.6),
        ):
            mix += rng.sample(sentences, round(share * len(sentences)))
        rng.shuffle(mix)
        steps += [mix[at : at + SENTENCES_A_STEP] for at in range(0, len(mix), SENTENCES_A_STEP)]
    return steps


def mean_loss(scores: torch.Tensor, examples: Examples) -> torch.Tensor:
    """Where several classes or verdicts are right, their probabilities count together."""
    targets = torch.from_numpy(examples.targets)
    verdicts = _offered_verdicts(scores, examples)
    losses = _surprise(scores[:, :CLASSES], targets[:, :CLASSES])
    losses += _surprise(verdicts, targets[:, MULTIWORD])
    answers = targets[:, IS_INFLECTED:]
    losses += functional.binary_cross_entropy_with_logits(
        scores[:, IS_INFLECTED:], answers.float(), (answers != UNKNOWN).float(), reduction="none"
    ).sum(1)
    return (losses * torch.from_numpy(examples.weights)).mean()


def _offered_verdicts(scores: torch.Tensor, examples: Examples) -> torch.Tensor:
    is_offered = torch.from_numpy(examples.verdicts_offered)
    return scores[:, MULTIWORD].masked_fill(~is_offered, _IMPOSSIBLE)


def _surprise(scores: torch.Tensor, is_right: torch.Tensor) -> torch.Tensor:
    return scores.logsumexp(1) - scores.masked_fill(is_right == 0, _IMPOSSIBLE).logsumexp(1)


def accuracies(scores: torch.Tensor, examples: Examples) -> str:
    targets = torch.from_numpy(examples.targets).float()
    classes = targets.gather(1, scores[:, :CLASSES].argmax(1, True))
    chosen = _offered_verdicts(scores, examples).argmax(1, True)
    verdicts = targets[:, MULTIWORD].gather(1, chosen)[examples.verdicts_offered.sum(1) > 1]
    return f"held out: class {classes.mean():.4f}, multiword {verdicts.mean():.4f}"


def train(data: Path, database: Path, tests: list[str], work: Path, output: Path) -> None:
    """`database` holds WordNet. `tests` must not be learned from, and `work` keeps checkpoints."""
    with lexicon_only(database, None, no_progress) as stored:
        lexicon = TrainingLexicon(stored)
    # The sources are millions of small tuples, which the collector would only scan again and again.
    gc.disable()
    try:
        sources = read_sources(data, lexicon, tests, work)
        gc.freeze()
    finally:
        gc.enable()
    code = [*sorted(Path(__file__).parent.glob("*.py")), features, vocabulary, loop]
    labels = [*sorted(modern.LABELS.glob("*.tsv")), own_labels.SENTENCES_FILE]
    settings = (
        WORD_VECTORS,
        teacher.PIPELINE,
        EPOCHS,
        SENTENCES_A_STEP,
        lexicon.classes_of_sense,
    )
    checkpoint = checkpoints.checkpoint_path(work, "tagger", *code, *labels, settings, tests)
    fit(sources, lexicon, checkpoint, output)


def fit(sources: Sources, lexicon: TrainingLexicon, checkpoint: Path, output: Path) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    labelled = sources.semcor + sources.taught + sources.uses + sources.written * _WRITTEN_REPEATS
    words, pretrained = known_words(labelled)
    rows = {word: row for row, word in enumerate(words, HASHED_ROWS + 1)}
    with_particles = particle_verbs(sources.taught)
    with_supplement, without = (
        ExampleMaker(Vocabulary(index, rows, forgets=False), with_particles)
        for index in (lexicon.index, lexicon.wordnet_index)
    )
    # The tagger sees what the lexicon offers, so it must meet the lexicon both ways.
    makers = [with_supplement] * 4 + [without]
    contrasts = Contrasts(lexicon.index, sources.taught, with_particles, rng)
    first_words = (sentence.words[0] for sentence in sources.written)
    opening_names = [word.text for word in first_words if word.classes == (NAME,)]
    noise = Noise(lexicon, opening_names, rng)
    model = Network(pretrained)

    def varied(sentence: Tagged) -> Tagged:
        # Our labels are of a word as it was written, and the words around it have none.
        return sentence if sentence.weight > 1 else noise.restyled(contrasts.changed(sentence))

    def loss(step: tuple[list[Tagged], ExampleMaker]) -> torch.Tensor:
        sentences, maker = step
        examples = maker.examples(list(map(varied, sentences)))
        return mean_loss(model(examples.given), examples)

    def report() -> str:
        examples = with_supplement.examples(sources.held_out)
        return accuracies(model(examples.given), examples)

    optimizer = torch.optim.AdamW(model.parameters(), lr=4e-3, weight_decay=0.05, fused=True)
    steps = schedule(sources, rng)
    loop.fit(model, [optimizer], list(zip(steps, cycle(makers))), loss, report, checkpoint, 1000)
    output.mkdir(parents=True, exist_ok=True)
    export(model, with_supplement.examples(steps[0] + steps[1]).given, output)
    (output / "words.txt").write_text("\n".join(words), encoding="utf-8")
