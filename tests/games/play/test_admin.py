import re

import pytest
from django.db import IntegrityError, transaction

from games.play.models.match import Match
from games.play.models.round import Exchange, Round
from games.play.models.seat import Seat
from tests.support.api import HOUSE

CARD = re.compile(r"(?<![\w-])[2-9TJQKA][SHDC](?![\w-])")


@pytest.fixture
def match(alice, work):
    """In its last round, with exchanges behind it."""
    alice.post("matches/", {"rules": {"rounds": 4}, "seats": ["alice", *HOUSE]})
    work()
    while (turn := alice.list("turns/")[0])["round"] < 4:
        alice.move(turn)
        work()
    return Match.objects.get()


def test_the_admin_shows_cards_and_the_seed_only_after_the_end(admin_client, alice, match):
    def page():
        return admin_client.get(f"/admin/games/match/{match.pk}/change/").content.decode()

    live = page()
    assert str(Exchange.objects.first()) in live
    assert match.seed not in live
    assert not CARD.search(live)
    assert admin_client.get(f"/admin/games/match/?seed__startswith={match.seed[0]}").status_code == 400
    admin_client.post("/admin/games/match/", {"action": "call_off", "_selected_action": [match.pk]})
    assert match.seed in page()
    assert len(set(CARD.findall(page()))) == 52


def test_the_database_refuses_what_can_never_be_true(match):
    for rows, change in [
        (Match.objects, {"status": "finished"}),
        (Match.objects, {"seed": ""}),
        (Match.objects, {"queued": True}),
        (Seat.objects, {"index": 0}),
        (Seat.objects, {"player": None}),
        (Round.objects, {"number": 1}),
        (Round.objects, {"scores": [0, 0, 0]}),
        (Exchange.objects, {"giver": 1, "receiver": 1}),
    ]:
        with pytest.raises(IntegrityError), transaction.atomic():
            rows.update(**change)
