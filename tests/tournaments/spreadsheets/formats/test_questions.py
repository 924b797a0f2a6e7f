"""A file is read unasked only when it has one sensible reading. Every name is sample data."""

import pytest

from tournaments.spreadsheets.formats import Choices, Person, SheetError, read_results, read_roster

BOTH = ["Di Vane", "Gus Wren"]
ADDRESSED = "Name,Email\nDi Vane,d@example.org\nGus Wren,g@example.org\n"


def people(text, known=(), **choices):
    return [line.person for line in read_roster(text.encode(), choices=Choices(**choices), known=known).lines]


def question_about(text, read=read_roster, **options):
    with pytest.raises(SheetError) as refused:
        read(text.encode(), **options)
    [question] = refused.value.reading.questions
    return question


def columns_of(answer):
    return dict(pair.split(":") for pair in answer.parameters["columns"].split(","))


@pytest.mark.parametrize(
    "header",
    [
        "Vorname,Nachname,ID-Nummer,Postfach",
        "First name,Surname,ID number,Login",
        "Nome,Cognome,Codice identificativo,Indirizzo",
        "Vorname,Nachname,Matrikelnummer,Postfach",
        "GivenName,FamilyName,StudentID,UPN",
        "Prénom,Nom,N° d'identification,Courriel",
    ],
)
def test_addresses_and_long_identifiers_are_known_by_what_they_hold(header):
    text = f"{header}\nDi,Vane,00731902,d@example.org\nGus,Wren,K7731903,g@example.org"
    assert people(text) == [
        Person("Di Vane", None, "00731902", "d@example.org"),
        Person("Gus Wren", None, "K7731903", "g@example.org"),
    ]


def test_a_gradebooks_own_rows_and_its_internal_numbers_are_not_stored():
    text = (
        "Student,ID,SIS User ID,Login,Quiz (7)\nPoints Possible,,,,5\n"
        "Di Vane,81,A0093311,d@example.org,4\nGus Wren,85,A0093312,g@example.org,5"
    )
    assert [(each.name, each.number, each.reference) for each in people(text)] == [
        ("Di Vane", None, "A0093311"),
        ("Gus Wren", None, "A0093312"),
    ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (ADDRESSED + "Internal use,", [4]),
        (ADDRESSED.replace("\nDi", "\nMaximum marks,\nDue on,\nDi"), [2, 3]),
        (ADDRESSED.replace("\nGus", "\nDemo Account,5be01c\nGus"), [3]),
        (ADDRESSED.replace("\nDi", "\nOut of,\nDue on,\nSet by,\nDi"), [2, 3, 4]),
        ("Name,Email\nDi Vane,d@example.org\nGus Wren,\nDraft,", [4]),
        ("Our club\nDi Vane,d@example.org\nGus Wren,g@example.org", [1]),
        ("Name,Student no\nDi Vane,7001\nGus Wren,7002\nClass median,", [4]),
        ("Name\nDi Vane\nGus Wren\nSample Club 2026", [4]),
        ("Name\nDi Vane\n\nTuesdays\nGus Wren", [4]),
        ("Name,Coming by car?\nDi Vane,Yes\nHal Yew,No\nGus Wren,Yes", [3]),
        ("Name,RSVP\nDi Vane,Yes\nHal Yew,Maybe\nGus Wren,Yes", [3]),
        ("Name,Attending\nDi Vane,x\nHal Yew,\nGus Wren,x", [3]),
        ("Name,Enrolment\nDi Vane,Active\nHal Yew,On leave\nGus Wren,Active", [3]),
        ("Name,Standing\nDi Vane,Good\nHal Yew,Dropped out\nGus Wren,Good", [3]),
        ("Name;Teilnahme\nDi Vane;angemeldet\nHal Yew;abgemeldet\nGus Wren;angemeldet", [3]),
        ("Name,Kommst du?\nDi Vane,Ja\nHal Yew,Nein\nGus Wren,Ja", [3]),
        ("Name,Drop date\nDi Vane,\nHal Yew,2026-11-02\nGus Wren,", [3]),
        ("Name,Phone\nDi Vane,555 0101\nGus Wren,555 0102\nStrictly Private,", [4]),
        ("Name,Lab\nDi Vane,5\nGus Wren,7\nClass average,6", [4]),
        (ADDRESSED + "Test Student,t@example.org", [4]),
        (ADDRESSED + "Hal & Ivy Yew,y@example.org", [4]),
        ("Name,Role\nHal Yew,Teacher\nDi Vane,Student\nGus Wren,Student", [2]),
    ],
)
def test_a_doubtful_row_is_asked_about(text, rows):
    assert [each.row for each in question_about(text).rows] == rows
    assert [each.name for each in people(text, leave_out=set(rows))] == BOTH


@pytest.mark.parametrize("column", ["Paid,yes,yes,no", "Gruppe,Kurs A,Kurs A,Kurs B", "Vegan?,No,No,Yes"])
def test_a_column_that_is_no_status_asks_nothing(column):
    rows = map(",".join, zip(["Name", *BOTH, "Hal Yew"], column.split(","), strict=True))
    assert len(people("\n".join(rows))) == 3


def test_a_row_that_is_kept_is_stored():
    assert people(ADDRESSED + "Hal Yew,", keep={4})[-1] == Person("Hal Yew")


def test_addresses_that_many_lack_here_and_there_are_no_cause_to_ask():
    rows = (
        f"Guest {letter},{letter}@example.org" if letter in "acdf" else f"Guest {letter},"
        for letter in "abcdef"
    )
    assert len(people("\n".join(["Name,Email", *rows]))) == 6


@pytest.mark.parametrize(
    "text",
    [
        "Name,Full name\nAda Quill,Di Vane\nBen Rook,Gus Wren",
        "Last name,Called\nVane,Di\nWren,Gus",
        "Chosen name,Surname\nDi,Vane\nGus,Wren",
        "Nome,Sobrenome\nDi,Vane\nGus,Wren",
        "roster_label,name\nDi Vane,dv\nGus Wren,",
        "Who are you?,Email\nDi Vane,d@example.org\nGus Wren,",
        "Etunimi,Sukunimi,Posti\nDi,Vane,d@example.org\nGus,Wren,g@example.org",
    ],
)
def test_unsure_names_are_asked_about_and_an_answer_gives_the_right_ones(text):
    [answer] = [each for each in question_about(text).answers if each.gives == BOTH]
    assert [each.name for each in people(text, columns=columns_of(answer))] == BOTH


@pytest.mark.parametrize(
    ("text", "known", "offered"),
    [
        ("Name,Neptun\nDi Vane,AB12CD\nGus Wren,EF34GH", (), ["reference", "ignore"]),
        ("Member No.,Name\nA1,Di Vane\nB1,Gus Wren", (), ["reference", "ignore"]),
        ("ID,Name\n731902,Di Vane\n731903,Gus Wren", (), ["number", "reference", "ignore"]),
        ("No,Name\n1,Di Vane\n2,Gus Wren", [Person("Hal Yew", 9)], ["number", "reference", "ignore"]),
    ],
)
def test_numbers_that_may_or_may_not_say_who_someone_is_are_asked_about(text, known, offered):
    answers = question_about(text, known=known).answers
    assert [field for each in answers for field in columns_of(each).values()] == offered


@pytest.mark.parametrize("heading", ["Phone number", "Order ID", "Ticket code", "Postcode"])
def test_identifiers_of_other_things_are_not_references(heading):
    assert people(f"Name,{heading}\nDi Vane,55501234\nGus Wren,55501235") == list(map(Person, BOTH))


@pytest.mark.parametrize(
    "headings", ["Points,Score", "Points,Undertricks", "Match points,Skóre", "Wynik,Suma"]
)
def test_two_columns_that_could_be_the_score_are_asked_about(headings):
    text = f"Sitting,Table,Player,{headings}\n1,1,Ada,2,3\n1,1,Ben,1,8\n1,1,Cy,0,12"
    [answer] = [each for each in question_about(text, read_results).answers if each.gives == ["3", "8", "12"]]
    results = read_results(text.encode(), choices=Choices(columns=columns_of(answer)))
    assert [line.points for line in results.scores] == [3, 8, 12]


@pytest.mark.parametrize(
    "headings",
    [
        "player_1_name,player_1_pts,player_2_name,player_2_pts,player_3_name,player_3_pts",
        "P1,P1 Score,P2,P2 Score,P3,P3 Score",
        "Name1,Score1,Name2,Score2,Name3,Score3",
        "1st player,1st score,2nd player,2nd score,3rd player,3rd score",
    ],
)
def test_a_row_may_hold_a_whole_table_however_its_seats_are_written(headings):
    results = read_results(f"Sitting,{headings}\n1,Ada,5,Ben,-1,Cy,-4".encode())
    assert [(line.person.name, line.points) for line in results.scores] == [
        ("Ada", 5),
        ("Ben", -1),
        ("Cy", -4),
    ]


def test_two_scores_for_each_seat_are_asked_about():
    text = "Sitting,P1,Pts 1,Score 1,P2,Pts 2,Score 2,P3,Pts 3,Score 3\n1,Ada,2,5,Ben,1,-1,Cy,0,-4"
    chosen = columns_of(question_about(text, read_results).answers[1])
    results = read_results(text.encode(), choices=Choices(columns=chosen))
    assert [line.points for line in results.scores] == [5, -1, -4]


def test_seats_pair_up_by_their_numbers_and_not_by_their_order():
    results = read_results(
        b"Sitting,Player 1,Player 2,Player 3,Score 3,Score 1,Score 2\n1,Ada,Ben,Cy,-4,5,-1"
    )
    assert [(line.person.name, line.points) for line in results.scores] == [
        ("Ada", 5),
        ("Ben", -1),
        ("Cy", -4),
    ]


def test_a_whole_table_under_unknown_headings_is_a_question_that_can_be_answered():
    text = "Sitting,North,N,East,E,West,W\n1,Ada,5,Ben,-1,Cy,-4"
    chosen = columns_of(question_about(text, read_results).answers[0])
    results = read_results(text.encode(), choices=Choices(columns=chosen))
    assert [(line.person.name, line.points) for line in results.scores] == [
        ("Ada", 5),
        ("Ben", -1),
        ("Cy", -4),
    ]
