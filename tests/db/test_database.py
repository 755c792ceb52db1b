import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sa

import wsdengine
from tests.conftest import execute
from tests.support.postgres import free_port
from wsdengine.api.opening import opened
from wsdengine.db import arrays, bundle, dialects, rows, tables, urls


@pytest.mark.parametrize(
    ("row", "table"),
    [
        (rows.LexiconRow, tables.lexicons),
        (rows.SynsetRow, tables.synsets),
        (rows.CorpusRow, tables.corpora),
        (rows.RunRow, tables.runs),
    ],
)
def test_a_row_type_has_its_tables_columns(row, table):
    assert set(row._fields) == set(table.columns.keys())


def test_someone_elses_database_is_left_alone(tmp_path, docs):
    sqlite3.connect("theirs.db").executescript("CREATE TABLE orders (id)")
    before = Path("theirs.db").read_bytes()
    with pytest.raises(wsdengine.DatabaseError, match=r"not wsdengine's \(orders\)"):
        wsdengine.annotate(docs, db="theirs.db")
    assert Path("theirs.db").read_bytes() == before


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/x",
        "postgresql://me@127.0.0.1:{port}/x?password=hunter2",
        "postgresql://me:hunter2@x@127.0.0.1:{port}/x",
        "host=127.0.0.1 password=hunter2",
        "Server=127.0.0.1;Pwd=hunter2",
        "postgresql:/me:hunter2@127.0.0.1:{port}/x",
        "postgresql//me:hunter2@127.0.0.1:{port}/x",
        "postgresql:///me:hunter2@127.0.0.1:{port}/x",
        "postgresql://me@127.0.0.1:{port}/x&password=hunter2",
        "postgresql://me:hunter2/x",
        "postgressql://me:hunter2@127.0.0.1:{port}/x",
        "sqlite:///me:hunter2@127.0.0.1",
        "me:hunter2@127.0.0.1",
    ],
)
def test_passwords_are_never_shown(url, tmp_path):
    with pytest.raises(wsdengine.DatabaseError) as raised:
        wsdengine.upgrade_db(db=url.format(port=free_port()))
    assert "hunter2" not in str(raised.value)
    assert not list(tmp_path.glob("*hunter2*"))


@pytest.mark.parametrize("name", ["me@home.db", "postgres-copy.db", "12:30.db", "100%.db"])
def test_an_unusual_file_name_is_a_file_name(name):
    wsdengine.upgrade_db(db=name)
    assert Path(name).is_file()


@pytest.mark.parametrize("sql", ["VACUUM INTO 'copy.db'", "ATTACH 'copy.db' AS copy"])
def test_a_source_of_documents_cannot_write_a_file(sqlite, sql):
    engine = dialects.source_engine(urls.parse(sqlite))
    with engine.connect() as connection, pytest.raises(sa.exc.OperationalError):
        connection.exec_driver_sql(sql)
    assert not Path("copy.db").exists()


def plan(db, sql, **parameters):
    lists = [name for name, value in parameters.items() if isinstance(value, list)]
    with opened(db) as database, database.read() as session:
        explain = sa.text(f"EXPLAIN QUERY PLAN {session.dialect.render(sql)}").bindparams(
            *(sa.bindparam(name, expanding=True) for name in lists if f":{name}" in sql)
        )
        return [row.detail for row in session.execute(explain, **parameters)]


def scanned_tables(steps):
    """By their aliases in the statement."""
    return {step.split()[1] for step in steps if step.startswith("SCAN")}


@pytest.mark.parametrize(
    "name",
    [
        "targets",
        "window_entries",
        "window_words",
        "passage_entries",
        "paragraph_entries",
        "neighbour_entries",
        "passage_texts",
    ],
)
def test_bags_are_built_without_scanning_a_table(sqlite, name):
    values = {"passages": [1, 2], "entries": [1, 2], "every_entry": True, "reach": 1}
    steps = plan(sqlite, bundle.statement(f"bags/{name}"), separator=" ", **values)
    assert not scanned_tables(steps) & set("pwst")


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("statistics/counts_of_senses", "sense_id=?"),
        ("results/rows_of_senses", "sense_id=?"),
        ("results/rows_in_texts", "text_id=?"),
        ("results/rows_in_spans", "text_id=? AND run_id=? AND start_char>?"),
        ("statistics/run_bags", "text_id=? AND run_id=?"),
        ("statistics/overrides", "text_id=? AND run_id=? AND start_char=?"),
    ],
)
def test_statistics_read_only_the_rows_that_they_need(sqlite, name, index):
    values = {"senses": "[1]", "texts": [1, 2], "corpus": 1, "run": 1, "published_batch": 1}
    steps = plan(sqlite, bundle.statement(name), least=None, spans="[]", reach=0, **values)
    assert "a" not in scanned_tables(steps)
    assert any(step.startswith("SEARCH a") and index in step for step in steps)


@pytest.mark.parametrize(
    ("where", "index"),
    [
        ("lemma = 'x'", "sense_id=?"),
        ("lemma = 'x' AND corpus = 'c'", "sense_id=?"),
        ("sense_key = 'x'", "sense_id=?"),
        ("synset_id = 'x'", "sense_id=?"),
        ("document = 'x'", "text_id=?"),
    ],
)
def test_look_ups_use_an_index(sqlite, where, index):
    steps = plan(sqlite, f"SELECT * FROM sense_assignments WHERE {where}")
    assert not scanned_tables(steps) & set("atse")
    assert any(step.startswith("SEARCH a") and index in step for step in steps)


def test_a_users_analyze_does_not_spoil_the_plans(sqlite, docs):
    wsdengine.annotate(docs, method="first-sense")
    sql = "SELECT * FROM sense_assignments WHERE lemma = 'bank'"
    before = plan(sqlite, sql)
    with closing(sqlite3.connect(sqlite, isolation_level=None)) as theirs:
        theirs.execute("ANALYZE")
        # Someone else's lock only puts the repair off.
        theirs.execute("BEGIN IMMEDIATE")
        assert plan(sqlite, sql) != before
        theirs.execute("ROLLBACK")
    assert plan(sqlite, sql) == before


def test_check_finds_rows_that_overlap(db):
    wsdengine.annotate([("a", "The dog ran.")], db=db, method="first-sense")
    assert wsdengine.check_db(db=db) == []
    execute(db, "UPDATE assignments SET word = 'dog ran' WHERE word = 'dog'")
    (fault,) = wsdengine.check_db(db=db)
    assert fault.startswith("1 rows overlap")


def test_the_file_alone_is_whole_while_another_program_has_it_open(sqlite, docs):
    with closing(sqlite3.connect(sqlite)) as idle:
        idle.execute("SELECT * FROM corpora").fetchall()
        wsdengine.annotate(docs, method="first-sense")
        subprocess.run(["cp", sqlite, "copy.db"], check=True)  # opening it here would drop locks
    assert wsdengine.db_stats(db="copy.db") == wsdengine.db_stats()


def test_arrays_that_are_cut_short_are_refused():
    stored = arrays.compress({"values": np.random.default_rng(0).random(100_000)})
    assert len(arrays.decompress([stored[:1000], stored[1000:]])["values"]) == 100_000
    with pytest.raises(wsdengine.DatabaseError, match="cut short"):
        arrays.decompress([stored[:-1000]])


def test_a_user_who_cannot_write_to_the_folder_never_reads_half_a_write(sqlite, monkeypatch):
    def write(number):
        with closing(sqlite3.connect(sqlite, isolation_level=None)) as owner:
            owner.execute(f"CREATE TABLE mine{number} AS SELECT zeroblob(99999) AS data")

    def count(session):
        return session.value(sa.text("SELECT count(*) FROM sqlite_schema WHERE name LIKE 'mine%'"))

    monkeypatch.setattr("os.access", lambda *_: False)  # Root could write to any folder.
    with opened(sqlite) as guest:
        write(1)
        with guest.read() as session:
            assert count(session) == 1
        with pytest.raises(wsdengine.WsdError, match="not damaged"), guest.read() as session:
            write(2)
            count(session)
        # While the owner is at work there is a log, and each transaction sees one state.
        with closing(sqlite3.connect(sqlite)) as owner:
            owner.execute("SELECT * FROM mine1")
            with guest.read() as session:
                assert count(session) == 2
                write(3)
                assert count(session) == 2
