import hashlib
from random import Random

import pytest

from benchmarks.matches import edge, play_match, seed_for
from bots.house import heuristic
from bots.house.registry import choose_at_random
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve
from tests.bots.house.playing import position
from tests.support.referee import varied_rules

STRONG = "AS KS QS 9S 8S 5S 2S AH KH 4H 3H AD 7D 6D 4C 3C"
WEAK = "4S 3S 8H 6H 5H 2H 9D 7D 4D 3D 2D 8C 6C 5C 3C 2C"
PENALTY = {"preset": "penalty"}
FROZEN_PRESETS = {
    "standard": "605f6b6efc28edc5",
    "penalty": "6f711d06a97fab33",
    "classic": "ec315929c2179719",
    "nine-five-two": "916efbbc80a0724a",
    "polish": "290ffb925da31123",
    "three-two-five": "b1bc9dccaaf9a7a5",
    "turkish": "686fcb7c24b2360e",
}


@pytest.mark.parametrize(
    ("observation", "expected"),
    [
        pytest.param(position("AH QH 3H", trick="9H JH"), "QH", id="wins cheaply"),
        pytest.param(position("KH QH 3H", trick="9H AH"), "3H", id="plays low under a winner"),
        pytest.param(position("AS 7S 2S 3D", trick="9H 5S"), "7S", id="overruffs cheaply"),
        pytest.param(position("AD KC 4C 9D", trick="9H AH"), "9D", id="keeps aces and guards"),
        pytest.param(position(STRONG), "AS", id="draws trumps"),
        pytest.param(position("KH 3H 7D 5D 2D", discards=["AH"]), "KH", id="counts its own discards"),
        pytest.param(position("AH TH 3H", trick="9H JH", trump="misere"), "TH", id="ducks high in misere"),
        pytest.param(
            position("AH 3H", trick="9H JH", rules=PENALTY, tricks_won=[8, 3, 3]), "3H", id="stops on target"
        ),
        pytest.param(
            position("AH 3H", trick="9H JH", rules=PENALTY, tricks_won=[6, 4, 4]), "AH", id="wins when short"
        ),
        pytest.param(position(STRONG, "trump", trump=None), "S", id="names its long suit"),
        pytest.param(position(STRONG, "discard", trump=None, count=4), "3C 4C 6D 7D", id="makes a void"),
        pytest.param(position(STRONG, "bid"), "9", id="bids a strong hand"),
        pytest.param(position(WEAK, "bid"), "0", id="bids a weak hand"),
        pytest.param(position(WEAK, "meez"), "meez", id="calls meez with no tricks"),
        pytest.param(position(STRONG, "meez"), "pass", id="passes with many"),
        pytest.param(position(STRONG, "give", rules={"preset": "classic"}), "3C", id="trades for an ace"),
    ],
)
def test_rules_of_thumb(observation, expected):
    assert heuristic.choose(observation, Random(0)) == expected.split()


@pytest.mark.parametrize("preset", PRESETS)
def test_beats_random_players_under_every_preset(preset):
    matches = 20 if preset == "penalty" else 6
    result = edge(
        heuristic.choose, choose_at_random, resolve({"preset": preset, "rounds": 6}), matches, "test"
    )
    assert result.interval[0] > 0


def test_a_lone_random_player_loses_under_penalty_scoring_too():
    assert edge(choose_at_random, heuristic.choose, resolve(PENALTY), 12, "test").interval[1] < 0


def test_play_is_legal_under_any_rules():
    for number, rules in enumerate(varied_rules(60)):
        assert play_match(rules, seed_for("test", number), [heuristic.choose] * 3).is_over


@pytest.mark.parametrize(
    ("options", "frozen"),
    [
        *(({"preset": preset}, FROZEN_PRESETS.get(preset)) for preset in PRESETS),
        ({"targets": "bid", "kitty": "trailing", "exchange": "highest"}, "3eff4b97b9ea97cb"),
        ({"targets": "bid", "scoring": "made-bid", "kitty": "ranked"}, "e493cdda124e3da0"),
        ({"preset": "penalty", "meez": True, "exchange": "highest"}, "c27beac9a3c055f9"),
        ({"preset": "penalty", "meez": True, "targets": "bid", "exchange": "free"}, "fc088292000179d8"),
    ],
)
def test_play_is_frozen_because_ratings_rest_on_it(options, frozen):
    rules, moves = resolve({**options, "rounds": 18}), hashlib.sha256()
    for number in range(3):
        for state in play_match(rules, seed_for("test", number), [heuristic.choose] * 3).rounds:
            moves.update(" ".join(item for move in state.moves for item in move.choice).encode())
    assert moves.hexdigest()[:16] == frozen
