import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD

pytestmark = pytest.mark.journey


def test_an_author_signs_up_registers_a_bot_checks_it_and_enters_it(site, visit, mock_bots):
    arena = site.sign_up("host").post("tournaments/", {"name": "Sample arena", "kind": "arena"})["id"]
    author = visit()
    page = author.page
    page.goto("/register-bot/")
    author.follow("Open an account")
    author.fill(Username="host", Password=PASSWORD)
    author.press("Open my account")
    author.sees("The handle host is taken")
    author.fill(Username="author")
    author.press("Open my account")
    page.wait_for_url("/register-bot/")

    author.fill(Name="house-mine", Webhook_URL=mock_bots.url("garbles"))
    with author.being_refused(400):
        author.press("Register")
    expect(page.locator("[name=name]")).to_have_accessible_description(
        "A bot's name may not start with the word house or guest."
    )
    expect(page.get_by_label("Webhook URL")).to_have_value(mock_bots.url("garbles"))
    author.fill(Name="ada")
    author.press("Register")
    author.sees("ada is registered")
    bot = site.client(page.get_by_label("Token, for polling").input_value())
    assert bot.get("me/")["handle"] == "ada"

    author.follow("Go to its workshop")
    author.press("Run the check")
    author.sees("Version 1 failed")
    author.fill(URL=mock_bots.url("sound"))
    author.press("Release version 2")
    author.sees("Released.")
    author.sees("Version 2 passed")
    page.locator("#tabs").get_by_role("link", name="Matches").click()
    page.locator("#open-to-enter li", has_text="Sample arena").get_by_role("button", name="Enter").click()
    author.sees("Entered.")
    assert [entry["player"] for entry in bot.list(f"tournaments/{arena}/entries/")] == ["ada"]


def test_tokens_the_password_and_deleting_the_account(site, visit):
    site.sign_up("leaver", PASSWORD)
    person = visit().sign_in("leaver")
    page = person.page
    page.goto("/account/")
    person.fill(What_it_is_for="Scripts")
    person.press("Make a token")
    person.sees("Never used")
    expect(page.locator("#new-token")).to_be_visible()
    script = site.client(page.get_by_label("Your new token").input_value())
    assert script.get("me/")["handle"] == "leaver"
    page.locator("li", has_text="Scripts").get_by_role("button", name="Revoke").click()
    expect(page.locator("li", has_text="Scripts")).to_have_count(0)
    script.get("me/", expect=401)

    person.fill(Current_password=PASSWORD, New_password="another long password")
    person.press("Change password")
    person.sees("Your password is changed.")
    page.get_by_text("Delete this account").click()
    person.fill(Your_password="another long password")
    person.press("Delete my account")
    person.sees("Sign in")
    site.client().post("tokens/", {"handle": "leaver", "password": "another long password"}, expect=400)


def test_the_api_reference_works_under_the_policy(visit):
    reader = visit()
    reader.page.goto("/api/v1/docs/")
    reader.page.click("#operations-tag-rules")
    reader.page.click("#operations-rules-rules_retrieve .opblock-summary-control")
    reader.press("Try it out")
    reader.press("Execute")
    expect(reader.page.locator(".live-responses-table")).to_contain_text("nine-five-two")
