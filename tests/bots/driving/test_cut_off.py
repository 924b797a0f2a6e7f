"""A worker that was cut off from the network blames no bot for the calls that it lost."""

import time

import pytest

from games.play.models.seat import Fault
from games.web import connectivity
from tests.support.api import HOUSE
from tests.support.mock_bots import first_options
from tests.support.workers import let_time_pass


@pytest.fixture
def cut(monkeypatch):
    """Call it to end a silence of the database, as the watching thread would."""
    answers = connectivity._Answers()
    monkeypatch.setattr(connectivity, "_answers", answers)

    def cut():
        answers.latest = time.monotonic() - 5
        connectivity.note_answer()
        answers.latest = float("inf")  # Nothing keeps asking here.

    return cut


def test_a_call_that_failed_in_a_cut_is_made_again_and_a_later_failure_counts(alice, mock_bots, work, cut):
    def script(seen):
        if seen["version"] != 2:
            return first_options(seen)
        if calls().count(2) == 1:
            cut()
        return b"garbled"

    def calls():
        return [each.observation["version"] for each in mock_bots.requests if each.observation["decision"]]

    mock_bots.scripts["unlucky"] = script
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("unlucky")})
    terms = {"rules": {"rounds": 1}, "seats": ["ada", *HOUSE], "first_dealer": 0}
    match = alice.post("matches/", terms)["id"]
    work()
    let_time_pass(1)
    work()
    assert alice.get(f"matches/{match}/")["status"] == "finished"
    assert calls().count(2) == 2
    assert list(Fault.objects.values_list("match_version", flat=True)) == [2]


def test_a_check_that_failed_in_a_cut_is_run_again(alice, mock_bots, work, cut):
    cuts = [cut]

    def script(seen):
        if cuts:
            cuts.pop()()
            return b"lost"
        return first_options(seen)

    mock_bots.scripts["unlucky"] = script
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("unlucky")})
    arena = alice.post("tournaments/", {"name": "Open", "kind": "arena"})["id"]
    alice.post(f"tournaments/{arena}/entries/", {"player": "ada"})
    work()
    assert not cuts
    assert [check["passed"] for check in alice.list("bots/ada/checks/")] == [True]
