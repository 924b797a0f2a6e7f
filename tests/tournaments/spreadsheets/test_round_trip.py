"""What a download says beside its scores comes back with them."""

import pytest

from tests.support.night import Night, refusal

TABLE = "sitting,table,player,points,{}\n1,1,Ada,2,{}\n1,1,Ben,-1\n1,1,Cy,-1"


def codes(summary):
    return [each["code"] for each in summary["warnings"]]


def test_a_final_and_a_withdrawal_come_back_and_a_waiting_visitor_stays_out(alice, bob):
    night, copy = Night(alice, 6), Night(alice)
    for totals, more in (([9, 0, -9], {}), ([-1, -1, 2], {"decides": "night"})):
        for table in night.seat("Ada Ben Cy", "Di Eve Fay", **more)["tables"]:
            night.report(table, totals=totals)
    night.post("penalties/", {"entry": night.entry["Eve"], "points": -1, "reason": "Late"})
    alice.delete(f"{night.path}entries/{night.entry['Di']}/")
    bob.post(f"{night.path}entries/")

    def standings(event):
        return [
            (row["place"], row["name"], row["total"], row["withdrawn"]) for row in event.list("standings/")
        ]

    exported = night.download("csv")
    assert not night.upload("results/", exported)["changed"]
    summary = copy.upload("results/", exported)
    assert (summary["finals_added"], summary["withdrawals_added"]) == (1, 1)
    assert standings(copy) == standings(night)
    assert (standings(copy)[0], standings(copy)[3]) == ((1, "Cy", -7, False), (4, "Di", 8, True))
    assert not copy.upload("results/", copy.download("xlsx"))["changed"]

    notes = {each["heading"]: each["note"] for each in summary["reading"]["columns"]}
    assert "imported by you" in notes["recorded_by"]
    assert [each.list("penalties/")[0]["imported"] for each in (night, copy)] == [False, True]


def test_an_old_file_does_not_withdraw_someone_who_has_come_back(alice):
    night, text = Night(alice), TABLE.format("withdrawn", "yes")
    night.upload("results/", text)
    assert not night.upload("results/?reason=Recount", TABLE.format("withdrawn", "after tea?"))["changed"]
    night.post("entries/", {"name": "Ada"})
    assert (codes(night.upload("results/", text)), night.standings("withdrawn")["Ada"]) == (
        ["entry_kept"],
        False,
    )
    assert codes(night.upload("results/?reason=She did leave", text)) == ["entry_withdrawn"]
    assert night.standings("withdrawn") == {"Ada": True, "Ben": False, "Cy": False}


def test_a_table_that_is_in_becomes_a_final_only_with_a_reason(alice):
    night, plain, final = Night(alice), TABLE.format("decides", ""), TABLE.format("decides", "Night")
    night.upload("results/", plain)
    assert refusal(night.upload("results/", final, 400)) == "final_differs"
    assert night.upload("results/?reason=It was the final", final)["changed"]
    night.upload("results/?reason=Recount", plain)
    assert night.get("sittings/1/")["decides"] == "night"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.format("decides", "yes"), '"night" or the "season"'),
        (TABLE.format("decides", "night").replace("\n1,1,", "\n1,2,"), "A final is table 1"),
        (TABLE.format("decides", "night") + ",season", "Row 2 says"),
    ],
)
def test_a_final_that_cannot_be_is_named(alice, text, cause):
    assert cause in Night(alice).upload("results/", text, 400)["errors"][0]["detail"]
