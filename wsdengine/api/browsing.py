"""Functions that show a corpus as a whole, and its documents. The explorer uses them."""

from collections.abc import Iterable

from wsdengine.api.opening import opened, stored_run
from wsdengine.corpus import corpora
from wsdengine.db.urls import Address
from wsdengine.results import documents, paging
from wsdengine.results import overview as overviews
from wsdengine.results import vocabulary as vocabularies
from wsdengine.results.documents import DocumentInfo, DocumentText
from wsdengine.results.overview import Overview
from wsdengine.results.paging import Page
from wsdengine.results.readings import Readings, readings
from wsdengine.results.selecting.selection import Selection, Where
from wsdengine.results.selecting.texts import select
from wsdengine.results.vocabulary import UsedSense


def overview(
    *,
    db: Address = None,
    corpus: str | None = None,
    where: Where | None = None,
    min_confidence: float | None = None,
) -> Overview:
    """Describe a corpus as a whole, or a part of it.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        where: Only documents with this metadata, such as {"year": 2020}.
        min_confidence: Only uses with at least this confidence, from 0 to 1.

    Returns:
        An `Overview`: its size, supersenses, confidences and most ambiguous words.

    Example:
        >>> wsdengine.overview().ambiguous_words
    """
    with stored_run(db, corpus, None) as stored:
        selection = Selection.of(where=where, min_confidence=min_confidence)
        texts = select(stored.session, stored.corpus, selection)
        return overviews.overview(stored.session, stored.lexicon, texts)


def readings_of(
    word: str, *, db: Address = None, corpus: str | None = None, where: Where | None = None
) -> Readings:
    """Tell which words a spelling stands for in a corpus: for "held", mostly the verb hold.

    Args:
        word: What somebody typed. Quotes and punctuation around it are ignored.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        where: Only documents with this metadata, such as {"year": 2020}.

    Returns:
        `Readings`: each word with its uses or, if the spelling is never used, some like it.

    Example:
        >>> wsdengine.readings_of("banks").readings
    """
    with stored_run(db, corpus, None) as stored:
        texts = select(stored.session, stored.corpus, Selection.of(where=where))
        return readings(texts, stored.lexicon, word)


def vocabulary(
    *,
    db: Address = None,
    corpus: str | None = None,
    examples: int = 0,
    examples_from: Iterable[str] | None = None,
) -> list[UsedSense]:
    """List every sense that a corpus uses.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        examples: How many of the senses come with an example.
        examples_from: The documents that may be quoted. Default: all of them.

    Returns:
        A `UsedSense` for each, the commonest first.

    Example:
        >>> commonest = wsdengine.vocabulary(examples=10)[:10]
    """
    if isinstance(examples_from, str):
        examples_from = [examples_from]
    quoted_documents = None if examples_from is None else set(examples_from)
    with stored_run(db, corpus, None) as stored:
        return vocabularies.vocabulary(stored, max(examples, 0), quoted_documents)


def list_documents(
    *,
    db: Address = None,
    corpus: str | None = None,
    where: Where | None = None,
    containing: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Page[DocumentInfo]:
    """List a corpus's documents in the order of their names.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        where: Only documents with this metadata, such as {"year": 2020}.
        containing: Only documents with this in their name.
        limit: How many to give. Default: all.
        offset: How many to pass over first.

    Returns:
        A `Page` of `DocumentInfo`. It is a list, whose `total` ignores the limit.

    Example:
        >>> documents = wsdengine.list_documents(where={"year": 2020}, limit=20)
    """
    window = paging.window(offset, limit)
    with opened(db) as database, database.read() as session:
        texts = select(session, corpora.find(session, corpus), Selection.of(where=where))
        return documents.listing(session, texts, containing, window)


def read_document(
    document: str,
    *,
    db: Address = None,
    corpus: str | None = None,
    page: int | None = None,
    at: int | None = None,
) -> DocumentText:
    """Read a document's text with its senses.

    Args:
        document: The document's name.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        page: Give only this page. The first is 1.
        at: Give only the page that holds this offset.

    Returns:
        A `DocumentText` of the whole document, or of one page.

    Example:
        >>> for word in wsdengine.read_document("a1").words:
        ...     print(word.word, word.sense_key)
    """
    with stored_run(db, corpus, None) as stored:
        return documents.read(stored, document, page, at)


def corpus_versions(*, db: Address = None) -> dict[str, str]:
    """Tell whether a corpus's senses have changed, so that a cache can be dropped.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        For each corpus that has senses, a text that changes whenever they do.

    Example:
        >>> version = wsdengine.corpus_versions()["notes"]
    """
    with opened(db) as database, database.read() as session:
        return overviews.versions(session)
