"""docs/contests.md, step by step, with a class of three."""

import csv
import hashlib
import io
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.support.uploading import STARTER, python_bot

pytestmark = pytest.mark.journey

ROSTER = b"Name,Number,E-mail\nAda Sample,11,ada@example.org\nBen Sample,12,ben@example.org\n"
SIMPLEST = python_bot()


def a_file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def in_days(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%dT%H:%M}"


def downloaded(visitor, name, within="main"):
    with visitor.page.expect_download() as download:
        visitor.page.locator(within).get_by_role("link", name=name).click()
    return download.value.path()


def rows_in(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def submit(visitor, button):
    with visitor.page.expect_navigation():
        visitor.press(button)


def release(student, handle, source, number, verdict="passed"):
    student.page.goto(f"/bots/{handle}/workshop/")
    student.type_code(source)
    student.press(f"Upload version {number}")
    student.sees(f"Version {number} {verdict}")


def hand_out_links(lecturer):
    """The links of the roster's rows, and then one for anybody."""
    lecturer.follow("Joining links")
    lecturer.page.get_by_label("Roster").set_input_files(a_file("class.csv", ROSTER))
    lecturer.press("Make a link for each row")
    links = [row["url"] for row in rows_in(downloaded(lecturer, "CSV"))]
    lecturer.press("Make a joining link")
    return [*links, lecturer.page.get_by_label("Joining link").input_value()]


def make_the_events(lecturer, club):
    """The addresses of the practice schedule and of the final's desk."""
    page = lecturer.page
    page.goto(club)
    lecturer.follow("Run a bot contest")
    lecturer.follow("practice schedule")
    lecturer.fill(Name="Sample practice", When="0 3 1 1 *", Sittings=1, Rounds=3)
    submit(lecturer, "Make the schedule")
    schedule = page.url
    page.goto(club)
    lecturer.follow("Run a bot contest")
    lecturer.fill(Name="Sample final", Sittings=6, Rounds=3, Entries_close=in_days(7))
    submit(lecturer, "Make the contest")
    return schedule, page.url


def join_and_enter(student, link, handle, source, schedule, final):
    student.page.goto(link)
    student.fill(Username=handle, Password=PASSWORD)
    if student.page.get_by_label("Your name").count():
        student.fill(Your_name="Team Sample", **{"E-mail": "team@example.org"})
    submit(student, "Open my account and join")
    student.follow("Sample final")
    student.sees("Its directors may read your bot’s code")
    student.follow("Upload one")
    student.fill(Name=f"{handle}-bot")
    student.type_code(source)
    submit(student, "Upload and check")
    student.sees("Version 1 passed")
    student.page.goto(schedule)
    student.press("Enter")
    student.sees("Version 1")
    student.page.goto(final)
    student.press(f"Enter {handle}-bot")
    student.sees("Version 1")


def bring_the_next_slot_forward(site):
    [database] = (site.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        connection.execute(
            "UPDATE tournaments_schedule SET next_slot = datetime() WHERE name = 'Sample practice'"
        )


def test_from_nothing_to_marks(site, visit):
    site.sign_up("lecturer", PASSWORD)
    lecturer = visit().sign_in("lecturer")
    page = lecturer.page
    page.goto("/clubs/")
    lecturer.fill(Name="Sample class")
    submit(lecturer, "Start the group")
    club = page.url
    links = hand_out_links(lecturer)
    schedule, desk = make_the_events(lecturer, club)
    final = desk.removesuffix("desk/")

    ada, ben, team = students = [visit(viewport=PHONE) for _ in links]
    for student, link, handle in zip(students, links, ("ada11", "ben12", "team13"), strict=True):
        join_and_enter(student, link, handle, SIMPLEST if student is ben else STARTER, schedule, final)

    bring_the_next_slot_forward(site)
    ada.page.goto(schedule)
    ada.follow("Sample practice, ")
    expect(ada.page.locator("#standings")).to_contain_text("ben12-bot")

    release(ada, "ada11-bot", "def choose(observation): return 1 / 0", 2, "failed")
    page.reload()
    lecturer.sees("It will tell two bots apart")
    lecturer.press("Close entries now")
    lecturer.sees("Entries closed")
    lecturer.fill(Entrant="ben12", Until=in_days(9))
    lecturer.press("Give more time")
    lecturer.sees("They have more time")
    improved = f"{STARTER}# Improved.\n"
    for student, handle, number in ((team, "team13-bot", 1), (ben, "ben12-bot", 2)):
        release(student, handle, improved, 2)
        student.page.goto(final)
        expect(student.page.locator("[id^=version-]")).to_contain_text(f"Version {number}")
    team.sees("Later uploads do not count here")
    expect(team.page.get_by_role("button", name="Withdraw")).to_have_count(0)

    submit(lecturer, "Start now")
    expect(page.locator("h1")).to_contain_text("Finished")
    expect(page.locator("#standings")).to_contain_text("ada11-bot")
    ada.page.goto(final)
    ada.sees("The results are hidden")
    expect(ada.page.locator("#matches, #chart")).to_have_count(0)

    page.goto(desk)
    lecturer.press("Publish the results")
    lecturer.sees("Published")
    ada.page.reload()
    expect(ada.page.locator("#standings")).to_contain_text("ben12-bot")
    marks = {
        row["email"]: (row["number"], row["version_hash"]) for row in rows_in(downloaded(lecturer, "CSV"))
    }
    in_time, extended = (hashlib.sha256(source.encode()).hexdigest() for source in (STARTER, improved))
    assert marks == {
        "ada@example.org": ("11", in_time),
        "ben@example.org": ("12", extended),
        "team@example.org": ("13", in_time),
    }
    rerun = site.run("rerun", downloaded(lecturer, "Download the submissions"), "--jobs", "1")
    assert "played 6 matches again" in rerun.stdout
    assert "The same standings" in rerun.stdout
