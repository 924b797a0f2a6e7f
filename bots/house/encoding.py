"""Converting the referee's cards and rules to the kernel's numbers, and back."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bots.house.kernel import steps
from bots.house.kernel import table as slots
from bots.house.kernel.guessing import NO_STYLE
from bots.house.kernel.table import Ints
from games.rules.cards import DECK, MISERE, RANK, SUITS, Card, leftwards
from games.rules.kitty import SECOND_PLACE_CARDS
from games.rules.packs import PACKS
from games.rules.ruleset import Rules
from games.rules.scorecard import Debt, Scorecard

NUMBER = {card: slots.SUIT_SIZE * SUITS.index(card[1]) + RANK[card] - 2 for card in DECK}
_CARD = {number: card for card, number in NUMBER.items()}
_SCORING = {"difference": slots.DIFFERENCE, "made-bid": slots.MADE_BID, "penalty": slots.PENALTY}
_NOT_IN_PACK = {
    name: sum(1 << NUMBER[card] for card in DECK if card not in pack.cards) for name, pack in PACKS.items()
}
_BEATING = {
    "never": 0,
    "in-trumps": slots.BEAT_IN_TRUMPS,
    "always": slots.BEAT_IN_TRUMPS | slots.BEAT_IN_SIDE_SUITS,
}
_KITTY_STYLES = ("take-discard-trump", "trump-take-discard", "trump-discard-take", "contracts", "scattered")


class Step(NamedTuple):
    action: int
    seat: int
    other: int = 0
    cards: int = 0


def card_set(cards: Iterable[Card]) -> int:
    return sum(1 << NUMBER[card] for card in set(cards))


def cards_in(cards: int) -> list[Card]:
    return [card for card, number in NUMBER.items() if cards >> number & 1]


def decode(decision_type: str, choice: int) -> list[str]:
    """Convert a choice from the kernel's form to the referee's."""
    if decision_type == "trump":
        return [SUITS[choice]]
    if decision_type == "bid":
        return [str(choice)]
    if decision_type == "meez":
        return ["meez" if choice else "pass"]
    return [_CARD[choice]] if decision_type == "play" else cards_in(choice)


def encode(decision_type: str, choice: Sequence[str]) -> int:
    """Convert a choice from the referee's form to the kernel's."""
    if decision_type == "trump":
        return SUITS.index(choice[0])
    if decision_type == "bid":
        return int(choice[0])
    if decision_type == "meez":
        return int(choice[0] == "meez")
    return NUMBER[choice[0]] if decision_type == "play" else card_set(choice)


def empty_table(card: Scorecard, trump: str | None) -> Ints:
    """Return the next round's table before the deal. Pass trumps or the contract if they are known."""
    table = [0] * slots.TABLE_SIZE
    table[slots.TARGETS : slots.TARGETS + 3] = card.targets(trump)
    table[slots.MAY_HOLD : slots.MAY_HOLD + 3] = [slots.ALL_CARDS] * 3
    table[slots.TRUMP] = (
        slots.UNNAMED if trump is None else SUITS.index(trump) if trump in SUITS else slots.NO_SUIT
    )
    table[slots.NAMER] = card.trump_namer()
    table[slots.LAST_DISCARDER] = (card.kitty_takers() or [slots.PILE])[-1]
    table[slots.SCORING] = slots.DUCKING if trump == MISERE else _SCORING[card.rules.scoring]
    table[slots.BIDDING] = int(card.rules.bidding)
    table[slots.TURN] = card.leader()
    table[slots.GONE] = _NOT_IN_PACK[card.rules.pack]
    table[slots.HAND_SIZE] = card.rules.hand_size
    table[slots.DUTIES] = (
        _BEATING[card.rules.must_beat]
        | slots.MUST_TRUMP * card.rules.must_trump
        | slots.MUST_UNDERTRUMP * card.rules.must_undertrump
    )
    return table


def kitty_style(rules: Rules, trump: str | None) -> int:
    if trump not in SUITS or not rules.kitty_size:
        return NO_STYLE
    if rules.kitty == "ranked" or rules.scoring == "penalty":
        return _KITTY_STYLES.index("scattered")
    return _KITTY_STYLES.index("contracts" if rules.contracts else rules.kitty_order)


def script(card: Scorecard, debts: Sequence[Debt]) -> list[Step]:
    """Return the next round's steps from the exchange to the first lead, in the referee's order."""
    rules = card.rules
    if rules.exchange == "free":
        exchange = _free_exchange(debts, card.dealer)
    else:
        exchange = _pulls(debts, rules) if rules.exchange == "pull" else _forced_exchange(debts, rules)
    calls = [action for action, played in ((steps.BID, rules.bidding), (steps.MEEZ, rules.meez)) if played]
    return [
        *exchange,
        *(step for step in _kitty(card) if step.action != steps.NAME_TRUMP or not rules.contracts),
        *(Step(action, seat) for action in calls for seat in leftwards(card.dealer + 1)),
    ]


def flatten(script: Iterable[Step]) -> Ints:
    return [number for step in script for number in step]


def _free_exchange(debts: Sequence[Debt], dealer: int) -> Iterator[Step]:
    yield from (Step(steps.GIVE, *debt) for debt in debts)
    for debt in sorted(debts, key=lambda debt: leftwards(dealer).index(debt.receiver)):
        yield Step(steps.RETURN, debt.receiver, debt.giver)


def _forced_exchange(debts: Sequence[Debt], rules: Rules) -> Iterator[Step]:
    repayment = (steps.FORCE,) if rules.exchange == "highest" else (steps.FORCE_SIDE_SUITS, steps.RETURN)
    for giver, group in groupby(debts, key=lambda debt: debt.giver):
        trades = list(group)
        yield from (Step(steps.TRADE, *debt) for debt in trades)
        yield from (Step(action, debt.receiver, giver) for debt in trades for action in repayment)


def _pulls(debts: Sequence[Debt], rules: Rules) -> Iterator[Step]:
    for debtor, puller, cards in debts:
        for _ in range(cards):
            yield Step(steps.PULL, puller, debtor)
            yield Step(steps.HAND_BACK, puller, debtor, rules.pull_keep)


def _kitty(scorecard: Scorecard) -> list[Step]:
    if not (size := scorecard.rules.kitty_size):
        return []
    first, *others = scorecard.kitty_takers()
    name = Step(steps.NAME_TRUMP, scorecard.trump_namer())
    take = [Step(steps.TAKE_KITTY, first), Step(steps.DISCARD, first, cards=size)]
    if others:
        counts = zip(others, (SECOND_PLACE_CARDS, size), strict=True)
        return [name, *take, *(Step(steps.SWAP, seat, cards=count) for seat, count in counts)]
    return {
        "take-discard-trump": [*take, name],
        "trump-take-discard": [name, *take],
        "trump-discard-take": [name, Step(steps.SWAP, first, cards=size)],
    }[scorecard.rules.kitty_order]
