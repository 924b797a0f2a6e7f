import pytest

from tournaments.spreadsheets.formats import SheetError, read_results

HEADER = "sitting,table,round,player,target,tricks\n"


def read(text):
    return read_results(text.encode())


def rounds(text):
    return [
        (*line.place, line.round, line.person.name, line.target, line.tricks) for line in read(text).scores
    ]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1,2,1,Ann,8,10\n1,2,1,Bo,5,2\n1,2,2,Ann,3,4",
        HEADER + "1,2,1,Ann,8,10\n,,,Bo,5,2\n,,2,Ann,3,4",
        "Tricks Won;Name;Quota;Deal;Table No.;Session\n10,0;Ann;8;1;T2;1\n+2;Bo;5;1;T2;1\n4;Ann;3;2;T2;1",
    ],
    ids=["clean", "merged cells", "synonyms"],
)
def test_rounds(text):
    assert rounds(text) == [(1, 2, 1, 1, "Ann", 8, 10), (1, 2, 1, 1, "Bo", 5, 2), (1, 2, 1, 2, "Ann", 3, 4)]


@pytest.mark.parametrize("sitting", ["sitting", "Round"])
def test_totals(sitting):
    scores = read(f"{sitting},table,player,points\n2,1,Ann,−2\n2,1,Bo,+2").scores
    assert [(line.place.sitting, line.round, line.points) for line in scores] == [(2, None, -2), (2, None, 2)]


def test_byes_and_penalties():
    results = read(
        "sitting,table,player,points,penalty,reason,bye\n"
        "1,1,Ann,3,-1,Revoke,\n1,,Bo,,,,yes\n1,BYE,Cy,,,,\n,,Di,,-2,Late,\n"
    )
    assert [line.person.name for line in results.scores] == ["Ann"]
    assert [(line.sitting, line.person.name) for line in results.byes] == [(1, "Bo"), (1, "Cy")]
    assert [(line.sitting, line.points, line.reason) for line in results.penalties] == [
        (1, -1, "Revoke"),
        (None, -2, "Late"),
    ]


@pytest.mark.parametrize("marks", [("", "x"), ("no", "TRUE"), ("Bo", "bo")])
def test_the_dealer_is_marked_or_named(marks):
    text = HEADER.strip() + ",dealer\n1,1,1,Ann,8,8,{}\n1,1,1,Bo,5,5,{}".format(*marks)
    assert [line.dealer for line in read(text).scores] == [False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sitting,table,round,player,tricks\n1,1,1,Ann,8", 'Row 1: The header has no column for "target"'),
        (HEADER + "1,1,1,Ann,8,", 'Row 2, column "tricks": The cell is empty'),
        (HEADER + "1,1,1,Ann,8,-1", 'Row 2, column "tricks": -1 is out of range'),
        (HEADER + "1,1,9,Ann,8,8\n1,2,,Bo,8,8", 'Row 3, column "round": The cell is empty'),
        ("sitting,table,player,Score,Total\n1,1,Ann,1,2", 'Which column is "points"'),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(text, message):
    with pytest.raises(SheetError, match=message):
        read(text)
