"""Files as forms, ticket sellers and clubs make them. Every name is sample data."""

from pathlib import Path

import pytest

from tournaments.spreadsheets.formats import Choices, Person, SheetError, read_results, read_roster
from tournaments.spreadsheets.formats.text_files import plausible_encodings

SAVED_BY_LIBREOFFICE = Path(__file__).parent / "saved"
CLUB = [Person("Ada Quill", 1), Person("Ben Rook", 2), Person("Di Vane", 14)]
BOTH = ["Di Vane", "Gus Wren"]


def read(data, known=(), **choices):
    data = data if isinstance(data, bytes) else data.encode()
    return read_roster(data, choices=Choices(**choices), known=known)


def names(roster):
    return [line.person.name for line in roster.lines]


def numbers(roster):
    return [line.person.number for line in roster.lines]


def questions(sheet):
    return [question.code for question in sheet.reading.questions]


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,Member?\nDi,Vane,Yes\nGus,Wren,No",
        "First name,Last name,Member\nDi,Vane,Full\nGus,Wren,Full",
        "Player?,Given name,Family name\nTRUE,Di,Vane\nFALSE,Gus,Wren",
        "Name,First name\nVane,Di\nWren,Gus",
        "Name,First name\nDi Vane,Di\nGus Wren,Gus",
        "Name,Type,Paid\nDi Vane,Member,No\nGus Wren,Guest,Yes",
        "Name,Membership\nDi Vane,Yes\nGus Wren,No",
        "Name,First name,Surname\nDi Vane,,\n,Gus,Wren",
        "Nom;Prénom\nVane;Di\nWren;Gus",
        "Timestamp,Email Address,What is your full name?\n2026/01/05 9:00,d@example.org,Di Vane\n,,Gus Wren",
        "ID,Start time,Email,Name,Your name\n1,9:00,anonymous,,Di Vane\n2,9:10,anonymous,,Gus Wren",
        "ID,Start time,Email,Name,Full name\n1,9:00,,,Di Vane\n2,9:10,,,Gus Wren",
        "ID,Completion time,Name\n4,9:00,Di Vane\n9,9:10,Gus Wren",
        "Entry Id,Name (Prefix),Name (First),Name (Last)\n71,Dr,Di,Vane\n72,,Gus,Wren",
        "Submission Date,Name - First Name,Name - Last Name\nJan 5,Di,Vane\nJan 6,Gus,Wren",
        "#,Your name,Submit Date (UTC)\nk3j2h4,Di Vane,2026-01-05\nx9z8y7,Gus Wren,2026-01-06",
        "Event Name,Buyer First Name,Buyer Last Name,Attendee First Name,Attendee Last Name,Ticket Name\n"
        "Night,Di,Vane,Di,Vane,Standard\nNight,Di,Vane,Gus,Wren,Standard",
        "Order #,First Name,Last Name,Attendee #,Attendee Status\n"
        "1,Di,Vane,901,Attending\n2,Hal,Yew,902,Not Attending\n3,Gus,Wren,903,Checked In",
        'Name,Will you be attending?\nDi Vane,Yes\nHal Yew,"No, sorry"\nGus Wren,Yes',
        "Number,Ticket Created Date,Ticket Name,Ticket Full Name,Order Name\n"
        "1,2026,Standard,Di Vane,Di Vane\n2,2026,Standard,Gus Wren,Di Vane",
        "Name,Attending\nDi Vane,1\nHal Yew,0\nGus Wren,1",
        "Name,Cancelled\nDi Vane,No\nHal Yew,Yes\nGus Wren,",
        "Name,Unable to attend\nDi Vane,No\nHal Yew,Yes\nGus Wren,No",
        "Name,I can't come\nDi Vane,\nHal Yew,x\nGus Wren,",
        "Respondent ID,Your name\n,Open-Ended Response\n118,Di Vane\n119,Gus Wren",
        "No,Name\n1,Di Vane\n2,Gus Wren\n3,\n4,",
        "Name,Email\nDi Vane,\n\nWaiting list,\nGus Wren,\n\nLast updated 5 January 2026,\n2 players,",
        "Paid,Name\nyes,Di Vane\nno,Gus Wren\nExported from the sample office,",
        "Name,Email\nDi Vane,d@example.org\nGus Wren,g@example.org\nDi Vane,D@example.org",
        "Name,Number\nDi Vane,07700 900123\nGus Wren,07700 900456",
    ],
)
def test_one_sensible_reading_needs_no_question(text):
    roster = read(text, CLUB)
    assert (names(roster), numbers(roster), questions(roster)) == (BOTH, [None, None], [])


@pytest.mark.parametrize(
    ("text", "known", "expected", "warnings"),
    [
        ("ID,Name\n14,Di Vane\n30,Gus Wren", CLUB, [14, 30], []),
        ("No,Name\n1,Di Vane\n2,Gus Wren", (), [1, 2], []),
        ("No,Name\n1,Di Vane\n2,Gus Wren", CLUB, [None, None], ["numbers_ignored"]),
        ("No,Name\n1,Di Vane\n2,Gus Wren", [Person("Di Vane", 14)], [None, None], ["numbers_ignored"]),
        ("#,Name,Your membership number\n1,Di Vane,14\n2,Gus Wren,", CLUB, [14, None], []),
        ("Member No.,Name\nM014,Di Vane\nM030,Gus Wren", CLUB, [14, 30], ["numbers_changed"]),
        ("Member No.,Name\nM001,Di Vane\nM002,Gus Wren", CLUB, [None, None], ["numbers_ignored"]),
    ],
)
def test_a_number_must_agree_with_the_name_beside_it(text, known, expected, warnings):
    roster = read(text, known)
    assert (numbers(roster), [each.code for each in roster.warnings]) == (expected, warnings)


@pytest.mark.parametrize("text", ["ID,Start time,Name\n1,9:00,\n2,9:10,", "ID,Name,Paid\n1,,5\n2,,5"])
def test_a_row_counter_with_no_names_enters_nobody(text):
    with pytest.raises(SheetError, match="nothing to import"):
        read(text, CLUB)


def test_yes_and_no_are_never_names():
    with pytest.raises(SheetError, match='no column for "name"') as refused:
        read("Member?,Paid\nYes,5\nNo,0")
    assert refused.value.reading.columns[0].note == "It holds no names."


def test_a_person_called_sum_is_no_total():
    roster = read("Surname,First name\nVane,Di\nSum,Bo\nTotal,")
    assert (names(roster), [each.row for each in roster.reading.left_out]) == (["Di Vane", "Bo Sum"], [4])


def test_a_list_with_no_headings_asks_what_its_first_row_is():
    with pytest.raises(SheetError) as refused:
        read("Di Vane\nGus Wren")
    [question] = refused.value.reading.questions
    assert [each.gives for each in question.answers] == [["Gus Wren"], BOTH]
    assert names(read("Di Vane\nGus Wren", header_row=0, columns={"A": "name"})) == BOTH


def test_every_row_left_out_is_listed_and_can_be_put_back():
    text = "Autumn\nName\nDi Vane\n-----\nName\nReserves\nHal Yew\n\nGus Wren"
    assert [(each.row, each.reason) for each in read(text, leave_out={7}).reading.left_out] == [
        (1, "It is above the headings."),
        (4, "It is a ruled line."),
        (5, "It repeats the headings."),
        (6, "It is a title or a note."),
        (7, "You left it out."),
    ]
    assert "Reserves" in names(read(text, keep={6}))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Z": "name"}, "Give a letter from A to B"),
        ({"A": "tricks"}, "Choose from: name, first_name"),
        ({"A": "name", "Club": "name"}, 'A and B are each read as "name"'),
    ],
)
def test_a_choice_that_cannot_be_is_refused(columns, message):
    with pytest.raises(SheetError, match=message):
        read("Name,Club\nDi Vane,Trumps", columns=columns)


TABLE = [(1, 1, "Ada", 5), (1, 1, "Ben", -1), (1, 1, "Cy", -4)]
BY_PLAYER = "sitting,table,player,points\n1,1,Ada,5\n1,1,Ben,-1\n1,1,Cy,-4\n"


def scores(results):
    return [(*line.place[:2], line.person.name, line.points) for line in results.scores]


@pytest.mark.parametrize(
    ("text", "byes"),
    [
        ("Round,Table,Player 1,Score 1,Player 2,Score 2,Player 3,Score 3\n1,1,Ada,5,Ben,-1,Cy,-4", []),
        ("Sitting,Player A,Player B,Player C,Player D,Pts A,Pts B,Pts C,Pts D\n1,Ada,Ben,Cy,,5,-1,-4,", []),
        ("Round,Table,Name,Score,Name,Score,Name,Score\n1,1,Ada,5,Ben,-1,Cy,-4\n1,bye,Di", ["Di"]),
        ("Sitting,Table,Player,Tricks,Points\n1,1,Ada,21,5\n1,1,Ben,15,-1\n1,1,Cy,12,-4", []),
        ("#,Round,Table,Name,Score\n1,1,1,Ada,5\n2,1,1,Ben,-1\n3,1,1,Cy,-4", []),
        ("sitting,table,player,points\nSitting 1\n,Table 1\n,,Ada,5\n,,Ben,-1\n,,Cy,-4\n,,Total,0", []),
        ("sitting,table,player,points\n1,1,Ada,5\n-,-,Ben,-1\n-,-,Cy,-4", []),
        ("points,player,table,sitting\n5,Ada,1,1\n-1,Ben\n-4,Cy\n0,,,Total", []),
        (BY_PLAYER + "1,,Di,bye", ["Di"]),
        (BY_PLAYER + "1,-,Di,0", ["Di"]),
        (BY_PLAYER + "1,,Di,0", ["Di"]),
        (BY_PLAYER + "1,n/a,Di,-", ["Di"]),
        (BY_PLAYER.replace("1,1,Ada", "1,–,Di,0\n1,1,Ada"), ["Di"]),
    ],
)
def test_layouts_of_results(text, byes):
    results = read_results(text.encode(), known=CLUB)
    assert (scores(results), [line.person.name for line in results.byes]) == (TABLE, byes)
    assert {line.person.number for line in results.scores} == {None}


def test_under_merged_cells_a_fourth_player_may_score_nothing():
    results = read_results(b"sitting,table,player,points\n1,1,Ada,5\n,,Ben,-1\n,,Cy,-4\n,,Di,0")
    assert scores(results) == [*TABLE, (1, 1, "Di", 0)]


def test_a_roster_saved_by_libreoffice():
    data = (SAVED_BY_LIBREOFFICE / "roster.xlsx").read_bytes()
    with pytest.raises(SheetError, match="Row 6: Some rows are hidden"):
        read(data)
    roster = read(data, keep={6})
    assert (names(roster), numbers(roster)) == (["Zoë Müller", "Bo Sum", "Hal Hidden"], [7, 12, 20])
    assert (roster.reading.worksheet, [each.row for each in roster.reading.left_out]) == ("List", [1, 8])
    with pytest.raises(SheetError, match='"2025-01-05 00:00:00" is not a whole number'):
        read(data, columns={"Joined": "number"})


@pytest.mark.parametrize("name", ["results.xlsx", "results.csv"])
def test_results_with_merged_cells_saved_by_libreoffice(name):
    results = read_results((SAVED_BY_LIBREOFFICE / name).read_bytes())
    assert scores(results) == [
        *((1, 1, "Ada", 3), (1, 1, "Ben", -1), (1, 1, "Cy", -2)),
        *((1, 2, "Di", 0), (1, 2, "Eve", 4), (1, 2, "Fay", -4)),
    ]
    assert [line.person.name for line in results.byes] == ["Gus"]


@pytest.mark.parametrize(
    ("name", "encoding", "expected"),
    [
        ("polish.csv", "windows-1250", ["Łucja Wzorzyńska", "Paweł Próbka"]),
        ("turkish.csv", "windows-1254", ["Ayşe Örnek", "Çağrı Yılmaz"]),
        ("russian.csv", "windows-1251", ["Иван Примеров", "Алёна Образцова"]),
    ],
)
def test_code_pages_saved_by_libreoffice(name, encoding, expected):
    data = (SAVED_BY_LIBREOFFICE / name).read_bytes()
    assert encoding in plausible_encodings(data)
    assert names(read(data, encoding=encoding)) == expected
