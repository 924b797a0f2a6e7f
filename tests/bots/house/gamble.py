"""A prepared round, in which the play that scores best loses the match, and a risky one wins it.

Seat 0 deals, names spades, and takes ten of the first thirteen tricks. It then leads from the jack of hearts,
which is high, and two low clubs. The trumps are gone, and seat 1 has shown that it has no hearts.

Cashing the heart makes eleven tricks, unless the last other club is thrown away. A club makes twelve if
seat 2 has that club, since it must then return a heart. More often seat 1 has it, and runs its diamonds.
"""

from random import Random

from benchmarks.matches import seed_for
from bots.house import heuristic
from games.rules import dealing
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.ruleset import resolve

SAFE, RISKY = ["JH"], ["2C"]
TWELVE_TRICKS = {"preset": "classic"}
BEHIND_IN_THE_LAST_ROUND = {"rounds": 2, "exchange": "none"}
SURE_TO_WIN = {"rounds": 1}
SEED = seed_for("test", 0)
"""In its first round, the heuristic leaves seat 0 six points behind both others."""

_HANDS = (
    "AH KH QH JH 3H 2H JD TD 9D 7D AC KC QC 5C 3C 2C",
    "6S 5S 4S 3S 2S 5H 4H AD KD QD 8D 3D 2D JC TC 7C",
    "TS 9S 8S 7S TH 9H 8H 7H 6H 6D 5D 4D 9C 8C 6C 4C",
)
_DEAL = dealing.Deal([hand.split() for hand in _HANDS], kitty=["AS", "KS", "QS", "JS"])
_CALLS = {"trump": ["S"], "discard": ["3H", "2H", "JD", "5C"]}
_PLAYS = """
    8D 4D 7D  KD 5D TD  2D 6D 9D  AH 4H 6H  KH 5H 7H  QH 2S 8H  3S 7S JS
    AS 4S 8S  KS 5S 9S  QS 6S TS  AC TC 9C  KC JC 4C  QC 7C 8C
"""


def stack_the_pack(monkeypatch, options):
    """Make the prepared cards those of the first round, or the last of two. Return the first dealer."""
    prepared, shuffled = options.get("rounds", 1), dealing.deal

    def deal(seed, number, pack):
        return _DEAL if number == prepared else shuffled(seed, number, pack)

    monkeypatch.setattr(dealing, "deal", deal)
    return (1 - prepared) % 3


def play_up_to_the_gamble(game):
    while game.round.deal is not _DEAL:
        game.apply(game.decision.seat, heuristic.choose(observe(game, game.decision.seat), Random(0)))
    for _ in _CALLS:
        game.apply(0, _CALLS[game.decision.type])
    for card in _PLAYS.split():
        game.apply(game.decision.seat, [card])


def gamble(monkeypatch, options):
    """Return a game in which seat 0 must now choose."""
    first_dealer = stack_the_pack(monkeypatch, options)
    game = Game.from_seed(resolve(options), SEED, first_dealer)
    play_up_to_the_gamble(game)
    return game
