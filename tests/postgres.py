"""A throwaway Postgres server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, *settings):
        # Postgres refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="wsdengine-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port = free_port()
        self.url = f"postgresql://tester@127.0.0.1:{self.port}/postgres"
        self._call("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync", "--locale=C")
        lines = [
            f"port = {self.port}",
            "listen_addresses = '127.0.0.1'",
            "unix_socket_directories = ''",
        ]
        with (self._folder / "data/postgresql.conf").open("a") as file:
            file.write("\n".join([*lines, *settings, ""]))
        self.control("start")

    def _call(self, program, *arguments):
        command = [programs() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, capture_output=True)

    def control(self, action, mode="immediate"):
        self._call("pg_ctl", action, "-w", "-m", mode, "-l", self._folder / "log")

    def close(self):
        self.control("stop")
        shutil.rmtree(self._folder)
