"""A method's decisions as rows: of the `assignments` table, or as records for a caller."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.lexicon.lexicon import SenseDetails
from wsdengine.methods.batch import Passage
from wsdengine.methods.deciding import Decisions
from wsdengine.records import DECIDED_BY, NO_SENSE, RULE, Assignment

_AS_RULED: dict[str, Any] = {
    "confidence": 1.0,
    "supersense_confidence": 1.0,
    "meaning_confidence": 1.0,
    "second_sense_key": None,
    "second_confidence": None,
}
"""What the views show for a row that a rule has settled, whatever the method gave."""


def insert_decisions(
    session: Session,
    run_id: int,
    batch_id: int,
    passages: Sequence[Passage],
    decisions: Decisions,
    claimed: Collection[int] | None = None,
) -> int:
    """Store a batch's decisions, or only those in the `claimed` passages. Returns how many."""
    targets = decisions.targets
    columns = {
        "text_id": np.array([passage.text_id for passage in passages])[targets.passage],
        "run_id": np.full(len(targets), run_id),
        "batch_id": np.full(len(targets), batch_id),
        "start_char": targets.start,
        "sentence": targets.sentence,
        "word": targets.word,
        "decided_by": decisions.decided_by,
        "sense_id": np.ma.masked_equal(decisions.sense, NO_SENSE),
        **_probability_columns(decisions),
    }
    if any(targets.source_id):
        columns["source_id"] = targets.source_id
    passage_ids = np.array([passage.id for passage in passages])[targets.passage]
    kept = np.flatnonzero(np.isin(passage_ids, passage_ids if claimed is None else list(claimed)))
    kept_columns = {name: column[kept] for name, column in columns.items()}
    session.insert_arrays(tables.assignments, **kept_columns)
    return int(np.count_nonzero(decisions.sense[kept] != NO_SENSE))


def _probability_columns(decisions: Decisions) -> dict[str, np.ndarray]:
    """The columns of probabilities that the method fills, as the integers that are stored."""
    columns = {}
    if decisions.confidence is not None:
        columns["confidence"] = scaled(decisions.confidence)
    if decisions.supersense_confidence is not None:
        columns["supersense_confidence"] = scaled(decisions.supersense_confidence)
    if decisions.meaning_confidence is not None:
        columns["meaning_confidence"] = scaled(decisions.meaning_confidence)
    if decisions.second_sense is not None and decisions.second_confidence is not None:
        lacks_second = decisions.second_sense == NO_SENSE
        second_confidence = scaled(decisions.second_confidence)
        columns["second_sense_id"] = np.ma.masked_where(lacks_second, decisions.second_sense)
        columns["second_confidence"] = np.ma.masked_where(lacks_second, second_confidence)
    return columns


def scaled(probabilities: np.ndarray) -> np.ndarray:
    """Probabilities as the integers that are stored."""
    return np.asarray(np.rint(probabilities * tables.CONFIDENCE_SCALE), np.int64)


def senses_named(decisions: Decisions) -> set[int]:
    """The senses whose details `as_records` needs."""
    senses = set(decisions.sense.tolist())
    if decisions.second_sense is not None:
        senses.update(decisions.second_sense.tolist())
    return senses - {NO_SENSE}


def as_records(
    passages: Sequence[Passage],
    decisions: Decisions,
    details: Mapping[int, SenseDetails],
    method: str,
    lexicon: str,
) -> Iterator[tuple[int, Assignment]]:
    """Each word that has a sense, with its text's id, just as the views would show it."""
    targets = decisions.targets
    stored = {name: values.tolist() for name, values in _probability_columns(decisions).items()}
    nulls = [None] * len(targets)
    confidence = _unscaled(stored.get("confidence", nulls))
    supersense_confidence = _unscaled(stored.get("supersense_confidence", nulls))
    second_confidence = _unscaled(stored.get("second_confidence", nulls))
    meaning_confidence = _unscaled(stored.get("meaning_confidence", nulls))
    second_sense = stored.get("second_sense_id", nulls)
    documents = [passage.document for passage in passages]
    text_ids = [passage.text_id for passage in passages]
    passage, sentence = targets.passage.tolist(), targets.sentence.tolist()
    start, word, source_id = (
        targets.start.tolist(),
        targets.word.tolist(),
        targets.source_id.tolist(),
    )
    decided_by = decisions.decided_by.tolist()

    for target, sense_id in enumerate(decisions.sense.tolist()):
        if sense_id == NO_SENSE:
            continue
        sense, second_id = details[sense_id], second_sense[target]
        assignment = Assignment(
            document=documents[passage[target]],
            sentence=sentence[target],
            start_char=start[target],
            end_char=start[target] + len(word[target]),
            word=word[target],
            lemma=sense.lemma,
            pos=sense.pos,
            sense_key=sense.sense_key,
            synset_id=sense.synset_id,
            ili=sense.ili,
            supersense=sense.supersense,
            definition=sense.definition,
            confidence=confidence[target],
            decided_by=DECIDED_BY[decided_by[target]],
            method=method,
            lexicon=lexicon,
            source_id=source_id[target],
            synset=sense.synset,
            supersense_confidence=supersense_confidence[target],
            second_sense_key=details[second_id].sense_key if second_id else None,
            second_confidence=second_confidence[target],
            meaning=sense.meaning,
            meaning_confidence=meaning_confidence[target],
            origin=sense.origin,
        )
        if decided_by[target] == RULE:
            assignment = replace(assignment, **_AS_RULED)
        yield text_ids[passage[target]], assignment


def _unscaled(stored: Sequence[int | None]) -> list[float | None]:
    return [None if value is None else value / tables.CONFIDENCE_SCALE for value in stored]
