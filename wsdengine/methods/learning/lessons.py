"""Lessons: corrected uses, frozen with a run.

A lesson holds text and sense keys, and no ids or vectors. So it outlives its document, and serves
any model and any lexicon that has its keys.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wsdengine.methods.neural.uses import Use
from wsdengine.text.english.morphology import POS


@dataclass(frozen=True)
class Lesson:
    corpus: str
    """Where it was corrected."""
    lemma: str
    pos: str
    """The analysis's lemma and part of speech. The lesson bears on the uses that share them."""
    sense_key: str | None
    """The right answer, which is None where the word has no sense."""
    text: str
    """The use's sentence with its neighbours. The three offsets below are into it."""
    sentence_starts: list[int]
    start: int
    end: int
    untaught: dict[str, float]
    """By sense key, the probabilities that the method gave without any lesson."""
    model: str | None = None
    """The language model that gave the answer, or None for a person."""

    @property
    def use(self) -> Use:
        return Use(self.text, self.sentence_starts, self.start, self.end, POS.index(self.pos))

    @property
    def was_right(self) -> bool:
        return max(self.untaught, key=self.untaught.__getitem__, default=None) == self.sense_key


def to_json(lessons: Iterable[Lesson]) -> str | None:
    """Lessons as a run stores them. With no lessons it is None, as in an untaught run."""
    records = [vars(lesson) for lesson in lessons]
    return json.dumps(records, ensure_ascii=False, separators=(",", ":")) if records else None


def from_json(stored: str | None) -> list[Lesson]:
    return [Lesson(**record) for record in json.loads(stored or "[]")]


def by_word(lessons: Iterable[Lesson]) -> dict[tuple[str, str], list[Lesson]]:
    """Group lessons by their lemma and part of speech."""
    grouped = defaultdict(list)
    for lesson in lessons:
        grouped[lesson.lemma, lesson.pos].append(lesson)
    return dict(grouped)
