"""Verbs that show a corpus as a whole, and its documents. The explorer and the report use them."""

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
from wsdengine.results.selecting.selection import Selection, Where
from wsdengine.results.selecting.texts import select
from wsdengine.results.vocabulary import UsedSense


def overview(*, db: Address = None, corpus: str | None = None) -> Overview:
    """A corpus's size, its supersenses, its confidences and its most ambiguous words."""
    with stored_run(db, corpus, None) as stored:
        whole = select(stored.session, stored.corpus)
        return overviews.overview(stored.session, stored.lexicon, whole)


def vocabulary(
    *,
    db: Address = None,
    corpus: str | None = None,
    examples: int = 0,
    examples_from: Iterable[str] | None = None,
) -> list[UsedSense]:
    """Every sense in use, commonest first. Up to `examples` of them come with an example.

    `examples_from` lists the documents that may be quoted. By default, all of them may.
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
    """Documents by name, with their sizes and metadata. The list's `total` ignores the limit."""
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
    """A document's text and senses: all of it, one `page`, or the page that has the offset `at`."""
    with stored_run(db, corpus, None) as stored:
        return documents.read(stored, document, page, at)


def corpus_versions(*, db: Address = None) -> dict[str, str]:
    """For each corpus that has senses, a text that changes when they do: a key for caches."""
    with opened(db) as database, database.read() as session:
        return overviews.versions(session)
