"""How long questions take on a large corpus, and how much room the index of words takes."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import psutil
import sqlalchemy as sa

import wsdengine
from benchmarks.bench import Bench, Row
from benchmarks.databases import POSTGRES
from wsdengine.api.opening import opened
from wsdengine.corpus import word_index
from wsdengine.corpus.unknown_words import UnknownWords
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.results.statistics import counts

_QUESTIONS: dict[str, Callable[..., object]] = {
    "concordance AmeriCorps": partial(wsdengine.concordance, "AmeriCorps"),
    'concordance "climate policy"': partial(wsdengine.concordance, "climate policy"),
    "concordance the --sample 50": partial(wsdengine.concordance, "the", sample=50),
    'trend "econom*" --by year': partial(wsdengine.trend, "econom*", by="year"),
    'trend "of the" --by year': partial(wsdengine.trend, "of the", by="year"),
    "trend power --by year": partial(wsdengine.trend, "power", by="year"),
    "trend be --by year": partial(wsdengine.trend, "be", by="year"),
    "trend --ancestor animal.n.01": partial(wsdengine.trend, ancestor="animal.n.01", by="year"),
    "trend --count-by word": partial(wsdengine.trend, count_by="word", limit=100),
    "keyness": partial(wsdengine.keyness, where="president=Clinton"),
    "collocates AmeriCorps": partial(wsdengine.collocates, "AmeriCorps"),
    "collocates power": partial(wsdengine.collocates, "power"),
    "unknown_words": partial(wsdengine.query, "SELECT * FROM unknown_words"),
}


def questions(bench: Bench) -> Iterator[Row]:
    for kind in bench.choices.databases:
        db = bench.fresh_database(kind)
        server = bench.databases.server.process_id() if kind == POSTGRES else None
        for row in measure(db, bench.all_speeches, max(bench.choices.scale_words), server):
            yield {"database": kind} | row


def measure(db: str, speeches: object, words: int, server: int | None) -> Iterator[Row]:
    """Seconds are of processor time, that of the Postgres `server` included."""
    wsdengine.annotate(
        speeches, name_pattern="{year}-{president}", method="first-sense", workers=1, db=db
    )
    copies = round(words / wsdengine.db_stats(db=db)["words"]) - 1
    with opened(db) as database:
        with database.write() as session:
            first_copied = _copy_rows(session, copies)
        size = wsdengine.db_stats(db=db)["bytes"]
        started = _processor_seconds(server)
        with database.write() as session:
            corpus_id = session.value(sa.select(tables.corpora.c.id))
            word_index.add(session.connection, corpus_id, first_copied, UnknownWords())
            session.refresh_statistics(tables.word_blocks, tables.unlisted_words)
    seconds = _processor_seconds(server) - started
    stats = wsdengine.db_stats(db=db)
    added = f"{(stats['bytes'] - size) / 1e6:.0f} MB to {size / 1e6:.0f} MB"
    yield {
        "question": f"index {stats['words']:,} words, adding {added}",
        "first": round(seconds, 2),
    }

    for question, ask in _QUESTIONS.items():
        ask(db=db)  # The first question of a kind imports libraries and prepares arrays.
        counts.forget()
        row: Row = {"question": question}
        for turn in ("first", "again"):
            started = _processor_seconds(server)
            ask(db=db)
            row[turn] = round(_processor_seconds(server) - started, 2)
        yield row


def _copy_rows(session: Session, copies: int) -> int:
    """Copying is far quicker than annotating. Returns the id of the first copied passage.

    The analysed words are not copied, since no question reads them.
    """
    texts = session.value(sa.select(sa.func.max(tables.texts.c.id)))
    passages = session.value(sa.select(sa.func.max(tables.passages.c.id)))
    batches = session.value(sa.select(sa.func.max(tables.batches.c.id)))
    copied = tables.texts, tables.passages, tables.sentence_spans, tables.assignments
    for table in copied:
        text_id = table.c.id if table is tables.texts else table.c.text_id
        for copy in range(1, copies + 1):
            columns = {column.name: column for column in table.c}
            columns[text_id.name] = text_id + copy * texts
            if table is tables.texts:
                columns["name"] = table.c.name + f" {copy}"
            elif table is tables.passages:
                columns["id"] = table.c.id + copy * passages
            elif table is tables.sentence_spans:
                columns["passage_id"] = table.c.passage_id + copy * passages
            else:  # SQLite looks a sense up once in each batch, so their number must be true.
                columns["batch_id"] = table.c.batch_id + copy * batches
            originals = sa.select(*columns.values()).where(text_id <= texts)
            session.execute(table.insert().from_select(list(columns), originals))
    session.execute(tables.runs.update().values(published_batch=(copies + 1) * batches))
    session.refresh_statistics(*copied)
    return int(passages + 1)


def _processor_seconds(server: int | None) -> float:
    if server is None:
        return time.process_time()
    time.sleep(0.5)  # A connection's time is added to the server's once its process has ended.
    used = psutil.Process(server).cpu_times()
    return time.process_time() + used.children_user + used.children_system
