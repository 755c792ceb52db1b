"""Turn a corpus's corrections into lessons."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.methods import deciding
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.learning.lessons import Lesson
from wsdengine.methods.neural.contexts import use_of
from wsdengine.runs.rescoring import read_entries
from wsdengine.text.english.morphology import POS

MOST_LESSONS_A_WORD = 1000
"""Learning costs the cube of this number, and gains little beyond it."""
_PASSAGES_AT_ONCE = 200
_DIGITS = 4


class _CorrectedTarget(NamedTuple):
    passage_id: int
    start_char: int
    entry_id: int
    other_entry_id: int | None
    sense_key: str | None
    model: str | None


def lessons_of(session: Session, corpus: CorpusRow, untaught: Method) -> list[Lesson]:
    """A lesson for each correction of a word that a run scores. The corpus must be analysed."""
    corrected = _thinned(
        session.rows_as(_CorrectedTarget, "feedback/corrected_targets", corpus=corpus.id)
    )
    in_passage = defaultdict(list)
    for target in corrected:
        in_passage[target.passage_id].append(target)
    passage_ids = sorted(in_passage)
    lessons: dict[_CorrectedTarget, Lesson] = {}
    for first in range(0, len(passage_ids), _PASSAGES_AT_ONCE):
        some_ids = passage_ids[first : first + _PASSAGES_AT_ONCE]
        targets = [target for passage_id in some_ids for target in in_passage[passage_id]]
        entries = {entry for t in targets for entry in (t.entry_id, t.other_entry_id) if entry}
        batch = untaught.candidates(read_entries(session, untaught, some_ids, entries))
        lessons.update(_lessons_in(batch, targets, untaught, corpus.name))
    return [lessons[target] for target in corrected]


def _thinned(targets: list[_CorrectedTarget]) -> list[_CorrectedTarget]:
    """Limit the corrections of each word. If it has very many, evenly spaced ones are kept."""
    of_entry = defaultdict(list)
    for target in targets:
        of_entry[target.entry_id].append(target)
    return [
        target
        for of_word in of_entry.values()
        for target in of_word[:: math.ceil(len(of_word) / MOST_LESSONS_A_WORD)]
    ]


def _lessons_in(
    batch: Batch, corrected: list[_CorrectedTarget], untaught: Method, corpus: str
) -> Iterator[tuple[_CorrectedTarget, Lesson]]:
    probabilities = np.ones(len(batch.sense))
    is_scored = deciding.is_scored(untaught, batch)
    if is_scored.any():
        scores = deciding.choose(untaught, batch.only(is_scored)).scores
        probabilities[batch.candidates.spread(is_scored)] = np.exp(scores.values)
    details = untaught.lexicon.details(batch.sense.tolist())
    passage_ids = np.array([passage.id for passage in batch.passages])[batch.targets.passage]
    places = zip(passage_ids.tolist(), batch.targets.start.tolist(), strict=True)
    position_of_place = {place: position for position, place in enumerate(places)}
    index = untaught.lexicon.index
    for target in corrected:
        position = position_of_place[target.passage_id, target.start_char]
        span = batch.candidates.span(position)
        use = use_of(batch, position, index.pos[target.entry_id], reach=1)
        lesson = Lesson(
            corpus=corpus,
            lemma=index.lemmas[target.entry_id],
            pos=POS[use.pos],
            sense_key=target.sense_key,
            text=use.text,
            sentence_starts=list(use.sentence_starts),
            start=use.start,
            end=use.end,
            untaught={
                details[sense].sense_key: round(float(probability), _DIGITS)
                for sense, probability in zip(batch.sense[span], probabilities[span], strict=True)
            },
            model=target.model,
        )
        yield target, lesson
