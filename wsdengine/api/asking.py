"""Functions that ask about stored results: in SQL, and by word."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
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
from wsdengine.results.finding import neighbours
from wsdengine.results.finding.uses import all_spans, searches
from wsdengine.results.lookup import Lemma, WordSense
from wsdengine.results.querying import Rows
from wsdengine.results.selecting.selection import Names, Selection, Where
from wsdengine.results.selecting.texts import select_in_each

DEFAULT_LINES = 50


@contextmanager
def stream_query(
    sql: str, parameters: Mapping[str, Any] | None = None, *, db: Address = None
) -> Iterator[tuple[list[str], Iterator[Sequence[Any]]]]:
    """Run a query as `query` does, for a result that is too large for memory.

    Args:
        sql: One SELECT, or an example's name.
        parameters: A value for each `:name` in it.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        A context manager, which gives the columns' names and an iterator of rows.

    Example:
        >>> with wsdengine.stream_query("SELECT * FROM sense_assignments") as (columns, rows):
        ...     for row in rows:
        ...         print(row)
    """
    with opened(db) as database, database.read() as session:
        yield querying.run(session, sql, parameters or {})


def query(sql: str, parameters: Mapping[str, Any] | None = None, *, db: Address = None) -> Rows:
    """Run one SELECT, or a named example. It can change nothing.

    Args:
        sql: One SELECT, or an example's name.
        parameters: A value for each `:name` in it.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        `Rows`: a list with a dict for each row, as pandas and Polars take it.

    Example:
        >>> sql = "SELECT document, sense_key FROM sense_assignments WHERE lemma = :lemma"
        >>> rows = wsdengine.query(sql, {"lemma": "bank"})
    """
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
    corpus_id = corpora[0].id if len(corpora) == 1 else None
    return Lexicon(database, corpora[0].lexicon_id, progress, corpus_id), corpora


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
    """List a word's senses, with how often each is used.

    Args:
        word: A word in any of its forms. A sense's name, such as "photograph.n.01", lists that
            sense for each of its synonyms.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        corpus: The corpus's name. Default: all of them.
        pos: Only these parts of speech, such as "n".
        where: Only documents with this metadata, such as {"year": 2020}.
        min_confidence: Only uses with at least this confidence, from 0 to 1.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `WordSense` for each sense, and then one for each kind of use that has none of them.

    Example:
        >>> for sense in wsdengine.senses("bank", pos="n"):
        ...     print(sense.sense_key, sense.definition)
    """
    if not word:
        raise InputError("Give a word, or a sense's name such as bank.n.02.")
    with opened(lexicon_home(db), create=not db) as database:
        searched_lexicon, corpora = _searched(database, corpus, lexicon, progress)
        with database.read() as session:
            selection = Selection.of(word, pos=pos, where=where, min_confidence=min_confidence)
            (search,) = searches(session, searched_lexicon, selection)
            texts = select_in_each(session, corpora, selection)
            return lookup.word_senses(session, searched_lexicon, texts, search)


def lemmas_of(word: str, *, db: Address = None, corpus: str | None = None) -> list[Lemma]:
    """List the dictionary's words that a spelling can stand for: for "banks", banks and bank.

    Args:
        word: The word as it is spelt.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Lemma` for each.

    Example:
        >>> wsdengine.lemmas_of("banks")
    """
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
    near: Names | Selection = None,
    window: int | None = None,
    sort: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    uncorrected: bool = False,
    db: Address = None,
    corpus: str | None = None,
    limit: int | EllipsisType | None = ...,
    offset: int = 0,
    width: int = 40,
) -> list[Line]:
    """Show uses in their context.

    Args:
        lemma: A word in any of its forms, a phrase, or a pattern such as "econom*"; or several.
            Its uses are found whether or not they have a sense.
        sense: Only these senses, such as "bank.n.01", or meanings, such as "bank (money)".
            "none", "multiword" and "other-word" choose the word's other uses.
        ancestor: Only the kinds of these senses, such as "animal.n.01".
        supersense: Only senses of these classes, such as "noun.animal".
        pos: Only these parts of speech, such as "n".
        where: Only documents with this metadata, such as {"year": 2020}.
        min_confidence: Only uses with at least this confidence, from 0 to 1.
        near: Only uses in a sentence with this word, sense or `Selection`. These are the uses that
            `collocates` counts as `together`.
        window: With `near`, only uses within so many words of it, as for `collocates`.
        sort: "left" or "right", to sort by the words on that side.
        sample: First draw so many lines at random.
        seed: One seed always gives the same sample.
        uncorrected: Leave out the uses that a person or a language model has answered.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. Default: all of them.
        limit: How many lines to give. None or 0 gives all. Default: 50, or the whole sample.
        offset: How many to pass over first.
        width: How many characters to show on each side.

    Returns:
        A `Line` for each use, in reading order unless they are sorted.

    Example:
        >>> for line in wsdengine.concordance("bank", sort="right"):
        ...     print(line.left, line.word, line.right)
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
        raise InputError("Say what to look for: a word, --sense, --ancestor or --supersense.")
    if width < 1 or (sample is not None and sample < 1):
        raise InputError("The width and the size of a sample must be 1 or more.")
    if sort is not None and sort not in list(Side):
        raise unknown("side to sort by", sort, Side)
    if window is not None and not near:
        raise InputError("--window says how near a word must be. Name the word with --near.")
    if limit is ...:
        limit = sample or DEFAULT_LINES
    side = Side(sort) if sort else None
    arrangement = Arrangement(sample, seed, side, paging.window(offset, limit))
    with opened(db) as database:
        lexicon, corpora = _searched(database, corpus, None, no_progress)
        with database.read() as session:
            texts = select_in_each(session, corpora, selection)
            wanted = searches(session, lexicon, selection)
            find = partial(all_spans, wanted=wanted)
            if near:
                node = near if isinstance(near, Selection) else Selection.of(near)
                nodes = searches(session, lexicon, node)
                find = partial(neighbours.uses_near, wanted=wanted, nodes=nodes, window=window)
            finder = concordances.without_corrected(find) if uncorrected else find
            return concordances.concordance(lexicon, texts, finder, arrangement, width)
