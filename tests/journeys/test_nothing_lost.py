"""Disasters in the middle of play, on real PostgreSQL, Redis and worker processes."""

import os
import signal
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support import servers
from tests.support.evening import CLOCK_SECONDS, Evening
from tests.support.site import Site

pytestmark = pytest.mark.journey

SHORT_LEASE = {"SGTMAJOR_LEASE_SECONDS": "5"}


@contextmanager
def running_cluster(folder, database_url):
    with servers.Redis() as redis:
        services = {"DATABASE_URL": database_url, "REDIS_URL": redis.url}
        with Site(folder, SGTMAJOR_BOT_NETWORKS="127.0.0.0/8", **SHORT_LEASE, **services) as site:
            web = site.serve(command="web")
            site.start("beat")
            yield SimpleNamespace(site=site, redis=redis, web=web, worker=site.start("worker"))


@pytest.fixture
def cluster(tmp_path, new_postgres_database):
    with running_cluster(tmp_path, new_postgres_database()) as running:
        yield running


def outlast_the_clock():
    time.sleep(CLOCK_SECONDS + 1)


def test_the_web_process_is_killed(cluster, mock_bots):
    with Evening(cluster.site, mock_bots) as evening:
        cluster.web.kill()
        outlast_the_clock()
        cluster.site.serve(command="web")
        evening.resumes()
        evening.ends_whole()


def test_the_embedded_server_is_killed(new_site_folder, mock_bots):
    """With the default lease, so that this shows how soon play resumes in earnest."""
    with Site(new_site_folder()) as site:
        server = site.serve()
        with Evening(site, mock_bots) as evening:
            server.kill()
            outlast_the_clock()
            site.serve()
            evening.resumes()
            evening.ends_whole()


def test_a_worker_freezes_past_its_lease_and_wakes(cluster, mock_bots):
    with Evening(cluster.site, mock_bots) as evening:
        cluster.site.start("worker")
        os.killpg(cluster.worker.pid, signal.SIGSTOP)
        evening.resumes()
        os.killpg(cluster.worker.pid, signal.SIGCONT)
        evening.resumes()
        evening.ends_whole()


def test_redis_is_flushed_and_restarted(cluster, mock_bots):
    with Evening(cluster.site, mock_bots) as evening:
        cluster.redis.stop()
        outlast_the_clock()
        assert cluster.site.health() == (200, "ok", "down")
        cluster.redis.start()
        evening.resumes()
        evening.ends_whole()


def test_postgres_is_restarted(tmp_path, mock_bots, postgres_dump):
    with (
        servers.Postgres() as postgres,  # Its own, since other tests share the usual one.
        running_cluster(tmp_path, postgres.restore(postgres_dump)) as cluster,
        Evening(cluster.site, mock_bots) as evening,
    ):
        postgres.stop()
        assert cluster.site.health() == (503, "down", "ok")
        outlast_the_clock()
        postgres.start()
        evening.resumes()
        evening.ends_whole()


def test_a_worker_that_is_asked_to_stop_hands_its_matches_on(cluster, mock_bots):
    with Evening(cluster.site, mock_bots) as evening:
        cluster.worker.terminate()
        assert cluster.worker.wait(timeout=60) == 0
        cluster.site.start("worker")
        evening.resumes()
        evening.ends_whole()
    assert "Traceback" not in cluster.site.log.read_text()
