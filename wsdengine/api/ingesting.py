"""Store the documents that `annotate` or `ingest` is given, with the corpus's choices."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, TypedDict

from wsdengine.api import sources
from wsdengine.api.choosing import layout_of, lexicon_of, metadata_sources_of, senses_of, tagger_of
from wsdengine.api.opening import opened
from wsdengine.api.sources import Documents
from wsdengine.api.summary import Summary
from wsdengine.corpus import corpora, naming
from wsdengine.corpus.ingest import Destination
from wsdengine.corpus.links import FileLinks
from wsdengine.corpus.metadata import AddedMetadata
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.sections import Splitter
from wsdengine.corpus.sync import sync
from wsdengine.db import urls
from wsdengine.db.database import Database, Session, retry
from wsdengine.db.rows import CorpusRow, RunRow
from wsdengine.db.urls import Address
from wsdengine.errors import DatabaseError, unknown
from wsdengine.files import PathLike
from wsdengine.records import WORDNET_ONLY, Document, Progress
from wsdengine.runs import registry
from wsdengine.runs.worker import Worker


class IngestOptions(TypedDict, total=False):
    """The keyword arguments that `annotate` and `ingest` share."""

    corpus: str | None
    lexicon: str | None
    senses: str | None
    """`wordnet` leaves the supplement out, and `all` brings it back. The corpus remembers it."""
    prune: bool
    replace: bool
    """Lets records from Python take the place of stored ones with the same ids."""
    format: str | None
    encoding: str | None
    text_column: str | Sequence[str]
    id_column: str | None
    language: str | None
    tagger: str | None
    name_pattern: str | Sequence[str] | None
    metadata: PathLike | None
    metadata_key: str | None
    layout: PathLike | None
    """`auto`, `none`, a shipped layout's name, or a TOML file. The corpus remembers it."""


class _Named(NamedTuple):
    """The name of the corpus that documents go to, and its row if it has one yet."""

    name: str
    existing: CorpusRow | None


class ReadyCorpus(NamedTuple):
    """A stored corpus, ready to be worked on, and the summary so far."""

    row: CorpusRow
    worker: Worker
    summary: Summary


class Ingestion:
    """One command's documents. Making it checks the request, and stores nothing."""

    def __init__(self, source: Documents, db: Address, given: IngestOptions) -> None:
        if unexpected := set(given).difference(IngestOptions.__annotations__):
            raise unknown("argument", min(unexpected), IngestOptions.__annotations__)
        senses_of(None, given.get("senses"))  # A mistake should not wait for the documents.
        self._db, self._given, self._notes = db, given, Notes()
        self._reading = sources.start_reading(source, _read_options(given, db), self._notes)
        self._earlier: CorpusRow | None = None
        self.current_run: RunRow | None = None
        # There may be no database yet. Any other fault is reported when it is opened for the work.
        with suppress(DatabaseError), opened(db) as database:
            self._earlier = earlier = database.fetch(self._find).existing
            if earlier:
                self.current_run = database.fetch(partial(registry.current, corpus_id=earlier.id))

    def _find(self, session: Session) -> _Named:
        named, reading = self._given.get("corpus"), self._reading
        name = corpora.storable(named or reading.default_corpus)
        if not named:
            name = naming.name_for(session, name, reading.scope)
        return _Named(name, corpora.named(session, name))

    @contextmanager
    def stored(self, progress: Progress) -> Iterator[ReadyCorpus]:
        """Read and store the documents. The database stays open for the work that follows."""
        given, reading, notes = self._given, self._reading, self._notes
        senses, prune = given.get("senses"), given.get("prune", False)
        layout = layout_of(self._earlier, given.get("layout"))
        named = given.get("name_pattern"), given.get("metadata"), given.get("metadata_key")
        metadata = metadata_sources_of(self._earlier, *named)
        added = AddedMetadata(
            metadata, bool(given.get("name_pattern")), bool(given.get("metadata"))
        )
        # Reading begins before the database is created, so that a wrong path creates none.
        unread = reading.documents(layout, metadata.table)
        first = list(islice(unread, 1))
        if not first and not prune:
            raise sources.nothing_read(notes)

        with opened(self._db, create=True) as database:
            name, existing = database.fetch(self._find)
            lexicon, origin = retry(
                lambda: lexicon_of(database, existing, given.get("lexicon"), progress)
            )
            worker = Worker(database, lexicon, tagger_of(existing, given.get("tagger")))
            destination = Destination(
                corpus=name,
                lexicon_id=lexicon.id,
                splitter=Splitter.for_choice(worker.language, given.get("language")),
                tagger=worker.tagger,
                may_replace=given.get("replace", False),
                added_metadata=added if added.is_asked_for else None,
                layout=layout,
                metadata_sources=None if named == (None, None, None) else metadata._asdict(),
            )
            links = FileLinks(database, existing, reading.scope)
            documents = links.each_file_once(chain(first, unread), notes)
            report = sync(
                database,
                destination,
                documents,
                reading.scope,
                notes,
                prune=prune,
                progress=progress,
            )
            row = database.fetch(lambda session: corpora.named(session, name))
            if row is None:
                raise sources.nothing_read(notes)
            if senses is None and row.senses is None and _is_test_set(first):
                senses = WORDNET_ONLY
            row = retry(partial(with_senses, database, row, senses))
            summary = Summary(
                corpus=name,
                lexicon=lexicon.name,
                lexicon_origin=origin,
                documents=report.counts(),
                moved=report.moved,
                renamed=report.renamed,
                partly_foreign=report.partly_foreign,
                skipped=notes.skipped,
                failed=notes.failed,
                windows_1252=notes.windows_1252,
                without_metadata=added.unmatched,
                without_metadata_examples=added.unmatched_examples,
                layouts={name: len(files) for name, files in sorted(notes.layouts.items())},
                unused_layouts=sorted(notes.unused_layouts),
            )
            yield ReadyCorpus(
                row, worker.without_supplement() if row.senses == WORDNET_ONLY else worker, summary
            )


def with_senses(database: Database, corpus: CorpusRow, named: str | None) -> CorpusRow:
    """The corpus, once it has been told to remember the choice of senses that the user named."""
    senses = senses_of(corpus, named)
    if named and senses != corpus.senses:
        with database.write() as session:
            corpora.set_choices(session, corpus.id, senses=senses)
    return corpus._replace(senses=senses)


def _is_test_set(documents: Sequence[Document]) -> bool:
    """Whether documents mark their targets with ids, which a gold key gives WordNet's senses."""
    return any(word.source_id for document in documents for word in document.given_words or ())


def _read_options(given: IngestOptions, db: Address) -> ReadOptions:
    return ReadOptions(
        format=given.get("format"),
        encoding=given.get("encoding"),
        text_column=given.get("text_column", "text"),
        id_column=given.get("id_column"),
        database=urls.parse(db).database,
    )
