"""Who is on the ladder, and what it shows of them."""

import os
import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from bots.workshop.models.bot import Version
from bots.workshop.models.log import Check
from bots.workshop.services import checks
from bots.workshop.services.bots import update_current_version
from games.rules.decisions import DECISION_TYPES
from tests.support.api import error_of
from tests.support.arenas import arena
from tests.support.ladder import rate
from tests.support.uploading import python_bot, upload
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.events.models.tournament import Tournament
from tournaments.ladder import pages
from tournaments.ladder.models import Rating, Trio
from tournaments.ladder.services import ratings, running

HOUSE = {"house-random", "house-heuristic", "house-search", "house-expert"}


@pytest.fixture(autouse=True)
def checks_without_running(monkeypatch, settings):
    def judge(version):
        passed = b"fails" not in bytes(version.bundle.content)
        answered = " ".join(DECISION_TYPES) * passed
        check = Check.objects.create(version=version, passed=passed, answered=answered)
        update_current_version(version.bot)
        return check

    settings.PLAY_LADDER = True
    monkeypatch.setattr(checks, "check_upload", judge)


def new_bot(owner, name="ada", **fields):
    return upload(owner, "bots/", python_bot(), name=name, **fields)["player_id"]


def release(owner, note):
    upload(owner, "bots/ada/versions/", python_bot(top=f"# {note}"))


def shown(caller, query=""):
    rows = caller.list(f"ladder/{query}")
    return [(row["player"], row["version"], row["place"]) for row in rows if row["player"] not in HOUSE]


def standing(caller, player):
    return caller.get(f"players/{player}/ratings/")["standings"][0]


def a_day_passes():
    Rating.objects.exclude(undefended_since=None).update(
        undefended_since=timezone.now() - timedelta(hours=25)
    )


def test_the_four_house_bots_stand_on_a_new_sites_ladder(stranger, client):
    rows = stranger.list("ladder/")
    assert {row["player"] for row in rows} == HOUSE
    assert [rows[0][name] for name in ("player", "rating", "place")] == ["house-heuristic", 0, 1]
    assert all(handle in client.get("/ladder/").text for handle in HOUSE)
    assert "0.00 to 0.00" not in client.get("/ladder/").text


def test_an_upload_is_on_the_ladder_unless_its_owner_says_not_and_a_remote_bot_opts_in(alice, bob):
    new_bot(alice)
    off, remote = new_bot(alice, "bea", on_ladder="false"), alice.post("bots/", {"name": "cy"})["player_id"]
    assert shown(bob) == [("ada", 1, None)]
    assert [standing(alice, each)["reason"] for each in (off, remote)] == ["switched_off", "not_opted_in"]
    assert standing(bob, off)["reason"] == "not_playing"
    bob.patch("bots/bea/", {"on_ladder": True}, expect=403)
    assert all(alice.patch(f"bots/{name}/", {"on_ladder": True})["on_ladder"] for name in ("bea", "cy"))
    assert shown(bob) == [("ada", 1, None), ("bea", 1, None)]
    assert standing(alice, remote)["reason"] == "not_answering"


@pytest.mark.parametrize("terms", [{"results_hidden": True}, {"visibility": "members"}])
@pytest.mark.parametrize("by_club", [True, False])
def test_coursework_is_off_while_the_contest_is_open_unless_its_owner_opts_in(alice, bob, terms, by_club):
    player = new_bot(alice)
    new_bot(bob, "bea")
    if by_club:
        club = alice.post("clubs/", {"name": "Class", "is_public": True})["id"]
        path = arena(alice, start=False, club=club, **terms)
    else:
        path = arena(alice, "ada", start=False, **terms)
    assert (shown(bob), standing(alice, player)["reason"]) == ([("bea", 1, None)], "coursework")
    assert alice.patch("bots/ada/", {"on_ladder": True})["on_ladder"]
    assert not alice.patch("bots/ada/", {"on_ladder": None})["on_ladder"]
    alice.post(f"{path}cancel/")
    assert alice.get("bots/ada/")["on_ladder"]


def test_the_last_place_stays_on_show_until_the_new_version_has_its_own(alice):
    player = new_bot(alice)
    rate("ada", -2.9)
    release(alice, "better")
    rate("ada", 0.8, matches=6)
    assert shown(alice) == [("ada", 1, 2)]
    assert shown(alice, "?by=version") == [("ada", 2, None), ("ada", 1, 2)]
    assert [standing(alice, player)[name] for name in ("version", "placed_version", "rating")] == [2, 1, 0.8]
    rate("ada", 0.5)
    assert shown(alice) == [("ada", 2, 1)]
    newest = alice.list(f"players/{player}/ratings/")[0]
    assert (newest["previous"], newest["gain"], newest["comparison"]) == (1, 3.4, "better")


@pytest.mark.parametrize("stop", ["switched off", "replaced"])
def test_a_place_that_is_not_defended_lapses_after_a_day(alice, stop):
    new_bot(alice)
    rate("ada", 2)
    alice.patch("bots/ada/", {"on_ladder": False}) if stop == "switched off" else release(alice, "next")
    ratings.note_defence("standard", playing=[], unsettled=[])
    assert shown(alice) == [("ada", 1, 1)]
    a_day_passes()
    assert shown(alice) == ([] if stop == "switched off" else [("ada", 2, None)])


@pytest.mark.parametrize("settled", [True, False])
def test_switching_on_for_a_moment_does_not_renew_a_place(alice, settled):
    new_bot(alice, on_ladder="false")
    who = rate("ada", 2).who
    ratings.note_defence("standard", playing=[], unsettled=[])
    a_day_passes()
    ratings.note_defence("standard", playing=[who], unsettled=[] if settled else [who])
    ratings.note_defence("standard", playing=[], unsettled=[])
    assert Rating.objects.get().undefended_since < timezone.now() - timedelta(hours=23, minutes=59)


def test_a_day_back_on_the_ladder_renews_a_place(alice):
    new_bot(alice)
    Rating.objects.filter(pk=rate("ada", 2).pk).update(made_up_at=timezone.now() - timedelta(hours=1))
    ratings.note_defence("standard", playing=[], unsettled=[])
    assert abs(Rating.objects.get().undefended_since - timezone.now()) < timedelta(minutes=1)


def test_an_author_cannot_buy_matches_until_the_figure_is_good(alice, ladder):
    def is_seated_after(**change):
        alice.patch("bots/ada/", change)
        Trio.objects.all().delete()
        running.mark_due()
        running.attend("standard")
        return Trio.objects.exists()

    new_bot(alice)
    release(alice, "second")
    rate("ada", 1, version=1)
    rate("ada", 1, version=2)
    Rating.objects.update(placed_at=timezone.now())
    assert [is_seated_after(on_ladder=each) for each in (True, False, True)] == [False] * 3
    assert [is_seated_after(version=number) for number in (1, 2)] == [True] * 2
    Rating.objects.update(matches=39)
    assert [is_seated_after(version=number) for number in (1, 2)] == [False] * 2


def test_a_long_ladder_is_paged(alice, client, monkeypatch):
    monkeypatch.setattr(pages, "ROWS_ON_A_PAGE", 2)
    rate("house-random", -3)
    rate("house-expert", 1)
    assert ["house-random" in client.get(f"/ladder/?page={n}").text for n in (1, 2)] == [False, True]
    assert "?page=2" in client.get("/ladder/").text


def test_a_lapsed_place_comes_back_only_once_it_is_settled_again(alice, client):
    player, who = new_bot(alice), rate("ada", 2).who
    ratings.note_defence("standard", playing=[], unsettled=[])
    a_day_passes()
    ratings.note_defence("standard", playing=[who], unsettled=[who])
    assert (shown(alice), standing(alice, player)["reason"]) == ([("ada", 1, None)], "lapsed")
    assert "Its place lapsed" in client.get("/ladder/").text
    ratings.note_defence("standard", playing=[who], unsettled=[])
    assert shown(alice) == [("ada", 1, 1)]


def test_an_owner_goes_back_to_a_version_that_passed_until_the_next_upload(alice, bob):
    new_bot(alice)
    release(alice, "second")
    release(alice, "fails")
    bob.patch("bots/ada/", {"version": 1}, expect=403)
    refused = [
        error_of(alice.patch("bots/ada/", {"version": number}, expect=400))["code"] for number in (3, 9)
    ]
    assert refused == ["failed_check", "no_such_version"]
    assert [alice.patch("bots/ada/", {"version": number})["version"] for number in (1, 2, 1)] == [1, 2, 1]
    release(alice, "fourth")
    assert shown(alice) == [("ada", 4, None)]


def test_going_back_counts_in_a_contest_only_before_its_deadline(alice):
    player = new_bot(alice)
    release(alice, "second")
    arena(alice, "ada", start=False, entries_close_at=(timezone.now() + timedelta(days=1)).isoformat())
    alice.patch("bots/ada/", {"version": 1})

    def playing():
        contest = Tournament.objects.get()
        return Deadlines(contest).of_entries(contest.entries.all())[player].version.number

    assert playing() == 1
    Version.objects.filter(number=1).update(restored_at=timezone.now() + timedelta(days=2))
    assert playing() == 2


def test_the_true_reason_for_having_no_place_is_given(alice, client):
    noisy, new = new_bot(alice), new_bot(alice, "bea")
    rate("ada", 1, margin=0.6, matches=60)
    rate("bea", 1, margin=0.2, matches=6)
    assert [standing(alice, each)["reason"] for each in (noisy, new)] == ["too_uncertain", "too_few_matches"]
    page = " ".join(strip_tags(client.get("/ladder/").text).split())
    assert "ada v1 by alice Not yet known to within ±0.4" in page
    assert "bea v1 by alice 6 of the 10 matches" in page


def test_an_author_is_told_when_a_version_rests_because_its_trios_were_set_aside(alice):
    player = new_bot(alice)
    for _ in range(3):
        assert standing(alice, player)["reason"] == "too_few_matches"
        Trio.objects.create(preset="standard", lineup=[(player, 1)], duplicate=True, ended_at=timezone.now())
    assert standing(alice, player)["reason"] == "set_aside"


def test_a_standing_names_the_rungs_that_are_clearly_beaten_and_the_gap_to_the_next(alice):
    player = new_bot(alice)
    for handle, value in {"house-random": -3.5, "house-search": 1, "ada": 0.9}.items():
        rate(handle, value)
    own = standing(alice, player)
    assert [each["handle"] for each in own["beaten"]] == ["house-random", "house-heuristic"]
    assert (own["next_rung"]["handle"], own["gap"], own["place"], own["of"]) == ("house-search", 0.1, 2, 4)


def test_each_preset_has_its_own_ladder(alice, settings, client):
    settings.LADDER_PRESETS = ["standard", "penalty"]
    new_bot(alice)
    rate("ada", 1, preset="penalty")
    asked = ("", "?preset=penalty", "?scale=penalty", "?scale=made-bid")
    assert [shown(alice, each) for each in asked] == [
        [("ada", 1, None)],
        [("ada", 1, 1)],
        [("ada", 1, 1)],
        [],
    ]
    assert error_of(alice.get("ladder/?preset=classic", expect=400))["attr"] == "preset"
    assert client.get("/ladder/?preset=classic").status_code == 400


@pytest.mark.parametrize(
    ("name", "reason"), [("bid-difference", "always bids 0"), ("whist", "is not one of")]
)
def test_an_operator_is_refused_a_ladder_that_cannot_work(name, reason):
    environment = os.environ | {"SGTMAJOR_LADDER_PRESETS": f"standard,{name}"}
    done = subprocess.run(
        [sys.executable, "-c", "import sgtmajor.settings"], env=environment, capture_output=True, text=True
    )
    assert reason in done.stderr
