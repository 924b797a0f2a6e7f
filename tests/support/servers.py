"""Throw-away PostgreSQL and Redis servers, on loopback or at an address of a test's own network."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

MISSING = "is not installed"


def program(*names, also_in=()):
    """The path of the first of these programs that is installed; otherwise the test is skipped."""
    search = os.pathsep.join([*map(str, also_in), os.environ["PATH"]])
    found = next(filter(None, (shutil.which(name, path=search) for name in names)), None)
    return found or pytest.skip(f"{names[0]} {MISSING}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=60, what="the condition", every=0.1):
    """Wait for something true, and return it. The limit only stops a broken test from hanging."""
    started = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"Waited {seconds} seconds for {what}."
        time.sleep(max(every, min(waited / 8, 1)))  # Asking takes the processor from what we wait for.
    return result


def listening(port, address="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


class Postgres:
    def __init__(self, address="127.0.0.1", *, durable=False):
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._pg_ctl = program("pg_ctl", also_in=versions)
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        self._address, self._durable = address, durable
        self.port = free_port()

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="sgtmajor-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._control("init", "-o", "--username=postgres --auth=trust --encoding=UTF8 --no-locale --no-sync")
        with Path(self._folder, "data/pg_hba.conf").open("a") as rules:
            rules.write(f"host all all {self._address}/24 trust\n")
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop(check=False)
        shutil.rmtree(self._folder)

    def start(self):
        fsync = "on" if self._durable else "off"
        options = f"-p {self.port} -h {self._address} -k {self._folder} -c fsync={fsync}"
        self._control("start", "--wait", "-l", f"{self._folder}/log", "-o", options)

    def stop(self, check=True):
        """As a crash would, without a checkpoint."""
        self._control("stop", "--wait", "--mode=immediate", check=check)

    def new_database(self, copy_of="template1"):
        """The URL of a new database: empty, or a copy of the one at another URL of this server."""
        server, name = f"postgres://postgres@{self._address}:{self.port}", f"site_{secrets.token_hex(4)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return f"{server}/{name}"

    def dump(self, url):
        return subprocess.check_output([Path(self._pg_ctl).with_name("pg_dump"), "--format=custom", url])

    def restore(self, dump):
        """The URL of a new database that holds what the file does."""
        url = self.new_database()
        command = [Path(self._pg_ctl).with_name("pg_restore"), "--single-transaction", "--dbname", url, dump]
        subprocess.run(command, check=True)
        return url

    def _control(self, *arguments, check=True):
        command = [self._pg_ctl, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=check, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, address="127.0.0.1"):
        self._program, self._address = program("redis-server"), address
        self.port = free_port()
        self.url = f"redis://{address}:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        command = [self._program, "--port", str(self.port), "--bind", self._address, "--save", ""]
        command += ["--protected-mode", "no"]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        until(lambda: listening(self.port, self._address), what="Redis")

    def stop(self):
        """Nothing is saved, so this flushes it too."""
        self._process.kill()
        self._process.wait()
