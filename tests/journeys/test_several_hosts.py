"""Two web hosts behind Caddy and several workers, in network namespaces, through cuts and kills."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest

from tests.support.contests import in_hours
from tests.support.evening import CLOCK_SECONDS, Evening
from tests.support.hosts import running_hosts
from tests.support.main_job import check_standings_against_records, wait_for_finish
from tests.support.servers import until
from tests.support.site import fetch
from tests.support.uploading import STARTER, upload

pytestmark = [pytest.mark.journey, pytest.mark.usefixtures("python_runner")]

PATIENCE = 120
CONTEST_ROUNDS = 18


def test_nothing_is_lost_or_charged_as_hosts_come_and_go(tmp_path, postgres_dump):
    with running_hosts(tmp_path, postgres_dump) as hosts:
        webs, workers = [hosts.add("web1"), hosts.add("web2")], [hosts.add("worker1"), hosts.add("worker2")]
        for web, worker in zip(webs, workers, strict=True):
            web.start_web()
            worker.start("worker")
            worker.start("beat")
        hosts.start_caddy(webs)
        site = hosts.front
        director, student = site.sign_up("director"), site.sign_up("student")
        cookie = {"Cookie": webs[0].session_cookie("director")}
        contest = open_contest(director, student)
        path = f"tournaments/{contest}/"

        @contextmanager
        def appearing(text, within=0):
            """Cache the contest's desk on each web host, and then expect the text on both."""

            def shown():
                return {text in fetch(f"{web.url}/{path}desk/", headers=cookie)[2].decode() for web in webs}

            assert shown() == {False}
            yield
            until(lambda: shown() == {True}, within, text)

        with Evening(site, hosts.bots, rounds=9, pace=0.7) as evening:
            director.post("bots/", {"name": "hook", "url": hosts.bots.url("paced")})
            director.post(f"{path}entries/", {"player": "hook"})
            director.post(f"{path}start/")
            until(lambda: director.list(f"matches/?tournament={contest}&status=playing"), PATIENCE)
            schedule = make_overdue_schedule(director, hosts.database_url)
            check_that_a_move_wakes_a_poll(*webs, director, student)

            # One worker is cut off for good, as far as anyone can tell, and the other takes its matches.
            lost = hosts.wait_for_call_from(*workers)
            query = start_endless_query(lost, hosts.database_url)
            lost.host.cut_off()
            stray = hosts.add("stray", SGTMAJOR_SECRET_KEY="")  # So it makes a key of its own.
            refused = stray.start("worker")
            evening.resumes(PATIENCE)

            # The other's calls time out in a shorter cut, and it still holds its matches afterwards.
            [other] = set(workers) - {lost}
            other.host.cut_off()
            time.sleep(CLOCK_SECONDS + 1)
            other.host.reconnect()
            assert (refused.wait(PATIENCE), "different secret key" in stray.log.read_text()) == (1, True)

            lost.host.forget_connections()
            lost.host.reconnect()
            assert query.wait(PATIENCE) == 1
            hosts.wait_for_call_from(lost)
            evening.resumes(PATIENCE)

            webs[0].web.kill()
            added = hosts.add("worker3")
            added.start("worker")
            evening.resumes(PATIENCE)
            webs[0].start_web()
            hosts.wait_for_call_from(added)
            webs[0].wait_for_web()
            with appearing("Renamed"):
                webs[1].client(director.token).patch(path, {"name": "Renamed"})

            # The limit is under the half minute after which a cached page lapses anyway.
            with appearing("Publish the results", within=10):
                evening.ends_whole()
                wait_for_finish(director, contest)

        director.post(f"{path}publish/")
        rows = check_standings_against_records(student, contest)
        assert [(row["rounds"], row["penalties"]) for row in rows.values()] == [(2 * CONTEST_ROUNDS, 0)] * 3
        [fired] = director.list(f"tournaments/?schedule={schedule}")
        wait_for_finish(director, fired["id"])
        with psycopg.connect(hosts.database_url, autocommit=True) as database:
            check_the_ladder(database)
            assert database.execute("SELECT cause, detail FROM games_fault").fetchall() == []
            assert database.execute("SELECT id FROM games_match WHERE status = 'abandoned'").fetchall() == []


def open_contest(director, student):
    club = director.post("clubs/", {"name": "Sample class"})["id"]
    student.post("joins/", {"link": director.post(f"clubs/{club}/joining-links/")["url"]})
    terms = {
        "name": "Final",
        "kind": "arena",
        "club": club,
        "entries_close_at": in_hours(1),
        "results_hidden": True,
    }
    terms |= {
        "sittings": 2,
        "rules": {"rounds": CONTEST_ROUNDS},
        "seconds_per_move": CLOCK_SECONDS,
        "bank_seconds": 0,
    }
    contest = director.post("tournaments/", terms)["id"]
    for author, name in ((director, "yardstick"), (student, "coursework")):
        upload(author, "bots/", f"{STARTER}# {name}\n", name=name, on_ladder="true")
        author.post(f"tournaments/{contest}/entries/", {"player": name})
    return contest


def make_overdue_schedule(director, database_url):
    """Make a schedule that has missed several slots, which both schedulers will find at once."""
    terms = {"name": "Yearly", "cron": "0 3 1 1 *", "sittings": 1, "rules": {"rounds": 3}}
    schedule = director.post("schedules/", terms)["id"]
    director.post(f"schedules/{schedule}/entries/", {"player": "house-random"})
    with psycopg.connect(database_url) as database:
        database.execute("UPDATE tournaments_schedule SET next_slot = next_slot - interval '4 years'")
    return schedule


def start_endless_query(machine, database_url):
    """Start a process that waits for the database and sends nothing, as one does that waits for a lock."""
    code = "from django.db import connection; connection.cursor().execute('SELECT pg_sleep(3600)')"
    process = machine.start("shell", "--no-imports", "--command", code)
    with psycopg.connect(database_url, autocommit=True) as database:
        sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        until(lambda: database.execute(sleeping).fetchall(), PATIENCE, "the query")
    return process


def check_that_a_move_wakes_a_poll(one, other, *people):
    mover, watcher = one.client(people[0].token), other.client(people[1].token)
    match = mover.post("matches/", {"seats": ["director", "student", "house-random"], "first_dealer": 0})
    watcher.post(f"matches/{match['id']}/join/")
    path = f"matches/{match['id']}/observation/"
    turn = mover.get(path)
    with ThreadPoolExecutor(1) as thread:
        poll = thread.submit(watcher.get, f"{path}?after={turn['version']}&wait=30")
        with pytest.raises(TimeoutError):
            poll.result(1)
        mover.move(turn)
        assert poll.result(25)["version"] > turn["version"]  # Unless woken, it would wait its 30 seconds out.


def check_the_ladder(database):
    """The ladder finishes a trio after the last disaster, loses none, and counts each match once."""
    [[now]] = database.execute("SELECT now()")
    query = """
        SELECT
            count(*) FILTER (WHERE ended_at IS NOT NULL AND rounds = 0),
            9 * count(*) FILTER (WHERE rounds > 0) - (SELECT sum(matches) FROM tournaments_rating)
        FROM tournaments_trio
        HAVING max(ended_at) > %s
            AND count(*) FILTER (WHERE rounds > 0) = (SELECT trios_fitted FROM tournaments_ladder)
    """
    assert until(lambda: database.execute(query, [now]).fetchall(), 300, "the ladder") == [(0, 0)]
