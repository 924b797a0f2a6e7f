"""A file that names a table replaces what that table has, or is refused."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Seat
from tests.support.night import Night, refusal
from tournaments.events.models.result import Result
from tournaments.nights.models.report import Report
from tournaments.spreadsheets.formats import limits
from tournaments.spreadsheets.services import results as importer

HEADER = "sitting,table,player,points,penalty,reason\n"


def table(ada="", ben=""):
    return f"{HEADER}1,1,Ada,2,{ada}\n1,1,Ben,-1,{ben}\n1,1,Cy,-1"


def penalties(night):
    return {name: points for name, points in night.standings("penalties").items() if points}


def charge(night, name, points, reason, **more):
    return night.post("penalties/", {"entry": night.entry[name], "points": points, "reason": reason, **more})


@pytest.mark.parametrize(
    ("corrected", "expected"),
    [
        (table("-1,late"), {"Ada": -1}),
        (table("-2,came late"), {"Ada": -2}),
        (table(ben="-2,late"), {"Ben": -2}),
        (table(), {}),
        (HEADER + "1,,Ada,,-1,late", {"Ada": -1}),
    ],
)
def test_a_corrected_penalty_replaces_the_first(alice, corrected, expected):
    night = Night(alice)
    night.upload("results/", table("-2,late") + "\n2,1,Ada,0\n2,1,Ben,0\n2,1,Cy,0,-5,rude")
    assert refusal(night.upload("results/", corrected, 400)) == "penalty_differs"
    assert night.upload("results/?reason=Appeal", corrected)["penalties_cancelled"] == 1
    assert penalties(night) == expected | {"Cy": -5}
    assert night.list("penalties/")[0]["cancel_reason"] == "Appeal"
    assert not night.upload("results/?reason=Appeal", corrected)["changed"]
    night.upload("results/?reason=Appeal lost", table("-2,late"))
    assert penalties(night) == {"Ada": -2, "Cy": -5}


@pytest.mark.parametrize("where", [{"sitting": 1}, {}])
@pytest.mark.parametrize(("given", "points"), [("-2,slow", -2), ("-1,Late", -1)])
def test_a_penalty_from_the_desk_is_not_counted_twice(alice, where, given, points):
    night = Night(alice, 3)
    night.seat("Ada Ben Cy")
    charge(night, "Ada", -2, "late", **where)
    charge(night, "Ada", -10, "Dues")
    assert night.upload("results/?dry_run=true", table("-2,late"))["penalties_added"] == 0
    assert refusal(night.upload("results/", table(given), 400)) == "penalty_differs"
    night.upload("results/?reason=From the sheet", table(given))
    assert penalties(night) == {"Ada": points - 10}


def test_a_file_that_is_silent_on_a_penalty_from_the_desk_leaves_it(alice):
    night = Night(alice, 3)
    night.seat("Ada Ben Cy")
    charge(night, "Ben", -2, "late", sitting=1)
    no_column = "sitting,table,player,points\n1,1,Ada,0\n1,1,Ben,0\n1,1,Cy,0"
    for path, text in (("results/", table()), ("results/", table()), ("results/?reason=Recount", no_column)):
        assert [each["code"] for each in night.upload(path, text)["warnings"]] == ["penalty_kept"]
    assert penalties(night) == {"Ben": -2}


def test_a_cancelled_penalty_does_not_come_back_unasked(alice):
    night = Night(alice)
    night.upload("results/", table("-2,late"))
    night.post(f"penalties/{night.list('penalties/')[0]['id']}/cancel/", {"reason": "Appeal"})
    assert not night.upload("results/", table("-2,late"))["changed"]
    copy = Night(alice)
    copy.upload("results/", night.download("csv"))
    assert penalties(copy) == {}


def test_half_of_a_revoke_can_be_corrected(alice):
    night = Night(alice, 3)
    night.seat("Ada Ben Cy")
    night.post("penalties/revoke/", {"offender": night.entry["Ada"], "harmed": night.entry["Ben"]})
    amends = penalties(night)["Ben"]
    night.upload("results/?reason=Harsher&penalties=as_written", table("-9,Revoke", f"{amends},Revoke"))
    assert penalties(night) == {"Ada": -9, "Ben": amends}


def test_a_correction_cannot_become_a_second_match(alice):
    night = Night(alice)
    night.upload("results/", table())
    renumbered = "sitting,table,match,player,points\n1,1,2,Ada,4\n1,1,2,Ben,-2\n1,1,2,Cy,-2"
    assert refusal(night.upload("results/?reason=Recount", renumbered, 400)) == "result_differs"


def stored_rows(night):
    """Every column but those that tell one row or moment from another."""
    match = {"match__table_match__tournament": night.id}
    found = (
        Match.objects.filter(table_match__tournament=night.id),
        Seat.objects.filter(**match),
        Round.objects.filter(**match),
        Report.objects.filter(table__sitting__tournament=night.id),
        Result.objects.filter(sitting__tournament=night.id),
    )
    return [
        {name: bool(value) if name.endswith(("id", "_at")) else value for name, value in row.items()}
        for rows in found
        for row in rows.values()
    ]


def test_an_import_stores_what_the_desk_would(alice):
    by_hand, by_file = (Night(alice, 3, rules={"rounds": 1}) for _ in range(2))
    [seated] = by_hand.seat("Ada Ben Cy")["tables"]
    for tricks in ([10, 2, 4], [8, 5, 3]):
        seated = by_hand.report(seated, rounds=[{"tricks_won": tricks}], reason="Recount")
        by_file.upload("results/?reason=Recount", by_hand.download("csv"))
        assert stored_rows(by_file) == stored_rows(by_hand)


def totals(sittings, players):
    rows = (
        f"{sitting},{seat // 3 + 1},Guest {seat},{seat % 3 - 1},-1,late"
        for sitting in range(1, sittings + 1)
        for seat in range(players)
    )
    return HEADER + "\n".join(rows)


def queries(night, path, text):
    with CaptureQueriesContext(connection) as captured:
        night.upload(path, text)
    return [query["sql"] for query in captured]


def test_a_preview_writes_only_to_the_throttle_and_more_tables_need_no_more_queries(alice):
    preview = queries(Night(alice), "results/?dry_run=true", totals(1, 6))
    written = [sql for sql in preview if not sql.startswith("SELECT") or "FOR NO KEY UPDATE" in sql]
    assert [sql for sql in written if "tournaments_" in sql or "games_" in sql] == []
    few, many = (len(queries(Night(alice), "results/", totals(2, players))) for players in (3, 60))
    assert many <= few + 2


def test_a_plan_that_is_overtaken_is_made_again(alice, monkeypatch):
    night, plan, others = Night(alice, 3), importer._plan, [{"totals": [6, -3, -3]}]
    [seated] = night.seat("Ada Ben Cy")["tables"]

    def plan_while_the_desk_saves(*arguments):
        write = plan(*arguments)
        if others:
            night.report(seated, **others.pop())
        return write

    monkeypatch.setattr(importer, "_plan", plan_while_the_desk_saves)
    assert refusal(night.upload("results/", table(), 400)) == "result_differs"
    assert night.standings()["Ada"] == 6


def test_a_night_downloads_in_parts_that_import_one_after_another(alice):
    night, copy = Night(alice), Night(alice)
    night.upload("results/", totals(3, 3))
    charge(night, "Guest 0", -7, "None")
    for part, sittings in (("1-2", 2), ("3", 1)):
        assert copy.upload("results/", night.download(f"csv&sittings={part}"))["sittings_added"] == sittings
    assert copy.standings() == night.standings()
    assert not night.upload("results/", copy.download("csv"))["changed"]


def test_a_download_keeps_people_whatever_they_are_called(alice):
    night, copy = Night(alice), Night(alice)
    for name in ("Total", "Reserves", "Yes", "No", "N/A", "-", "Ann;=1+1;"):
        night.post("entries/", {"name": name, "new": True})
    copy.upload("results/", night.download("csv"))
    assert set(copy.entry) == set(night.entry)


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_a_download_of_more_than_20_000_rows_imports_back(alice):
    night, copy = Night(alice), Night(alice)
    night.upload("results/", totals(11, 912))
    exported = night.download("csv")
    assert exported.count(b"\n") > limits.MAX_ROWS
    copy.upload("results/", exported)
    assert copy.download("csv").count(b"\n") == exported.count(b"\n")
    assert copy.standings() == night.standings()
