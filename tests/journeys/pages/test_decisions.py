"""Every kind of decision, by keyboard alone and by touch, on the smallest phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, SMALL_PHONE, Visitor
from tests.journeys.pages.test_table import BOTS, cards_in, play_by_api, spoken
from tests.support.accessibility import serious_violations

pytestmark = pytest.mark.journey

OUT_OF_SIGHT = """(nodes) => nodes.filter((node) => {
  const { top, bottom, left, right } = node.getBoundingClientRect();
  return top < -1 || left < 0 || bottom > innerHeight + 1 || right > innerWidth;
}).map((node) => node.ariaLabel ?? node.textContent)"""


@pytest.fixture(scope="module")
def kim(site):
    return site.sign_up("kim", PASSWORD)


@pytest.fixture(scope="module")
def cookies(kim, browser, site):
    visitor = Visitor(browser, site.url).sign_in("kim")
    yield visitor.context.storage_state()
    visitor.context.close()


@pytest.fixture
def page(cookies, visit):
    return visit(storage_state=cookies, viewport=SMALL_PHONE, has_touch=True).page


def reach(kim, wanted, first_dealer=0, **rules):
    """The route of a new match, and the first of kim's turns in it that is `wanted`."""
    seen = {"status": "finished"}
    while seen["status"] != "playing":
        match = kim.post("matches/", {"rules": rules, "seats": ["kim", *BOTS], "first_dealer": first_dealer})
        seen = play_by_api(kim, f"matches/{match['id']}/", wanted)
    return f"matches/{match['id']}/", seen


def of_type(name):
    return lambda seen: seen["decision"]["type"] == name


def by_keyboard(page, choice, confirming):
    """Only the keys that the page advertises, from wherever it has put the focus."""
    page.wait_for_selector("#felt:not([data-settling])")
    for option in choice:
        expect(page.locator("#felt .legal:focus")).to_have_count(1)
        for _ in range(page.locator("#felt .legal").count()):
            if page.evaluate("document.activeElement.dataset.option") != option:
                page.keyboard.press("ArrowLeft")
        page.keyboard.press("Enter")
    if confirming:
        page.keyboard.press("ArrowUp")
        page.keyboard.press("Enter")


def by_touch(page, choice, confirming):
    """Raw taps, which scroll nothing and land on whatever is on top."""
    assert serious_violations(page) == []
    page.wait_for_selector("#felt:not([data-settling])")
    for target in [f"#felt .legal[data-option='{option}']" for option in choice] + ["#confirm"] * confirming:
        box = page.locator(target).bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def decide(kim, page, route, answer, question, reason):
    """Answer with the last options, and check that the question was explained and all in sight."""
    expect(page.locator("#question")).to_contain_text(question)
    expect(page.locator("#why")).to_contain_text(reason)
    needed = "#hand .card, #trick .card, #felt button, #question, #why, .plate.near"
    assert page.locator(needed).evaluate_all(OUT_OF_SIGHT) == []
    plate, hint = (page.locator(each).bounding_box() for each in (".plate.near", "#hint"))
    assert plate["x"] + plate["width"] <= hint["x"]
    seen = kim.get(f"{route}observation/")
    decision = seen["decision"]
    choice = decision["options"][len(decision["options"]) - decision["max"] :]
    with page.expect_response("**/moves/") as reply:
        answer(page, choice, decision["type"] in ("give", "return", "discard"))
    assert (reply.value.status, sorted(reply.value.request.post_data_json["choice"])) == (200, sorted(choice))
    page.wait_for_selector(f"#felt:not([data-version='{seen['version']}']) .prompt.yours")


@pytest.mark.parametrize("answer", [by_keyboard, by_touch])
def test_every_decision(kim, page, answer):
    route, _ = reach(kim, of_type("trump"), preset="penalty", targets="bid", meez=True)
    page.goto(f"/{route}")
    decide(kim, page, route, answer, "Name trumps", "the suit that beats all others")
    decide(kim, page, route, answer, "Discard 4 cards", "Then you draw the kitty")
    decide(kim, page, route, answer, "Bid your target", "over it costs 3")
    decide(kim, page, route, answer, "Call Meez", "Pass keeps your target of 16")
    decide(kim, page, route, answer, "Your turn", "each one over costs 3")

    # Nobody misses a target of 0, or meets one of 16.
    route, _ = reach(kim, of_type("return"), rounds=2, targets=[16, 0, 0])
    page.goto(f"/{route}")
    decide(kim, page, route, answer, "Return", "You fell short last round")

    polish = {"preset": "polish", "rounds": 2, "targets": [16, 0, 0]}
    route, _ = reach(
        kim, lambda seen: seen["round"] == 2 and seen["history"][0]["scores"][0] > 0, 1, **polish
    )
    page.goto(f"/{route}")
    expect(page.locator("#question")).to_have_text("Pick a contract")
    answer(page, ["S"], False)
    decide(kim, page, route, answer, "Give up to", "or none")


def test_a_discard_with_twenty_cards_and_its_hint_fit_the_screen(kim, page):
    route, _ = reach(kim, of_type("discard"), rounds=1)
    page.goto(f"/{route}")
    expect(page.locator("#hand .card")).to_have_count(20)
    with page.expect_response("**/hint/") as reply:
        page.tap("#hint")
    best = reply.value.json()["values"][0]
    assert cards_in(page, "#advice li >> nth=0") == spoken(best["choice"])
    figure = page.inner_text("#advice li b >> nth=0").replace("−", "-")
    assert float(figure) == pytest.approx(best["worth"], abs=0.051)
    assert page.locator("#hand .card, #advice, #confirm").evaluate_all(OUT_OF_SIGHT) == []
    page.get_by_label("Explain each step").uncheck()
    page.reload()
    expect(page.locator("#question")).to_have_text("Discard 4 cards")
    expect(page.locator("#why")).to_be_empty()


def test_a_forced_card_is_played_on_request_and_a_forced_exchange_is_shown_and_spoken(kim, page):
    rules = {"preset": "nine-five-two", "rounds": 2, "targets": [16, 0, 0]}
    route, seen = reach(kim, lambda seen: len(seen["hand"]) == 1, **rules)
    page.goto(f"/{route}")
    page.get_by_text("Alerts and forced cards").click()
    page.get_by_label("Play my card when only one is allowed").check()
    expect(page.locator("#narration")).to_contain_text(f"The {spoken(seen['hand'])[0]} was the only card")
    page.get_by_label("Play my card when only one is allowed").uncheck()
    page.get_by_role("button", name="Next round").click()
    expect(page.locator("#question")).to_contain_text("Your turn")
    mine = [each for each in kim.get(f"{route}observation/")["exchanges"] if each["to"] == 0]
    moved = spoken([card for each in mine for card in each["given"] + each["returned"]])
    assert moved
    assert cards_in(page, "#middle .dealings li:has-text('took your highest')") == moved
    for card in moved:
        expect(page.locator("#narration")).to_contain_text(re.compile(f"gave you [^.]*{card}"))
