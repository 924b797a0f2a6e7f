import pytest
import segno

from tests.support.night import Night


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
