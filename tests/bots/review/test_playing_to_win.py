"""A prepared gamble in a stored match: what the expert plays, and what hints and the review say of it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bots.driving.services.matches import open_match
from bots.house.search.searcher import Searcher
from bots.kinds import thinking
from bots.review.evaluation.judging import FOR_THE_MATCH, judge
from bots.review.services import reviews
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import Terms
from games.play.services.progress import load_game, load_seats, save_game
from games.rules.observation import observe
from games.rules.ruleset import resolve
from tests.bots.house import gamble
from tests.bots.house.gamble import BEHIND_IN_THE_LAST_ROUND, RISKY, SAFE, SURE_TO_WIN, TWELVE_TRICKS
from tests.support.api import HOUSE

pytest.importorskip("numba")

GAMBLE = 41
"""How many moves of the round come before the gamble."""
MUST_GAMBLE = pytest.mark.parametrize("options", [TWELVE_TRICKS, BEHIND_IN_THE_LAST_ROUND])


@pytest.fixture(autouse=True)
def thinking_in_a_thread(monkeypatch):
    """Keep the thinking in this process, since another would not see the stacked pack."""
    with ThreadPoolExecutor(1) as thread:
        monkeypatch.setattr(thinking.ProcessPool, "submit", thread.submit)
        yield


@pytest.fixture
def prepare(alice, monkeypatch):
    def prepared_match(options, handles, ranked=False):
        terms = Terms(resolve(options), first_dealer=gamble.stack_the_pack(monkeypatch, options))
        lineup = [Player.objects.with_handle(handle).get() for handle in handles]
        opened = open_match(terms, lineup, by=alice.player, seed=gamble.SEED)
        Match.objects.filter(pk=opened.pk).update(ranked=ranked)
        match = Match.objects.get(pk=opened.pk)
        game = load_game(match)
        gamble.play_up_to_the_gamble(game)
        save_game(match, game, load_seats(match))
        return match

    return prepared_match


def finish(player, work):
    work()
    while turns := player.list("turns/"):
        player.move(turns[0])
        work()


def card_led(match):
    return match.rounds.order_by("number").last().moves[GAMBLE]["choice"]


@MUST_GAMBLE
@pytest.mark.parametrize("second", ["alice", "house-random"])
def test_the_expert_wins_a_friendly_match_by_the_gamble(prepare, alice, work, options, second):
    match = prepare(options, ["house-expert", second, "house-heuristic"])
    finish(alice, work)
    assert card_led(match) == RISKY
    assert alice.get(f"matches/{match.pk}/")["winners"] == [0]


@pytest.mark.parametrize("second", ["alice", "house-random"])
def test_the_expert_plays_a_ranked_match_for_points(prepare, alice, work, second):
    match = prepare(BEHIND_IN_THE_LAST_ROUND, ["house-expert", second, "house-heuristic"], ranked=True)
    finish(alice, work)
    assert card_led(match) == SAFE
    assert alice.get(f"matches/{match.pk}/")["winners"] == [2]


@pytest.fixture
def reviewed(alice, work, settings, monkeypatch):
    settings.MAKE_REVIEWS = True
    monkeypatch.setattr(reviews, "SETTLING", timedelta(0))

    def review_of_the_gamble(match, choice):
        [turn] = alice.list("turns/")
        alice.post(f"matches/{match.pk}/moves/", {"version": turn["version"], "choice": choice})
        finish(alice, work)
        work(times=2)
        decisions = alice.get(f"matches/{match.pk}/review/", expect=200)["decisions"]
        return next(each for each in decisions if each["version"] == turn["version"])

    return review_of_the_gamble


@pytest.mark.slow
@MUST_GAMBLE
def test_the_hint_is_the_gamble_and_neither_review_nor_second_try_faults_it(
    prepare, reviewed, alice, options
):
    match = prepare(options, ["alice", *HOUSE])
    hint = alice.post(f"matches/{match.pk}/hint/")
    safe, *_, risky = hint["values"]
    assert (hint["choice"], risky["choice"], safe["choice"]) == (RISKY, RISKY, SAFE)
    assert risky["worth"] < safe["worth"] - 0.15
    assert risky["chance"] > safe["chance"]

    decision = reviewed(match, RISKY)
    assert (decision["verdict"], decision["loss"], decision["reason"]) == ("sound", 0, FOR_THE_MATCH)
    assert decision["values"] == hint["values"]
    query = f"round={decision['round']}&move={GAMBLE}&choice={RISKY[0]}"
    assert alice.get(f"matches/{match.pk}/review/worth/?{query}") == risky


@pytest.mark.slow
@pytest.mark.parametrize(("options", "ranked"), [(SURE_TO_WIN, False), (BEHIND_IN_THE_LAST_ROUND, True)])
def test_the_gamble_is_a_mistake_if_it_is_needless_or_points_count(prepare, reviewed, options, ranked):
    decision = reviewed(prepare(options, ["alice", *HOUSE], ranked), RISKY)
    assert (decision["verdict"], decision["best"]) == ("mistake", SAFE)
    assert ("chance" in decision["values"][0]) is not ranked


@pytest.mark.slow
def test_a_hint_is_never_what_the_review_would_call_a_mistake(prepare, alice, monkeypatch):
    match = prepare(SURE_TO_WIN, ["alice", *HOUSE])
    monkeypatch.setattr(Searcher, "choose", lambda *_: RISKY)
    assert alice.post(f"matches/{match.pk}/hint/")["choice"] == SAFE


@MUST_GAMBLE
def test_counting_the_chances_changes_no_choices_worth(monkeypatch, options):
    seen = observe(gamble.gamble(monkeypatch, options), 0)
    with_chances = judge(seen, RISKY, to_win=True)["values"]
    assert [{"choice": each["choice"], "worth": each["worth"]} for each in with_chances] == judge(
        seen, RISKY
    )["values"]
