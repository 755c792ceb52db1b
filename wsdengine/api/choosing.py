"""Settle on a corpus's choices, such as its tagger, from what the user named and what it has."""

from collections.abc import Sequence
from pathlib import Path

from wsdengine import files
from wsdengine.api.opening import ensure_lexicon
from wsdengine.corpus.metadata import MetadataSources
from wsdengine.corpus.readers.layouts import catalogue as layouts
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError, unknown
from wsdengine.files import PathLike
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import ALL_SENSES, WORDNET_ONLY, Progress

BUILT_IN_TAGGER = "built-in"
_NONE = "none"
"""Given as a pattern or a table, it ends the use of the one that a corpus remembers."""


def lexicon_of(
    database: Database, corpus: CorpusRow | None, named: str | None, progress: Progress
) -> tuple[Lexicon, str | None]:
    """A corpus keeps its lexicon for good. Also returns its origin, if it had to be loaded."""
    if corpus is None:
        return ensure_lexicon(database, named, progress)
    lexicon = Lexicon(database, corpus.lexicon_id, progress, corpus.id)
    if named and ensure_lexicon(database, named, progress)[0].id != lexicon.id:
        raise InputError(
            f"Corpus {corpus.name} uses {lexicon.name}, and keeps it. "
            f"For {named}, name a new --corpus."
        )
    return lexicon, None


def senses_of(corpus: CorpusRow | None, named: str | None) -> str:
    """A corpus keeps its choice of senses until another is named."""
    if named not in (None, ALL_SENSES, WORDNET_ONLY):
        raise unknown("choice of senses", named, (ALL_SENSES, WORDNET_ONLY))
    return named or (corpus.senses if corpus else None) or ALL_SENSES


def tagger_of(corpus: CorpusRow | None, named: str | None) -> str | None:
    """A corpus keeps its tagger until another is named. None is the built-in one."""
    if named == BUILT_IN_TAGGER:
        return None
    if named is None and corpus is not None:
        return corpus.tagger
    return named


def layout_of(corpus: CorpusRow | None, named: PathLike | None) -> str | None:
    """A corpus keeps its setting for layouts until another is named."""
    if named:
        return layouts.setting_of(named)
    return corpus.layout if corpus else layouts.AUTO


def metadata_sources_of(
    corpus: CorpusRow | None,
    patterns: str | Sequence[str] | None,
    table: PathLike | None,
    key: str | None,
) -> MetadataSources:
    """A corpus keeps its patterns until others are named, and its table likewise."""
    sources = MetadataSources(**(corpus.metadata_sources or {} if corpus else {}))
    if patterns is not None:
        listed = [patterns] if isinstance(patterns, str) else list(patterns)
        sources = sources._replace(patterns=[] if listed == [_NONE] else listed)
    if table is not None:
        path = None if table == _NONE else str(files.existing(table).absolute())
        if path != sources.table:  # The key belongs to the table that it was given with.
            sources = MetadataSources(sources.patterns, path)
    elif sources.table and not Path(sources.table).exists():
        raise InputError(
            f"This corpus takes metadata from {sources.table}, which is no longer there. Name its "
            "new place with --metadata, or give --metadata none. Stored fields stay either way."
        )
    return sources._replace(key=key or sources.key)
