"""Run a reader in another process, whose memory and time are capped.

A tiny PDF or zip file can make its library take gigabytes, or crash. The process is then killed,
and only that file fails. A process that is still sound reads the next file too, so a folder pays
for starting it once. It is watched from outside, which works on every operating system.
"""

import atexit
import os
import pickle
import shutil
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from wsdengine.corpus.formats import Format
from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.capped_process import Ending, Request
from wsdengine.corpus.readers.tables.rows import Row
from wsdengine.errors import InputError
from wsdengine.records import Document

_MIB = 1 << 20
# Each cap is a base, plus so much for the size of the file.
BASE_MEMORY = 512 * _MIB
MEMORY_PER_BYTE = 100
BASE_SECONDS = 20.0
SECONDS_PER_MIB = 120
_MOST_MEMORY_WHEN_IDLE = 200 * _MIB
_SECONDS_BETWEEN_LOOKS = 0.02
_REMEDY = "if it is sound, split it or save its text as a plain file"

_idle: list["_Process"] = []


def items_of(file: Input, format: Format) -> Iterator[Row | Document]:
    """What the format's reader yields. Raises InputError if the file exceeds a cap."""
    with _on_disk(file) as path:
        process = _take_process()
        try:
            request = Request(format, file.name, file.source, path, file.options)
            ending = yield from process.read(request)
        except BaseException:
            process.stop()
            raise
    process.release()
    file.notes.add(ending.notes)
    if ending.error:
        raise ending.error


@contextmanager
def _on_disk(file: Input) -> Iterator[Path]:
    """The file's path. A member of an archive, or standard input, is copied to a temporary file."""
    if file.path:
        yield file.path.absolute()
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        file.stream.seek(0)
        with copy.open("wb") as stream:
            shutil.copyfileobj(file.stream, stream)
        yield copy


def _take_process() -> "_Process":
    with suppress(IndexError):
        while True:
            process = _idle.pop()
            if process.is_usable():
                return process
    return _Process()


@atexit.register
def stop_idle_processes() -> None:
    while _idle:
        if (process := _idle.pop()).is_usable():
            process.stop()


class _Process:
    def __init__(self) -> None:
        self._owner = os.getpid()
        # -P keeps it from importing a module from the current folder, which may hold any files.
        self._child: Any = psutil.Popen(
            [sys.executable, "-P", "-c", f"from {Request.__module__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._reader = self._child
        self._exceeded: str | None = None

    def is_usable(self) -> bool:
        """A forked copy of this program must not share its parent's pipes."""
        return self._owner == os.getpid() and self._child.poll() is None

    def read(self, request: Request) -> Generator[Row | Document, None, Ending]:
        """Yields the file's items, and returns its notes and any error."""
        try:
            if self._reader is self._child:
                # On Windows, a virtual environment's Python only starts the real one.
                self._reader = psutil.Process(pickle.load(self._child.stdout))
            with self._watched(request.path.stat().st_size):
                pickle.dump(request, self._child.stdin)
                self._child.stdin.flush()
                while isinstance(message := pickle.load(self._child.stdout), list):
                    yield from message
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            cause = self._exceeded or "the library that reads it crashed"
            raise InputError(f"{cause}; {_REMEDY}") from None
        assert isinstance(message, Ending)
        return message

    @contextmanager
    def _watched(self, size: int) -> Iterator[None]:
        most_memory = min(BASE_MEMORY + MEMORY_PER_BYTE * size, psutil.virtual_memory().total // 2)
        most_seconds = BASE_SECONDS + SECONDS_PER_MIB * size / _MIB
        seconds_before = self._cpu_seconds()
        finished = threading.Event()

        def watch() -> None:
            with suppress(psutil.Error):  # The process has ended.
                while not self._exceeded and not finished.wait(_SECONDS_BETWEEN_LOOKS):
                    if self._reader.memory_info().rss > most_memory:
                        self._exceeded = f"reading it takes over {most_memory // _MIB:,} MiB"
                    elif self._cpu_seconds() - seconds_before > most_seconds:
                        self._exceeded = f"reading it takes over {most_seconds:,.0f} seconds"
                if self._exceeded:
                    self._reader.kill()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()

    def _cpu_seconds(self) -> float:
        """CPU time, so that neither a busy machine nor waiting for us counts against a file."""
        times = self._reader.cpu_times()
        return float(times.user + times.system)

    def release(self) -> None:
        """Keep it for the next file, unless this one has left it large."""
        if not self._exceeded and self._reader.memory_info().rss < _MOST_MEMORY_WHEN_IDLE:
            _idle.append(self)
        else:
            self.stop()

    def stop(self) -> None:
        with suppress(psutil.Error):
            self._reader.kill()
        self._child.communicate()
