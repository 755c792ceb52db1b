"""The main job: documents in, senses in the database."""

import time
from collections.abc import Mapping
from typing import Any, Unpack

from wsdengine.api.ingesting import Ingestion, IngestOptions, ReadyCorpus, with_senses
from wsdengine.api.opening import find_corpus, opened
from wsdengine.api.sources import Documents
from wsdengine.api.summary import Summary
from wsdengine.db.database import retry
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import Progress, no_progress
from wsdengine.runs import registry
from wsdengine.runs.pipeline import Outcome, Pipeline
from wsdengine.runs.worker import Worker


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
        method: A name such as "gloss-dfr", or a `Method` class. Default: that of the corpus's
            current run, with its options, else the most accurate one.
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
        name_pattern: Take metadata from paths, as in "{genre}/{year}-{author}". The corpus
            remembers it, until you give another or "none".
        metadata: A table of metadata, with a row for each document. It is remembered likewise.
        metadata_key: The column of that table that names the document. Default: "document".
        layout: The frame round an exported text: "auto", "none", a name such as "whatsapp", or
            the path of your own TOML file. The corpus remembers it. Default: "auto".

    Returns:
        A `Summary` of what was done. Its `failed` and `skipped` list what was left out.

    Example:
        >>> summary = wsdengine.annotate("speeches/", db="speeches.db")
        >>> wsdengine.annotate([{"id": "a1", "text": "The bank is closed."}], corpus="notes")
    """
    job = _Job(workers, scheduler, progress)
    ingestion = Ingestion(source, db, ingest_options)
    # A mistake should not wait for the lexicon to load.
    registry.settings_for(ingestion.current_run, method, options)
    with ingestion.stored(progress) as corpus:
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
        name_pattern: Take metadata from paths, as in "{genre}/{year}-{author}". The corpus
            remembers it, until you give another or "none".
        metadata: A table of metadata, with a row for each document. It is remembered likewise.
        metadata_key: The column of that table that names the document. Default: "document".

    Returns:
        A `Summary` of what was done. Its `failed` and `skipped` list what was left out.

    Example:
        >>> wsdengine.ingest("reviews.csv", text_column="comment")
    """
    job = _Job(workers, scheduler, progress)
    with Ingestion(source, db, ingest_options).stored(progress) as corpus:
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
        method: A name such as "gloss-dfr", or a `Method` class. Default: that of the corpus's
            current run, with its options, else the most accurate one.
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
        row = retry(lambda: with_senses(database, find_corpus(database, corpus), senses))
        worker = retry(lambda: Worker.for_corpus(database, row, progress))
        summary = Summary(row.name, worker.lexicon.name)
        return job.annotate(ReadyCorpus(row, worker, summary), method, options)


class _Job:
    """The work on a stored corpus. It is made first, so that its clock covers the reading too."""

    def __init__(self, workers: int | None, scheduler: str | None, progress: Progress) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"There cannot be {workers} workers. Give 1 or more.")
        self._workers = workers
        self._scheduler = scheduler
        self._progress = progress
        self._started = time.perf_counter()

    def analyse(self, corpus: ReadyCorpus) -> Summary:
        return self._summarise(corpus, self._pipeline(corpus).analyse())

    def annotate(
        self, corpus: ReadyCorpus, method: MethodName, options: Mapping[str, Any] | None
    ) -> Summary:
        worker = corpus.worker
        current = worker.database.fetch(lambda session: registry.current(session, corpus.row.id))
        settings = registry.settings_for(current, method, options, worker.language)
        settings.method.check_lexicon(worker.lexicon)
        corpus = corpus._replace(worker=worker.suited_to(settings.method))
        corpus.summary.method = settings.name
        corpus.summary.lessons = registry.count_lessons(settings.lessons)
        return self._summarise(corpus, self._pipeline(corpus).annotate(settings))

    def _pipeline(self, corpus: ReadyCorpus) -> Pipeline:
        return Pipeline(
            corpus.worker, corpus.row.id, self._progress, self._workers, self._scheduler
        )

    def _summarise(self, corpus: ReadyCorpus, outcome: Outcome) -> Summary:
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
