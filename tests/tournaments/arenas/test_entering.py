"""Who may enter a contest, until when, and with which version."""

import pytest
from django.utils import timezone

from bots.workshop.models.bot import Bot, Pin
from bots.workshop.models.log import Check
from tests.support.api import account, error_of
from tests.support.arenas import QUICK, arena, matches_of, rows
from tests.support.contests import entry_of, in_hours, let_hours_pass
from tournaments.events.models.schedule import Schedule

ONE_MATCH = {"sittings": 1}


@pytest.fixture(autouse=True)
def no_luck(settings):
    settings.MEASURE_LUCK = False


@pytest.fixture(params=["arena", "schedule"])
def contest(request, alice):
    """Call it for the path of alice's arena or schedule."""

    def make(**terms):
        if request.param == "arena":
            return arena(alice, start=False, **terms)
        made = alice.post("schedules/", {"name": "Weekly", "cron": "0 3 * * 1", **QUICK, **terms})
        return f"schedules/{made['id']}/"

    return make


@pytest.fixture
def release(mock_bots):
    """Call it to give a webhook bot a version, and check that."""

    def release(owner, handle, behaviour="sound"):
        body = {"url": mock_bots.url(behaviour)}
        if Bot.objects.filter(player__handle=handle).exists():
            owner.post(f"bots/{handle}/versions/", body)
        else:
            owner.post("bots/", {"name": handle, **body})
        assert owner.post(f"bots/{handle}/checks/")["passed"] == (behaviour == "sound")

    return release


def enter(owner, path, handle, expect=201):
    reply = owner.post(f"{path}entries/", {"player": handle}, expect=expect)
    return reply if expect == 201 else error_of(reply)["code"]


def withdraw(caller, path, handle, expect):
    name = handle if path.startswith("schedules") else entry_of(caller, path, handle)["id"]
    caller.delete(f"{path}entries/{name}/", expect=expect)


def played_versions(handle):
    return set(Pin.objects.filter(seat__player__handle=handle).values_list("version__number", flat=True))


def test_entry_can_be_for_members_or_directors(alice, bob, contest):
    club = alice.post("clubs/", {"name": "Class", "is_public": True})["id"]
    for owner, handle in ((alice, "reference"), (bob, "first"), (bob, "second")):
        owner.post("bots/", {"name": handle})
    path = contest(club=club, entry="members")
    assert enter(bob, path, "first", 403) == "not_member"
    alice.post(f"clubs/{club}/members/", {"player": "bob"})
    enter(bob, path, "first")
    alice.patch(path, {"entry": "directors"})
    assert enter(bob, path, "second", 403) == "not_director"
    assert enter(alice, path, "second", 403) == "not_your_player"
    enter(alice, path, "reference")


def test_an_owner_enters_only_so_many_and_may_swap_them(alice, bob, contest):
    for handle in ("first", "second"):
        bob.post("bots/", {"name": handle})
    path = contest(entries_per_owner=1)
    enter(bob, path, "first")
    bob.post(f"{path}entries/", {"player": "first"}, expect=200)
    assert enter(bob, path, "second", 409) == "too_many_entries"
    withdraw(bob, path, "first", 204)
    enter(bob, path, "second")
    alice.patch(path, {"entries_per_owner": 2})
    enter(bob, path, "first")
    assert error_of(alice.patch(path, {"entries_per_owner": 1}, expect=409))["attr"] == "entries_per_owner"


@pytest.mark.slow
def test_the_deadline_freezes_the_latest_version_that_passed(alice, bob, contest, release, work):
    path = contest(entries_close_at=in_hours(1), **ONE_MATCH)
    release(bob, "hook")
    assert enter(bob, path, "hook")["version"] == 1
    release(bob, "hook")
    release(bob, "hook", "down")
    assert entry_of(bob, path, "hook")["version"] == 2
    let_hours_pass(2)
    release(bob, "hook")
    Bot.objects.update(suspension="A later version forfeited elsewhere.")
    assert entry_of(bob, path, "hook")["version"] == 2
    if path.startswith("schedules"):
        Schedule.objects.update(next_slot=timezone.now())
    else:
        alice.post(f"{path}start/")
    work()
    assert played_versions("hook") == {2}
    [played] = alice.list("tournaments/")
    assert rows(alice, f"tournaments/{played['id']}/")["hook"]["penalties"] == 0


def test_after_the_deadline_only_a_director_changes_the_field(alice, bob, contest, release):
    path = contest(entries_close_at=in_hours(1))
    release(bob, "hook")
    release(bob, "late")
    enter(bob, path, "hook")
    let_hours_pass(2)
    assert enter(bob, path, "late", 409) == "entries_closed"
    withdraw(bob, path, "hook", 403)
    assert error_of(bob.delete("bots/hook/", expect=403))["code"] == "entries_closed"
    enter(alice, path, "house-random")
    withdraw(alice, path, "hook", 204)
    bob.delete("bots/hook/", expect=204)


def test_more_time_is_for_one_entrant_and_known_only_to_them(alice, bob, contest, release, work):
    cy, path = account("cy"), contest(entries_close_at=in_hours(1))
    for owner, handle in ((bob, "hook"), (cy, "other")):
        release(owner, handle)
        enter(owner, path, handle)
    let_hours_pass(2)
    work()
    bob.post(f"{path}extensions/", {"player": "bob", "entries_close_at": in_hours(1)}, expect=403)
    granted = alice.post(f"{path}extensions/", {"player": "hook", "entries_close_at": in_hours(1)})
    assert [each.get(path)["extended_until"] is not None for each in (bob, cy)] == [True, False]
    assert alice.list(f"{path}extensions/") == [granted]
    release(bob, "hook")
    release(cy, "other")
    work()
    assert [entry_of(bob, path, handle)["version"] for handle in ("hook", "other")] == [2, 1]
    alice.delete(f"{path}extensions/bob/")
    assert entry_of(bob, path, "hook")["version"] == 1


def test_a_deadline_set_in_the_past_takes_back_nothing_and_lets_in_nothing(alice, bob, contest, release):
    path = contest(entries_close_at=in_hours(1))
    release(bob, "hook")
    enter(bob, path, "hook")
    for hours in (-5, -4):
        alice.patch(path, {"entries_close_at": in_hours(hours)})
        release(bob, "hook")
        assert entry_of(bob, path, "hook")["version"] == 1


def test_the_start_ends_an_extension(alice, bob, release, work):
    path = arena(alice, start=False, entries_close_at=in_hours(1), **ONE_MATCH)
    let_hours_pass(2)
    alice.post(f"{path}extensions/", {"player": "bob", "entries_close_at": in_hours(9)})
    release(bob, "hook")
    enter(bob, path, "hook")
    alice.post(f"{path}start/")
    release(bob, "hook")
    assert entry_of(bob, path, "hook")["version"] == 1
    alice.post(f"{path}extensions/", {"player": "bob", "entries_close_at": in_hours(9)}, expect=409)
    [match] = matches_of(bob, path)
    bob.post(f"matches/{match['id']}/leave/", {"player": "hook"}, expect=403)


def test_a_frozen_entry_outlasts_its_checks_until_the_deadline_moves(alice, bob, release, work):
    path = arena(alice, start=False, entries_close_at=in_hours(1))
    release(bob, "hook")
    enter(bob, path, "hook")
    let_hours_pass(2)
    work()
    Check.objects.all().delete()
    release(bob, "hook")
    assert entry_of(bob, path, "hook")["version"] == 1
    alice.patch(path, {"entries_close_at": in_hours(1)})
    assert entry_of(bob, path, "hook")["version"] == 2


def test_play_waits_for_the_check_of_a_version_that_came_in_time(alice, bob, release, mock_bots, work):
    path = arena(alice, start=False, entries_close_at=in_hours(1), **ONE_MATCH)
    release(bob, "hook")
    bob.post("bots/hook/versions/", {"url": mock_bots.url()})
    release(bob, "broken", "down")
    assert enter(bob, path, "hook")["awaits_check"]
    assert enter(bob, path, "broken")["version"] is None
    assert alice.post(f"{path}start/")["matches_planned"] == 0
    work()
    assert (played_versions("hook"), played_versions("broken")) == ({2}, set())
    standings = rows(alice, path)
    assert (len(standings), alice.get(path)["status"]) == (4, "finished")
    assert [standings["broken"][name] for name in ("withdrawn", "unranked_because")] == [
        False,
        "failed_check",
    ]


def test_reading_submissions_cannot_be_turned_on_behind_an_entrant(bob, alice, contest):
    path = contest()
    alice.patch(path, {"directors_read_submissions": True})
    bob.post("bots/", {"name": "poll"})
    enter(bob, path, "poll")
    alice.patch(path, {"directors_read_submissions": False})
    for director in (alice, account("root", admin=True)):
        refusal = director.patch(path, {"directors_read_submissions": True}, expect=409)
        assert error_of(refusal)["attr"] == "directors_read_submissions"


def test_thinking_time_is_within_the_cap_and_only_rises_once_another_owner_is_in(alice, bob, contest):
    path = contest()
    assert alice.get(path)["think_ms"] == 100
    assert error_of(alice.patch(path, {"think_ms": 1001}, expect=400))["attr"] == "think_ms"
    alice.patch(path, {"think_ms": 50})
    bob.post("bots/", {"name": "poll"})
    enter(bob, path, "poll")
    alice.patch(path, {"think_ms": 500})
    for lower in (499, None):
        assert error_of(alice.patch(path, {"think_ms": lower}, expect=409))["attr"] == "think_ms"


@pytest.mark.parametrize(
    ("terms", "attr"),
    [
        ({"entry": "members"}, "entry"),
        ({"deals": "duplicate", "sittings": 4}, "sittings"),
        ({"entries_close_at": "2001-01-01T00:00Z"}, "entries_close_at"),
        ({"kind": "paper", "results_hidden": True}, "results_hidden"),
        ({"kind": "online", "ranking": "adjusted"}, "ranking"),
    ],
)
def test_options_that_cannot_work_are_refused(alice, terms, attr):
    assert (
        error_of(alice.post("tournaments/", {"name": "A", "kind": "arena", **terms}, expect=400))["attr"]
        == attr
    )


def test_duplicate_deals_are_not_for_remote_bots(alice, bob, contest):
    bob.post("bots/", {"name": "poll"})
    path = contest(deals="duplicate", sittings=3)
    assert enter(bob, path, "poll", 400) == "uploads_only"
    alice.patch(path, {"deals": "fresh"})
    enter(bob, path, "poll")
    assert error_of(alice.patch(path, {"deals": "duplicate"}, expect=409))["code"] == "uploads_only"
