"""What the student is to learn: labels, and the teacher's vector for each word that it read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from training.data.texts import UNLABELLED, Texts
from training.data.word_forms import NO_ENTRY, WordForms
from training.senses.candidates import Candidates, Choices
from wsdengine.scoring import profiles
from wsdengine.scoring.groups import Groups

RUNNING_TEXT = ("semcor", "modern", "plain")
"""The sources in which each sense is about as common as it is in life."""
_LEAST_USES = 3


@dataclass
class TaughtTexts:
    texts: Texts
    rival: np.ndarray
    """Per target, another entry that the word could be, or NO_ENTRY."""
    vectors: np.ndarray | None = None
    """None if the teacher has not read the text."""


@dataclass
class AnswerKey:
    """The teacher's side of a score. `senses` has a row per synset."""

    senses: np.ndarray
    level: float

    def scores(self, choices: Choices, vectors: np.ndarray) -> np.ndarray:
        """Per candidate, the log odds that it fits. `vectors` has a row per target."""
        vectors = vectors.astype(np.float32)
        dots = profiles.row_dots(self.senses, choices.synset, vectors, choices.groups.owner)
        return np.asarray(dots + self.level + choices.usual_prior(), np.float32)


def taught(
    texts: Texts, vectors: np.ndarray, key: AnswerKey, forms: WordForms, candidates: Candidates
) -> TaughtTexts:
    """The teacher also chooses each unlabelled word's entry, among those that its form allows.

    The rival is the entry that it finds second best.
    """
    entries = forms.entries(texts.words())
    target, column = np.nonzero(entries != NO_ENTRY)
    choices = candidates.of(entries[target, column])
    fitness = np.full(entries.shape, -np.inf)
    fitness[target, column] = choices.groups.log_sum_exp(key.scores(choices, vectors[target]))

    every = np.arange(len(entries))
    entry = np.where(texts.gold == UNLABELLED, entries[every, fitness.argmax(1)], texts.entry)
    fitness[entries == entry[:, None]] = -np.inf
    rival = np.where(np.isfinite(fitness.max(1)), entries[every, fitness.argmax(1)], NO_ENTRY)
    return TaughtTexts(replace(texts, entry=entry), rival, vectors.astype(np.float16))


def lone_words(
    lessons: Iterable[TaughtTexts], key: AnswerKey, forms: WordForms, candidates: Candidates
) -> TaughtTexts:
    """Each common word as a text of its own, with the teacher's mean vector for it.

    So a word with no context gets its usual sense.
    """
    uses = defaultdict(list)
    for lesson in lessons:
        if lesson.texts.source in RUNNING_TEXT and lesson.vectors is not None:
            for word, vector in zip(lesson.texts.words(), lesson.vectors, strict=True):
                uses[word].append(vector)
    common = [word for word in sorted(uses) if len(uses[word]) >= _LEAST_USES]
    first_entries = forms.entries(common)[:, 0]
    words = [word for word, entry in zip(common, first_entries, strict=True) if entry != NO_ENTRY]
    lengths = np.array([len(word) for word in words])
    starts = Groups(lengths + 1).first
    texts = Texts(
        source="alone",
        text="\n".join(words) + "\n",
        sentence_starts=starts,
        passage_starts=starts,
        start=starts,
        end=starts + lengths,
        entry=first_entries[first_entries != NO_ENTRY],
        gold=np.full(len(words), UNLABELLED),
    )
    means = np.stack([np.mean(uses[word], 0, dtype=np.float32) for word in words])
    return taught(texts, means, key, forms, candidates)
