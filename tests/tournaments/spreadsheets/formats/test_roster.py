import io
import unicodedata
import zipfile

import pytest
from openpyxl import Workbook

from tournaments.spreadsheets.formats import SheetError, limits, read_roster

CLEAN = "name,number,email\nZoë Müller,7,zoe@example.org\nPat O'Neil,12,\n"
PEOPLE = [("Zoë Müller", 7, "zoe@example.org"), ("Pat O'Neil", 12, "")]


def people(data, **options):
    lines = read_roster(data if isinstance(data, bytes) else data.encode(), **options).lines
    return [(line.person.name, line.person.number, line.person.email) for line in lines]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_every_encoding_and_delimiter(encoding, delimiter):
    assert people(CLEAN.replace(",", delimiter).encode(encoding)) == PEOPLE


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace(",", " ,\u00a0").replace("ë M", "ë  M"),
        CLEAN.replace(",12,", ",12.0,n/a"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Members, autumn; second list\nName\n\n" + CLEAN,
        CLEAN.replace("Pat", "NAME,Number,Email\nPat") + "Total: 2,,\n",
        f"```csv\n{CLEAN}```",
        unicodedata.normalize("NFD", CLEAN),
        "E-Mail Address,Phone,Member No.,FULL NAME\nzoe@example.org,1,7,Zoë Müller\n,2,12,Pat O'Neil",
        "Surname,First name,#,email\nMüller,Zoë,7,zoe@example.org\nO'Neil,Pat,12",
        "Name,Surname,No,email\nZoë,Müller,7,zoe@example.org\nPat,O'Neil,12",
    ],
)
def test_as_people_save_it(text):
    assert people(text) == PEOPLE


def test_a_comma_in_a_lone_column_is_part_of_the_name():
    assert people('name\nSmith, Ann\n"Jones, Bo"\n') == [("Smith, Ann", None, ""), ("Jones, Bo", None, "")]


@pytest.mark.parametrize(
    "text", ["Players\nAnn", "Members\nAutumn\nName\nAnn", "Players,\nPhone,Name\n1,Ann"]
)
def test_a_title_is_not_taken_for_the_header(text):
    assert people(text) == [("Ann", None, "")]


def test_namesakes_are_told_apart_by_number():
    assert people("name,number\nAnn,1\nAnn,2") == [("Ann", 1, ""), ("Ann", 2, "")]


def test_the_worksheet_with_the_header_is_found():
    rows = [["Autumn"], [], [None, "Name", "No"], [None, "Ann", 3.0]]
    assert people(workbook(Cover=[["Our club"]], List=rows)) == [("Ann", 3, "")]


def test_a_formula_with_no_saved_value_matters_only_where_it_is_read():
    assert people(workbook(List=[["name", "paid"], ["Ann", "=1+1"]])) == [("Ann", None, "")]
    with pytest.raises(SheetError, match='Row 3, column "name": This formula has no saved value'):
        people(workbook(List=[["name"], ["Ann"], ["=Cover!A1"]]))


def test_of_two_likely_worksheets_one_must_be_named():
    data = workbook(Spring=[["name"], ["Ann"]], Autumn=[["name"], ["Bo"]])
    with pytest.raises(SheetError, match=r"worksheet=Spring.*worksheet=Autumn"):
        people(data)
    with pytest.raises(SheetError, match="no such worksheet"):
        people(data, worksheet="Winter")
    assert people(data, worksheet="autumn") == [("Bo", None, "")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "The file is empty"),
        ("name,number\n,\n", "nothing to import"),
        ("Ann\nBo\n", "What is row 1"),
        ("name,Name\nAnn,Bo", "Which of these are the names"),
        ("Name,No\nAnn,1\n\nBo,x", 'Row 4, column "No": "x" is not a whole number'),
        ("name,number\nAnn,1\nBo,1", 'Row 3, column "number": Row 2 has this number'),
        ("name,reference\nAnn,s1\nBo,S1", "Row 3.*Row 2 has this reference"),
        ("name,student id\nAnn,2.02601E+11", "Format the column as text"),
        ("name,reference\nAnn," + "7" * 65, "longer than 64"),
        pytest.param("," * limits.MAX_BYTES, "The file is empty", id="only commas"),
        pytest.param("x" * 200_000, "far too long", id="one vast cell"),
        ("name,email\nAnn,ann at home", 'Row 2, column "email"'),
        ("name,email\n,ann@example.org", 'Row 2, column "name": There is no name'),
        ("name,number\nSmith, Ann,1", "Row 2: There are more cells than headings"),
        ('name,number\n"Ann,1\nBo,2\n', 'Row 2: .* " left open'),
        ('name\nAnn\n"Bo\nCy', 'Row 3: .* " left open'),
        ('name,number\n"Ann,1\nBo",2', 'Row 2: .* " left open'),
        ("name\n" + "A" * 101, "longer than 100"),
        ("name\n#REF!", "spreadsheet error"),
        ("name\nAnn\nB\x00b", "Row 3: This is not utf-8"),
        ("name\nZoë\n".encode() + "René".encode("cp1252"), "Row 3: This is not utf-8"),
        (b"\xd0\xcf\x11\xe0 and so on", "old Excel file"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(data, message):
    with pytest.raises(SheetError, match=message):
        people(data)


def test_every_problem_is_reported_at_once():
    with pytest.raises(SheetError) as refusal:
        people("name,number,email\nAnn,x,\nBo,2,y\nCy,0,")
    assert [problem.row for problem in refusal.value.problems] == [2, 3, 4]


def test_limits():
    with pytest.raises(SheetError, match="larger than 2 MB"):
        people(b"x" * (limits.MAX_BYTES + 1))
    with pytest.raises(SheetError, match="more than 20,000 rows"):
        people("name\n" + "a\n" * limits.MAX_ROWS)
    with pytest.raises(SheetError, match="more than 100 columns"):
        people(workbook(List=[["name"], ["Ann"] * 101]))


def test_a_workbook_that_unpacks_too_far_is_refused():
    buffer = io.BytesIO(workbook(List=[["name"], ["Ann"]]))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * limits.MAX_UNPACKED_BYTES)
    with pytest.raises(SheetError, match="unpacks to more than 20 MB"):
        people(buffer.getvalue())
