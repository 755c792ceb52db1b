"""Look a word up: the lemmas that it can stand for, and its senses with their counts."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.corpus.word_index import text_of
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.results.finding.uses import Search, Uses, code_of
from wsdengine.results.inventory import inventory_of
from wsdengine.results.selecting import words
from wsdengine.results.selecting.selection import Other
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import audited


@dataclass(frozen=True)
class WordSense:
    """One sense of a word with its count, or the count of some uses that have none of them."""

    name: str
    """The lemma, its part of speech and the sense's rank, as in photo.n.01."""
    sense_key: str | None = None
    synset_id: str | None = None
    ili: str | None = None
    supersense: str | None = None
    uses: int = 0
    documents: int = 0
    definition: str | None = None
    synset: str | None = None
    """The synset's own name, which comes from its first word, as in photograph.n.01."""
    lemma: str | None = None
    pos: str | None = None
    other: Other | None = None
    """Set for the uses that have none of the word's senses. Those rows come last."""
    corrected_uses: float | None = None
    """`uses` corrected for the tagger's errors, if the word has an audit with answers."""
    corrected_low: float | None = None
    """With `corrected_high`, the 95% interval of `corrected_uses`."""
    corrected_high: float | None = None
    corrected_share: float | None = None
    """`corrected_uses` as a share of all the uses that the audit covers."""
    meaning: str | None = None
    origin: str | None = None
    meaning_documents: int | None = None
    """How many documents use any sense of its meaning."""
    meaning_corrected_uses: float | None = None
    """As `corrected_uses`, for its whole meaning. The two fields below are its interval."""
    meaning_corrected_low: float | None = None
    meaning_corrected_high: float | None = None


@dataclass(frozen=True)
class Lemma:
    lemma: str
    pos: str


class _Sense(NamedTuple):
    id: int
    lemma: str
    pos: str
    rank: int
    sense_key: str
    synset_id: str
    synset: str | None
    ili: str | None
    supersense: str | None
    definition: str | None
    replaced_by: int | None


def word_senses(
    session: Session, lexicon: Lexicon, corpora: list[SelectedTexts], search: Search
) -> list[WordSense]:
    """A word's senses in a dictionary's order, with their uses in all the selected texts."""
    found = [search.uses(texts) for texts in corpora]
    none = np.zeros(0, np.int64)
    text_ids = text_of(np.concatenate([none, *(uses.start for uses in found)]))
    sense_ids = np.concatenate([none, *(uses.sense for uses in found)])
    # A retired sense counts under the one that now has its key.
    sense_ids[sense_ids > 0] = inventory_of(lexicon).sense[sense_ids[sense_ids > 0]]
    if search.own_senses is not None:
        listed_ids = np.flatnonzero(search.own_senses & search.wanted_senses)
    elif len(sense_ids):
        listed_ids = np.unique(sense_ids[sense_ids > 0])
    else:
        raise words.not_in_lexicon(lexicon, str(search.word))

    corrected = _corrected(lexicon, corpora, found, listed_ids)
    meaning_ids = np.where(sense_ids > 0, lexicon.meanings[np.maximum(sense_ids, 0)], 0)

    def counted(row: WordSense, sense_id: int) -> WordSense:
        texts = text_ids[sense_ids == sense_id]
        row = replace(row, uses=len(texts), documents=len(np.unique(texts)))
        if sense_id > 0:
            texts = text_ids[meaning_ids == lexicon.meanings[sense_id]]
            row = replace(row, meaning_documents=len(np.unique(texts)))
        return replace(row, **corrected.get(sense_id, {}))

    senses = session.rows_as(_Sense, "results/word_senses", senses=listed_ids.tolist())
    others = [
        counted(WordSense(f"{search.word} {other.in_words()}", other=other), code_of(other))
        for other in Other
    ]
    details = lexicon.details(sense.id for sense in senses)
    listed = [
        counted(_word_sense(sense, details[sense.id]), sense.id)
        for sense in senses
        # A sense that a user's has replaced is shown only while a run still has it.
        if sense.replaced_by is None or sense.id in sense_ids
    ]
    return listed + [row for row in others if row.uses or row.corrected_uses]


def _corrected(
    lexicon: Lexicon, corpora: list[SelectedTexts], found: list[Uses], sense_ids: np.ndarray
) -> dict[int, dict[str, Any]]:
    """The corrected fields of each audited sense. There are none if several corpora use it."""
    using = [texts for texts, uses in zip(corpora, found, strict=True) if len(uses.start)]
    if len(using) != 1:
        return {}
    (texts,) = using
    current_ids = inventory_of(lexicon).sense
    groups = [texts.whole.positions(texts.text_ids)]
    fields = {}
    for audit in audited.answered(texts, lexicon, np.isin(current_ids, sense_ids)):
        true = audit.corrected(current_ids, groups)
        value, low, high = (part[0].tolist() for part in true.uses)
        for column, sense_id in enumerate(true.items.tolist()):
            fields[sense_id or code_of(Other.NONE)] = {
                "corrected_uses": value[column],
                "corrected_low": low[column],
                "corrected_high": high[column],
                "corrected_share": value[column] / (sum(value) or 1),
            }
        # A meaning's interval is narrower than those of its senses added up.
        by_meaning = audit.corrected(lexicon.meanings[current_ids], groups)
        for sense_id in true.items[1:].tolist():
            at = 0, np.searchsorted(by_meaning.items, lexicon.meanings[sense_id])
            fields[sense_id] |= {
                "meaning_corrected_uses": float(by_meaning.uses.value[at]),
                "meaning_corrected_low": float(by_meaning.uses.low[at]),
                "meaning_corrected_high": float(by_meaning.uses.high[at]),
            }
    return fields


def _word_sense(sense: _Sense, details: SenseDetails) -> WordSense:
    return WordSense(
        name=catalogue.sense_name(sense.lemma, sense.pos, sense.rank, sense.synset),
        sense_key=sense.sense_key,
        synset_id=sense.synset_id,
        ili=sense.ili,
        supersense=sense.supersense,
        definition=sense.definition,
        synset=sense.synset,
        lemma=sense.lemma,
        pos=sense.pos,
        meaning=details.meaning,
        origin=details.origin,
    )


def lemmas_of(session: Session, lexicon: Lexicon, word: str) -> list[Lemma]:
    entries = tables.entries.c
    query = sa.select(entries.lemma, entries.pos).order_by(entries.id)
    return session.rows_as(Lemma, query.where(entries.id.in_(lexicon.index.all_entries(word))))
