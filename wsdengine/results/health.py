"""Check a database: its integrity, its offsets, and that its runs are whole."""

from dataclasses import dataclass

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Database, Session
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


def corpus_listing(session: Session) -> list[CorpusInfo]:
    return [CorpusInfo(*row) for row in session.rows("results/corpora")]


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
        if damage := session.dialect.damage(session.connection):
            return [f"The file is damaged ({damage[0]}). Restore it from a copy."]
        found = [f"{n} {what}. {_RESTORE}" for what, n in session.rows("check/links") if n]
        if found:
            return found
        for run, count in session.rows("check/unassigned"):
            found.append(f"Run {run} lacks {count} rows. Drop it, and run it again.")
        for info in registry.listing(session):
            if info.is_current and info.status != "complete":
                found.append(
                    f"Run {info.run}, the current run of {info.corpus}, is incomplete. Repeat the "
                    "command that made it; the `problems` view lists documents that failed."
                )
        for corpus in session.rows(tables.corpora.select()):
            runs = session.values(sa.select(tables.runs.c.id).filter_by(corpus_id=corpus.id))
            lexicon = Lexicon(database, corpus.lexicon_id)
            for run in runs:
                if wrong := _misplaced(Stored(session, lexicon, corpus, run, progress)):
                    found.append(f"{wrong} words of run {run} are not at their offsets. {_RESTORE}")
    return found


def _misplaced(stored: Stored) -> int:
    return sum(
        not sentence.text.startswith(word, start - sentence.start) or number != sentence.number
        for sentence in stored.sentences()
        for _, number, start, word, *_ in sentence.rows
    )
