"""Tables that are played on the event loop, and saved together. The commits here are real."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import NoneType
from uuid import UUID

import pytest
from django.db import IntegrityError, connection, transaction

from bots.driving.services import driver, saving
from games.play.models.match import Match
from games.play.models.seat import Fault
from games.play.services import leases, matches
from games.play.services.progress import StaleMatchError, load_game
from games.rules.verify import verify
from tests.support.api import HOUSE

pytestmark = pytest.mark.django_db(transaction=True)


def open_matches(client, seats, count):
    return [client.post("matches/", {"seats": seats, "rules": {"rounds": 1}})["id"] for _ in range(count)]


def take_and_play(match_id, moves):
    match = leases.claim(match_id)
    game = load_game(match)
    for _ in range(moves):
        game.apply(game.decision.seat, game.decision.options[: game.decision.min])
    return match, game


def test_tables_played_side_by_side_end_whole_and_keep_their_faults(alice, mock_bots):
    alice.post("bots/", {"name": "sound", "url": mock_bots.url()})
    alice.post("bots/", {"name": "cheat", "url": mock_bots.url("cheats")})
    made = open_matches(alice, ["sound", "cheat", HOUSE[0]], 3)

    def drive(match):
        driver.drive(match)
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(drive, made))
    assert all(verify(alice.get(f"matches/{match}/record/")).is_over for match in made)
    assert list(Fault.objects.values_list("seat__index", flat=True)) == [1] * 9


def test_a_stale_or_locked_match_holds_up_no_other(alice):
    open_matches(alice, ["alice", *HOUSE], 3)
    locked, stale, free = Match.objects.all()

    def mark(match):
        return lambda: Match.objects.filter(pk=match.pk).update(end_reason="Saved")

    def refuse():
        raise StaleMatchError

    gate = threading.Event()
    saving._thread.submit(gate.wait)
    writes = {locked: mark(locked), stale: refuse, free: mark(free)}
    saves = {match: saving.save_soon(match.pk, write, alone=False) for match, write in writes.items()}
    with transaction.atomic():
        matches.lock(locked)
        gate.set()
        if connection.vendor == "postgresql":  # On SQLite any transaction holds up every other.
            saves[free].result(60)
        assert not saves[locked].done()
    saves[locked].result(60)
    assert isinstance(saves[stale].exception(60), StaleMatchError)
    assert set(Match.objects.filter(end_reason="Saved")) == {locked, free}


def test_moves_saved_together_reach_only_the_matches_that_are_still_ours(alice, mock_bots):
    alice.post("bots/", {"name": "sound", "url": mock_bots.url()})
    first, second = open_matches(alice, ["sound", *HOUSE], 2)

    overtaken = take_and_play(first, 9)
    leases.release(overtaken[0])
    ours = [take_and_play(first, 4), take_and_play(second, 7)]
    gate = threading.Event()
    saving._thread.submit(gate.wait)
    refused, *saves = (saving.save_moves_soon(*each) for each in [overtaken, *ours])
    gate.set()
    assert isinstance(refused.exception(60), StaleMatchError)
    for save, (match, game) in zip(saves, ours, strict=True):
        save.result(60)
        stored = Match.objects.get(pk=match.pk)
        assert (stored.version, stored.lease_until) == (game.version, match.lease_until)
        assert load_game(stored).round.moves == game.round.moves
        assert stored.rounds.get().trump == game.round.trump


def test_a_patient_save_goes_with_the_first_that_cannot_wait(alice, mock_bots):
    alice.post("bots/", {"name": "sound", "url": mock_bots.url()})
    first, second = open_matches(alice, ["sound", *HOUSE], 2)
    patient = saving.save_moves_soon(*take_and_play(first, 2), within=300)
    with pytest.raises(TimeoutError):
        patient.result(0.1)
    saving.save_moves_soon(*take_and_play(second, 1)).result(60)
    patient.result(60)
    assert [Match.objects.get(pk=pk).version for pk in (first, second)] == [3, 2]


def test_a_table_that_raises_fails_alone_and_leaves_nothing_behind(alice, mock_bots):
    alice.post("bots/", {"name": "sound", "url": mock_bots.url()})
    raising, marked, unsavable, sound = open_matches(alice, ["sound", *HOUSE], 4)

    def mark(match):
        Match.objects.filter(pk=match).update(end_reason="Saved")

    def break_a_constraint():
        mark(raising)
        Match.objects.filter(pk=raising).update(first_dealer=7)

    broken, whole = take_and_play(unsavable, 3), take_and_play(sound, 3)
    broken[1].round.moves[-1] = None
    gate = threading.Event()
    saving._thread.submit(gate.wait)
    saves = [
        saving.save_soon(UUID(raising), break_a_constraint, alone=False),
        saving.save_soon(UUID(marked), lambda: mark(marked), alone=False),
        saving.save_moves_soon(*broken),
        saving.save_moves_soon(*whole),
    ]
    gate.set()
    assert [type(each.exception(60)) for each in saves] == [
        IntegrityError,
        NoneType,
        AttributeError,
        NoneType,
    ]
    assert Match.objects.get(end_reason="Saved").pk == UUID(marked)
    assert [Match.objects.get(pk=pk).version for pk in (unsavable, sound)] == [1, 4]
