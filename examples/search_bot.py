"""A bot that searches: it guesses the hidden cards many times, and tries each of its own on every guess.

sgtmajor duel search_bot.py house-heuristic --deals 90
"""

import random

from sgtmajor import kit

CARDS_TO_PLAY = 8000
"""In all the trials for one move. More is stronger, until the allowance runs out."""
MOST_GUESSES = 60


def choose(observation: dict) -> list[str]:
    decision, hand = observation["decision"], observation["hand"]
    if decision["type"] == "play":
        return [best_card(observation)]
    if decision["type"] == "trump":
        return [max(decision["options"], key=lambda suit: promise(hand, suit))]
    if decision["type"] in ("bid", "meez"):
        return ["4" if decision["type"] == "bid" else "pass"]
    trump = observation["trump"] or max(kit.SUITS, key=lambda suit: promise(hand, suit))
    cheapest_first = sorted(decision["options"], key=lambda card: (card[1] == trump, cost(hand, card)))
    return cheapest_first[: decision["min"]]


def cost(hand: list[str], card: str) -> tuple[bool, int, int]:
    """Part with low cards of short suits, to trump those later; but keep aces, kings and their guards."""
    suit = [each for each in hand if each[1] == card[1]]
    kept = 2 if f"K{card[1]}" in suit and len(suit) > 1 else 1 if f"A{card[1]}" in suit else 0
    return card in suit[:kept], len(suit) + 2 * kept, kit.RANK[card]


def promise(hand: list[str], suit: str) -> int:
    """Length counts most, and high cards a little."""
    return sum(25 + kit.RANK[card] for card in hand if card[1] == suit)


def best_card(observation: dict) -> str:
    options, rng = observation["decision"]["options"], random.Random(random.random())
    if len(options) == 1:
        return options[0]
    wants_tricks = observation["rules"]["scoring"] != "penalty" and observation["trump"] != "misere"
    totals = dict.fromkeys(reversed(options), 0)  # Low cards first, since the first wins a tie.
    for _ in range(min(MOST_GUESSES, CARDS_TO_PLAY // (len(options) * 3 * len(observation["hand"])))):
        guess = kit.guess(observation, rng)
        for card in options:
            trial = guess.copy()
            trial.play(card)
            while wants_tricks and not trial.is_over:
                trial.play(quick_card(trial, rng))
            trial.play_out(rng)
            totals[card] += trial.value(observation["seat"])
    return max(totals, key=totals.__getitem__)


def quick_card(state: kit.State, rng: random.Random) -> str:
    """How everyone plays in a trial. Options come by suit, from the ace down."""
    options = state.options()
    if not state.trick:
        tops = {card[1]: card for card in reversed(options)}
        return tops[rng.choice(options)[1]]
    for card in reversed(options):
        if state.wins_so_far(card):
            return card
    return min(options, key=kit.RANK.__getitem__)
