"""A night's pages take no more queries for a large field than for a small one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from tests.support.night import Night

pytestmark = pytest.mark.sqlite_only


def test_queries_do_not_grow_with_the_field(alice, client):
    client.force_login(User.objects.get(player__handle="alice"))
    client.get("/tournaments/")  # The first request of a session makes extra queries.

    def counts(players):
        night = Night(alice, players)
        tables = night.seat()["tables"]
        for number, table in enumerate(tables, start=1):
            night.report(table, totals=[number, 0, -number])
        night.seat()
        found = {}
        for page in ("desk/", "projector/", "print/", "sittings/1/sheets/", "tables/{id}/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/{night.path}{page.format(**tables[0])}").status_code == 200
            found[page] = len(queries)
        return found

    assert counts(3) == counts(12)
