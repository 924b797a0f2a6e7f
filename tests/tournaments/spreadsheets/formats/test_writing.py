import csv
import io

import pytest
from openpyxl import load_workbook

from tournaments.spreadsheets.formats import read_roster, write_csv, write_xlsx

FORMULAS = [
    "=1+1",
    "+44 20",
    "-2",
    "@SUM(A1)",
    '=HYPERLINK("x","y")',
    "'=already quoted",
    "Ann;=1+1;",
    "A;'-1",
]


def test_csv_keeps_formulas_as_text_and_negative_scores_as_numbers():
    written = write_csv(["name", "points"], [["=1+1", -2], ["\t=2", -0.5], ["Ann", None]])
    rows = list(csv.reader(io.StringIO(written.decode())))
    assert rows[1:] == [["'=1+1", "-2"], ["'\t=2", "-0.5"], ["Ann", ""]]


def test_csv_has_a_byte_order_mark_only_when_excel_needs_one():
    assert write_csv(["name"], [["Zoe"]]) == b"name\r\nZoe\r\n"
    assert write_csv(["name"], [["Zoë"]]).startswith(b"\xef\xbb\xbf")


def test_xlsx_keeps_formulas_as_text_and_negative_scores_as_numbers():
    written = write_xlsx(["name", "points"], [["=1+1", -2], ["a\x00b\ud800", 0]], title="Results")
    sheet = load_workbook(io.BytesIO(written))["Results"]
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (-2, "n")]
    assert sheet["A3"].value == "a\ufffdb\ufffd"


@pytest.mark.parametrize("write", [write_csv, lambda *table: write_xlsx(*table, title="Roster")])
def test_what_is_written_reads_back(write):
    names = [*FORMULAS, "O'Neil, Pat", 'Al "Ace" Ng', "'t Hart", "Łucja", "a_x000D_b"]
    roster = read_roster(write(["name"], [[name] for name in names]))
    assert [line.person.name for line in roster.lines] == names


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "name", ["Ann;=1+1;", "Ann\t=1+1\t", 'Ann;"=1+1";', "Ann,=1+1,", "Ann\n=1+1", ";;@A1"]
)
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_line(name, delimiter):
    written = write_csv(["rank", "name"], [[1, name]]).decode()
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=delimiter) for cell in row
    ]
    assert [cell for cell in cells if cell.lstrip('" ').startswith(("=", "@"))] == []
