"""Documents from the tables of someone else's database."""

import sqlite3
from pathlib import Path

import psycopg
import pytest

import wsdengine
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.readers.tables import databases


def table_documents(address, table=None, query=None):
    notes = Notes()
    documents = list(databases.read(address, table, query, ReadOptions(), notes))
    assert notes.failed == []
    return {document.name: (document.text, document.metadata) for document in documents}


def test_odd_values_in_a_sqlite_table_stop_nothing():
    sqlite3.connect("shop.db").executescript(
        "CREATE TABLE t (a, b, text, at DATETIME, more JSON, PRIMARY KEY (a, b));"
        "INSERT INTO t VALUES (1, x'ff00', CAST(x'636166e9' AS TEXT), 1600000000, '{oops'),"
        " (2, 'x', 'B', NULL, '[1]')"
    )
    assert table_documents("shop.db", "t") == {
        "1/ff00": ("café", {"a": 1, "b": "ff00", "at": 1600000000, "more": "{oops"}),
        "2/x": ("B", {"a": 2, "b": "x", "at": None, "more": [1]}),
    }


@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_odd_values_in_a_postgres_table_stop_nothing(server, encoding):
    address = server.url.replace("+psycopg", "")
    name = f"shop_{encoding.lower()}"
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(
            f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
        )
    address = f"{address.rpartition('/')[0]}/{name}"
    accent = r"\xe9" if encoding == "SQL_ASCII" else r"\xc3\xa9"
    with psycopg.connect(address) as connection:
        connection.execute("CREATE TABLE t (id int, text text, at timestamptz, day date)")
        connection.execute(
            rf"INSERT INTO t VALUES (1, E'caf{accent}', 'infinity', '0044-03-15 BC')"
        )
    wanted = {"1": ("café", {"at": "infinity", "day": "0044-03-15 BC"})}
    assert table_documents(address, table="t") == wanted
    assert table_documents(address, query="SELECT * FROM t") == wanted
    assert table_documents(address, query="SELECT 1 AS id, 'é' AS text") == {"1": ("é", {})}


@pytest.mark.parametrize("query", ["VACUUM INTO 'copy.db'", "ATTACH 'copy.db' AS other"])
def test_a_query_for_documents_writes_no_file(query):
    sqlite3.connect("shop.db").executescript("CREATE TABLE t (id, text)")
    with pytest.raises(wsdengine.DatabaseError, match="may only read"):
        table_documents("shop.db", query=query)
    assert not Path("copy.db").exists()
