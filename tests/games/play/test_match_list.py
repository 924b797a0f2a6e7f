"""The page that lists matches."""

from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.web import pages
from tests.support.api import HOUSE


def make_matches(host, count):
    return [host.post("matches/", {"seats": ["alice", *HOUSE]})["id"] for _ in range(count)]


@pytest.mark.parametrize("address", ["/matches/", "/matches/?show=mine", "/players/{player}/"])
def test_more_matches_take_no_more_queries(alice, client, address):
    client.force_login(alice.player.user)
    client.get("/account/")  # The first request of a session also saves it.
    counts = []
    for count in (1, 2):
        newest = make_matches(alice, count)[-1]
        with CaptureQueriesContext(connection) as queries:
            assert newest in client.get(address.format(player=alice.player.pk)).text
        counts.append(len(queries))
    assert counts[1] == counts[0]


def test_each_match_is_on_one_page_of_the_list(alice, client, monkeypatch):
    monkeypatch.setattr("games.play.pages.matches.paginate", partial(pages.paginate, size=2))
    made = make_matches(alice, 3)
    first, second = (client.get(f"/matches/?page={number}").text for number in (1, 2))
    assert [match in first for match in made] == [False, True, True]
    assert [match in second for match in made] == [True, False, False]
    assert ("Next →" in first, "← Previous" in first) == (True, False)
    assert ("Next →" in second, "← Previous" in second) == (False, True)


def test_a_stranger_signs_in_to_list_their_own_matches(client, db):
    assert client.get("/matches/?show=mine").url == "/sign-in/?next=/matches/%3Fshow%3Dmine"


@pytest.mark.parametrize("query", ["tournament=x", "tournament=0", f"tournament={10**30}", "player=%00"])
def test_a_filter_that_makes_no_sense_is_refused(client, db, query):
    assert client.get(f"/matches/?{query}").status_code == 400
