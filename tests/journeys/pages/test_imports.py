import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE

pytestmark = pytest.mark.journey

FORM = """ID,Start time,Email,Name,Who is playing?,Member?
1,1/5/26 9:00,di@example.org,Front desk,Di Vane,Yes
2,1/5/26 9:10,ece@example.org,Side door,Ece Sarı,No
3,1/5/26 9:20,test@example.org,Back office,Only Testing,No
4,1/5/26 9:30,di.work@example.org,Top floor,Di Vane,Yes
"""
RESULTS = "sitting,table,player,points,penalty\n1,1,Di Vane,2,{}\n1,1,Ece Sarı,-1\n1,1,Ada Quill,-1"


def upload(form, text, encoding):
    file = {"name": "replies.csv", "mimeType": "text/csv", "buffer": text.encode(encoding)}
    form.locator("[type=file]").set_input_files(file)


def test_a_forms_export_goes_through_the_preview_to_the_right_people(site, visit):
    api = site.sign_up("importer", PASSWORD)
    club = api.post("clubs/", {"name": "Form fillers"})["id"]
    for name, number in (("Ada Quill", 1), ("Ben Rook", 2), ("Di Vane", 14)):
        api.post(f"clubs/{club}/members/", {"name": name, "number": number})
    first, second = (
        f"tournaments/{api.post('tournaments/', {'name': name, 'kind': 'paper', 'club': club})['id']}/"
        for name in ("January", "February")
    )
    director = visit(viewport=PHONE).sign_in("importer")
    page = director.page
    form = page.locator("#import-roster")

    page.goto(f"/{first}desk/")
    page.get_by_text("Import a roster").click()
    with director.being_refused(400):
        upload(form, FORM, "cp1254")
        director.sees("It numbers the form's replies.")
    with director.being_refused(400):
        form.get_by_label("Column E Who is playing?").select_option(label="Full name")
        director.sees("Answer 1 question")
    expect(form.get_by_role("button", name="Import the roster")).to_be_disabled()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    with director.being_refused(400):
        director.press("Ece Sarı")
    form.get_by_role("group", name="Row 5").get_by_role("button", name="Leave the row out").click()
    director.sees("3 players found")
    director.press("Leave out: row 3")
    director.press("Put back: row 3")
    director.press("Leave out: row 4")
    director.sees("2 players found")
    assert api.list(f"{first}entries/") == []
    director.press("Import the roster")
    director.sees("2 entered")
    entered = {entry["name"]: entry["number"] for entry in api.list(f"{first}entries/")}
    assert entered == {"Di Vane": 14, "Ece Sarı": 15}

    page.goto(f"/{second}desk/")
    page.get_by_text("Import a roster").click()
    upload(form, FORM.partition("3,1/5")[0], "cp1254")
    director.sees("earlier choices for these headings")
    director.sees("2 players found")
    expect(form.get_by_label("Players")).to_contain_text("Ece Sarı")

    results = page.locator("#import-results")
    page.get_by_text("Import results").click()
    upload(results, RESULTS.format(-2), "utf-8")
    director.press("Import the results")
    director.sees("3 entered")
    with director.being_refused(400):
        upload(results, RESULTS.format(-1), "utf-8")
    director.sees("To replace it, give a reason below.")
    results.get_by_label("Reason, if").fill("Appeal")
    director.sees("Penalties cancelled: 1.")
    director.press("Import the results")
    expect(results.locator("[data-preview]")).to_be_hidden()
    assert {row["name"]: row["penalties"] for row in api.list(f"{second}standings/")}["Di Vane"] == -1


def test_members_are_pasted_and_uploaded_on_the_clubs_page(site, visit):
    api = site.sign_up("paster", PASSWORD)
    club = api.post("clubs/", {"name": "Pasters"})["id"]
    director = visit(viewport=PHONE).sign_in("paster")
    page = director.page
    page.goto(f"/clubs/{club}/")
    form = page.locator("#import-members")
    form.evaluate("form => form.closest('details')?.setAttribute('open', '')")
    with director.being_refused(400):
        form.get_by_label("Paste a list").fill("Ada Quill\nBen Rook")
        director.sees("2 players found")
    director.press("Add these members")
    expect(form.locator("[data-preview]")).to_be_hidden()

    form.evaluate("form => form.closest('details')?.setAttribute('open', '')")
    rows = "Name,Email,Room\nAda Quill,a@example.org,4\nDi Vane,d@example.org,4\nGus Wren,,5\nInternal use,,"
    with director.being_refused(400):
        upload(form, rows, "utf-8")
        director.sees("Not read: “Room”")
    form.get_by_label("Gus Wren (row 4)").check()
    director.press("Keep only those that I have ticked")
    director.sees("3 players found")
    director.press("Add these members")
    expect(form.locator("[data-preview]")).to_be_hidden()
    stored = {
        each["name"]: each["email"] for each in api.list(f"clubs/{club}/members/") if not each["claimed"]
    }
    assert stored == {
        "Ada Quill": "a@example.org",
        "Ben Rook": "",
        "Di Vane": "d@example.org",
        "Gus Wren": "",
    }
