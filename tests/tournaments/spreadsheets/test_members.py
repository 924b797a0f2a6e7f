"""Importing members, and knowing them again when a roster is sent a second time."""

import pytest

from tests.support.night import Night, refusal

FIRST = "Name,Email\nDi Vane,di@example.org\nGus Wren,gus@example.org\n"
HEADER = "Name,Email\n"


class Club:
    def __init__(self, director, route="members/import/"):
        self.director, self.route = director, route
        self.path = f"clubs/{Night(director).club}/"

    def send(self, text, query="", expect=200):
        reply = self.director.http.post(
            f"/api/v1/{self.path}{self.route}?{query}", text, content_type="text/csv"
        )
        assert reply.status_code == expect, reply.content
        return reply.json()

    def members(self, *fields):
        listed = [each for each in self.director.list(self.path + "members/") if not each["claimed"]]
        return [tuple(each[field] for field in ("name", *fields)) for each in listed]


@pytest.fixture
def club(alice):
    return Club(alice)


def test_a_pasted_list_makes_members_with_no_night_and_a_preview_makes_none(club):
    text = "Di Vane\nGus Wren\nHal Yew <hal@example.org>\nIvy Zed <ivy@example.org>"
    assert club.send(text, "header_row=0&keep=1-2&dry_run=true")["changed"]
    assert club.members() == []
    club.send(text, "header_row=0&keep=1-2")
    assert club.members("email")[1:3] == [("Gus Wren", ""), ("Hal Yew", "hal@example.org")]


@pytest.mark.parametrize("route", ["members/import/", "joining-links/roster/"])
def test_an_address_says_who_someone_is(alice, route):
    club = Club(alice, route)
    club.send(FIRST)
    club.send(HEADER + '"Vane, Di",DI@example.org\nGus Wren-Hill,gus@example.org\nHal Yew,hal@example.org')
    assert club.members() == [("Di Vane",), ("Gus Wren-Hill",), ("Hal Yew",)]


def test_a_reference_comes_before_the_name_and_the_address(club):
    header = "Name,Email,Student number\n"
    club.send(header + "Di Vane,di@example.org,007")
    again = header + "Dee Holt,dee@example.org,007\nDi Vane,di@example.org,008"
    assert [each["renamed_from"] for each in club.send(again)["people"]] == ["Di Vane", None]
    assert club.members("email", "reference") == [
        ("Dee Holt", "dee@example.org", "007"),
        ("Di Vane", "di@example.org", "008"),
    ]
    assert not club.send(again)["changed"]


def test_a_reference_that_a_spreadsheet_has_altered_doubles_nobody(club):
    club.send("Name,Reference\nDi Vane,007")
    assert not club.send("Name,Reference\nDi Vane,#007")["changed"]
    assert refusal(club.send("Name,Reference\nDi Vane,7", expect=400)) == "ambiguous_name"
    club.send("Name,Reference\nDi Vane,7", "people=2:1")
    assert club.members("reference") == [("Di Vane", "007")]


def test_a_name_with_the_surname_first_is_the_same_name(club):
    club.send('Name\n"Vane, Di"\nGus Wren')
    assert not club.send('Name\nDi Vane\n"Wren, Gus"')["changed"]


def test_a_known_member_gains_a_reference_unless_two_rows_could_be_them(club):
    club.send("Name\nDi Vane\nGus Wren")
    text = "Name,Reference\nDi Vane,S1\nGus Wren,S2\nGus Wren,S3"
    assert [(each["code"], each["row"]) for each in club.send(text, expect=400)["errors"]] == [
        ("ambiguous_name", 3),
        ("ambiguous_name", 4),
    ]
    club.send(text, "people=4:2")
    assert club.members("reference") == [("Di Vane", "S1"), ("Gus Wren", "S3"), ("Gus Wren", "S2")]


@pytest.mark.parametrize(
    ("row", "code", "if_same"),
    [
        ("Hal Vane,di@example.org", "shared_address", ("Hal Vane", "di@example.org")),
        ("Di Vane Jr,di@example.org", "shared_address", ("Di Vane Jr", "di@example.org")),
        ("Di Vane,work@example.org", "email_replaced", ("Di Vane", "work@example.org")),
        ("Di Vaen,work@example.org", "near_match", ("Di Vane", "work@example.org")),
    ],
)
def test_a_row_that_may_be_a_member_or_someone_else_is_a_question(alice, row, code, if_same):
    for answer, (first, count) in enumerate([(if_same, 2), (("Di Vane", "di@example.org"), 3)]):
        club = Club(alice)
        club.send(FIRST)
        refused = club.send(HEADER + row, expect=400)
        assert (refusal(refused), len(club.members())) == (code, 2)
        chosen = refused["reading"]["questions"][0]["answers"][answer]["parameters"]["people"]
        club.send(HEADER + row, f"people={chosen}&remember=true")
        assert (club.members("email")[0], len(club.members())) == (first, count)
        assert not club.send(HEADER + row, "remember=true")["changed"]


def test_a_couple_in_one_file_is_asked_about_once(club):
    text = FIRST + "Hal Vane,di@example.org"
    assert refusal(club.send(text, expect=400)) == "shared_address"
    club.send(text, "people=4:new")
    assert not club.send(text)["changed"]


def test_a_roster_never_renames_someone_who_has_an_account(alice, bob, club):
    member = alice.post(club.path + "members/", {"player": "bob", "reference": "S1"})
    [person] = club.send("Name,Reference\nRobert Sample,S1")["people"]
    assert (person["name"], person["new"], bob.get("me/")["name"]) == (member["name"], False, member["name"])


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_the_members_download_imports_back_with_no_question(alice, club, extension):
    for name, email, reference in (
        ("Di Vane", "home@example.org", "0071"),
        ("Hal Yew", "home@example.org", "-5"),
        ("Di Vane", "di@example.org", "S 3"),
        ("Total", "", ""),
    ):
        alice.post(club.path + "members/", {"name": name, "email": email, "reference": reference})
    exported, copy = alice.http.get(f"/api/v1/{club.path}members/?format={extension}").content, Club(alice)
    assert not club.send(exported)["changed"]
    copy.send(exported)
    assert copy.members("number", "email", "reference") == club.members("number", "email", "reference")


def test_results_know_people_by_their_references(alice):
    night = Night(alice)
    night.upload("roster/", "Name,Student ID\nAda,S1\nAda,S2\nBen,S3")
    night.upload(
        "results/", "Sitting,Table,Name,Student ID,Score\n1,1,Ada,S2,3\n1,1,Ada,S1,-3\n1,1,Benny,S3,0"
    )
    assert [(row["number"], row["total"]) for row in night.list("standings/")] == [(2, 3), (3, 0), (1, -3)]
