"""A night's date, in its name and in calendars."""

from datetime import date

import pytest
from django.test import Client as Browser
from icalendar import Calendar

from tests.support.night import Night, refusal
from tournaments.events.dated_names import name_of_copy


@pytest.mark.parametrize(
    ("name", "copied"),
    [
        ("Friday 1 January", "Saturday 9 January"),
        ("Cards, 1 Jan 2027", "Cards, 9 Jan 2027"),
        ("Fri, Jan 1st, 2027 at Jo's", "Sat, Jan 9, 2027 at Jo's"),
        ("Night 2027-01-01", "Night 2027-01-09"),
        ("3 Marches", "3 Marches, 9 Jan 2027"),
        ("January", "January, 9 Jan 2027"),
    ],
)
def test_a_name_holds_one_date(name, copied):
    assert name_of_copy(name, date(2027, 1, 9)) == copied


def test_a_copied_or_moved_night_has_its_own_date_though_the_club_has_no_zone(clock, alice):
    copy = Night(alice).post("copy/", {"starts_at": "2031-03-06T19:30-08:00"})
    assert copy["name"] == "Night, 6 Mar 2031"
    moved = alice.patch(f"tournaments/{copy['id']}/", {"starts_at": "2031-03-11T19:30-07:00"})
    assert moved["name"] == "Night, 11 Mar 2031"


def test_repeating_a_night_that_was_started_by_hand_asks_for_a_time(clock, alice):
    night = Night(alice, 3)
    night.seat()
    terms = {"every": "week", "until": "2031-03-11"}
    assert refusal(night.post("repeat/", terms, 400)) == "needs_time"
    [made] = night.post("repeat/", terms | {"time": "19:00"})["nights"]
    assert made["starts_at"] == "2031-03-10T19:00:00Z"


def calendar_of(club):
    return Calendar.from_ical(Browser().get(f"/clubs/{club}/nights.ics").content)


def test_calendars_learn_of_a_move_and_a_cancellation(clock, alice):
    night = Night(alice, starts_at="2031-03-06T19:30Z", venue="The Crown", notice_is_public=True)
    [before] = calendar_of(night.club).events
    clock.set("2031-03-04T10:00Z")
    alice.patch(
        night.path, {"starts_at": "2031-03-07T19:30Z", "name": "Bell\x07\x1b night", "notice": "A\x08B"}
    )
    [moved] = calendar_of(night.club).events
    night.post("cancel/")
    [cancelled] = calendar_of(night.club).events
    assert [each["sequence"] for each in (before, moved, cancelled)] == [0, 1, 2]
    assert moved["dtstamp"].dt == clock.now != before["dtstamp"].dt
    assert (moved["location"], moved["summary"], moved["description"][:3]) == (
        "The Crown",
        "Bell night",
        "A B",
    )


def test_a_club_with_no_nights_has_a_valid_calendar(alice):
    calendar = calendar_of(alice.post("clubs/", {"name": "Trumps", "is_public": True})["id"])
    assert (calendar["x-wr-calname"], len(calendar.subcomponents)) == ("Trumps", 1)
