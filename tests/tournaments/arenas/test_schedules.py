from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from bots.workshop.models.bot import Bot
from tests.support.api import error_of
from tests.support.arenas import QUICK
from tournaments.arenas import tasks
from tournaments.arenas.slots import next_slot
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


def schedule(director, **terms):
    made = director.post("schedules/", {"name": "Hourly", "cron": "0 * * * *", **QUICK, **terms}, expect=201)
    return f"schedules/{made['id']}/"


def fall_due(ago=timedelta(0)):
    Schedule.objects.update(next_slot=timezone.now() - ago)


@pytest.mark.parametrize("day", [datetime(2027, 3, 28, tzinfo=UTC), datetime(2027, 10, 31, tzinfo=UTC)])
@pytest.mark.parametrize("late", [0, 40, 70])
def test_a_time_that_the_clocks_skip_or_repeat_falls_due_once(day, late):
    slot = next_slot("30 1 * * *", "Europe/London", after=day - timedelta(hours=12))
    following = next_slot("30 1 * * *", "Europe/London", after=slot + timedelta(minutes=late))
    assert (slot.date(), following.date()) == (day.date(), day.date() + timedelta(days=1))


def test_slots_follow_the_time_zone():
    after = datetime(2027, 7, 1, tzinfo=UTC)
    assert next_slot("30 19 * * fri", "America/Toronto", after=after) == datetime(
        2027, 7, 2, 23, 30, tzinfo=UTC
    )


@pytest.mark.parametrize(
    "terms",
    [
        *(
            {"cron": cron}
            for cron in ("hourly", "* * * * * *", "61 * * * *", "0 0 31 2 *", "² * * * *", "*/0 * * * *")
        ),
        *({"time_zone": zone} for zone in ("Mars/Olympus", "../UTC", "Europe")),
        {"sittings": 201},
    ],
)
def test_bad_schedules_are_refused_by_name(alice, terms):
    refusal = alice.post("schedules/", {"name": "Hourly", "cron": "0 * * * *", **terms}, expect=400)
    assert [error_of(refusal)["attr"]] == list(terms)


def test_after_downtime_it_fires_once_and_feeds_the_season(alice, bob, mock_bots, work):
    season = alice.post("seasons/", {"name": "Spring"})["id"]
    path = schedule(alice, season=season, sittings=1)
    bob.post("bots/", {"name": "ada", "url": mock_bots.url()})
    bob.post(f"{path}entries/", {"player": "ada"}, expect=201)
    bob.post(f"{path}entries/", {"player": "ada"}, expect=200)
    fall_due(ago=timedelta(days=3))
    work(times=2)
    [tournament] = bob.list(f"tournaments/?schedule={alice.get(path)['id']}")
    assert tournament["status"] == "finished"
    assert Schedule.objects.get().next_slot > timezone.now()
    assert {row["player"]: row["matches"] for row in bob.list(f"seasons/{season}/standings/")}["ada"] == 1

    Schedule.objects.update(next_slot=Tournament.objects.get().slot)
    work()
    alice.delete(path)
    assert [each["schedule"] for each in bob.list("tournaments/")] == [None]


def test_a_slot_is_skipped_without_entrants_or_while_the_last_is_unfinished(alice):
    path = schedule(alice)
    alice.post("bots/", {"name": "ada"})
    alice.post(f"{path}entries/", {"player": "ada"})

    def fire():
        fall_due()
        tasks.fire(Schedule.objects.get().pk)
        return Tournament.objects.count()

    Bot.objects.filter(player__handle="ada").update(suspension="It is down.")
    assert fire() == 0
    Bot.objects.update(suspension="")
    assert (fire(), fire()) == (1, 1)


def test_directors_change_it_and_owners_come_and_go(alice, bob):
    path = schedule(alice)
    alice.post("bots/", {"name": "ada"})
    alice.post(f"{path}entries/", {"player": "ada"})
    bob.patch(path, {"active": False}, expect=403)
    bob.delete(path, expect=403)
    bob.delete(f"{path}entries/ada/", expect=403)
    alice.delete(f"{path}entries/ada/")
    assert [player["handle"] for player in bob.list(f"{path}entries/")] == ["house-heuristic"]
    assert alice.patch(path, {"active": False})["next_slot"] is None
    assert alice.patch(path, {"cron": "7 * * * *"})["next_slot"] is None
    assert datetime.fromisoformat(alice.patch(path, {"active": True})["next_slot"]).minute == 7


@pytest.mark.parametrize(
    ("cron", "days"),
    [
        ("0 0 * * sat-sun", ["Sat 3 Jul", "Sun 4 Jul", "Sat 10 Jul"]),
        ("0 0 * * wed,SUN-sun,6-0", ["Sat 3 Jul", "Sun 4 Jul", "Wed 7 Jul"]),
        ("0 0 1 dec-feb *", ["Wed 1 Dec", "Sat 1 Jan", "Tue 1 Feb"]),
    ],
)
def test_a_range_may_run_round_the_week_or_the_year(cron, days):
    slot = datetime(2027, 7, 1, tzinfo=UTC)
    for day in days:
        slot = next_slot(cron, "UTC", after=slot)
        assert f"{slot:%a} {slot.day} {slot:%b}" == day


def test_it_says_that_it_skips_slots_and_why_and_dates_its_arenas(alice):
    path = schedule(alice, time_zone="Asia/Tokyo", name="N" * 100)

    def fire():
        Schedule.objects.update(next_slot=datetime(2020, 3, 1, 10, 30, tzinfo=UTC))
        tasks.fire(Schedule.objects.get().pk)
        shown = alice.get(path)
        return shown["slots_skipped"], shown["skipping"]

    assert fire() == (1, "No bot that can play is entered, apart from house-heuristic.")
    alice.post(f"{path}entries/", {"player": "house-random"})
    assert alice.get(path)["skipping"] is None
    assert fire() == (0, "Its last arena has not finished.")
    [started] = alice.list("tournaments/")
    assert (len(started["name"]), started["name"].lstrip("N")) == (100, ", 1 Mar 2020 19:30")
    alice.post(f"tournaments/{started['id']}/pause/")
    assert fire() == (1, "Its last arena is paused. A director can resume or cancel it.")
