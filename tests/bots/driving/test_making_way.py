"""An uploaded bot loses nothing when its table waits for memory, is interrupted, or loses its process."""

from contextlib import ExitStack

import pytest

from bots.driving.services import driver
from bots.driving.turns import sandboxed
from bots.kinds import processes, seated, thinking
from bots.sandbox import bundles, memory
from games.play.models.match import Match
from tests.bots.sandbox.playing import moves, play
from tests.bots.workshop.test_uploads import FICKLE
from tests.support.api import HOUSE
from tests.support.uploading import upload

pytestmark = [pytest.mark.usefixtures("python_runner"), pytest.mark.slow]


@pytest.fixture
def no_room(monkeypatch):
    """Call it to take the whole budget. It is given back once a job has waited twice. Returns the waits."""
    waits, wait_for = [], thinking.wait_for

    def counting(future, meanwhile=lambda: None):
        def note():
            meanwhile()
            waits.append(future.running())
            if len(waits) == 2:
                taken.close()

        return wait_for(future, note)

    def take():
        monkeypatch.setattr(thinking, "wait_for", counting)
        taken.enter_context(thinking.room_for_program(memory.budget()))
        return waits

    with ExitStack() as taken:
        yield take


def test_a_check_that_waits_for_room_passes(alice, no_room):
    waits = no_room()
    assert upload(alice, "bots/", name="patient")["check"]["passed"] is True
    assert waits[:2] == [False, False]


def test_a_match_that_waits_for_room_costs_its_bot_no_time_and_no_fault(alice, no_room):
    upload(alice, "bots/", name="patient")
    match = alice.post("matches/", {"seats": ["patient", *HOUSE], "rules": {"rounds": 1}})["id"]
    bank_ms, waits = Match.objects.get().seats.get(index=0).bank_ms, no_room()
    driver.drive(match)
    played = Match.objects.get()
    assert (waits[:2], played.status, played.seats.get(index=0).bank_ms) == ([False] * 2, "finished", bank_ms)
    assert alice.list("bots/patient/faults/") == []


@pytest.mark.parametrize("unloaded_at", [(), (7, 30, 60)])
def test_a_table_that_is_interrupted_at_every_move_plays_the_same_match(monkeypatch, unloaded_at):
    bundle = bundles.from_upload("bot.py", FICKLE.encode())
    expected, slices = play(bundle, rounds=2), []
    monkeypatch.setattr(processes, "is_interrupted", lambda: True)
    monkeypatch.setattr(sandboxed, "_MOST_SECONDS_OWED", 0)
    whole = sandboxed.Table.play

    async def in_slices(table, until=None):
        if until:
            return await whole(table, until)
        if len(slices) in unloaded_at:
            seated.release(table.match_id)
        slices.append(table.game.version)
        earlier = [move.document() for state in table.game.rounds[:-1] for move in state.moves]
        table.host = sandboxed._InPlace(earlier)
        return await sandboxed.play_slice(table)

    monkeypatch.setattr(sandboxed.Table, "play", in_slices)
    table = play(bundle, rounds=2)
    assert (moves(table), len(slices), table.faults) == (moves(expected), len(moves(expected)), [])
    assert table.chairs[0].clock == expected.chairs[0].clock
