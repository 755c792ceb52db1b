"""Give documents their versions, by which another system can follow a corpus.

A version comes from one counter for the whole database. It is taken in the transaction that makes
the change, and such transactions take turns. So a reader who has seen version N has also seen
every change with a lower number.
"""

from collections.abc import Sequence

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import RunRow

_TEXTS_AT_ONCE = 5000


def next_version(session: Session) -> int:
    return session.reserve_ids("versions", 1)


def note_changed(session: Session, text_ids: Sequence[int]) -> None:
    """Call it when some texts are first shown, or get other senses, names or metadata."""
    for first in range(0, len(text_ids), _TEXTS_AT_ONCE):
        some_ids = text_ids[first : first + _TEXTS_AT_ONCE]
        update = tables.texts.update().where(tables.texts.c.id.in_(some_ids))
        session.execute(update.values(version=next_version(session)))


def note_removed(session: Session, text_ids: Sequence[int]) -> None:
    """Call it before some texts are removed or renamed."""
    for first in range(0, len(text_ids), _TEXTS_AT_ONCE):
        some_ids = list(text_ids[first : first + _TEXTS_AT_ONCE])
        session.execute("versions/note_removed", texts=some_ids, version=next_version(session))


def note_published(session: Session, run: RunRow, earlier: RunRow | None) -> None:
    """Call it when all of `run` is shown. `earlier` is what was shown until then."""
    version = next_version(session)
    if earlier is None or earlier.id == run.id:
        after_batch = earlier.published_batch if earlier else 0
        session.execute(
            "versions/note_scored", run=run.id, after_batch=after_batch, version=version
        )
    else:
        session.execute(
            "versions/note_other_run",
            corpus=run.corpus_id,
            run=run.id,
            earlier=earlier.id,
            published_batch=earlier.published_batch,
            version=version,
        )
