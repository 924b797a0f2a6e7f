"""Uploaded bots on real processes."""

import hashlib
import os
import signal
import subprocess
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.support import servers
from tests.support.main_job import check_standings_against_records, start_webhook_example, wait_for_finish
from tests.support.site import COMMAND, Site, fetch
from tests.support.uploading import STARTER, compiled_c, python_bot, upload

pytestmark = [pytest.mark.journey, pytest.mark.usefixtures("python_runner")]

# It faults unless it remembers every card that it has played in the match.
REMEMBERS = python_bot(
    """
    global played
    if observation["decision"]["type"] == "play":
        assert played == 16 * (observation["round"] - 1) + len(observation["tricks"])
        played += 1
    """,
    top="played = 0",
)


def submit(site, token, *arguments):
    command = [*COMMAND, "submit", "--server", site.url, *map(str, arguments)]
    environment = os.environ | {"SGTMAJOR_TOKEN": token, "no_proxy": "*"}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_scheduled_tournament_of_python_c_and_a_webhook_outlives_its_worker(
    tmp_path, new_postgres_database
):
    settings = {
        "SGTMAJOR_UPLOADS": "true",
        "SGTMAJOR_BOT_NETWORKS": "127.0.0.0/8",
        "SGTMAJOR_LEASE_SECONDS": "5",
    }
    url = new_postgres_database()
    with (
        servers.Redis() as redis,
        Site(tmp_path, DATABASE_URL=url, REDIS_URL=redis.url, **settings) as site,
        psycopg.connect(url, autocommit=True) as database,
    ):
        # As on a machine of its own, the web process has no runner, so checks fall to the worker.
        site.environment["SGTMAJOR_CACHE_DIR"] = str(tmp_path / "no-runner")
        site.serve(command="web")
        del site.environment["SGTMAJOR_CACHE_DIR"]
        site.start("beat")
        worker, author = site.start("worker"), site.sign_up("author")
        owners = {"in-python": author, "in-c": site.sign_up("second"), "hook": site.sign_up("third")}
        (tmp_path / "bot.py").write_text(STARTER)
        assert submit(site, author.token, tmp_path / "bot.py", "--name", "in-python").returncode == 0
        upload(author, "bots/in-python/versions/", REMEMBERS)
        upload(owners["in-c"], "bots/", compiled_c(), "bot.wasm", name="in-c")
        start_webhook_example(site, owners["hook"], "hook")
        terms = {
            "name": "Yearly",
            "cron": "0 3 1 1 *",
            "sittings": 2,
            "rules": {"rounds": 6},
            "seconds_per_move": 30,
        }
        schedule = author.post("schedules/", terms)["id"]
        author.delete(f"schedules/{schedule}/entries/house-heuristic/")  # So that the three share a table.
        for handle, owner in owners.items():
            owner.post(f"schedules/{schedule}/entries/", {"player": handle})
        database.execute(
            "UPDATE tournaments_schedule SET next_slot = %s", [datetime.now(UTC) - timedelta(seconds=1)]
        )

        def in_play(condition):
            return database.execute(
                f"SELECT id FROM games_match WHERE status = 'playing' AND {condition}"
            ).fetchall()

        servers.until(lambda: in_play("round_number >= 2"), 200, "a second round", every=0.02)
        os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()
        assert in_play("lease_until IS NOT NULL")
        site.start("worker")

        [tournament] = author.list(f"tournaments/?schedule={schedule}")
        wait_for_finish(author, tournament["id"])
        rows = check_standings_against_records(author, tournament["id"])
        played = {handle: (row["rounds"], row["penalties"]) for handle, row in rows.items()}
        assert played == dict.fromkeys(owners, (12, 0))
        assert database.execute("SELECT count(*) FROM games_fault").fetchall() == [(0,)]
        assert not (tmp_path / "no-runner").exists()


def test_submit_and_a_backup_through_both_databases(new_site_folder, new_postgres_database, tmp_path):
    folder, data = tmp_path / "my bot", bytes(range(256)) * 5000
    folder.mkdir()
    (folder / "main.py").write_text(
        python_bot(top="assert len(open('weights.bin', 'rb').read()) == 1_280_000")
    )
    (folder / "weights.bin").write_bytes(data)
    (tmp_path / "broken.py").write_text(python_bot('print("\\x1b[2Jabout to fail")\n1 / 0'))
    with Site(new_site_folder(), SGTMAJOR_UPLOADS="true") as site:
        site.serve()
        author, other = site.sign_up("author"), site.sign_up("other")
        broken = submit(site, author.token, tmp_path / "broken.py", "--name", "My Bot")
        assert broken.returncode == 1
        assert 'File "main.py", line 4, in choose' in broken.stdout
        assert "    [2Jabout to fail" in broken.stdout
        mended = submit(site, author.token, folder, "--name", "My Bot", "--label", "With weights")
        assert (mended.returncode, "my-bot, version 2" in mended.stdout) == (0, True)
        for token, complaint in ((other.token, "taken"), ("", "SGTMAJOR_TOKEN"), ("sgt_wrong", "token")):
            refused = submit(site, token, folder, "--name", "my-bot")
            assert (refused.returncode, complaint in refused.stderr) == (2, True), refused.stderr
        digest = author.get("bots/my-bot/")["hash"]
        site.run("backup", str(tmp_path / "first.gz"))
    assert "Cannot reach" in submit(site, author.token, folder, "--name", "my-bot").stderr

    on_postgres = Site(new_site_folder(), DATABASE_URL=new_postgres_database())
    on_postgres.run("restore", str(tmp_path / "first.gz"))
    on_postgres.run("backup", str(tmp_path / "second.gz"))
    with Site(new_site_folder(), SGTMAJOR_UPLOADS="true") as site:
        site.run("restore", str(tmp_path / "second.gz"))
        site.serve()
        headers = {"Authorization": f"Bearer {author.token}"}
        content = fetch(f"{site.url}/api/v1/bots/my-bot/versions/2/file/", headers=headers)[2]
        assert hashlib.sha256(content).hexdigest() == digest
        assert site.client(author.token).post("bots/my-bot/checks/")["passed"] is True
