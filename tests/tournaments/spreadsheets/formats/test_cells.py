import pytest

from tournaments.clubs.names import NearNames, name_key
from tournaments.spreadsheets.formats import cells


@pytest.mark.parametrize("text", ["8", "8.0", "8,00", "+8", "08", "８", "8.", "'8", '="8"', "8.0E+00"])
def test_spellings_of_eight(text):
    assert cells.points(text) == 8


@pytest.mark.parametrize("text", ["-2", "−2", "–2", "- 2", "(2)", "2-", "-2.0"])
def test_spellings_of_minus_two(text):
    assert cells.points(text) == -2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2.5", "not a whole number"),
        ("eight", "not a whole number"),
        ("1900-01-08 00:00:00", "not a whole number"),
        ("9" * 5000, "not a whole number"),
        ("1e999", "not a whole number"),
        ("2²", "not a whole number"),
        ("1.000", "could be 1 or 1000"),
        ("10000", "out of range"),
    ],
)
def test_numbers_that_are_refused(text, cause):
    with pytest.raises(cells.CellError, match=cause):
        cells.points(text)


@pytest.mark.parametrize("text", ["1,203", "1.203", "1 203", "#1203"])
def test_a_club_number_with_a_thousands_separator(text):
    assert cells.club_number(text) == 1203


def test_three_decimal_places_are_clear_where_thousands_are_impossible():
    assert cells.tricks("8.000") == 8


@pytest.mark.parametrize("text", ["Table 3", "T3", "#3", "round 3", "3"])
def test_an_ordinal_may_carry_its_label(text):
    assert cells.ordinal(text) == 3


@pytest.mark.parametrize(("text", "choice"), [("♥", "H"), ("No trumps", "NT"), ("Misère", "misere")])
def test_contracts(text, choice):
    assert cells.contract(text) == choice


def test_case_spacing_and_encoding_make_no_new_name():
    assert name_key("ZOE\u0308  O’Neil") == name_key("Zoë O'Neil") != name_key("Zoe O'Neil")


@pytest.mark.parametrize(
    "slip", ["Jon Smith", "Smith, John", "Jöhn Smith", "John Smiht", "John Smyth", "J. Smith", "John"]
)
def test_a_slip_is_near(slip):
    assert NearNames(["John Smith", "Mary Jones"])(slip) == ["John Smith"]


@pytest.mark.parametrize("name", ["Mary Smith", "Guest 12", "Dan", "Player B"])
def test_another_person_is_not_near(name):
    assert NearNames(["John Smith", "Guest 1", "Ann", "Player A"])(name) == []
