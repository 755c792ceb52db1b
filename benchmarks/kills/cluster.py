"""A Dask cluster on this machine."""

import os
import signal
import subprocess
import sys

from tests.support.postgres import free_port

_LOOPBACK_ONLY = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    """A scheduler and two workers. Their supervisor replaces a worker that dies."""

    def __init__(self) -> None:
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self._scheduler = _start("scheduler", "--port", str(port))
        self.supervisor = _start("worker", self.address, "--nthreads", "1", "--nworkers", "2")

    def close(self) -> None:
        for process in (self.supervisor, self._scheduler):
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _start(*arguments: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK_ONLY]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
