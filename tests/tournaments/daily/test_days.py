"""Playing the day's deal, and what is counted."""

from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test import Client as Browser
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.guests import hand_over
from sgtmajor.site.services.banning import ban
from sgtmajor.site.services.closing import close_account
from tests.support import api
from tests.support.daily import browser_of, by_the_book, guest, let_a_day_pass, play_daily, play_out
from tests.support.night import refusal
from tournaments.clubs.services.merging import merge_players
from tournaments.daily.models import Attempt, Day
from tournaments.daily.queries.standings import Field


def listed(*players):
    for player in players:
        player.put("daily/listing/", {"listed": True})


def table_of(viewer, date):
    return [
        (row["rank"], row["player"]["handle"], row["score"])
        for row in viewer.list(f"daily/{date}/standings/")
    ]


@pytest.mark.slow
def test_the_same_play_meets_the_same_replies(alice, bob, work):
    def in_reverse(observation):
        return by_the_book(observation)[::-1]

    matches = [player.post("daily/")["match"] for player in (alice, bob)]
    seen = play_out(alice, matches[0], work, by_the_book)
    play_out(bob, matches[1], work, in_reverse)
    first, second = (
        [
            (move["seat"], sorted(move["choice"]))
            for played in Match.objects.get(pk=pk).rounds.all()
            for move in played.moves
        ]
        for pk in matches
    )
    assert first == second
    assert sorted(played["targets"][0] for played in seen[-1]["history"]) == [3, 5, 8]
    assert alice.get(f"matches/{matches[0]}/")["players"] == ["alice", "house-heuristic", "house-heuristic"]
    today = alice.get("daily/")
    assert today["score"] == seen[-1]["totals"][0] == Day.objects.get().par
    assert today["best_bot"] == {"handle": "house-heuristic", "score": today["score"]}
    assert (today["rank"], today["spread"]) == (1, [{"score": today["score"], "players": 2}])
    assert today["share"].endswith(f": {today['score']:+}, place 1 of 2. http://testserver/daily/")


def test_there_is_one_try_which_leaving_neither_ends_nor_hands_to_the_stand_in(alice, work):
    assert alice.get("daily/")["status"] == "not_started"
    match = alice.post("daily/")["match"]
    work()
    before = alice.get(f"matches/{match}/observation/")
    alice.post(f"matches/{match}/leave/")
    work()
    resumed = alice.post("daily/")
    assert (resumed["match"], resumed["status"], resumed["score"], resumed["best_bot"]) == (
        match,
        "playing",
        None,
        None,
    )
    assert alice.get(f"matches/{match}/observation/") == before
    assert refusal(alice.post(f"matches/{match}/hint/", expect=403)) == "no_hints"


def test_the_day_ends_at_the_sites_midnight_even_when_the_clocks_change(alice, settings, monkeypatch):
    settings.TIME_ZONE = "Pacific/Auckland"
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 4, 3, 11, 30, tzinfo=UTC))
    today = alice.post("daily/")
    assert today["date"] == "2027-04-04"
    assert datetime.fromisoformat(today["ends_at"]) == datetime(2027, 4, 4, 12, tzinfo=UTC)


@pytest.mark.slow
def test_an_unfinished_try_is_the_worst_and_only_those_who_choose_are_listed(
    alice, bob, stranger, work, monkeypatch
):
    carol = api.account("carol")
    listed(bob)
    done, late = play_daily(alice, work, by_the_book), bob.post("daily/")["match"]
    carol.post("daily/")
    date = done["date"]
    assert table_of(stranger, date) == [(2, "bob", -16)]
    listed(alice)
    let_a_day_pass(monkeypatch)
    work()
    assert table_of(stranger, date) == [(1, "alice", done["score"]), (2, "bob", -16)]
    assert bob.get(f"matches/{late}/")["status"] == "abandoned"
    assert [bob.get(f"daily/{date}/")[name] for name in ("status", "score", "streak")] == [
        "unfinished",
        -16,
        0,
    ]
    assert (alice.get("daily/")["streak"], play_daily(alice, work)["streak"]) == (1, 2)
    let_a_day_pass(monkeypatch)
    let_a_day_pass(monkeypatch)
    assert alice.get("daily/")["streak"] == 0
    ban(bob.player)
    close_account(alice.player)
    assert table_of(stranger, date) == []
    stranger.get(f"matches/{done['match']}/", 404)


def test_a_match_finished_after_midnight_is_unfinished(alice, monkeypatch):
    today = alice.post("daily/")
    let_a_day_pass(monkeypatch)
    Match.objects.update(
        status="finished", ended_at=timezone.now(), totals=[9, -4, -5], awaiting=None, due_at=None
    )
    assert alice.get(f"daily/{today['date']}/")["score"] == -16


def test_clubmates_see_each_other_without_being_listed(alice, bob, stranger):
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    alice.post(f"clubs/{club}/members/", {"player": "bob"})
    bob.post(f"clubs/{club}/members/accept/", expect=204)
    outsider = api.account("outsider")
    for player in (bob, outsider):
        player.post("daily/")
    assert [row["player"]["handle"] for row in alice.get("daily/")["club"]] == ["bob"]
    assert outsider.get("daily/")["club"] == stranger.get("daily/")["club"] == []


def test_a_guests_result_is_not_ranked_even_after_they_open_an_account(stranger, work):
    visitor = guest()
    match = visitor.post("daily/")["match"]
    visitor.put("daily/listing/", {"listed": True}, 403)
    visitor.post("accounts/", {"handle": "newcomer", "password": "a long sample password"})
    assert visitor.get("me/")["kind"] == "person"
    listed(visitor)
    done = play_daily(visitor, work)
    assert (done["match"], done["ranked"], done["rank"], done["players"]) == (match, False, None, 0)
    assert table_of(stranger, done["date"]) == []
    assert visitor.list(f"players/{visitor.get('me/')['id']}/strength/") == []


def test_a_guests_try_becomes_the_accounts_one_try_unless_it_has_had_its_own(alice, bob):
    own = bob.post("daily/")["match"]
    tried = []
    for account in (alice, bob):
        visitor = guest()
        tried.append(visitor.post("daily/")["match"])
        hand_over(Player.objects.get(pk=visitor.get("me/")["id"]), to=account.player)
    assert [alice.post("daily/")[name] for name in ("match", "ranked")] == [tried[0], False]
    assert [bob.post("daily/")[name] for name in ("match", "ranked")] == [own, True]
    bob.get(f"matches/{tried[1]}/observation/", 404)


def test_merged_players_keep_the_first_try_of_a_day(alice, bob, work, monkeypatch):
    first = bob.post("daily/")
    alice.post("daily/")
    let_a_day_pass(monkeypatch)
    work()
    merge_players(bob.player, into=alice.player)
    assert alice.get(f"daily/{first['date']}/")["match"] == first["match"]
    assert Field.of(Attempt.objects.get().day_id).size == 1


@pytest.mark.slow
def test_strength_is_points_a_round_over_the_ladders_zero(alice, stranger, work, monkeypatch):
    play_daily(alice, work, by_the_book)
    let_a_day_pass(monkeypatch)
    alice.post("daily/")
    route, page = f"players/{alice.player.pk}/strength/", f"/players/{alice.player.pk}/"
    assert [(row["rating"], row["margin"]) for row in alice.list(route)] == [(0, None)]
    let_a_day_pass(monkeypatch)
    behind = (-16 - Day.objects.latest("date").par) / 3
    latest = alice.list(route)[0]
    assert (latest["rating"], latest["margin"]) == pytest.approx((behind / 2, 12.7062 * -behind / 2))
    assert 'class="interval"' in browser_of(alice).get(page).text
    assert (stranger.list(route), 'id="strength"' in Browser().get(page).text) == ([], False)
    listed(alice)
    assert len(stranger.list(route)) == 2


@pytest.mark.parametrize("date", ["2999-01-01", "2020-02-30", "today"])
def test_a_day_that_has_not_been_is_not_found(stranger, date):
    stranger.get(f"daily/{date}/standings/", 404)
    assert Browser().get(f"/daily/{date}/").status_code == 404


def test_reading_a_day_takes_no_more_queries_as_it_fills(stranger):
    def queries_with(handles):
        for handle in handles:
            player = api.account(handle)
            listed(player)
            date = player.post("daily/")["date"]
        with CaptureQueriesContext(connection) as queries:
            stranger.get(f"daily/{date}/standings/")
            assert Browser().get("/daily/").status_code == 200
        return len(queries)

    assert queries_with("a") == queries_with("bcd")
