"""Hidden results: nobody but a director learns anything, by any route, until they are published."""

import pytest
from django.db import transaction
from django.test import Client as Browser

from bots.workshop.models.log import Call
from games.play.models.match import Match
from tests.support.api import HOUSE, Client, error_of
from tests.support.arenas import arena, id_of, matches_of, rows
from tests.support.crawling import crawl, every_address
from tests.support.uploading import python_bot, upload
from tournaments.events.models.tournament import Tournament
from tournaments.standings.services import tallies

FORFEITS_IN_ROUND_THREE = python_bot("print('sample output'); assert observation['round'] != 3")


def changed(before, after):
    return sorted(key for key in after if before[key] != after[key])


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_no_route_answers_differently_for_a_hidden_arena_having_been_played(alice, bob, work, python_runner):
    bot = upload(bob, "bots/", FORFEITS_IN_ROUND_THREE, name="slips")
    season = alice.post("seasons/", {"name": "Term"})["id"]
    path = arena(alice, "house-heuristic", start=False, sittings=3, results_hidden=True, season=season)
    entry = bob.post(f"{path}entries/", {"player": "slips"})["id"]
    alice.post(f"{path}start/")
    match = matches_of(alice, path)[0]["id"]
    values = {"tournaments": id_of(path), "seasons": season, "matches": match, "entries": entry}
    addresses = list(every_address(values | {"bots": "slips", "players": bot["player_id"]}))
    queries = [f"tournament={id_of(path)}", "player=slips", "mine=true", "status=finished"]
    addresses += [f"/api/v1/matches/{part}?{query}" for part in ("", "records/") for query in queries]
    addresses += [
        "/api/v1/ladder/?by=version",
        f"/api/v1/{path}standings/?format=csv",
        "/bots/house-heuristic/",
    ]
    signed_in = Browser()
    signed_in.force_login(bob.player.user)
    callers = {"owner": (bob, signed_in), "bot": (Client(bot["token"]), None), "stranger": (Client(), None)}
    before = crawl(callers, addresses)
    assert [
        key for key, (status, _) in before.items() if status >= 500 or (match in key[1] and status < 400)
    ] == []

    work()
    tallies.rebuild()
    assert rows(alice, path)["slips"]["penalties"] < 0
    bob.post(f"bots/slips/calls/{Call.objects.first().pk}/resend/", expect=404)
    for step, body in (("join", {"invitation": "any"}), ("leave", {})):
        bob.post(f"matches/{match}/{step}/", {"player": "slips", **body}, expect=404)
    with transaction.atomic():  # That it has ended is no secret.
        Tournament.objects.update(status="running", ended_at=None)
        assert changed(before, crawl(callers, addresses)) == []
        transaction.set_rollback(True)

    alice.post(f"{path}publish/")
    told = {address for _, address in changed(before, crawl({"owner": callers["owner"]}, addresses))}
    expected = [f"{path}standings/", f"{path}progress/", f"matches/{match}/record/", "matches/"]
    expected += [f"bots/slips/{log}/" for log in ("faults", "calls", "timings")]
    expected += [f"seasons/{season}/standings/", f"players/{bot['player_id']}/statistics/"]
    assert [each for each in expected if f"/api/v1/{each}" not in told] == []


@pytest.mark.slow
def test_a_season_takes_the_results_once_on_publishing(alice, bob, work):
    season = alice.post("seasons/", {"name": "Term"})["id"]
    path = arena(alice, "house-heuristic", "house-random", results_hidden=True, season=season)

    def counted():
        return {row["matches"] for row in alice.list(f"seasons/{season}/standings/")}

    assert error_of(alice.post(f"{path}publish/", expect=409))["code"] == "not_finished"
    work()
    alice.patch(path, {"results_hidden": False}, expect=409)
    for place in (None, season):
        alice.patch(path, {"season": place})
    tallies.rebuild()
    assert counted() == set()
    assert error_of(bob.get(f"{path}standings/", expect=403))["code"] == "results_hidden"
    assert [len(matches_of(each, path)) for each in (alice, bob)] == [2, 0]
    bob.post(f"{path}publish/", expect=403)
    for _ in range(2):
        assert alice.post(f"{path}publish/")["results_hidden"] is False
        assert counted() == {2}
        tallies.rebuild()
    assert (rows(bob, path), len(matches_of(Client(), path))) == (rows(alice, path), 2)
    alice.patch(path, {"results_hidden": True}, expect=409)


def test_cancelling_a_hidden_arena_takes_nothing_from_its_season(alice, work, settings):
    settings.MEASURE_LUCK = False
    season = alice.post("seasons/", {"name": "Term"})["id"]
    path = arena(alice, "house-random", results_hidden=True, season=season)
    work()
    Tournament.objects.update(status="running", ended_at=None)
    for step in ("cancel", "publish"):
        alice.post(f"{path}{step}/")
        assert alice.list(f"seasons/{season}/standings/") == []


@pytest.mark.slow
def test_a_polling_bot_gets_its_turns_and_nothing_afterwards(alice, bob, work, settings):
    settings.MEASURE_LUCK = False
    bot = Client(bob.post("bots/", {"name": "poll"})["token"])
    path = arena(alice, HOUSE[0], start=False, sittings=1, results_hidden=True, seconds_per_move=60)
    bob.post(f"{path}entries/", {"player": "poll"})
    alice.post(f"{path}start/")
    work()
    observation = f"matches/{Match.objects.get().pk}/observation/"
    assert bot.get(observation)["decision"]
    while turns := bot.list("turns/"):
        bot.move(last := turns[0])
        work()
    assert rows(alice, path)["poll"]["penalties"] == 0
    bot.get(observation, expect=404)
    bot.move(last, expect=409)
    assert [each["elapsed_ms"] for each in bob.post("bots/poll/checks/")["findings"]] == [None]
    alice.post(f"{path}publish/")
    assert bot.get(observation)["status"] == "finished"
