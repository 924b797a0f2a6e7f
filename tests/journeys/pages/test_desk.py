import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE

pytestmark = pytest.mark.journey

NAMES = ["Ada", "Ben", "Cleo", "Dov", "Eve", "<img src=x>Fay", "Gus"]


def upload(page, form, text):
    page.set_input_files(
        f"{form} [type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )


def type_in(page, *entries):
    for entry in entries:
        page.keyboard.type(str(entry))
        page.keyboard.press("Enter")


def standings_on(page):
    names = page.locator("#standings tbody th a").all_text_contents()
    totals = page.locator("#standings .score").all_text_contents()
    figures = [None if "no" in total else int(total.replace("−", "-")) for total in totals]
    return dict(zip(names, figures, strict=True))


def test_a_paper_sitting_from_import_to_standings(site, visit):
    api = site.sign_up("director", PASSWORD)
    director, hall = visit().sign_in("director"), visit()
    page = director.page
    page.goto("/clubs/")
    director.fill(Name="Sample club")
    page.get_by_label("Show our results to everyone").check()  # The hall's screen is signed out.
    director.press("Start the group")
    director.follow("Plan a night")
    director.fill(Date=f"{datetime.now(UTC):%Y-%m-%d}", Rounds=3, Sittings=1)
    director.press("Plan the night")
    page.wait_for_url("**/desk/")
    night = page.url.removeprefix(f"{site.url}/").removesuffix("desk/")
    hall.page.goto(f"/{night}projector/")

    with director.being_refused(400):
        upload(page, "#import-roster", "name,number\nAda,1\nBen,one\n")
    expect(page.locator("#import-roster .error")).to_contain_text("3")
    upload(page, "#import-roster", "Name\n" + "\n".join(NAMES))
    director.sees("7 players found")
    assert api.list(f"{night}entries/") == []
    director.press("Import the roster")
    director.press("Check in all who said yes")
    director.sees("7 of 7 here")
    director.press("Gus")
    director.sees("6 of 7 here")

    director.press("Draw the tables")
    ticks = page.locator("#seat .seating").get_by_role("checkbox")
    expect(ticks).to_have_count(6)
    last = api.get(f"{night}sittings/1/")["tables"][1]["players"][2]["name"]
    ticks.first.check()
    ticks.last.check()
    director.press("Swap the two ticked")
    expect(page.locator("#seat .seating label").first).to_have_text(last)
    director.press("Publish")
    director.sees("2 tables missing")
    first, second = ([each["name"] for each in table["players"]] for table in api.list(f"{night}tables/"))

    director.follow("Table 1")
    expect(page.get_by_label(f"Round 1, {first[0]}, tricks")).to_be_focused()
    type_in(page, 10, 2, 3, 8, 5, 2)  # 10 2 4 against 8 5 3; 3 8 5 against 3 8 5; 5 2 9 against 5 3 8.
    expect(page.locator("#pad [data-total]")).to_have_text(["+2", "−4", "+2"])
    page.keyboard.press("Enter")
    director.sees("Sitting 1, table 2")
    page.get_by_label("Totals only").check()
    page.locator("#pad-totals input").first.focus()
    type_in(page, 5, -1, -3)
    with director.being_refused(400):
        page.keyboard.press("Enter")
    director.sees("The totals add up to +1")
    expect(page.locator("#pad-totals input").first).to_have_value("5")
    page.locator("#pad-totals input").nth(2).fill("-4")
    director.press("Save the scores")
    expect(page.locator("#scores > .row .tag")).to_have_text("All in")

    director.follow("Table 1")
    expect(page.get_by_label(f"Round 1, {first[0]}, tricks")).to_be_focused()
    for key in ("9", "Tab", "3"):
        page.keyboard.press(key)
    director.fill(Reason_for_the_correction="Misread")
    with page.expect_navigation():
        director.press("Save the scores")
    page.get_by_text("Revokes and penalties").click()
    page.get_by_label("Who revoked").select_option(label=second[0])
    page.get_by_label("Who was most harmed").select_option(label=second[1])
    director.press("Record the revoke")
    director.sees("Revokes and penalties (2)")
    director.press("Close the night")
    page.wait_for_url(f"/{night}")

    expected = dict(zip([*first, *second, "Gus"], [1, -3, 2, 4, 0, -4, None], strict=True))
    assert standings_on(page) == expected
    hall.sees("Final standings")
    del expected["Gus"]  # He was never seated, so strangers do not learn of him.
    assert standings_on(hall.page) == expected


def test_players_enter_and_confirm_scores_from_the_sheets_code(site, visit):
    api = site.sign_up("secretary")
    club = api.post("clubs/", {"name": "Another sample club"})["id"]
    terms = {"name": "Night", "kind": "paper", "club": club, "players_report": True, "rules": {"rounds": 1}}
    night = f"tournaments/{api.post('tournaments/', terms)['id']}/"
    for name in NAMES[:3]:
        api.post(f"{night}entries/", {"name": name})
    api.post(f"{night}sittings/")
    api.post(f"{night}sittings/1/publish/")
    ada, ben = visit(viewport=PHONE), visit(viewport=PHONE)
    for number, member in enumerate((ada, ben), start=1):
        member.page.goto(api.post(f"clubs/{club}/members/{number}/link/")["url"])
        member.page.goto(f"/{night}sittings/1/sheets/")
        member.page.goto(member.page.get_by_role("img", name="QR code").get_attribute("alt").split()[-1])

    ben.page.locator("[data-tricks]").first.focus()
    type_in(ben.page, 1, 1)
    ada.page.locator("[data-tricks]").first.focus()
    type_in(ada.page, 9, 5, "")
    ada.sees("once a second player")
    expect(ada.page.get_by_role("button", name="Confirm")).to_have_count(0)
    ben.sees(re.compile(r"Theirs: \w+ 9, \w+ 5, \w+ 2"))
    expect(ben.page.get_by_role("button", name="Confirm")).to_have_count(0)
    ben.press("Keep theirs")
    ben.press("Confirm the scores")
    ben.sees("Confirmed.")
    assert [row["total"] for row in api.list(f"{night}standings/")] == [1, 0, -1]


def test_a_guest_scores_a_friendly_match_with_bids_and_calls(visit):
    guest = visit(viewport=PHONE)
    page = guest.page
    page.goto("/matches/new/paper/")
    guest.fill(First_dealer="Ada", On_their_left="Ben", On_their_right="Cleo")
    page.get_by_label("Rules").first.select_option("penalty")
    page.get_by_text("House rules").click()
    guest.fill(Targets="bid")
    page.select_option("[name='rules.meez']", "On")
    guest.press("Open the score pad")
    page.get_by_label("Round 1, Cleo, Meez").check()
    for name, bid, tricks in (("Ada", 9, 10), ("Ben", 6, 4), ("Cleo", 1, 2)):
        page.get_by_label(f"Round 1, {name}, bid").fill(str(bid))
        page.get_by_label(f"Round 1, {name}, tricks").fill(str(tricks))
    guest.press("Save the scores")
    guest.sees("Saved.")
    page.reload()
    expect(page.locator("#pad [data-total]")).to_have_text(["3", "2", "6"])
    guest.sees("Round 2: Ben deals.")
