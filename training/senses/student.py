"""Teach the small network the labels, and the scores of the teacher."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training import loop
from training.data.texts import Texts
from training.data.word_forms import NO_ENTRY, WordForms
from training.loop import tensor
from training.senses import network
from training.senses.candidates import Candidates
from training.senses.lessons import AnswerKey, TaughtTexts
from training.senses.muon import Muon
from training.senses.questions import Questions, Targets
from training.senses.rows import Rows, Windows
from training.senses.sense_features import components
from wsdengine.methods.neural.pieces import PieceSplitter

ROWS_A_STEP = 64
TABLE_RATE = 0.03
HEAT = 1.5
"""Softens both distributions, so that the student also learns the order of the losers."""
IMITATION_WEIGHT = 0.6
"""What the teacher's opinion of a word counts for, beside a label."""
STATE_WIDTH = 128
STATE_WEIGHT, FIT_WEIGHT = 0.7, 0.15
HIDDEN_SHARE = 0.06
"""Hiding a few pieces makes it use the rest."""
LOWER_CASE_SHARE = 0.2
BREAK_SHARE = 0.2
"""Users' texts are often a single sentence, so some windows are cut short."""
WRONG_POS_SHARE = 0.25
"""The tagger can be wrong, so the student is sometimes told the rival's part of speech."""
_MASK_PIECE = 103


class Course(NamedTuple):
    lessons: Sequence[TaughtTexts]
    key: AnswerKey
    passes: float
    rate: float
    checkpoint: Path


@torch.no_grad()
def piece_features(folder: Path, splitter: PieceSplitter) -> torch.Tensor:
    """A pretrained encoder's input embedding of each piece, and its reading of the piece alone."""
    model = AutoModel.from_pretrained(folder).to(loop.DEVICE).eval()
    inputs = model.get_input_embeddings().weight
    alone = np.stack(
        np.broadcast_arrays(splitter.opening, np.arange(len(inputs)), splitter.closing), 1
    )
    with loop.bfloat16(loop.DEVICE):
        read = torch.cat([model(part).last_hidden_state[:, 1] for part in tensor(alone).split(512)])
    return torch.cat([functional.normalize(part - part.mean(0)) for part in (inputs, read)], 1)


def piece_senses(
    tokenizer_file: Path, count: int, key: AnswerKey, forms: WordForms, candidates: Candidates
) -> torch.Tensor:
    """For each piece that is a word, the mean of the teacher's vectors for its senses."""
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    entries = forms.entries([tokenizer.id_to_token(piece) or "#" for piece in range(count)])
    piece, column = np.nonzero(entries != NO_ENTRY)
    choices = candidates.of(entries[piece, column])
    vectors = key.senses[choices.synset] - key.senses.mean(0)
    weighted = tensor(vectors * np.exp(2 * choices.usual_prior())[:, None]).float()
    totals = weighted.new_zeros(count, weighted.shape[1])
    return functional.normalize(totals.index_add(0, tensor(choices.groups.spread(piece)), weighted))


class Student(nn.Module):
    def __init__(self, pieces: torch.Tensor, teachers_senses: np.ndarray) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.words = network.Table(pieces.to(loop.DEVICE), network.SIZE, 1.0)
        self.body, self.head = network.Body(), network.Head()
        self.senses = network.Table(tensor(teachers_senses), network.WIDTH, 0.15)
        self.level = nn.Parameter(torch.tensor(-2.0))
        self.to_states = nn.Linear(network.WIDTH, STATE_WIDTH)
        """Its guess at the teacher's vector."""
        self.to(loop.DEVICE)

    def forward(self, rows: Rows, pos: np.ndarray) -> torch.Tensor:
        """A vector per target."""
        distinct, which = np.unique(rows.pieces, return_inverse=True)
        words = functional.embedding(tensor(which), self.words(tensor(distinct)).float())
        words = words.to(loop.fastest_dtype())
        states = self.body(words, tensor(rows.capitals).float(), tensor(rows.window)).flatten(0, 1)
        first, last = (states.index_select(0, tensor(at)) for at in (rows.first, rows.last))
        return self.head(first, last, tensor(pos))


class _Answers:
    """The lessons' targets end to end."""

    def __init__(
        self, lessons: Sequence[TaughtTexts], key: AnswerKey, candidates: Candidates
    ) -> None:
        self.key = key
        self.targets = Targets.joined([_targets(lesson) for lesson in lessons])
        self.is_taught = np.concatenate(
            [np.full(len(lesson.rival), lesson.vectors is not None) for lesson in lessons]
        )
        self._row = np.cumsum(self.is_taught) - 1
        self._vectors = np.concatenate([one.vectors for one in lessons if one.vectors is not None])
        # The student need only know the axes on which a word's senses differ.
        rivals = candidates.of(np.flatnonzero(candidates.size > 1))
        firsts = rivals.groups.spread(rivals.synset[rivals.groups.first])
        axes = components(key.senses[rivals.synset] - key.senses[firsts], STATE_WIDTH)
        sample = self._vectors[:: len(self._vectors) // 50_000 + 1].astype(np.float32)
        self._centre = tensor(sample.mean(0))
        self._axes = tensor(axes / (sample @ axes).var(0).mean() ** 0.5)

    def vectors(self, targets: np.ndarray) -> np.ndarray:
        """The teacher's. They mean nothing for targets that are not taught."""
        return np.asarray(self._vectors[self._row[targets]])

    def states(self, targets: np.ndarray) -> torch.Tensor:
        return (tensor(self.vectors(targets)).float() - self._centre) @ self._axes


def _targets(lesson: TaughtTexts) -> Targets:
    texts = lesson.texts
    return Targets(texts.entry, lesson.rival, texts.gold, np.full(len(texts.entry), texts.source))


def train(
    student: Student,
    course: Course,
    tuning: Sequence[Texts],
    candidates: Candidates,
    splitter: PieceSplitter,
) -> None:
    rng = np.random.default_rng(0)
    answers = _Answers(course.lessons, course.key, candidates)
    windows = Windows([lesson.texts for lesson in course.lessons], splitter)
    steps: list[Rows] = []
    for done in range(int(np.ceil(course.passes))):
        one_pass = list(windows.steps(ROWS_A_STEP, rng, BREAK_SHARE))
        steps += one_pass[: int(np.ceil(len(one_pass) * min(course.passes - done, 1)))]

    def loss(rows: Rows) -> torch.Tensor:
        return _loss(student, _roughened(rows, rng), answers, candidates, rng)

    def report() -> dict[str, float]:
        return {texts.source: accuracy(student, texts, candidates, splitter) for texts in tuning}

    optimizers = _optimizers(student, course.rate)
    loop.fit(student, optimizers, steps, loss, report, course.checkpoint)


def _roughened(rows: Rows, rng: np.random.Generator) -> Rows:
    is_hidden = rng.random(rows.pieces.size) < HIDDEN_SHARE
    keeps_case = rng.random((len(rows.pieces), 1)) > LOWER_CASE_SHARE
    is_asked = ~is_hidden[rows.first] & ~is_hidden[rows.last]
    return rows._replace(
        target=rows.target[is_asked],
        first=rows.first[is_asked],
        last=rows.last[is_asked],
        pieces=np.where(is_hidden.reshape(rows.pieces.shape), _MASK_PIECE, rows.pieces),
        capitals=rows.capitals * keeps_case,
    )


def _loss(
    student: Student,
    rows: Rows,
    answers: _Answers,
    candidates: Candidates,
    rng: np.random.Generator,
) -> torch.Tensor:
    targets = answers.targets.take(rows.target)
    is_misled = (targets.rival != NO_ENTRY) & (rng.random(len(rows.target)) < WRONG_POS_SHARE)
    pos = candidates.pos[np.where(is_misled, targets.rival, targets.entry)]
    questions = Questions(targets, candidates)
    with loop.bfloat16(loop.DEVICE):
        vectors = student(rows, pos)
        of_questions = vectors.index_select(0, tensor(questions.target))
        scores = questions.choices.dots(of_questions, student.senses) + student.level
        guesses = student.to_states(vectors).float()
    # To guess the teacher's vector tells it more about each word than the scores do.
    is_taught = tensor(answers.is_taught[rows.target]).float()
    distance = is_taught @ (guesses - answers.states(rows.target)).square().mean(1)
    imitation = _disagreement(scores, questions, rows.target, answers) + STATE_WEIGHT * distance
    return (questions.label_loss(scores) + IMITATION_WEIGHT * imitation) / len(rows.target)


def _disagreement(
    scores: torch.Tensor, questions: Questions, targets: np.ndarray, answers: _Answers
) -> torch.Tensor:
    """It is to choose as the teacher does, and to agree on whether each sense fits."""
    choices, asked = questions.choices, targets[questions.target]
    scores = scores + tensor(choices.usual_prior()).float()
    taught = answers.key.scores(choices, answers.vectors(asked))
    is_taught = choices.groups.spread(answers.is_taught[asked])
    is_own_entry = choices.groups.owner < len(targets)

    wanted = choices.groups.log_softmax(taught / HEAT)
    importance = tensor(np.exp(wanted) * is_taught * is_own_entry).float()
    divergence = importance @ (tensor(wanted).float() - choices.log_softmax(scores / HEAT))
    misfit = functional.binary_cross_entropy_with_logits(
        scores, tensor(taught).float().sigmoid(), tensor(is_taught).float(), reduction="sum"
    )
    return divergence * HEAT**2 + FIT_WEIGHT * misfit


def _optimizers(student: Student, rate: float) -> list[torch.optim.Optimizer]:
    tables = (student.words, student.senses)
    layers = [*student.body.modules(), *student.head.modules()]
    matrices = [layer.weight for layer in layers if isinstance(layer, nn.Linear)]
    maps = [table.map.weight for table in tables]
    free = [table.free.weight for table in tables]
    taken = {*matrices, *maps, *free}
    rest = [parameter for parameter in student.parameters() if parameter not in taken]
    groups = [
        {"params": maps, "lr": rate / 4, "weight_decay": 0.01},
        {"params": rest, "lr": rate, "weight_decay": 0},
    ]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True),
        Muon(matrices, rate, weight_decay=0.05),
        # A large eps keeps a rare sense from taking a full step for a tiny fault.
        torch.optim.SparseAdam(free, TABLE_RATE, betas=(0.9, 0.99), eps=1e-5),
    ]


@torch.no_grad()
def accuracy(
    student: Student, texts: Texts, candidates: Candidates, splitter: PieceSplitter
) -> float:
    vectors = torch.zeros(len(texts.entry), network.WIDTH, device=loop.DEVICE)
    choices = candidates.of(texts.entry)
    with loop.bfloat16(loop.DEVICE):
        for rows in Windows([texts], splitter).steps(ROWS_A_STEP, np.random.default_rng(0), 0):
            pos = candidates.pos[texts.entry[rows.target]]
            vectors[tensor(rows.target)] = student(rows, pos).float()
        dots = choices.dots(vectors, student.senses)
    return choices.accuracy(dots.cpu().numpy(), texts.gold)
