"""A season's figures, as a member would check them."""

import re

import pytest

from tests.support.night import Night, names_at

pytestmark = pytest.mark.sqlite_only  # Pages share the API's queries, whose tests run on both.


def season_of(director, *nights, **terms):
    """Each night is the totals of Ada, Ben and Cy, and then perhaps of Di, Eve and Fay."""
    club = director.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
    season = director.post("seasons/", {"name": "Winter", "club": club, **terms})["id"]
    for totals in nights:
        night = Night(director, len(totals), club=club, season=season)
        tables = night.seat(*("Ada Ben Cy", "Di Eve Fay")[: len(totals) // 3])["tables"]
        for index, table in enumerate(tables):
            night.report(table, totals=totals[3 * index : 3 * index + 3])
    return f"seasons/{season}/", night


@pytest.mark.parametrize(
    ("terms", "leader", "nights", "scores"),
    [
        ({"best_of": 2, "ranking": "points"}, "Ada", [(9, True), (-30, False), (8, True)], [9, -21, 17]),
        ({"best_of": 2}, "Ada", [(2, True), (0, False), (2, True)], [2, 2, 4]),
        ({"ranking": "points"}, "Cy", [(0, True), (10, True), (0, True)], [0, 10, 10]),
    ],
)
def test_the_chart_and_the_nights_add_up_to_the_table(alice, client, terms, leader, nights, scores):
    season, _ = season_of(alice, [9, -9, 0], [-30, 20, 10], [8, -8, 0], minimum_attendance=2, **terms)
    page = client.get(f"/{season}")
    standings = page.context["standings"]
    first, charted = standings.results[0].player, [line for line, _, _ in standings.chart.leaders]
    assert (first.name, standings.night_cells[first.pk], charted[0].totals) == (leader, nights[::-1], scores)
    assert [line.totals[-1] for line in charted] == [row.score for row in standings.results]
    assert len(re.findall("<s>", page.text)) == (3 if "best_of" in terms else 0)
    assert "fewer than 2 nights has no rank yet" in page.text


@pytest.mark.parametrize(
    ("decides", "finalists", "champion"),
    [("night", {"Di", "Ada", "Eve"}, "Ben"), ("season", {"Ben", "Di", "Ada"}, None)],
)
def test_a_final_gives_its_players_the_first_three_places(alice, decides, finalists, champion):
    season, night = season_of(alice, [0, 90, -90, 0, 0, 0], [20, -10, -10, 30, 1, -31], ranking="points")
    final, other = night.seat(decides=decides)["tables"]
    assert set(names_at(final)) == finalists
    night.report(other, totals=[40, -20, -20])
    assert night.get("standings/")["finalists"] == []
    night.report(final, totals=[1, 0, -1])

    ranks = night.standings("rank")
    assert (list(ranks)[:3], list(ranks.values())[:4]) == (names_at(final), [1, 2, 3, 4])
    in_season = [row["name"] for row in alice.list(f"{season}standings/")]
    assert in_season[0] == champion if champion else in_season[:3] == names_at(final)

    penalty = {"entry": final["players"][0]["entry"], "points": -5, "sitting": 2, "reason": "Revoke"}
    night.post("penalties/", penalty)
    assert list(night.standings())[2] == names_at(final)[0]


def test_a_night_ranked_by_placing_charts_its_placing_points(alice):
    night = Night(alice, 4, ranking="placing")
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[1, 9, -10])
    night.report(night.seat("Ada Ben Di")["tables"][0], totals=[2, -3, 1])
    series = night.get("progress/")["series"]
    assert {each["name"]: each["scores"] for each in series} == {
        "Ada": [1, 3],
        "Ben": [2, 2],
        "Cy": [0, 1],
        "Di": [1, 2],
    }
