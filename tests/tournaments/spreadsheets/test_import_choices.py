"""How the API tells of its reading, and takes a director's choices."""

import pytest

from tests.support.night import Night, refusal
from tournaments.spreadsheets.models import ImportChoices

CLUB = "name,number\nAda Quill,1\nBen Rook,2\nDi Vane,14"
FORM = "ID,Start time,Name,Full name\n1,9:00,,Di Vane\n2,9:10,,Gus Wren"
TWO_NAMES = "Name,Full name\nAda Quill,Di Vane\nBen Rook,Gus Wren"


def people(summary):
    return [(each["name"], each["number"], each["new"]) for each in summary["people"]]


def names(summary):
    return [each["name"] for each in summary["people"]]


def test_a_form_that_numbers_its_rows_enters_the_people_that_it_names(alice):
    earlier = Night(alice)
    earlier.upload("roster/", CLUB)
    night = Night(alice, club=earlier.club)
    summary = night.upload("roster/", FORM + "\nTotal: 2")
    assert people(summary) == [("Di Vane", 14, False), ("Gus Wren", 15, True)]
    reading = summary["reading"]
    assert [(each["letter"], each["field"], each["note"]) for each in reading["columns"]] == [
        ("A", None, "It numbers the form's replies."),
        ("B", None, ""),
        ("C", None, "It is empty."),
        ("D", "name", ""),
    ]
    assert (reading["encoding"], reading["delimiter"], reading["header_row"]) == ("utf-8", "comma", 1)
    assert reading["left_out"] == [{"row": 4, "text": "Total: 2", "reason": "It is a row of totals."}]
    night.upload("roster/", "name\nAda Quill")
    assert set(night.entry) == {"Di Vane", "Gus Wren", "Ada Quill"}


def test_a_question_refuses_the_file_and_its_answer_is_parameters(alice):
    night = Night(alice)
    refused = night.upload("roster/", TWO_NAMES, 400)
    assert (refusal(refused), night.list("entries/")) == ("ambiguous_column", [])
    assert [each["text"] for each in refused["reading"]["names"]] == ["Ada Quill", "Ben Rook"]
    columns = refused["reading"]["questions"][0]["answers"][1]["parameters"]["columns"]
    done = night.upload(f"roster/?columns={columns}&leave_out=3&leave_out=9", TWO_NAMES)
    assert (names(done), done["warnings"]) == (["Di Vane"], [])


def test_a_refusal_shows_the_reading_and_gives_each_errors_place(alice):
    refused = Night(alice).upload("roster/", "Member No.,Name\n1,Ada\n1,Ben", 400)
    assert refused["reading"]["first_rows"][1] == {"row": 3, "cells": ["1", "Ben"]}
    assert [(each["row"], each["column"]) for each in refused["errors"]] == [(3, "Member No.")]


def test_an_encoding_and_the_answers_about_rows_are_remembered(alice):
    night = Night(alice)
    rows = "Name,Status\nרות לוי,Enrolled\nAl Ek,Auditing\n{},Lapsed"
    answers = "encoding=windows-1255&keep=3&leave_out=4"
    night.upload(f"roster/?remember=true&{answers}", rows.format("Bo Ng").encode("cp1255"))
    again = night.upload("roster/?remember=true", rows.format("Cy Oz").encode("cp1255"))
    assert (names(again), again["reading"]["left_out"][0]["text"]) == (["רות לוי", "Al Ek"], "Cy Oz")
    assert ImportChoices.objects.get().encoding == "windows-1255"
    assert (
        refusal(night.upload("roster/?remember=true", b"Name,Status\nAl Ek,Enrolled\nDi Po,Deferred", 400))
        == "may_not_come"
    )


@pytest.mark.parametrize(
    "query",
    [
        "encoding=rot13",
        "encoding=runes",
        "columns=name",
        "leave_out=9-3",
        "keep=1-9999999",
        "delimiter=x",
        "people=3",
    ],
)
def test_a_parameter_that_makes_no_sense_is_named(alice, query):
    [error] = Night(alice).upload(f"roster/?{query}", "name\nAda", 400)["errors"]
    assert error["attr"] == query.partition("=")[0]


def test_a_club_remembers_its_choices_for_the_same_headings(alice):
    night, data = Night(alice), "Who,Town\nSarı,Leeds\nAda,York".encode("cp1254")
    choices = "remember=true&columns=Who:name&encoding=cp1254"
    night.upload(f"roster/?{choices}&dry_run=true", data)
    assert not night.upload("roster/?remember=true", data, 400)["reading"]["remembered"]
    night.upload(f"roster/?{choices}", data)

    later = Night(alice, club=night.club)
    for again in (b"February\n" + data, data.decode("cp1254").encode()):
        summary = later.upload("roster/?remember=true", again)
        assert (names(summary), summary["warnings"], summary["reading"]["remembered"]) == (
            ["Sarı", "Ada"],
            [],
            True,
        )
    assert names(later.upload("roster/?remember=true&columns=B:name&dry_run=true", data)) == ["Leeds", "York"]
    later.upload("roster/", data, 400)
    Night(alice).upload("roster/?remember=true", data, 400)


def test_a_roster_admits_whoever_waits_and_points_out_a_former_member(alice, bob):
    earlier = Night(alice, 2)
    alice.delete(f"clubs/{earlier.club}/members/2/")
    night = Night(alice, club=earlier.club)
    waiting = bob.post(night.path + "entries/", {})
    summary = night.upload("roster/", f"name\nBen\n{waiting['name']}")
    assert [(each["code"], each["row"]) for each in summary["warnings"]] == [("former_member", 2)]
    assert (waiting["waiting"], people(summary)[0]) == (True, ("Ben", 3, True))
    assert [entry["waiting"] for entry in night.list("entries/")] == [False, False]
