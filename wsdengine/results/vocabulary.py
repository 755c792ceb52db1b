"""Every sense that a corpus uses, with its count, its spellings and an example."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsdengine.results.contexts import contexts
from wsdengine.results.stored import MISSING, Chunk, Stored

_EXAMPLE_WIDTH = 60


@dataclass(frozen=True)
class Example:
    document: str
    start_char: int
    left: str
    word: str
    right: str


@dataclass(frozen=True)
class UsedSense:
    lemma: str
    pos: str
    sense_key: str
    synset: str | None
    definition: str | None
    uses: int
    forms: list[str]
    """Its spellings in the corpus, in lower case."""
    example: Example | None
    """The use with the highest confidence."""
    meaning: str


class _Use(NamedTuple):
    text_id: int
    start_char: int
    end_char: int
    document: str
    confidence: int


def vocabulary(
    stored: Stored, examples: int, quoted_documents: Container[str] | None
) -> list[UsedSense]:
    """List the senses in use, commonest first. Up to `examples` of them get an example.

    Examples come from the `quoted_documents`, or from any document if that is None.
    """
    spellings: Counter[tuple[int, str]] = Counter()
    surest_by_id: dict[int, _Use] = {}
    for chunk in stored.chunks():
        spellings.update(zip(chunk.columns.sense_id.tolist(), chunk.columns.word, strict=True))
        _keep_surest(chunk, quoted_documents, surest_by_id)

    # A retired sense and its successor share a key, and count as one.
    uses: Counter[str] = Counter()
    forms = defaultdict(set)
    for (sense_id, word), count in spellings.items():
        key = stored.senses[sense_id].sense_key
        uses[key] += count
        forms[key].add(" ".join(word.lower().split()))
    ids = {stored.senses[sense_id].sense_key: sense_id for sense_id, _ in sorted(spellings)}
    keys = sorted(uses, key=lambda key: (-uses[key], key))
    quotable = [key for key in keys if ids[key] in surest_by_id][:examples]
    examples_by_key = _examples(stored, {key: surest_by_id[ids[key]] for key in quotable})

    used_senses = []
    for key in keys:
        sense = stored.senses[ids[key]]
        used_senses.append(
            UsedSense(
                lemma=sense.lemma,
                pos=sense.pos,
                sense_key=key,
                synset=sense.synset,
                definition=sense.definition,
                uses=uses[key],
                forms=sorted(forms[key]),
                example=examples_by_key.get(key),
                meaning=sense.meaning,
            )
        )
    return used_senses


def _keep_surest(chunk: Chunk, documents: Container[str] | None, surest: dict[int, _Use]) -> None:
    """Update `surest` with each sense's most confident use. Of equals, the first is kept."""
    columns = chunk.columns
    text_ids = {passage.id: passage.text_id for passage in chunk.passages}
    confidences = np.where(columns.confidence == MISSING, 0, columns.confidence)
    surest_first = np.argsort(-confidences, kind="stable")
    if documents is not None:
        is_quoted = np.array([name in documents for name in columns.document], bool)
        surest_first = surest_first[is_quoted[surest_first]]
    _, firsts = np.unique(columns.sense_id[surest_first], return_index=True)
    for row in surest_first[firsts].tolist():
        sense_id, confidence = columns.sense_id.item(row), confidences.item(row)
        if sense_id not in surest or confidence > surest[sense_id].confidence:
            surest[sense_id] = _Use(
                text_id=text_ids[columns.passage_id.item(row)],
                start_char=columns.start_char.item(row),
                end_char=columns.start_char.item(row) + len(columns.word[row]),
                document=columns.document[row],
                confidence=confidence,
            )


def _examples(stored: Stored, uses: dict[str, _Use]) -> dict[str, Example]:
    # In reading order, neighbours share a passage, which is then read once.
    keys = sorted(uses, key=uses.__getitem__)
    around = contexts(stored.session, [uses[key] for key in keys], _EXAMPLE_WIDTH)
    return {
        key: Example(uses[key].document, uses[key].start_char, left, word, right)
        for key, (left, word, right) in zip(keys, around, strict=True)
    }
