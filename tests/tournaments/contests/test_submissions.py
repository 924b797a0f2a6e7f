"""What a contest's directors get afterwards, and playing it again from that."""

import csv
import hashlib
import io
import json
import subprocess
import zipfile

import pytest

from bots.workshop.models.bot import Bot
from games.play.models.seat import Seat
from tests.support.api import account, error_of
from tests.support.arenas import arena, rows
from tests.support.contests import entry_of, in_hours, let_hours_pass
from tests.support.site import COMMAND
from tests.support.uploading import STARTER, compiled_c, javascript_bot, python_bot, upload, zipped

pytestmark = [pytest.mark.usefixtures("python_runner"), pytest.mark.slow]

# The check has no round 3, so it passes.
FAILS_IN_ROUND_THREE = python_bot("assert observation['round'] != 3, 'sample slip'")
CHANCY = """
import random
def choose(observation):
    return random.sample(observation["decision"]["options"], observation["decision"]["min"])
"""


def enter(owner, path, handle, *content):
    upload(owner, "bots/", *content, name=handle)
    owner.post(f"{path}entries/", {"player": handle})


def download(director, path):
    reply = director.http.get(f"/api/v1/{path}submissions/")
    return zipfile.ZipFile(io.BytesIO(b"".join(reply.streaming_content)))


def sheet(content, key):
    return {row[key]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}


def rerun(archive, folder, **replaced):
    (folder / "contest.zip").write_bytes(
        zipped({name: archive.read(name) for name in archive.namelist()} | replaced)
    )
    return subprocess.run(
        [*COMMAND, "rerun", folder / "contest.zip", "--jobs=1"], capture_output=True, text=True
    )


def test_a_contest_among_every_runtime_is_played_again_alike(alice, bob, work, tmp_path):
    path = arena(
        alice, start=False, sittings=1, directors_read_submissions=True, entries_close_at=in_hours(1)
    )
    shuffles = javascript_bot("observation.decision.options.sort(() => Math.random() - 0.5);")
    enter(bob, path, "in-python", CHANCY)
    enter(account("cy"), path, "in-javascript", shuffles, "bot.js")
    enter(account("di"), path, "in-c", zipped({"main.wasm": compiled_c(), "weights": "1"}), "bot.zip")
    let_hours_pass(2)
    alice.post(f"{path}start/")
    work()
    archive = download(alice, path)
    assert (len(rows(alice, path)), sheet(archive.read("faults.csv"), "traceback")) == (3, {})
    done = rerun(archive, tmp_path)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert "in-javascript" in done.stdout


def test_directors_get_marks_code_copies_and_faults_and_the_rerun_agrees(alice, bob, work, tmp_path):
    club, cy, di = (
        alice.post("clubs/", {"name": "Class", "is_public": True})["id"],
        account("cy"),
        account("di"),
    )
    alice.post(f"clubs/{club}/members/", {"player": "bob", "number": 7, "email": "bob@example.org"})
    terms = {"deals": "duplicate", "sittings": 6, "ranking": "adjusted", "entries_close_at": in_hours(1)}
    path = arena(alice, start=False, club=club, think_ms=40, directors_read_submissions=True, **terms)
    enter(bob, path, "original")
    enter(cy, path, "copy", zipped({"bot/main.py": STARTER.replace("\n", "\r\n")}), "bot.zip")
    enter(di, path, "slips", FAILS_IN_ROUND_THREE)
    enter(di, path, "chancy", CHANCY)
    forecast = alice.get(f"{path}forecast/")
    assert (forecast["matches"], forecast["rounds_each"]) == (12, 18)
    assert 0 < forecast["seconds"] < forecast["most_seconds"]
    let_hours_pass(2)
    upload(bob, "bots/original/versions/", CHANCY)
    alice.post(f"{path}start/")
    work()
    assert set(Seat.objects.filter(pin__isnull=False).values_list("move_ms", flat=True)) == {40}

    archive = download(alice, path)
    marks = sheet(archive.read("standings.csv"), "player")["original"]
    digest = hashlib.sha256(STARTER.encode()).hexdigest()
    assert [marks[name] for name in ("owner", "number", "version_hash", "email")] == [
        "bob",
        "7",
        digest,
        "bob@example.org",
    ]
    assert float(marks["interval_low"]) <= float(marks["score"]) <= float(marks["interval_high"])
    assert alice.http.get(f"/api/v1/{path}standings/?format=csv").content == archive.read("standings.csv")
    assert b"bob@" not in bob.http.get(f"/api/v1/{path}standings/?format=csv").content
    copies = {bot: row["identical_to"] for bot, row in sheet(archive.read("submissions.csv"), "bot").items()}
    assert copies == {"original": "copy", "copy": "original", "slips": "", "chancy": ""}
    assert archive.read("submissions/bob/original-v1.py").decode() == STARTER
    assert "sample slip" in sheet(archive.read("faults.csv"), "bot")["slips"]["traceback"]
    assert rows(alice, path)["slips"]["penalties"] < 0

    def may_read(caller, number):
        return caller.http.get(f"/api/v1/bots/original/versions/{number}/file/").status_code

    assert [may_read(alice, 1), may_read(alice, 2), may_read(cy, 1)] == [200, 403, 403]
    assert alice.list("bots/slips/faults/") == di.list("bots/slips/faults/") != []

    same = rerun(archive, tmp_path)
    assert (same.returncode, same.stderr) == (0, ""), same.stdout
    assert "played 12 matches again, at 40 ms" in same.stdout
    contest = json.loads(archive.read("contest.json"))
    contest["matches"] = contest["matches"][:1]
    contest["matches"][0]["totals"][0] += 1
    doctored = rerun(archive, tmp_path, **{"contest.json": json.dumps(contest)})
    assert (doctored.returncode, "Sitting 1, table 1: recorded" in doctored.stdout) == (1, True)
    swapped = rerun(archive, tmp_path, **{"submissions/bob/original-v1.py": CHANCY})
    assert (swapped.returncode, "is not the file that played" in swapped.stderr) == (2, True)


@pytest.mark.parametrize("deals", ["fresh", "duplicate"])
def test_cancelling_before_the_start_does_not_open_later_versions(alice, bob, deals):
    path = arena(alice, start=False, sittings=3, deals=deals, directors_read_submissions=True)
    enter(bob, path, "original")
    alice.post(f"{path}cancel/")
    upload(bob, "bots/original/versions/", CHANCY)
    assert alice.http.get("/api/v1/bots/original/versions/2/file/").status_code == 403
    assert [name for name in download(alice, path).namelist() if name.endswith(".py")] == [
        "submissions/bob/original-v1.py"
    ]
    assert entry_of(alice, path, "original")["version"] == 1


@pytest.mark.sqlite_only
def test_a_rerun_of_fresh_deals_allows_for_luck_benched_bots_withdrawals_and_remote_ones(
    alice, bob, work, mock_bots, tmp_path
):
    terms = {"ranking": "adjusted", "tie_breaks": ["head_to_head"], "directors_read_submissions": True}
    path = arena(alice, "house-random", start=False, sittings=3, **terms)
    for handle in ("stays", "benched", "leaves"):
        enter(account(f"{handle}-owner"), path, handle)
    bob.post("bots/", {"name": "hook", "url": mock_bots.url()})
    bob.post(f"{path}entries/", {"player": "hook"})
    Bot.objects.filter(player__handle="benched").update(suspension="It forfeited elsewhere.")
    alice.post(f"{path}start/")
    alice.delete(f"{path}entries/{entry_of(alice, path, 'leaves')['id']}/")
    work()
    assert rows(alice, path)["stays"]["luck_measured"] == 3
    done = rerun(download(alice, path), tmp_path)
    assert (done.returncode, "3 more are taken as recorded" in done.stdout) == (0, True), (
        done.stdout + done.stderr
    )


def test_code_stays_its_owners_unless_the_contest_said_otherwise(alice, bob, work):
    path = arena(alice, start=False, sittings=1)
    enter(bob, path, "slips", FAILS_IN_ROUND_THREE)
    alice.post(f"{path}start/")
    work()
    assert error_of(alice.get(f"{path}submissions/", expect=403))["code"] == "submissions_private"
    for private in ("versions/1/file/", "faults/", "calls/"):
        alice.get(f"bots/slips/{private}", expect=403)
    alice.patch(path, {"directors_read_submissions": True}, expect=409)
