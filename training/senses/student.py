"""Teach the small network the scores and vectors of larger ones."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from training import loop
from training.data.texts import Texts
from training.loop import tensor
from training.senses import network
from training.senses.candidates import PRIOR, Candidates
from training.senses.lessons import STATE_WIDTH, Lesson
from training.senses.muon import Muon
from training.senses.rows import Rows, Windows
from wsdengine.methods.neural.pieces import PieceSplitter
from wsdengine.scoring.groups import Groups

ROWS_A_STEP = 64
HEAT = 1.5
"""Softens both distributions, so that the student also learns the order of the losers."""
GOLD_BONUS = 2.0
STATE_WEIGHT, FIT_WEIGHT = 0.7, 0.15
HIDDEN_SHARE = 0.03
"""Hiding a few pieces that are not targets makes it use the rest."""
LOWER_CASE_SHARE = 0.2
BREAK_SHARE = 0.2
"""Users' texts are often a single sentence, so some windows are cut short."""
EARLIER_SHARE = 0.3
_MASK_PIECE = 103


class Course(NamedTuple):
    """One stretch of training."""

    lessons: Sequence[Lesson]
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


class Student(nn.Module):
    def __init__(self, pieces: torch.Tensor, teachers_senses: np.ndarray) -> None:
        super().__init__()
        self.words = network.Table(pieces.to(loop.DEVICE), network.SIZE, 1.0)
        self.body, self.head = network.Body(), network.Head()
        self.senses = network.Table(tensor(teachers_senses), network.WIDTH, 0.15)
        self.level = nn.Parameter(torch.tensor(-2.0))
        self.to_states = nn.Linear(network.WIDTH, 2 * STATE_WIDTH)
        """Its guess at the assistant's vector, then at the teacher's."""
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

    def __init__(self, lessons: Sequence[Lesson], candidates: Candidates) -> None:
        self.entry = np.concatenate([lesson.texts.entry for lesson in lessons])
        self.gold = np.concatenate([lesson.texts.gold for lesson in lessons])
        self.scores = np.concatenate([lesson.scores for lesson in lessons])
        self.first_score = Groups(candidates.size[self.entry]).first
        self.states = np.concatenate([lesson.states for lesson in lessons])
        self.is_from_teacher = np.concatenate(
            [np.full(len(lesson.states), lesson.is_from_teacher) for lesson in lessons]
        )
        # A row for the assistant and one for the teacher.
        self.centre = np.zeros((2, self.states.shape[1]), np.float32)
        self.spread = np.ones((2, 1), np.float32)
        for model in np.unique(self.is_from_teacher).astype(int):
            chosen = np.flatnonzero(self.is_from_teacher == model)
            sample = self.states[chosen[:: len(chosen) // 50_000 + 1]].astype(np.float32)
            self.centre[model], self.spread[model] = sample.mean(0), sample.var(0).mean() ** 0.5


def train(
    student: Student,
    course: Course,
    tuning: Sequence[Texts],
    candidates: Candidates,
    splitter: PieceSplitter,
) -> None:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    answers = _Answers(course.lessons, candidates)
    windows = Windows([lesson.texts for lesson in course.lessons], splitter)
    steps: list[Rows] = []
    for done in range(int(np.ceil(course.passes))):
        one_pass = list(windows.steps(ROWS_A_STEP, rng, BREAK_SHARE))
        steps += one_pass[: int(np.ceil(len(one_pass) * min(course.passes - done, 1)))]

    def loss(rows: Rows) -> torch.Tensor:
        return _loss(student, _roughened(rows, rng), answers, candidates)

    def report() -> dict[str, float]:
        return {texts.source: accuracy(student, texts, candidates, splitter) for texts in tuning}

    loop.fit(
        student, _optimizers(student, course.rate), steps, loss, report, course.checkpoint, 600
    )


def blend(student: Student, earlier: Mapping[str, torch.Tensor]) -> None:
    """Move the weights part of the way back, since the last course has too little text to trust."""
    weights = student.state_dict()
    student.load_state_dict(
        {name: weights[name].lerp(earlier[name], EARLIER_SHARE) for name in weights}
    )


def _roughened(rows: Rows, rng: np.random.Generator) -> Rows:
    is_hidden = rng.random(rows.pieces.size) < HIDDEN_SHARE
    is_hidden[rows.first] = is_hidden[rows.last] = False
    keeps_case = rng.random((len(rows.pieces), 1)) > LOWER_CASE_SHARE
    return rows._replace(
        pieces=np.where(is_hidden.reshape(rows.pieces.shape), _MASK_PIECE, rows.pieces),
        capitals=rows.capitals * keeps_case,
    )


def _loss(student: Student, rows: Rows, answers: _Answers, candidates: Candidates) -> torch.Tensor:
    targets = rows.target
    choices = candidates.of(answers.entry[targets])
    with loop.bfloat16(loop.DEVICE):
        vectors = student(rows, candidates.pos[answers.entry[targets]])
        dots = choices.dots(vectors, student.senses)
        guesses = student.to_states(vectors).float().unflatten(1, (2, -1))
    prior = tensor(PRIOR * np.log1p(choices.count))
    scores = dots + student.level + prior
    places = choices.groups.counting_from(answers.first_score[targets])
    taught = tensor(answers.scores[places]).float() + prior
    taught = taught + GOLD_BONUS * tensor(choices.are_gold(answers.gold[targets]))

    wanted, given = (choices.table(values / HEAT).log_softmax(1) for values in (taught, scores))
    divergence = (wanted.exp() * (wanted - given)).sum(1).mean() * HEAT**2

    model = answers.is_from_teacher[targets].astype(np.int64)
    states = (answers.states[targets] - answers.centre[model]) / answers.spread[model]
    guess = torch.where(tensor(model)[:, None] == 1, guesses[:, 1], guesses[:, 0])
    distance = functional.mse_loss(guess[:, : states.shape[1]], tensor(states))

    # Only the teacher's scores say whether a sense fits at all.
    misfit = functional.binary_cross_entropy_with_logits(
        scores, taught.sigmoid(), tensor(choices.groups.spread(model)).float(), reduction="sum"
    )
    return divergence + STATE_WEIGHT * distance + FIT_WEIGHT * misfit / len(targets)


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
        torch.optim.SparseAdam(free, 10 * rate, betas=(0.9, 0.99)),
    ]


@torch.no_grad()
def accuracy(
    student: Student, texts: Texts, candidates: Candidates, splitter: PieceSplitter
) -> float:
    """On the targets that have several candidates."""
    vectors = torch.zeros(len(texts.entry), network.WIDTH, device=loop.DEVICE)
    ambiguous = np.flatnonzero(candidates.size[texts.entry] > 1)
    choices = candidates.of(texts.entry[ambiguous])
    with loop.bfloat16(loop.DEVICE):
        for rows in Windows([texts], splitter).steps(ROWS_A_STEP, np.random.default_rng(0), 0):
            pos = candidates.pos[texts.entry[rows.target]]
            vectors[tensor(rows.target)] = student(rows, pos).float()
        dots = choices.dots(vectors[tensor(ambiguous)], student.senses)
    return choices.accuracy(dots.cpu().numpy(), texts.gold[ambiguous])
