"""Verbs that ask about stored results: in SQL, and by word."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import EllipsisType
from typing import Any

from wsdengine.api.opening import ensure_lexicon, find_corpus, lexicon_home, opened
from wsdengine.db import tables
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, unknown
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Progress, no_progress
from wsdengine.results import concordance as concordances
from wsdengine.results import lookup, paging, querying
from wsdengine.results.concordance import Arrangement, Line, Side
from wsdengine.results.lookup import Lemma, WordSense
from wsdengine.results.querying import Rows
from wsdengine.results.selecting.selection import Names, Selection, Where
from wsdengine.results.selecting.senses import sense_ids
from wsdengine.results.selecting.texts import select_in_each

DEFAULT_LINES = 50


@contextmanager
def stream_query(
    sql: str, parameters: Mapping[str, Any] | None = None, *, db: Address = None
) -> Iterator[tuple[list[str], Iterator[Sequence[Any]]]]:
    """As `query`, for results too large for memory: gives the columns and an iterator of rows."""
    with opened(db) as database, database.read() as session:
        yield querying.run(session, sql, parameters or {})


def query(sql: str, parameters: Mapping[str, Any] | None = None, *, db: Address = None) -> Rows:
    """Run one SELECT, or a named example, with `:name` parameters. It can change nothing."""
    with stream_query(sql, parameters, db=db) as result:
        columns, rows = result
        return Rows(columns, rows)


def _searched(
    database: Database, corpus: str | None, lexicon: str | None, progress: Progress
) -> tuple[Lexicon, list[CorpusRow]]:
    """One corpus and its lexicon, or a lexicon and all the corpora that use it."""
    if corpus and lexicon:
        raise InputError("A corpus has its own lexicon. Give --corpus or --lexicon, not both.")
    with database.read() as session:
        corpora = session.rows_as(CorpusRow, tables.corpora.select())
    if lexicon or not (corpus or corpora):
        chosen, _ = ensure_lexicon(database, lexicon, progress)
        return chosen, [row for row in corpora if row.lexicon_id == chosen.id]
    if corpus or len({row.lexicon_id for row in corpora}) > 1:
        corpora = [find_corpus(database, corpus)]
    return Lexicon(database, corpora[0].lexicon_id, progress), corpora


def senses(
    word: str,
    *,
    db: Address = None,
    corpus: str | None = None,
    pos: Names = None,
    where: Where | None = None,
    min_confidence: float | None = None,
    lexicon: str | None = None,
    progress: Progress = no_progress,
) -> list[WordSense]:
    """A word's senses, with their counts in one corpus or in all.

    Given a sense's name, such as photograph.n.01, it lists that sense for each of its synonyms.
    """
    if not word:
        raise InputError("Give a word, or a sense's name such as bank.n.02.")
    with opened(lexicon_home(db), create=not db) as database:
        searched_lexicon, corpora = _searched(database, corpus, lexicon, progress)
        with database.read() as session:
            selection = Selection.of(word, pos=pos, where=where, min_confidence=min_confidence)
            ids = sense_ids(session, searched_lexicon, selection)
            return lookup.word_senses(session, select_in_each(session, corpora, selection), ids)


def lemmas_of(word: str, *, db: Address = None, corpus: str | None = None) -> list[Lemma]:
    """The dictionary's words that a spelling can stand for: for "banks", both banks and bank."""
    with opened(db) as database:
        lexicon, _ = _searched(database, corpus, None, no_progress)
        with database.read() as session:
            return lookup.lemmas_of(session, lexicon, word)


def concordance(
    lemma: Names = None,
    *,
    sense: Names = None,
    ancestor: Names = None,
    supersense: Names = None,
    pos: Names = None,
    where: Where | None = None,
    min_confidence: float | None = None,
    sort: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    db: Address = None,
    corpus: str | None = None,
    limit: int | EllipsisType | None = ...,
    offset: int = 0,
    width: int = 40,
) -> list[Line]:
    """Uses in context, in reading order or sorted by the words on their `left` or `right`.

    `sample` first draws that many at random, always the same for one `seed`. `limit` and `offset`
    then cut a page from the lines. A `limit` of None or 0 gives all; the default is 50, or the
    whole sample.
    """
    selection = Selection.of(
        lemma,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        where=where,
        min_confidence=min_confidence,
    )
    if not selection.names_something:
        raise InputError("Say what to look for: a lemma, --sense, --ancestor or --supersense.")
    if width < 1 or (sample is not None and sample < 1):
        raise InputError("The width and the size of a sample must be 1 or more.")
    if sort is not None and sort not in list(Side):
        raise unknown("side to sort by", sort, Side)
    if limit is ...:
        limit = sample or DEFAULT_LINES
    side = Side(sort) if sort else None
    arrangement = Arrangement(sample, seed, side, paging.window(offset, limit))
    with opened(db) as database:
        lexicon, corpora = _searched(database, corpus, None, no_progress)
        with database.read() as session:
            texts = select_in_each(session, corpora, selection)
            ids = sense_ids(session, lexicon, selection)
            return concordances.concordance(session, lexicon, texts, ids, arrangement, width)
