"""The pages say where it is the visitor's turn."""

import pytest

from tests.support.daily import browser_of


@pytest.mark.parametrize("page", ["/", "/matches/", "/matches/?show=mine"])
def test_your_turn_comes_first_and_is_counted_in_the_header(alice, bob, page):
    terms = {"seats": ["alice", "bob", "house-random"], "seconds_per_move": 86400}
    hers, his = (alice.post("matches/", {**terms, "first_dealer": dealer})["id"] for dealer in (0, 1))
    assert [bob.post(f"matches/{match}/join/")["your_turn"] for match in (hers, his)] == [False, True]
    text = browser_of(alice).get(page).text
    assert text.index(hers) < text.index(">Your turn<") < text.index(his)
    assert text.count(">Your turn<") == text.count(f'data-key="{hers}"') == 1
    assert "Your turn in </span>1<" in text
