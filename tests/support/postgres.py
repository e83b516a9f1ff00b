"""A PostgreSQL server in a scratch folder, on loopback, which asks for a password."""

import itertools
import os
import pwd
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.daemons import free_port, public_folder
from tests.support.programs import require

PASSWORD = "battery-staple"

# Debian keeps the server's programs off the path.
_INSTALLED = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))


class Postgres:
    def __init__(self, root):
        self._pg_ctl = require(_INSTALLED[-1] if _INSTALLED else "pg_ctl")
        self._root = root
        self._numbers = itertools.count()
        self.port = free_port()
        # The server will not run as root.
        self._account = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
        if self._account:
            shutil.chown(root, self._account)
        (root / "password").write_text(PASSWORD)
        (root / "password").chmod(0o644)
        self._control("initdb", "-o", "-U mailfilter -A password --pwfile password -E UTF8 --locale C -N")

    def start(self):
        # Without fsync it still survives its own crash, which is all that a test can cause.
        settings = f"-h 127.0.0.1 -p {self.port} -k {self._root} -c fsync=off -c shared_buffers=32MB"
        self._control("start", "-l", "log", "-o", settings)

    def crash(self):
        """Ends the server without a checkpoint, so that the next start must recover."""
        self._control("stop", "-m", "immediate")

    @contextmanager
    def down(self):
        self.crash()
        try:
            yield
        finally:
            self.start()

    def new_database(self):
        """The URL of an empty place for tables."""
        url = f"postgresql://mailfilter:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        schema = f"site{next(self._numbers)}"  # far quicker to make than a database
        with psycopg.connect(url) as connection:
            connection.execute(f"CREATE SCHEMA {schema}")
        return f"{url}?options=-csearch_path%3D{schema}"

    def _control(self, *words):
        command = [self._pg_ctl, "-D", "data", *words]
        done = subprocess.run(command, cwd=self._root, user=self._account, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@contextmanager
def running_postgres():
    with public_folder() as root:
        server = Postgres(root)
        server.start()
        try:
            yield server
        finally:
            server.crash()
