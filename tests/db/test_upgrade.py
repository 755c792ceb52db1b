"""A database that an earlier release wrote opens whole, whatever happens to its upgrade."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

import wsdengine
from tests.conftest import need, rows
from tests.support import releases, tiny_dictionary, wordnets
from wsdengine.api.opening import lexicon_only
from wsdengine.db import migration, tables
from wsdengine.db.database import Database
from wsdengine.lexicon.matrices import Matrices
from wsdengine.records import no_progress

CHECKOUT = Path(__file__).parents[2]
RELEASED_VIEWS = (
    "documents", "sentences", "sense_assignments", "run_assignments", "sense_frequencies",
    "hypernyms", "problems", "corrections",
)  # fmt: skip

KILLED_UPGRADE = """
import os, re, signal, sys
import sqlalchemy as sa
import wsdengine

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if re.search(sys.argv[2], statement):
        os.kill(os.getpid(), signal.SIGKILL)

wsdengine.upgrade_db(db=sys.argv[1])
"""


def unpacked(commit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    try:
        releases.unpack(commit, folder)
    except subprocess.CalledProcessError:
        need(False, f"this clone lacks commit {commit}")
    return folder


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    return unpacked(releases.FIRST, tmp_path_factory)


@pytest.fixture(scope="session")
def second_release(tmp_path_factory):
    return unpacked(releases.SECOND, tmp_path_factory)


def run_with(release, script, *arguments):
    code = (CHECKOUT / "tests/support" / script).read_text(encoding="utf-8")
    subprocess.run([sys.executable, "-c", code, *arguments], cwd=release, check=True)


@pytest.fixture
def old(first_release, empty, tiny, tmp_path):
    run_with(first_release, "first_release.py", empty, tiny, tmp_path)
    return empty


def raw_sql(db, sql):
    """Without the upgrade that every command begins with. Gives the columns and the rows."""
    with closing(Database(db)) as database, database.write() as session:
        result = session.execute(sa.text(sql))
        return (list(result.keys()), result.all()) if result.returns_rows else None


def released_rows(db, like=None, names=RELEASED_VIEWS):
    """Each released view's columns and rows; with `like`, only the columns that it has."""
    views = {}
    for view in like or names:
        columns, found = raw_sql(db, f"SELECT * FROM {view}")
        width = len(like[view][0]) if like else len(columns)
        views[view] = columns[:width], sorted((tuple(row[:width]) for row in found), key=repr)
    return views


def stored_format(db):
    _, found = raw_sql(db, f"SELECT version_num FROM {migration.VERSION_TABLE}")
    return found[0].version_num


def structure(db):
    """Each table's columns, keys and indexes, as the database itself describes them."""
    with closing(Database(db)) as database, database.read() as session:
        inspector = sa.inspect(session.connection)
        parts = ("columns", "pk_constraint", "foreign_keys", "unique_constraints", "indexes")
        return {
            (table, part): repr(getattr(inspector, f"get_{part}")(table))
            for table in inspector.get_table_names()
            for part in parts
        }


def assert_like_a_new_database(db, tiny):
    """What the third format derives from stored text is what storing the text afresh gives."""
    new = f"{db}_new"
    documents = wsdengine.query("SELECT * FROM documents WHERE corpus = 'notes'", db=db)
    wsdengine.load_lexicon(tiny, db=new)
    wsdengine.load_lexicon("jargon.csv", db=new)
    records = [(row["document"], row["text"]) for row in documents]
    wsdengine.annotate(records, db=new, corpus="notes", method="first-sense")

    def words(db):
        lines = wsdengine.concordance(["the", "b*", '"of the"'], db=db, corpus="notes")
        unknown = "SELECT * FROM unknown_words WHERE corpus = 'notes' ORDER BY word"
        places = sorted((line.document, line.start_char, line.word) for line in lines)
        return places, wsdengine.query(unknown, db=db)

    assert words(db) == words(new) and all(words(db))
    assert structure(db) == structure(new) != {}
    assert all(row["version"] > 0 for row in documents)
    assert wsdengine.audit("bank", db=db, corpus="notes").questions


def test_released_migrations_never_change(second_release):
    released = sorted((second_release / "alembic/versions").glob("*.py"))
    assert [path.name[:4] for path in released] == ["0001", "0002"]
    for path in released:
        assert (CHECKOUT / "alembic/versions" / path.name).read_text() == path.read_text()


def test_every_released_view_keeps_its_rows(old, tiny, tmp_path):
    before = released_rows(old)
    assert all(found for _, found in before.values())
    raw_sql(old, "CREATE VIEW mine AS SELECT word FROM sense_assignments WHERE lemma = 'gizmo'")
    if "://" in old:
        raw_sql(old, "GRANT SELECT ON sense_assignments TO pg_monitor")

    assert wsdengine.upgrade_db(db=old) == migration.revisions()[-1]

    assert released_rows(old, like=before) == before
    assert wsdengine.check_db(db=old) == []
    assert rows(old, "meaning, origin", "word = 'gizmo'") == [("device", "own")]
    assert wsdengine.query("SELECT * FROM mine", db=old) == [{"word": "gizmo"}]
    if "://" in old:
        granted = "SELECT has_table_privilege('pg_monitor', 'sense_assignments', 'SELECT') AS kept"
        assert wsdengine.query(granted, db=old) == [{"kept": True}]
    assert_like_a_new_database(old, tiny)

    # The documents are still known for what they are, and keep their corrections.
    wsdengine.annotate(tmp_path / "notes", db=old, method="dfr", prune=True)
    after = released_rows(old, like=before)
    assert after["documents"] == before["documents"]
    assert after["corrections"] == before["corrections"]
    corrected = "SELECT word, synset_id FROM sense_assignments WHERE decided_by = 'correction'"
    assert wsdengine.query(corrected, db=old) == [{"word": "bank", "synset_id": "tiny-shore"}]


def test_the_second_releases_database_gains_meanings_and_then_the_supplement(
    second_release, empty, tiny, tmp_path, monkeypatch
):
    db = empty
    run_with(second_release, "second_release.py", db, tiny, tmp_path)
    before = released_rows(db, names=(*RELEASED_VIEWS, "document_parts", "synset_words"))
    assert all(found for _, found in before.values())
    tiny_dictionary.install(tmp_path / "dictionary", monkeypatch)

    assert wsdengine.check_db(db=db) == []

    after = released_rows(db, like=before)
    for view in ("hypernyms", "synset_words"):  # These two also list the supplement's senses.
        gained = set(after.pop(view)[1]) ^ set(before.pop(view)[1])
        assert gained and all("wsd-supplement" in row[1] for row in gained)
    assert after == before
    every_run = wsdengine.query("SELECT * FROM run_assignments", db=db)
    assert all(row["meaning"] and row["meaning_confidence"] is None for row in every_run)
    assert [row["origin"] for row in every_run if row["word"] == "app"] == ["own"]

    def settled():
        columns = "synset, meaning, meaning_confidence, origin"
        return rows(db, columns, "decided_by IN ('correction', 'rule')")

    expected = [
        ("bank.n.03", "row", 1, "own"),
        ("mouse.n.01", "creature", 1, "wordnet"),
        ("bank.n.02", "riverside", 1, "wordnet"),
    ]
    assert settled() == expected
    assert_like_a_new_database(db, tiny)
    assert wsdengine.run(db=db).lessons == 2
    assert settled() == expected
    assert rows(db, "synset, origin", "word = 'app'") == [("app.n.s1", "supplement")]
    assert rows(db, where="meaning_confidence IS NULL") == []


def test_an_upgraded_lexicon_equals_a_new_one_and_can_be_extended(old, tiny, tmp_path):
    def glosses(db):
        with lexicon_only(db, None, no_progress) as lexicon:
            matrices = Matrices(lexicon)
            return {
                (part, synset, matrices.terms[term]): count
                for part in tables.GlossPart
                for (synset, term), count in matrices.glosses([part]).todok().items()
            }

    wsdengine.load_lexicon(tiny, db="new.db")
    wsdengine.load_lexicon(tmp_path / "jargon.csv", db="new.db")
    assert glosses(old) == glosses("new.db")
    assert max(glosses(old).values()) > 1

    (tmp_path / "more.xml").write_text(
        wordnets.document(
            f'<LexiconExtension {wordnets.header("more")}><Extends id="tiny" version="1"/>'
            '<ExternalLexicalEntry id="tiny-bank-n"><Sense id="more-bank" synset="tiny-dog"/>'
            "</ExternalLexicalEntry></LexiconExtension>"
        )
    )
    wsdengine.load_lexicon("more.xml", db=old)
    assert wsdengine.senses("bank", db=old)[-1].definition == wordnets.DEFINITION["dog"]


def test_a_killed_upgrade_harms_nothing(old):
    before = released_rows(old)
    for last_statement in ("DROP TABLE texts|DROP COLUMN|CREATE TABLE rules", "FROM ancestors"):
        killed = subprocess.run([sys.executable, "-c", KILLED_UPGRADE, old, last_statement])
        assert killed.returncode == -signal.SIGKILL
        assert stored_format(old) == "0001"
        assert released_rows(old) == before
    assert wsdengine.check_db(db=old) == []
    assert released_rows(old, like=before) == before


@pytest.mark.parametrize("empty", ["sqlite"], indirect=True)
def test_an_upgrade_that_meets_a_broken_link_changes_nothing(old):
    with closing(sqlite3.connect(old)) as connection, connection:
        connection.execute("DELETE FROM corpora WHERE name = 'farm'")
    with pytest.raises(wsdengine.DatabaseError, match=r"rows of .*texts.* point to"):
        wsdengine.list_corpora(db=old)
    assert stored_format(old) == "0001"


def test_a_later_migration_can_rebuild_any_table(db, docs):
    wsdengine.annotate(docs, db=db, method="first-sense")
    before = released_rows(db)

    def change_types(connection):
        operations = Operations(MigrationContext.configure(connection))
        for table in ("corpora", "synsets"):
            with operations.batch_alter_table(table) as batch:
                batch.alter_column("lexicon_id", type_=sa.BigInteger)

    with closing(Database(db)) as database:
        migration.migrate(database, change_types)
        refused = pytest.raises(wsdengine.DatabaseError, match=r"(?i)foreign key")
        with refused, database.write() as session:
            session.execute(tables.corpora.delete())
    assert released_rows(db) == before


def test_alembic_upgrades_and_finds_the_declared_schema(empty):
    def alembic(*arguments):
        command = [sys.executable, "-m", "alembic", *arguments]
        environment = {**os.environ, "WSDENGINE_DB": empty}
        return subprocess.run(
            command, cwd=CHECKOUT, env=environment, capture_output=True, text=True
        )

    assert alembic("upgrade", "head").returncode == 0
    assert wsdengine.query("SELECT * FROM sense_assignments", db=empty) == []
    checked = alembic("check")
    assert "No new upgrade operations" in checked.stdout, checked.stdout + checked.stderr


def test_commands_that_start_together_create_the_database_once(empty):
    create = [sys.executable, "-m", "wsdengine", "db", "upgrade", "--db", empty]
    commands = [subprocess.Popen(create) for _ in range(3)]
    assert [command.wait() for command in commands] == [0, 0, 0]
    assert wsdengine.check_db(db=empty) == []


def test_a_newer_format_is_refused(db):
    raw_sql(db, f"UPDATE {migration.VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(wsdengine.DatabaseError, match="newer wsdengine"):
        wsdengine.upgrade_db(db=db)
