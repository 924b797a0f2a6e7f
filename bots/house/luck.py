"""Measuring luck: what a fixed house player scores with the dealt cards, minus its score on other deals."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from bots.house.encoding import card_set, empty_table, flatten, script
from bots.house.engine import Engine, can_compile, compiled_engine, plain_engine
from bots.house.heuristic.hand import best_trump
from bots.house.kernel.policy import NAT
from bots.house.kernel.table import HANDS, Ints
from bots.house.kernel.worth import TRICK
from games.rules import dealing
from games.rules.cards import SEATS, Card
from games.rules.packs import PACKS
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import RoundResult, Scorecard

WEIGHTS_FILE = Path(__file__).with_name("luck_weights.gz")
"""These weights are never retrained, because stored luck was computed with them. A test pins them."""
REPLAYS = 32
OTHER_DEALS = 64
# These add randomness to the replays, so that their mean reflects the cards and not one line of play.
CHOICE_NOISE = 3 * TRICK // 4
LOOSENESS = 3.0 * NAT
REALISED = {"difference": 0.9, "made-bid": 0.6, "penalty": 0.2}
"""For each scoring, the share of the luck measured in replays that shows up in real players' scores."""
CARRIED_OVER = {"none": 0.0, "free": -0.15, "highest": 0.5, "highest-optional": 0.25, "pull": 0.3}
"""For each kind of exchange, how many tricks one lucky trick is worth in the next round."""


def match_luck(
    rules: Rules, seed: str, results: Sequence[RoundResult], engine: Engine | None = None
) -> list[float]:
    """Return each seat's luck over a match, in the rules' points. Adjusted points are points minus luck.

    Each round's luck averages zero whatever came before it, so the sum does too, however the match ends. The
    plain and compiled engines give the same values, since both are given luck's own weights.
    """
    luck = [0.0, 0.0, 0.0]
    if not results:
        return luck
    engine = (engine or (compiled_engine() if can_compile() else plain_engine())).with_weights(WEIGHTS_FILE)
    scorecard = Scorecard(rules, results[0].dealer)
    carried = CARRIED_OVER[rules.exchange] if rules.scoring == "difference" and not rules.bidding else 0
    for result in results:
        share = REALISED[rules.scoring] * sum(carried**later for later in range(_rounds_affected(scorecard)))
        this_round = _round_luck(engine, scorecard, seed, result.trump if rules.contracts else None)
        luck = [total + share * points for total, points in zip(luck, this_round, strict=True)]
        scorecard.add(result)
    return luck


def warm_up() -> None:
    """Compile what `match_luck` needs."""
    match_luck(resolve(), "00", [RoundResult(0, "S", [8, 5, 3], [8, 5, 3], [0, 0, 0])])


def _rounds_affected(scorecard: Scorecard) -> int:
    """Return how many rounds the next deal affects, counting its own.

    Its effect lasts until the match ends or debts are forgiven.
    """
    later = range(scorecard.round_number + 1, scorecard.rules.round_limit + 1)
    return 1 + len(list(takewhile(lambda number: not scorecard.is_forgiven(number), later)))


def _round_luck(engine: Engine, scorecard: Scorecard, seed: str, contract: str | None) -> list[float]:
    rules, namer = scorecard.rules, scorecard.trump_namer()
    number = dealing.draw(seed, f"luck:{scorecard.round_number}")
    tools, steps = engine.tools(number), engine.ints(flatten(script(scorecard, scorecard.debts(contract))))
    first_cards = rules.cards_before_trumps
    named_blind = first_cards and not contract

    def mean_scores(deals: Sequence[Sequence[Sequence[Card]]], times: int) -> list[float]:
        totals = engine.ints([0, 0, 0])
        for hands in deals:
            trump = best_trump(list(hands[namer][:first_cards])) if named_blind else contract
            table: Ints = empty_table(scorecard, trump)
            table[HANDS : HANDS + 3] = map(card_set, hands)
            engine.replay(tools, engine.ints(table), steps, totals, times, CHOICE_NOISE, LOOSENESS)
        return [rules.sign * int(total) / (times * len(deals)) for total in totals]

    hands = dealing.deal(seed, scorecard.round_number, PACKS[rules.pack]).hands
    actual = mean_scores([hands], REPLAYS)
    if named_blind:
        # Deal these here, because trumps depend on which cards come first and the kernel deals unordered
        # sets.
        others = [dealing.deal(f"{number:0128x}", n, PACKS[rules.pack]).hands for n in range(OTHER_DEALS)]
        usual = mean_scores(others, 1)
    else:
        # Keep the cards seen before a contract was picked, since only deals that share them compare fairly.
        seen = [hands[seat][:first_cards] if contract and seat == namer else [] for seat in SEATS]
        usual = mean_scores([seen], OTHER_DEALS)
    return [actual[seat] - usual[seat] for seat in SEATS]
