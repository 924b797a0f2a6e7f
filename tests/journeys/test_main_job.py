"""Bots registered over HTTP play a scheduled tournament, on each way of running the service."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.main_job import run_main_job, wait_for_finish
from tests.support.servers import until
from tests.support.site import ROOT, Site

pytestmark = pytest.mark.journey

BIN = Path(sys.executable).parent


@pytest.fixture
def separate(tmp_path, new_postgres_database):
    with servers.Redis() as redis:
        services = {"DATABASE_URL": new_postgres_database(), "REDIS_URL": redis.url}
        with Site(tmp_path, SGTMAJOR_BOT_NETWORKS="127.0.0.0/8", **services) as site:
            yield site


def stop(process, number=signal.SIGTERM):
    os.killpg(process.pid, number)
    assert process.wait(timeout=60) == 0


@pytest.mark.quick
def test_on_the_embedded_default_with_a_clean_stop_and_a_restart(tmp_path):
    with Site(tmp_path, SGTMAJOR_LUCK="true") as site:
        server = site.serve()
        director, tournament = run_main_job(site)
        path = f"tournaments/{tournament}/standings/"
        until(lambda: all(row["luck_measured"] == row["matches"] for row in director.list(path)), 120, "luck")
        standings = director.list(path)
        stop(server, signal.SIGINT)
        for beside in (tmp_path / "data").glob(
            "sgtmajor.sqlite3-*"
        ):  # After a clean stop, the file is whole.
            beside.unlink()
        site.serve()
        again = director.list(path)
        assert [(row["player"], row["total"]) for row in again] == [
            (row["player"], row["total"]) for row in standings
        ]
        log = site.log.read_text()
        assert (log.count("Admin password"), log.count(site.url + "/\n") >= 2) == (1, True)
        assert "Traceback" not in log
        assert site.client(log.partition("Admin token")[2].split()[0]).get("me/")["is_admin"]


def test_the_demo_is_a_real_tournament(new_site_folder):
    with Site(new_site_folder()) as site:
        site.serve("--demo")
        [demo] = site.client().list("tournaments/")
        [match, *_] = until(
            lambda: site.client().list(f"matches/?tournament={demo['id']}&status=finished"), 200
        )
        assert site.client().get(f"matches/{match['id']}/record/")["totals"] == match["totals"]


def test_on_postgres_and_redis_with_celerys_own_worker_and_beat(separate):
    separate.serve(command="web")
    separate.spawn(BIN / "celery", "--app", "sgtmajor", "worker", "--concurrency", "3")
    separate.spawn(BIN / "celery", "--app", "sgtmajor", "beat")
    director, _ = run_main_job(separate)
    house = director.post("tournaments/", {"name": "House", "kind": "arena", "sittings": 1})["id"]
    director.post(f"tournaments/{house}/entries/", {"player": "house-random"})
    director.post(f"tournaments/{house}/start/")
    wait_for_finish(director, house)


def compose_config(**environment):
    compose = servers.program("docker-compose", also_in=[ROOT / ".tools" / "bin"])
    command = [
        compose,
        "--env-file",
        os.devnull,
        "--file",
        ROOT / "docker-compose.yml",
        "config",
        "--format",
        "json",
    ]
    return subprocess.run(
        command, env={"PATH": os.environ["PATH"], **environment}, capture_output=True, text=True
    )


def test_the_compose_file_has_no_secret_of_its_own():
    assert "POSTGRES_PASSWORD" in compose_config().stderr
    services = json.loads(compose_config(POSTGRES_PASSWORD="sample").stdout)["services"]
    assert services.keys() == {"web", "worker", "beat", "postgres", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    for name in ("web", "worker", "beat"):
        assert ("cache", "/cache") in [(each["source"], each["target"]) for each in services[name]["volumes"]]
    assert " SGTMAJOR_CACHE_DIR=/cache " in (ROOT / "Dockerfile").read_text()
    assert "\nUSER sgtmajor\n" in (ROOT / "Dockerfile").read_text()


def test_with_the_compose_files_own_commands(separate, postgres):
    separate.environment["DATABASE_URL"] = postgres.new_database()  # Empty, as on a first start.
    services = json.loads(compose_config(POSTGRES_PASSWORD="sample").stdout)["services"]

    def here(command):
        """The same command, but on loopback and a free port."""
        words = [word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(separate.port)) for word in command]
        return [BIN / words[0], *words[1:]]

    processes = [separate.spawn(*here(services["web"]["command"]))]
    separate.wait_until_ready(processes[0])
    health = {name: here(services[name]["healthcheck"]["test"][1:]) for name in ("web", "worker", "beat")}
    assert separate.spawn(*health["worker"]).wait() == 1
    processes += [separate.spawn(*here(services[name]["command"])) for name in ("worker", "beat")]
    run_main_job(separate)
    assert [separate.spawn(*command).wait() for command in health.values()] == [0, 0, 0]
    for process in reversed(processes):
        stop(process)
