"""Whole matches in this process, with no clock: between functions and house bots, or a move at a time."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from bots.house import HOUSE_BOTS, HouseBot
from bots.house.choosing import house_rng
from games.rules.cards import Card
from games.rules.dealing import new_seed
from games.rules.errors import ChoiceError, OutOfTurnError, quote
from games.rules.game import Game
from games.rules.observation import Observation, observe
from games.rules.record import Record, record_of
from sgtmajor.kit.state import AnyRules, rules_from

Player = Callable[[Observation], Any] | str
"""A function like a bot's `choose`, or a house bot's handle."""


class Match:
    """A match under the referee, for a loop of your own.

    Any text or number is a seed. A record's own seed deals that record's cards.
    """

    def __init__(self, rules: AnyRules = None, seed: str | int | None = None) -> None:
        self.seed = new_seed() if seed is None else _match_seed(str(seed))
        self.rules = rules_from(rules)
        self._game = Game.from_seed(self.rules, self.seed)

    @property
    def to_move(self) -> int | None:
        """Return the seat to move, or None once the match is over."""
        return self._game.decision.seat if self._game.decision else None

    @property
    def is_over(self) -> bool:
        return self._game.is_over

    @property
    def hands(self) -> list[list[Card]]:
        """Return every seat's cards. This is for a critic in training; no player may see it."""
        return self._game.round.hands

    @property
    def totals(self) -> list[int]:
        return self._game.scorecard.totals

    def observation(self, seat: int | None = None) -> Observation:
        """Return what a seat knows, by default the one to move. It shares lists, so do not change it."""
        return observe(self._game, self.to_move if seat is None else seat)

    def move(self, choice: Sequence[str]) -> None:
        """Choose for the seat to move, or raise a ValueError that says why not and change nothing."""
        if self.to_move is None:
            raise OutOfTurnError("The match is over.")
        self._game.apply(self.to_move, choice)

    def house_choice(self, handle: str) -> list[str]:
        """Return what a house bot would choose for the seat to move."""
        if self.is_over:
            raise OutOfTurnError("The match is over.")
        return _house_bot(handle).choose(self.observation(), house_rng(self.seed, self._game.version))

    def record(self, players: Sequence[str] = ("seat-0", "seat-1", "seat-2")) -> Record:
        if not self.is_over:
            raise ValueError("A match has no record until it is over.")
        record: Record = _copy(record_of(self._game, players, self.seed))
        return record


def play(players: Sequence[Player], rules: AnyRules = None, seed: str | int | None = None) -> Record:
    """Play one match among three players, and return its record, whose `totals` and `winners` are by seat.

    A player's exception or illegal choice is raised to the caller, with a note of the round and the seed.
    """
    if isinstance(players, str) or len(players) != 3:
        raise ValueError("Give three players: functions, or house bots' handles.")
    names, match = [_name(player) for player in players], Match(rules, seed)
    while (seat := match.to_move) is not None:
        player, observation = players[seat], match.observation()
        try:
            if isinstance(player, str):
                match.move(match.house_choice(player))
            else:
                # Pass a copy, so that a bot which sorts or empties a list cannot harm the match.
                answer = player(_copy(observation))
                match.move(answer.get("choice") if isinstance(answer, dict) else answer)  # type: ignore[arg-type]
        except Exception as error:
            did = "chose" if isinstance(error, ChoiceError) else "was asked"
            error.add_note(f"{names[seat]} {did} in round {observation['round']} of seed {match.seed}.")
            raise
    return match.record(names)


def _name(player: Player) -> str:
    if callable(player):
        return getattr(player, "__name__", type(player).__name__)
    return _house_bot(player).handle


def _house_bot(handle: str) -> HouseBot:
    if handle not in HOUSE_BOTS:
        raise ValueError(f"{quote(handle)} is not a house bot. They are {', '.join(HOUSE_BOTS)}.")
    if reason := HOUSE_BOTS[handle].unavailable():
        raise ValueError(reason)
    return HOUSE_BOTS[handle]


def _match_seed(text: str) -> str:
    is_a_seed = re.fullmatch("[0-9a-f]{64}", text)
    return text if is_a_seed else hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _copy(document: Any) -> Any:
    return json.loads(json.dumps(document))
