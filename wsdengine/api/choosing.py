"""Settle on a corpus's choices, such as its tagger, from what the user named and what it has."""

from wsdengine.api.opening import ensure_lexicon
from wsdengine.corpus.readers.layouts import catalogue as layouts
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError, unknown
from wsdengine.files import PathLike
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import ALL_SENSES, WORDNET_ONLY, Progress

BUILT_IN_TAGGER = "built-in"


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
