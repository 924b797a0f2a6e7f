import re
from datetime import timedelta

import pytest
import segno
from django.utils import timezone

from tests.support.api import account
from tests.support.night import Night

pytestmark = pytest.mark.sqlite_only  # Pages read through the API, whose tests run on both.


@pytest.fixture
def director(alice, client):
    client.force_login(alice.player.user)
    return client


def test_only_a_director_has_the_desk_and_a_drafts_sheets(alice, bob, client):
    night = Night(alice, 3)
    night.post("sittings/")
    desk, sheets = f"/{night.path}desk/", f"/{night.path}sittings/1/sheets/"
    assert client.get(desk).url.startswith("/sign-in/")
    client.force_login(bob.player.user)
    assert [client.get(address).status_code for address in (desk, sheets)] == [403, 404]


def test_saving_leads_to_the_tables_next_match_and_then_round_the_missing_tables(alice, director):
    night = Night(alice, 7)
    three, four = night.seat("Ada Ben Cy", "Di Eve Fay Gus")["tables"]

    def after_saving(table, **result):
        table |= night.report(table, totals=[1, 0, -1], **result)
        return director.get(f"/{night.path}desk/", {"after": table["id"]}).url.partition("desk/")[2]

    assert [after_saving(four, match=number) for number in (1, 2, 3, 4)] == [
        *(f"?table={four['id']}&match={number}" for number in (2, 3, 4)),
        f"?table={three['id']}&match=1",
    ]
    assert after_saving(three) == "#scores"


def test_a_sheet_has_names_dealers_and_targets(alice, director):
    night = Night(alice, 3, rules={"preset": "nine-five-two", "rounds": 3})
    night.seat("Cy Ada Ben")
    [sheet] = director.get(f"/{night.path}sittings/1/sheets/").context["sheets"]
    [grid] = sheet["grids"]
    assert grid["names"] == ["Cy", "Ada", "Ben"]
    assert [(each["dealer"], each["targets"]) for each in grid["rounds"]] == [
        (0, [9, 5, 2]),
        (1, [2, 9, 5]),
        (2, [5, 2, 9]),
    ]


def test_the_code_carries_an_address_that_phones_can_reach_or_the_page_says_so(alice, director, settings):
    night = Night(alice, 3)
    [table] = night.seat()["tables"]
    sheets = f"/{night.path}sittings/1/sheets/"
    assert "serve --lan" in director.get(sheets, headers={"Host": "localhost"}).text

    settings.PUBLIC_URL = "http://192.0.2.7:8000"
    response = director.get(sheets, headers={"Host": "localhost"})
    expected = segno.make_qr(f"http://192.0.2.7:8000/{night.at(table)}", error="m")
    assert response.context["sheets"][0]["code"] == expected.svg_data_uri(omitsize=True, light="#fff")
    assert "serve --lan" not in response.text


def test_the_pad_keeps_the_targets_of_a_round_that_was_dealt_out_of_turn(alice, director):
    night = Night(alice, 3)
    [table] = night.seat()["tables"]
    rounds = [{"tricks_won": [8, 5, 3]}, {"tricks_won": [9, 4, 3], "targets": [8, 5, 3]}]
    night.report(table, rounds=rounds)
    rows = director.get(f"/{night.at(table)}").context["pad"].rows
    assert [row["odd_targets"] for row in rows[:2]] == [[], [8, 5, 3]]
    assert alice.post("scorecards/", {"rounds": rounds})["totals"] == [1, -1, 0]


def test_a_closed_desk_has_no_dead_tabs(alice, director):
    night = Night(alice, 3)
    night.post("cancel/", {"reason": "Snow"})
    desk = director.get(f"/{night.path}desk/").text
    steps = re.findall(r'href="#([\w-]+)"><b>', desk)
    assert steps == ["scores", "close"]
    assert all(f'id="{step}"' in desk for step in steps)
    assert all("Snow" in director.get(f"/{night.path}{page}").text for page in ("", "desk/", "projector/"))


def test_the_desk_shows_a_season_that_its_list_does_not_offer(alice, client):
    season = alice.post("seasons/", {"name": "Winter"})["id"]
    night = Night(alice, club=None, season=season)
    client.force_login(account("operator", admin=True).player.user)
    assert f'<option value="{season}" selected>Winter' in client.get(f"/{night.path}desk/").text


def test_a_withdrawal_from_a_table_is_flagged_until_someone_takes_the_seat(alice, director):
    night = Night(alice, 3)
    night.seat()
    ada = f"entries/{night.entry['Ada']}/"
    assert "Ada is at table 1, which has not finished" in director.get(f"/{night.path}desk/").text
    alice.delete(night.path + ada)
    assert f"{ada}substitute/" in director.get(f"/{night.path}desk/").text
    night.post(f"{ada}substitute/", {"name": "Zed"})
    assert director.get(f"/{night.path}desk/").context["stranded"] == []


def test_the_director_is_asked_who_keeps_the_rounds_though_none_is_typed_in(alice, director):
    night = Night(alice, 3)

    def form():
        return re.search(r'<form id="substitute".*?</form>', director.get(f"/{night.path}desk/").text, re.S)[
            0
        ]

    assert "rounds_go_to" not in form()
    night.seat()
    assert re.findall(r'type="(\w+)" name="(?:sitting|rounds_go_to)" value="(\w+)"', form()) == [
        ("hidden", "1"),
        ("radio", "leaver"),
        ("radio", "substitute"),
    ]
    night.seat()
    assert "In which sitting" in form()


@pytest.mark.parametrize(("hours", "asks"), [(1, False), (24, True)])
def test_starting_a_night_long_before_its_time_asks_first_and_can_be_undone(alice, director, hours, asks):
    night = Night(alice, 3, starts_at=(timezone.now() + timedelta(hours=hours)).isoformat())
    night.post("sittings/")
    assert ("Start it now?" in director.get(f"/{night.path}desk/").text) == asks
    night.post("sittings/1/publish/")
    night.post("sittings/1/undo/")
    assert (night.get()["status"], night.get()["started_at"]) == ("open", None)


def test_a_no_show_has_neither_a_place_nor_a_score_on_the_nights_page(alice, client):
    night = Night(alice, 4)
    night.post("entries/check-in/", {"entries": list(night.entry.values())[:3]})
    night.report(night.seat("Ada Ben Cy")["tables"][0], totals=[8, 0, -8])
    client.force_login(alice.player.user)
    body = re.search(r"<tbody>(.*?)</tbody>", client.get(f"/{night.path}").text, re.S)[1]
    rows = [" ".join(re.sub(r"<.*?>", " ", row).split()) for row in body.split("</tr>")]
    assert rows[1].startswith("2 Ben")
    assert rows[3].startswith("– Di #4 0 no result")


def test_a_tournament_on_a_slow_clock_is_offered_one_round(director):
    assert 'value="1">Play one round' in director.get("/tournaments/new/").text


def test_the_projector_says_whose_scores_are_to_come_and_every_grid_names_its_table(alice, director):
    night = Night(alice, 7)
    three, _ = night.seat("Ada Ben Cy", "Di Eve Fay Gus")["tables"]
    night.report(three, totals=[8, -8, 0])
    assert director.get(f"/{night.path}projector/").text.count("<small>to come</small>") == 4
    assert director.get(f"/{night.path}sittings/1/sheets/").text.count("Sitting 1 · Table 2</th>") == 4


def test_an_online_match_leads_on_to_the_next_sitting(alice, director, work):
    night = Night(alice, kind="online", sittings=2)
    for handle in ("alice", "house-random", "house-heuristic"):
        night.post("entries/", {"player": handle})
    [table] = night.seat()["tables"]
    work()
    match = table["matches"][0]["match"]
    alice.post(f"matches/{match}/join/")
    work()
    assert "Take my seat" in director.get(f"/{night.path}").text
    assert "Go to Night for the next sitting" in director.get(f"/matches/{match}/").text
    alice.post(night.at(table, "abandon/"), {"remedy": "void", "reason": "Time"})
    page = director.get(f"/{night.path}").text
    assert ("Take my seat" in page, "The next sitting will appear here" in page) == (False, True)
