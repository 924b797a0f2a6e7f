"""A short season, run from the pages alone, on a phone."""

import re
import sys
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.support.servers import free_port, listening, until

pytestmark = pytest.mark.journey

NAMES = ["Ada", "Ben", "Cleo", "Dov", "Eve", "Fay"]


def type_tricks(visitor, first, second):
    """Against targets of 8, 5 and 3."""
    tricks = visitor.page.locator("[data-tricks]")
    tricks.nth(0).fill(str(first))
    tricks.nth(1).fill(str(second))
    tricks.nth(2).fill(str(16 - first - second))


def seat_a_sitting(secretary, number=1):
    """The names at each table."""
    secretary.press("Draw the tables")
    secretary.press("Publish")
    tables = secretary.page.locator(f"#sitting-{number} .seating > li")
    expect(tables).to_have_count(2)
    return [[text.split()[0] for text in table.locator("p").all_text_contents()] for table in tables.all()]


def open_the_next_night(secretary, club):
    secretary.page.goto(club)
    secretary.follow("Open its desk")
    for count, name in enumerate(NAMES, start=1):
        secretary.page.locator("#register").get_by_role("button", name=name).click()
        secretary.sees(f"{count} of 6 here")


def enter_scores(secretary, sitting, table, first, second):
    page = secretary.page
    with page.expect_navigation():
        page.locator(f"#sitting-{sitting}").get_by_role("link", name=f"Table {table}").click()
    type_tricks(secretary, first, second)
    with page.expect_navigation():
        secretary.press("Save the scores")


def close_the_night(secretary):
    with secretary.page.expect_navigation():
        secretary.press("Close the night")


def test_a_secretary_runs_a_short_season(site, visit, tmp_path):
    secretary = visit(
        viewport=PHONE, timezone_id="Europe/London", permissions=["clipboard-read", "clipboard-write"]
    )
    page, first_night = secretary.page, datetime.now(UTC) + timedelta(days=2)
    page.goto("/sign-up/?next=/clubs/")
    secretary.fill(Username="season-secretary", Password=PASSWORD)
    secretary.press("Open my account")
    secretary.fill(Name="Sample season club")
    secretary.press("Start the group")
    page.wait_for_url(re.compile(r"/clubs/\d+/$"))
    club = page.url
    for name in NAMES:
        secretary.fill(New_member=name)
        secretary.press("Add member")
    secretary.sees("6 members")
    page.get_by_text("Notice and settings", exact=True).click()
    secretary.fill(**{"Notice: venue": "Fridays at the sample hall"})
    secretary.press("Save the notice and settings")
    expect(page.locator("#club-notice")).to_have_text("Fridays at the sample hall")
    secretary.follow("Print slips")
    secretary.press("Make their slips")
    expect(page.locator(".slips section")).to_have_count(6)
    links = dict(zip(NAMES, page.locator(".slips section > div > small").all_text_contents(), strict=True))

    # Plan four weeks, with a holiday in the third.
    page.goto(club)
    secretary.follow("Start a season")
    secretary.fill(Name="Sample winter")
    with page.expect_navigation():
        page.get_by_label("Name").first.press("Enter")
    season = page.url
    secretary.follow("Plan a night")
    page.get_by_text("More options").click()
    secretary.fill(Name="Friday", Rounds=1, Sittings=1, Date=f"{first_night:%Y-%m-%d}")
    page.get_by_label("Who enters the scores").select_option("true")
    secretary.press("Plan the night")
    page.get_by_text("Notice, repeating and copying").click()
    secretary.fill(
        Until=f"{first_night + timedelta(weeks=3):%Y-%m-%d}",
        Holidays=f"{first_night + timedelta(weeks=2):%Y-%m-%d}",
    )
    expect(page.get_by_label("time zone")).to_have_value("Europe/London")
    secretary.press("Plan the nights")
    expect(page.locator("#nights li")).to_have_count(3)

    # The first night: two players dispute table 1, and two at table 2 sat in each other's places.
    open_the_next_night(secretary, club)
    night = page.url.removesuffix("desk/")
    first, second = seat_a_sitting(secretary)
    for name, tricks, outcome in (
        (first[0], (10, 4), "once a second player"),
        (first[1], (9, 5), "are disputed"),
    ):
        player = visit(viewport=PHONE)
        player.page.goto(links[name])
        player.page.goto(night)
        player.follow("Score pad")
        type_tricks(player, *tricks)
        player.press("Save the scores")
        player.sees(outcome)
    secretary.follow("Settle it")
    secretary.press(f"Count {first[0]}")
    secretary.sees("1 table missing")
    enter_scores(secretary, 1, 2, 12, 2)
    page.get_by_text("Two players sat in each other’s places").click()
    page.get_by_label("One player").select_option(label=second[0])
    page.get_by_label("The other").select_option(label=first[2])
    secretary.fill(What_happened="They read the sheet wrongly")
    secretary.press("Swap them")
    secretary.sees("Swapped.")
    close_the_night(secretary)
    secretary.press("Copy results")
    secretary.sees("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").splitlines()[:3] == [
        "Friday",
        f"1. {first[2]} +4",
        f"2. {first[0]} +2",
    ]
    secretary.follow("Print")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == 1

    # The second is cancelled, and the third is the final, which the runner-up wins.
    page.goto(club)
    expect(page.locator("#last-winner")).to_contain_text(first[2])
    secretary.follow("Open its desk")
    page.get_by_text("Settings", exact=True).click()
    secretary.fill(Why_it_is_cancelled="Snow")
    secretary.press("Cancel the tournament")
    secretary.sees("Reopen it")
    open_the_next_night(secretary, club)
    page.locator("#draw-options summary").click()
    page.get_by_label("Final").select_option("season")
    finalists, _ = seat_a_sitting(secretary)
    tricks = [
        target + (1 if name == first[0] else -1 if name == first[2] else 0)
        for name, target in zip(finalists, (8, 5, 3), strict=True)
    ]
    enter_scores(secretary, 1, 1, *tricks[:2])
    enter_scores(secretary, 1, 2, 8, 5)
    close_the_night(secretary)

    reader = visit(viewport=PHONE)
    with reader.being_refused(404):
        reader.page.goto(club)
    page.goto(club)
    secretary.press("Show our results to everyone")
    secretary.sees("Everyone can see our results")
    reader.page.goto(club)
    expect(reader.page.locator("main")).not_to_contain_text("sample hall")
    reader.follow("All-time table and champions")
    expect(reader.page.locator("#champions b")).to_have_text([first[0]])
    reader.page.goto(season)
    snippet = reader.page.locator("#snippet").input_value()
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    port = free_port()
    site.spawn(sys.executable, "-m", "http.server", str(port), "--bind", "127.0.0.1", "--directory", tmp_path)
    until(lambda: listening(port))
    reader.page.goto(f"http://127.0.0.1:{port}/")
    expect(reader.page.frame_locator("iframe").locator("tbody th").first).to_have_text(first[0])
