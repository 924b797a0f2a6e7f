"""The daily deal, a challenge and an open table, on phones."""

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE

pytestmark = pytest.mark.journey


def finish(api, match):
    version = -1
    while (seen := api.get(f"matches/{match}/observation/?after={version}&wait=20"))["status"] == "playing":
        version = seen["version"]
        if seen["decision"]:
            api.move(seen)


def test_the_daily_deal_is_left_resumed_and_finished(site, visit):
    api = site.sign_up("daisy", PASSWORD)
    player = visit(viewport=PHONE).sign_in("daisy")
    player.press("Play today’s deal")
    player.await_turn()
    expect(player.page.locator("#hint")).to_have_count(0)
    player.answer()
    player.follow("Leave, and carry on later today")
    player.press("Carry on with today’s deal")
    player.await_turn()
    finish(api, api.get("daily/")["match"])
    player.page.reload()
    player.sees("See how you did")
    player.follow("See how you did")
    player.press("Join the public list")
    expect(player.page.locator("#public-list")).to_contain_text("daisy")
    player.follow("Your strength")
    player.sees("Strength, from the daily deal")


def test_a_guest_takes_up_a_challenge(site, visit):
    api = site.sign_up("chad", PASSWORD)
    match = api.post("matches/", {"seats": ["chad", "house-random", "house-random"], "rules": {"rounds": 1}})[
        "id"
    ]
    finish(api, match)
    sender, friend = visit(viewport=PHONE).sign_in("chad"), visit(viewport=PHONE)
    sender.page.goto(f"/matches/{match}/")
    sender.press("can you do better?")
    friend.page.goto(sender.page.get_by_label("Send a friend this link").input_value())
    friend.press("Play these cards")
    friend.play_until()
    friend.page.reload()
    friend.follow("See both results")
    expect(friend.page.locator("#results tbody tr")).to_have_count(2)


def test_a_host_changes_her_mind_and_fills_her_table(site, visit):
    api = site.sign_up("hosta", PASSWORD)
    site.sign_up("mate", PASSWORD)
    api.post(f"clubs/{api.post('clubs/', {'name': 'Mates'})['id']}/members/", {"player": "mate"})
    match = api.post("matches/", {"seats": ["hosta", None, None]})["id"]
    host, mate, passer = (
        visit(viewport=PHONE).sign_in("hosta"),
        visit().sign_in("mate"),
        visit(viewport=PHONE),
    )
    host.page.goto(f"/matches/{match}/")
    host.page.locator("#opening-1").get_by_text("Open to Mates").click()
    host.sees("This seat is open to Mates.")
    host.page.locator("#opening-1").get_by_text("Keep for the link").click()
    expect(host.page.get_by_text("This seat is open to")).to_have_count(0)
    host.page.locator("#opening-1").get_by_text("Open to anyone").click()
    host.sees("This seat is open to anyone.")
    host.page.select_option("#invite-2 select", label="mate")
    host.page.click("#invite-2 button")
    host.sees("Take the invitation back")
    passer.page.goto("/")
    passer.press("Play with people")
    passer.page.wait_for_url(f"/matches/{match}/")
    mate.page.goto("/notifications/")
    mate.follow("hosta invites you to play")
    mate.press("Take my seat")
    for each in (host, mate, passer):
        expect(each.page.locator("#hand")).to_be_visible()


def test_the_lesson_goes_on_after_a_reload(visit):
    learner = visit(viewport=PHONE)
    learner.page.goto("/lesson/")
    first = learner.page.inner_text("#question")
    learner.page.press("#carry-on", "Enter")
    expect(learner.page.locator("#question")).not_to_have_text(first)
    second = learner.page.inner_text("#question")
    learner.page.reload()
    expect(learner.page.locator("#question")).to_have_text(second)


def test_a_score_pads_names_stay_in_view(site, visit):
    api = site.sign_up("paddy", PASSWORD)
    pad = api.post(
        "paper-matches/",
        {"seats": [{"name": name} for name in ("Ann", "Ben", "Cy")], "rules": {"rounds": 18}},
    )["id"]
    api.put(f"paper-matches/{pad}/", {"revision": 0, "rounds": [{"tricks_won": [8, 5, 3]}] * 17})
    keeper = visit(viewport=PHONE).sign_in("paddy")
    keeper.page.goto(f"/matches/{pad}/")
    keeper.page.locator("#pad tfoot").evaluate("foot => foot.scrollIntoView({ block: 'center' })")
    expect(keeper.page.locator("#pad [data-round]").first).not_to_be_in_viewport()
    expect(keeper.page.locator("#pad [data-name]").first).to_be_in_viewport()
