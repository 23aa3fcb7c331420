"""A real PostgreSQL server of the test's own, on loopback and in a temporary folder.

with server() as postgres:
    url = postgres.new_database()
"""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

PASSWORD = "correct-horse-9Z"
# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = debian[-1] if debian else shutil.which(name)
    assert found, f"These tests need PostgreSQL's {name}. On Debian: apt-get install postgresql"
    return found


def query(url, statement, *parameters):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else []


def queue_is_empty(url):
    unfinished = "SELECT 1 FROM dbos.workflow_status WHERE status IN ('ENQUEUED', 'PENDING')"
    return not query(url, unfinished)


class Server:
    def __init__(self, folder):
        self._folder, self._numbers = folder, itertools.count(1)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        if OWNER:
            shutil.chown(folder, OWNER)
            shutil.chown(folder / "password", OWNER)
        options = "-U clinagent --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        self._run("initdb", *options.split())

    def url(self, database):
        return f"postgresql://clinagent:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test{next(self._numbers)}"
        query(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def _run(self, name, *arguments):
        command = [program(name), "-D", self._folder / "data", *arguments]
        ran = subprocess.run(command, user=OWNER, cwd=self._folder, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr


@contextmanager
def server():
    # Not under pytest's own folder, which only the user who runs the tests may enter.
    with tempfile.TemporaryDirectory(prefix="clinagent-postgres-") as folder:
        running = Server(Path(folder))
        running.start()
        try:
            yield running
        finally:
            running.stop("immediate")
