"""Follows every link of a site whose every name is markup, as each kind of visitor."""

import re
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.test import Client
from django.urls import get_resolver, resolve
from django.utils import timezone

from games.accounts.services.accounts import create_guest
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.night import Night

MARKUP = "<x-ray a='\"'>"
NOT_PAGES = ("/api/", "/admin/", "/static/")
REACHED_BY_FORM = {"account-deleted", "sign-out", "guest", "private-link", "replay", "local-replay"}
HANDED_OUT = {
    "answer",
    "challenge",
    "confirm-address",
    "unsubscribe",
    "join",
    "shared-pad",
    "reset-password",
    "club-calendar",
    "tournaments-embed",
    "seasons-embed",
}
NONSENSE = ["0", "9" * 30, "%C2%B2%ED%A0%80"]
PARAMETERS = (
    "page show player tournament round move invitation scale by mine club season sitting table match after"
)


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.elements = []
        if response.get("Content-Type") != "image/png":
            self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def values(self, *names):
        return [found[name] for _, found in self.elements for name in names if found.get(name)]


def crawl(browser):
    """One response for each route and set of parameters that links lead to, and for each event and match."""
    queue, seen = ["/"], set()
    for address in queue:
        parts = urlsplit(address)
        kind = (parts.path, frozenset(re.findall(r"(\w+)=", parts.query)))
        if kind in seen or parts.path.startswith(NOT_PAGES):
            continue
        seen.add(kind)
        response = browser.get(address, follow=True)
        yield address, response
        queue += [urldefrag(urljoin(address, link)).url for link in Page(response).values("href")]


@pytest.fixture
def world(alice, work, mock_bots):
    alice.patch("me/", {"name": MARKUP})
    alice.post("tokens/", {"name": MARKUP})
    bot = {"name": "ada", "description": MARKUP, "label": MARKUP, "url": mock_bots.url("garbles")}
    alice.post("bots/", bot)
    alice.patch("bots/ada/", {"name": MARKUP})
    arena(alice, "ada", "house-random", "house-heuristic", name=MARKUP, sittings=1)
    arena(alice, start=False)
    alice.post("schedules/", {"name": MARKUP, "cron": "0 3 * * *"})
    alice.post("matches/", {"seats": ["alice", *HOUSE]})
    alice.post("matches/", {"seats": ["alice", None, None]})
    alice.post("paper-matches/", {"seats": [{"name": MARKUP}] * 3, "visibility": "public"})

    club = alice.post("clubs/", {"name": MARKUP, "is_public": True})["id"]
    season = alice.post("seasons/", {"name": MARKUP, "club": club})["id"]
    night = Night(alice, 6, name=MARKUP, club=club, season=season, players_report=True, tie_breaks=["wins"])
    marked = night.post("entries/", {"name": MARKUP})["id"]
    small, _ = sorted(night.seat(spare="larger-tables")["tables"], key=lambda table: len(table["players"]))
    night.report(small, rounds=[{"tricks_won": [8, 5, 3]}], ended_early=True, reason=MARKUP)
    night.post("penalties/", {"entry": marked, "points": -1, "reason": MARKUP})
    night.post("sittings/")
    Night(alice, 2, club=club, kind="online", visibility="members").post("entries/", {"player": "alice"})
    online = Night(alice, 2, club=club, kind="online")
    online.post("entries/", {"player": "alice"})
    online.seat()
    work()
    return night


def browser_of(player):
    browser = Client()
    browser.force_login(player.user)
    return browser


def page_names(patterns):
    for pattern in patterns:
        yield from page_names(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.name]


def check_is_sound(address, response):
    assert response.status_code == 200, address
    page = Page(response)
    for tag, attributes in page.elements:
        assert tag not in ("x-ray", "style"), address
        assert not any(name == "style" or name.startswith("on") for name in attributes), address
        assert tag != "script" or "src" in attributes or attributes["type"] == "application/json", address
    for link in page.values("src", "href"):
        assert not urlsplit(link).netloc, address
        assert not link.startswith("/static/") or finders.find(link.removeprefix("/static/")), link
    ids = page.values("id")
    assert len(ids) == len(set(ids)), address
    for method, route in (call.split() for call in page.values("data-api")):
        view = resolve("/api/v1/" + re.sub(r"\{\w+\}", "1", urlsplit(route).path)).func
        assert method.lower() in getattr(view, "actions", dir(view.cls)), (address, method, route)


@pytest.mark.slow
@pytest.mark.both_databases
def test_the_director_reaches_every_page_and_no_parameter_breaks_one(world, alice):
    browser, reached = browser_of(alice.player), {}
    for address, response in crawl(browser):
        check_is_sound(address, response)
        reached[response.resolver_match.url_name] = urlsplit(address).path
    pages = set(page_names(get_resolver("sgtmajor.site.page_urls").url_patterns))
    for_others = {"sign-in", "sign-up", "forgotten-password", "play"}
    not_linked = {"bot-calls": "/bots/ada/calls/", "daily-day": f"/daily/{timezone.localdate()}/"}
    for address in not_linked.values():
        check_is_sound(address, browser.get(address))
    reached |= not_linked
    assert pages - set(reached) - REACHED_BY_FORM - HANDED_OUT - for_others == {"service-worker"}

    for path in reached.values():
        for value in NONSENSE:
            query = "&".join(f"{name}={value}" for name in PARAMETERS.split())
            assert browser.get(f"{path}?{query}", follow=True).status_code in (200, 400), (path, value)


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_other_visitors_meet_no_broken_page_and_no_secret(world, alice, mock_bots, rf):
    member = Client()
    member.get(f"/link/{world.member('Ada').token}/")
    invitations = [
        seat["invitation"] for match in alice.list("matches/?status=waiting") for seat in match["seats"]
    ]
    secrets = [str(mock_bots.url()).rpartition("/")[0], "in draft", *filter(None, invitations)]
    for browser in (Client(), member, browser_of(create_guest(rf.get("/")))):
        for address, response in crawl(browser):
            if response.status_code != 403 or "needs a person" not in response.text:
                check_is_sound(address, response)
            assert not any(secret.encode() in response.content for secret in secrets), address


def test_a_members_only_player_has_no_public_page(alice, bob):
    night = Night(alice, 1, visibility="members")
    address = f"/players/{night.list('entries/')[0]['player_id']}/"
    assert "Ada" in browser_of(alice.player).get(address).text
    assert [each.get(address).status_code for each in (Client(), browser_of(bob.player))] == [404, 404]


def test_an_unknown_address_gets_the_sites_own_page(client, db):
    response = client.get("/no/such/page/")
    assert response.status_code == 404
    assert "Go to the home page" in response.text
