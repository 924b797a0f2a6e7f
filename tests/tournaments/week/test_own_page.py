"""A member's own page, their data, and leaving."""

import pytest

from games.accounts.models import Player
from games.notifications.models import Destination
from tests.support.api import HOUSE
from tests.support.weekly_club import WeeklyClub, browser_of


def play(club, totals=(4, -1, -3)):
    night = club.night(club.director.post(f"{club.path}tonight/")["id"])
    night.post("replies/", {"coming": False})
    night.post("replies/check-in/", {"unanswered_too": True})
    [table] = night.seat("Ada Ben Cy")["tables"]
    night.report(table, totals=list(totals))
    return night


def test_it_gives_the_table_the_places_and_whom_they_beat(club):
    ben, night = club.member("Ben"), play(club)
    seat = ben.get("me/clubs/")[0]["next_night"]["seat"]
    assert (seat["table"], seat["opponents"]) == (1, ["Ada", "Cy"])
    night.post("close/")
    [own] = ben.get("me/clubs/")
    assert own["next_night"]["name"] == "Thursday 6 March 2031"
    assert [(each["place"], each["of"]) for each in (own["season"], *own["places"])] == [(2, 3), (2, 3)]
    assert [each["name"] for each in own["beaten"]] == ["Cy"]
    page = browser_of(ben).get("/me/").text
    assert ("2nd of 3" in page, "Are you coming?" in page, "desk" in page) == (True, True, False)


def test_a_nights_page_shows_a_member_their_table_and_no_tools(clock, alice):
    club = WeeklyClub(alice, is_public=True)
    night = play(club)
    night.seat("Ada Ben Cy")
    tools = ["Projector", "CSV", "XLSX", "snippet"]
    directors, members = (browser_of(who).get(f"/{night.path}").text for who in (alice, club.member("Ada")))
    assert [tool for tool in tools if tool in directors] == tools
    assert [tool for tool in (*tools, "Score pad") if tool in members] == []
    assert ("<b>table 1</b>" in members, "A sitting is one game" in members) == (True, True)


def test_a_private_link_opens_on_its_club_and_can_make_a_table(club):
    ada = club.member("Ada")
    browser = browser_of(ada)
    home = browser.get("/").text
    assert home.index("Trumps") < home.index("Are you coming?") < home.index("Deal me in")
    assert 'data-api="POST matches/"' in browser.get("/matches/new/").text
    match = ada.post("matches/", {"seats": ["@me", *HOUSE]}, 201)
    assert (match["status"], match["seats"][0]["player"]["name"]) == ("playing", "Ada")


def test_their_data_is_theirs_alone(club):
    ben, night = club.member("Ben"), play(club)
    club.director.patch(f"{club.path}members/3/", {"email": "ben@example.org"})
    night.post("penalties/", {"entry": night.entry["Ada"], "points": -1, "reason": "Shouting"})
    for name, kind, address in (
        ("Ben", "email", "ben@example.net"),
        ("Ben", "webhook", "https://example.net/secret"),
        ("Ada", "email", "Ada@example.net"),
    ):
        Destination.objects.create(player=Player.objects.get(name=name), kind=kind, address=address)
    data = ben.get("me/data/")
    assert [each["address"] for each in data["notification_addresses"]] == ["ben@example.net"]
    assert data["memberships"][0]["email"] == "ben@example.org"
    assert [(each["night"], each["points"]) for each in data["results"]] == [("Monday 3 March 2031", -1)]
    assert [word for word in ("Ada", "Shouting", ben.token) if word in str(data)] == []


@pytest.mark.parametrize(("query", "shown"), [("", "Ben"), ("?hide_name=true", "Former member")])
def test_a_member_with_only_a_link_leaves_with_or_without_their_name(club, query, shown):
    ben, night = club.member("Ben"), play(club)
    ben.delete(f"{club.path}members/2/{query}", expect=403)
    ben.delete(f"{club.path}members/3/{query}")
    ben.get("me/", 401)
    assert night.standings()[shown] == -1
    assert Player.objects.filter(name="Ben").exists() == (shown == "Ben")
