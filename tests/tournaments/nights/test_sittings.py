import pytest

from tests.support.night import Night, names_at, refusal


def test_a_draft_is_for_directors_until_it_is_published(alice, stranger):
    night = Night(alice, 7)
    draft = night.post("sittings/", {"seed": 1}, 201)
    assert stranger.list(night.path + "sittings/") == stranger.list(night.path + "tables/") == []
    stranger.get(night.at(draft["tables"][0]), 404)
    assert refusal(night.report(draft["tables"][0], 409, totals=[0, 0, 0])) == "not_published"
    again = night.post("sittings/", {"seed": 1})
    assert (again["number"], names_at(again["tables"][0])) == (1, names_at(draft["tables"][0]))
    night.post("sittings/1/publish/")
    assert len(stranger.list(night.path + "tables/?outstanding=true&sitting=1")) == 2
    assert night.get()["status"] == "running"


def test_swapping_shows_repeats_and_keeps_byes_fair(alice):
    night = Night(alice, 7)
    entry = night.entry
    night.seat("Ada Ben Cy", "Di Eve Fay")
    tables = [[entry[name] for name in table] for table in (("Ada", "Di", "Gus"), ("Ben", "Eve", "Cy"))]
    assert night.post("sittings/", {"tables": tables})["repeats"] == [[entry["Ben"], entry["Cy"]]]
    swapped = night.post("sittings/2/swap/", {"entries": [entry["Cy"], entry["Fay"]]})
    assert (names_at(swapped["tables"][1]), swapped["byes"][0]["name"]) == (["Ben", "Eve", "Fay"], "Cy")
    unfair = night.post("sittings/2/swap/", {"entries": [entry["Cy"], entry["Gus"]]}, 400)
    assert refusal(unfair) == "bye_out_of_turn"
    assert night.get("sittings/2/") == swapped
    assert refusal(night.post("sittings/1/swap/", {"entries": tables[0][:2]}, 409)) == "published"


def test_undo_works_until_a_result_is_in(alice):
    night = Night(alice, 4)
    night.seat()
    assert night.post("sittings/1/undo/")["status"] == "draft"
    assert set(night.standings("placing_points").values()) == {0}
    [table] = night.post("sittings/1/publish/")["tables"]
    table = night.report(table, rounds=[{"tricks_won": [8, 5, 3]}])
    assert refusal(night.post("sittings/1/undo/", expect=409)) == "results_in"
    night.report(night.report(table, totals=[1, 0, -1]), reason="It was the other room's sheet")
    night.post("sittings/1/undo/")
    alice.delete(night.path + "sittings/1/", expect=204)
    assert night.list("sittings/") == []


def test_a_draft_notices_that_the_field_has_changed(alice):
    night = Night(alice, 4)
    night.post("sittings/")
    night.post("entries/", {"name": "Late"})
    assert [each["name"] for each in night.get("sittings/1/")["unseated"]] == ["Late"]
    alice.delete(f"{night.path}entries/{night.entry['Ada']}/")
    assert refusal(night.post("sittings/1/publish/", expect=409)) == "field_changed"


def test_balanced_seating_keeps_to_its_plan(alice):
    night = Night(alice, 14, sittings=7)
    assert [night.seat()["repeats"] for _ in range(7)] == [[]] * 7


@pytest.mark.parametrize(("preset", "best"), [("standard", "Ada Di Gus"), ("penalty", "Cy Fay Ivy")])
def test_swiss_and_the_final_table_go_by_standing(alice, preset, best):
    night = Night(alice, 9, rules={"preset": preset})
    for table in night.seat("Ada Ben Cy", "Di Eve Fay", "Gus Hal Ivy")["tables"]:
        assert refusal(night.post("sittings/", {"method": "swiss"}, 409)) == "tables_unreported"
        night.report(table, totals=[5, 0, -5] if preset == "standard" else [9, 6, 3])
    for wishes in ({"method": "swiss"}, {"final_table": True}):
        assert sorted(names_at(night.post("sittings/", wishes)["tables"][0])) == best.split()


@pytest.mark.parametrize(
    ("spare", "lengths"), [("larger-tables", [9, 9, 12, 12]), ("one-larger-table", [9, 9, 9, 15])]
)
def test_the_draft_shows_each_tables_length(alice, spare, lengths):
    draft = Night(alice, 14).post("sittings/", {"spare": spare})
    assert (sorted(table["rounds"] for table in draft["tables"]), draft["byes"]) == (lengths, [])


@pytest.mark.parametrize(
    ("players", "rules", "wishes", "code"),
    [
        (2, {}, {}, "too_few_players"),
        (4, {"rounds": 6}, {"spare": "larger-tables"}, "rounds_not_shareable"),
        (4, {"preset": "classic"}, {"spare": "larger-tables"}, "rounds_not_shareable"),
        (4, {}, {"spare": "house-bots"}, "table_size"),
        (6, {}, {"tables": [[0, 1, 2]]}, "too_many_byes"),
        (3, {}, {"tables": [[0, 1, 1]]}, "seated_twice"),
        (3, {}, {"tables": [[0, 1, 99]]}, "not_present"),
    ],
)
def test_an_impossible_request_says_so(alice, players, rules, wishes, code):
    night = Night(alice, players, rules=rules)
    if "tables" in wishes:
        wishes = {"tables": [[night.entry["Ada"] + index for index in wishes["tables"][0]]]}
    assert refusal(night.post("sittings/", wishes, 400)) == code


def test_closing(alice):
    night = Night(alice, 3)
    assert refusal(night.post("close/", expect=409)) == "nothing_played"
    [table] = night.seat()["tables"]
    assert "table 1 of sitting 1" in night.post("close/", expect=409)["errors"][0]["detail"]
    table = night.report(table, totals=[1, 0, -1])
    night.post("sittings/")
    assert night.post("close/")["status"] == "finished"
    assert len(night.list("sittings/")) == 1
    assert refusal(night.post("sittings/", expect=409)) == "tournament_ended"
    assert refusal(night.report(table, 409, reason="Cleared")) == "tournament_ended"


def test_an_arena_shows_no_seating_and_takes_no_directing(alice):
    arena = Night(alice, kind="arena", club=None, sittings=1)
    arena.post("entries/", {"player": "house-random"})
    arena.post("start/")
    assert arena.list("sittings/") == arena.list("tables/") == []
    assert refusal(arena.post("sittings/", expect=409)) == refusal(arena.get("results/", 409)) == "arena"
