"""The pages of arenas and schedules make as many queries for a large field as for a small one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.arenas import arena
from tests.support.contests import in_hours


def queries_for(visitor, url):
    with CaptureQueriesContext(connection) as queries:
        assert visitor.http.get(url).status_code == 200
    return len(queries)


@pytest.mark.parametrize("page", ["desk", "schedule"])
def test_queries_do_not_grow_with_the_field(alice, bob, page):
    terms = {"entries_close_at": in_hours(1)}
    if page == "desk":
        path = arena(alice, start=False, **terms)
    else:
        made = alice.post("schedules/", {"name": "Hourly", "cron": "0 * * * *", **terms})
        path = f"schedules/{made['id']}/"
    url = f"/{path}desk/" if page == "desk" else f"/{path}"
    alice.http.force_login(alice.player.user)
    counts = []
    for handles in (["one"], ["two", "three", "four"]):
        for handle in handles:
            bob.post("bots/", {"name": handle})
            bob.post(f"{path}entries/", {"player": handle}, expect=201)
        queries_for(alice, url)  # The first visit may write to the session.
        counts.append(queries_for(alice, url))
    assert counts[0] == counts[1]
