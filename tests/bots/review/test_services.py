"""Stored reviews: which matches get one, who may read it, and the figures made from them."""

from datetime import timedelta
from unittest import mock

import pytest
from django.test import Client as Browser
from django.utils import timezone

from bots.review.evaluation.match import review_match
from bots.review.models.analysis import OwedAnalysis
from bots.review.models.review import Review
from bots.review.services import analysis, reviews
from games.play.models.match import Match
from tests.support import api
from tests.support.api import HOUSE, error_of


@pytest.fixture(autouse=True)
def reviewing(settings, monkeypatch):
    settings.MAKE_REVIEWS = True
    monkeypatch.setattr(reviews, "SETTLING", timedelta(0))


def start(host, seats, **options):
    body = {"rules": {"rounds": 1}, "seats": seats, "first_dealer": 0, **options}
    return f"matches/{host.post('matches/', body)['id']}/"


def finish(player, work, each_turn=lambda turn: None):
    """Make the player's moves, and leave the finished match unreviewed."""
    with mock.patch.object(reviews, "take_due", return_value=None):
        work()
        while turns := player.list("turns/"):
            each_turn(turns[0])
            player.move(turns[0])
            work()


@pytest.mark.slow
def test_a_persons_match_is_reviewed_unasked_with_the_values_that_hints_gave(alice, stranger, work):
    match, hints = start(alice, ["alice", *HOUSE]), {}
    assert error_of(alice.get(f"{match}review/", expect=409))["code"] == "not_finished"

    def take_hint(turn):
        if len(turn["tricks"]) < 2:
            hints[turn["version"]] = alice.post(f"{match}hint/")["values"]

    finish(alice, work, take_hint)
    assert stranger.get(f"{match}review/", expect=202)["status"] == "queued"
    work(times=2)
    review = stranger.get(f"{match}review/", expect=200)
    assert review["players"] == ["alice", *HOUSE]
    assert review_match(alice.get(f"{match}record/"), to_win=True).items() <= review.items()
    assert not OwedAnalysis.objects.exists()

    own = {decision["version"]: decision for decision in review["decisions"] if decision["seat"] == 0}
    discard, trumps = own[1], own[2]
    assert trumps["values"] == hints[2]
    assert sum(value in discard["values"] for value in hints[1]) >= 8

    def worth(choice, move=0, expect=None):
        return stranger.get(f"{match}review/worth/?round=1&move={move}&choice={choice}", expect)

    assert worth(",".join(discard["choice"])) in discard["values"]
    assert error_of(worth("AS", expect=400))["detail"].startswith("Choose exactly 4")
    assert error_of(worth("AS", move=99, expect=400))["code"] == "no_such_move"
    assert error_of(worth(alice.get(f"{match}record/")["rounds"][0]["moves"][49]["choice"][0], 49, 409))

    figures = stranger.get(f"players/{alice.player.pk}/reviews/")
    assert figures["points_lost_per_round"] == pytest.approx(review["seats"][0]["points_lost"], abs=0.01)
    assert [f"matches/{row['match']}/" for row in figures["results"]] == [match]
    assert "Card play" in Browser().get(f"/players/{alice.player.pk}/").text


@pytest.mark.slow
def test_a_match_of_house_bots_is_reviewed_on_a_throttled_request(alice, stranger, work, settings):
    settings.THROTTLES = settings.THROTTLES | {"review requests": (1, 60)}
    first, second = (start(alice, ["house-random", *HOUSE]) + "review/" for _ in range(2))
    work()
    assert error_of(alice.get(first, expect=409))["code"] == "not_reviewed"
    stranger.post(first, expect=401)
    alice.post(first, expect=202)
    alice.post(first, expect=202)
    alice.post(second, expect=429)
    work()
    assert alice.post(first, expect=200)["status"] == "ready"

    settings.MAKE_REVIEWS = False
    alice.get(first, expect=200)
    assert error_of(alice.post(second, expect=409))["code"] == "reviews_off"


def test_a_paper_match_has_none(alice):
    match = alice.post("paper-matches/", {"seats": [{"name": name} for name in "ABC"]})["id"]
    assert error_of(alice.post(f"matches/{match}/review/", expect=404))["code"] == "paper_match"


@pytest.mark.slow
def test_reviews_wait_for_play_and_luck_and_peoples_go_first(alice, mock_bots, work):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    start(alice, ["hook", *HOUSE])
    persons = start(alice, ["alice", *HOUSE]).split("/")[1]
    finish(alice, work)
    with mock.patch.object(analysis, "play_is_waiting", return_value=True):
        assert reviews.take_due() is None
    analysis.add(analysis.LUCK, [persons])
    assert reviews.take_due() is None
    analysis.finish(analysis.LUCK, [persons])
    assert (reviews.take_due(), reviews.take_due()) == (persons, None)


@pytest.mark.slow
def test_each_versions_latest_matches_are_reviewed_and_notes_are_the_owners(alice, bob, mock_bots, work):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    for version in (1, 1, 1, 2):
        if version == 2:
            alice.post("bots/hook/versions/")
        start(alice, ["hook", *HOUSE])
        finish(alice, work)
    with mock.patch.object(reviews, "LATEST_PER_VERSION", 2):
        work()
    assert [hasattr(match, "review") for match in Match.objects.order_by("ended_at")] == [False, *[True] * 3]
    assert not OwedAnalysis.objects.exists()

    new, old = alice.list("bots/hook/reviews/")
    assert [(each["bot_version"], each["matches"]) for each in (new, old)] == [(2, 1), (1, 2)]
    assert {position["note"] for position in old["worst"]} == {"first option"}
    assert {position["note"] for position in bob.list("bots/hook/reviews/")[1]["worst"]} == {None}
    browser = Browser()
    browser.force_login(alice.player.user)
    workshop = browser.get("/bots/hook/workshop/?tab=losses").text
    assert "With a target of 8" in workshop
    assert "<code>first option</code>" in workshop
    assert f'data-card="{old["worst"][0]["position"]["hand"][0]}"' in workshop
    assert old["worst"][0]["type"] == max(old["by_kind"], key=old["by_kind"].get)
    assert "Where it loses points" in Browser().get("/bots/hook/").text

    pruned = old["worst"][0]["match"]
    Match.objects.filter(pk=pruned).update(pruned_at=timezone.now())
    after = alice.list("bots/hook/reviews/")[1]
    assert after["points_lost_per_round"] == old["points_lost_per_round"]
    assert pruned not in [position["match"] for position in after["worst"]]
    assert alice.get(f"matches/{pruned}/review/")["status"] == "ready"

    Match.objects.update(hidden=True)
    assert [(each["matches"], each["worst"]) for each in alice.list("bots/hook/reviews/")] == [(0, [])] * 2
    alice.get(f"matches/{old['worst'][0]['match']}/review/", expect=404)


@pytest.mark.slow
def test_a_private_match_counts_only_for_those_who_may_see_it(alice, bob, work):
    match = start(alice, ["alice", *HOUSE], visibility="private")
    finish(alice, work)
    work()
    bob.get(f"{match}review/", expect=404)
    bob.get(f"{match}review/worth/?round=1&move=1&choice=S", expect=404)
    route = f"players/{alice.player.pk}/reviews/"
    assert [caller.get(route)["matches"] for caller in (alice, bob, api.Client())] == [1, 0, 0]


@pytest.mark.slow
def test_a_review_that_fails_holds_up_no_other_and_may_be_asked_for_again(alice, work):
    match = start(alice, ["alice", *HOUSE])
    finish(alice, work)
    with mock.patch.object(reviews, "record_of_match", return_value={"seed": "00"}):
        work()
    assert not OwedAnalysis.objects.exists()
    assert error_of(alice.get(f"{match}review/", expect=409))["code"] == "review_failed"
    alice.post(f"{match}review/", expect=202)
    work()
    assert Review.objects.get().document["decisions"]
