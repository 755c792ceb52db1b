"""What the lessons on one word teach.

Users mostly correct mistakes, and mistakes alone do not show where a sense ends. So the wordnet's
example sentences for the word are learned too, at a lower weight. They hold in place the senses
that nobody has corrected, whatever the scale of the model's vectors.

"No sense" is not learned as a sense is. Its uses need have nothing in common, as one may be a name
and the next an idiom, and a row that it takes is seen no more. So each such lesson bears only on
the uses that are very like it.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsdengine.methods.learning.lessons import Lesson
from wsdengine.methods.learning.use_vectors import UseVectors
from wsdengine.methods.neural.contexts import use_in
from wsdengine.methods.neural.uses import Use
from wsdengine.records import NO_SENSE
from wsdengine.scoring import learning
from wsdengine.scoring.profiles import unit_rows
from wsdengine.text.english.morphology import fold
from wsdengine.text.entry_index import EntryIndex

TAUGHT_SHARE = 0.05
"""What each taught answer gains in probability before the lessons pull: it does occur here."""
LEAST_PROBABILITY = 1e-9
REACH_OF_NONE = 0.8
"""The least cosine between a lesson with no sense and a use that it bears on."""
_USES_FOR_CENTRE = 8
_EXAMPLES_A_SENSE = 2
_IMPORTANCE_OF_EXAMPLE = 0.5
_PROBABILITY_OF_EXAMPLE = 0.9
"""The method is taken to be this sure of an example, which then pulls only against a lesson."""


class Sense(NamedTuple):
    """A row of feedback/senses_with_keys.sql, or the stand-in for "no sense"."""

    key: str | None
    id: int
    synset_id: int
    entry_id: int | None
    examples: str


class _Labelled(NamedTuple):
    """The lessons and then the examples. Each has a value or a row per use."""

    uses: list[Use]
    outcome: np.ndarray
    untaught: np.ndarray
    """The probability of each outcome without any lesson."""
    is_lesson: np.ndarray


class TaughtWord:
    """Its outcomes are all the senses that its lessons name, with their answers first."""

    def __init__(
        self,
        lessons: list[Lesson],
        senses: dict[str | None, Sense],
        reader: UseVectors,
        index: EntryIndex,
    ) -> None:
        self.lessons, self._reader, self._index = lessons, reader, index
        answers = [lesson.sense_key for lesson in lessons]
        rivals = [key for lesson in lessons for key in lesson.untaught if key in senses]
        self.answers = [senses[key] for key in dict.fromkeys(answers)]
        self.spellings = {
            (lesson.sense_key, fold(lesson.text[lesson.start : lesson.end])) for lesson in lessons
        }
        """Each answer's key, with each way in which its word was spelt."""
        self._outcomes = [senses[key] for key in dict.fromkeys([*answers, *rivals])]
        self._outcome_of_sense = {sense.id: number for number, sense in enumerate(self._outcomes)}

    def scores(
        self, vectors: np.ndarray, owner: np.ndarray, senses: np.ndarray, untaught: np.ndarray
    ) -> np.ndarray:
        """Per candidate. `owner` is its target's row in `vectors`; `untaught`, its probability."""
        alike = learning.likeness(unit_rows(vectors - self._centre), self._vectors)
        shifts = self._shifts(alike, self._pulls, self._is_none)
        outcome = np.array([self._outcome_of_sense.get(sense, -1) for sense in senses.tolist()])
        is_known = outcome >= 0
        is_answer = is_known & (outcome < len(self.answers))
        scores = _starting_scores(untaught, is_answer, len(self.lessons))
        scores[is_known] += shifts[owner[is_known], outcome[is_known]]
        return scores

    def right_when_left_out(self) -> int:
        """How many lessons get their answer when only the others are taught."""
        right = 0
        outcome = self._labelled.outcome
        for flags in learning.folds(len(self.lessons)):
            left_out = np.flatnonzero(flags)
            is_kept = np.isin(np.arange(len(outcome)), left_out, invert=True)
            scores, pulls = self._fit(is_kept)
            scores = scores[left_out] + self._shifts(
                self._alike[left_out][:, is_kept], pulls, self._is_none[is_kept]
            )
            right += int((scores.argmax(1) == outcome[left_out]).sum())
        return right

    def _shifts(self, alike: np.ndarray, pulls: np.ndarray, is_none: np.ndarray) -> np.ndarray:
        """Uses by outcomes. `is_none` flags the labelled uses that have no sense."""
        is_out_of_reach = is_none & (alike < learning.likeness_at(REACH_OF_NONE))
        shifts = np.einsum("il,lo->io", np.where(is_out_of_reach, 0, alike), pulls)
        if NO_SENSE in self._outcome_of_sense:
            is_reached = (is_none & ~is_out_of_reach).any(1)
            shifts[~is_reached, self._outcome_of_sense[NO_SENSE]] = np.log(LEAST_PROBABILITY)
        return np.asarray(shifts)

    @cached_property
    def _is_none(self) -> np.ndarray:
        return np.asarray(self._labelled.outcome == self._outcome_of_sense.get(NO_SENSE, -1))

    @cached_property
    def _pulls(self) -> np.ndarray:
        _, pulls = self._fit(np.ones(len(self._labelled.uses), bool))
        return pulls

    def _fit(self, is_kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The starting scores of all the labelled uses, and the pulls of those that are kept."""
        labelled = self._labelled
        answers = labelled.outcome[is_kept & labelled.is_lesson]
        is_answer = np.isin(np.arange(len(self._outcomes)), answers)
        scores = _starting_scores(labelled.untaught, is_answer, len(answers))
        pulls = learning.fit(
            alike=self._alike[is_kept][:, is_kept],
            scores=scores[is_kept],
            labels=labelled.outcome[is_kept],
            importance=np.where(labelled.is_lesson, 1, _IMPORTANCE_OF_EXAMPLE)[is_kept],
        )
        return scores, pulls

    @cached_property
    def _labelled(self) -> _Labelled:
        keys = [sense.key for sense in self._outcomes]
        uses = [lesson.use for lesson in self.lessons]
        outcome = [keys.index(lesson.sense_key) for lesson in self.lessons]
        untaught = [[lesson.untaught.get(key or "", 0) for key in keys] for lesson in self.lessons]
        doubt = (1 - _PROBABILITY_OF_EXAMPLE) / len(keys)
        for number, sense in enumerate(self._outcomes):
            for use in self._examples(sense):
                uses.append(use)
                outcome.append(number)
                untaught.append(
                    [doubt + _PROBABILITY_OF_EXAMPLE * (key == sense.key) for key in keys]
                )
        is_lesson = np.arange(len(uses)) < len(self.lessons)
        return _Labelled(uses, np.array(outcome), np.array(untaught), is_lesson)

    def _examples(self, sense: Sense) -> list[Use]:
        """Those that have the word itself, and not a synonym."""
        if sense.entry_id is None:
            return []
        uses = (use_in(text, sense.entry_id, self._index) for text in sense.examples.splitlines())
        return [use for use in uses if use][:_EXAMPLES_A_SENSE]

    @cached_property
    def _centre(self) -> np.ndarray:
        return self._reader.centre([lesson.use for lesson in self.lessons[:_USES_FOR_CENTRE]])

    @cached_property
    def _vectors(self) -> np.ndarray:
        """The uses are read when first needed, as a batch may lack most of the taught words."""
        return unit_rows(self._reader.of_uses(self._labelled.uses) - self._centre)

    @cached_property
    def _alike(self) -> np.ndarray:
        return learning.likeness(self._vectors, self._vectors)


def _starting_scores(untaught: np.ndarray, is_answer: np.ndarray, lessons: int) -> np.ndarray:
    """Scores before any pull, from the probabilities that the method gave."""
    raised = untaught + TAUGHT_SHARE * is_answer + LEAST_PROBABILITY
    return np.asarray(learning.trust(lessons) * np.log(raised))
