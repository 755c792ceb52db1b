"""Lay corrections, rules and a language model's answers over the current run.

What users said is kept in `corrected_spans` and `rules`, by span and by sense key. This module
derives run 0 of `assignments` from those tables. The views show a row of run 0 in place of the
run's row that starts at the same offset, and show nothing there if that row has no sense. So the
views need only an index look-up, however many corrections and rules there are.
"""

from collections.abc import Sequence

import sqlalchemy as sa

from wsdengine.db import tables, versions
from wsdengine.db.database import Session

_TEXTS_AT_ONCE = 5000


def refresh(session: Session, corpus_id: int, after_batch: int = 0) -> None:
    """Catch up with a corpus's current run. `after_batch` is the last batch already covered."""
    texts = session.values("feedback/corrected_texts", corpus=corpus_id)
    if _has_rules(session, corpus_id):
        texts += session.values("feedback/scored_texts", corpus=corpus_id, after_batch=after_batch)
    refresh_texts(session, corpus_id, sorted(set(texts)))


def refresh_corpus(session: Session, corpus_id: int) -> None:
    """Start again for every text of a corpus, as is needed when a rule comes or goes."""
    texts = session.values(sa.select(tables.texts.c.id).filter_by(corpus_id=corpus_id))
    refresh_texts(session, corpus_id, texts)


def refresh_lexicon(session: Session, lexicon_id: int) -> None:
    """Follow the sense keys to the senses of an extension that has just been loaded."""
    corpora = sa.select(tables.corpora.c.id).filter_by(lexicon_id=lexicon_id)
    for corpus_id in session.values(corpora):
        # These texts are listed first, since some may be about to lose their only answer.
        corrected = session.values("feedback/corrected_texts", corpus=corpus_id)
        session.execute("feedback/adopt_own_senses", corpus=corpus_id)
        if session.execute("feedback/drop_outdated_answers", corpus=corpus_id).rowcount:
            refresh_texts(session, corpus_id, corrected)
        refresh(session, corpus_id)


def refresh_texts(session: Session, corpus_id: int, text_ids: Sequence[int]) -> None:
    # Each statement leaves alone the spans of those before it, which therefore outrank it.
    statements = ["feedback/lay_corrections", "feedback/hide_overlapped"]
    if _has_rules(session, corpus_id):
        statements.append("feedback/lay_rules")
    statements.append("feedback/lay_model_answers")
    for first in range(0, len(text_ids), _TEXTS_AT_ONCE):
        texts = list(text_ids[first : first + _TEXTS_AT_ONCE])
        before = set(session.rows("feedback/overrides_of", texts=texts))
        session.execute("feedback/clear_overrides", texts=texts)
        for statement in statements:
            session.execute(statement, corpus=corpus_id, texts=texts)
        changed = before.symmetric_difference(session.rows("feedback/overrides_of", texts=texts))
        versions.note_changed(session, sorted({row.text_id for row in changed}))


def ruled_senses(session: Session, corpus_id: int) -> dict[int, int]:
    """By entry, the sense that a corpus's rule gives, for text that is not stored."""
    return dict(session.rows("feedback/ruled_entries", corpus=corpus_id))


def _has_rules(session: Session, corpus_id: int) -> bool:
    return session.row(tables.rules.select().filter_by(corpus_id=corpus_id)) is not None
