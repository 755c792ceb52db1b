"""The models and arrays that one process keeps from batch to batch."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine import files
from wsdengine.db import arrays, tables
from wsdengine.db.database import Database, Session
from wsdengine.db.rows import CorpusRow, RunRow
from wsdengine.errors import LexiconError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch, passage_texts
from wsdengine.methods.catalogue import Settings
from wsdengine.records import WORDNET_ONLY, Progress, no_progress
from wsdengine.runs.word_rows import WordRows, analyse_passages
from wsdengine.text.language import language_for
from wsdengine.text.words import WordFinder


@dataclass(frozen=True)
class Run:
    id: int
    settings: Settings
    model: str | None
    """The fingerprint of the model that it was started with."""


class StoredPassage(NamedTuple):
    """A row of bags/passages.sql."""

    id: int
    text_id: int
    document: str
    first_sentence: int
    last_sentence: int
    words: int
    analysis: str | None


def stored_passages(session: Session, passage_ids: list[int]) -> list[StoredPassage]:
    """Read some passages in order. Those that have been deleted are left out."""
    # Postgres cannot tell the type of an empty list, and no passage has the id 0.
    return session.rows_as(StoredPassage, "bags/passages", passages=passage_ids or [0])


class _Built(NamedTuple):
    """A method, with what it was built from."""

    settings: Settings
    """Without lessons."""
    model: str | None
    statistics: bytes | None
    method: Method


class Worker:
    """Holds the tagger and the method of one process. `database` holds the texts."""

    def __init__(self, database: Database, lexicon: Lexicon, tagger: str | None = None) -> None:
        self.database = database
        self.lexicon = lexicon
        self.tagger = tagger
        self.language = language_for(lexicon.language.code, tagger)
        self._built: _Built | None = None
        self._taught: dict[str | None, Method] = {}
        self._of_run: dict[int, Method] = {}
        self._without_supplement: Worker | None = None

    @classmethod
    def for_corpus(
        cls, database: Database, corpus: CorpusRow, progress: Progress = no_progress
    ) -> "Worker":
        """One with the lexicon, the senses, the meanings and the tagger that a corpus has."""
        with_supplement = corpus.senses != WORDNET_ONLY
        lexicon = Lexicon(database, corpus.lexicon_id, progress, corpus.id, with_supplement)
        return cls(database, lexicon, corpus.tagger)

    @classmethod
    def for_run(
        cls, database: Database, corpus: CorpusRow, run: RunRow, progress: Progress = no_progress
    ) -> "Worker":
        """As `for_corpus`, but with the supplement only if a stored run was made with it."""
        return cls.for_corpus(database, corpus._replace(senses=None), progress).like(run)

    def without_supplement(self) -> "Worker":
        """A worker that neither finds the supplement's words nor gives its senses."""
        if not self.lexicon.has_supplement:
            return self
        if self._without_supplement is None:
            lexicon = self.lexicon.without_supplement()
            self._without_supplement = Worker(self.database, lexicon, self.tagger)
        self._without_supplement.lexicon.progress = self.lexicon.progress
        return self._without_supplement

    def suited_to(self, method: type[Method]) -> "Worker":
        """This worker or, for a method that keeps to WordNet, one without the supplement."""
        return self if method.uses_supplement else self.without_supplement()

    def like(self, run: RunRow) -> "Worker":
        """This worker or, if a stored run was made without the supplement, one without it."""
        return self if self.analysis == run.analysis else self.without_supplement()

    @cached_property
    def tagger_fingerprint(self) -> str:
        return self.language.fingerprint()

    @cached_property
    def lexicon_fingerprint(self) -> str:
        lexicon = self.lexicon
        return files.digest(lexicon.name, str(lexicon.revision), str(lexicon.has_supplement))

    @property
    def analysis(self) -> str:
        """The fingerprint of all that decides which words are found in a text."""
        return files.digest(self.tagger_fingerprint, self.lexicon_fingerprint)

    @cached_property
    def _analyser(self) -> WordFinder:
        return self.language.analyser(self.lexicon.index)

    def analyser(self) -> WordFinder:
        """Loads the tagger when it is first called."""
        return self._analyser

    def words(self, session: Session, passage_ids: list[int]) -> WordRows:
        passages = passage_texts(session, passage_ids)
        return analyse_passages(passages, self.lexicon.index, self.analyser)

    def method_for(self, settings: Settings, statistics: bytes | None) -> Method:
        """Build a method, or reuse the last one. New lessons do not load its model again."""
        untaught = replace(settings, lessons=None)
        wanted = untaught, settings.method.model_fingerprint(settings.options), statistics
        built = self._built
        if built is None or (built.settings, built.model, built.statistics) != wanted:
            settings.method.check_lexicon(self.lexicon)
            counts = arrays.from_bytes(statistics) if statistics else None
            built = self._built = _Built(*wanted, untaught.build(self.lexicon, counts))
            self._taught = {}
        if settings.lessons is None:
            return built.method
        if settings.lessons not in self._taught:
            self._taught = {settings.lessons: settings.with_lessons(built.method)}
        return self._taught[settings.lessons]

    def method(self, run: Run) -> Method:
        """The method of a stored run, which is looked up once and not for every batch."""
        if run.id not in self._of_run:
            settings = run.settings
            if settings.method.model_fingerprint(settings.options) != run.model:
                raise LexiconError("A worker has another model. Install one version everywhere.")
            with self.database.read() as session:
                stored = session.value(sa.select(tables.runs.c.statistics).filter_by(id=run.id))
            self._of_run = {run.id: self.method_for(settings, stored)}
        return self._of_run[run.id]

    def read_batch(self, session: Session, method: Method, passage_ids: list[int]) -> Batch:
        """Read some passages as a batch. Those that are deleted or not analysed are left out."""
        passages = stored_passages(session, passage_ids)
        passages = [passage for passage in passages if passage.analysis is not None]
        if {passage.analysis for passage in passages} - {self.analysis}:
            raise LexiconError(
                "The lexicon or the tagger changed while this command ran. Repeat the command."
            )
        return Batch.read(session, passages, method.senses)
