"""Nothing that is typed or tapped is lost or doubled: two phones, a closed tab, a double tap."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE, SMALL_PHONE
from tests.journeys.pages.lines import SlowLine, forgive_failed_requests, refresh
from tests.journeys.pages.test_desk import type_in
from tests.journeys.pages.test_pad import phone_at, shown_tricks, stored_tricks, type_totals
from tests.support.night import Night

pytestmark = pytest.mark.journey

_people = count()


def open_friendly(visit):
    host, friend = visit(viewport=PHONE), visit(viewport=SMALL_PHONE)
    host.page.goto("/matches/new/paper/")
    host.fill(First_dealer="Ada", On_their_left="Ben", On_their_right="Cy")
    host.press("Open the score pad")
    friend.page.goto(host.page.get_by_label("Whoever has this link").input_value())
    friend.press("Open the score pad")
    friend.page.wait_for_url(host.page.url)
    return host, friend


@pytest.fixture
def night(site):
    """Its only table is `night.table`."""
    handle = f"keeper-{next(_people)}"
    made = Night(site.sign_up(handle, PASSWORD), players_report=True)
    for name in ("Ada", "Ben", "Cy"):
        made.post("entries/", {"name": name})
    made.handle, made.table = handle, made.seat("Ada Ben Cy")["tables"][0]
    return made


def type_round(visitor, number, *tricks):
    visitor.page.get_by_label(f"Round {number}, Ada").focus()
    type_in(visitor.page, *tricks)


def await_saved(visitor):
    expect(visitor.page.locator("#pad:not([data-unsaved], [aria-busy])")).to_be_visible()


def save(visitor):
    visitor.press("Save the scores")
    await_saved(visitor)


@pytest.mark.parametrize("kind", ["friendly", "night"])
def test_two_phones_see_both_versions_of_a_round_and_choose(visit, night, kind):
    if kind == "friendly":
        first, second = open_friendly(visit)
    else:
        first, second = (phone_at(visit, night, night.table, number) for number in (1, 2))
    question, kept = second.page.locator(".clash-note"), []

    for choice, added in [
        ("Keep theirs", [10, 2, 4]),
        ("Keep mine", [10, 5, 1]),
        ("Keep both", [10, 2, 4, 10, 5, 1]),
    ]:
        number = len(kept) // 3 + 1
        type_round(second, number, 10, 5)
        type_round(first, number, 10, 2)
        if choice == "Keep both":
            # The second phone hears of the first's round only when its save is refused.
            with SlowLine(second.page) as line:
                second.press("Save the scores")
                late = line.next()
                save(first)
                late.continue_()
        else:
            save(first)
            refresh(second.page)
            second.press("Save the scores")
        expect(question).to_be_focused()
        expect(question).to_be_in_viewport(ratio=1)
        expect(question).to_contain_text(
            f"Round {number}Theirs: Ada 10, Ben 2, Cy 4Yours: Ada 10, Ben 5, Cy 1"
        )
        refresh(first.page)
        assert shown_tricks(first.page) == [*kept, 10, 2, 4]
        second.press(choice)
        await_saved(second)
        kept += added
        refresh(first.page)
        assert shown_tricks(first.page) == shown_tricks(second.page) == kept
    forgive_failed_requests(second)


def test_rounds_being_typed_are_not_hidden_by_totals_that_another_phone_saves(visit):
    host, friend = open_friendly(visit)
    type_round(friend, 1, 9, 5)
    type_totals(host, 3, -3, 0)
    save(host)
    refresh(friend.page)
    friend.sees("Theirs: Ada 3, Ben -3, Cy 0")
    expect(friend.page.get_by_label("Round 1, Ada")).to_be_visible()
    friend.press("Keep mine")
    save(friend)
    refresh(host.page)
    assert shown_tricks(host.page) == [9, 5, 2]


def test_a_draft_outlasts_its_tab_and_is_shown_to_nobody_else(visit, night):
    phone, address = visit(viewport=PHONE).sign_in(night.handle), f"/{night.at(night.table)}"

    def stored_in_browser():
        return phone.page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    phone.page.goto("/account/")
    phone.page.locator("[type=password]").first.evaluate(
        "field => field.closest('details')?.toggleAttribute('open', true)"
    )
    phone.page.locator("[type=password]").first.fill("a typed password")
    assert "a typed password" not in stored_in_browser()

    idle = phone.context.new_page()
    idle.goto(address)
    phone.page.goto(address)
    phone.context.set_offline(True)
    type_round(phone, 1, 10, 2, 3, 8)
    phone.sees("What you type is kept on this device")
    phone.page.close()
    phone.context.set_offline(False)
    refresh(idle)
    phone.page = phone.context.new_page()
    phone.page.goto(address)
    phone.sees("You typed this earlier")
    assert shown_tricks(phone.page) == [10, 2, 4, 3, 8, 5]

    phone.context.clear_cookies()
    other = phone.context.new_page()
    other.goto(night.director.post(f"clubs/{night.club}/members/1/link/")["url"])
    other.goto(address)
    expect(other.locator("#pad-save")).to_be_visible()
    assert shown_tricks(other) == []
    phone.page.bring_to_front()
    expect(phone.page.get_by_label("Round 1, Ada")).to_have_value("")

    phone.context.clear_cookies()
    phone.sign_in(night.handle).page.goto(address)
    save(phone)
    assert stored_tricks(night, night.table) == [10, 2, 4, 3, 8, 5]
    type_round(phone, 3, 7, 7)
    assert "tricks_won" in stored_in_browser()
    pad, phone.page = phone.page, phone.context.new_page()
    phone.page.goto("/account/")
    phone.page.once("dialog", lambda question: question.dismiss())
    phone.press("Sign out")
    assert "tricks_won" in stored_in_browser()
    phone.page.once("dialog", lambda question: question.accept())
    with phone.page.expect_navigation():
        phone.press("Sign out")
    expect(pad.get_by_label("Round 3, Ada")).to_have_value("")
    assert "tricks_won" not in stored_in_browser()
    forgive_failed_requests(phone)


def test_a_draft_follows_its_typist_into_an_account_and_goes_when_that_is_deleted(visit, site):
    handle = f"typist-{next(_people)}"
    site.sign_up(handle, PASSWORD)
    stranger = visit(viewport=PHONE)
    stranger.page.goto("/matches/new/paper/")
    stranger.fill(First_dealer="Ada", On_their_left="Ben", On_their_right="Cy")
    stranger.sign_in(handle).page.goto("/matches/new/paper/")
    expect(stranger.page.get_by_label("On their left")).to_have_value("Ben")

    guest, _ = open_friendly(visit)
    page, pad = guest.page, guest.page.url
    type_round(guest, 1, 10, 2)
    guest.sign_in(handle).page.goto(pad)
    guest.sees("You typed this earlier")
    assert shown_tricks(page) == [10, 2, 4]

    page.goto("/account/")
    closing = page.locator("form[data-api='DELETE me/']")
    closing.evaluate("form => form.closest('details')?.toggleAttribute('open', true)")
    closing.locator("[type=password]").fill(PASSWORD)
    with page.expect_navigation():
        closing.get_by_role("button").click()
    assert "tricks_won" not in page.evaluate("JSON.stringify(localStorage)")


def test_a_shared_pad_ends_early_on_its_result_and_its_link_is_revoked(visit):
    host, friend = open_friendly(visit)
    type_round(friend, 1, 10, 2)
    friend.page.get_by_text("or an early end").click()
    friend.page.get_by_label("These rounds are all").check()
    save(friend)
    refresh(host.page)
    for each in (host, friend):
        expect(each.page.locator("#pad-next")).to_have_text("Ada wins.")

    link = host.page.get_by_label("Whoever has this link")
    old = link.input_value()
    host.page.get_by_text("Share this pad").click()
    host.sees("Shared with Guest")
    host.press("Revoke the link")
    expect(link).not_to_have_value(old)
    assert [friend.page.goto(address).status for address in (old, host.page.url)] == [404, 404]
    forgive_failed_requests(friend)


@pytest.mark.parametrize("by", ["touch", "keyboard"])
def test_a_second_press_makes_no_second_move(visit, site, by):
    handle = f"tapper-{next(_people)}"
    api = site.sign_up(handle, PASSWORD)
    seats = [handle, "house-heuristic", "house-heuristic"]
    match = api.post("matches/", {"seats": seats, "first_dealer": 0, "seconds_per_move": None})
    route = f"matches/{match['id']}/"
    player = visit(viewport=PHONE, has_touch=True).sign_in(handle)
    page = player.page
    page.goto(f"/{route}")
    assert player.await_turn() == "Discard 4 cards"
    # The second press comes the instant that the next decision is drawn, however slow the machine is.
    page.evaluate(
        """(by) => new MutationObserver(() => {
          const next = document.querySelector(by === "touch" ? "#felt .legal" : "#felt .legal:focus");
          if (!next) return;
          window.presses = (window.presses ?? 0) + 1;
          next.click();
        }).observe(document.getElementById("narration"), { childList: true })""",
        by,
    )
    for expected in ("Name trumps", "Your", "Your"):
        player.answer()
        assert player.await_turn().startswith(expected)
        player.await_settling()
    seen = api.get(f"{route}observation/")
    assert (len(seen["hand"]), seen["decision"]["type"]) == (15, "play")
    assert page.evaluate("presses") >= 3
    if by == "touch":
        page.locator("#felt .legal").last.tap()
    else:
        page.keyboard.press("Enter")
    expect(page.locator("#hand .card")).to_have_count(14)


def test_a_director_merges_a_student_who_used_the_open_link(visit, site, night):
    club = f"clubs/{night.club}/"
    night.director.post(f"{club}members/", {"name": "Dorothy Sample", "number": 77, "email": "d@example.org"})
    student = visit(viewport=PHONE)
    student.page.goto(night.director.post(f"{club}joining-links/")["url"])
    student.fill(Username="dorothy", Password=PASSWORD, Your_name="Dorothy Sampel")
    student.press("Open my account")
    student.page.wait_for_url(f"/{club}")
    director = visit(viewport=PHONE).sign_in(night.handle)
    director.page.goto(f"/{club}")
    director.press("Merge as number 77")
    director.sees("Merged.")
    expect(director.page.locator("#likely-duplicates")).to_have_count(0)
    assert night.director.get(f"{club}members/77/")["player"] == "dorothy"
