from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from games.rules.verify import verify
from tests.support.api import Client
from tests.support.night import Night, refusal

PAR = [{"tricks_won": tricks} for tricks in ([8, 5, 3], [3, 8, 5], [5, 3, 8])]
ADA_WINS = [{"tricks_won": [10, 2, 4]}, *PAR[1:]]


@pytest.fixture
def night(alice):
    return Night(alice, 4, rules={"rounds": 3}, players_report=True)


@pytest.fixture
def table(night):
    return night.seat("Ada Ben Cy")["tables"][0]


def test_each_round_is_answered_with_the_next_and_the_last_one_counts(alice, night, table):
    assert "total 17" in str(
        alice.post(night.at(table, "rounds/"), {"revision": 0, "tricks_won": [9, 5, 3]}, 400)
    )
    table = alice.post(night.at(table, "rounds/"), {"revision": 0, **ADA_WINS[0]})
    following = table["matches"][0]["scorecard"]["next"]
    assert (table["status"], following["dealer"], len(following["debts"])) == ("playing", 1, 2)
    assert night.standings()["Ada"] == 0
    for revision, played in enumerate(ADA_WINS[1:], start=1):
        table = alice.post(night.at(table, "rounds/"), {"revision": revision, **played})
    assert night.standings() == {"Ada": 2, "Ben": -3, "Cy": 1, "Di": 0}
    assert alice.get(f"matches/{table['matches'][0]['match']}/record/")["totals"] == [2, -3, 1]


def test_a_table_may_sit_in_another_order_deal_out_of_turn_and_stop_early(alice):
    night = Night(alice, 4)
    [table] = night.seat("Ada Ben Cy")["tables"]
    entries = [night.entry[name] for name in ("Cy", "Ben", "Ada")]
    rounds = [{"tricks_won": [4, 10, 2]}, {"tricks_won": [3, 8, 5], "targets": [3, 8, 5]}]
    rounds.append({"tricks_won": [8, 5, 3], "targets": [8, 5, 3]})
    table = night.report(table, entries=entries, first_dealer=1, rounds=rounds, ended_early=True)
    assert night.standings() == {"Ada": -3, "Ben": 2, "Cy": 1, "Di": 0}
    assert verify(alice.get(f"matches/{table['matches'][0]['match']}/record/")).totals == [1, 2, -3]


def test_a_correction_is_a_new_version_with_its_author_and_reason(alice, night, table):
    table = night.report(table, rounds=ADA_WINS)
    match = table["matches"][0]["match"]
    assert refusal(night.report(table, 400, rounds=PAR)) == "reason_required"
    table = night.report(table, rounds=PAR, reason="Misread")
    assert alice.get(f"matches/{match}/")["totals"] == [0, 0, 0]
    night.report(table, totals=[-4, 4, 0], reason="Sheet found")
    assert night.standings()["Ben"] == 4
    alice.get(f"matches/{match}/", 404)
    history = alice.list(night.at(table, "history/"))
    assert [(each["author"]["handle"], each["reason"], each["scorecard"]["totals"]) for each in history] == [
        ("alice", "", [2, -3, 1]),
        ("alice", "Misread", [0, 0, 0]),
        ("alice", "Sheet found", [-4, 4, 0]),
    ]


def test_a_players_scores_count_once_a_second_player_confirms(night, table):
    ada, ben, di = map(night.member, ("Ada", "Ben", "Di"))
    night.report(table, 403, by=di, rounds=PAR)
    table = night.report(table, by=ada, rounds=ADA_WINS)
    assert (table["status"], night.standings()["Ada"]) == ("unconfirmed", 0)
    assert refusal(night.post("close/", expect=409)) == "tables_unreported"
    assert refusal(ada.post(night.at(table, "confirm/"), {"revision": 1}, 403)) == "own_report"
    di.post(night.at(table, "confirm/"), {"revision": 1}, 403)
    assert refusal(ben.post(night.at(table, "confirm/"), {"revision": 0}, 409)) == "stale_revision"
    table = ben.post(night.at(table, "confirm/"), {"revision": 1})
    assert (table["status"], night.standings()["Ada"]) == ("reported", 2)
    night.report(table, 403, by=ben, rounds=PAR, reason="I prefer this")


def test_players_report_only_if_the_director_wishes(alice, night, table):
    alice.patch(night.path, {"players_report": False})
    night.report(table, 403, by=night.member("Ada"), rounds=PAR)


@pytest.mark.django_db(transaction=True)
def test_two_people_entering_at_once_cannot_both_win(alice, night, table):
    together = Barrier(4)

    def enter(points):
        together.wait()
        try:
            body = {"revision": 0, "totals": [points, -points, 0]}
            return Client(alice.token).send("PUT", night.at(table, "result/"), body)[0], points
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        replies = sorted(pool.map(enter, range(1, 5)))
    assert [status for status, _ in replies] == [200, 409, 409, 409]
    assert night.standings()["Ada"] == replies[0][1]


@pytest.mark.parametrize("size", [4, 5])
def test_a_larger_table_gives_everyone_nine_rounds(alice, size):
    night = Night(alice, size)
    [table] = night.seat(spare="larger-tables")["tables"]
    for number in range(1, size + 1):
        assert table["status"] != "reported"
        table = night.report(table, match=number, rounds=ADA_WINS)
    assert table["status"] == "reported"
    assert set(night.standings("rounds").values()) == {9}
    assert set(night.standings().values()) == {0}
    assert refusal(night.report(table, 400, match=6, rounds=PAR)) == "unknown_match"
    night.report(table, 400, totals=[0] * size, reason="Beside the other matches")


def test_a_larger_table_may_give_just_its_totals(alice):
    night = Night(alice, 4)
    table = night.report(night.seat("Ada Ben Cy Di")["tables"][0], totals=[6, 1, -3, -4])
    assert (table["status"], night.standings("rounds")["Ada"]) == ("reported", 9)
    table = night.report(table, rounds=ADA_WINS, reason="The full sheet turned up")
    assert (table["status"], night.standings()) == ("playing", {"Ada": 2, "Ben": -3, "Cy": 1, "Di": 0})


@pytest.mark.parametrize(
    ("remedy", "status", "points"),
    [("keep-scores", "reported", 2), ("void", "abandoned", 0), ("replay", "waiting", 0)],
)
def test_a_table_that_cannot_finish(alice, remedy, status, points):
    night = Night(alice, 4)
    [table] = night.seat("Ada Ben Cy")["tables"]
    night.report(table, rounds=ADA_WINS)
    table = alice.post(night.at(table, "abandon/"), {"remedy": remedy, "reason": "Fire alarm"})
    assert (table["status"], night.standings()["Ada"]) == (status, points)
    night.post("close/", expect=409 if remedy == "replay" else 200)


@pytest.mark.parametrize(("preset", "offenders"), [("standard", -2), ("penalty", 2)])
def test_a_revoke_worsens_one_total_and_improves_another(alice, preset, offenders):
    night = Night(alice, 4, rules={"preset": preset, "revoke_points": 2})
    night.seat("Ada Ben Cy")
    entry = night.entry
    night.post("penalties/revoke/", {"offender": entry["Ada"], "harmed": entry["Di"]}, 400)
    lines = night.post("penalties/revoke/", {"offender": entry["Ada"], "harmed": entry["Cy"]}, 201)
    night.post("penalties/", {"entry": entry["Di"], "points": -5, "reason": "Late"}, 201)
    assert night.standings("penalties") == {"Ada": offenders, "Ben": 0, "Cy": -offenders, "Di": -5}
    night.post(f"penalties/{lines['amends']['id']}/cancel/", {"reason": "Overturned"})
    assert night.standings("penalties") == {"Ada": 0, "Ben": 0, "Cy": 0, "Di": -5}
    assert [line["cancel_reason"] for line in night.list("penalties/")] == ["Overturned", "Overturned", ""]


def test_a_penalty_names_this_events_own_entry_and_sitting(alice, night, table):
    elsewhere = Night(alice, 1).entry["Ada"]
    body = {"entry": elsewhere, "points": -1, "reason": "Late"}
    assert refusal(night.post("penalties/", body, 400)) == "unknown_entry"
    body |= {"entry": night.entry["Ada"], "sitting": 2}
    assert refusal(night.post("penalties/", body, 400)) == "unknown_sitting"
