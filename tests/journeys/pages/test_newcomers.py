"""From a first visit to playing again with friends."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, SMALL_PHONE
from tests.journeys.pages.test_decisions import OUT_OF_SIGHT
from tests.journeys.pages.test_table import play_by_api
from tests.support.accessibility import serious_violations
from tests.support.caller import Caller

pytestmark = pytest.mark.journey

# Headless Chromium shows no notifications and has no speaker, so what the page asks of it is noted.
NOTE_ALERTS = """
  window.alerts = [];
  window.Notification = class extends EventTarget {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(text) { super(); alerts.push(text); }
  };
  OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => alerts.push("chime");
"""


class Session(Caller):
    """The API with a visitor's cookies, to hurry through moves that other tests make by hand."""

    def __init__(self, visitor):
        self.context = visitor.context

    def send(self, method, path, body):
        token = next(each["value"] for each in self.context.cookies() if each["name"] == "csrftoken")
        headers = {"X-CSRFToken": token}
        reply = self.context.request.fetch(f"/api/v1/{path}", method=method, data=body, headers=headers)
        return reply.status, reply.json() if reply.body() else None


def route_of(page):
    return re.search(r"matches/[\w-]{36}/", page.url)[0]


def take_the_lesson(guest):
    page = guest.page

    def step(words, *options, then=None):
        expect(page.locator("#remark")).to_contain_text(words)
        assert page.locator("#hand .card, #remark, #felt button").evaluate_all(OUT_OF_SIGHT) == []
        for option in options:
            guest.await_settling()
            page.tap(f"#felt [data-option='{option}']", force=True)
        if then:
            guest.press(then)

    step("Those three cards are a trick", then="Next")
    step("Lead the ace of hearts", "AH")
    step("you won the trick", "3D")
    step("You must follow suit", "AS")
    step("diamonds were led", "JD")
    step("it loses too", "5D")
    step("spades are trumps", "2S")
    expect(page.locator(".plate.near")).to_contain_text("2 of 5")
    step("your target is 5", then="Next")
    expect(page.locator("#summary")).to_contain_text("7 of 5+2")
    assert serious_violations(page) == []
    step("scores 1", then="Next round")
    step("The exchange", "2C", "3C", then="Give 2/2")
    step("the kitty", "2D", "3D", "4D", "5D", then="Discard 4/4")
    step("chooses trumps", "H")


def test_a_guest_learns_plays_opens_an_account_and_plays_again_with_nothing_lost(visit):
    guest = visit(viewport=SMALL_PHONE, has_touch=True)
    page, api = guest.page, Session(guest)
    page.goto("/")
    guest.follow("Learn in three minutes")
    take_the_lesson(guest)
    guest.press("Just one round")
    guest.play_until()
    first, player = route_of(page), api.get("me/")
    assert serious_violations(page) == []

    guest.follow("Open an account")
    guest.fill(Username="newly", Password=PASSWORD)
    guest.press("Open my account")
    expect(page.get_by_role("link", name="Review your play")).to_be_visible()
    assert (api.get("me/")["id"], route_of(page)) == (player["id"], first)
    with page.expect_navigation():
        guest.press("Play a rematch")
    expect(page.locator("#running-score")).to_contain_text("after 1 match")
    play_by_api(api, route_of(page), lambda seen: False)
    both = api.list("matches/?mine=true")
    total = f"{sum(match['totals'][0] for match in both):+}".replace("+0", "0").replace("-", "−")
    expect(page.locator("#so-far").get_by_role("row", name="You").locator("td").last).to_have_text(total)
    page.goto(f"/players/{player['id']}/")
    expect(page.locator("#friendly dd").first).to_have_text("2")


def test_friends_see_each_other_leave_return_and_offer_a_rematch(visit):
    host, friend = visit(), visit(viewport=SMALL_PHONE)
    friend.context.add_init_script(NOTE_ALERTS)
    host.page.goto("/matches/new/")
    host.fill(Your_name="Hal")
    host.page.get_by_label("On your right").select_option(label="Easy bot")
    host.page.get_by_label("Clock").select_option(label="A day a move")
    host.sees("9 rounds can take up to 15 months")
    host.press("Play one round")
    host.sees("The match lasts 1 round.")
    host.press("Make the table")
    friend.page.goto(host.page.get_by_label("Send a friend this link").input_value())
    friend.fill(Your_name="Fay")
    friend.press("Take my seat")
    fay = host.page.locator(".plate:has-text('Fay')")
    expect(fay).to_be_visible()
    friend.page.get_by_text("Alerts and forced cards").click()
    for alert in ("Sound a chime", "Show a notification"):
        friend.page.get_by_label(alert).check()

    route, apis = route_of(host.page), [Session(host), Session(friend)]

    def play_until(wanted):
        while (seen := apis[0].get(f"{route}observation/"))["status"] == "playing" and not wanted(seen):
            if seen["to_move"] == 2:
                apis[0].get(f"{route}observation/?after={seen['version']}&wait=30")
            else:
                apis[seen["to_move"]].move(apis[seen["to_move"]].get(f"{route}observation/"))

    play_until(lambda seen: seen["decision"])
    apis[1].post(f"{route}leave/")
    expect(fay).to_contain_text("Away")
    friend.press("Take my seat back")
    expect(fay).not_to_contain_text("Away")

    friend.page.evaluate("alerts.length = 0; document.hasFocus = () => false; null")
    play_until(lambda seen: seen["to_move"] == 1)
    friend.page.wait_for_function("() => alerts.includes('It is your turn') && alerts.includes('chime')")
    play_until(lambda seen: False)
    host.press("Offer a rematch")
    host.sees("So far: won")
    friend.sees("Hal offers a rematch.")
    assert "You are invited to play" in friend.page.evaluate("alerts")
    friend.press("Accept the rematch")
    for visitor in (host, friend):
        expect(visitor.page.locator("#running-score")).to_contain_text("after 1 match")
    assert route_of(host.page) == route_of(friend.page) != route


def test_the_account_page_and_a_table_left_open_say_what_has_happened(site, visit):
    una = site.sign_up("una")
    body = {
        "seats": ["una", "house-random", "house-random"],
        "first_dealer": 0,
        "rules": {"preset": "classic"},
    }
    match = una.post("matches/", body)["id"]
    visitor = visit().sign_in("una")
    page = visitor.page
    page.goto(f"/matches/{match}/")
    visitor.await_turn()
    for old, new in ((PASSWORD, "for a moment only"), ("for a moment only", PASSWORD)):
        una.post("me/password/", {"password": old, "new_password": new})
    page.get_by_role("button", name="Hearts", exact=True).click()
    visitor.sees("You have been signed out.")
    visitor.follow("Sign in")
    visitor.errors[:] = [error for error in visitor.errors if "status of 401" not in error]
    visitor.fill(Username="una", Password=PASSWORD)
    visitor.press("Sign in")
    assert visitor.await_turn() == "Name trumps"

    page.goto("/account/")
    visitor.fill(What_it_is_for="Spare")
    visitor.press("Make a token")
    expect(page.locator("#new-token")).to_be_visible()
    page.locator("li:has-text('Spare')").get_by_role("button", name="Revoke").click()
    expect(page.locator("#new-token")).to_be_hidden()
    page.get_by_text("Delete this account").click()
    visitor.fill(Your_password=PASSWORD)
    visitor.press("Delete my account")
    visitor.sees("Your account is deleted")
