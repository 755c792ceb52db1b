"""A throwaway Postgres server, and a pooler in front of it, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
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

    def process_id(self):
        return int((self._folder / "data/postmaster.pid").read_text().split()[0])

    def control(self, action, mode="immediate"):
        self._call("pg_ctl", action, "-w", "-m", mode, "-l", self._folder / "log")

    def close(self):
        self.control("stop")
        shutil.rmtree(self._folder)


def pooler_program():
    return shutil.which("pgbouncer", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")


class Pooler:
    """PgBouncer in transaction mode, where all clients take turns on a few connections."""

    def __init__(self, server, connections):
        user = "postgres" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="wsdengine-pgbouncer-"))
        if user:
            shutil.chown(self._folder, user)
        port = free_port()
        self.url = f"postgresql://tester@127.0.0.1:{port}/postgres"
        lines = [
            "[databases]",
            f"postgres = host=127.0.0.1 port={server.port} user=tester",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {port}",
            "unix_socket_dir =",
            "auth_type = any",
            "pool_mode = transaction",
            f"default_pool_size = {connections}",
        ]
        settings = self._folder / "pgbouncer.ini"
        settings.write_text("\n".join(lines))
        self._process = subprocess.Popen([pooler_program(), "--quiet", settings], user=user)
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.02)
        raise RuntimeError("PgBouncer did not start.")

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
