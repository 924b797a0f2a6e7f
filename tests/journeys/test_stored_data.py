"""What was stored still opens: released databases and backups, and a backup taken during play."""

import gzip
import json
import secrets
import sqlite3
import subprocess
import urllib.request
from contextlib import closing
from http.cookiejar import CookieJar

import pytest

from tests.support.compatibility import losses
from tests.support.evening import Evening
from tests.support.main_job import check_standings_against_records, wait_for_finish
from tests.support.site import COMMAND, Site
from tests.support.snapshot import RELEASES, TOKEN
from tests.support.world import PASSWORD

pytestmark = pytest.mark.journey
releases = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)


def check_answers(site, release):
    site.serve()
    owner, answers = site.client(TOKEN), json.loads((release / "answers.json").read_text())
    for row in answers["tournaments/1/standings/"]["results"]:
        if not row["matches"]:  # Since 0.3, whoever has played nothing has no rank and no score.
            row.update(rank=None, place=None, score=None)
    assert [loss for path, old in answers.items() for loss in losses(old, owner.get(path), path)] == []
    site.client().post("tokens/", {"handle": "owner", "password": PASSWORD})
    [turn] = owner.list("turns/")
    assert owner.move(turn)["version"] == turn["version"] + 1
    assert owner.post("clubs/", {"name": "Newer"})["id"] > 2


@releases
def test_a_released_database_opens(tmp_path, release):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "sgtmajor.sqlite3").write_bytes(
        gzip.decompress((release / "database.sqlite3.gz").read_bytes())
    )
    with Site(tmp_path, SGTMAJOR_BOT_NETWORKS="") as site:
        check_answers(site, release)


@releases
def test_a_released_backup_carries_a_club_from_sqlite_to_postgres(tmp_path, release, new_postgres_database):
    with Site(tmp_path, DATABASE_URL=new_postgres_database(), SGTMAJOR_BOT_NETWORKS="") as site:
        backup = release / "backup.jsonl.gz"
        (tmp_path / "cut.gz").write_bytes(backup.read_bytes()[:-200])
        assert "damaged" in site.run("restore", "cut.gz", check=False).stderr
        site.run("restore", backup)
        assert "in use" in site.run("restore", backup, check=False).stderr
        check_answers(site, release)


@pytest.mark.parametrize("rated", [True, False])
def test_only_uploads_that_had_a_rating_join_the_new_ladder(tmp_path, rated):
    path = tmp_path / "data" / "sgtmajor.sqlite3"
    path.parent.mkdir()
    path.write_bytes(gzip.decompress((RELEASES / "0.2" / "database.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        # The fixture's hidden contest would make the upload coursework.
        database.execute("UPDATE tournaments_tournament SET results_hidden = 0, visibility = 'public'")
        database.execute("UPDATE tournaments_schedule SET next_slot = NULL")
        database.execute("DELETE FROM tournaments_tally WHERE ladder IS NOT NULL")
        database.execute(
            "INSERT INTO tournaments_tally (ladder, player_id, version, sums) "
            "SELECT 'difference', id, 0, '{}' FROM accounts_player WHERE handle IN ('hook', ?)",
            ["file" if rated else ""],
        )
    with Site(tmp_path, SGTMAJOR_BOT_NETWORKS="") as site:
        site.serve()
        assert [site.client().get(f"bots/{name}/")["on_ladder"] for name in ("file", "hook")] == [
            rated,
            False,
        ]
        assert {row["matches"] for row in site.client().list("ladder/")} == {0}


def test_a_contests_zip_from_0_2_passes_its_rerun():
    """Its scoring is `penalty` and one match was abandoned, so today's arithmetic would rank it otherwise."""
    command = [*COMMAND, "rerun", RELEASES / "0.2" / "contest.zip", "--jobs=1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "played 3 matches again" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.parametrize("source", ["sqlite", "postgres"])
def test_a_backup_taken_during_play_is_played_to_its_end_on_the_other_database(
    tmp_path, new_site_folder, new_postgres_database, mock_bots, source
):
    urls = ["", new_postgres_database()][:: 1 if source == "sqlite" else -1]
    backup = tmp_path / "live.jsonl.gz"
    with Site(new_site_folder(), DATABASE_URL=urls[0], SGTMAJOR_LEASE_SECONDS="5") as old:
        old.serve()
        with Evening(old, mock_bots) as evening:
            old.run("backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    with Site(new_site_folder(), DATABASE_URL=urls[1]) as new:
        new.run("restore", backup)
        new.serve()
        person = new.client(evening.person.token)
        wait_for_finish(person, evening.tournament)
        rows = check_standings_against_records(person, evening.tournament)
        assert [(row["matches"], row["penalties"]) for row in rows.values()] == [(2, 0)] * 3


def test_links_and_guests_outlast_two_moves_to_machines_with_other_keys(tmp_path, new_site_folder):
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(jar := CookieJar())
    )
    secret_key = secrets.token_urlsafe(50)
    with Site(new_site_folder(), SGTMAJOR_SECRET_KEY=secret_key) as old:
        old.serve()
        host = old.sign_up("host")
        pad = host.post("paper-matches/", {"seats": [{"name": name} for name in "ABC"]})
        links = f"clubs/{host.post('clubs/', {'name': 'Class'})['id']}/joining-links/"
        link = host.post(links)["url"].removeprefix(old.url)
        browser.open(f"{old.url}/sign-in/").close()
        [csrf] = jar
        with browser.open(f"{old.url}/guest/", f"csrfmiddlewaretoken={csrf.value}".encode()) as reply:
            guest = json.load(reply)["handle"]
        old.run("backup", tmp_path / "first.gz")
    assert secret_key.encode() not in gzip.decompress((tmp_path / "first.gz").read_bytes())
    with Site(new_site_folder()) as between:
        between.run("restore", tmp_path / "first.gz")
        between.run("backup", tmp_path / "second.gz")
    with Site(new_site_folder(), SGTMAJOR_SECRET_KEY=secrets.token_urlsafe(50)) as new:
        new.run("restore", tmp_path / "second.gz")
        new.serve()
        new.sign_up("friend").post(f"paper-matches/{pad['id']}/join/", {"key": pad["key"]})
        assert [each["url"] for each in new.client(host.token).list(links)] == [new.url + link]
        with browser.open(f"{new.url}/api/v1/me/") as reply:
            assert json.load(reply)["handle"] == guest
