import io
import zipfile

import pytest

from tournaments.spreadsheets.formats import SheetError, read_roster, write_xlsx

SHEET = "xl/worksheets/sheet1.xml"
PLAIN = write_xlsx(["Name"], [["Ada Quill"], ["Ben Rook"]], title="List")


def edited(*swaps, only=None):
    source, buffer = zipfile.ZipFile(io.BytesIO(PLAIN)), io.BytesIO()
    parts = {name: source.read(name).decode() for name in source.namelist()}
    for old, new in swaps:
        assert any(old in parts[name] for name in ([only] if only else parts))
        parts |= {name: text.replace(old, new) for name, text in parts.items() if only in (None, name)}
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "swaps",
    [
        [("Ada Quill", "Ada Quill_x000D_")],
        [("Ada Quill", "Ada_x0020_Quill")],
        [("<t>Ada Quill</t>", '<r><t>Ada </t></r><r><t>Quill</t></r><rPh sb="0" eb="1"><t>ada</t></rPh>')],
        [(' r="A2"', ""), (' r="3"', "")],
        [("</sheetData>", '</sheetData><mergeCells><mergeCell ref="B1:XFD1048576"/></mergeCells>')],
    ],
    ids=["carriage return", "escaped space", "rich text", "no references", "vast merge"],
)
def test_dialects(swaps):
    assert [line.person.name for line in read_roster(edited(*swaps)).lines] == ["Ada Quill", "Ben Rook"]


@pytest.mark.parametrize(
    ("swap", "part", "message"),
    [
        (("</cellXfs>", "<xf/>" * 500_000 + "</cellXfs>"), "xl/styles.xml", "far more formatting"),
        (("</sheetData>", "<row/>" * 500_000 + "</sheetData>"), SHEET, "far more formatting"),
        (('<row r="3"', '<row r="999999999"'), SHEET, "more than 20,000 rows"),
        (('r="A3"', 'r="XFD3"'), SHEET, "more than 100 columns"),
        (("<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), SHEET, "damaged"),
    ],
    ids=["styles", "rows", "far row", "far column", "entities"],
)
def test_a_small_file_cannot_be_costly(swap, part, message):
    with pytest.raises(SheetError, match=message):
        read_roster(edited(swap, only=part))
