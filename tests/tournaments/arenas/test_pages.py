"""What the pages of arenas, schedules and bots tell their visitors."""

import re
from types import SimpleNamespace

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from bots.review.models.analysis import OwedAnalysis
from tests.support.arenas import arena, matches_of
from tournaments.arenas.tasks import fire
from tournaments.events.models.result import Result
from tournaments.events.models.schedule import Schedule
from tournaments.standings.pages import charts
from tournaments.standings.services import tallies

pytestmark = pytest.mark.sqlite_only  # Pages read through the API, whose tests run on both.


@pytest.fixture
def text_of(alice, client, settings):
    settings.MEASURE_LUCK = False
    client.force_login(alice.player.user)

    def read(path):
        response = client.get(f"/{path}")
        assert response.status_code == 200
        return re.sub(r"\s+", " ", strip_tags(response.text))

    return read


def test_the_clock_and_what_is_wrong_show_before_the_start(alice, bob, text_of):
    alice.post("bots/", {"name": "ada"})
    path = arena(alice, start=False, seconds_per_move=0.05, rules={"rounds": 3, "exchange": "none"})
    assert "0.05 s a move, and a bank of 10 s." in text_of(path)
    assert "Standard rules, with changes" in text_of(path)
    assert "0.05 s a move" in text_of("bots/ada/workshop/?tab=matches")
    alice.post(f"{path}entries/", {"player": "ada"})
    assert all("ada is not connected" in text_of(page) for page in (path, "bots/ada/workshop/?tab=matches"))
    bob.post("bots/", {"name": "eve"})
    entry = bob.post(f"{path}entries/", {"player": "eve"})
    assert "eve is not connected" not in text_of(path)
    alice.delete(f"{path}entries/{entry['id']}/")
    assert "1 removed, and kept out eve Let it back" in text_of(path)


@pytest.mark.slow
def test_the_stand_in_stablemates_and_owed_luck_are_explained(alice, mock_bots, work, text_of, settings):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    alice.post("bots/", {"name": "bea", "url": mock_bots.url("crashes")})
    path = arena(alice, "ada", "bea", sittings=1)
    work()
    [match] = matches_of(alice, path)
    cost = f"−{-min(seat['fault_points'] for seat in match['seats'])}"
    page = text_of(path)
    assert f"bea by alice stand-in played: {cost}" in page
    assert f"(stand-in played: {cost})" in page
    assert "– house-heuristic filler" in page
    assert re.search(r"ada leads bea by [\d.]+ a round, which is too close to call", page)
    assert f"for bea in 3 rounds. Each counts as the worst score possible, so the standings add {cost}" in (
        text_of(f"matches/{match['id']}/")
    )
    assert "has put off measuring luck: 1 match is not yet adjusted" in page
    settings.MEASURE_LUCK = True
    assert "Luck is still being measured" in text_of(path)
    OwedAnalysis.objects.all().delete()
    assert "not yet adjusted" not in text_of(path)


@pytest.mark.parametrize(("ranking", "judged"), [("points", False), ("adjusted", True)])
def test_close_calls_are_judged_only_on_the_figure_that_gives_the_places(
    alice, mock_bots, work, text_of, ranking, judged
):
    for name in ("ada", "bea"):
        alice.post("bots/", {"name": name, "url": mock_bots.url("crashes")})
    path = arena(alice, "ada", "bea", sittings=2, ranking=ranking)
    work()
    Result.objects.update(luck=1)
    tallies.rebuild()
    page = text_of(path)
    assert ["≈" in page, " leads " in page, "do not decide the places" not in page] == [judged] * 3


@pytest.mark.parametrize(
    ("points", "luck", "too_close"), [([20, -16], [18, -18], True), ([20, 21], [20, 21], False)]
)
def test_the_api_judges_an_arena_ranked_by_total_on_its_totals(
    alice, work, settings, points, luck, too_close
):
    settings.MEASURE_LUCK = False
    path = arena(alice, "house-random", sittings=2, ranking="points", rules={"rounds": 3})
    work()
    Result.objects.update(points=0, luck=0)
    own = Result.objects.filter(entry__player__handle="house-random")
    for result, scored, dealt in zip(own, points, luck, strict=True):
        own.filter(pk=result.pk).update(points=scored, luck=dealt)
    tallies.rebuild()
    first = alice.list(f"{path}standings/")[0]
    assert (first["player"], first["too_close_to_call"]) == ("house-random", too_close)


@pytest.mark.slow
def test_duplicate_deals_have_no_footnote_about_luck(alice, work, text_of):
    path = arena(alice, "house-random", sittings=6, deals="duplicate")
    work()
    page = text_of(path)
    assert "95% interval" in page
    assert "luck" not in page


def test_a_director_can_pause_and_resume_on_the_arenas_page(alice, bob, text_of):
    path = arena(alice, "house-random")
    assert "Pause Matches in play" in text_of(path)
    assert "Pause" not in text_of(arena(bob, "house-random"))
    alice.post(f"{path}pause/")
    assert "Resume" in text_of(path)


def test_a_new_schedule_takes_the_visitors_time_zone(text_of, client):
    assert re.search('name="time_zone" value=""[^>]* data-own-zone', client.get(reverse("new-schedule")).text)


def test_a_schedule_says_that_it_is_skipping_and_offers_a_season(alice, text_of):
    alice.post("seasons/", {"name": "Spring"})
    path = f"schedules/{alice.post('schedules/', {'name': 'Daily', 'cron': '0 0 * * *'})['id']}/"
    Schedule.objects.update(next_slot=timezone.now())
    fire(Schedule.objects.get().pk)
    page = text_of(path)
    assert "Slots are being skipped (1 so far). No bot that can play is entered" in page
    assert "The next arena starts" not in page
    assert "Season None Spring" in page
    assert "Skipping its slots" in text_of("tournaments/")


def test_a_clubs_page_leads_to_its_own_schedules(alice, text_of):
    club = alice.post("clubs/", {"name": "Class", "is_public": True})["id"]
    alice.post("schedules/", {"name": "Practice", "cron": "0 * * * *", "club": club})
    alice.post("schedules/", {"name": "Elsewhere", "cron": "0 * * * *"})
    page = text_of(f"clubs/{club}/")
    assert "Practice Next arena" in page
    assert "Elsewhere" not in page


def test_a_retired_bot_offers_nothing_and_an_arenas_form_opens_on_arena(alice, client, text_of):
    alice.post("bots/", {"name": "ada"})
    assert "/tournaments/new/?kind=arena" in client.get("/bots/ada/workshop/?tab=matches").text
    assert re.findall(
        r'name="kind" value="(\w+)" checked', client.get("/tournaments/new/?kind=arena").text
    ) == ["arena"]
    alice.delete("bots/ada/")
    assert "bots/ada/" not in "".join(
        re.findall(r'data-api="([^"]*)"', client.get("/bots/ada/workshop/").text)
    )
    assert "retired for good" in text_of("bots/ada/workshop/")


def test_the_bars_scale_is_labelled():
    assert charts.interval_ticks([SimpleNamespace(interval=each) for each in ((-2, 1), (0, 2))]) == [
        (-2, 0, "start"),
        (0, 50, "middle"),
        (2, 100, "end"),
    ]
