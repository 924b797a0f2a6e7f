import pytest

from tests.support import api
from tests.support.night import Night, refusal

ONE_CYCLE = [{"tricks_won": tricks} for tricks in ([10, 2, 4], [3, 8, 5], [5, 3, 8])]


@pytest.fixture
def night(alice):
    return Night(alice, 4)


@pytest.fixture
def members(night):
    return f"clubs/{night.club}/members/"


def test_a_name_is_enough_and_namesakes_get_their_own_numbers(alice, members):
    assert alice.post(members, {"name": " Ada "}, 201)["number"] == 5
    assert alice.post(members, {"name": "Zed", "number": 40})["number"] == 40
    assert refusal(alice.post(members, {"name": "Yan", "number": 40}, 400)) == "number_taken"
    assert [each["number"] for each in alice.list(members) if each["name"] == "Ada"] == [1, 5]
    assert alice.patch(members + "5/", {"name": "Ada B", "number": 6})["name"] == "Ada B"
    alice.get(members + "5/", 404)
    alice.post(members, {"name": "Last", "number": 999_999})
    assert alice.post(members, {"name": "Next"})["number"] == 5


def test_email_addresses_are_for_the_directors_and_their_owner(alice, bob, stranger, night, members):
    alice.patch(members + "1/", {"email": "ada@example.org"})
    assert alice.get(members + "1/")["email"] == "ada@example.org"
    assert night.member("Ada").get(members + "1/")["email"] == "ada@example.org"
    assert night.member("Ben").get(members + "1/")["email"] is None
    bob.get(members, 403)
    stranger.get(members, 401)
    assert "example.org" not in str([stranger.get(night.path + path) for path in ("entries/", "results/")])


def test_a_director_has_power_over_their_own_club_only(alice, bob, night, members):
    bob.post("clubs/", {"name": "Rivals"})
    alice.post(members, {"player": "bob"})
    [table] = night.seat()["tables"]
    for path, body in [
        (members, {"name": "Mole"}),
        (members + "1/link/", {}),
        (members + "1/merge/", {"into": 2}),
        (f"clubs/{night.club}/directors/", {"player": "bob"}),
        (night.path + "entries/", {"name": "Ada"}),
        (night.path + "entries/check-in/", {}),
        (night.path + f"entries/{night.entry['Ada']}/substitute/", {"player": "bob"}),
        (night.path + "sittings/", {}),
        (night.path + "sittings/1/undo/", {}),
        (night.path + "roster/", {}),
        (night.path + "results/", {}),
        (night.path + "close/", {}),
        (night.path + "penalties/", {"entry": night.entry["Ada"], "points": -1, "reason": "Spite"}),
        (night.at(table, "rounds/"), {"revision": 0, "tricks_won": [8, 5, 3]}),
        (night.at(table, "abandon/"), {"remedy": "void", "reason": "Spite"}),
    ]:
        bob.post(path, body, 403)
    bob.patch(members + "1/", {"name": "Mole"}, 403)
    bob.patch(f"clubs/{night.club}/", {"name": "Mine"}, 403)
    bob.delete(members + "1/", expect=403)
    bob.delete(members + "5/", expect=204)


def test_directors_come_and_go_but_one_stays(alice, bob, night):
    directors = f"clubs/{night.club}/directors/"
    assert refusal(alice.delete(directors + "alice/", expect=409)) == "last_director"
    assert refusal(alice.post(directors, {"player": "house-random"}, 400)) == "needs_account"
    alice.post(directors, {"player": "bob"})
    assert bob.patch(f"clubs/{night.club}/", {"name": "Ours"})["name"] == "Ours"
    bob.delete(directors + "alice/", expect=204)
    assert (alice.list("clubs/?mine=true"), len(bob.list("clubs/?mine=true"))) == ([], 1)


def test_a_link_opens_members_only_events_until_it_is_replaced_or_revoked(alice, stranger, night, members):
    alice.patch(night.path, {"visibility": "members"})
    stranger.get(night.path + "sittings/", 404)
    old, new = night.member("Ada"), night.member("Ada")
    old.get(night.path, 401)
    assert new.get("me/")["name"] == "Ada"
    assert new.list(night.path + "sittings/") == []
    new.post("clubs/", {"name": "Breakaway"}, 403)
    alice.delete(members + "1/link/", expect=204)
    new.get(night.path, 401)


def test_claiming_gives_an_account_the_membership_and_its_results(alice, bob, night, members):
    [table] = night.seat("Ada Ben Cy")["tables"]
    match = night.report(table, rounds=ONE_CYCLE, ended_early=True)["matches"][0]["match"]
    link = alice.post(members + "1/link/")
    claimed = bob.post("claims/", {"link": link["url"]})
    assert (claimed["number"], claimed["player"], claimed["name"]) == (1, "bob", "Ada")
    assert {row["player"]: row["total"] for row in night.list("standings/")}["bob"] == 2
    assert [each["id"] for each in bob.list("matches/?mine=true")] == [match]
    api.Client(link["link"]).get("me/", 401)
    assert refusal(api.account("eve").post("claims/", {"link": link["link"]}, 400)) == "unknown_link"


def test_a_director_cannot_pose_as_an_account(alice, bob, members):
    number = alice.post(members, {"player": "bob"})["number"]
    assert refusal(alice.post(f"{members}{number}/link/", expect=409)) == "has_account"
    assert refusal(alice.patch(f"{members}{number}/", {"name": "Fool"}, 409)) == "has_account"
    assert refusal(alice.post(f"{members}{number}/merge/", {"into": 1}, 409)) == "has_account"
    assert refusal(alice.post("claims/", {"link": bob.token}, 400)) == "unknown_link"


def test_an_account_that_is_a_member_already_absorbs_what_it_claims(alice, bob, night, members):
    alice.post(members, {"player": "bob"})
    assert bob.post("claims/", {"link": night.member("Ada").token})["number"] == 5
    assert [each["number"] for each in alice.list(members)] == [2, 3, 4, 5]


def test_merging_a_duplicate_carries_its_results_to_the_season(alice, night, members):
    season = alice.post("seasons/", {"name": "Winter", "club": night.club})["id"]
    alice.patch(night.path, {"season": season})
    night.upload("results/", "sitting,table,player,points\n1,1,Ada,3\n1,1,Ben,-1\n1,1,Cy,-2")
    night.upload("results/", "sitting,table,player,points,penalty\n2,1,Addie,4,-1\n2,1,Ben,-4\n2,1,Di,0")
    assert refusal(alice.post(members + "5/merge/", {"into": 2}, 409)) == "two_people"
    alice.post(members + "5/merge/", {"into": 1})
    totals = {"Ada": 6, "Ben": -5, "Cy": -2, "Di": 0}
    assert night.standings() == totals
    assert {row["name"]: row["total"] for row in alice.list(f"seasons/{season}/standings/")} == totals


def test_removing_a_member_keeps_their_results_and_ends_their_link(alice, night, members):
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[2, -1, -1])
    ada = night.member("Ada")
    alice.delete(members + "1/", expect=204)
    assert night.standings()["Ada"] == 2
    ada.get("me/", 401)


def test_nobody_is_saddled_with_a_club(alice, bob, night):
    directors = f"clubs/{night.club}/directors/"
    alice.post(directors, {"player": "bob"})
    alice.delete(directors + "alice/", expect=204)
    bob.delete(directors + "bob/?even_the_last=true", expect=204)
    assert bob.list("clubs/?mine=true") == []
    assert api.account("root", admin=True).post(directors, {"player": "alice"})["directors"]


def test_giving_clubs_away_does_not_lift_the_limit_on_founding_them(alice, settings):
    settings.THROTTLES = settings.THROTTLES | {"new clubs": (1, 60)}
    club = alice.post("clubs/", {"name": "First"})["id"]
    alice.delete(f"clubs/{club}/directors/alice/?even_the_last=true")
    alice.post("clubs/", {"name": "Second"}, 429)


@pytest.mark.parametrize("deed", ["hosted", "reported"])
def test_only_an_account_itself_takes_on_what_was_done_with_a_link(alice, bob, night, members, deed):
    ada = night.member("Ada")
    if deed == "hosted":
        ada.post("paper-matches/", {"seats": [{"name": name} for name in "XYZ"]})
    else:
        alice.patch(night.path, {"players_report": True})
        night.report(night.seat("Ada Ben Cy")["tables"][0], by=ada, totals=[2, -1, -1])
    number = alice.post(members, {"player": "bob"})["number"]
    assert refusal(alice.post(members + "1/merge/", {"into": number}, 409)) == "needs_claim"
    assert bob.post("claims/", {"link": ada.token})["number"] == number


def test_a_duplicate_with_only_results_merges_into_an_account(alice, bob, night, members):
    [table] = night.seat("Ada Ben Cy")["tables"]
    night.report(table, rounds=ONE_CYCLE, ended_early=True)
    alice.post(members + "1/merge/", {"into": alice.post(members, {"player": "bob"})["number"]})
    assert night.standings()["bob"] == 2
