"""The stages that make the sense models, in order. Each keeps a checkpoint, and resumes.

1. A frozen public encoder reads the text.
2. The teacher learns the labels from that encoder's states.
3. The teacher gives a vector to every word that was read.
4. The student learns all the labels, and to score those words as the teacher does.
"""

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from training import loop
from training.checkpoints import checkpoint, checkpoint_path, recipe_digest
from training.data import labelled, word_forms
from training.data.corpus import Corpus, richest
from training.data.inventory import Inventory
from training.data.texts import Texts, shards
from training.senses import (
    candidates,
    examples,
    lessons,
    muon,
    network,
    packaging,
    questions,
    rows,
    sense_features,
    starting,
    student,
    teacher,
)
from training.senses.examples import Examples
from training.senses.reading import FrozenModel, Reader
from wsdengine import files
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.neural import public_encoder
from wsdengine.methods.neural.encoder import SmallEncoder
from wsdengine.methods.neural.pieces import PieceSplitter
from wsdengine.text import runtime

ROBERTA = FrozenModel(
    public="FacebookAI/roberta-large",
    revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
    layers=18,
    window=254,
)
Network = TypeVar("Network", bound=torch.nn.Module)
_SHARE_OF_START = 0.2
_SAMPLE_SENTENCES = 40
_TEACHERS_TUNING_WORDS = {"semcor": 6000, "semeval2007": 6000, "modern": 12_000}


@dataclass(frozen=True)
class Recipe:
    """The defaults train from nothing. An encoder is a Hugging Face name or a full path."""

    start: Path | None = None
    """A folder with a release's `hybrid` and `large`, whose weights are trained further."""
    frozen: FrozenModel = ROBERTA
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """It embeds the glosses, and gives the student its word pieces and their first meanings."""
    embedder_revision: str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    teachers_words: dict[str, int] | None = None
    """How many words of each labelled source the teacher reads. By default it reads them all."""
    plain_words: int = 1_000_000
    """How much unlabelled text it reads for the student, besides."""
    teacher_passes: float = 3
    student_passes: float = 7
    student_rate: float = 3e-3


def going_on_from(start: Path) -> Recipe:
    """The shipped models' recipe. They know older English already, so there is less to read."""
    return Recipe(
        start=start,
        teachers_words={"semcor": 60_000, "modern": 450_000, "written": 200_000},
        plain_words=0,
        student_passes=3,
        student_rate=1.5e-3,
    )


@dataclass
class SenseTraining:
    recipe: Recipe
    corpus: Corpus
    plain: list[labelled.Sentence] = field(repr=False)
    inventory: Inventory
    lexicon: Lexicon
    work: Path

    def write_large(self, folder: Path) -> None:
        learner = self.trained_teacher
        if self.recipe.start:
            learner = _blended(self._released_teacher(self.recipe.start), learner)
        packaging.write_teacher(learner, self.reader, self.recipe.frozen, self._senses, folder)

    def write_default(self, folder: Path) -> None:
        learner = self.trained_student
        if self.recipe.start:
            learner = _blended(self._first_student(), learner)
        run_on_sample = partial(
            student.accuracy, learner, self.tuning_texts[-1], self.candidates, self.splitter
        )
        packaging.write_student(
            learner,
            run_on_sample,
            self.embedder / "tokenizer.json",
            [lesson.texts for lesson in self.lessons],
            self._senses,
            folder,
        )

    @property
    def _senses(self) -> packaging.KnownSenses:
        return packaging.KnownSenses(self.inventory, self.candidates, self.lexicon)

    @cached_property
    def _read_sentences(self) -> list[labelled.Sentence]:
        words = self.recipe.teachers_words
        return richest(self.corpus.train, words) if words else self.corpus.train

    @cached_property
    def read_texts(self) -> list[Texts]:
        """The labelled text that the teacher reads."""
        return list(shards(self._read_sentences, self.inventory))

    @cached_property
    def unread_texts(self) -> list[Texts]:
        read = {(sentence.source, sentence.document) for sentence in self._read_sentences}
        rest = [one for one in self.corpus.train if (one.source, one.document) not in read]
        return list(shards(rest, self.inventory))

    @cached_property
    def tuning_texts(self) -> list[Texts]:
        return list(shards(self.corpus.tuning, self.inventory))

    @cached_property
    def candidates(self) -> candidates.Candidates:
        return candidates.Candidates(self.inventory, self.read_texts + self.unread_texts)

    @cached_property
    def forms(self) -> word_forms.WordForms:
        return word_forms.WordForms(self.inventory)

    @cached_property
    def embedder(self) -> Path:
        return public_encoder.downloaded(self.recipe.embedder, self.recipe.embedder_revision)

    @cached_property
    def splitter(self) -> PieceSplitter:
        return PieceSplitter(self.embedder / "tokenizer.json")

    @cached_property
    def reader(self) -> Reader:
        sample = next(shards(self.corpus.train[:_SAMPLE_SENTENCES], self.inventory))
        spans = sample.spans(self.candidates.pos)
        return Reader(self.recipe.frozen, spans, self.work)

    @cached_property
    def _origin(self) -> str:
        """A digest of what both networks begin with."""
        if self.recipe.start:
            paths = [sorted((self.recipe.start / name).iterdir()) for name in ("hybrid", "large")]
            return recipe_digest(*paths[0], *paths[1], starting)
        glosses = sense_features.glosses(self.inventory)
        return recipe_digest(self.embedder.name, glosses, sense_features)

    @cached_property
    def _teacher_path(self) -> Path:
        data = _digest(self.read_texts + self.unread_texts), self.reader.path.name, self._origin
        senses = self.inventory.count_of_key, self.inventory.hypernyms, self.inventory.relatives
        settings = self.recipe.teachers_words, self.recipe.teacher_passes
        code = candidates, examples, loop, questions, teacher, word_forms
        return checkpoint_path(self.work, "teacher", data, senses, settings, *code)

    def _released_teacher(self, release: Path) -> teacher.Teacher:
        head = starting.head(release / "large" / public_encoder.HEAD_FILE, self.reader.scale)
        encoder = packaging.HeadedReader(head, self.reader)
        senses = starting.senses(release / "large", encoder, self.lexicon, self.inventory)
        return starting.teacher(head, senses, self.inventory)

    def _first_teacher(self, states: np.ndarray) -> teacher.Teacher:
        if self.recipe.start:
            return self._released_teacher(self.recipe.start)
        embed = partial(sense_features.embed_glosses, self.inventory, self.embedder)
        embedded = checkpoint(self.work / f"glosses-{self._origin}", embed)
        readings = examples.definition_readings(self.read_texts, self.reader, self.candidates)
        return teacher.untrained(sense_features.build(self.inventory, embedded, *readings), states)

    @cached_property
    def trained_teacher(self) -> teacher.Teacher:
        def train() -> teacher.Teacher:
            tuning = shards(richest(self.corpus.tuning, _TEACHERS_TUNING_WORDS), self.inventory)
            to_learn, to_check = (
                Examples.of(texts, self.reader, self.forms, self.candidates)
                for texts in (self.read_texts, list(tuning))
            )
            learner = self._first_teacher(to_learn.states)
            steps = self._teacher_path.with_suffix(".steps")
            passes = self.recipe.teacher_passes
            teacher.train(learner, to_learn, to_check, self.candidates, passes, steps)
            return learner

        return checkpoint(self._teacher_path, train)

    @cached_property
    def answer_key(self) -> lessons.AnswerKey:
        trained = self.trained_teacher
        return lessons.AnswerKey(trained.senses.table(), trained.level.item())

    @cached_property
    def lessons(self) -> list[lessons.TaughtTexts]:
        def teach(labelled_only: Texts) -> lessons.TaughtTexts:
            texts = self.forms.with_unlabelled(labelled_only)
            states = self.reader.states(texts.spans(self.candidates.pos))
            vectors = self.trained_teacher.head.vectors(states)
            return lessons.taught(texts, vectors, self.answer_key, self.forms, self.candidates)

        taught = []
        for texts in [*self.read_texts, *shards(self.plain, self.inventory)]:
            recipe = self._teacher_path.name, _digest([texts]), lessons
            taught.append(
                checkpoint(checkpoint_path(self.work, "lesson", *recipe), partial(teach, texts))
            )
        taught.append(lessons.lone_words(taught, self.answer_key, self.forms, self.candidates))
        for texts in self.unread_texts:
            rivals = questions.random_rivals(texts, self.forms, self.candidates)
            taught.append(lessons.TaughtTexts(texts, rivals))
        return taught

    def _first_student(self) -> student.Student:
        if self.recipe.start:
            folder = self.recipe.start / "hybrid"
            encoder = SmallEncoder(folder, runtime.CPU, rows.WINDOW)
            senses = starting.senses(folder, encoder, self.lexicon, self.inventory)
            return starting.student(folder / "encoder.onnx", senses)
        pieces = student.piece_features(self.embedder, self.splitter)
        tokenizer, key = self.embedder / "tokenizer.json", self.answer_key
        meanings = student.piece_senses(tokenizer, len(pieces), key, self.forms, self.candidates)
        return student.Student(torch.cat([pieces, meanings], 1), key.senses)

    @cached_property
    def trained_student(self) -> student.Student:
        learner = self._first_student()
        data = self._teacher_path.name, _digest([lesson.texts for lesson in self.lessons])
        passes, rate = self.recipe.student_passes, self.recipe.student_rate
        code = lessons, muon, network, rows, student
        path = checkpoint_path(self.work, "student", data, passes, rate, *code)
        student.train(
            learner,
            student.Course(self.lessons, self.answer_key, passes, rate, path),
            self.tuning_texts,
            self.candidates,
            self.splitter,
        )
        return learner


@torch.no_grad()
def _blended(first: Network, trained: Network) -> Network:
    """Move `first` most of the way to `trained`. What it keeps is knowledge that training lost."""
    for old, new in zip(first.parameters(), trained.parameters(), strict=True):
        old.lerp_(new, 1 - _SHARE_OF_START)
    return first.eval()


def _digest(of_shards: list[Texts]) -> str:
    parts: list[str | bytes] = []
    for texts in of_shards:
        for column in vars(texts).values():
            parts.append(column.tobytes() if isinstance(column, np.ndarray) else column)
    return files.digest(*parts)
