"""The workers playing the ladder's matches."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from bots.driving.services import driver
from bots.house.registry import HOUSE_BOTS
from bots.workshop.models.log import Check
from bots.workshop.services import checks
from games.play.models.match import Match
from games.play.services.matches import abandon
from games.rules.presets import PRESETS
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.ladder import rate
from tests.support.mock_bots import first_options
from tests.support.uploading import python_bot, upload
from tournaments.ladder.models import Ladder, Rating, Trio
from tournaments.ladder.services import pruning, running


@pytest.fixture
def house_random(ladder, monkeypatch):
    monkeypatch.setitem(running.HOUSE_BOTS, "house-random", HOUSE_BOTS["house-random"])


def row(caller, handle, query=""):
    return next(each for each in caller.list(f"ladder/{query}") if each["player"] == handle)


def visit():
    running.mark_due()
    running.attend("standard")


@pytest.mark.slow
@pytest.mark.usefixtures("python_runner")
def test_an_upload_gains_a_place_unasked_and_plays_further_when_it_is_gone_back_to(alice, ladder):
    upload(alice, "bots/", python_bot(), name="ada")
    ladder()
    first = row(alice, "ada")
    assert (first["version"], first["place"], first["fault_points"]) == (1, 2, 0)
    assert first["rating"] == pytest.approx(first["points"] / first["rounds"], abs=1e-3)
    assert [each.title for each in alice.player.notifications.all()] == [
        "ada is number 2 of 2 on the standard ladder"
    ]
    upload(alice, "bots/ada/versions/", python_bot("assert observation['round'] != 9"))
    ladder()
    second = row(alice, "ada")
    assert (second["version"], second["fault_points"] < 0) == (2, True)
    alice.patch("bots/ada/", {"version": 1})
    ladder()
    assert row(alice, "ada")["version"] == 1
    assert row(alice, "ada")["matches"] > first["matches"]


@pytest.mark.usefixtures("house_random")
def test_a_settled_ladder_is_idle_keeps_only_recent_records_and_can_be_rebuilt(alice, ladder, monkeypatch):
    ladder()
    before, played = alice.list("ladder/"), Trio.objects.count()
    assert row(alice, "house-random")["place"] == 2
    assert row(alice, "house-random")["rating"] < -1.5
    assert sorted(Match.objects.values_list("seed", flat=True)) == sorted(
        3 * list({match.seed for match in Match.objects.all()})
    )
    monkeypatch.setattr(pruning, "RECORDED_MATCHES", 3)
    Ladder.objects.update(pruned_at=F("pruned_at") - timedelta(hours=1))
    Trio.objects.update(ended_at=F("ended_at") - timedelta(hours=1))
    ladder()
    assert (Trio.objects.count(), Match.objects.count(), running.due()) == (played, 3, [])
    Rating.objects.all().delete()
    call_command("rebuild")
    assert alice.list("ladder/") == before


@pytest.mark.usefixtures("house_random")
def test_nothing_of_a_deal_shows_until_its_three_matches_end(alice):
    visit()
    *others, last = Trio.objects.first().matches.all()
    for match in others:
        driver.drive(match.pk)
        alice.get(f"matches/{match.pk}/", expect=404)
    visit()
    assert (alice.list("matches/"), row(alice, "house-random")["matches"]) == ([], 0)
    driver.drive(last.pk)
    visit()
    assert (len(alice.list("matches/")), row(alice, "house-random")["matches"]) == (3, 3)
    assert alice.get(f"matches/{last.pk}/record/")["seed"] == others[0].seed


@pytest.mark.usefixtures("house_random")
def test_a_trio_that_is_set_aside_counts_for_nothing(alice):
    visit()
    first, *others = Trio.objects.first().matches.all()
    abandon(first, "Set aside.")
    for match in others:
        driver.drive(match.pk)
    visit()
    assert (Trio.objects.exclude(ended_at=None).count(), row(alice, "house-random")["matches"]) == (1, 0)


@pytest.mark.usefixtures("house_random")
def test_a_version_whose_trios_are_always_set_aside_rests_for_a_day(alice):
    def set_aside_until_idle():
        for _ in range(5):
            visit()
            for match in Match.objects.filter(status__in=Match.UNFINISHED):
                abandon(match, "Set aside.")
        return Trio.objects.count()

    tried = set_aside_until_idle()
    assert set_aside_until_idle() == tried
    Trio.objects.update(ended_at=F("ended_at") - timedelta(hours=25))
    assert set_aside_until_idle() == 2 * tried


def test_a_settled_webhook_at_another_table_is_still_checked(alice, ladder, mock_bots):
    mock_bots.scripts["ada"] = first_options
    player = alice.post("bots/", {"name": "ada", "url": mock_bots.url("ada"), "on_ladder": True})["player_id"]
    alice.post("bots/ada/checks/", {})
    alice.post("matches/", {"seats": ["alice", "ada", "house-random"]})
    Rating.objects.filter(pk=rate("ada", 2).pk).update(placed_at=timezone.now())
    mock_bots.scripts["ada"] = lambda observation: b"gone"
    Check.objects.update(created_at=F("created_at") - timedelta(hours=7))
    visit()
    checks.run_requested(Check.objects.get(passed=None).pk)
    visit()
    assert Rating.objects.get(player=player).undefended_since is not None


def test_arenas_move_no_rating_whatever_their_director_does(alice, ladder, settings):
    settings.MEASURE_LUCK = False
    rate("house-random", -3)
    before = alice.list("ladder/")
    hidden = arena(alice, "house-random", sittings=1, results_hidden=True)
    arena(alice, "house-random", sittings=1)
    ladder()
    alice.post(f"{hidden}publish/")
    ladder()
    assert (Match.objects.filter(status="finished").count(), alice.list("ladder/")) == (2, before)


@pytest.mark.usefixtures("house_random")
def test_the_ladder_slows_down_while_a_person_plays(alice):
    match = alice.post("matches/", {"seats": ["alice", *HOUSE]})["id"]
    driver.drive(match)
    visit()
    for each in Trio.objects.get().matches.all():
        driver.drive(each.pk)
    visit()
    assert Trio.objects.count() == 1
    assert Ladder.objects.get().due_at <= timezone.now() + running.REST_WHILE_BUSY
    Match.objects.filter(pk=match).update(turn_started_at=timezone.now() - timedelta(minutes=1))
    visit()
    assert Trio.objects.filter(ended_at=None).count() >= 2


@pytest.mark.slow
def test_a_remote_bot_is_seated_only_while_it_answers_and_pays_for_dropping_out(alice, ladder, mock_bots):
    answering = [True]
    mock_bots.scripts["fickle"] = lambda observation: first_options(observation) if answering else b"gone"
    alice.post("bots/", {"name": "broken", "url": mock_bots.url("crashes"), "on_ladder": True})
    player = alice.post("bots/", {"name": "ada", "url": mock_bots.url("fickle"), "on_ladder": True})[
        "player_id"
    ]
    visit()
    assert not Trio.objects.exists()
    for check in Check.objects.all():
        checks.run_requested(check.pk)
    visit()
    [first] = Trio.objects.get().matches.all()
    driver.drive(first.pk)
    visit()
    assert (row(alice, "ada")["matches"], Trio.objects.count(), Match.objects.count()) == (1, 2, 2)
    answering.clear()
    ladder()
    Check.objects.update(created_at=F("created_at") - timedelta(minutes=2))
    ladder()
    standing = alice.get(f"players/{player}/ratings/")["standings"][0]
    assert (standing["reason"], standing["matches"], Match.objects.count()) == ("not_answering", 2, 2)
    assert Rating.objects.get(player=player).fault_points < -20
    assert Check.objects.filter(version__bot=player).first().passed is False
    told = list(alice.player.notifications.values_list("pk", flat=True))
    Check.objects.update(created_at=F("created_at") - timedelta(hours=2))
    ladder()
    assert Check.objects.filter(version__bot=player, passed=False).count() == 2
    assert list(alice.player.notifications.values_list("pk", flat=True)) == told


def test_keeping_a_remote_bot_at_another_table_does_not_keep_its_lucky_place(alice, ladder, mock_bots):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url(), "on_ladder": True})
    alice.post("bots/ada/checks/", {})
    alice.post("matches/", {"seats": ["alice", "ada", "house-random"]})
    lucky = Rating.objects.filter(pk=rate("ada", 2, margin=0.3).pk)
    lucky.update(play_to=39)
    visit()
    assert (Trio.objects.count(), row(alice, "ada")["place"]) == (0, 1)
    lucky.update(undefended_since=F("undefended_since") - timedelta(hours=25))
    visit()
    assert row(alice, "ada")["place"] is None


@pytest.mark.usefixtures("house_random")
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_works_as_a_ladder(alice, settings, preset):
    settings.LADDER_PRESETS = [preset]
    running.attend(preset)
    for match in Trio.objects.first().matches.all():
        driver.drive(match.pk)
    running.mark_due()
    running.attend(preset)
    rated = row(alice, "house-random")
    assert (rated["matches"], rated["rounds"] % 9, rated["rating"] < 0) == (3, 0, True)
