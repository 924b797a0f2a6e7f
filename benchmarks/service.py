"""The service as it is deployed, on a PostgreSQL that syncs to disk, for benchmarks to drive."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path

import django
from django.core.management import call_command

from tests.support.servers import Postgres, Redis
from tests.support.site import HttpClient, Site


@contextmanager
def running_service(workers: int, **environment: str) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, Postgres(durable=True) as postgres, Redis() as redis:
        environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        environment.setdefault("SGTMAJOR_LUCK", "true")
        site = Site(folder, SGTMAJOR_BOT_NETWORKS="127.0.0.0/8", **environment)
        try:
            site.web = site.serve(command="web")
            site.workers = [site.start("worker") for _ in range(workers)]
            site.start("beat")
            yield site
        finally:
            with redirect_stdout(StringIO()):
                site.__exit__(None)


@contextmanager
def django_on_postgres() -> Iterator[None]:
    """Set Django up in this process, on a new, migrated database."""
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="sgtmajor.settings",
            DATABASE_URL=postgres.new_database(),
            SGTMAJOR_DATA_DIR=folder,
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield


def start_arena(director: HttpClient, handles: list[str], **terms: object) -> str:
    """Start an arena of these bots, and return its path."""
    path = f"tournaments/{director.post('tournaments/', {'name': 'Speed', 'kind': 'arena', **terms})['id']}/"
    for handle in handles:
        director.post(f"{path}entries/", {"player": handle})
    director.post(f"{path}start/")
    return path


def processor_seconds(*leaders: subprocess.Popen) -> float:
    """Return the processor time used so far by these processes and all that they have started."""
    groups = ",".join(str(each.pid) for each in leaders)
    pids = subprocess.run(["pgrep", "-g", groups], capture_output=True, text=True).stdout.split()
    stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def report(work: str, rate: float, baseline: float, unit: str, target: float) -> None:
    verdict = "met" if rate >= target * baseline else "NOT met"
    ratio = f"{rate / baseline:.3f}× (target {target}×, {verdict})"
    print(f"{work}: {rate:,.0f} against {baseline:,.0f} {unit}; {ratio}")


def report_time(work: str, milliseconds: float, baseline: float, target: float) -> None:
    verdict = "met" if milliseconds <= target * baseline else "NOT met"
    ratio = f"{milliseconds / baseline:.2f}× (target at most {target}×, {verdict})"
    print(f"{work}: {milliseconds:.1f} ms against {baseline:.1f}; {ratio}")
