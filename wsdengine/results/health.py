"""Check a database: its integrity, its offsets, and that its runs are whole."""

from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Database, Session
from wsdengine.db.rows import CorpusRow
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Progress
from wsdengine.results.stored import Stored
from wsdengine.runs import registry

_RESTORE = "Restore the database from a copy, or drop the corpus and annotate it again."


@dataclass(frozen=True)
class CorpusInfo:
    corpus: str
    lexicon: str
    documents: int
    words: int
    current_run: int | None
    tagger: str | None
    """None stands for the built-in one."""


def corpus_listing(session: Session) -> list[CorpusInfo]:
    return session.rows_as(CorpusInfo, "results/corpora")


def statistics(session: Session) -> dict[str, int]:
    def count(table: sa.Table) -> int:
        return int(session.value(sa.select(sa.func.count()).select_from(table)))

    corpora = corpus_listing(session)
    return {
        "bytes": session.dialect.size(session.connection),
        "lexicons": count(tables.lexicons),
        "corpora": len(corpora),
        "documents": sum(corpus.documents for corpus in corpora),
        "words": sum(corpus.words for corpus in corpora),
        "runs": count(tables.runs),
        "assignments": count(tables.assignments),
    }


def faults(database: Database, progress: Progress) -> list[str]:
    """A line for each thing that is wrong, with its remedy."""
    with database.read() as session:
        # The later checks could not read rows that are damaged or point to nothing.
        if damage := session.dialect.damage(session.connection):
            return [f"The file is damaged ({damage[0]}). Restore it from a copy."]
        if broken_links := list(_broken_links(session)):
            return broken_links
        return [
            *_unfinished_runs(session),
            *_overlaps(session),
            *_misplaced_words(database, session, progress),
        ]


def _broken_links(session: Session) -> Iterator[str]:
    for row in session.rows("check/links"):
        if row.cases:
            yield f"{row.cases} {row.fault}. {_RESTORE}"


def _unfinished_runs(session: Session) -> Iterator[str]:
    for row in session.rows("check/unassigned"):
        yield f"Run {row.run} lacks {row.missing} rows. Drop it, and run it again."
    for info in registry.listing(session):
        if info.is_current and info.status != "complete":
            yield (
                f"Run {info.run}, the current run of {info.corpus}, is incomplete. Repeat the "
                "command that made it; the `problems` view lists documents that failed."
            )


def _overlaps(session: Session) -> Iterator[str]:
    if count := session.value("feedback/overlapping_rows"):
        yield f"{count} rows overlap the row before them. {_RESTORE}"


def _misplaced_words(database: Database, session: Session, progress: Progress) -> Iterator[str]:
    for corpus in session.rows_as(CorpusRow, tables.corpora.select()):
        lexicon = Lexicon(database, corpus.lexicon_id)
        for run in session.values(sa.select(tables.runs.c.id).filter_by(corpus_id=corpus.id)):
            if count := _count_misplaced(Stored(session, lexicon, corpus, run, progress)):
                yield f"{count} words of run {run} are not at their offsets. {_RESTORE}"


def _count_misplaced(stored: Stored) -> int:
    count = 0
    for chunk in stored.chunks():
        rows = chunk.rows()
        for sentence in stored.sentences_of(chunk):
            for row in rows[sentence.span]:
                is_there = sentence.text.startswith(row.word, row.start_char - sentence.start)
                if not is_there or row.sentence != sentence.number:
                    count += 1
    return count
