"""A page built from shared parts is the page that its viewer would get with no cache at all."""

import re

import pytest
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.test import Client as Browser
from django.test import TestCase
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from games.web import revisions
from sgtmajor.server import caching
from sgtmajor.site.services.banning import ban
from tests.support import api
from tests.support.arenas import arena
from tests.support.night import Night

pytestmark = [pytest.mark.django_db, pytest.mark.sqlite_only]


@pytest.fixture
def cached(monkeypatch):
    """Turn caching on, which the test settings do not. Call it to fetch a page with no caching."""
    uncached, store = revisions._store, LocMemCache("revisions", {})
    store.clear()
    monkeypatch.setattr(revisions, "_store", lambda: store)
    monkeypatch.setattr(revisions, "LIFE_SECONDS", 3600)

    def fetch_afresh(browser, path):
        with monkeypatch.context() as patch:
            patch.setattr(revisions, "_store", uncached)
            return browser.get(path).text

    return fetch_afresh


def browser_of(client):
    browser = Browser()
    browser.force_login(client.player.user)
    return browser


def check_writes(writes, browsers, paths, fetch_afresh):
    """Each write must change a page, and each viewer must then get what they would with no cache."""

    def pages(get):
        return {(who, path): get(browser, f"/{path}") for who, browser in browsers.items() for path in paths}

    before = pages(lambda browser, path: browser.get(path).text)
    for name, write in writes.items():
        with TestCase.captureOnCommitCallbacks(execute=True):
            write()
        after = pages(lambda browser, path: browser.get(path).text)
        assert after == pages(fetch_afresh), name
        assert after != before, name
        before = after


@pytest.mark.slow
def test_a_nights_and_a_seasons_pages_follow_each_write_and_each_viewers_rights(cached):
    director, member, applicant = (api.account(handle) for handle in ("director", "member", "applicant"))
    leaver = api.account("leaver", password="a long sample password")
    night = Night(director, 4, rules={"rounds": 3}, entry="anyone")
    members = f"clubs/{night.club}/members/"
    other_member = api.account("other-member")
    director.post(members, {"player": "other-member"})
    for handle in ("member", "leaver"):
        director.post(members, {"player": handle})
        night.post("entries/", {"player": handle})
    season = director.post("seasons/", {"name": "Winter", "club": night.club})["id"]
    first, second = night.seat("Ada Ben Cy", "Di member leaver")["tables"]
    other = Night(director, 3, club=night.club, season=season, rules={"rounds": 3})
    other.report(other.seat()["tables"][0], totals=[5, -1, -4])
    penalty = {"entry": night.entry["Ada"], "points": -2, "reason": "Late"}
    writes = {
        "score": lambda: night.report(first, totals=[7, -3, -4]),
        "unseated entrant": lambda: night.post("entries/", {"name": "Latecomer", "new": True}),
        "waiting entrant": lambda: applicant.post(f"{night.path}entries/"),
        "night joins season": lambda: director.patch(night.path, {"season": season}),
        "score in season": lambda: night.report(second, totals=[1, 2, -3]),
        "penalty": lambda: night.post("penalties/", penalty),
        "notice": lambda: director.patch(night.path, {"notice": "Tea at nine"}),
        "rename": lambda: director.patch(f"{members}1/", {"name": "Adele"}),
        "private night": lambda: director.patch(other.path, {"visibility": "members"}),
        "deleted account": lambda: leaver.delete("me/", {"password": "a long sample password"}),
        "ban": lambda: ban(member.player),
        "made private": lambda: director.patch(night.path, {"visibility": "members"}),
    }
    # Those with the most rights go first, so that their parts are there to be leaked.
    browsers = {each.player.handle: browser_of(each) for each in (director, member, other_member, applicant)}
    browsers["outsider"] = browser_of(api.account("outsider"))
    check_writes(writes, browsers | {"stranger": Browser()}, [night.path, f"seasons/{season}/"], cached)


@pytest.mark.slow
def test_an_arenas_page_follows_the_workers_and_hides_results_until_they_are_published(
    cached, work, settings
):
    settings.MEASURE_LUCK = False
    director = api.account("director")
    path = arena(director, "house-random", results_hidden=True)
    writes = {"play": work, "publish": lambda: director.post(f"{path}publish/")}
    check_writes(writes, {"director": browser_of(director), "stranger": Browser()}, [path], cached)


def test_members_share_the_standings_and_seating_but_see_their_own_places(cached):
    director, players = api.account("director"), [api.account(handle) for handle in ("one", "two")]
    night = Night(director, 4, rules={"rounds": 3})
    for each in players:
        director.post(f"clubs/{night.club}/members/", {"player": each.player.handle})
        night.post("entries/", {"player": each.player.handle})
    night.report(night.seat("Ada Ben one", "Cy Di two")["tables"][0], totals=[7, -3, -4])
    for table, each in enumerate(players, start=1):
        browser = browser_of(each)
        with CaptureQueriesContext(connection) as queries:
            page = browser.get(f"/{night.path}").text
        assert page.count('class="own"') == page.count(f'data-player="{each.player.pk}" class="own"') == 1
        assert f"<b>table {table}</b>" in page
        for stored in ("tournaments_tally", "tournaments_report"):
            assert any(stored in query["sql"] for query in queries) == (table == 1)


def test_a_page_is_fetched_whole_only_when_more_than_its_shared_parts_has_changed(cached):
    director, member = api.account("director"), api.account("member")
    night = Night(director, 5, rules={"rounds": 3})
    director.post(f"clubs/{night.club}/members/", {"player": "member"})
    night.post("entries/", {"player": "member"})
    other, own = night.seat("Ada Ben Cy", "Di Eve member")["tables"]
    browser = browser_of(member)

    def facts(query=""):
        page = browser.get(f"/{night.path}{query}").text
        return set(re.search('data-(?:rests-on|facts)="([^"]+)"', page)[1].split())

    def outlasts(write):
        rests_on = facts()
        with TestCase.captureOnCommitCallbacks(execute=True):
            write()
        return rests_on <= facts("?shared=")

    assert outlasts(lambda: night.report(other, totals=[7, -3, -4]))
    assert not outlasts(lambda: night.report(own, totals=[7, -3, -4]))
    assert outlasts(
        lambda: night.post("penalties/", {"entry": night.entry["Ada"], "points": -2, "reason": "Late"})
    )
    assert not outlasts(lambda: director.patch(night.path, {"notice": "Tea at nine"}))
    assert not outlasts(lambda: director.patch(f"clubs/{night.club}/", {"name": "Aces"}))
    assert not outlasts(night.seat)
    assert not outlasts(lambda: night.post("entries/", {"name": "Latecomer", "new": True}))
    assert not outlasts(browser.logout)


def test_each_cached_page_exists():
    assert set(get_resolver().reverse_dict) >= caching.TOURNAMENT_PAGES | caching.LIST_PAGES
