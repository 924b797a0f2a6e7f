import re

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE, Visitor

pytestmark = pytest.mark.journey

RANKS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
BOTS = ["house-heuristic", "house-heuristic"]


@pytest.fixture(scope="module")
def ann(site):
    return site.sign_up("ann", PASSWORD)


@pytest.fixture(scope="module")
def cookies(ann, browser, site):
    visitor = Visitor(browser, site.url).sign_in("ann")
    yield visitor.context.storage_state()
    visitor.context.close()


@pytest.fixture
def player(cookies, visit):
    return visit(storage_state=cookies)


def spoken(cards):
    return sorted(f"{RANKS.get(rank, rank)} of {SUITS[suit]}" for rank, suit in cards)


def cards_in(page, selector):
    cards = page.locator(selector).get_by_role("img")
    return sorted(cards.evaluate_all("cards => cards.map((card) => card.ariaLabel)"))


def deal(ann, first_dealer=0, seats=BOTS, clock=None, **rules):
    body = {"rules": rules, "seats": ["ann", *seats], "first_dealer": first_dealer, "seconds_per_move": clock}
    return f"matches/{ann.post('matches/', body)['id']}/"


def play_by_api(ann, match, until):
    """Answer with the first options up to an observation of ann's turn that `until` likes, or the end."""
    seen = ann.get(f"{match}observation/")
    while seen["status"] == "playing" and not (seen["decision"] and until(seen)):
        wait = f"{match}observation/?after={seen['version']}&wait=30"
        seen = ann.move(seen) if seen["decision"] else ann.get(wait)
    return seen


def test_a_two_round_match_with_the_exchange_and_its_replay(ann, player):
    # Nobody misses a target of 0, so unless she takes no trick at all, she has cards to give.
    page, owed = player.page, 0
    while not owed:
        match = deal(ann, rounds=2, targets=[0, 8, 8])
        page.goto(f"/{match}")
        first_round = player.play_until()
        owed = ann.get(f"{match}observation/")["history"][0]["tricks_won"][0]
    assert first_round[:2] == ["Discard 4 cards", "Name trumps"]
    assert len(first_round) == 18
    expect(page.locator("#summary").get_by_role("row", name="You")).to_contain_text(f"{owed} of 0+{owed}")

    player.press("Next round")
    assert player.await_turn().startswith("Give")
    player.play_until("Your")
    exchange = next(each for each in ann.get(f"{match}observation/")["exchanges"] if each["from"] == 0)
    assert cards_in(page, "#dealings li:has-text('You gave') >> nth=0") == spoken(
        exchange["given"] + exchange["returned"]
    )
    player.play_until()

    record = ann.get(f"{match}record/")
    totals = [f"{total:+}".replace("+0", "0").replace("-", "−") for total in record["totals"]]
    expect(page.locator("#ending td:last-child")).to_have_text(totals)

    player.follow("Review your play")
    expect(page.locator("#hands .card")).to_have_count(52)
    assert cards_in(page, ".open-hand >> nth=1") == spoken(record["rounds"][0]["hands"][1])
    player.press("Forward a trick")
    page.keyboard.press("ArrowRight")
    page.goto(page.input_value("#move-link"))
    expect(page.locator("#hands .card")).to_have_count(48)
    assert cards_in(page, "#trick") == spoken(record["rounds"][0]["moves"][5]["choice"])


def test_returning_cards(ann, player):
    seen = {"status": "finished"}
    while seen["status"] != "playing":  # She is under a target of 16 unless she takes every trick.
        match = deal(ann, rounds=2, targets=[16, 0, 0])
        seen = play_by_api(ann, match, lambda seen: seen["decision"]["type"] == "return")
    player.page.goto(f"/{match}")
    assert player.await_turn().startswith(f"Return {seen['decision']['min']} card")
    player.answer()
    [exchange] = [
        e for e in ann.get(f"{match}observation/")["exchanges"] if e["from"] == seen["decision"]["to"]
    ]
    assert len(exchange["returned"]) == seen["decision"]["min"]


def test_a_bid_and_a_meez_call(ann, player):
    match = deal(ann, first_dealer=2, preset="penalty", targets="bid", meez=True)
    player.page.goto(f"/{match}")
    player.page.get_by_role("button", name="7", exact=True).click()
    expect(player.page.locator(".plate.near")).to_contain_text("0 of 7")
    player.press("Meez")
    player.sees("Your lead")
    seen = ann.get(f"{match}observation/")
    assert (seen["bids"][0], seen["meez"][0], seen["targets"][0]) == (7, True, 0)


def test_a_contract_is_picked_from_six_cards(ann, player):
    match = deal(ann, first_dealer=2, preset="polish")
    player.page.goto(f"/{match}")
    assert player.await_turn() == "Pick a contract"
    expect(player.page.locator("#hand .card")).to_have_count(6)
    player.press("Misère")
    expect(player.page.locator("#hand .card")).to_have_count(20)
    assert ann.get(f"{match}observation/")["trump"] == "misere"


def test_a_guest_plays_in_one_click_takes_a_hint_and_resumes(visit):
    guest = visit(viewport=PHONE, pace="1.6")
    page = guest.page
    page.goto("/")
    guest.press("Deal me in")
    guest.play_until("Your")
    with page.expect_response("**/hint/") as hint:
        guest.press("Hint")
    page.wait_for_selector("#hand .hinted")
    assert cards_in(page, "#hand .hinted") == spoken(hint.value.json()["choice"])

    page.click("#hand .hinted")
    page.wait_for_selector("#trick:has(.winner) .played:nth-child(3)")
    expect(page.locator("#narration")).to_contain_text(re.compile("wins? the trick"))
    guest.await_turn()
    hand, last_trick = cards_in(page, "#hand"), cards_in(page, "#last-trick")
    assert (len(hand), len(last_trick)) == (15, 3)
    page.reload()
    guest.await_turn()
    assert (cards_in(page, "#hand"), cards_in(page, "#last-trick")) == (hand, last_trick)


def test_a_move_made_without_a_connection_arrives_when_it_returns(ann, player):
    match = deal(ann, preset="classic")
    player.page.goto(f"/{match}")
    player.await_turn()
    player.context.set_offline(True)
    player.page.get_by_role("button", name="Hearts", exact=True).click()
    player.sees("The connection is lost")
    player.context.set_offline(False)
    player.sees("Discard 4 cards")
    assert ann.get(f"{match}observation/")["trump"] == "H"
    player.errors[:] = [error for error in player.errors if "net::ERR_" not in error]


def test_the_clock_runs_and_a_player_who_left_comes_back(site, ann, player):
    dee = site.sign_up("dee")
    match = deal(ann, first_dealer=1, seats=["dee", "house-heuristic"], clock=600)
    dee.post(f"{match}join/")
    page = player.page
    page.goto(f"/{match}")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^\d+:\d\d$"))
    with page.expect_navigation():
        player.press("Leave the table")
    page.goto(f"/{match}")
    player.press("Take my seat back")
    player.sees("Waiting for dee")
    assert not ann.get(match)["seats"][0]["away"]


def test_a_player_is_told_when_their_time_runs_out(ann, player):
    match = deal(ann, clock=2)
    player.page.goto(f"/{match}")
    player.sees("Your time ran out")
    assert ann.get(f"{match}observation/")["last_fault"]
    ann.post(f"{match}leave/")
    player.sees("Abandoned.")


def test_two_browsers_share_a_table_and_a_third_sees_no_hand(ann, player, visit):
    host, friend, spectator = player, visit(viewport=PHONE), visit()
    host.page.goto("/matches/new/")
    host.page.get_by_label("On your right").select_option("house-heuristic")
    host.page.get_by_text("House rules").click()
    host.fill(Rounds=1, Targets="6 5 5")
    host.page.keyboard.press("Tab")
    host.sees("The targets are 6 for the dealer")
    host.press("Make the table")
    friend.page.goto(host.page.get_by_label("Send a friend this link").input_value())
    friend.press("Take my seat as a guest")
    match = host.page.url.partition("/matches/")[2]

    friend.page.wait_for_selector("#hand")
    while not (seen := ann.get(f"matches/{match}observation/"))["tricks"]:
        mover = {0: host, 1: friend}.get(seen["to_move"])
        if mover:
            mover.page.wait_for_selector(f"#felt[data-version='{seen['version']}'] .prompt.yours")
            mover.answer()
        else:
            ann.get(f"matches/{match}observation/?after={seen['version']}&wait=30")

    spectator.page.goto(f"/matches/{match}")
    for visitor in (host, friend, spectator):
        expect(visitor.page.locator("#last-trick .card")).to_have_count(3)
        assert cards_in(visitor.page, "#last-trick") == spoken(seen["last_trick"]["cards"])
    assert cards_in(host.page, "#hand") == spoken(seen["hand"])
    assert not set(cards_in(friend.page, "main")) & set(spoken(seen["hand"]))
    watched = set(cards_in(spectator.page, "main"))
    played = seen["last_trick"]["cards"] + ann.get(f"matches/{match}observation/")["trick"]["cards"]
    assert watched <= set(spoken(played))


def test_a_pull_is_answered_at_the_table_which_says_what_may_not_go_back(ann, player):
    seen, page = {"status": "finished"}, player.page
    while seen["status"] == "finished":
        match = deal(ann, preset="three-two-five", seats=["house-random"] * 2)
        seen = play_by_api(ann, match, lambda seen: seen["decision"]["type"] == "return")
    [pulled] = next(each["given"] for each in seen["exchanges"] if each["to"] == 0)
    page.set_viewport_size(PHONE)
    page.goto(f"/{match}")
    assert player.await_turn().startswith("Return 1 card")
    expect(page.locator("#hand .card")).to_have_count(11)
    page.locator(f"#hand [data-option='{pulled}']").press("Enter")
    player.sees("You cannot hand back the card that you just pulled.")
    page.locator(f"#hand [data-option='{seen['decision']['options'][0]}']").press("Enter")
    page.click("#confirm")
    player.sees("and handed back")
    play_by_api(ann, match, lambda seen: False)
    page.goto(f"/{match}replay/?round={seen['round']}")
    expect(page.locator("#hands .card")).to_have_count(30)


def test_the_table_says_that_a_card_must_beat_the_trick(ann, player):
    def too_low(seen):
        options = seen["decision"]["options"]
        suits = {option[-1] for option in options} if seen["decision"]["type"] == "play" else ()
        return [card for card in seen["hand"] if card[1] in suits and card not in options]

    match = deal(ann, preset="turkish")
    seen = play_by_api(ann, match, too_low)
    player.page.goto(f"/{match}")
    player.await_turn()
    player.page.locator(f"#hand [data-option='{too_low(seen)[0]}']").press("Enter")
    player.sees("You must beat the winning card when you can")
