"""The standings' part of a page, which viewers with the same rights share."""

import re

from django.template.loader import render_to_string

from games.accounts.models import Player
from tests.support.night import Night
from tournaments.events.queries.tournaments import get_tournament
from tournaments.standings.pages.standings import StandingsPanel


def played_night(director):
    night = Night(director, 3)
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[1, 9, -10])
    return night


def test_nothing_is_read_until_it_is_rendered(alice, client, django_assert_num_queries):
    night = played_night(alice)
    request, event = client.get(f"/{night.path}").wsgi_request, get_tournament(None, night.id)
    with django_assert_num_queries(0):
        panel = StandingsPanel(request, event)
    assert [row.player.name for row in panel.results] == ["Ben", "Ada", "Cy"]


def test_viewers_get_the_same_table_with_only_their_own_row_marked(alice, client):
    page = client.get(f"/{played_night(alice).path}")
    context = {name: page.context[name] for name in ("event", "standings", "request")}
    unmarked = render_to_string("standings/parts/standings.html", context | {"me": None})
    for player in Player.objects.filter(name__in=["Ada", "Ben"]):
        html = render_to_string("standings/parts/standings.html", context | {"me": player})
        assert re.findall(r'<tr data-player="(\d+)" class="own">', html) == [str(player.pk)]
        assert html.replace(' class="own"', "") == unmarked
