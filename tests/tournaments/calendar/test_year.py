"""A club's year: planning it, its page, its members, and telling people."""

import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from django.test import Client as Browser
from django.utils import timezone
from icalendar import Calendar

from tests.support import api
from tests.support.night import Night, refusal
from tournaments.calendar.dates import Every, repeats

LONDON = ZoneInfo("Europe/London")
YEAR = timezone.now().year + 2


def browser_of(client):
    browser = Browser()
    browser.force_login(client.player.user)
    return browser


def play(night, table="Ada Ben Cy", totals=(3, -1, -2)):
    night.report(night.seat(table)["tables"][0], totals=list(totals))
    night.post("close/")


@pytest.fixture
def league(alice):
    """A season whose one finished night Ada won."""
    club = alice.post("clubs/", {"name": "Sample club", "is_public": True})["id"]
    season = alice.post("seasons/", {"name": "Winter", "club": club})["id"]
    night = Night(alice, 3, club=club, season=season, rules={"rounds": 3})
    night.season = season
    play(night)
    return night


@pytest.mark.parametrize(
    ("first", "every", "days"),
    [
        ("2031-01-14", Every.MONTH, ["02-11", "03-11", "04-08"]),
        ("2031-01-31", Every.MONTH, ["02-28", "03-28", "04-25"]),
        ("2031-01-31", Every.MONTH_BY_DATE, ["02-28", "03-31", "04-30"]),
        ("2031-03-18", Every.FORTNIGHT, ["04-01", "04-15", "04-29"]),
    ],
)
def test_dates_repeat_at_the_same_time_on_the_clock(first, every, days):
    start = datetime.fromisoformat(f"{first}T19:30").replace(tzinfo=LONDON)
    found = repeats(start, every, date(2031, 4, 30), LONDON, [])
    assert [f"{each:%m-%d %H:%M}" for each in found] == [f"{day} 19:30" for day in days]


def test_a_year_of_weekly_nights_skips_holidays_follows_summer_time_and_is_planned_once(alice):
    night = Night(alice, 3, starts_at=f"{YEAR}-01-07T19:30Z", sittings=4, rules={"rounds": 3}, notice="Cake")
    plan = {
        "every": "week",
        "until": f"{YEAR}-12-31",
        "skip": [f"{YEAR}-01-14", f"{YEAR}-12-15 to {YEAR}-12-31"],
    }
    made = night.post("repeat/", plan | {"time_zone": "Europe/London"})["nights"]
    starts = [datetime.fromisoformat(each["starts_at"]) for each in made]
    assert (len(made), made[0]["name"]) == (47, f"Night, 21 Jan {YEAR}")
    assert {f"{each:%H:%M}" for each in starts} == {"19:30", "18:30"}
    assert {f"{each.astimezone(LONDON):%H:%M}" for each in starts} == {"19:30"}
    assert night.post("repeat/", plan)["nights"] == []
    last = alice.get(f"tournaments/{made[-1]['id']}/")
    assert (last["sittings"], last["rules"]["rounds"], last["entrants"], last["notice"]) == (4, 3, 0, "")
    soonest = alice.get("tournaments/?order=soonest&limit=2")["results"]
    assert [each["id"] for each in soonest] == [night.id, made[0]["id"]]
    alice.post("tournaments/", {"name": "Still room", "kind": "arena"})


def test_a_plan_is_previewed_date_by_date_and_its_labels_can_be_skipped(alice):
    night = Night(alice, starts_at=f"{YEAR}-01-07T23:30Z")
    night.post("copy/", {"starts_at": f"{YEAR}-01-28T23:30Z"})
    plan = {"every": "week", "until": f"{YEAR}-02-05", "skip": ["15 Jan"], "time_zone": "Europe/Warsaw"}
    dates = night.post("repeat/", plan | {"dry_run": True}, 200)["dates"]
    assert [(each["label"][4:-5], each["left_out"]) for each in dates] == [
        ("15 Jan", "holiday"),
        ("22 Jan", None),
        ("29 Jan", "planned"),
        ("5 Feb", None),
    ]
    assert (len(alice.list("tournaments/")), alice.get(f"clubs/{night.club}/")["time_zone"]) == (2, "")
    plan["skip"].append(dates[1]["label"])
    assert [each["name"] for each in night.post("repeat/", plan, 201)["nights"]] == [f"Night, 5 Feb {YEAR}"]


@pytest.mark.parametrize(
    ("change", "attr"),
    [
        ({"skip": ["Christmas"]}, "skip"),
        ({"skip": [f"{YEAR}-02-30"]}, "skip"),
        ({"time_zone": "Hall"}, "time_zone"),
        ({"until": f"{YEAR + 3}-01-01"}, "until"),
        ({"until": f"{YEAR}-01-08"}, "until"),
    ],
)
def test_a_bad_plan_is_named_and_makes_nothing(alice, change, attr):
    night = Night(alice, starts_at=f"{YEAR}-01-07T19:30Z")
    refused = night.post("repeat/", {"every": "week", "until": f"{YEAR}-03-01"} | change, 400)
    assert refused["errors"][0]["attr"].startswith(attr)
    assert len(alice.list("tournaments/")) == 1


def test_a_night_is_copied_and_deleted_until_it_begins(alice, league):
    assert refusal(alice.delete(league.path, expect=409)) == "already_started"
    path = f"tournaments/{league.post('copy/')['id']}/"
    assert alice.get(path)["season"] == league.season
    for number in (1, 2, 3):
        alice.post(path + "entries/", {"number": number})
    alice.post(path + "sittings/")
    alice.delete(path)
    assert [each["id"] for each in alice.list("tournaments/")] == [league.id]


def test_the_clubs_page_leads_with_its_news_and_can_be_the_home_page(alice, league):
    alice.patch(f"clubs/{league.club}/", {"notice": "At the <hall>, Fridays", "notice_is_public": True})
    for day in (20, 10):
        copied = league.post("copy/", {"starts_at": f"{YEAR}-01-{day}T19:30Z"})["id"]
    alice.patch(f"tournaments/{copied}/", {"notice": "Bring a pencil", "notice_is_public": True})
    api.account("root", admin=True).put(f"clubs/{league.club}/home/", {})
    page = Browser().get("/").text
    sections = dict(re.findall(r'<section id="([\w-]+)"(.*?)</section>', page, re.S))
    assert "At the &lt;hall&gt;, Fridays" in page
    assert "10 Jan" in sections["next-night"]
    assert "Bring a pencil" in sections["next-night"]
    assert "<b>Ada</b>, with +3" in sections["last-winner"]
    assert "1. Ada" in sections["leaders"]
    assert page.index('data-api="POST daily/"') < page.index('id="next-night"')
    assert "Deal me in" in Browser().get("/play/").text


def test_the_all_time_table_needs_attendance_and_a_season_a_close_for_its_champion(alice, stranger, league):
    club = f"clubs/{league.club}/"
    play(Night(alice, 4, club=league.club, rules={"rounds": 3}), "Di Ben Ada")
    play(Night(alice, 3, club=league.club, rules={"rounds": 3}, visibility="members"), "Cy Ben Ada")
    rows = stranger.list(club + "all-time/?minimum_attendance=2")
    assert [(row["rank"], row["name"], row["nights"], row["average"]) for row in rows] == [
        (1, "Ada", 2, 1),
        (1, "Ben", 2, 1),
        (3, "Cy", 2, 0.5),  # One was a bye.
        (None, "Di", 1, 2),
    ]
    assert [row["name"] for row in alice.list(club + "all-time/") if row["rank"]] == ["Ben", "Cy", "Ada"]
    assert stranger.list(club + "champions/") == []
    alice.patch(f"seasons/{league.season}/", {"finished": True})
    assert [each["champions"][0]["name"] for each in stranger.list(club + "champions/")] == ["Ada"]


def test_a_leavers_name_comes_off_the_results_and_the_figures_stay(alice, stranger, league):
    routes = [league.path + view for view in ("standings/", "tables/", "entries/")]
    routes += [f"seasons/{league.season}/standings/", "matches/"]
    alice.delete(f"clubs/{league.club}/members/1/?hide_name=true")
    for _ in range(2):
        assert [route for route in routes if "Ada" in str(stranger.get(route))] == []
        assert league.standings() == {"Former member": 3, "Ben": -1, "Cy": -2}
        assert [row["total"] for row in stranger.list(routes[3])] == [3, -1, -2]
        call_command("rebuild")


def test_members_are_downloaded_and_get_slips_whose_replacement_asks_first(alice, league):
    members, slips = f"/api/v1/clubs/{league.club}/members/?format=csv", f"/clubs/{league.club}/slips/"
    assert alice.http.get(members).content.decode("utf-8-sig").split() == [
        "number,name,email,reference",
        "1,Ada,,",
        "2,Ben,,",
        "3,Cy,,",
    ]
    ben, director = league.member("Ben"), browser_of(alice)
    assert ben.http.get(members).status_code == 403
    secrets = re.findall(r"/link/([\w-]+)/", director.post(slips).text)
    assert [api.Client(secret).get("me/")["name"] for secret in secrets] == ["Ada", "Cy"]
    assert "Go on?" in director.post(slips, {"replace": "yes"}).text
    ben.get("me/")
    assert director.post(slips, {"replace": "yes", "sure": "yes"}).text.count("/link/") == 3
    ben.get("me/", expect=401)


def test_results_are_told_as_text_in_a_preview_and_in_a_short_file(alice, league):
    page = Browser().get(f"/{league.path}").text
    assert f"Night\n1. Ada +3\n2. Ben −1\n3. Cy −2\nhttp://testserver/{league.path}</textarea>" in page
    assert 'og:description" content="1. Ada +3 · 2. Ben −1 · 3. Cy −2"' in page
    short = alice.http.get(f"/api/v1/{league.path}standings/?format=csv&columns=brief").content.decode(
        "utf-8-sig"
    )
    assert short.splitlines()[:2] == [
        "Place,Name,Number,Nights,Sittings,Tables won,Points",
        "1,Ada,1,1,1,1,3",
    ]


def test_a_winner_is_numbered_though_their_namesake_never_came(alice, league):
    alice.post(f"clubs/{league.club}/members/", {"name": "Ada"})
    alice.patch(f"seasons/{league.season}/", {"finished": True})
    club = f"clubs/{league.club}/"
    pages = (club, f"{club}all-time/", f"{league.path}print/", f"seasons/{league.season}/")
    assert [page for page in pages if "Ada (1)" not in browser_of(alice).get(f"/{page}").text] == []


def test_only_the_embedded_standings_can_be_framed_and_only_as_a_stranger_sees_them(alice, league):
    director = browser_of(alice)
    framed = director.get(f"/seasons/{league.season}/embed/")
    assert "Ada" in framed.text
    assert "X-Frame-Options" not in framed
    assert framed["Content-Security-Policy"].endswith("frame-ancestors *")
    for path in ("/", f"/{league.path}", f"/{league.path}print/", f"/seasons/{league.season}/"):
        assert director.get(path)["Content-Security-Policy"].endswith("frame-ancestors 'none'")
    alice.patch(league.path, {"visibility": "members"})
    assert director.get(f"/{league.path}embed/").status_code == 404


def test_a_read_only_token_reads_members_standings_and_the_calendar_and_nothing_more(alice, league):
    night = Night(
        alice, club=league.club, starts_at=f"{YEAR}-01-07T19:30Z", visibility="members", notice="A; B\nC"
    )
    reader = api.Client(alice.post("tokens/", {"name": "Our site", "read_only": True})["token"])
    assert reader.get(night.path)["directing"] is False
    reader.get(night.path + "standings/")
    for route in (
        "tokens/",
        "turns/",
        f"clubs/{league.club}/members/",
        f"clubs/{league.club}/joining-links/",
    ):
        assert refusal(reader.get(route, expect=403)) == "read_only_token"
    reader.patch(night.path, {"name": "Changed"}, expect=403)
    reader.post("tokens/", {"name": "A stronger one"}, expect=403)
    assert [each["read_only"] for each in alice.list("tokens/")] == [True, False]

    feed = f"/clubs/{league.club}/nights.ics"
    assert Calendar.from_ical(Browser().get(feed).content).events == []
    assert Browser().get(feed, {"token": alice.token}).status_code == 404
    night.post("cancel/", {"reason": "Snow"})
    [event] = Calendar.from_ical(Browser().get(feed, {"token": reader.token}).content).events
    assert (event.start.isoformat(), event["status"]) == (f"{YEAR}-01-07T19:30:00+00:00", "CANCELLED")
    assert event["description"].startswith("Snow\n\nA; B\nC")
