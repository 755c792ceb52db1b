import os
import random
import shutil
import sys
import uuid
from typing import NamedTuple

import pytest
import wn
from hypothesis import HealthCheck, settings

import wsdengine
from tests.support import postgres, wordnets
from wsdengine import cli as command_line
from wsdengine.api.opening import opened
from wsdengine.lexicon import sources, wndb
from wsdengine.runs import pipeline

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("quick")


_SLOW_FILES = (
    "tests/training/",
    "tests/api/test_privacy.py",
    "tests/corpus/test_sync_histories.py",
    "tests/db/test_passing_faults.py",
    "tests/db/test_upgrade.py",
    "tests/runs/test_faults.py",
)
_SLOW_FIXTURES = {"server", "browser", "wordnet"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the kinds of test that the README's quick command leaves out."""
    for item in items:
        if item.nodeid.startswith(_SLOW_FILES) or _SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def need(present, reason):
    """Skip for want of a program, except in CI."""
    if not present:
        (pytest.fail if os.environ.get("WSDENGINE_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(autouse=True, scope="session")
def _isolated_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))  # for commands in other processes
        patch.setattr("platformdirs.user_cache_path", lambda *_: folder / "wsdengine")
        yield


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WSDENGINE_DB", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WN_DATA_DIR", str(tmp_path / "wn"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    wn.config.data_directory = tmp_path / "wn"

    def refuse(*_, **__):
        raise wn.Error("tests never download")

    monkeypatch.setattr(wn, "download", refuse)


@pytest.fixture(scope="session")
def server():
    need(postgres.programs(), "Postgres is not installed (on Debian: apt-get install postgresql)")
    running = postgres.Server("fsync = off")
    yield running
    running.close()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "tiny.xml"
    path.write_text(wordnets.english())
    return path


@pytest.fixture
def new_postgres(server):
    return lambda: f"{server.url}?schema=s{uuid.uuid4().hex}"


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def empty(request, tmp_path):
    """The address of a database that does not exist yet."""
    if request.param == "sqlite":
        return str(tmp_path / "test.db")
    return request.getfixturevalue("new_postgres")()


@pytest.fixture
def db(empty, tiny):
    wsdengine.load_lexicon(tiny, db=empty)
    return empty


@pytest.fixture(scope="session")
def _template(tmp_path_factory, tiny):
    path = tmp_path_factory.mktemp("template") / "tiny.db"
    wsdengine.load_lexicon(tiny, db=path)
    return path


@pytest.fixture
def sqlite(tmp_path, _template):
    """The default database, with the tiny wordnet."""
    return str(shutil.copy(_template, tmp_path / "wsdengine.db"))


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    """A database with the system's WordNet 3.0."""
    folder = next(filter(wndb.is_dict_folder, sources.system_folders()), None)
    need(folder, "WordNet is not installed (on Debian: wordnet-base wordnet-sense-index)")
    path = tmp_path_factory.mktemp("wordnet") / "wordnet.db"
    wsdengine.load_lexicon(str(folder), db=path)
    return str(path)


@pytest.fixture
def docs(tmp_path):
    folder, rng = tmp_path / "docs", random.Random(1)
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}.txt").write_text(wordnets.prose(rng, 12))
    return folder


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_WORDS", 50)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["wsdengine", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            command_line.main()
        return Result(stop.value.code or 0, *capsys.readouterr())

    return call


def rows(db=None, columns="*", where="TRUE"):
    """The current assignments as tuples, in one order on both databases."""
    sql = f"SELECT corpus, document, start_char, {columns} FROM sense_assignments WHERE {where}"
    return [
        tuple(row.values())[3:]
        for row in sorted(wsdengine.query(sql, db=db), key=lambda r: tuple(r.values())[:3])
    ]


def texts(db=None):
    return {
        row["document"]: row["text"] for row in wsdengine.query("SELECT * FROM documents", db=db)
    }


def execute(db, sql):
    with opened(db) as database, database.write() as session:
        # Otherwise psycopg takes the % of a sense key for a placeholder.
        session.connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
