"""Not playing never pays, a finished season stays, and a season hides its private nights."""

import pytest
from django.core.management import call_command

from tests.support.api import error_of
from tests.support.arenas import arena, id_of, night, rows
from tests.support.night import Night
from tournaments.arenas.services import schedules
from tournaments.events.models.result import Result
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.services import tallies

PENALTY = {"preset": "penalty"}


def season(director, **terms):
    return f"seasons/{director.post('seasons/', {'name': 'Spring', **terms}, expect=201)['id']}/"


def column(standings, *names):
    return [(name, *(row[each] for each in names)) for name, row in standings.items()]


def charted(caller, path):
    return {each["name"]: each["scores"][-1] for each in caller.get(f"{path}progress/")["series"]}


def test_arriving_late_or_going_home_wins_no_penalty_night(alice, client):
    usual = {"Abel": 4, "Bea": 8, "Cy": 12}
    path = night(alice, [usual, "Gwen"], [usual], [{"Abel": 4, "Bea": 8, "Dirk": 12}], rules=PENALTY)
    assert column(rows(alice, path), "rank", "score", "missed_points", "unranked_because") == [
        ("Abel", 1, 12, 0, None),
        ("Bea", 2, 24, 0, None),
        ("Dirk", 3, 28, 16, None),
        ("Cy", 4, 32, 8, None),
        ("Gwen", None, None, 16, "not_played"),
    ]
    assert charted(alice, path) == {"Abel": 12, "Bea": 24, "Dirk": 28, "Cy": 32, "Gwen": 24}
    page = " ".join(client.get(f"/{path}").text.split())
    assert "A missed sitting counts as the average of those who played it." in page


@pytest.mark.parametrize("rules", [{"preset": "standard"}, {"preset": "nine-five-two"}, PENALTY])
@pytest.mark.parametrize("played", [1, 2, 3, 4])
def test_a_table_that_gives_up_keeps_no_seats_advantage(alice, rules, played):
    """The dealer always takes the same tricks, so over whole cycles all three are level."""
    event = Night(alice, 6, rules=rules)
    stopping, finishing = event.seat("Ada Ben Cy", "Di Eve Fay")["tables"]
    event.report(finishing, totals=[30, 36, 42] if rules == PENALTY else [20, 0, -20])
    for number in range(played):
        tricks = [(10, 3, 3)[(seat - number) % 3] for seat in range(3)]
        alice.post(event.at(stopping, "rounds/"), {"revision": number, "tricks_won": tricks})
    alice.post(event.at(stopping, "abandon/"), {"remedy": "keep-scores", "reason": "The last bus"})
    level = (8 + 24 if played >= 3 else 36) if rules == PENALTY else 0
    for name, wanted in (("total", level), ("placing_points", 1), ("rounds", played // 3 * 3)):
        assert [event.standings(name)[each] for each in ("Ada", "Ben", "Cy")] == [wanted] * 3


def test_totals_of_a_broken_cycle_count_as_missed_but_a_match_won_on_its_condition_counts_whole(alice):
    event = Night(alice, 6, rules={"preset": "classic"})
    stopped, won = event.seat("Ada Ben Cy", "Di Eve Fay")["tables"]
    event.report(stopped, totals=[4, -4, 0], rounds_played=2, ended_early=True)
    event.report(won, rounds=[{"tricks_won": [12, 2, 2]}])
    assert event.standings() == {"Di": 4, "Ada": 0, "Ben": 0, "Cy": 0, "Fay": -1, "Eve": -3}
    assert [name for name, wins in event.standings("wins").items() if wins] == ["Di"]


def test_a_match_that_an_arena_lost_counts_as_its_average(alice, work, settings):
    settings.MEASURE_LUCK = False
    bots = ("house-heuristic", "house-random", "house-spare-1")
    path = arena(alice, *bots, rules=PENALTY | {"rounds": 3})
    work()
    Result.objects.filter(sitting__number=2, entry__player__handle=bots[0]).update(current=False)
    tallies.rebuild()
    points = list(Result.objects.filter(current=True).values_list("points", flat=True))
    standings = rows(alice, path)
    assert standings[bots[0]]["missed_points"] == pytest.approx(sum(points) / 5)
    assert charted(alice, path) == {name: row["score"] for name, row in standings.items()}


def penalty_season(director, **terms):
    spring = season(director, **terms)
    for scores in ({"Ann": 4, "Bea": 11, "Victor": 9}, *[{"Ann": 4, "Bea": 8, "Cy": 12}] * 2):
        night(director, [scores], season=id_of(spring), rules=PENALTY)
    return spring


@pytest.mark.parametrize(("best_of", "scores"), [(None, [12, 25, 27, 32]), (2, [8, 16, 17, 24])])
def test_coming_once_wins_no_penalty_season(alice, client, best_of, scores):
    spring = penalty_season(alice, best_of=best_of, ranking="points")
    standings = rows(alice, spring)
    assert (next(iter(standings)), [row["score"] for row in standings.values()]) == ("Ann", scores)
    assert charted(alice, spring) == {name: row["score"] for name, row in standings.items()}
    assert "Missed:</span>(8)" in client.get(f"/{spring}").text


def test_leaving_after_a_win_gains_nothing_in_best_nights_or_over_all_time(alice):
    event = Night(alice, 4)
    spring = season(alice, club=event.club, best_of=1)
    alice.patch(event.path, {"season": id_of(spring)})
    event.report(event.seat("Ada Ben Cy")["tables"][0], totals=[5, 1, -6])
    alice.delete(f"{event.path}entries/{event.entry['Ada']}/")
    event.report(event.seat("Ben Cy Di")["tables"][0], totals=[5, 1, -6])
    assert column(rows(alice, spring), "score")[:2] == [("Ben", 1.5), ("Ada", 1)]
    careers = {row["name"]: row["average"] for row in alice.list(f"clubs/{event.club}/all-time/")}
    assert (careers["Ada"], careers["Ben"]) == (1.5, 1.5)


def test_a_new_club_season_ranks_by_placing_and_no_season_changes_its_ranking_unasked(alice):
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    assert alice.get(season(alice, club=club))["ranking"] == "placing"
    by_points = season(alice, club=club, ranking="points")
    assert alice.patch(by_points, {"best_of": 3})["ranking"] == "points"


def test_a_finished_season_stays_until_it_is_reopened(alice):
    spring = season(alice)
    path = night(alice, [{"Ann": 3, "Bea": -1, "Cy": -2}], season=id_of(spring))
    alice.patch(spring, {"finished": True})
    kept = alice.get(f"{spring}standings/"), alice.get(f"{spring}progress/")
    night(alice, [{"Ann": -9, "Bea": 1, "Di": 8}], season=id_of(spring))
    entry = alice.list(f"{path}entries/")[0]["id"]
    alice.post(f"{path}penalties/", {"entry": entry, "points": -20, "reason": "Late"})
    tallies.rebuild()
    alice.patch(spring, {"finished": True, "ranking": "points", "name": "Spring"})
    assert (alice.get(f"{spring}standings/"), alice.get(f"{spring}progress/")) == kept
    assert error_of(alice.patch(spring, {"ranking": "placing"}, expect=409))["code"] == "season_finished"
    alice.patch(spring, {"finished": False})
    assert list(rows(alice, spring)) == ["Di", "Bea", "Cy", "Ann"]


def test_a_season_finished_before_any_result_stays_empty_until_it_is_reopened(alice):
    spring = season(alice)
    alice.patch(spring, {"finished": True})
    night(alice, [{"Ann": 3, "Bea": -1, "Cy": -2}], season=id_of(spring))
    call_command("migrate", verbosity=0, skip_checks=True)
    assert rows(alice, spring) == {}
    assert alice.get(f"{spring}progress/") == {"steps": [], "series": []}
    assert error_of(alice.patch(spring, {"ranking": "placing"}, expect=409))["code"] == "season_finished"
    alice.patch(spring, {"finished": False})
    assert list(rows(alice, spring)) == ["Ann", "Bea", "Cy"]


def test_a_schedule_feeds_a_finished_season_no_more(alice, work, settings):
    settings.MEASURE_LUCK = False
    spring = season(alice)
    terms = {"name": "Daily", "cron": "0 0 * * *", "sittings": 1, "rules": {"rounds": 3}}
    made = alice.post("schedules/", terms | {"season": id_of(spring)})["id"]
    alice.post(f"schedules/{made}/entries/", {"player": "house-random"})

    def fire(day):
        Schedule.objects.update(next_slot=f"2020-01-0{day}T00:00Z")
        schedules.fire(made)

    fire(1)
    work()
    fire(2)
    alice.patch(spring, {"finished": True})
    kept = rows(alice, spring)
    work()
    fire(3)
    work()
    assert (rows(alice, spring), len(kept)) == (kept, 3)
    assert [each.season_id for each in Tournament.objects.order_by("pk")] == [id_of(spring)] * 2 + [None]


@pytest.mark.parametrize(("finished", "order"), [(False, ["Ann", "Victor"]), (True, ["Victor", "Ann"])])
def test_migrating_corrects_earlier_tallies_and_a_finished_season_keeps_its_champion(alice, finished, order):
    spring = penalty_season(alice)
    Season.objects.update(finished=finished)
    for tally in Tally.objects.all():
        for name in ("played", "missed", "missed_points", "absence"):
            del tally.sums[name]
        tally.save()
    for _ in range(2):
        call_command("migrate", verbosity=0, skip_checks=True)
        standings = rows(alice, spring)
        assert list(standings)[:2] == order
        assert [row["place"] for row in standings.values()] == [1, 2, 3, 4]
        assert (standings["Ann"]["total"], standings["Victor"]["total"]) == (12, 25)


@pytest.mark.parametrize("terms", [{}, {"best_of": 2}, {"ranking": "points", "tie_breaks": ["head_to_head"]}])
@pytest.mark.parametrize("finished", [False, True])
@pytest.mark.slow
def test_a_members_only_night_changes_nothing_that_a_stranger_sees(alice, stranger, client, terms, finished):
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    spring = season(alice, club=club, visibility="public", **terms)
    shared = {"club": club, "season": id_of(spring), "rules": PENALTY}
    public = Night(alice, 3, visibility="public", **shared)
    public.report(public.seat("Ada Ben Cy")["tables"][0], totals=[4, 8, 8])
    public.post("close/")
    ada = rows(alice, spring)["Ada"]["player_id"]
    routes = [f"{spring}{view}/" for view in ("standings", "progress")] + [f"clubs/{club}/all-time/"]
    routes += [f"players/{ada}/{view}/?season={id_of(spring)}" for view in ("statistics", "head-to-head")]
    pages = [f"/api/v1/{spring}standings/?format=csv", f"/{spring}embed/"]

    def seen():
        return [client.get(page).text for page in pages + [f"/api/v1/{route}" for route in routes]]

    before = seen()
    private = Night(alice, 3, name="Secret night", visibility="members", **shared)
    private.post("entries/", {"name": "Secret guest"})
    for others in ("Ben Cy", "Ada Ben"):
        seats = [private.entry[name] for name in ("Secret guest", *others.split())]
        number = private.post("sittings/", {"tables": [seats]})["number"]
        private.report(private.post(f"sittings/{number}/publish/")["tables"][0], totals=[1, 7, 31])
    private.post("close/")
    alice.patch(spring, {"finished": finished})
    assert seen() == before
    assert list(rows(stranger, spring)) == ["Ada", "Ben", "Cy"]
    others = [f"/{spring}", f"/{spring}print/", f"/clubs/{club}/", f"/clubs/{club}/all-time/"]
    for page in (*others, f"/api/v1/clubs/{club}/champions/"):
        assert "Secret" not in client.get(page).text
    assert rows(public.member("Ada"), spring)["Secret guest"]["points"] == 2
    assert len(alice.list(f"clubs/{club}/champions/")) == finished
