import pytest

from tests.support.night import Night, names_at, refusal


def test_entering_by_number_or_name(alice):
    night = Night(alice)
    members = f"clubs/{night.club}/members/"
    for name in ("John Smith", "Ann Lee", "Ann Lee"):
        alice.post(members, {"name": name})
    assert refusal(night.post("entries/", {"name": "Jon Smith"}, 400)) == "near_match"
    assert refusal(night.post("entries/", {"name": "Ann Lee"}, 400)) == "ambiguous_name"
    assert refusal(night.post("entries/", {"number": 9}, 400)) == "unknown_number"
    assert refusal(night.post("entries/", {"number": 1, "name": "Ann Lee"}, 400)) == "number_taken"
    assert night.post("entries/", {"name": "john  SMITH"}, 201)["number"] == 1
    assert night.post("entries/", {"number": 1}, 200)["name"] == "John Smith"
    assert night.post("entries/", {"name": "Ann Lee", "new": True}, 201)["number"] == 4
    assert night.post("entries/", {"name": "Walk In"}, 201)["number"] == 5
    night.post("entries/", {"player": "alice", "number": 1}, 400)


def test_a_member_with_only_a_link_enters_themselves(alice):
    night = Night(alice)
    alice.post(f"clubs/{night.club}/members/", {"name": "Ada"})
    assert night.member("Ada").post(night.path + "entries/", {}, 201)["name"] == "Ada"


def test_an_event_without_a_club_numbers_its_own_players(alice):
    night = Night(alice, 2, club=None)
    assert night.post("entries/", {"name": "Ada", "new": True}, 201)["number"] == 3
    assert night.post("entries/", {"number": 2}, 200)["name"] == "Ben"


def test_only_those_checked_in_are_seated(alice):
    night = Night(alice, 5)
    night.post("entries/check-in/")
    night.post("entries/check-in/", {"entries": [night.entry["Ada"]], "present": False})
    ben = night.member("Ben")
    ben.post(night.path + "entries/check-in/", {"entries": [night.entry["Cy"]], "present": False}, 403)
    ben.post(night.path + "entries/check-in/", {"present": False}, 204)
    assert sorted(names_at(night.seat()["tables"][0])) == ["Cy", "Di", "Eve"]


def test_if_nobody_checks_in_everyone_is_seated(alice):
    night = Night(alice, 2)
    night.post("start/")
    night.post("entries/", {"name": "Cy"})
    assert sorted(names_at(night.seat()["tables"][0])) == ["Ada", "Ben", "Cy"]


def test_a_late_arrival_joins_the_next_sitting_and_a_leaver_keeps_their_result(alice):
    night = Night(alice, 3)
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[3, -1, -2])
    assert night.post("entries/", {"name": "Di"})["checked_in"]
    alice.delete(f"{night.path}entries/{night.entry['Ada']}/")
    assert sorted(names_at(night.seat()["tables"][0])) == ["Ben", "Cy", "Di"]
    assert night.standings() == {"Ada": 3, "Ben": -1, "Cy": -2, "Di": 0}


def test_leaving_and_rejoining_earns_no_bye(alice):
    night = Night(alice, 4, rules={"preset": "penalty"})
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[3, 6, 12])
    alice.delete(f"{night.path}entries/{night.entry['Di']}/")
    night.report(night.seat()["tables"][0], totals=[9, 9, 9])
    night.post("entries/", {"name": "Di"})
    assert "Di" in names_at(night.seat()["tables"][0])
    assert night.standings("bye_points")["Di"] == 7


@pytest.fixture
def night(alice):
    night = Night(alice, 7)
    for table in night.seat("Ada Ben Cy", "Di Eve Gus")["tables"]:
        night.report(table, totals=[3, -1, -2])
    return night


def test_a_substitute_takes_only_the_places_that_have_no_result(night):
    night.seat("Ada Di Fay", "Ben Eve Cy")
    night.post("sittings/")
    night.post(f"entries/{night.entry['Ada']}/substitute/", {"name": "Sub"})
    one, two, _ = night.list("sittings/")
    assert (names_at(one["tables"][0])[0], names_at(two["tables"][0])[0]) == ("Ada", "Sub")
    night.report(two["tables"][0], totals=[5, -5, 0])
    assert (night.standings()["Ada"], night.standings()["Sub"]) == (3, 5)
    assert night.post("sittings/3/publish/")["status"] == "playing"


def test_whoever_has_the_bye_may_fill_a_seat_but_not_someone_seated(night):
    night.seat("Ada Di Fay", "Ben Eve Cy")
    path = f"entries/{night.entry['Ada']}/substitute/"
    assert refusal(night.post(path, {"name": "Ben"}, 409)) == "seated_twice"
    night.post(path, {"name": "Gus"})
    sitting = night.get("sittings/2/")
    assert (names_at(sitting["tables"][0]), sitting["byes"]) == (["Gus", "Di", "Fay"], [])


def test_a_substitute_must_be_named(night):
    assert refusal(night.post(f"entries/{night.entry['Ada']}/substitute/", {}, 400)) == "required"


def test_a_finished_match_that_awaits_confirmation_stays_with_whoever_played_it(alice):
    night = Night(alice, 3, players_report=True)
    table = night.report(night.seat("Ada Ben Cy")["tables"][0], by=night.member("Ben"), totals=[3, -1, -2])
    night.post(f"entries/{night.entry['Ada']}/substitute/", {"name": "Sub"})
    alice.post(night.at(table, "confirm/"), {"revision": table["revision"]})
    assert night.standings() == {"Ada": 3, "Ben": -1, "Cy": -2, "Sub": 0}


@pytest.mark.parametrize("terms", [{}, {"club": None}])
def test_a_link_enters_only_its_own_clubs_events(alice, bob, terms):
    ada, elsewhere = Night(alice, 1).member("Ada"), Night(bob, **terms)
    assert refusal(ada.post(elsewhere.path + "entries/", {}, 403)) == "needs_account"
    alice.post(elsewhere.path + "entries/", {}, 201)
