"""A page's queries are few, and do not grow with what it lists."""

import pytest
from django.db import connection
from django.test import Client as Browser
from django.test.utils import CaptureQueriesContext

from tests.support import api
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.night import Night

pytestmark = pytest.mark.sqlite_only

BUDGETS = {
    "": 26,
    "ladder/": 12,
    "matches/": 8,
    "tournaments/": 10,
    "bots/": 7,
    "clubs/": 9,
    "bots/house-random/": 35,
    "players/{player}/": 20,
    "clubs/{club}/": 40,
    "seasons/{season}/": 33,
    "{arena}": 28,
    "{night}": 45,
    "{night}projector/": 45,
    "{night}desk/": 33,
    "{night}sittings/1/sheets/": 19,
}
"""For a signed-in director, whose pages have the most on them."""


def queries_by_page(director, work, *, size):
    club = director.post("clubs/", {"name": f"Club of {size}"})["id"]
    season = director.post("seasons/", {"name": "Season", "club": club})["id"]
    for _ in range(size):
        night = Night(director, 3 * size, club=club, season=season, rules={"rounds": 3})
        for table in night.seat()["tables"]:
            night.report(table, totals=[2, -3, 1])
        director.post("matches/", {"seats": ["root", *HOUSE]})
    played = arena(director, "house-random", sittings=size)
    work()
    places = {
        "player": director.player.pk,
        "club": club,
        "season": season,
        "arena": played,
        "night": night.path,
    }
    browser, counts = Browser(), {}
    browser.force_login(director.player.user)
    for page in BUDGETS:
        with CaptureQueriesContext(connection) as queries:
            assert browser.get("/" + page.format(**places)).status_code == 200
        counts[page] = len(queries)
    return counts


@pytest.mark.slow
def test_each_page_keeps_to_its_budget_however_much_it_shows(work, settings):
    settings.MEASURE_LUCK = False
    director = api.account("root", admin=True)
    small, large = (queries_by_page(director, work, size=size) for size in (2, 4))
    assert {page: count for page, count in large.items() if count > small[page]} == {}
    assert {page: count for page, count in large.items() if count > BUDGETS[page]} == {}
