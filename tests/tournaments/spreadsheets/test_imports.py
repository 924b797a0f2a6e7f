import io
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from games.accounts.models import Player
from tests.support.night import Night, names_at, refusal
from tournaments.spreadsheets.api import files
from tournaments.spreadsheets.formats import limits, write_xlsx

BY_ROUND = "sitting,table,round,player,target,tricks\n"
ROUNDS = "1,1,1,Ben,5,2\n1,1,1,Cy,3,4\n1,1,1,Ada,8,10\n1,1,2,Ada,3,3\n1,1,2,Ben,8,9\n1,1,2,Cy,5,4\n"
BY_MATCH = "sitting,table,player,points,penalty,reason,bye\n"
TOTALS = "1,1,Ada,3\n1,1,Ben,-1,-1,Late\n1,1,Cy,-2\n1,,Di,,,,yes\n"


def messages(document):
    return " ".join(error["detail"] for error in document["errors"])


def test_a_preview_says_what_the_import_does_and_changes_nothing(alice):
    night, players = Night(alice), Player.objects.count()
    preview = night.upload("results/?dry_run=true", BY_MATCH + TOTALS)
    assert (night.list("entries/"), night.get()["status"], Player.objects.count()) == ([], "open", players)
    assert night.upload("results/", BY_MATCH + TOTALS) == preview | {"dry_run": False}
    assert night.standings() == {"Ada": 3, "Ben": -2, "Cy": -2, "Di": 0}


@pytest.mark.parametrize("club", [{}, {"club": None}])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("roster/", "name,number,email\nAda,7,ada@example.org\nAda,9,\nBen,,"),
        ("results/", BY_ROUND + ROUNDS),
        ("results/", BY_MATCH + TOTALS),
    ],
)
def test_importing_twice_changes_nothing(alice, club, path, text):
    night = Night(alice, **club)
    assert night.upload(path, text)["changed"]
    before = [night.list(each) for each in ("entries/", "sittings/", "penalties/", "standings/")]
    assert not night.upload(path, text)["changed"]
    assert [night.list(each) for each in ("entries/", "sittings/", "penalties/", "standings/")] == before


def test_a_workbook_as_a_multipart_file(alice):
    night = Night(alice)
    upload = io.BytesIO(write_xlsx(["Surname", "First name", "No."], [["Müller", "Zoë", 12]], title="List"))
    response = alice.http.post(f"/api/v1/{night.path}roster/", {"file": upload}, format="multipart")
    assert [(each["name"], each["number"]) for each in response.json()["people"]] == [("Zoë Müller", 12)]


def test_a_near_match_is_suggested_and_never_assumed(alice):
    night = Night(alice)
    night.upload("roster/", "name\nJohn Smith\nJoan Smith")
    assert "Did you mean Joan Smith (number 2) or John Smith" in messages(
        night.upload("roster/", "name\nJon Smith", 400)
    )
    assert "number 1" in messages(night.upload("roster/", "name,number\nJohn Smith,8", 400))
    assert "Number 1 is John Smith" in messages(night.upload("roster/", "name,number\nJon Smith,1", 400))
    assert not night.upload("roster/", "name\nJOHN SMITH")["changed"]
    accepted = night.upload("roster/?accept_new_names=true", "name\nJon Smith")
    assert (accepted["people"][0]["number"], accepted["warnings"][0]["code"]) == (3, "near_match")


def test_a_slip_within_one_results_file_is_noticed(alice):
    rows = "1,1,Ann Lee,0\n1,1,Ben,0\n1,1,Cy,0\n2,1,Anne Lee,0\n2,1,Ben,0\n2,1,Cy,0"
    assert 'Row 5, column "player": Anne Lee is new' in messages(
        Night(alice).upload("results/", BY_MATCH + rows, 400)
    )


def test_namesakes_stay_distinct(alice):
    night = Night(alice)
    roster = "name,email\nAda,one@example.org\nAda,two@example.org\nBen,ben@example.org"
    assert refusal(night.upload("roster/", roster, 400)) == "repeated_name"
    night.upload("roster/?people=3:new", roster)
    assert not night.upload("roster/", roster)["changed"]
    rows = "sitting,table,player,number,points\n1,1,Ada,{},3\n1,1,Ada,{},-3\n1,1,Ben,,0"
    assert refusal(night.upload("results/", rows.format("", ""), 400)) == "ambiguous_name"
    night.upload("results/", rows.format(2, 1))
    assert [(row["number"], row["total"]) for row in night.list("standings/")] == [(2, 3), (3, 0), (1, -3)]


def test_the_seats_are_worked_out_from_the_targets(alice):
    night = Night(alice)
    third = "1,1,3,Ada,5,5\n1,1,3,Ben,3,3\n1,1,3,Cy,8,8\n"
    [warning] = night.upload("results/", BY_ROUND + ROUNDS + third)["warnings"]
    assert warning["code"] == "ended_early"
    assert names_at(night.list("tables/")[0]) == ["Ada", "Ben", "Cy"]
    assert night.standings() == {"Ada": 2, "Ben": -2, "Cy": 0}


def test_targets_out_of_turn_are_scored_as_written_with_a_warning(alice):
    night = Night(alice, rules={"rounds": 2})
    text = BY_ROUND + ROUNDS.replace("2,Ada,3", "2,Ada,5").replace("2,Cy,5", "2,Cy,3")
    assert [each["code"] for each in night.upload("results/", text)["warnings"]] == ["out_of_turn"]
    assert night.standings() == {"Ada": 0, "Ben": -2, "Cy": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BY_ROUND, "nothing to import"),
        (BY_ROUND + ROUNDS.replace("Cy,5,4", "Cy,5,5"), 'Row 5, column "tricks": The tricks total 17'),
        (BY_ROUND + ROUNDS.replace("Cy,5,4", "Cy,6,4"), 'column "target": The targets must be 8, 5 and 3'),
        (BY_ROUND + ROUNDS.replace("1,1,2,Cy,5,4\n", ""), "Round 2 has 2 rows"),
        (BY_ROUND + ROUNDS.replace("1,1,2,", "1,1,3,"), "Round 2 is missing"),
        (BY_ROUND + ROUNDS.replace("2,Cy", "2,Di"), 'Row 7, column "player": Di is not in round 1'),
        (BY_ROUND + ROUNDS + "1,1,2,Cy,5,4", "Cy is in row 7 too"),
        (BY_MATCH + TOTALS.replace("Ada,3", "Ada,4"), "add up to +1"),
        (BY_MATCH + TOTALS + "1,2,Ada,0\n1,2,Eve,0\n1,2,Fay,0", "Ada is at table 1 in sitting 1"),
        (BY_MATCH + TOTALS + "1,,Ada,,,,yes", "Ada is at table 1 in sitting 1"),
        (BY_MATCH + TOTALS + "1,2,Eve,0\n1,2,Fay,0", "The table has 2 players"),
        ("sitting,table,number,points\n1,1,5,0", "Nobody has number 5"),
    ],
)
def test_one_bad_row_stops_everything_and_is_named(alice, text, message):
    night = Night(alice)
    refused = night.upload("results/", text, 400)
    assert message in messages(refused)
    assert night.upload("results/?dry_run=true", text, 400) == refused
    assert (
        night.list("entries/") == night.list("sittings/") == alice.list(f"clubs/{night.club}/members/") == []
    )


def test_a_penalty_for_no_sitting_loads_once_with_a_warning(alice):
    night, text = Night(alice), BY_MATCH + TOTALS + "4,,Ada,,-2,Revoke"
    warnings = night.upload("results/", text)["warnings"]
    assert [each["code"] for each in warnings] == ["unknown_sitting"]
    night.upload("results/", text)
    assert night.standings()["Ada"] == 1


def test_empty_and_oversized_uploads(alice):
    night = Night(alice)
    assert refusal(night.upload("roster/", b"", 400)) == "empty_file"
    for size in (limits.MAX_BYTES + 1, 2 * limits.MAX_BYTES):
        assert refusal(night.upload("roster/", b"x" * size, 413)) == "file_too_large"
    crowd = "name\n" + "\n".join(f"Guest {number}" for number in range(1001))
    assert refusal(night.upload("roster/", crowd, 400)) == "too_many_players"


def test_results_fill_seated_tables_and_correct_them_only_with_a_reason(alice):
    night = Night(alice, 4)
    [table] = night.seat("Cy Ben Ada")["tables"]
    assert "Di has a bye" in messages(night.upload("results/", BY_ROUND + ROUNDS.replace("Cy", "Di"), 400))
    night.upload("results/", BY_ROUND + ROUNDS)
    assert not night.upload("results/", BY_MATCH + "1,1,Ada,2\n1,1,Ben,-2\n1,1,Cy,0")["changed"]
    assert refusal(night.upload("results/", BY_MATCH + TOTALS, 400)) == "result_differs"
    assert night.upload("results/?reason=Recount", BY_MATCH + TOTALS)["matches_corrected"] == 1
    assert night.standings()["Ada"] == 3
    assert alice.list(night.at(table, "history/"))[-1]["reason"] == "Recount"


def some_rounds(rules, count, rng):
    for index in range(count):
        played = {"tricks_won": rng.sample([7, 5, 4], 3)}
        if rules.get("preset") == "polish":
            played["trump"] = ["misere", "NT", "S", "H", "D", "C"][index // 3]
        if rules.get("targets") == "bid":
            played["bids"] = rng.choices(range(9), k=3)
        if rules.get("meez"):
            played["meez"] = [rng.random() < 0.3 for _ in range(3)]
        yield played


@pytest.mark.parametrize(
    ("rules", "extension"),
    [
        ({}, "xlsx"),
        ({"preset": "polish"}, "csv"),
        ({"preset": "penalty", "meez": True}, "xlsx"),
        ({"preset": "penalty", "meez": True, "targets": "bid"}, "csv"),
    ],
)
@pytest.mark.slow
def test_an_export_imports_back_whole(alice, rules, extension):
    night, rng = Night(alice, 5, rules=rules), Random(1)
    for name in ("=SUM(A1)", "Ada"):
        night.post("entries/", {"name": name, "new": True})
    for spare in ("byes", "larger-tables"):
        for table in night.seat(spare=spare)["tables"]:
            for match in table["matches"]:
                rounds = list(some_rounds(rules, match["rounds"], rng))
                table = night.report(
                    table, match=match["number"], rounds=rounds, first_dealer=rng.randrange(3)
                )
    for table in night.seat(spare="larger-tables")["tables"]:
        night.report(table, totals=[0] * len(table["players"]), rounds_played=6)
    offender, harmed = (player["entry"] for player in table["players"][:2])
    night.post("penalties/revoke/", {"offender": offender, "harmed": harmed, "reason": "-Revoke"})
    night.post("entries/", {"name": "Only Watched"})

    def figures(event):
        columns = ("rank", "name", "number", "rounds", "points", "bye_points", "penalties", "placing_points")
        return [[row[column] for column in columns] for row in event.list("standings/")]

    exported, copy = night.download(extension), Night(alice, rules=rules)
    assert not night.upload("results/", exported)["changed"]
    copy.upload("results/", exported)
    assert sorted(figures(copy), key=str) == sorted(figures(night), key=str)
    # The copy's penalties were recorded by the import.
    ours, theirs = (
        [str(row | {"recorded_at": None}) for row in each.list("results/")] for each in (night, copy)
    )
    assert sorted(theirs) == sorted(ours)


def test_only_large_exports_are_throttled_by_account_or_else_by_address(
    alice, bob, stranger, settings, monkeypatch
):
    settings.THROTTLES = settings.THROTTLES | {"exports": (1, 60)}
    monkeypatch.setattr(files, "MOST_UNTHROTTLED_ROWS", 6)
    night = Night(alice)
    night.upload("results/", BY_ROUND + ROUNDS)
    for _ in range(2):
        stranger.get(night.path + "results/")
    night.post("penalties/", {"entry": night.entry["Ada"], "points": -1, "reason": "Late"})
    for caller in (stranger, alice, bob):
        assert len(caller.list(night.path + "results/")) == 7
        caller.get(night.path + "results/?format=xlsx", 429)
    night.member("Ada").get(night.path + "results/?format=csv", 429)


@pytest.mark.parametrize(("answer", "penalty"), [("against", -2), ("as_written", 2)])
def test_a_penalty_that_helps_is_a_question_unless_it_makes_amends_for_another(alice, answer, penalty):
    night, text = Night(alice), BY_MATCH + "1,1,Ada,3,-1,Revoke\n1,1,Ben,-1,1,Revoke\n1,1,Cy,-2,2,Late\n"
    [error] = night.upload("results/", text, 400)["errors"]
    assert (error["code"], error["row"], night.list("entries/")) == ("penalty_helps", 4, [])
    night.upload(f"results/?penalties={answer}&remember=true", text)
    assert night.standings("penalties") == {"Ada": -1, "Ben": 1, "Cy": penalty}
    assert not night.upload("results/?remember=true", text)["changed"]
    assert Night(alice).upload("results/", night.download("csv"))["penalties_added"] == 3


def test_a_roster_after_the_first_sitting_enters_people_without_checking_them_in(alice):
    night = Night(alice, 3)
    night.seat("Ada Ben Cy")
    night.upload("roster/", "name\nAda\nLate Comer")
    here = {entry["name"]: entry["checked_in"] for entry in night.list("entries/")}
    assert here == {"Ada": True, "Ben": True, "Cy": True, "Late Comer": False}


@pytest.mark.parametrize("place", ["2,1,1", "1,1,2"])
def test_rounds_may_be_numbered_on_from_the_match_before(alice, place):
    def sheet(second_round, tricks=9):
        rows = ["1,1,1,1,Ada,8,10", "1,1,1,1,Ben,5,2", "1,1,1,1,Cy,3,4"]
        rows += [f"{place},{second_round},{rest}" for rest in (f"Ben,8,{tricks}", "Cy,5,4", "Ada,3,3")]
        return "\n".join(["sitting,table,match,round,player,target,tricks", *rows])

    night = Night(alice, rules={"rounds": 1})
    assert "Round 1 is missing" in messages(night.upload("results/", sheet(3), 400))
    assert 'Row 5, column "tricks"' in messages(night.upload("results/", sheet(2, tricks=10), 400))
    night.upload("results/", sheet(2))
    assert night.standings() == {"Ada": 2, "Ben": -2, "Cy": 0}
    assert not night.upload("results/", sheet(1))["changed"]


def test_results_do_not_start_a_night_that_is_planned_for_a_later_day(alice):
    night = Night(alice, starts_at=(timezone.now() + timedelta(days=30)).isoformat())
    for path in ("results/?dry_run=true", "results/"):
        assert "is planned for" in messages(night.upload(path, BY_MATCH + TOTALS, expect=409))
    assert (night.list("entries/"), night.get()["status"]) == ([], "open")
    assert night.upload("roster/", "name\nAda\n")["changed"]
    alice.patch(night.path, {"starts_at": timezone.now().replace(hour=23, minute=59, second=59).isoformat()})
    assert night.upload("results/", BY_MATCH + TOTALS)["changed"]
