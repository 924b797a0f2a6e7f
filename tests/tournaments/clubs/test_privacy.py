"""A club is private until it chooses otherwise, and even then strangers see only seating and results."""

import html
import re

import pytest
from django.core.management import call_command
from django.test import Client as Browser

from games.accounts.services import keys
from tests.support.api import HOUSE, Client, account
from tests.support.arenas import arena, id_of
from tests.support.contests import in_hours
from tests.support.crawling import crawl, every_address
from tests.support.night import Night, refusal

NUMBERS = {"Ada": 98761, "Ben": 98762, "Cy": 98763, "Di": 98764, "Eve": 98765, "Fay": 98766}
DOWNLOADS = ("standings/", "results/", "all-time/", "members/", "roster/")


def browser_of(client):
    browser = Browser()
    browser.force_login(client.player.user)
    return browser


def found(director, **choices):
    return director.post("clubs/", {"name": "Trumps", **choices})["id"]


def addresses_of(*value_sets):
    addresses = {address for values in value_sets for address in every_address(values)}
    files = [each for each in addresses if each.startswith("/api/") and each.endswith(DOWNLOADS)]
    queries = ("format=csv", "format=xlsx", "format=csv&columns=brief")
    return sorted(addresses | {f"{each}?{query}" for each in files for query in queries})


def sightings(replies, markers):
    assert [key for key, (status, _) in replies.items() if status >= 500] == []
    return sorted(
        (marker, *key)
        for key, (_, text) in replies.items()
        for marker in markers
        if re.search(rf"(?<![\w.]){marker}(?!\d)", text)
    )


def plant_markers(director, club, work):
    """Fill a club's private fields. Returns the markers, and the addresses of every route to the club."""
    members, secrets = f"clubs/{club}/members/", []

    def secret(text):
        secrets.append(str(text))
        return text

    director.patch(f"clubs/{club}/", {"notice": secret("MarkVenue")})
    for name, number in NUMBERS.items():
        director.post(
            members, {"name": name, "number": secret(number), "email": secret(f"{name}@example.org")}
        )
    director.post(members, {"name": "Ada", "number": secret(98767)})  # Namesakes are shown with numbers.
    director.post(members, {"player": "alice", "number": secret(98768)})
    absent = director.post(members, {"name": secret("MarkAbsent")})
    season = director.post("seasons/", {"name": "Winter", "club": club})["id"]
    terms = {"club": club, "season": season, "rules": {"rounds": 3}}

    past = Night(director, **terms, notice=secret("MarkPastNotice"), starts_at=in_hours(-1))
    entries = [past.post("entries/", {"number": number})["id"] for number in NUMBERS.values()]
    past.post("sittings/", {"tables": [entries[:3], entries[3:]]})
    table, other = past.post("sittings/1/publish/")["tables"]
    table = past.report(table, totals=[3, -1, -2])
    table = past.report(table, totals=[4, -2, -2], reason=secret("MarkCorrection"))
    past.post("sittings/1/swap/", {"entries": entries[2:4], "reason": secret("MarkSwap")})
    past.post(f"tables/{other['id']}/abandon/", {"remedy": "void", "reason": secret("MarkAbandoned")})
    past.post("penalties/", {"entry": entries[1], "points": -1, "reason": secret("MarkPenalty")})
    wrong = past.post("penalties/", {"entry": entries[1], "points": -1, "reason": secret("MarkWrong")})
    past.post(f"penalties/{wrong['id']}/cancel/", {"reason": secret("MarkStruck")})
    past.post("close/")

    future = Night(director, **terms, notice=secret("MarkNextNotice"), starts_at=in_hours(48))
    coming = future.post("entries/", {"name": secret("MarkComing"), "new": True})
    for number in list(NUMBERS.values())[:2]:
        future.post("entries/", {"number": number})
    future.post("sittings/")
    off = Night(director, **terms, starts_at=in_hours(72))
    off.post("cancel/", {"reason": secret("MarkCalledOff")})

    closed = Night(director, **terms, name=secret("MarkClosedNight"), visibility="members")
    for name in ("MarkOne", "MarkTwo", "MarkThree"):
        insider = closed.post("entries/", {"name": secret(name), "new": True})
    closed_table = closed.report(closed.seat()["tables"][0], totals=[14, -7, -7])
    closed.post("close/")

    bot = director.post("bots/", {"name": "poll"})
    bots = arena(director, "poll", HOUSE[0], start=False, club=club)
    work()
    director.patch(f"seasons/{season}/", {"finished": True})

    shared = {"clubs": club, "seasons": season, "members": NUMBERS["Ben"], "bots": "poll"}
    views = [
        (past.id, table, entries[0], table["players"][0]["player_id"]),
        (past.id, other, entries[1], absent["player_id"]),
        (future.id, table, coming["id"], coming["player_id"]),
        (closed.id, closed_table, insider["id"], insider["player_id"]),
        (off.id, table, 1, director.player.pk),
        (id_of(bots), table, 1, bot["player_id"]),
    ]
    value_sets = [
        shared
        | {"tournaments": event, "tables": at["id"], "entries": entry, "players": player}
        | dict.fromkeys(("matches", "paper-matches"), at["matches"][0]["match"] or table["id"])
        for event, at, entry, player in views
    ]
    return secrets, addresses_of(*value_sets)


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize("is_public", [False, True])
def test_no_route_shows_a_stranger_a_clubs_private_fields(alice, bob, work, is_public):
    club = found(alice, is_public=is_public)
    markers, addresses = plant_markers(alice, club, work)
    bob.post(f"clubs/{found(bob, name='Rivals')}/members/", {"player": "bob"})
    if is_public:  # Anyone may put themselves on the waiting list, so that must show them nothing more.
        bob.post(f"tournaments/{bob.list('tournaments/?status=open&kind=paper')[0]['id']}/entries/")
    outside = crawl({"stranger": (Client(), Browser()), "rival": (bob, browser_of(bob))}, addresses)
    results = ["Trumps", "Winter", "Ada", "Fay"]
    assert sightings(outside, markers) == []
    assert {each[0] for each in sightings(outside, results)} == (set(results) if is_public else set())
    inside = crawl({"director": (alice, browser_of(alice))}, addresses)
    assert {each[0] for each in sightings(inside, markers)} == set(markers)


def test_one_switch_opens_and_closes_a_clubs_events_but_for_those_kept_private(alice, stranger):
    club = found(alice)
    season = alice.post("seasons/", {"name": "Winter", "club": club})["id"]
    schedule = alice.post("schedules/", {"name": "Practice", "cron": "0 * * * *", "club": club})["id"]
    night = Night(alice, 3, club=None, season=season)
    table = night.report(night.seat()["tables"][0], rounds=[{"tricks_won": [8, 5, 3]}], ended_early=True)
    following = [f"clubs/{club}/", f"seasons/{season}/", f"schedules/{schedule}/", night.path]
    following += [f"matches/{table['matches'][0]['match']}/", f"tournaments/{night.post('copy/')['id']}/"]
    kept, pinned = Night(alice, club=club, visibility="members"), Night(alice, club=club)
    alice.patch(pinned.path, {"visibility": "members"})
    private = [kept.path, pinned.path, f"tournaments/{kept.post('copy/')['id']}/"]

    def seen():
        return [path for path in following + private if stranger.send("GET", path, None)[0] == 200]

    assert (seen(), stranger.list("clubs/")) == ([], [])
    for is_public in (True, False, True):
        alice.patch(f"clubs/{club}/", {"is_public": is_public})
        assert seen() == (following if is_public else [])
    alice.patch(kept.path, {"visibility": None})
    stranger.get(kept.path)


def test_an_event_with_no_club_or_one_made_public_is_open_to_all(alice, stranger):
    stranger.get(Night(alice, club=None).path)
    stranger.get(Night(alice, club=found(alice), visibility="public").path)


def test_the_switch_opens_no_arena_that_started_for_members(alice):
    club = found(alice)
    started, waiting = (arena(alice, "house-random", club=club, start=start) for start in (True, False))
    alice.patch(f"clubs/{club}/", {"is_public": True})
    assert [alice.get(path)["visibility"] for path in (started, waiting)] == ["members", "public"]


def test_the_switch_closes_and_opens_an_arena_that_was_played_in_public(alice, stranger, work):
    club = found(alice, is_public=True)
    played = arena(alice, "house-random", HOUSE[0], club=club, sittings=1)
    work()
    match = alice.list(f"matches/?tournament={id_of(played)}")[0]["id"]
    for is_public, status in ((False, 404), (True, 200)):
        alice.patch(f"clubs/{club}/", {"is_public": is_public})
        assert {stranger.send("GET", path, None)[0] for path in (played, f"matches/{match}/")} == {status}


def test_the_form_for_a_practice_schedule_keeps_it_to_a_public_clubs_members(alice):
    page = browser_of(alice).get(f"/schedules/new/?club={found(alice, is_public=True)}").text
    assert '<option value="members" selected>' in page


def test_a_notice_reaches_strangers_once_it_is_marked_and_an_admitted_visitor_before(alice, bob, stranger):
    night = Night(alice, 3, notice="The back room")
    club = f"clubs/{night.club}/"
    alice.patch(club, {"notice": "The hall"})
    entry = bob.post(f"{night.path}entries/")["id"]
    assert (bob.get(night.path)["notice"], len(bob.list(f"{night.path}entries/"))) == ("", 1)
    night.post("entries/check-in/", {"entries": [entry]})
    assert (bob.get(night.path)["notice"], len(bob.list(f"{night.path}entries/"))) == ("The back room", 4)
    for path in (club, night.path):
        assert stranger.get(path)["notice"] == ""
        notice = alice.patch(path, {"notice_is_public": True})["notice"]
        assert stranger.get(path)["notice"] == notice != ""


def test_a_penalty_is_read_by_directors_and_that_player_and_its_points_by_all(alice, stranger):
    night = Night(alice, 3)
    night.report(night.seat()["tables"][0], totals=[1, 0, -1])
    entry = night.entry
    night.post(
        "penalties/revoke/", {"offender": entry["Ada"], "harmed": entry["Ben"], "reason": "Hid a club"}
    )
    readers = {"director": alice, "stranger": stranger} | {name: night.member(name) for name in entry}
    for route in ("penalties/", "results/"):
        told = {name for name, each in readers.items() if "Hid a club" in str(each.list(night.path + route))}
        assert told == {"director", "Ada"}
    assert stranger.list(f"{night.path}penalties/") == []
    points = [[row["penalty"] for row in each.list(f"{night.path}results/")] for each in (alice, stranger)]
    assert points[0] == points[1]


def test_a_members_calendar_address_works_signed_out_until_they_leave(alice, bob, settings):
    night = Night(alice, club=found(alice), starts_at=in_hours(48), notice="The hall")
    number = alice.post(f"clubs/{night.club}/members/", {"player": "bob"})["number"]
    page = browser_of(bob).get(f"/clubs/{night.club}/").text
    address = html.unescape(re.search(r'/clubs/\d+/nights\.ics[^"<]*', page)[0])
    keys.adopt(keys.from_secret_key())  # As a restore does, on a machine with another secret key.
    settings.SECRET_KEY = "another machine's"
    assert "The hall" in Browser().get(address).text
    forged = address.replace(f"key={bob.player.pk}.", f"key={alice.player.pk}.")
    assert [Browser().get(each).status_code for each in (forged, address.partition("?")[0])] == [404, 404]
    alice.delete(f"clubs/{night.club}/members/{number}/")
    assert Browser().get(address).status_code == 404


@pytest.mark.parametrize("query", ["", "?hide_name=true"])
def test_only_a_director_lets_a_removed_member_back_but_a_leaver_may_return(alice, bob, query):
    club = f"clubs/{found(alice)}/"
    link = {"link": alice.post(f"{club}joining-links/")["url"]}
    alice.delete(f"{club}members/{bob.post('joins/', link)['number']}/{query}")
    assert refusal(bob.post("joins/", link, expect=403)) == "removed"
    assert "You were removed" in browser_of(bob).get(link["link"]).text
    number = alice.post(f"{club}members/", {"player": "bob"})["number"]
    bob.delete(f"{club}members/{number}/")
    bob.post("joins/", link, expect=201)


@pytest.mark.parametrize("asker", ["director", "leaver"])
@pytest.mark.parametrize("route", ["former-members/{id}/", "members/{number}/?hide_name=true"])
def test_a_name_comes_off_the_results_after_its_bearer_has_left(alice, bob, asker, route):
    season = alice.post("seasons/", {"name": "Winter", "club": (club_id := found(alice))})["id"]
    night, club = Night(alice, 2, club=club_id, season=season), f"clubs/{club_id}/"
    number = alice.post(f"{club}members/", {"player": "bob"})["number"]
    night.post("entries/", {"player": "bob"})
    night.report(night.seat("bob Ada Ben")["tables"][0], totals=[3, -1, -2])
    night.post("close/")
    alice.patch(f"seasons/{season}/", {"finished": True})
    bob.delete(f"{club}members/{number}/")
    assert "Take my name off" in browser_of(bob).get("/clubs/").text
    address = club + route.format(**alice.list(f"{club}former-members/")[0])
    account("cy").delete(address, expect=404)
    (alice if asker == "director" else bob).delete(address)
    assert night.standings() == {"Former member": 3, "Ada": -1, "Ben": -2}
    routes = [f"seasons/{season}/standings/", f"{club}champions/", f"{club}former-members/"]
    assert [each for each in routes if "bob" in str(alice.get(each))] == []
    assert alice.list(routes[1])[0]["champions"][0]["name"] == "Former member"


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_no_route_shows_a_banned_accounts_handle(alice, work, mock_bots):
    rude, night = account("RudeWord"), Night(alice, 2)
    alice.post(f"clubs/{night.club}/members/", {"player": "RudeWord"})
    night.post("entries/", {"player": "RudeWord"})
    table = night.report(night.seat()["tables"][0], totals=[3, -1, -2])
    rude.post("bots/", {"name": "RudeWord-bot", "url": mock_bots.url()})
    bots = arena(alice, start=False, sittings=1, club=night.club, entries_close_at=in_hours(1))
    rude.post(f"{bots}entries/", {"player": "rudeword-bot"})
    work()
    alice.post(f"{bots}start/")
    work()
    match = alice.list(f"matches/?tournament={id_of(bots)}")[0]["id"]
    values = {"clubs": night.club, "tables": table["id"], "matches": match, "players": rude.player.pk}
    addresses = addresses_of(*(values | {"tournaments": each} for each in (night.id, id_of(bots))))
    callers, handles = {"director": (alice, browser_of(alice))}, ["RudeWord", "rudeword"]
    assert sightings(crawl(callers, addresses), handles)
    call_command("ban", "rudeword")
    assert sightings(crawl(callers, addresses), handles) == []


def test_a_banned_handle_is_held_until_the_ban_is_lifted(alice, bob):
    call_command("ban", "bob")
    assert refusal(alice.post("bots/", {"name": "bob"}, expect=400)) == "handle_taken"
    call_command("ban", "bob", lift=True)
    assert bob.get("me/")["handle"] == "bob"
