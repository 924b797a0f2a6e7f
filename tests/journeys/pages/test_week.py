"""A club's first month in the browser, with its organiser and a member on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.support.night import NAMES

pytestmark = pytest.mark.journey

MOST_ACTIONS = 15
# The browser itself counts each press, each question and each field that is filled in, across pages.
COUNT_ACTIONS = """
  const count = () => localStorage.setItem("actions", Number(localStorage.getItem("actions")) + 1);
  const ask = confirm;
  window.confirm = (question) => (count(), ask(question));
  const filled = new WeakSet();
  addEventListener("click", (event) => event.target.closest("a, button, summary") && count(), true);
  addEventListener("input", ({ target }) => filled.has(target) || (filled.add(target) && count()), true);
"""
PASTE = """(field, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def found_a_club(organiser, username):
    """Go from the home page to a club with 14 pasted members. Actions count from signing up."""
    page = organiser.page
    organiser.context.add_init_script(f"if (location.host) {{ {COUNT_ACTIONS} }}")
    page.goto("/")
    organiser.follow("Run a club")
    organiser.fill(Username=username, Password=PASSWORD)
    with page.expect_navigation():
        organiser.press("Open my account")
    page.evaluate("localStorage.removeItem('actions')")
    organiser.fill(The_club="Sample club", Your_own_name="Olive", Where="The sample hall")
    page.locator("[name='usual_night.day']").select_option("thursday")
    page.locator("[name='usual_night.time']").fill("19:00")
    organiser.sees("Allow about 2 hours")
    with page.expect_navigation():
        organiser.press("Start the club")
    with organiser.being_refused(400):  # The preview first looks for headings, and the list has none.
        page.locator("#import-members textarea").fill("\n".join(NAMES))
    organiser.press("Add these members")
    organiser.sees("15 members")
    return page.url


def test_fourteen_pasted_names_are_seated_within_fifteen_actions(visit):
    organiser = visit(viewport=PHONE)
    found_a_club(organiser, "founder")
    for button in ("Run tonight", "Everyone is here"):
        organiser.press(button)
    organiser.sees("15 of 15 here")
    for button in ("Draw the tables", "Publish"):
        organiser.press(button)
    expect(organiser.page.locator("#sitting-1 .seating > li")).to_have_count(5)
    assert 0 < int(organiser.page.evaluate("localStorage.getItem('actions')")) <= MOST_ACTIONS


def test_one_tap_on_a_reminder_answers_without_signing_in(site, visit):
    api = site.sign_up("reminder", PASSWORD)
    club = api.post("clubs/", {"name": "Sample club", "join": True})["id"]
    night = f"tournaments/{api.post(f'clubs/{club}/nights/', {'date': '2999-01-01'})['id']}/"
    api.post(f"{night}replies/", {"coming": False})
    api.patch(night, {"starts_at": "2999-01-02T19:30Z"})  # A new date is announced at once.
    phone = visit(viewport=PHONE)
    phone.page.goto(api.list("notifications/")[0]["actions"][0]["path"])
    phone.sees("You are coming.")
    assert api.get(f"{night}replies/")["yours"] is True
    phone.press("No, I can’t")
    phone.sees("You are not coming.")


def test_a_month_of_nights(site, visit):
    organiser = visit(timezone_id="America/Los_Angeles")
    member = visit(viewport=PHONE, timezone_id="America/Los_Angeles")
    page, club = organiser.page, found_a_club(organiser, "organiser")
    page.get_by_label("New member").first.evaluate(PASTE, "Pat One\nQuin Two\r\nRae Three\n\nSol Four\n")
    organiser.sees("19 members")
    organiser.follow("Print slips")
    organiser.press("Make their slips")
    member.page.goto(page.locator(".slips section > div > small").first.text_content())
    page.goto(club)
    organiser.follow("Change the usual night")
    organiser.fill(Sittings=1, Where="The other hall")
    organiser.sees("Allow about 1 hour")
    with page.expect_navigation():
        organiser.press("Save the usual night")

    for week in range(4):
        member.page.goto("/")
        member.sees("The other hall")
        for answer, shown in (("No, I can’t", "You are not coming."), ("Yes, I’m", "You are coming.")):
            member.press(answer)
            member.sees(shown)
        page.goto(club)
        expect(page.locator("#unanswered")).to_contain_text("Ben")
        page.get_by_text("Answer for someone").click()
        for count, name in enumerate(("Ben", "Cy"), start=2):
            page.locator("#answer-for select").select_option(label=name)
            page.get_by_role("button", name="Coming", exact=True).click()
            organiser.sees(f"{count} coming")
        organiser.sees("1 table exactly")
        organiser.follow("Open its desk")
        organiser.press("Check in all who said yes")
        organiser.sees("3 of 19 here")
        for button in ("Draw the tables", "Publish"):
            organiser.press(button)
        organiser.follow("Table 1")
        member.follow("Your own page")
        expect(member.page.locator(".own-seat")).to_contain_text("table 1")
        page.get_by_label("Totals only").check()
        for name, total in (("Ada", 3), ("Ben", -1), ("Cy", -2)):
            page.locator("#pad-totals").get_by_label(name).fill(str(total))
        for button in ("Save the scores", "Close the night"):
            with page.expect_navigation():
                organiser.press(button)
        member.page.reload()
        expect(member.page.locator(".places li")).to_have_count(week + 1)

    expect(member.page.locator(".season-rank")).to_contain_text("1st of 3")
    expect(member.page.locator(".beaten li")).to_have_text([re.compile("4 of 4 games")] * 2)
    assert member.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    member.page.get_by_text("Your data, and leaving").click()
    with member.page.expect_download() as download:
        member.page.get_by_role("link", name="Download my data").click()
    assert '"Ada"' in download.value.path().read_text()
    with member.page.expect_navigation():
        member.press("Leave, and remove my name")
    page.goto(club)
    expect(page.locator("#last-winner")).to_contain_text("Former member")
