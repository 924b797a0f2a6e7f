"""Random playouts on the kit's state beside OpenSpiel's bare Oh Hell: `python -m benchmarks.playouts`.

The first line deals and plays whole rounds, with both driven a card at a time by the same loop. The others
copy one dealt position and play its 48 cards, as a search does, which spares OpenSpiel its chance nodes.
"""

from collections.abc import Callable
from random import Random
from time import process_time

import pyspiel

from benchmarks.service import report
from games.rules.ruleset import resolve
from sgtmajor import kit

PLAYOUTS, TRIES = 200, 50
RULES = resolve()
OH_HELL = pyspiel.load_game("oh_hell(players=3,num_tricks_fixed=16)")

rng = Random(1)


def deal() -> kit.State:
    cards = sorted(kit.DECK, key=lambda card: rng.random())
    return kit.State([cards[:16], cards[16:32], cards[32:48]], rng.choice(kit.SUITS), rules=RULES)


def play_kit(state: kit.State) -> None:
    while options := state.options():
        state.play(rng.choice(options))


def play_open_spiel(state: pyspiel.State) -> None:
    while options := state.legal_actions():
        state.apply_action(rng.choice(options))


def open_spiel_at_first_lead() -> pyspiel.State:
    state = OH_HELL.new_initial_state()
    play_open_spiel(state)
    dealt = OH_HELL.new_initial_state()
    for action in state.history()[:-48]:
        dealt.apply_action(action)
    return dealt


def rate(playout: Callable[[], None]) -> float:
    started = process_time()
    for _ in range(PLAYOUTS):
        playout()
    return PLAYOUTS / (process_time() - started)


def compare(name: str, ours: Callable[[], None], theirs: Callable[[], None]) -> None:
    """Return each one's best of several tries, taken in turn so that a busy moment favours neither."""
    tries = [(rate(ours), rate(theirs)) for _ in range(TRIES)]
    report(name, *map(max, zip(*tries, strict=True)), "rounds a second", 1)


if __name__ == "__main__":
    compare("Whole rounds", lambda: play_kit(deal()), lambda: play_open_spiel(OH_HELL.new_initial_state()))
    ours, theirs = deal(), open_spiel_at_first_lead()
    for name, playout in (("play_out", lambda state: state.play_out(rng)), ("a card at a time", play_kit)):
        compare(
            f"From a dealt position, {name}",
            lambda playout=playout: playout(ours.copy()),
            lambda: play_open_spiel(theirs.clone()),
        )
