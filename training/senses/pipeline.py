"""The stages that make the sense models, in order. Each keeps its result, and resumes.

1. A frozen public encoder reads the labelled text, and the teacher is trained on its states.
2. The assistant, a quick model that already exists, labels all the plain text.
3. The teacher, which is slow, labels the passages on which the assistant doubts most.
4. The student learns from the assistant's labels and the teacher's, then from the teacher's alone.
"""

import copy
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from training.checkpoints import kept, save_array
from training.data import labelled
from training.data.corpus import Corpus
from training.data.inventory import Inventory
from training.data.texts import TargetFinder, Texts, shards
from training.senses import (
    fast_reading,
    lessons,
    levels,
    packaging,
    sense_features,
    student,
    teacher,
)
from training.senses.candidates import Candidates
from training.senses.lessons import Examiner, Lesson
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.model import Model
from wsdengine.methods.neural import public_encoder
from wsdengine.methods.neural.pieces import PieceSplitter
from wsdengine.methods.neural.sense_reader import SenseReader
from wsdengine.methods.neural.sense_vectors import synsets_by_key
from wsdengine.text import runtime


@dataclass(frozen=True)
class Recipe:
    """The defaults are the shipped models'. An encoder is a Hugging Face name or a full path."""

    frozen: str = "FacebookAI/roberta-large"
    frozen_revision: str = "722cf37b1afa9454edce342e7895e588b6ff1d59"
    frozen_layers: int = 18
    frozen_window: int = 254
    is_quickened: bool = True
    """Whether it reads in int8 on a CPU, which needs a C++ compiler and a minute to start."""
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """It embeds the glosses, and gives the student its word pieces and their first meanings."""
    embedder_revision: str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    assistant: Path = runtime.MODELS / "hybrid"
    teacher_passes: int = 3
    teacher_words: int = 1_400_000
    """How much of the plain text the teacher reads."""
    first_passes: float = 0.85
    final_passes: float = 4


@dataclass
class Pipeline:
    recipe: Recipe
    plain_text: Path
    corpus: Corpus
    inventory: Inventory
    lexicon: Lexicon
    work: Path

    def write_large(self, folder: Path) -> None:
        described = {
            "public": self.recipe.frozen,
            "revision": self.recipe.frozen_revision,
            "layers": self.recipe.frozen_layers,
            "window": self.recipe.frozen_window,
        }
        packaging.write_teacher(
            self.trained_teacher, self.frozen, described, self.inventory, self.lexicon, folder
        )

    def write_default(self, folder: Path) -> None:
        learner = self.trained_student
        run_on_sample = partial(
            student.accuracy, learner, self.tuning_texts[0], self.candidates, self.splitter
        )
        tokenizer = self.embedder / "tokenizer.json"
        packaging.write_student(
            learner, run_on_sample, tokenizer, self.inventory, self.lexicon, folder
        )
        all_texts = [*self.plain_texts, *self.labelled_texts]
        levels.write(all_texts, self.candidates, self.inventory, folder)

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.inventory)

    @cached_property
    def embedder(self) -> Path:
        return public_encoder.downloaded(self.recipe.embedder, self.recipe.embedder_revision)

    @cached_property
    def splitter(self) -> PieceSplitter:
        return PieceSplitter(self.embedder / "tokenizer.json")

    @cached_property
    def tuning_texts(self) -> list[Texts]:
        return kept(
            self.work / "tuning.pkl", lambda: list(shards(self.corpus.tuning, self.inventory))
        )

    @cached_property
    def labelled_texts(self) -> list[Texts]:
        return kept(self.work / "labelled.pkl", lambda: self._with_targets(self.corpus.train))

    @cached_property
    def plain_texts(self) -> list[Texts]:
        def read() -> list[Texts]:
            sentences = labelled.plain_text(self.plain_text)
            return self._with_targets(labelled.without_overlap(sentences, self.corpus.test_texts))

        return kept(self.work / "plain.pkl", read)

    def _with_targets(self, sentences: list[labelled.Sentence]) -> list[Texts]:
        finder = TargetFinder(self.lexicon, self.inventory)
        return [finder.with_targets(texts) for texts in shards(sentences, self.inventory)]

    @cached_property
    def frozen(self) -> public_encoder.FrozenEncoder:
        recipe = self.recipe
        folder = public_encoder.downloaded(recipe.frozen, recipe.frozen_revision)
        encoder = public_encoder.FrozenEncoder(folder, recipe.frozen_layers, recipe.frozen_window)
        if recipe.is_quickened:
            texts = self.labelled_texts[0]
            sample = texts.only_passages(texts.passage_starts == 0)
            fast_reading.quicken(encoder, sample.spans(self.candidates.pos))
        return encoder

    def _states(self, name: str, of_shards: list[Texts]) -> list[np.ndarray]:
        """They are large, so they stay on disk."""
        paths = [self.work / f"states-{name}-{number}.npy" for number in range(len(of_shards))]
        for texts, path in zip(of_shards, paths, strict=True):
            if not path.exists():
                spans = teacher.spans_to_read(texts, self.candidates)
                save_array(path, self.frozen.states(spans))
        return [np.load(path, "r") for path in paths]

    @cached_property
    def trained_teacher(self) -> teacher.Teacher:
        states = self._states("labelled", self.labelled_texts)

        def describe_senses() -> sense_features.SenseFeatures:
            embedded = kept(
                self.work / "embedded.pkl",
                lambda: sense_features.embed_glosses(self.inventory, self.embedder),
            )
            synsets, readings = teacher.definition_readings(
                self.labelled_texts, states, self.candidates
            )
            return sense_features.build(self.inventory, embedded, synsets, readings)

        return teacher.train(
            teacher.Examples.of(self.labelled_texts, states, self.candidates),
            teacher.Examples.of(
                self.tuning_texts, self._states("tuning", self.tuning_texts), self.candidates
            ),
            kept(self.work / "features.pkl", describe_senses),
            self.candidates,
            self.recipe.teacher_passes,
            self.work / "teacher.pt",
        )

    @cached_property
    def teachers_senses(self) -> np.ndarray:
        return kept(self.work / "teachers-senses.pkl", lambda: self.trained_teacher.senses.table())

    @cached_property
    def _teachers_examiner(self) -> Examiner:
        level = self.trained_teacher.level.item()
        return Examiner(self.teachers_senses, level, self.candidates, is_teacher=True)

    def _teachers_lesson(self, texts: Texts, states: np.ndarray) -> Lesson:
        vectors = self.trained_teacher.vectors(states, self.candidates.pos[texts.entry])
        return self._teachers_examiner.lesson(texts, vectors)

    @cached_property
    def labelled_lessons(self) -> list[Lesson]:
        def examine() -> list[Lesson]:
            states = self._states("labelled", self.labelled_texts)
            return list(map(self._teachers_lesson, self.labelled_texts, states))

        return kept(self.work / "labelled-lessons.pkl", examine)

    @cached_property
    def _assistant(self) -> SenseReader:
        return SenseReader(Model(self.recipe.assistant), self.lexicon)

    @cached_property
    def _assistants_examiner(self) -> Examiner:
        in_lexicon = synsets_by_key(self.lexicon)
        synsets = np.zeros(len(self.inventory.synsets), np.int64)
        for key, synset in self.inventory.synset_of_key.items():
            synsets[synset] = in_lexicon[key]
        senses = self._assistant.senses.vectors(synsets)
        return Examiner(senses, 0, self.candidates, is_teacher=False)

    @cached_property
    def assistants_lessons(self) -> list[Lesson]:
        def examine(texts: Texts) -> Lesson:
            vectors = self._assistant.encoder.vectors(texts.spans(self.candidates.pos))
            return self._assistants_examiner.lesson(texts, vectors)

        return [
            kept(self.work / f"assist-{number}.pkl", partial(examine, texts))
            for number, texts in enumerate(self.plain_texts)
        ]

    @cached_property
    def plain_lessons(self) -> list[Lesson]:
        def choose() -> list[Texts]:
            words = self.recipe.teacher_words
            return lessons.most_instructive(self.assistants_lessons, self.candidates, words)

        def examine(texts: Texts) -> Lesson:
            states = self.frozen.states(texts.spans(self.candidates.pos))
            return self._teachers_lesson(texts, states)

        return [
            kept(self.work / f"taught-{number}.pkl", partial(examine, texts))
            for number, texts in enumerate(kept(self.work / "chosen.pkl", choose))
        ]

    @cached_property
    def trained_student(self) -> student.Student:
        pieces = kept(
            self.work / "piece-features.pkl",
            lambda: student.piece_features(self.embedder, self.splitter),
        )
        learner = student.Student(pieces, self.teachers_senses)
        first = [*self.assistants_lessons, *self.labelled_lessons]
        final = [*self.labelled_lessons, *self.plain_lessons]
        teach = partial(
            student.train,
            tuning=self.tuning_texts,
            candidates=self.candidates,
            splitter=self.splitter,
        )
        recipe, work = self.recipe, self.work
        teach(learner, student.Course(first, recipe.first_passes, 3e-3, work / "student-first.pt"))
        earlier = copy.deepcopy(learner.state_dict())
        teach(
            learner, student.Course(final, recipe.final_passes, 1.5e-3, work / "student-final.pt")
        )
        student.blend(learner, earlier)
        return learner
