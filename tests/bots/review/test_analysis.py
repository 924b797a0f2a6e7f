import random
from datetime import timedelta

from django.db.models import F

from bots.review.models.analysis import OwedAnalysis
from bots.review.services import analysis, reviews
from games.play.models.match import Match
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tournaments.standings.services import luck


def open_matches(client, count):
    terms = {"seats": ["house-random", *HOUSE], "rules": {"rounds": 1}}
    return [client.post("matches/", terms)["id"] for _ in range(count)]


def test_accounts_are_served_alike_however_much_each_is_owed(alice, bob):
    random.seed(0)
    hers, his = open_matches(alice, 12), open_matches(bob, 1)
    analysis.add(analysis.LUCK, hers + his)
    taken = []
    for _ in range(6):
        taken += (batch := analysis.take_due(analysis.LUCK, size=1))
        analysis.finish(analysis.LUCK, batch)
    assert his[0] in taken


def test_a_review_waits_behind_other_work_but_not_for_long(alice, bob, work, settings):
    settings.MEASURE_LUCK = False
    [match] = open_matches(bob, 1)
    work()
    settings.MAKE_REVIEWS = settings.MEASURE_LUCK = True
    arena(alice, "house-random")
    analysis.add(analysis.LUCK, Match.objects.values_list("pk", flat=True))
    analysis.add(analysis.REVIEW, [match])
    assert reviews.take_due() is None
    OwedAnalysis.objects.update(due_at=F("due_at") - analysis.MOST_WAIT - timedelta(seconds=1))
    assert (luck.take_due(), reviews.take_due()) == ([], match)


def test_nothing_is_taken_if_the_last_is_finished_while_we_wait_for_the_lock(alice, monkeypatch):
    owed = open_matches(alice, 1)
    analysis.add(analysis.REVIEW, owed)
    monkeypatch.setattr(analysis, "hold_lock", lambda name: analysis.finish(analysis.REVIEW, owed))
    assert analysis.take_due(analysis.REVIEW) == []
