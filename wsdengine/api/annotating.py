"""The main job: documents in, senses in the database."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypedDict, Unpack

from wsdengine.api import sources
from wsdengine.api.choosing import lexicon_of, senses_of, tagger_of
from wsdengine.api.opening import find_corpus, opened
from wsdengine.api.sources import Documents
from wsdengine.corpus import corpora, naming
from wsdengine.corpus.ingest import Destination
from wsdengine.corpus.links import FileLinks
from wsdengine.corpus.metadata import AddedMetadata
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.readers.layouts import catalogue as layouts
from wsdengine.corpus.sections import Splitter
from wsdengine.corpus.sync import sync
from wsdengine.db import urls
from wsdengine.db.database import Database, Session, retry
from wsdengine.db.rows import CorpusRow
from wsdengine.db.urls import Address
from wsdengine.errors import DatabaseError, InputError, unknown
from wsdengine.files import PathLike
from wsdengine.methods import catalogue
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import WORDNET_ONLY, Document, Problem, Progress, no_progress
from wsdengine.runs import registry
from wsdengine.runs.pipeline import Outcome, Pipeline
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
    metadata_key: str
    layout: PathLike | None
    """`auto`, `none`, a shipped layout's name, or a TOML file. The corpus remembers it."""


@dataclass
class Summary:
    """What one command did."""

    corpus: str
    lexicon: str
    lexicon_origin: str | None = None
    """Where the lexicon came from, if this command loaded it."""
    documents: dict[str, int] = field(default_factory=dict)
    """How many were new, changed, unchanged, gone from their source, and pruned."""
    renamed: list[str] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    windows_1252: list[str] = field(default_factory=list)
    words_analysed: int = 0
    words_scored: int = 0
    assignments: int = 0
    method: str | None = None
    run: int | None = None
    previous_run: int | None = None
    stale_corrections: int = 0
    seconds: float = 0
    moved: int = 0
    """How many of the changed and unchanged documents were found under another path or name."""
    partly_foreign: list[str] = field(default_factory=list)
    """The documents of which some sentences are in another language, and have no senses."""
    without_metadata: int = 0
    """How many documents the `name_pattern` or the `metadata` table did not match."""
    without_metadata_examples: list[str] = field(default_factory=list)
    why_new_run: list[str] = field(default_factory=list)
    """What had changed, if a new run was started in place of the current one."""
    lessons: int = 0
    layouts: dict[str, int] = field(default_factory=dict)
    """The layouts that were used, each with the number of its files."""
    unused_layouts: list[str] = field(default_factory=list)
    """Layouts that fit some files, and were not used because the corpus is older than layouts."""


class _Named(NamedTuple):
    """The name of the corpus that documents go to, and its row if it has one yet."""

    name: str
    existing: CorpusRow | None


class _Corpus(NamedTuple):
    """A stored corpus, ready to be worked on, and the summary so far."""

    row: CorpusRow
    worker: Worker
    summary: Summary


def annotate(
    source: Documents,
    *,
    db: Address = None,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **ingest_options: Unpack[IngestOptions],
) -> Summary:
    """Store documents, and give each content word a sense.

    Repeating it does only what is left: new and edited documents, and work that was interrupted.

    Args:
        source: A path, several paths, a `SqlSource`, a data frame, or any iterable of records. A
            record is a dict, an (id, text) pair or a `Document`.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        method: A name such as "gloss-dfr", or a `Method` class. Default: the most accurate one.
        options: The method's options, such as {"model": "large"}.
        workers: How many processes to use. Default: one for each core, if the job is large.
        scheduler: The address of a Dask cluster to send the batches to.
        progress: Called now and then with the name of a stage, the work done and the total.
        corpus: The corpus to store them in. Default: the first path's name.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        senses: "wordnet" leaves out the supplement, which holds today's words and senses.
        prune: Remove the stored documents that have gone from this source.
        replace: Let records from Python replace stored ones that have the same ids.
        format: The files' format, such as "csv". Default: by each file's name and content.
        encoding: The files' encoding. Default: by a byte order mark, else UTF-8, else Windows-1252.
        text_column: The column or columns of a table that hold text. Default: "text".
        id_column: The column that names a document. Default: "id".
        language: Take all the text to be in this language, such as "en", and do not detect it.
        tagger: "spacy:NAME" to analyse with a spaCy pipeline, or "built-in".
        name_pattern: Take metadata from paths, as in "{genre}/{year}-{author}".
        metadata: A table of metadata, with a row for each document.
        metadata_key: The column of that table that names the document. Default: "document".
        layout: The frame round an exported text: "auto", "none", a name such as "whatsapp", or
            the path of your own TOML file. The corpus remembers it. Default: "auto".

    Returns:
        A `Summary` of what was done. Its `failed` and `skipped` list what was left out.

    Example:
        >>> summary = wsdengine.annotate("speeches/", db="speeches.db")
        >>> wsdengine.annotate([{"id": "a1", "text": "The bank is closed."}], corpus="notes")
    """
    catalogue.settings(method, options)  # A mistake should not wait for the lexicon to load.
    job = _Job(workers, scheduler, progress)
    with _ingested(source, db, ingest_options, progress) as corpus:
        return job.annotate(corpus, method, options)


def ingest(
    source: Documents,
    *,
    db: Address = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **ingest_options: Unpack[IngestOptions],
) -> Summary:
    """Store documents and find their words, without choosing senses. `run` does the rest.

    Args:
        source: A path, several paths, a `SqlSource`, a data frame, or any iterable of records. A
            record is a dict, an (id, text) pair or a `Document`.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        workers: How many processes to use. Default: one for each core, if the job is large.
        scheduler: The address of a Dask cluster to send the batches to.
        progress: Called now and then with the name of a stage, the work done and the total.
        corpus: The corpus to store them in. Default: the first path's name.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        senses: "wordnet" leaves out the supplement, which holds today's words and senses.
        prune: Remove the stored documents that have gone from this source.
        replace: Let records from Python replace stored ones that have the same ids.
        format: The files' format, such as "csv". Default: by each file's name and content.
        encoding: The files' encoding. Default: by a byte order mark, else UTF-8, else Windows-1252.
        text_column: The column or columns of a table that hold text. Default: "text".
        id_column: The column that names a document. Default: "id".
        language: Take all the text to be in this language, such as "en", and do not detect it.
        tagger: "spacy:NAME" to analyse with a spaCy pipeline, or "built-in".
        name_pattern: Take metadata from paths, as in "{genre}/{year}-{author}".
        metadata: A table of metadata, with a row for each document.
        metadata_key: The column of that table that names the document. Default: "document".

    Returns:
        A `Summary` of what was done. Its `failed` and `skipped` list what was left out.

    Example:
        >>> wsdengine.ingest("reviews.csv", text_column="comment")
    """
    job = _Job(workers, scheduler, progress)
    with _ingested(source, db, ingest_options, progress) as corpus:
        return job.analyse(corpus)


def run(
    corpus: str | None = None,
    *,
    db: Address = None,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
    senses: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Choose senses for a corpus that is already stored, and make that run the current one.

    Args:
        corpus: The corpus's name. It is needed if the database has several.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        method: A name such as "gloss-dfr", or a `Method` class. Default: the most accurate one.
        options: The method's options, such as {"model": "large"}.
        senses: "wordnet" leaves out the supplement, which holds today's words and senses.
        workers: How many processes to use. Default: one for each core, if the job is large.
        scheduler: The address of a Dask cluster to send the batches to.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `Summary` of what was done, with the run's number.

    Example:
        >>> wsdengine.run("reviews", method="dfr", options={"window": 2})
    """
    job = _Job(workers, scheduler, progress)
    with opened(db) as database:
        row = retry(lambda: _with_senses(database, find_corpus(database, corpus), senses))
        worker = retry(lambda: Worker.for_corpus(database, row, progress))
        summary = Summary(row.name, worker.lexicon.name)
        return job.annotate(_Corpus(row, worker, summary), method, options)


def _with_senses(database: Database, corpus: CorpusRow, named: str | None) -> CorpusRow:
    """The corpus, once it has been told to remember the choice of senses that the user named."""
    senses = senses_of(corpus, named)
    if named and senses != corpus.senses:
        with database.write() as session:
            corpora.set_senses(session, corpus.id, senses)
    return corpus._replace(senses=senses)


def _is_test_set(documents: Sequence[Document]) -> bool:
    """Whether documents mark their targets with ids, which a gold key gives WordNet's senses."""
    return any(word.source_id for document in documents for word in document.given_words or ())


@contextmanager
def _ingested(
    source: Documents, db: Address, given: IngestOptions, progress: Progress
) -> Iterator[_Corpus]:
    if unexpected := set(given).difference(IngestOptions.__annotations__):
        raise unknown("argument", min(unexpected), IngestOptions.__annotations__)
    senses = given.get("senses")
    senses_of(None, senses)  # A mistake should not wait for the documents to be stored.
    notes, prune = Notes(), given.get("prune", False)
    added = AddedMetadata(
        given.get("name_pattern"), given.get("metadata"), given.get("metadata_key", "document")
    )
    reading = sources.start_reading(source, _read_options(given, db), notes)
    wanted_name = corpora.storable(given.get("corpus") or reading.default_corpus)

    def find(session: Session) -> _Named:
        is_named = given.get("corpus")
        name = wanted_name if is_named else naming.name_for(session, wanted_name, reading.scope)
        return _Named(name, corpora.named(session, name))

    layout = _layout_setting(given, db, find)
    # Reading begins before the database is created, so that a wrong path creates none.
    unread = reading.documents(layout)
    first = list(islice(unread, 1))
    if not first and not prune:
        raise sources.nothing_read(notes)

    with opened(db, create=True) as database:
        name, existing = database.fetch(find)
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
        )
        links = FileLinks(database, existing, reading.scope)
        documents = links.each_file_once(chain(first, unread), notes)
        report = sync(
            database, destination, documents, reading.scope, notes, prune=prune, progress=progress
        )
        row = database.fetch(lambda session: corpora.named(session, name))
        if row is None:
            raise sources.nothing_read(notes)
        if senses is None and row.senses is None and _is_test_set(first):
            senses = WORDNET_ONLY
        row = retry(partial(_with_senses, database, row, senses))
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
        yield _Corpus(
            row, worker.without_supplement() if row.senses == WORDNET_ONLY else worker, summary
        )


def _layout_setting(
    given: IngestOptions, db: Address, find: Callable[[Session], _Named]
) -> str | None:
    """The layouts that the user asks for, or else those that the corpus was last read with."""
    if choice := given.get("layout"):
        return layouts.setting_of(choice)
    # There may be no database yet. Any other fault is reported when it is opened for the work.
    with suppress(DatabaseError), opened(db) as database:
        if existing := database.fetch(find).existing:
            return existing.layout
    return layouts.AUTO


def _read_options(given: IngestOptions, db: Address) -> ReadOptions:
    return ReadOptions(
        format=given.get("format"),
        encoding=given.get("encoding"),
        text_column=given.get("text_column", "text"),
        id_column=given.get("id_column"),
        database=urls.parse(db).database,
        metadata_table=given.get("metadata"),
    )


class _Job:
    """The work on a stored corpus. It is made first, so that its clock covers the reading too."""

    def __init__(self, workers: int | None, scheduler: str | None, progress: Progress) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"There cannot be {workers} workers. Give 1 or more.")
        self._workers = workers
        self._scheduler = scheduler
        self._progress = progress
        self._started = time.perf_counter()

    def analyse(self, corpus: _Corpus) -> Summary:
        return self._summarise(corpus, self._pipeline(corpus).analyse())

    def annotate(
        self, corpus: _Corpus, method: MethodName, options: Mapping[str, Any] | None
    ) -> Summary:
        worker = corpus.worker
        settings = worker.database.fetch(
            lambda session: registry.settings_for(
                session, corpus.row, method, options, worker.language
            )
        )
        settings.method.check_lexicon(worker.lexicon)
        corpus = corpus._replace(worker=worker.suited_to(settings.method))
        corpus.summary.method = settings.name
        corpus.summary.lessons = registry.count_lessons(settings.lessons)
        return self._summarise(corpus, self._pipeline(corpus).annotate(settings))

    def _pipeline(self, corpus: _Corpus) -> Pipeline:
        return Pipeline(
            corpus.worker, corpus.row.id, self._progress, self._workers, self._scheduler
        )

    def _summarise(self, corpus: _Corpus, outcome: Outcome) -> Summary:
        summary = corpus.summary
        summary.words_analysed = outcome.words_analysed
        summary.words_scored = outcome.words_scored
        summary.assignments = outcome.assignments
        summary.run = outcome.run
        summary.previous_run = outcome.previous_run
        summary.why_new_run = outcome.why_new
        summary.failed += outcome.failed
        summary.stale_corrections = corpus.worker.database.fetch(
            lambda session: session.value("feedback/stale_corrections", corpus=corpus.row.id)
        )
        summary.seconds = time.perf_counter() - self._started
        return summary
