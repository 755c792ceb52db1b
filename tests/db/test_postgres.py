"""What only a Postgres server can do to a run, and what a run must not do to the server."""

import pickle
import threading
import uuid
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa

import wsdengine
from tests.conftest import need, rows
from tests.support import postgres
from wsdengine.db.database import Database

pytestmark = pytest.mark.slow

SETTINGS = "SELECT name, setting FROM pg_settings ORDER BY name"


@pytest.fixture
def admin(server):
    with psycopg.connect(server.url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def own_database(server, admin):
    name = f"d{uuid.uuid4().hex}"
    admin.execute(f"CREATE DATABASE {name}")
    return server.url.removesuffix("postgres") + name


def test_nothing_outlasts_a_transaction_behind_pgbouncer(server, tiny, docs):
    need(
        postgres.pooler_program(),
        "PgBouncer is not installed (on Debian: apt-get install pgbouncer)",
    )
    with (
        closing(postgres.Pooler(server, connections=2)) as pooler,
        psycopg.connect(pooler.url, prepare_threshold=None) as first,
        psycopg.connect(pooler.url, prepare_threshold=None) as second,
    ):

        def settings_of_both_connections():
            # Each client holds one of the server's connections until it rolls back.
            settings = [client.execute(SETTINGS).fetchall() for client in (first, second)]
            first.rollback()
            second.rollback()
            return settings

        before = settings_of_both_connections()
        db = f"{pooler.url}?schema=pooled"
        wsdengine.load_lexicon(tiny, db=db)
        wsdengine.annotate(docs, db=db, method="dfr")
        wsdengine.query("SELECT set_config('work_mem', '77MB', false)", db=db)
        assert settings_of_both_connections() == before
    assert rows(f"{server.url}?schema=pooled", "word", "lemma = 'bank'")


@pytest.mark.parametrize("schema", ["Mixed Case", 'a"b;c', "100%", "a:b"])
def test_a_schema_may_have_any_name(server, admin, schema):
    db = sa.make_url(server.url).update_query_dict({"schema": schema}).render_as_string()
    wsdengine.upgrade_db(db=db)
    where = "SELECT COUNT(*) FROM pg_tables WHERE tablename = 'texts' AND schemaname = %s"
    assert admin.execute(where, [schema]).fetchone() == (1,)


def test_a_query_cannot_delete_a_large_object(new_postgres, admin):
    db = new_postgres()
    wsdengine.upgrade_db(db=db)
    admin.execute("SELECT lo_create(4242)")
    try:
        wsdengine.query("SELECT lo_unlink(4242)", db=db)
    except wsdengine.InputError as error:
        assert "read-only" in str(error)  # newer servers refuse it themselves
    kept = admin.execute("SELECT COUNT(*) FROM pg_largeobject_metadata WHERE oid = 4242")
    assert kept.fetchone() == (1,)


def test_an_extension_is_not_someone_elses_data(own_database):
    with psycopg.connect(own_database, autocommit=True) as connection:
        connection.execute("CREATE EXTENSION pg_stat_statements")
        connection.execute("CREATE TABLE orders (id integer)")
        with pytest.raises(wsdengine.DatabaseError, match=r"not wsdengine's \(orders\)"):
            wsdengine.upgrade_db(db=own_database)
        connection.execute("DROP TABLE orders")
    wsdengine.upgrade_db(db=own_database)
    assert wsdengine.list_corpora(db=own_database) == []


def test_a_statement_timeout_is_named_and_not_retried(new_postgres):
    db = new_postgres()
    wsdengine.upgrade_db(db=db)
    impatient = f"{db}&options=-c%20statement_timeout%3D500"
    with pytest.raises(wsdengine.DatabaseError, match="statement_timeout") as raised:
        wsdengine.query("SELECT pg_sleep(30)", db=impatient)
    assert "address" not in str(raised.value)


def test_a_worker_that_starts_during_a_restart_waits_for_the_server():
    need(postgres.programs(), "Postgres is not installed")
    with closing(postgres.Server("fsync = off")) as server:
        server.control("stop")
        with pytest.raises(wsdengine.DatabaseError, match="Check the address"):
            wsdengine.list_corpora(db=server.url)
        in_worker = pickle.loads(pickle.dumps(Database(server.url)))
        starter = threading.Timer(0.2, server.control, ["start"])
        starter.start()
        try:
            with closing(in_worker), in_worker.read() as session:
                assert session.value(sa.select(1)) == 1
        finally:
            starter.join()
