"""Real faults, in real processes."""

import os
import pickle
import random
import re
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import wsdengine
from tests.conftest import execute, rows
from tests.support import postgres, wordnets
from tests.support.faulty import Pooled
from wsdengine.api.opening import opened
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.runs import remote
from wsdengine.runs.stages import Analysis
from wsdengine.runs.worker import Worker

ROOT = Path(__file__).parents[2]
SENSES = "document, start_char, sense_key"
POOLED = "-m", "wsdengine", "annotate", "--method", "tests.support.faulty:Pooled", "--workers", 2


@pytest.fixture
def faults(tmp_path, monkeypatch):
    (folder := tmp_path / "faults").mkdir()
    monkeypatch.setenv("FAULTS", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return folder


@pytest.fixture
def spawn(faults):
    started = []

    def start(*arguments, **options):
        command = [sys.executable, *map(str, arguments)]
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
        # A shell makes its background jobs ignore Ctrl-C, and their children would inherit that.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        started.append(subprocess.Popen(command, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def undisturbed(sqlite, docs):
    wsdengine.annotate(docs, db=sqlite, method="dfr")
    return rows(sqlite, SENSES)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def messages(process):
    """What a command wrote to stderr by its end, apart from the stages that it announced."""
    lines = process.communicate(timeout=120)[1].splitlines()
    return [line for line in lines if line and not re.search(r"\.\.\.( \d+%)?$", line)]


def test_a_kill_before_any_commit_loses_and_repeats_nothing(empty, docs, tiny, spawn, undisturbed):
    # Each attempt gets a little further, so every transaction of the job is cut short once.
    kills, allowed, reached = 0, 1, None
    while (status := spawn("-m", "tests.support.faulty", allowed, docs, empty, tiny).wait()) != 0:
        assert status == -signal.SIGKILL
        kills += 1
        try:
            counts = ", ".join(
                f"(SELECT COUNT(*) FROM {t})"
                for t in ("senses", "texts", "prepared", "words", "runs", "scored")
            )
            now = wsdengine.query(f"SELECT {counts}", db=empty)
            assert rows(empty) == []
        except wsdengine.DatabaseError:
            now = None
        allowed, reached = allowed + (now == reached), now
    assert kills > 8
    assert rows(empty, SENSES) == undisturbed
    assert wsdengine.check_db(db=empty) == []


def test_two_commands_at_once(empty, docs, tiny, spawn, undisturbed):
    both = [spawn("-m", "tests.support.faulty", 0, docs, empty, tiny) for _ in range(2)]
    assert [process.communicate()[1] for process in both] == ["", ""]
    assert rows(empty, SENSES) == undisturbed
    assert len(wsdengine.list_runs(db=empty)) == 1


def test_a_pool_survives_a_killed_worker(db, docs, faults, small_batches, undisturbed):
    (faults / "die-once").touch()
    wsdengine.annotate(docs, db=db, method=Pooled, workers=2)
    assert not (faults / "die-once").exists()
    assert not (faults / f"worker-{os.getpid()}").exists()
    assert rows(db, SENSES) == undisturbed


def test_retries_are_bounded(sqlite, docs, faults):
    (faults / "die-always").touch()
    with pytest.raises(wsdengine.WsdError, match="lost 3 times"):
        wsdengine.annotate(docs, method=Pooled, workers=2)


def test_a_script_needs_no_main_guard(sqlite, docs, spawn, tmp_path):
    (tmp_path / "script.py").write_text(
        "import wsdengine\n"
        "class Own(wsdengine.Method):\n"
        "    name, words_worth_a_pool = 'own', 0\n"
        "    def score(self, batch): return wsdengine.Scores(batch.rank)\n"
        "print(wsdengine.annotate('docs', method=Own, workers=2).assignments)\n"
    )
    out, errors = spawn("script.py", stdout=subprocess.PIPE).communicate()
    assert (out, errors) == (f"{len(rows(sqlite))}\n", "")


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_and_says_how_to_go_on(sqlite, docs, spawn, faults, workers):
    (faults / "hang").touch()
    process = spawn(
        "-m",
        "wsdengine",
        "annotate",
        docs,
        "--method",
        "tests.support.faulty:Pooled",
        "--workers",
        workers,
    )
    wait_for(lambda: list(faults.glob("worker-*")))
    os.killpg(process.pid, signal.SIGINT)
    assert messages(process) == ["Stopped. Finished work is kept; repeat the command to go on."]
    assert process.returncode == 130


def test_a_pool_ends_with_no_programs_on_the_path(sqlite, docs, spawn, tmp_path):
    process = spawn(*POOLED, docs, env=os.environ | {"PATH": str(tmp_path)})
    process.communicate(timeout=120)
    assert process.returncode == 0


def test_workers_do_not_outlive_a_killed_parent(sqlite, docs, spawn, faults):
    (faults / "hang").touch()
    process = spawn(*POOLED, docs)
    wait_for(lambda: list(faults.glob("worker-*")))
    worker = psutil.Process(int(next(faults.glob("worker-*")).name.removeprefix("worker-")))
    process.kill()  # It is not waited for, so it stays in the list of processes.
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_debug_shows_a_workers_traceback(sqlite, docs, spawn, faults):
    (faults / "raise").touch()
    process = spawn(*POOLED, docs, "--debug")
    assert 'raise ValueError("not this one")' in process.communicate(timeout=120)[1]
    assert process.returncode == 3


def test_a_postgres_restart_is_waited_out(
    server, new_postgres, tiny, docs, small_batches, undisturbed
):
    db, restarts = new_postgres(), []

    def restart(stage, done, total):
        if stage == "Scoring" and done and not restarts:
            server.control("stop")
            restarts.append(threading.Timer(0.5, server.control, ["start"]))
            restarts[0].start()

    wsdengine.annotate(docs, db=db, lexicon=str(tiny), method="dfr", progress=restart)
    restarts[0].join()
    assert rows(db, SENSES) == undisturbed


def test_a_worker_that_starts_during_a_postgres_restart_waits(server, new_postgres, tiny, docs):
    db = new_postgres()
    wsdengine.ingest(docs, db=db, lexicon=str(tiny))
    execute(db, "DELETE FROM words")
    execute(db, "DELETE FROM analysed")
    with opened(db) as database:
        analysis = Worker(database, Lexicon(database, 1)).analysis
        sent = pickle.dumps(remote.Job("job", database, 1, None, analysis))
    server.control("stop")
    restart = threading.Timer(1, server.control, ["start"])
    restart.start()
    try:
        assert remote.process_batch(pickle.loads(sent), Analysis(), [1]).words > 0
    finally:
        restart.join()


def test_a_lock_is_waited_for_but_not_for_ever(sqlite, docs, monkeypatch):
    holder = sqlite3.connect(sqlite, check_same_thread=False)
    holder.execute("BEGIN IMMEDIATE")
    monkeypatch.setenv("WSDENGINE_PATIENCE", "0")
    with pytest.raises(wsdengine.DatabaseError, match="is locked"):
        wsdengine.annotate(docs, method="dfr")
    monkeypatch.setenv("WSDENGINE_PATIENCE", "60")
    threading.Timer(1.5, holder.close).start()
    assert wsdengine.annotate(docs, method="dfr").assignments


def test_a_full_disk_ends_with_one_line_and_harms_nothing(sqlite, docs, spawn):
    (docs / "long.txt").write_text(wordnets.prose(random.Random(0), 8000))
    limit = Path(sqlite).stat().st_size + 400_000

    def no_space():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    process = spawn("-m", "wsdengine", "annotate", docs, "--method", "dfr", preexec_fn=no_space)
    (line,) = messages(process)
    assert "Free some disk space" in line
    assert wsdengine.annotate(docs, method="dfr").documents["unchanged"] == 7
    assert wsdengine.check_db() == []


def test_a_read_only_database_answers_but_refuses_work(db, docs):
    wsdengine.annotate(docs, db=db, method="dfr")
    if "://" in db:
        db += "&options=-cdefault_transaction_read_only%3Don"
    else:
        with Path(db).open("r+b") as file:  # a write version that SQLite only reads, even as root
            file.seek(18)
            file.write(b"\3")
    assert rows(db)
    assert wsdengine.disambiguate("The dog.", db=db, method="gloss-dfr")
    with pytest.raises(wsdengine.DatabaseError, match="write access"):
        wsdengine.run(db=db, method="lesk")


def test_a_database_from_a_newer_release_is_refused(db):
    execute(db, "UPDATE wsdengine_version SET version_num = '9999'")
    with pytest.raises(wsdengine.DatabaseError, match="Upgrade wsdengine"):
        wsdengine.list_corpora(db=db)


@pytest.fixture
def cluster(spawn):
    port, quiet = postgres.free_port(), {"stderr": subprocess.DEVNULL}
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    scheduler = spawn("-m", "dask", "scheduler", "--port", port, *local, **quiet)
    address = f"tcp://127.0.0.1:{port}"
    spawn(
        "-m", "dask", "worker", address, "--nthreads", 1, "--nworkers", 2, *local, cwd="/", **quiet
    )
    return address, scheduler


def test_a_cluster_survives_a_killed_worker(
    cluster, new_postgres, tiny, docs, faults, small_batches, undisturbed
):
    db = new_postgres()
    (faults / "die-once").touch()
    wsdengine.annotate(docs, db=db, lexicon=str(tiny), method=Pooled, scheduler=cluster[0])
    assert not (faults / "die-once").exists()
    assert rows(db, SENSES) == undisturbed
    wsdengine.run(db=db, method="hybrid", scheduler=cluster[0])
    wsdengine.run(method="hybrid")
    assert rows(db) == rows()
    with pytest.raises(wsdengine.InputError, match="cannot share SQLite"):
        wsdengine.run(method="lesk", scheduler=cluster[0])


def test_a_killed_scheduler_ends_with_one_line(
    cluster, new_postgres, tiny, docs, faults, spawn, undisturbed
):
    db = new_postgres()
    (faults / "hang").touch()
    process = spawn(
        "-m", "wsdengine", "annotate", docs, "--db", db, "--lexicon", tiny,
        "--method", "tests.support.faulty:Pooled", "--scheduler", cluster[0],
    )  # fmt: skip
    wait_for(lambda: list(faults.glob("worker-*")))
    cluster[1].kill()
    (line,) = messages(process)
    assert "repeat the command" in line
    (faults / "hang").unlink()
    wsdengine.run(db=db, method=Pooled, workers=1)
    assert rows(db, SENSES) == undisturbed
