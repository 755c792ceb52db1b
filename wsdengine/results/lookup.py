"""Look words up: their senses with counts, and their uses in context."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.stored import probability
from wsdengine.text.morphology import lemma_form


@dataclass(frozen=True)
class WordSense:
    name: str
    """As in bank.n.02."""
    sense_key: str
    synset_id: str
    ili: str | None
    supersense: str | None
    uses: int
    documents: int
    definition: str | None


@dataclass(frozen=True)
class Line:
    corpus: str
    document: str
    start_char: int
    left: str
    word: str
    right: str
    sense_key: str
    confidence: float | None


def _entries(session: Session, lexicon: Lexicon, word: str) -> list[int]:
    """The entries of a lemma or, failing that, those that the word is a form of."""
    query = sa.select(tables.entries.c.id).filter_by(lexicon_id=lexicon.id, lemma=lemma_form(word))
    if found := session.values(query) or lexicon.index.all_entries(word):
        return found
    raise InputError(f"{lexicon.name} has no word '{word}'. Check its spelling.")


def word_senses(
    session: Session, lexicon: Lexicon, corpus_id: int | None, word: str, pos: str | None
) -> list[WordSense]:
    senses = session.rows("results/word_senses", entries=_entries(session, lexicon, word))
    rows = session.rows("results/sense_counts", senses=[s.id for s in senses], corpus=corpus_id)
    counts = {sense: rest for sense, *rest in rows}
    return [
        WordSense(
            f"{s.lemma.replace(' ', '_')}.{s.pos}.{s.rank:02}",
            *(s.sense_key, s.synset_id, s.ili, s.supersense),
            *counts.get(s.id, (0, 0)),
            s.definition,  # type: ignore[call-arg]
        )
        for s in senses
        if pos in (None, s.pos)
    ]


def matching_senses(
    session: Session, lexicon: Lexicon, lemma: str | None, sense: str | None, ancestor: str | None
) -> list[int]:
    """The senses that meet every condition given."""
    senses, found = sa.select(tables.senses.c.id), []
    if lemma:
        entries = _entries(session, lexicon, lemma)
        found.append(session.values(senses.where(tables.senses.c.entry_id.in_(entries))))
    if sense:
        synset, own = catalogue.resolve(session, lexicon.id, sense)
        found.append([own] if own else session.values(senses.filter_by(synset_id=synset)))
    if ancestor:
        synset, _ = catalogue.resolve(session, lexicon.id, ancestor)
        found.append(session.values("results/descendant_senses", synset=synset))
    if not found:
        raise InputError("Say what to look for: a lemma, --sense or --ancestor.")
    return sorted(set(found[0]).intersection(*found[1:]))


def concordance(
    session: Session,
    lexicon: Lexicon,
    corpus_id: int | None,
    senses: Sequence[int],
    limit: int | None,
    width: int,
) -> list[Line]:
    wanted = {
        "senses": json.dumps(senses),
        "corpus": corpus_id,
        "limit": min(limit or 2**62, 2**62),
    }
    rows = session.rows("results/mentions", **wanted)
    details, lines = lexicon.details(row.sense_id for row in rows), []
    passage = None
    for row in rows:
        if passage is None or passage.id != row.passage_id:
            passage = session.row(tables.passages.select().filter_by(id=row.passage_id))
        start = row.start_char - passage.start_char
        end = start + len(row.word)
        left, word, right = (
            re.sub(r"\s+", " ", passage.text[max(low, 0) : high])
            for low, high in ((start - 2 * width, start), (start, end), (end, end + 2 * width))
        )
        place = row.corpus, row.document, row.start_char
        sense = details[row.sense_id].sense_key, probability(row.confidence)
        lines.append(Line(*place, left[-width:], word, right[:width], *sense))
    return lines
