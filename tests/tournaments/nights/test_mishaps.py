"""What goes wrong during an evening, and how the desk puts it right."""

from importlib import import_module

import pytest
from django.apps import apps

from games.accounts.models import User
from tests.support.night import Night, names_at, refusal
from tournaments.clubs.models.club import Member

PAR = [{"tricks_won": tricks} for tricks in ([8, 5, 3], [3, 8, 5], [5, 3, 8])]


@pytest.fixture
def night(alice):
    return Night(alice, 3, rules={"rounds": 3}, players_report=True)


@pytest.mark.parametrize("objection", [{"totals": [-2, 2, 0]}, {"rounds": PAR[:1]}, {}, None])
def test_any_objection_to_anothers_scores_waits_for_a_director(alice, night, objection):
    ada, ben, cy = map(night.member, ("Ada", "Ben", "Cy"))
    table = night.report(night.seat("Ada Ben Cy")["tables"][0], by=ada, totals=[4, -4, 0])
    assert night.report(table, by=ben, totals=[4, -4, 0]) == table
    assert refusal(ada.post(night.at(table, "dispute/"), {"revision": 1}, 409)) == "nothing_to_dispute"
    if objection is None:
        table = ben.post(night.at(table, "dispute/"), {"revision": 1, "reason": "I took more"})
    else:
        table = night.report(table, by=ben, **objection)
    assert (table["status"], table["disputed"]) == ("unconfirmed", True)

    for player in (ada, cy, alice):
        assert refusal(player.post(night.at(table, "confirm/"), {"revision": 2}, 409)) == "disputed"
    assert refusal(night.report(table, 409, by=cy, totals=[0, 0, 0])) == "disputed"
    assert refusal(ada.post(night.at(table, "restore/"), {"revision": 2, "version": 1}, 409)) == "disputed"
    keep = {"remedy": "keep-scores", "reason": "Late"}
    assert refusal(alice.post(night.at(table, "abandon/"), keep, 409)) == "disputed"
    assert refusal(night.post("close/", expect=409)) == "tables_unreported"

    assert not alice.post(night.at(table, "restore/"), {"revision": 2, "version": 1})["disputed"]
    assert night.standings() == {"Ada": 4, "Ben": -4, "Cy": 0}
    history = alice.list(night.at(table, "history/"))
    assert [(each["author"]["name"], each["current"]) for each in history] == [
        ("Ada", False),
        ("Ben", False),
        ("alice", True),
    ]


def test_a_swap_gives_the_scores_to_whoever_really_sat_there(alice):
    night = Night(alice, 10, rules={"rounds": 3})
    first, second, third = night.seat("Ada Ben Cy", "Di Eve Fay", "Gus Hal Ivy")["tables"]
    night.report(first, rounds=[{"tricks_won": [10, 2, 4]}, *PAR[1:]])
    night.report(second, totals=[7, -7, 0])
    night.report(third, totals=[5, -5, 0])

    def swap(*names, expect=None, **body):
        return night.post(
            "sittings/1/swap/", {"entries": [night.entry[name] for name in names], **body}, expect
        )

    assert refusal(swap("Ada", "Di", expect=409)) == "published"
    swap("Ada", "Di", reason="Wrong tables")
    night.post("close/")
    sitting = swap("Ben", "Jo", reason="Jo sat in")
    totals = {
        "Di": 2,
        "Jo": -3,
        "Cy": 1,
        "Ada": 7,
        "Eve": -7,
        "Fay": 0,
        "Gus": 5,
        "Hal": -5,
        "Ivy": 0,
        "Ben": 0,
    }
    assert night.standings() == totals
    assert [name for name, byes in night.standings("byes").items() if byes] == ["Ben"]
    assert set(night.standings("sittings").values()) == {1}
    assert [each["reason"] for each in sitting["swaps"]] == ["Wrong tables", "Jo sat in"]
    match = alice.get(f"matches/{sitting['tables'][0]['matches'][0]['match']}/")
    assert [seat["player"]["name"] for seat in match["seats"]] == ["Di", "Jo", "Cy"]
    assert len(alice.list(night.at(first, "history/"))) == 1


def test_publishing_refuses_a_draft_that_has_changed_since_it_was_seen(alice):
    night = Night(alice, 6)
    draft = night.post("sittings/", {"method": "swiss", "spare": "one-larger-table"})
    assert draft["choices"] == {"method": "swiss", "spare": "one-larger-table", "final_table": False}
    changed = night.post(
        "sittings/1/swap/", {"entries": [each["players"][0]["entry"] for each in draft["tables"]]}
    )
    assert (
        refusal(night.post("sittings/1/publish/", {"fingerprint": draft["fingerprint"]}, 409))
        == "draft_replaced"
    )
    night.post("sittings/1/publish/", {"fingerprint": changed["fingerprint"]})


@pytest.mark.parametrize(("keeper", "totals"), [("leaver", (-5, 0)), ("substitute", (0, -5))])
def test_the_director_says_who_keeps_a_leavers_rounds(night, keeper, totals):
    rounds = [{"tricks_won": [3, 10, 3]}, *PAR[1:]]
    table = night.report(night.seat("Ada Ben Cy")["tables"][0], rounds=rounds[:2])
    night.post(f"entries/{night.entry['Ada']}/substitute/", {"name": "Zed", "rounds_go_to": keeper})
    night.report(table, rounds=rounds)
    assert (night.standings()["Ada"], night.standings()["Zed"]) == totals
    assert sorted(names_at(night.seat()["tables"][0])) == ["Ben", "Cy", "Zed"]


@pytest.mark.parametrize(("keeper", "held"), [("leaver", "Ada Ada Zed"), ("substitute", "Ada Zed Zed")])
def test_rounds_that_are_only_on_a_sheet_are_the_leavers_to_keep_too(night, keeper, held):
    for _ in range(3):
        night.seat("Ada Ben Cy")
    route, body = f"entries/{night.entry['Ada']}/substitute/", {"name": "Zed", "rounds_go_to": keeper}
    assert refusal(night.post(route, body | {"sitting": 4}, 400)) == "unknown_sitting"
    night.post(route, body | {"sitting": 2})
    assert [names_at(table)[0] for table in night.list("tables/")] == held.split()


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_strangers_entry_waits_for_a_director(night, bob, has_begun):
    if has_begun:
        night.report(night.seat()["tables"][0], totals=[0, 0, 0])
    entry = bob.post(f"{night.path}entries/", {"present": True})
    assert (entry["waiting"], entry["checked_in"]) == (True, False)
    assert refusal(bob.post(f"{night.path}entries/check-in/", expect=403)) == "not_admitted"
    assert night.post("sittings/")["byes"] == []
    night.post("entries/check-in/")
    assert night.post("sittings/")["byes"] == []
    assert ("bob" in night.standings(), night.get()["entrants"]) == (False, 3)

    night.post("entries/check-in/", {"entries": [entry["id"]]})
    assert not bob.post(f"{night.path}entries/")["waiting"]
    assert len(night.post("sittings/")["byes"]) == 1
    assert "bob" in night.standings()


def test_only_those_who_are_here_are_drawn(alice):
    night = Night(alice, 8)
    night.post("entries/check-in/", {"entries": list(night.entry.values())[:5]})
    assert night.post("entries/", {"name": "Newcomer"})["checked_in"]
    assert len(night.seat()["tables"]) == 2
    night.post("entries/check-in/", {"present": False})
    assert refusal(night.post("sittings/", expect=400)) == "too_few_players"


def test_a_slip_for_someone_who_has_entered_is_questioned_and_a_name_can_be_corrected(alice, bob):
    night = Night(alice, club=None)
    entry = night.post("entries/", {"name": "Margaret Hale"})["id"]
    assert night.post("entries/", {"name": "Margret Hale"}, 400)["errors"][0]["detail"] == (
        "Did you mean Margaret Hale? If not, enter them as a new person."
    )
    assert alice.patch(f"{night.path}entries/{entry}/", {"name": "Meg Hale"})["name"] == "Meg Hale"
    account = bob.post(f"{night.path}entries/")["id"]
    assert refusal(alice.patch(f"{night.path}entries/{account}/", {"name": "Rob"}, 409)) == "not_your_player"


@pytest.mark.parametrize("way", ["name", "number", "members", "list"])
def test_a_former_member_is_offered_back_with_their_number_and_results(alice, way):
    club = alice.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
    season, members = alice.post("seasons/", {"name": "Winter", "club": club})["id"], f"clubs/{club}/members/"
    night = Night(alice, 3, club=club, season=season)
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[-1, -1, 2])
    alice.delete(f"{members}3/")
    later = Night(alice, club=club, season=season)
    assert later.post("entries/", {"name": "Zed"})["number"] == 4

    if way == "list":
        [former] = alice.list(f"clubs/{club}/former-members/")
        back = alice.post(f"clubs/{club}/former-members/{former['id']}/return/")
    else:
        route = members if way == "members" else f"{later.path}entries/"
        body = {"number": 3} if way == "number" else {"name": "cy", "new": False}
        assert refusal(alice.post(route, body, 400)) == "former_member"
        back = alice.post(route, body | {"returning": True})
    assert (back["name"], back["number"], alice.list(f"clubs/{club}/former-members/")) == ("Cy", 3, [])
    for name in ("Cy", "Ada"):
        later.post("entries/", {"name": name})
    later.report(later.seat("Cy Ada Zed")["tables"][0], totals=[3, -3, 0])
    assert [row["total"] for row in alice.list(f"seasons/{season}/standings/") if row["name"] == "Cy"] == [5]


def test_namesakes_in_the_club_are_numbered_even_if_only_one_has_come(alice, night):
    alice.post(f"clubs/{night.club}/members/", {"name": "ada"})
    players = night.seat("Ada Ben Cy")["tables"][0]["players"]
    assert [each["shown_name"] for each in players] == ["Ada (1)", "Ben", "Cy"]
    assert [each["shown_name"] for each in night.list("entries/")] == ["Ada (1)", "Ben", "Cy"]


def test_a_cancelled_night_shows_why_and_can_be_reopened(alice):
    season = alice.post("seasons/", {"name": "Winter"})["id"]
    night = Night(alice, 3, club=None, season=season)
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[2, -2, 0])
    assert night.post("cancel/", {"reason": "Power cut"})["end_reason"] == "Power cut"
    assert alice.list(f"seasons/{season}/standings/") == []
    for _ in range(2):
        reopened = night.post("reopen/")
        assert (reopened["status"], reopened["end_reason"], reopened["ended_at"]) == ("running", "", None)
        assert [row["total"] for row in alice.list(f"seasons/{season}/standings/")] == [2, 0, -2]
        night.post("close/")


@pytest.mark.parametrize(("preset", "points"), [("standard", -2), ("penalty", 2)])
def test_a_penalty_harms_whichever_way_scores_run_and_the_export_says_who_and_when(alice, preset, points):
    night = Night(alice, 3, rules={"preset": preset})
    body = {"entry": night.entry["Ada"], "points": 2, "direction": "against", "reason": "Late"}
    night.post("penalties/", body | {"points": -2}, 400)
    line = night.post("penalties/", body)
    assert line["points"] == points
    night.post(f"penalties/{line['id']}/cancel/", {"reason": "The bus was"})
    [row] = [row for row in night.list("results/") if row["reason"]]
    assert (row["penalty"], row["cancelled_penalty"], row["cancel_reason"]) == (0, points, "The bus was")
    assert row["recorded_by"] == row["cancelled_by"] == "alice"
    assert line["created_at"][:19] == row["recorded_at"][:19] <= row["cancelled_at"][:19]


def test_a_friendly_pad_is_shared_by_its_key_and_erased_rounds_come_back(alice, bob):
    pad = alice.post("paper-matches/", {"seats": [{"name": name} for name in "ABC"]})
    route = f"paper-matches/{pad['id']}/"
    bob.get(route, 404)
    bob.post(f"{route}join/", {"key": "0" * 32}, 404)
    bob.post(f"{route}join/", {"key": pad["key"]})
    bob.delete(route, expect=403)
    assert refusal(bob.post(f"{route}restore/", {"revision": pad["revision"]}, 409)) == "nothing_erased"
    saved = bob.put(route, {"revision": pad["revision"], "rounds": PAR})
    erased = alice.put(route, {"revision": saved["revision"], "totals": [1, -1, 0]})
    assert (erased["rounds"], erased["erased_rounds"]) == ([], 3)
    restored = bob.post(f"{route}restore/", {"revision": erased["revision"]})
    assert (restored["rounds"], restored["erased_rounds"]) == (saved["rounds"], 0)


def test_the_upgrade_finds_those_who_were_removed_before_it(alice, bob, night):
    bob.post(f"{night.path}entries/")
    Member.objects.filter(player__name="Cy").delete()
    import_module("tournaments.migrations.0006_find_former_members").find_former_members(apps, None)
    [former] = alice.list(f"clubs/{night.club}/former-members/")
    assert (former["name"], former["number"]) == ("Cy", None)
    back = alice.post(f"clubs/{night.club}/former-members/{former['id']}/return/")
    assert back["player_id"] == night.get(f"entries/{night.entry['Cy']}/")["player_id"]


def test_reopening_is_no_way_round_the_quota(alice, settings):
    settings.QUOTAS = settings.QUOTAS | {"unfinished tournaments": 1}
    cancelled = Night(alice, club=None)
    cancelled.post("cancel/")
    another = Night(alice, club=None)
    assert refusal(cancelled.post("reopen/", expect=409)) == "quota_reached"
    another.post("cancel/")
    assert cancelled.post("reopen/")["status"] == "open"


def test_a_penalty_cannot_name_a_sitting_that_the_player_missed(alice):
    night = Night(alice, 3)
    night.seat()
    late = night.post("entries/", {"name": "Zebedee"}, 201)["id"]
    penalty = {"entry": late, "points": -2, "reason": "Late", "sitting": 1}
    assert refusal(night.post("penalties/", penalty, 400)) == "not_seated"


def test_an_abandoned_table_says_so_and_offers_its_players_no_pad(alice, bob, client):
    night = Night(alice, 2, players_report=True)
    night.post("entries/", {"player": "bob"}, 201)
    night.post("entries/check-in/")
    [table] = night.seat()["tables"]
    path = f"/{night.at(table)}"
    client.force_login(User.objects.get(player__handle="bob"))
    assert client.get(path).context["pad"].writable
    alice.post(night.at(table, "abandon/"), {"remedy": "void", "reason": "Taken ill"})
    page = client.get(path)
    assert not page.context["pad"].writable
    assert "This table was abandoned: Taken ill" in page.text
    assert 'id="read-only"' not in page.text
