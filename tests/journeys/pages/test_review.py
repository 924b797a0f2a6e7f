"""A player blunders, and the review shows them where."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from bots.house import HOUSE_BOTS
from games.rules.cards import SUIT_NAMES, SUITS
from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.support.accessibility import serious_violations
from tests.support.api import HOUSE
from tests.support.site import Site

pytestmark = pytest.mark.journey


@pytest.fixture(scope="module")
def site(new_site_folder):
    with Site(new_site_folder(), SGTMAJOR_REVIEWS="true") as running:
        running.serve()
        yield running


@pytest.fixture(scope="module")
def ann(site):
    return site.sign_up("ann", PASSWORD)


def new_match(ann, seats):
    body = {"rules": {"rounds": 1}, "seats": seats, "first_dealer": 0}
    return f"matches/{ann.post('matches/', body)['id']}/"


def match_with_a_long_suit(ann):
    """With a flat hand, the worst trumps might cost less than some honest slip."""
    while True:
        match = new_match(ann, ["ann", *HOUSE])
        suits = [card[1] for card in ann.get(f"{match}observation/")["hand"]]
        if max(map(suits.count, SUITS)) >= 7:
            return match


def play_well_but_for_trumps(player, ann, match):
    """Name the shortest suit, and make every other choice as house-search would. Returns that suit."""
    page = player.page
    while player.await_turn():
        seen = ann.get(f"{match}observation/")
        choice = HOUSE_BOTS["house-search"].choose(seen, Random(0))
        if seen["decision"]["type"] == "trump":
            blunder = min(SUITS, key=[card[1] for card in seen["hand"]].count)
            choice = [blunder]
        page.press("#felt button >> nth=0", "ArrowDown")  # Steering spares the wait for the table to settle.
        for option in choice:
            page.press(f"#felt .legal[data-option='{option}']", "Enter")
        if len(choice) > 1:
            page.press("#confirm", "Enter")
        page.wait_for_selector(f"#felt:not([data-version='{seen['version']}']), #ending")
    return blunder


def test_a_deliberate_blunder_is_at_the_top_of_the_review_and_may_be_tried_again(ann, visit):
    player, match = visit(viewport=PHONE).sign_in("ann"), match_with_a_long_suit(ann)
    page = player.page
    page.goto(f"/{match}")
    blunder = play_well_but_for_trumps(player, ann, match)
    page.click("#ending a[href$='/replay/']")

    worst = page.locator("#moments > li").first
    expect(worst).to_contain_text("Round 1, trumps")
    expect(worst).to_contain_text(re.compile(f"You name +{SUIT_NAMES[blunder]}", re.IGNORECASE))
    summary = ann.get(f"{match}review/")["seats"][0]
    decision = summary["costliest"][0]
    expect(page.locator("#story")).to_contain_text(re.compile(r"The cards were .* You gave away about \d"))
    assert serious_violations(page) == []

    worst.get_by_role("link", name="Try it again").click()
    expect(page.locator("#retry .card")).to_have_count(16)
    expect(page.locator(".card:visible")).to_have_count(16)
    expect(page.locator(".worth:visible")).to_have_count(0)
    page.click(f"[data-try='{decision['best'][0]}']")
    player.sees("Yes: nothing was worth more.")
    expect(page.locator("#retry .worth")).to_have_count(4)
    assert serious_violations(page) == []
    player.press("Back to the replay")
    expect(page.locator("#verdict")).to_contain_text("A mistake: it cost about")
    expect(page.locator("#verdict")).to_contain_text(decision["reason"])

    # The review weighed no discard of the top of the longest suit, so the server is asked.
    player.press("Back a move")
    page.click("#try-again")
    cards = page.locator("#retry [data-try]").evaluate_all("all => all.map((card) => card.dataset.try)")
    for card in max(([card for card in cards if card[1] == suit] for suit in SUITS), key=len)[:4]:
        page.click(f"[data-try='{card}']")
    with page.expect_response("**/review/worth/**"):
        player.press("Try these")
    player.sees("Your try")

    page.goto(f"/players/{ann.get('me/')['id']}/")
    expect(page.locator("#losses .kind-trump").last).to_contain_text("Trumps")
    page.click(".loss-chart a")
    expect(worst).to_contain_text("Round 1, trumps")


def test_a_stranger_asks_for_the_review_of_a_match_of_house_bots(ann, visit):
    match, stranger = new_match(ann, ["house-random", *HOUSE]), visit()
    seen = ann.get(f"{match}spectate/")
    while seen["status"] != "finished":
        seen = ann.get(f"{match}spectate/?after={seen['version']}&wait=30")
    stranger.page.goto(f"/{match}replay/")
    stranger.press("Review this match")
    stranger.sees("Random gave away about")
    stranger.press("Heuristic B")
    stranger.sees("Heuristic B gave away about")
