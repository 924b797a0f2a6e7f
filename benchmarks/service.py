"""The service as it is deployed, on a PostgreSQL that syncs to disk, for benchmarks to drive."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO

from tests.support.servers import Postgres, Redis
from tests.support.site import Site


@contextmanager
def running_service(workers: int, **environment: str) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, Postgres(durable=True) as postgres, Redis() as redis:
        environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        environment.setdefault("SGTMAJOR_LUCK", "true")
        site = Site(folder, SGTMAJOR_BOT_NETWORKS="127.0.0.0/8", **environment)
        try:
            site.serve(command="web")
            site.workers = [site.start("worker") for _ in range(workers)]
            site.start("beat")
            yield site
        finally:
            with redirect_stdout(StringIO()):
                site.__exit__(None)


def report(work: str, rate: float, baseline: float, unit: str, target: float) -> None:
    verdict = "met" if rate >= target * baseline else "NOT met"
    ratio = f"{rate / baseline:.2f}× (target {target}×, {verdict})"
    print(f"{work}: {rate:,.0f} against {baseline:,.0f} {unit}; {ratio}")
