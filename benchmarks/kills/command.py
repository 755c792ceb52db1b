"""A command in a process of its own, which reports each step so that a kill can be aimed at it.

Counting steps, and not seconds, keeps the kills off the start of Python, and spreads them alike on
a slow machine and a quick one.
"""

import logging
import math
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine.corpus import intake
from wsdengine.feedback.teacher import prompts, rounds
from wsdengine.lexicon import dictionary
from wsdengine.methods.base import Method
from wsdengine.methods.hybrid import Hybrid
from wsdengine.runs import pipeline

Action = Callable[..., object]
"""A function of wsdengine's, with all its arguments but `db` and `progress`."""

_PATIENCE_SECONDS = 300
_PRELOADED = (
    "alembic", "bs4", "distributed", "loky", "onnxruntime", "openai", "psycopg", "scipy",
    "sqlalchemy", "wn", "wsdengine",
)  # fmt: skip
_PROCESSES = multiprocessing.get_context("forkserver")
_STEP = "step"


class _Ending(NamedTuple):
    error: str | None


class Command:
    """A step is a report of progress. With no workers, so is each SQL statement and commit."""

    def __init__(self, action: Action, db: str, has_workers: bool, pause_at: int | None) -> None:
        """At the step `pause_at` it waits for `resume`."""
        # Commands are forked from a process that has imported what this one has needed so far.
        modules = [name for name in sys.modules if name.partition(".")[0] in _PRELOADED]
        _PROCESSES.set_forkserver_preload([__name__, *modules])
        self._reports, sender = _PROCESSES.Pipe()
        arguments = (action, db, dictionary.FOLDER, has_workers, pause_at, sender)
        self._process = _PROCESSES.Process(target=_run, args=arguments)
        self._process.start()
        sender.close()
        self.pid = self._process.pid
        self.steps = 0
        self._ending: _Ending | None = None

    def wait_for_step(self, number: float) -> None:
        """It returns sooner if the command ends."""
        while self.steps < number and not self._ending:
            if not self._reports.poll(_PATIENCE_SECONDS):
                os.killpg(self.pid, signal.SIGKILL)
                self._ending = _Ending(f"It made no step in {_PATIENCE_SECONDS} s.")
                return
            try:
                report = self._reports.recv()
            except (EOFError, ConnectionResetError):
                return
            if report == _STEP:
                self.steps += 1
            else:
                self._ending = report

    def resume(self) -> None:
        with suppress(OSError):  # It has ended.
            self._reports.send(None)

    def is_working(self) -> bool:
        while not self._ending and self._process.is_alive() and self._reports.poll():
            self.wait_for_step(self.steps + 1)
        return not self._ending and self._process.is_alive()

    def finish(self) -> None:
        """Wait until it has ended, by itself or by a kill."""
        self.wait_for_step(math.inf)
        self._process.join()
        self._reports.close()

    @property
    def was_cut_short(self) -> bool:
        """A kill that came after its work was done does not count."""
        return self._process.exitcode == -signal.SIGKILL and not self._ending

    @property
    def error(self) -> str | None:
        if self._ending:
            return self._ending.error
        return None if self.was_cut_short else f"It crashed with status {self._process.exitcode}."


def kill_all() -> None:
    """After Ctrl-C, Python would wait for ever for a command that is paused."""
    for process in _PROCESSES.active_children():
        process.kill()


def _run(
    action: Action,
    db: str,
    dictionary_folder: Path,
    has_workers: bool,
    pause_at: int | None,
    reports: Connection,
) -> None:
    """This is the command's process."""
    os.setsid()
    logging.disable()
    dictionary.FOLDER = dictionary_folder
    _use_small_batches(has_workers)
    steps = count(1)

    def report_step(*_: object) -> None:
        reports.send(_STEP)
        if next(steps) == pause_at:
            reports.recv()

    if not has_workers:
        for event in ("before_cursor_execute", "commit"):
            sa.event.listen(sa.Engine, event, report_step)
    try:
        action(db=db, progress=report_step)
    except Exception:
        reports.send(_Ending(traceback.format_exc()))
    else:
        reports.send(_Ending(None))


def _use_small_batches(has_workers: bool) -> None:
    """A small corpus then takes as many transactions as a large one."""
    intake.GROUP_DOCUMENTS = 5
    pipeline.BATCH_WORDS = 400
    rounds._SMALLEST_ROUND = 4
    prompts._MOST_USES_OF_A_WORD = 2
    prompts._REQUEST_CHARACTERS = 1
    if has_workers:
        Method.words_worth_a_pool = 0
        Hybrid.words_worth_a_pool = 0
