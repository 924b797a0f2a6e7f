import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext


@pytest.mark.parametrize(
    "path", ["/bots/", "/api/v1/bots/", "/bots/bot-0/workshop/", "/bots/bot-0/workshop/?tab=matches"]
)
def test_more_bots_take_no_more_queries(alice, client, path):
    def count():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    client.force_login(alice.player.user)
    alice.post("bots/", {"name": "bot-0"})
    count()  # The first request fills caches.
    with_one = count()
    for number in range(1, 4):
        alice.post("bots/", {"name": f"bot-{number}"})
    assert count() == with_one
