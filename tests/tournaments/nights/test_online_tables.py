import pytest
from django.test import Client as Browser

from tests.support.night import Night, names_at, refusal


@pytest.fixture
def night(alice, work):
    night = Night(alice, 2, kind="online", rules={"rounds": 2})
    night.post("entries/", {"player": "house-random"})
    return night


def match_of(table):
    return f"matches/{table['matches'][0]['match']}/"


def play(work, players, until=lambda observation: False):
    while True:
        work()
        turns = [(player, turn) for player in players for turn in player.list("turns/")]
        if not turns or until(turns[0][1]):
            return
        turns[0][0].move(turns[0][1])


@pytest.mark.slow
def test_people_and_bots_play_a_table_that_scores_itself(alice, night, work, client):
    alice.patch(night.path, {"rules": {"rounds": 1}})
    [table] = night.seat("Ada Ben house-random")["tables"]
    assert refusal(night.report(table, 409, totals=[0, 0, 0])) == "not_paper"
    alice.post(night.at(table, "no-show/"), {"entry": night.entry["Ben"]})
    night.post("sittings/")
    assert refusal(night.post("sittings/2/publish/", expect=409)) == "tables_unreported"
    play(work, [night.member("Ada")])
    totals = alice.get(match_of(table) + "record/")["totals"]
    assert night.standings() == dict(zip(names_at(table), totals, strict=True))
    assert (
        refusal(alice.post(night.at(table, "abandon/"), {"remedy": "void", "reason": "No"}, 409))
        == "results_in"
    )
    night.post("close/")
    ada = night.list("entries/")[0]["player_id"]
    assert all("Easy bot" in client.get(page).text for page in (f"/players/{ada}/", f"/{night.path}"))


def test_house_bots_fill_in_outside_the_standings_and_the_export_imports_back_whole(
    alice, night, work, client
):
    night.post("entries/", {"name": "Cy"})
    for table in night.seat()["tables"]:
        assert alice.get(match_of(table))["players"][2] == "house-heuristic"
        work()
        for player in table["players"]:
            alice.post(night.at(table, "no-show/"), {"entry": player["entry"]})
    work()
    assert night.standings("rounds") == dict.fromkeys(["Ada", "Ben", "Cy", "house-random"], 2)
    copy = Night(alice, club=None, rules={"rounds": 2})
    copy.upload("results/", night.download("csv"))
    for column in ("total", "placing_points", "rounds"):
        assert copy.standings(column) == night.standings(column)
    assert [row["player"] for row in copy.list("results/")] == [
        row["player"] for row in night.list("results/")
    ]
    assert not copy.upload("results/", night.download("xlsx"))["changed"]
    table = copy.list("tables/")[0]
    assert refusal(copy.report(table, 409, totals=[0, 0, 0], reason="Recount")) == "not_paper"
    client.force_login(alice.player.user)
    for page in (f"desk/?table={table['id']}", f"tables/{table['id']}/", "sittings/1/sheets/", ""):
        assert client.get(f"/{copy.path}{page}").status_code == 200
    copy.post("close/")


@pytest.mark.slow
def test_the_finished_rounds_of_an_abandoned_table_can_count(alice, night, work):
    alice.patch(night.path, {"rules": {"rounds": 6}})
    [table] = night.seat("Ada Ben house-random")["tables"]
    keep = {"remedy": "keep-scores", "reason": "Power cut"}
    assert refusal(alice.post(night.at(table, "abandon/"), keep, 409)) == "nothing_played"
    alice.post(night.at(table, "no-show/"), {"entry": night.entry["Ben"]})
    play(work, [night.member("Ada")], until=lambda observation: observation["round"] == 4)
    table = alice.post(night.at(table, "abandon/"), keep)
    work()
    assert night.standings() == dict(zip(names_at(table), alice.get(match_of(table))["totals"], strict=True))
    assert set(night.standings("rounds").values()) == {3}


@pytest.mark.parametrize("step", ["replay", "substitute", "undo"])
def test_starting_a_table_afresh_calls_its_match_off(alice, night, work, step):
    [table] = night.seat("Ada Ben house-random")["tables"]
    work()
    if step == "replay":
        alice.post(night.at(table, "abandon/"), {"remedy": "replay", "reason": "Wrong people"})
    elif step == "substitute":
        night.post(f"entries/{night.entry['house-random']}/substitute/", {"player": "alice"})
    else:
        night.post("sittings/1/undo/")
        night.post("sittings/1/publish/")
    work()
    fresh = alice.get(match_of(alice.get(night.at(table))))
    assert (alice.get(match_of(table))["status"], fresh["status"]) == ("abandoned", "playing")
    assert fresh["players"][2] == ("alice" if step == "substitute" else "house-random")


@pytest.mark.slow
def test_a_substitute_plays_on_in_the_seat(alice, night, work):
    [table] = night.seat("Ada Ben house-random")["tables"]
    ada, ben = night.member("Ada"), night.member("Ben")
    play(work, [ada, ben], until=lambda observation: observation["round"] == 2)
    before = alice.get(match_of(table))
    night.post(f"entries/{night.entry['Ben']}/substitute/", {"player": "alice"})
    after = alice.get(match_of(alice.get(night.at(table))))
    assert (after["id"], after["totals"], after["players"][1]) == (before["id"], before["totals"], "alice")
    play(work, [ada, alice])
    rounds = night.standings("rounds")
    assert (rounds["Ben"], rounds[alice.get("me/")["name"]]) == (0, rounds["Ada"])
    assert rounds["Ada"] > 0


def test_a_seating_list_calls_a_house_bot_what_the_table_does(night):
    [table] = night.seat()["tables"]
    assert "Easy bot" in [each["shown_name"] for each in table["players"]]
    assert "<span>Easy bot</span>" in Browser().get(f"/{night.path}projector/").text
