"""The pad and the door, with slow and broken connections, and with two people at once."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.journeys.pages.lines import SlowLine, forgive_failed_requests, offline, refresh
from tests.journeys.pages.test_desk import type_in
from tests.support.night import Night

pytestmark = pytest.mark.journey

_directors = count()


@pytest.fixture
def night(site):
    handle = f"desk-{next(_directors)}"
    made = Night(site.sign_up(handle, PASSWORD), players_report=True)
    made.handle = handle
    return made


@pytest.fixture
def table(night):
    for name in ("Ada", "Ben", "Cy"):
        night.post("entries/", {"name": name})
    return night.seat("Ada Ben Cy")["tables"][0]


def phone_at(visit, night, table, number):
    member = visit(viewport=PHONE)
    member.page.goto(night.director.post(f"clubs/{night.club}/members/{number}/link/")["url"])
    member.page.goto(f"/{night.at(table)}")
    return member


def shown_tricks(page):
    return page.locator("[data-tricks]").evaluate_all("all => all.filter(f => f.value).map(f => +f.value)")


def stored_tricks(night, table):
    rounds = night.director.get(night.at(table))["matches"][0]["scorecard"]["rounds"]
    return [tricks for played in rounds for tricks in played["tricks_won"]]


def type_totals(visitor, *totals):
    visitor.page.get_by_label("Totals only").check()
    visitor.page.locator("#pad-totals input").first.focus()
    type_in(visitor.page, *totals)


def test_the_pad_loses_nothing_to_a_reload_a_slow_line_a_dead_one_or_a_slip(visit, night, table):
    ada = phone_at(visit, night, table, 1)
    page, totals = ada.page, ada.page.locator("#pad [data-total]")
    page.locator("[data-tricks]").first.focus()
    type_in(page, 10, 2)
    page.reload()
    assert shown_tricks(page) == [10, 2, 4]

    with SlowLine(page) as line:
        ada.press("Save the scores")
        page.get_by_label("Round 2, Ada").focus()
        type_in(page, 3, 8)
        ada.press("Save the scores")
        line.next().continue_()
        line.next().continue_()
        expect(page.locator("#pad:not([data-unsaved], [aria-busy])")).to_be_visible()
    assert shown_tricks(page) == stored_tricks(night, table) == [10, 2, 4, 3, 8, 5]

    page.get_by_label("Round 2, Ada").focus()
    type_in(page, 4, 7)
    assert shown_tricks(page) == [10, 2, 4, 4, 7, 5]
    with offline(ada):
        type_in(page, 6, 2)
        ada.press("Save the scores")
        expect(page.locator("#pad .error")).to_contain_text("cannot be reached")
    ada.press("Save the scores")
    expect(totals).to_have_text(["+4", "−5", "+1"])
    expect(page.locator("#pad:not([data-unsaved], [aria-busy])")).not_to_contain_text("cannot be reached")
    saved = stored_tricks(night, table)
    assert saved == [10, 2, 4, 4, 7, 5, 6, 2, 8]

    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    type_totals(ada, 1, -1, 0)
    ada.press("Save the scores")
    ada.press("Put the rounds back")
    expect(totals).to_have_text(["+4", "−5", "+1"])
    expect(page.get_by_label("Totals only")).not_to_be_checked()
    assert (stored_tricks(night, table), shown_tricks(page)) == (saved, saved)
    assert questions == ["This removes 3 saved rounds. You can put them back afterwards. Go on?"]


def test_two_versions_go_to_the_director_and_confirm_counts_only_what_is_shown(visit, night, table):
    ada, ben = (phone_at(visit, night, table, number) for number in (1, 2))
    director = visit().sign_in(night.handle)
    director.page.goto(f"/{night.path}desk/")
    type_totals(ben, -2, 2, 0)
    type_totals(ada, 4, -4, 0)
    ada.press("Save the scores")
    ada.sees("once a second player")
    refresh(ben.page)
    ben.sees("Ada entered: Ada +4, Ben −4, Cy 0")
    expect(ben.page.get_by_role("button", name="Confirm")).to_have_count(0)
    ben.press("Save the scores")
    ben.press("Keep mine")
    ben.sees("A director will settle them")

    refresh(director.page)
    director.follow("Settle it")
    director.sees("Ben entered: Ada −2, Ben +2, Cy 0")
    director.press("Count Ada’s")
    director.sees("All in")
    assert night.standings() == {"Ada": 4, "Ben": -4, "Cy": 0}
    refresh(ben.page)
    expect(ben.page.locator("#pad-totals input").first).to_have_value("4")


def test_the_pad_warns_of_totals_that_would_count_for_nothing(visit, night, table):
    director = visit().sign_in(night.handle)
    page, questions = director.page, []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    page.goto(f"/{night.at(table)}")
    type_totals(director, 3, -3, 0)
    warning = page.locator("#pad-uncounted")
    page.get_by_label("Rounds played").fill("6")
    expect(warning).to_be_hidden()
    page.get_by_label("Rounds played").fill("7")
    expect(warning).to_contain_text("Enter the rounds one by one instead, and the first 6 will count.")
    said = warning.inner_text()
    director.press("Save the scores")
    director.sees("Reason for the correction")
    assert questions == [f"{said} Go on?"]
    assert night.standings() == {"Ada": 0, "Ben": 0, "Cy": 0}


def test_a_box_that_a_refusal_asks_for_appears_and_a_lost_page_says_why(visit, night, table):
    director = visit().sign_in(night.handle)
    page = director.page
    page.goto(f"/{night.at(table)}")
    type_totals(director, 3, -3, 0)
    with SlowLine(page) as line:
        director.press("Save the scores")
        save = line.next()
        night.report(table, totals=[1, -1, 0])
        save.continue_()
    director.sees("Theirs: Ada 1, Ben -1, Cy 0")
    director.press("Keep mine")
    expect(page.get_by_label("Reason for the correction")).to_be_focused()
    page.keyboard.type("Misread")
    director.press("Save the scores")
    director.sees("Saved.")
    assert night.standings() == {"Ada": 3, "Ben": -3, "Cy": 0}

    page.goto(f"/{night.path}desk/")
    director.fill(Name="Half a nam")
    director.context.clear_cookies()
    refresh(page)
    director.follow("Sign in again")
    director.fill(Username=night.handle, Password=PASSWORD)
    director.press("Sign in")
    expect(page.locator("#add-player [name=name]")).to_have_value("Half a nam")

    page.goto(f"/{night.path}")
    director.context.clear_cookies()
    night.director.patch(night.path, {"visibility": "members"})
    refresh(page)
    expect(page.locator("#offline")).to_contain_text("nothing here, or it is private")
    forgive_failed_requests(director)


def test_names_typed_at_the_door_all_arrive_and_forty_members_are_ticked_and_seated(visit, night):
    for number in range(1, 39):
        night.director.post(f"clubs/{night.club}/members/", {"name": f"Member {number}"})
    director = visit().sign_in(night.handle)
    page = director.page
    page.goto(f"/{night.path}desk/")
    with SlowLine(page) as line:
        page.locator("#add-player [name=name]").focus()
        type_in(page, "Margaret Hale", "Margret Hale", "Zed")
        page.keyboard.type("Half")
        for _ in range(3):
            line.next().continue_()
        director.sees("Did you mean Margaret Hale?")
        director.sees("2 of 40 here")
    expect(page.locator("#add-player [name=name]")).to_have_value("Half")
    director.press("Dismiss")
    forgive_failed_requests(director)

    for number in range(1, 39):
        page.get_by_role("button", name=f"Member {number} #").dispatch_event("click")
    director.sees("40 of 40 here")
    page.click("#draw-options summary")
    page.select_option("#draw [name=spare]", "One larger table")
    for _ in range(2):
        with page.expect_response("**/sittings/"):
            page.locator("#draw:not([aria-busy]) button").click()
    expect(page.locator("#draw:not([aria-busy])")).to_be_visible()
    director.press("Publish")
    director.sees("13 tables missing")
    assert night.get("sittings/1/")["byes"] == []


def test_a_friendly_pad_is_shared_with_another_phone(visit):
    host, friend = visit(viewport=PHONE), visit(viewport=PHONE)
    host.page.goto("/matches/new/paper/")
    host.fill(First_dealer="Ada", On_their_left="Ben", On_their_right="Cleo")
    host.press("Open the score pad")
    friend.page.goto(host.page.get_by_label("Whoever has this link").input_value())
    friend.press("Open the score pad")
    friend.page.locator("[data-tricks]").first.focus()
    type_in(friend.page, 9, 5)
    friend.press("Save the scores")
    expect(host.page.locator("#pad [data-total]")).to_have_text(["+1", "0", "−1"])


def test_a_three_two_five_pad_counts_ten_tricks_and_says_who_pulls(site, visit):
    director = site.sign_up("indian", PASSWORD)
    night = Night(director, rules={"preset": "three-two-five"}, players_report=True)
    for name in ("Ada", "Ben", "Cy"):
        night.post("entries/", {"name": name})
    [table] = night.seat("Ada Ben Cy")["tables"]
    phone = visit(viewport=PHONE).sign_in("indian")
    phone.page.goto(f"/{night.at(table)}")
    phone.page.get_by_label("Round 1, Ada, tricks").click()
    phone.page.keyboard.type("4\n3\n")
    expect(phone.page.get_by_label("Round 1, Cy, tricks")).to_have_value("3")
    phone.sees("Round 2: Ben deals. Cy names trumps. Ada pulls 2 cards from Ben. Cy leads.")


def test_a_turkish_pad_says_when_debts_are_forgiven(site, visit):
    night = Night(site.sign_up("turk", PASSWORD), rules={"preset": "turkish"})
    for name in ("Ada", "Ben", "Cy"):
        night.post("entries/", {"name": name})
    [table] = night.seat("Ada Ben Cy")["tables"]
    phone = visit(viewport=PHONE).sign_in("turk")
    phone.page.goto(f"/{night.at(table)}")
    phone.page.get_by_label("Round 1, Ada, tricks").click()
    type_in(phone.page, 8, 5, 3, 9)
    phone.sees("Round 3: Cy deals. Ben gives Cy 1 card. Cy leads.")
    type_in(phone.page, 5, 5)
    phone.sees("Round 4: Ada deals. Debts are forgiven, so no cards pass. Ada leads.")
