"""The phases in which players name trumps or a contract, bid, and call Meez."""

from games.rules.cards import SUITS, leftwards
from games.rules.decisions import Decision, Phase
from games.rules.scorecard import Scorecard
from games.rules.state import RoundState


def name_trump(state: RoundState, scorecard: Scorecard) -> Phase:
    seat = scorecard.trump_namer()
    [state.trump] = yield Decision(seat, "trump", state.contracts_left[seat] or list(SUITS))
    state.contracts_left[seat] = [
        contract for contract in state.contracts_left[seat] if contract != state.trump
    ]
    state.targets = scorecard.targets(state.trump)


def take_bids(state: RoundState, hand_size: int) -> Phase:
    for seat in leftwards(state.dealer + 1):
        [bid] = yield Decision(seat, "bid", [str(tricks) for tricks in range(hand_size + 1)])
        state.bids[seat] = state.targets[seat] = int(bid)


def take_meez_calls(state: RoundState) -> Phase:
    for seat in leftwards(state.dealer + 1):
        [call] = yield Decision(seat, "meez", ["meez", "pass"])
        state.meez[seat] = call == "meez"
        if call == "meez":
            state.targets[seat] = 0
