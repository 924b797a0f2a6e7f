"""What a bot's public page and its workshop say of its standing and its events."""

import pytest

from bots.workshop.models.bot import Bot
from sgtmajor.site.pages.goals import rating_chart
from tests.support.arenas import arena
from tests.support.contests import in_hours, let_hours_pass
from tests.support.ladder import rate
from tests.support.reading import page_text
from tests.support.uploading import python_bot, upload
from tournaments.ladder.queries.standing import rungs

pytestmark = pytest.mark.usefixtures("python_runner")


@pytest.fixture
def ada(alice):
    upload(alice, "bots/", name="ada")
    for rung, value in zip(rungs(), (-4, 0, 0.6, 1), strict=True):
        rate(rung.handle, value, margin=0.05)


@pytest.mark.usefixtures("ada")
def test_there_is_always_a_next_goal(alice, bob):
    upload(bob, "bots/", name="bea")
    rate("bea", 3)
    for value, beaten, goal in (
        (-1.5, 1, "beat house-heuristic, which is 1.50 points a round ahead."),
        (0.1, 1, "beat house-heuristic clearly."),
        (2, 4, "catch bea, one place above at +3.00."),
        (4, 4, "stay on top."),
    ):
        rate("ada", value)
        for text in (page_text(bob, "/bots/ada/"), page_text(alice, "/bots/ada/workshop/")):
            assert (text.count("Beaten"), f"Next goal: {goal}" in text) == (beaten, True)


@pytest.mark.usefixtures("ada")
def test_the_chart_puts_each_version_between_its_rungs(alice):
    upload(alice, "bots/ada/versions/", python_bot())
    rate("ada", -2, version=1)
    rate("ada", -1, version=2)
    chart = rating_chart(Bot.objects.get(player__handle="ada"), "standard")
    (_, random), (_, heuristic) = chart.rungs
    first, second = chart.marks
    assert (first.rating.version, first.across < second.across) == (1, True)
    assert heuristic < second.top < second.middle < second.bottom < first.middle < random
    assert "Version 2: −1.00" in page_text(alice, "/bots/ada/workshop/?tab=matches")


@pytest.mark.usefixtures("ada")
def test_each_of_the_sites_ladders_can_be_shown(alice, settings):
    settings.LADDER_PRESETS = ["standard", "classic"]
    rate("ada", -1.25)
    rate("ada", 0.75, preset="classic")
    for page in ("/bots/ada/?", "/bots/ada/workshop/?tab=matches&"):
        assert all(words in page_text(alice, page) for words in ("Standard Classic", "Version 1: −1.25"))
        text = page_text(alice, f"{page}preset=classic")
        assert ("Points a round +0.75" in text, "Version 1: +0.75" in text) == (True, True)


@pytest.mark.usefixtures("ada")
def test_only_the_owner_is_told_why_it_is_off_and_nobody_is_offered_a_seat(alice, bob):
    assert "Sit down" in page_text(bob, "/bots/ada/")
    rate("ada", 1)
    alice.patch("bots/ada/", {"on_ladder": False})
    assert "Its place lapses within a day." in page_text(bob, "/bots/ada/")
    assert "It is switched off" in page_text(alice, "/bots/ada/workshop/")
    assert not any(words in page_text(bob, "/bots/ada/") for words in ("switched off", "Sit down"))


def test_it_says_which_version_will_play_and_offers_no_closed_contest(alice, bob, work):
    upload(bob, "bots/", name="bea")
    entered = arena(alice, start=False, name="Entered cup", entries_close_at=in_hours(1))
    arena(alice, start=False, name="Other cup", entries_close_at=in_hours(1))
    bob.post(f"{entered}entries/", {"player": "bea"})
    assert "Other cup" in page_text(bob, "/bots/bea/workshop/?tab=matches")
    let_hours_pass(2)
    work()
    upload(bob, "bots/bea/versions/", python_bot())
    text = page_text(bob, "/bots/bea/workshop/?tab=matches")
    assert "Entered cup Version 1 will play. Entries have closed." in text
    assert "Other cup" not in text
