"""Mishaps of the machine underneath: its clock, its disk, its limits and the ways to reach Redis."""

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.api import HOUSE
from tests.support.servers import free_port, listening, program, until
from tests.support.site import COMMAND, ROOT, Site, fetch

pytestmark = pytest.mark.journey


def test_a_first_start_that_was_killed_is_finished_by_two_that_come_together(tmp_path):
    with Site(tmp_path) as site:
        assert site.spawn(sys.executable, ROOT / "tests" / "support" / "dying.py", "migrate").wait() == -9
        assert [process.wait() for process in [site.start("migrate"), site.start("migrate")]] == [0, 0]


def test_clocks_run_on_when_the_wall_clock_is_set_back(new_site_folder):
    libraries = list(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    offset = (folder := new_site_folder()) / "offset"
    offset.write_text("+0")
    faked = {
        "LD_PRELOAD": str(libraries[0] if libraries else pytest.skip(f"faketime {servers.MISSING}")),
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    # Under libfaketime, Python's own `sleep` fails.
    sleep = "import threading, time; time.sleep = lambda seconds: threading.Event().wait(seconds)"
    with Site(
        folder, [sys.executable, "-c", f"{sleep}; from sgtmajor.cli import main; main()"], **faked
    ) as site:
        site.serve()
        person = site.sign_up("person")
        terms = {"seats": ["person", *HOUSE], "first_dealer": 0, "seconds_per_move": 5}
        path = f"matches/{person.post('matches/', terms)['id']}/"
        offset.write_text("-1h")
        until(lambda: "The clock went back" in site.log.read_text(), what="the step to be noticed")
        version = person.get(path)["version"]
        until(lambda: person.get(path)["version"] > version, what="the turn to time out")
        assert fetch(f"{site.url}/healthz?strict")[0] == 200


def test_health_says_when_nothing_can_be_written(new_site_folder):
    with Site(
        new_site_folder(), ["sh", "-c", 'ulimit -Sn 512; ulimit -Hn 4000; exec "$@"', "-", *COMMAND]
    ) as site:
        server = site.serve()
        assert resource.prlimit(server.pid, resource.RLIMIT_NOFILE) == (4000, 4000)
        limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
        until(lambda: site.health()[0] == 503, what="the failure to show")
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
        until(lambda: site.health()[:2] == (200, "ok"), what="recovery")


def test_a_killed_backup_leaves_nothing_behind(new_site_folder, tmp_path):
    with Site(new_site_folder()) as site:
        with closing(sqlite3.connect(site.folder / "data" / "sgtmajor.sqlite3")) as database, database:
            rows = ((str(number), "2000-01-01") for number in range(200_000))
            database.executemany("INSERT INTO games_heartbeat VALUES (?, ?)", rows)
        backup = site.start("backup", tmp_path / "copy.gz")

        def is_writing():
            with suppress(OSError):
                return any(
                    str(tmp_path) in str(each.readlink()) for each in Path(f"/proc/{backup.pid}/fd").iterdir()
                )

        until(is_writing, every=0.01)
        backup.kill()
        assert (backup.wait(), list(tmp_path.iterdir())) == (-9, [])


def test_redis_is_reached_over_a_socket_and_never_over_tls_with_a_strange_certificate(new_site_folder):
    folder, port = new_site_folder(), free_port()
    subprocess.run(
        [
            program("openssl"),
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            "/CN=localhost",
            "-keyout",
            "key",
            "-out",
            "certificate",
        ],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    with Site(folder, REDIS_URL=f"redis+socket://{folder}/socket?virtual_host=2") as site:
        tls = f"--tls-port {port} --tls-cert-file certificate --tls-key-file key --tls-auth-clients no"
        site.spawn(program("redis-server"), *f"--port 0 --bind 127.0.0.1 --unixsocket socket {tls}".split())
        until(lambda: listening(port))
        site.serve()
        until(lambda: fetch(f"{site.url}/healthz?strict")[0] == 200, what="a sweep")
        connect = "from sgtmajor.celery import app; app.connection().ensure_connection(max_retries=0)"
        failed = site.spawn(*COMMAND, "shell", "-c", connect, REDIS_URL=f"rediss://localhost:{port}/0").wait()
        assert failed
        assert "CERTIFICATE_VERIFY_FAILED" in site.log.read_text()
