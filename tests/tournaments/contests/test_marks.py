"""What a student does after the deadline, and an upgrade of the server, change nothing that was handed in."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from bots.sandbox import runner
from bots.workshop.models.bot import Pin
from sgtmajor.site.services.banning import ban
from sgtmajor.site.services.closing import close_account
from tests.sgtmajor.site.test_closing import everything_stored
from tests.support.arenas import arena
from tests.support.contests import in_hours, let_hours_pass
from tests.support.uploading import python_bot
from tests.tournaments.contests.test_submissions import download, enter, sheet
from tournaments.clubs.models.club import Member
from tournaments.clubs.services import members
from tournaments.events.models.entry import Entry

pytestmark = pytest.mark.usefixtures("python_runner")

HANDED_IN = ["ada", "Sample Student", "7", "bob@example.org", "S0071"]


@pytest.fixture
def final(alice, bob, work):
    """The path of a contest whose deadline has passed, with bob's bot in it."""
    club = alice.post("clubs/", {"name": "Class"})["id"]
    Member.objects.create(
        club_id=club, player=bob.player, number=7, email="bob@example.org", reference="S0071", claimed=True
    )
    bob.patch("me/", {"name": "Sample Student"})
    terms = {"entries_close_at": in_hours(1), "directors_read_submissions": True, "sittings": 1}
    path = arena(alice, "house-random", start=False, club=club, **terms)
    enter(bob, path, "ada")
    let_hours_pass(2)
    work()
    return path


def marks(director, path):
    everyone = sheet(director.http.get(f"/api/v1/{path}standings/?format=csv").content, "player_id")
    [row] = [row for row in everyone.values() if row["kind"] == "bot"]
    return row


def who(row):
    return [row[name] for name in ("name", "owner_name", "number", "email", "reference")]


def outcome(row):
    return [row[name] for name in ("rank", "score", "unranked_because")]


def leave(student):
    members.remove_member(Member.objects.get(player=student.player), by=student.player)


def play(director, path, work):
    director.post(f"{path}start/")
    work()


@pytest.mark.parametrize("before_the_start", [True, False])
def test_renaming_leaving_and_joining_again_change_no_marks(alice, bob, work, final, before_the_start):
    club = Member.objects.get(player=bob.player).club
    if not before_the_start:
        play(alice, final, work)
    bob.patch("me/", {"name": "Someone Else"})
    bob.patch("bots/ada/", {"name": "Renamed"})
    leave(bob)
    if before_the_start:
        play(alice, final, work)
    assert who(marks(alice, final)) == HANDED_IN
    Member.objects.create(club=club, player=bob.player, number=99, email="other@example.org", claimed=True)
    assert who(sheet(download(alice, final).read("standings.csv"), "player")["ada"]) == HANDED_IN
    assert who(marks(bob, final))[:2] == ["Renamed", "Someone Else"]


def test_a_directors_correction_reaches_the_marks_and_outlasts_leaving(alice, bob, final):
    members.change_member(Member.objects.get(player=bob.player), {"number": 8}, by=alice.player)
    assert marks(alice, final)["number"] == "8"
    leave(bob)
    assert marks(alice, final)["number"] == "8"


@pytest.mark.parametrize("leaves_first", [True, False])
def test_deleting_erases_the_name_address_and_code_and_keeps_the_number_and_score(
    alice, bob, work, final, leaves_first
):
    play(alice, final, work)
    before = marks(alice, final)
    if leaves_first:
        leave(bob)
    close_account(bob.player)
    after = marks(alice, final)
    assert who(after) == ["Deleted bot", "Deleted player", "7", "", ""]
    assert (after["score"], after["place"]) == (before["score"], before["place"])
    assert not [name for name in download(alice, final).namelist() if name.endswith(".py")]
    stored = everything_stored()
    assert ("Sample Student" in stored, "bob@example.org" in stored) == (False, False)


def test_deleting_before_the_start_gives_no_score_and_says_why(alice, bob, work, final):
    close_account(bob.player)
    play(alice, final, work)
    assert outcome(marks(alice, final)) == ["", "", "account_deleted"]
    assert who(marks(alice, final)) == ["Deleted bot", "Deleted player", "7", "", ""]


@pytest.mark.parametrize(("decision", "rules"), [("play", {}), ("bid", {"targets": "bid"})])
def test_an_only_upload_that_fails_its_check_has_no_score_and_the_true_reason(
    alice, bob, client, work, decision, rules
):
    path = arena(
        alice,
        "house-random",
        start=False,
        entries_close_at=in_hours(1),
        sittings=1,
        rules={"rounds": 3} | rules,
    )
    enter(bob, path, "ada", python_bot(f"assert observation['decision']['type'] != {decision!r}"))
    let_hours_pass(2)
    play(alice, path, work)
    assert outcome(marks(alice, path)) == ["", "", "failed_check"]
    page = client.get(f"/{path}").text
    assert ("failed its check" in page, "withdrew" in page) == (True, False)


def test_a_ban_masks_the_names_that_were_kept(alice, bob, final):
    ban(bob.player)
    assert who(marks(alice, final))[:2] == ["Banned bot", "Banned player"]


def test_entries_that_closed_under_release_0_2_keep_their_names_and_a_leavers_number(alice, bob, final):
    leave(bob)
    Entry.objects.update(bot_name="", owner_name="", owner_number=None, owner_email="", owner_reference="")
    import_module("tournaments.migrations.0014_keep_names_of_closed_entries").keep_names(apps, None)
    bob.patch("me/", {"name": "Someone Else"})
    assert who(marks(alice, final)) == [*HANDED_IN[:3], "", ""]


def test_the_zip_names_the_runner_that_played(alice, work, final, monkeypatch):
    def named():
        contest = json.loads(download(alice, final).read("contest.json"))
        return contest["runner"], contest["sgtmajor"]

    play(alice, final, work)
    played = named()
    assert played[0] == runner.version()
    monkeypatch.setattr(runner, "version", lambda: "a later runner")
    monkeypatch.setattr("importlib.metadata.version", lambda name: "9.9")
    assert named() == played
    Pin.objects.update(runner="", release="")
    migration = import_module("bots.migrations.0007_judge_stored_checks")
    migration.name_runner(apps, None)
    assert named() == (migration.RUNNER_OF_0_2, "0.2.0")
