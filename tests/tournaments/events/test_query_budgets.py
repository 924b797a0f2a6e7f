"""The pages of a night, a season and a club make few queries, however many people play."""

import pytest
from django.core.cache import caches
from django.db import connection
from django.test import Client as Browser
from django.test.utils import CaptureQueriesContext

from tests.support.night import Night

pytestmark = pytest.mark.sqlite_only

MOST_FOR_A_NIGHT = 19


def count_queries(director, member, *, tables):
    """Return the number of queries for each visitor and page, with nothing cached."""
    club = director.post("clubs/", {"name": f"Club of {tables}", "is_public": True})["id"]
    director.post(f"clubs/{club}/members/", {"player": member.player.handle})
    season = director.post("seasons/", {"name": "Winter", "club": club})["id"]
    night = Night(director, 3 * tables, club=club, season=season, rules={"rounds": 3})
    for table in night.seat()["tables"]:
        night.report(table, totals=[2, -3, 1])
    pages = {"night": night.path, "season": f"seasons/{season}/", "club": f"clubs/{club}/"}
    counts = {}
    for visitor, client in {"stranger": None, "member": member, "director": director}.items():
        browser = Browser()
        if client:
            browser.force_login(client.player.user)
            browser.get("/clubs/")  # The first visit also writes to the session.
        for page, path in pages.items():
            for cache in caches.all():
                cache.clear()
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(f"/{path}").status_code == 200
            counts[visitor, page] = len(queries)
    return counts


@pytest.mark.slow
def test_queries_do_not_grow_with_the_field_and_a_night_takes_few(alice, bob):
    small, large = (count_queries(alice, bob, tables=tables) for tables in (1, 4))
    assert large == small
    assert max(count for (_, page), count in large.items() if page == "night") <= MOST_FOR_A_NIGHT
