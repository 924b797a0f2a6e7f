"""The recipe for a new kind of bot: one class, and one line in the registry."""

import pytest
from django.utils import timezone

from bots import kinds
from bots.kinds.base import Answer, Kind
from bots.workshop.models.bot import Version
from bots.workshop.models.log import Check
from bots.workshop.services import checks
from games.play.models.match import Match
from games.play.models.seat import Fault
from games.rules.verify import verify
from tests.support.api import HOUSE


class FirstOptions(Kind):
    name = "first"
    remote = False

    @classmethod
    def accepts(cls, url):
        return url == "first:"

    async def ask(self, observation, seconds, context):
        decision = observation["decision"]
        return Answer(choice=decision["options"][: decision["min"]], note="The first.")


@pytest.fixture(autouse=True)
def registered():
    before = dict(kinds.KINDS)
    kinds.KINDS.clear()
    kinds.KINDS.update({"first": FirstOptions, **before})
    yield
    del kinds.KINDS["first"]


def test_a_new_kind_is_registered_checked_queued_played_and_logged(alice, work):
    assert alice.post("bots/", {"name": "ada", "url": "first:"})["kind"] == "first"
    check = alice.post("bots/ada/checks/")
    assert check["passed"]
    assert "play" in [finding["decision"] for finding in check["findings"]]
    match = alice.post("matches/", {"rules": {"rounds": 1}, "seats": ["ada", *HOUSE]})["id"]
    work()
    assert Match.objects.get().lane == "compute"
    assert verify(alice.get(f"matches/{match}/record/")).is_over
    assert not Fault.objects.exists()
    assert {call["note"] for call in alice.list("bots/ada/calls/")} == {"The first."}


def test_a_bot_that_is_waited_for_keeps_the_match_on_a_waiting_lane(alice, mock_bots):
    alice.post("bots/", {"name": "ada", "url": "first:"})
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    lineups = [["ada", "hook", HOUSE[0]], ["ada", "hook", "alice"], ["ada", HOUSE[0], "alice"]]
    made = [alice.post("matches/", {"seats": seats})["id"] for seats in lineups]
    assert [Match.objects.get(pk=pk).lane for pk in made] == ["arena", "mixed", "live"]


def test_a_check_that_keeps_breaking_is_given_up(alice, monkeypatch):
    monkeypatch.setattr(FirstOptions, "ask", lambda *arguments: 1 / 0)
    alice.post("bots/", {"name": "ada", "url": "first:"})
    check = Check.objects.create(version=Version.objects.get(), due_at=timezone.now())
    with pytest.raises(ZeroDivisionError):
        checks.run_requested(check.pk)
    Check.objects.update(created_at=timezone.now() - 3 * checks.TIME_TO_RUN)
    checks.run_requested(check.pk)
    assert [each["passed"] for each in alice.list("bots/ada/checks/")] == [False]
