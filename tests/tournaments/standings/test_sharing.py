"""Results as a club passes them on: pictures, finals, and long seasons."""

import re
from io import BytesIO

import pytest
from PIL import Image

from games.accounts.models import Player, User
from tests.support.night import Night, names_at, refusal
from tournaments.standings.pages.pictures import Line, Picture, draw_png

pytestmark = pytest.mark.sqlite_only  # Pages share the API's queries, whose tests run on both.


@pytest.fixture
def night(alice):
    club = alice.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
    season = alice.post("seasons/", {"name": "Winter", "club": club, "ranking": "points"})["id"]
    night = Night(alice, 4, club=club, season=season)
    night.season = season
    return night


def play(night):
    [table] = night.seat("Ada Ben Cy")["tables"]
    night.report(table, totals=[9, -1, -8])


def preview_of(page):
    found = re.search('og:image" content="http://[^/]+([^"]+)', page.text)
    return found and found[1]


def test_a_public_event_previews_its_picture_and_a_private_one_does_not(alice, client, night):
    assert not preview_of(client.get(f"/{night.path}"))
    play(night)
    paths = (night.path, f"seasons/{night.season}/")
    for path in paths:
        png = client.get(preview_of(client.get(f"/{path}"))).content
        assert Image.open(BytesIO(png)).size == (1200, 630)
        assert alice.http.get(f"/api/v1/{path}picture/").content == png
    alice.patch(f"clubs/{night.club}/", {"is_public": False})
    assert {client.get(f"/{path}picture/").status_code for path in paths} == {404}
    client.force_login(User.objects.get(player__handle="alice"))
    for path in paths:
        page = client.get(f"/{path}")
        assert "Share the picture" in page.text
        assert not preview_of(page)


def test_a_corrected_score_changes_the_picture_and_its_address(client, night):
    play(night)
    address = preview_of(client.get(f"/{night.path}"))
    before = client.get(address).content
    night.post("penalties/", {"entry": night.entry["Ada"], "points": -20, "reason": "Late"})
    assert preview_of(client.get(f"/{night.path}")) != address
    assert client.get(address).content != before


@pytest.mark.parametrize("name", ["Şükrü Işık", "Zoe\u0308", "Ольга", "Νίκος", "Nguyễn Thị", "W" * 80])
def test_names_in_latin_greek_and_cyrillic_are_drawn_within_the_margins(name):
    for podium in (True, False):
        picture = Picture.of(name, [Line(place, name, "−3") for place in (1, 2, 3)], "", podium=podium)
        assert picture.can_be_drawn
        image = Image.open(BytesIO(draw_png(picture)))
        assert [len(image.crop((left, 0, left + 50, 630)).getcolors()) for left in (0, 1150)] == [1, 1]


@pytest.mark.parametrize("name", ["प्रिया", "محمد", "王芳", "דוד", "Ada 🎉"])
def test_other_names_get_the_text_instead(client, night, name):
    play(night)
    Player.objects.filter(name="Ada").update(name=name)
    page = client.get(f"/{night.path}")
    assert f"1. {name} +9" in page.text
    assert "picture/" not in page.text
    assert refusal(night.get("picture/", 409)) == "cannot_draw"


def test_a_crowded_podium_becomes_a_table_of_the_first_twenty():
    picture = Picture.of("Night", [Line(1, "Ada", "0")] * 21, "", podium=True)
    assert (picture.is_podium, len(picture.lines), picture.note) == (False, 20, "The first 20 of 21. ")


def test_nobody_leads_before_a_score_is_in(alice, client, night):
    night.seat("Ada Ben Cy")
    for path in (night.path, f"seasons/{night.season}/"):
        assert not any(row["place"] for row in alice.list(f"{path}standings/"))
        assert "rank first" not in client.get(f"/{path}").text
    assert 'id="leaders"' not in client.get(f"/clubs/{night.club}/").text


def test_a_final_is_named_and_gives_a_champion_though_a_night_is_planned(alice, client, night):
    play(night)
    Night(alice, club=night.club, season=night.season)
    [final] = night.seat(decides="season")["tables"]
    night.report(final, totals=[2 if name == "Ben" else -1 for name in names_at(final)])
    night.post("close/")
    [title] = client.get(f"/clubs/{night.club}/all-time/").context["titles"]
    assert [each.name for each in title.champions] == ["Ben"]
    for path in (f"clubs/{night.club}/", f"seasons/{night.season}/embed/", night.path):
        assert "A final decided the first 3 places." in client.get(f"/{path}").text
    assert "who won the final" in client.get(f"/clubs/{night.club}/").text


def test_people_get_no_intervals(alice, client):
    night = Night(alice, 3)
    for points in range(5):
        [table] = night.seat("Ada Ben Cy")["tables"]
        night.report(table, totals=[points, 0, -points])
    assert night.standings("interval")["Ada"]
    assert "Per round" not in client.get(f"/{night.path}").text


def test_a_long_season_and_a_large_club_are_paged(alice, client, night, monkeypatch):
    monkeypatch.setattr("tournaments.standings.pages.standings._PLAYERS_ON_A_PAGE", 2)
    monkeypatch.setattr("tournaments.standings.pages.standings._NIGHTS_ON_A_PAGE", 2)
    monkeypatch.setattr("tournaments.clubs.pages.clubs.MEMBERS_ON_A_PAGE", 3)
    play(night)
    for _ in range(2):
        play(Night(alice, 3, club=night.club, season=night.season))
    client.force_login(User.objects.get(player__handle="alice"))

    def shown(query):
        page = client.get(f"/seasons/{night.season}/{query}").text
        links = re.findall(r">(\w+ (?:places|nights))</a>", page)
        return re.findall(r">Night (\d)<", page), page.count("<tr data-player"), links

    assert shown("") == (["3", "2"], 2, ["Lower places", "Earlier nights"])
    assert shown("?nights=2&players=2") == (["1"], 2, ["Higher places", "Later nights"])
    pages = [client.get(f"/clubs/{night.club}/?members={number}").text for number in (1, 2)]
    assert [page.count('class="member"') for page in pages] == [3, 1]
