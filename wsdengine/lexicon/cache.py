"""Keep each large wordnet, and the arrays prepared from it, in the user's cache folder.

A new database copies them from there and does not build them again. It then holds all that it
needs, so the cache can be deleted at any time, and a fault in it only costs time.

Arrays are indexed by the tables' ids, so only a database's first lexicon is cached, as it was
loaded: its ids are the same wherever the same code loads the same source.
"""

import logging
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from wsdengine import files
from wsdengine.db import bundle, migration, tables
from wsdengine.db.database import Database
from wsdengine.db.dialects.sqlite import Sqlite
from wsdengine.db.rows import LexiconRow
from wsdengine.errors import WsdError
from wsdengine.lexicon import catalogue, dictionary

logger = logging.getLogger(__name__)

FEWEST_SENSES = 20_000
"""A smaller wordnet loads in a moment, and is not cached."""

_DATABASE = "lexicon.db"
_CHECKSUM = "lexicon.crc"


@cache
def _code_digest() -> str:
    """Any change to wsdengine starts a new cache, so nothing in one is ever out of date."""
    package = Path(__file__).parents[1]
    code = [*package.rglob("*.py"), *(bundle.ROOT / "sql").rglob("*.sql")]
    return files.digest(dictionary.digest(), *(path.read_bytes() for path in sorted(code)))


def load_digest(source_fingerprint: str) -> str:
    """Identifies the rows that loading a source into an empty database gives."""
    return files.digest(source_fingerprint, _code_digest())


def _root() -> Path:
    return platformdirs.user_cache_path("wsdengine")


def _key(digest: str) -> str:
    return files.digest(digest, _code_digest())


def _folder_of(lexicon: LexiconRow) -> Path:
    """Made if need be. The folders of the wordnet's other versions, and of other code, go."""
    by_name = _root() / re.sub(r"\W+", "-", lexicon.name)
    folder = by_name / _key(lexicon.digest)
    if not folder.exists():
        shutil.rmtree(by_name, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def _stored(digest: str, name: str) -> Path | None:
    return next(_root().glob(f"*/{_key(digest)}/{name}"), None)


def _is_as_loaded(lexicon: LexiconRow) -> bool:
    return bool(lexicon.digest) and lexicon.revision == 1


@contextmanager
def _optional(action: str) -> Iterator[None]:
    try:
        yield
    except (OSError, WsdError) as error:
        logger.info("Could not %s: %s", action, error)


def restore(database: Database, digest: str) -> LexiconRow | None:
    """Copy the lexicon with that load digest into a SQLite database that has none yet."""
    with _optional("copy the wordnet from the cache"):
        _remove_drafts()
        stored = _stored(digest, _DATABASE)
        if stored and _checksum_of_file(stored) == stored.with_name(_CHECKSUM).read_bytes():
            return _copy(stored, database)
    return None


def _remove_drafts() -> None:
    """Clear what killed commands left. One that is still writing its draft only caches nothing."""
    for draft in _root().glob("*/*/.*"):
        shutil.rmtree(draft, ignore_errors=True)


def keep(database: Database, lexicon: LexiconRow) -> None:
    """Copy a SQLite database's lexicon into the cache, if it is the only one there."""
    dialect = database.dialect
    if not (isinstance(dialect, Sqlite) and dialect.path and _is_as_loaded(lexicon)):
        return
    with (
        _optional("keep the wordnet in the cache"),
        files.atomic_output(_folder_of(lexicon) / _DATABASE, overwrite=True) as draft,
    ):
        with closing(Database(draft, create=True)) as copy:
            migration.ensure_current(copy, create=True)
            # A draft that fails is deleted, so a log would only mean writing everything twice.
            with copy.errors(), copy.dialect.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = OFF")
            _copy(dialect.path, copy)
        draft.with_name(_CHECKSUM).write_bytes(_checksum_of_file(draft))


def _copy(source: Path, database: Database) -> LexiconRow | None:
    dialect = database.dialect
    if not (isinstance(dialect, Sqlite) and dialect.path):
        return None
    with database.write() as session:
        if catalogue.bases(session):
            return None
        dialect.copy_tables(session.connection, source, tables.LEXICON_TABLES)
        lexicons = catalogue.bases(session)
        if len(lexicons) != 1 or not _is_as_loaded(lexicons[0]):
            raise WsdError(f"{source} does not hold exactly one lexicon.")
        return lexicons[0]


def _arrays_file(name: str) -> str:
    return f"{files.digest(name)}.arrays"


def read_arrays(lexicon: LexiconRow, name: str) -> bytes | None:
    if _is_as_loaded(lexicon):
        with _optional(f"read '{name}' from the cache"):
            if stored := _stored(lexicon.digest, _arrays_file(name)):
                return _verified(stored.read_bytes())
    return None


def keep_arrays(lexicon: LexiconRow, name: str, data: bytes) -> None:
    """Only beside the wordnet that they belong to, so that an old database evicts nothing."""
    with _optional(f"keep '{name}' in the cache"):
        if _is_as_loaded(lexicon) and (stored := _stored(lexicon.digest, _DATABASE)):
            path = stored.with_name(_arrays_file(name))
            with files.atomic_output(path, overwrite=True) as draft, draft.open("wb") as file:
                file.write(data)
                file.write(_checksum(data))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _checksum_of_file(path: Path) -> bytes:
    """SQLite has no checksums of its own, so it would copy a changed byte without noticing."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)


def _verified(stored: bytes) -> bytes | None:
    """None for a file that a crash has left incomplete."""
    data, checksum = stored[:-4], stored[-4:]
    return data if data and _checksum(data) == checksum else None
