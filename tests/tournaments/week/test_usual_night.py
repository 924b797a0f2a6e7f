"""Founding a club, its usual night, and the nights that are made from it."""

import pytest

from tests.support.night import Night, refusal
from tests.support.weekly_club import WeeklyClub, browser_of
from tournaments.week.tasks import sweep


def starts(club):
    return [night["starts_at"] for night in club.planned()]


def test_founding_gives_a_member_a_season_and_a_night_that_fits_an_evening(club, alice):
    assert alice.list(f"{club.path}members/")[0]["player"] == "alice"
    [season], [night] = alice.list("seasons/"), club.planned()
    assert (night["name"], night["starts_at"]) == ("Thursday 6 March 2031", "2031-03-07T00:30:00Z")
    assert (night["season"], night["venue"]) == (season["id"], "The Crown")
    assert alice.get(f"{club.path}usual-night/")["minutes"] == 120


def test_a_refused_usual_night_founds_nothing(alice):
    alice.post("clubs/", {"name": "Trumps", "usual_night": {"next_on": "2001-01-01"}}, 400)
    assert alice.list("clubs/") == []


def test_tonight_is_one_night_on_the_usual_terms(clock, alice):
    club = WeeklyClub(alice, rules={"preset": "penalty"}, sittings=3, players_report=True)
    made = alice.post(f"{club.path}tonight/", expect=201)
    assert alice.post(f"{club.path}tonight/", expect=200) == made
    night = alice.get(f"tournaments/{made['id']}/")
    assert (night["name"], night["rules"]["preset"]) == ("Monday 3 March 2031", "penalty")
    assert (night["sittings"], night["players_report"]) == (3, True)
    assert night["season"] == alice.list("seasons/")[0]["id"]


def test_tonight_opens_the_planned_night_on_its_day(club, clock, alice):
    clock.set("2031-03-06T18:00-05:00")
    assert alice.post(f"{club.path}tonight/", expect=200)["id"] == club.night().id


def test_a_club_with_no_usual_night_plays_as_it_last_did(alice):
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    season = alice.post("seasons/", {"name": "Winter", "club": club})["id"]
    Night(alice, club=club, season=season, rules={"preset": "penalty", "exchange": "free"}, sittings=3)
    form = browser_of(alice).get(f"/tournaments/new/?club={club}", follow=True).text
    assert ('value="penalty" selected' in form, 'value="free" selected' in form) == (True, True)
    assert "3 hours" in form
    assert "deadline" not in form
    night = alice.get(f"tournaments/{alice.post(f'clubs/{club}/tonight/')['id']}/")
    assert (night["rules"]["preset"], night["season"]) == ("penalty", season)


def test_the_next_night_is_planned_once_at_the_same_local_time(club, clock, work):
    clock.set("2031-03-06T20:00-05:00")
    work()
    sweep()
    assert starts(club) == ["2031-03-13T23:30:00Z"]


@pytest.mark.parametrize(("every", "day"), [("fortnight", "20 March"), ("month", "3 April")])
def test_a_deleted_night_stays_deleted(clock, alice, every, day):
    club = WeeklyClub(alice, every=every)
    alice.delete(club.night().path)
    sweep()
    assert [night["name"] for night in club.planned()] == [f"Thursday {day} 2031"]


def test_holidays_are_not_filled_and_an_idle_club_gets_no_nights(club, clock, work):
    club.night().post("repeat/", {"every": "week", "until": "2031-03-20", "skip": ["13 Mar"]})
    clock.set("2031-03-08T10:00Z")
    work()
    assert starts(club) == ["2031-03-20T23:30:00Z"]
    clock.set("2031-09-01T10:00Z")
    work()
    assert starts(club) == []


def test_a_change_reaches_planned_nights_unless_told_not_to(club, alice):
    club.night().post("repeat/", {"every": "week", "until": "2031-03-13"})
    alice.post(f"{club.path}nights/", {"date": "2031-03-15", "name": "Cup", "season": None})
    alice.patch(
        f"{club.path}usual-night/", {"day": "wednesday", "time": "19:00", "rules": {"preset": "penalty"}}
    )
    alice.patch(f"{club.path}usual-night/", {"venue": "The Bell", "later_nights": False})
    assert [(each["name"], each["rules"]["preset"], bool(each["season"])) for each in club.planned()] == [
        ("Wednesday 5 March 2031", "penalty", True),
        ("Wednesday 12 March 2031", "penalty", True),
        ("Cup", "standard", False),
    ]
    assert starts(club)[:2] == ["2031-03-06T00:00:00Z", "2031-03-12T23:00:00Z"]
    assert {each["venue"] for each in club.planned()} == {"The Crown"}


def test_a_nights_change_can_reach_later_nights_and_the_usual_one(club, alice):
    second, _ = club.night().post("repeat/", {"every": "week", "until": "2031-03-20"})["nights"]
    change = {"venue": "The Bell", "starts_at": "2031-03-13T20:00-04:00", "rules": {"rounds": 6}}
    alice.patch(f"tournaments/{second['id']}/", change | {"later_nights": True})
    assert [(each["venue"], each["rules"]["rounds"], bool(each["season"])) for each in club.planned()] == [
        ("The Crown", 9, True),
        ("The Bell", 6, True),
        ("The Bell", 6, True),
    ]
    assert starts(club)[2] == "2031-03-21T00:00:00Z"
    usual = alice.get(f"{club.path}usual-night/")
    assert (usual["venue"], usual["time"]) == ("The Bell", "20:00:00")


def test_rules_that_the_season_cannot_add_up_change_nothing(club, alice):
    refused = alice.patch(
        f"{club.path}usual-night/", {"rules": {"preset": "penalty"}, "later_nights": False}, 400
    )
    assert refusal(refused) == "scores_not_comparable"
    assert alice.get(f"{club.path}usual-night/")["rules"]["preset"] == "standard"


def test_nights_go_to_the_new_season_once_the_usual_one_is_over(club, alice):
    alice.patch(f"seasons/{club.planned()[0]['season']}/", {"finished": True})
    new = alice.post("seasons/", {"name": "Spring", "club": club.id})["id"]
    assert alice.get(f"tournaments/{alice.post(f'{club.path}tonight/')['id']}/")["season"] == new
