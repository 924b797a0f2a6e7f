from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.games.paper.test_api import start
from tests.support.api import account


def test_more_rounds_and_keepers_take_no_more_queries(alice, client):
    route = start(alice)
    client.force_login(alice.player.user)
    client.get("/account/")  # The first request of a session also saves it.
    counts = []
    for revision, handle in enumerate(["first-keeper", "second-keeper"]):
        scores = alice.post(f"{route}rounds/", {"revision": revision, "tricks_won": [10, 2, 4]})
        account(handle).post(f"{route}join/", {"key": scores["key"]})
        with CaptureQueriesContext(connection) as queries:
            page = client.get(f"/matches/{scores['id']}/").text
        counts.append(len(queries))
        assert f"Shared with <b>{handle}</b>" in page
        assert f"/shared/?key={scores['key']}" in page
    assert counts[1] == counts[0]
