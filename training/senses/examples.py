"""What the teacher learns from: the frozen encoder's states at labelled words and definitions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from training.data.texts import Texts
from training.data.word_forms import NO_ENTRY, WordForms
from training.senses.candidates import Candidates
from training.senses.questions import Targets, random_rivals
from training.senses.reading import Reader

DEFINING_SOURCES = ("glosses", "definitions")
"""Their sentences begin with the word that they define."""


@dataclass
class Examples(Targets):
    """Labelled targets that leave something to choose."""

    states: np.ndarray

    @classmethod
    def of(
        cls, shards: Sequence[Texts], reader: Reader, forms: WordForms, candidates: Candidates
    ) -> "Examples":
        parts = []
        for texts in shards:
            rival = random_rivals(texts, forms, candidates)
            has_wrong_sense = np.bitwise_count(texts.gold) < candidates.size[texts.entry]
            is_kept = has_wrong_sense | (rival != NO_ENTRY)
            if texts.source in DEFINING_SOURCES:
                # These very states describe the senses, so they would give the answer away.
                is_kept &= ~np.isin(texts.start, texts.sentence_starts)
            if is_kept.any():
                states = reader.states(texts.spans(candidates.pos))
                source = np.full(len(rival), texts.source)
                parts.append(cls(texts.entry, rival, texts.gold, source, states).take(is_kept))
        return cls.joined(parts)


def definition_readings(
    shards: Sequence[Texts], reader: Reader, candidates: Candidates
) -> tuple[np.ndarray, np.ndarray]:
    """The synsets that are defined, and for each the state at its lemma, then over its sentence."""
    synsets, readings = [], []
    for texts in shards:
        if texts.source in DEFINING_SOURCES:
            lemmas = np.flatnonzero(np.isin(texts.start, texts.sentence_starts))
            choices = candidates.of(texts.entry[lemmas])
            synsets.append(choices.synset[choices.are_gold(texts.gold[lemmas]) == 1])
            start = texts.start[lemmas]
            sentence_ends = np.append(texts.sentence_starts[1:], len(texts.text)) - 1
            sentence_end = sentence_ends[np.searchsorted(texts.sentence_starts, start)]
            spans = texts.spans(candidates.pos)._replace(
                start=np.append(start, start), end=np.append(texts.end[lemmas], sentence_end)
            )
            readings.append(np.hstack(np.split(reader.states(spans), 2)))
    return np.concatenate(synsets), np.concatenate(readings)
