"""The bot that train.py bundles with its weights: the same network, in plain Python."""

import json
import math
from collections.abc import Generator, Sequence
from functools import cache
from operator import add, mul
from pathlib import Path

from sgtmajor import kit
from sgtmajor.kit.encoding import IN_SUIT, SLOTS, SUIT_SIZE, Turn

# The sandbox has sumprod, which is many times faster. Python 3.11 does not.
dot = getattr(math, "sumprod", lambda left, right: sum(map(mul, left, right)))
planned_trumps: dict[frozenset[str], list[str]] = {}


def choose(observation: dict) -> list[str]:
    deciding = decide(observation)
    try:
        while turn := next(deciding):
            turn.take(max(worth_trying(turn), key=logits(turn.features()).__getitem__))
    except StopIteration as decided:
        return decided.value


def decide(observation: dict) -> Generator[Turn, None, list[str]]:
    """Yield a turn whenever an action must be taken on it, and return the choice. Training uses this too."""
    kind, hand = observation["decision"]["type"], frozenset(observation["hand"])
    if kind == "trump" and hand in planned_trumps:
        return planned_trumps.pop(hand)
    if kind == "discard" and observation["trump"] is None:
        # The referee asks for trumps afterwards, but discards are much easier to learn once they are known.
        naming = {"type": "trump", "options": list(kit.SUITS), "min": 1, "max": 1}
        trump = yield from decide(observation | {"decision": naming})
        discards = yield from decide(observation | {"trump": trump[0]})
        planned_trumps[hand.difference(discards)] = trump
        return discards
    turn = Turn(observation)
    while not turn.is_done:
        if len(actions := worth_trying(turn)) == 1:
            turn.take(*actions)
        else:
            yield turn
    return turn.picked


def worth_trying(turn: Turn) -> list[int]:
    """Cards with no live card between them are as good as each other, so only the lowest is kept."""
    legal = turn.actions()
    return [each for each in legal if each >= 4 * SLOTS or (each + 1) % SLOTS == 0 or each + 1 not in legal]


def logits(features: bytearray) -> list[float]:
    """One for each action. Keep it in step with `Network.forward` in train.py."""
    numbers = [float(feature) for feature in features]
    blocks = [numbers[start : start + SUIT_SIZE] for start in range(0, 4 * SUIT_SIZE, SUIT_SIZE)]
    common = layer("common", numbers[4 * SUIT_SIZE :])
    suits = [relu(plus(layer("suit", block), common)) for block in blocks]
    trumps = [suit for suit, block in zip(suits, blocks, strict=True) if block[IN_SUIT["trump"]]]
    context = layer("context", mean(suits) + (trumps[0] if trumps else [0.0] * len(common)))
    suits = [relu(plus(suit, layer("outer", relu(plus(layer("inner", suit), context))))) for suit in suits]
    by_suit = [layer("per_suit", suit) for suit in suits]
    cards = [logit for each in by_suit for logit in each[:SLOTS]]
    return cards + [each[SLOTS] for each in by_suit] + layer("overall", mean(suits))


@cache
def weights() -> dict[str, list]:
    return json.loads(Path(__file__).with_name("weights.json").read_text())


def layer(name: str, inputs: Sequence[float]) -> list[float]:
    return plus([dot(row, inputs) for row in weights()[f"{name}.weight"]], weights()[f"{name}.bias"])


def plus(left: Sequence[float], right: Sequence[float]) -> list[float]:
    return list(map(add, left, right))


def relu(values: Sequence[float]) -> list[float]:
    return [value if value > 0 else 0.0 for value in values]


def mean(rows: Sequence[Sequence[float]]) -> list[float]:
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]
