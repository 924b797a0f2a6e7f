"""Measuring luck: what fixed house play scores with the cards dealt, less what it scores with others."""

from collections.abc import Sequence
from pathlib import Path

from bots.house.encoding import card_set, empty_table, flatten, script
from bots.house.engine import Engine, can_compile, compiled_engine, plain_engine
from bots.house.kernel.policy import NAT
from bots.house.kernel.table import HANDS, Ints
from bots.house.kernel.worth import TRICK
from games.rules import dealing
from games.rules.cards import SEATS, Card
from games.rules.observation import CARDS_SEEN_BEFORE_CONTRACT
from games.rules.ruleset import Rules, resolve
from games.rules.scorecard import RoundResult, Scorecard

WEIGHTS_FILE = Path(__file__).with_name("luck_weights.gz")
"""Stored luck rests on these weights, so they are never retrained: a test pins them."""
REPLAYS = 32
OTHER_DEALS = 64
# Loose play makes the replays differ, so that their mean reflects the cards and not one line of play.
CHOICE_NOISE = 3 * TRICK // 4
LOOSENESS = 3.0 * NAT
REALISED = {"difference": 0.9, "made-bid": 0.6, "penalty": 0.2}
"""The share of the replays' luck that shows in real players' scores."""
CARRIED_OVER = {"none": 0.0, "free": -0.15, "highest": 0.5, "highest-optional": 0.25}
"""For each kind of exchange, how many tricks one lucky trick is worth in the next round."""


def match_luck(
    rules: Rules, seed: str, results: Sequence[RoundResult], engine: Engine | None = None
) -> list[float]:
    """Return each seat's luck over a match, in the rules' points. Adjusted points are points minus luck.

    A round's luck has expectation zero whatever came before it, so the sum has too, however the match ends.
    Both engines give the same values, whatever weights they come with.
    """
    luck = [0.0, 0.0, 0.0]
    if not results:
        return luck
    engine = (engine or (compiled_engine() if can_compile() else plain_engine())).with_weights(WEIGHTS_FILE)
    scorecard = Scorecard(rules, results[0].dealer)
    carried = CARRIED_OVER[rules.exchange] if rules.scoring == "difference" and not rules.bidding else 0
    for result in results:
        share = REALISED[rules.scoring] * sum(
            carried**later for later in range(rules.round_limit - len(scorecard.results))
        )
        this_round = _round_luck(engine, scorecard, seed, result.trump if rules.contracts else None)
        luck = [total + share * points for total, points in zip(luck, this_round, strict=True)]
        scorecard.add(result)
    return luck


def warm_up() -> None:
    """Compile what `match_luck` needs."""
    match_luck(resolve(), "00", [RoundResult(0, "S", [8, 5, 3], [8, 5, 3], [0, 0, 0])])


def _round_luck(engine: Engine, scorecard: Scorecard, seed: str, contract: str | None) -> list[float]:
    tools = engine.tools(dealing.draw(seed, f"luck:{scorecard.round_number}"))
    steps = engine.ints(flatten(script(scorecard, scorecard.debts(contract))))

    def mean_scores(hands: Sequence[Sequence[Card]], times: int) -> list[float]:
        table: Ints = empty_table(scorecard, contract)
        table[HANDS : HANDS + 3] = map(card_set, hands)
        totals = engine.ints([0, 0, 0])
        engine.replay(tools, engine.ints(table), steps, totals, times, CHOICE_NOISE, LOOSENESS)
        return [scorecard.rules.sign * int(total) / times for total in totals]

    hands = dealing.deal(seed, scorecard.round_number).hands
    # The contract was picked for six of these cards, so only deals that share those are a fair comparison.
    chooser = scorecard.trump_namer() if contract else None
    seen = [hands[seat][:CARDS_SEEN_BEFORE_CONTRACT] if seat == chooser else [] for seat in SEATS]
    actual, usual = mean_scores(hands, REPLAYS), mean_scores(seen, OTHER_DEALS)
    return [actual[seat] - usual[seat] for seat in SEATS]
