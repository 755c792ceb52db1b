"""Senses for text that is held in memory, and never stored."""

import logging
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

import numpy as np

from wsdengine import overrides
from wsdengine.api.choosing import lexicon_of, senses_of, tagger_of
from wsdengine.api.opening import find_corpus, lexicon_home, opened
from wsdengine.corpus import tokens
from wsdengine.corpus.sections import Splitter
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods import catalogue
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import WORDNET_ONLY, Assignment, Document, Progress, no_progress
from wsdengine.runs import pipeline, registry
from wsdengine.runs.workbench import FromCorpus, Workbench

logger = logging.getLogger(__name__)

_NAME = "text"
_CHARACTERS_AT_ONCE = 130_000  # about one batch


class Disambiguator:
    """A lexicon and a method, loaded once, for any number of texts. Threads may share it.

    Args:
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        corpus: Give a text the senses that this corpus would. Its lexicon, tagger, method,
            lessons, rules and meanings are then used, as they are now.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        senses: "wordnet" leaves out the supplement, which holds today's words and senses.
        method: A name such as "gloss-dfr", or a `Method` class. Default: the corpus's, else the
            most accurate one.
        options: The method's options, such as {"model": "large"}.
        lessons: The same as `corpus`, but it is an error if the corpus has learned nothing.
        tagger: "spacy:NAME" to analyse with a spaCy pipeline, or "built-in".
        language: Take all the text to be in this language, such as "en", and do not detect it.
        progress: Called now and then with the name of a stage, the work done and the total.

    Example:
        >>> with wsdengine.Disambiguator() as disambiguator:
        ...     senses = disambiguator("They sat on the bank of the river.")
    """

    def __init__(
        self,
        *,
        db: Address = None,
        corpus: str | None = None,
        lexicon: str | None = None,
        senses: str | None = None,
        method: MethodName = None,
        options: Mapping[str, Any] | None = None,
        lessons: str | None = None,
        tagger: str | None = None,
        language: str | None = None,
        progress: Progress = no_progress,
    ) -> None:
        if corpus is not None and lessons not in (None, corpus):
            raise InputError("`corpus` brings its own lessons. Leave out `lessons`.")
        self._corpus = lessons if corpus is None else corpus
        if self._corpus is None:  # A mistake should not wait for the lexicon to load.
            catalogue.settings(method, options)
        home = lexicon_home(db) if self._corpus is None else db
        with opened(self._database_at(home), create=self._corpus is None) as database:
            row = None if self._corpus is None else find_corpus(database, self._corpus)
            wordnet = lexicon_of(database, row, lexicon, progress)[0]
            self._senses = senses_of(row, senses)
            if self._senses == WORDNET_ONLY:
                wordnet = wordnet.without_supplement()
            self._workbench = self._new_workbench(wordnet, tagger_of(row, tagger))
            self._from_corpus = FromCorpus()
            if row is None:
                self._settings = catalogue.settings(method, options, self._workbench.language)
            else:
                self._follow(database, row, method, options)
            if lessons is not None and not self._settings.lessons:
                raise InputError(
                    f"Corpus {lessons} has no lessons that {self._settings.name} can use. "
                    "Run `wsdengine learn`, with a method that gives probabilities."
                )
            self._settings.method.check_lexicon(wordnet)
        splitter = Splitter.for_choice(self._workbench.language, language)
        self._detects_language = splitter.detects_language
        self._language = language

    def _database_at(self, address: Address) -> Address | Database:
        return address

    def _new_workbench(self, lexicon: Lexicon, tagger: str | None) -> Workbench:
        return Workbench(lexicon, tagger)

    def _follow(
        self,
        database: Database,
        corpus: CorpusRow,
        method: MethodName,
        options: Mapping[str, Any] | None,
    ) -> None:
        """Take a corpus's rules and, unless another method is named, its current run's."""
        with database.read() as session:
            rules = overrides.ruled_senses(session, corpus.id)
            run = registry.current(session, corpus.id)
        self._settings = registry.settings_for(run, method, options, self._workbench.language)
        statistics = run.statistics if run and method is None and not options else None
        self._from_corpus = FromCorpus(rules, statistics)

    def close(self) -> None:
        """Let go of the database. It is opened again if another text needs it."""
        self._workbench.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """Another process is told what to load, and loads it for itself."""
        return {
            "db": self._workbench.lexicon.database.url.render_as_string(hide_password=False),
            "lexicon": self._workbench.lexicon.name,
            "senses": self._senses,
            "tagger": self._workbench.tagger,
            "language": self._language,
            "corpus": self._corpus,
            "method": self._settings.method,
            "settings": self._settings,
            "from_corpus": self._from_corpus,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings, from_corpus = state.pop("settings"), state.pop("from_corpus")
        Disambiguator.__init__(self, **state)
        self._settings, self._from_corpus = settings, from_corpus

    def __repr__(self) -> str:
        lexicon, method = self._workbench.lexicon.name, self._settings.name
        return f"Disambiguator({lexicon=}, {method=})"

    def __call__(self, text: Any) -> list[Assignment]:
        """Give each content word of one text a sense.

        Args:
            text: A string, a `Document`, or a list of (word, lemma, tag).

        Returns:
            An `Assignment` for each word that has a sense, in reading order.

        Example:
            >>> [sense.definition for sense in disambiguator("The crane lifted the beam.")]
        """
        return next(self.pipe([text]))

    def pipe(
        self, texts: Iterable[Any], batch_size: int = pipeline.BATCH_PASSAGES
    ) -> Iterator[list[Assignment]]:
        """Give senses to many texts, which is far quicker than one at a time.

        Args:
            texts: Each is a string, a `Document`, or a list of (word, lemma, tag). None and NaN
                count as empty texts.
            batch_size: How many texts to read ahead, at most.

        Returns:
            An iterator with a list of `Assignment` records for each text, in order.

        Example:
            >>> frame["senses"] = list(disambiguator.pipe(frame["text"]))
        """
        if isinstance(texts, str | bytes | Document):
            raise InputError("`pipe` takes many texts. For one, call the Disambiguator itself.")
        if hasattr(texts, "columns") or isinstance(texts, Mapping):
            raise InputError("`pipe` takes one column of texts, such as frame['text'].")
        # With counts over a collection, a text's senses would depend on the texts beside it.
        is_alone = self._settings.method.needs_statistics(self._settings.options)
        return self._pipe(texts, 1 if is_alone else batch_size)

    def _pipe(self, texts: Iterable[Any], batch_size: int) -> Iterator[list[Assignment]]:
        position = 0
        for documents in _groups(map(_as_document, texts), batch_size):
            with self._holding(documents):
                senses = self._workbench.assignments_by_document(self._settings, self._from_corpus)
                for offset, reason in self._workbench.foreign.items():
                    logger.warning("Text %d lacks senses: %s", position + offset, reason)
            position += len(documents)
            yield from senses

    def _holding(self, documents: Iterable[Document]) -> AbstractContextManager[None]:
        return self._workbench.holding(documents, detects_language=self._detects_language)

    @contextmanager
    def _holding_string(self, text: str) -> Iterator[Workbench]:
        """Put one string on the workbench, and refuse it if all of it is in another language."""
        if not isinstance(text, str):
            raise InputError(f"The text must be a string, not {type(text).__name__}.")
        with self._holding([Document(_NAME, text)]):
            if reason := self._workbench.foreign.get(0):
                if self._workbench.is_empty:
                    raise InputError(f"Cannot use the text: {reason}")
                logger.warning("Part of the text lacks senses: %s", reason)
            yield self._workbench


def _as_document(text: Any) -> Document:
    if isinstance(text, str):
        return Document(_NAME, text)
    if isinstance(text, Document):
        return text
    if _is_missing(text):
        return Document(_NAME, "")
    if hasattr(text, "to_list"):  # a cell of a Polars column of lists
        text = text.to_list()
    if isinstance(text, list | tuple | np.ndarray):
        return tokens.document_of(_NAME, list(text))
    raise InputError(
        f"A text must be a string or a list of tokens, not {type(text).__name__}. "
        "Convert it to a string."
    )


def _is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def _groups(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    group: list[Document] = []
    characters = 0
    for document in documents:
        group.append(document)
        characters += len(document.text)
        if len(group) >= size or characters >= _CHARACTERS_AT_ONCE:
            yield group
            group, characters = [], 0
    if group:
        yield group
