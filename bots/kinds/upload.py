"""A bot whose code the server holds, and runs in the sandbox."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from bots.kinds import seated
from bots.kinds.answers import OK
from bots.kinds.base import (
    Answer,
    Context,
    Finding,
    Kind,
    MatchInPlay,
    finding,
    is_optional,
    positions_to_check,
)
from bots.sandbox.bundles import Bundle
from games.rules.cards import SEATS
from games.rules.game import Position
from games.rules.observation import Observation

if TYPE_CHECKING:
    from bots.workshop.models.bot import Version

_GONE = Answer(verdict="unreachable", detail="Its code was erased, or this site has turned uploads off.")


class Upload(Kind):
    """An uploaded bot. Its `seconds` are converted to a count of instructions, and are never a deadline."""

    name = "upload"
    remote = False
    metered = True

    def __init__(self, bundle: Bundle | Callable[[], Bundle | None] | None) -> None:
        """Take the bundle, or a function that loads it when first needed.

        With no bundle, every turn is a fault.
        """
        self._bundle = bundle

    @classmethod
    def of(cls, version: "Version") -> Self:
        return cls(version.playable_bundle)

    @property
    def bundle(self) -> Bundle | None:
        if callable(self._bundle):
            self._bundle = self._bundle()
        return self._bundle

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        match, think = context.match, context.host.think_in_sandbox
        if match is None:
            return await think(seated.answer_afresh, self.bundle, observation) if self.bundle else _GONE
        await context.before_waiting()
        previous_from = _previous_from(match, observation["seat"])
        turn = seated.Turn(match.id, observation, round(seconds * 1000), previous_from)
        if answer := await think(seated.answer_if_seated, turn):
            return answer
        if self.bundle is None:
            return _GONE
        game = match.game
        moves = context.host.earlier_moves() + [
            move.document() for each in game.rounds for move in each.moves
        ]
        history = Position(game.rules, match.seed, game.scorecard.first_dealer, moves=moves)
        return await think(seated.seat_and_answer, turn, self.bundle, history)

    async def check(self, seconds: float, wake_seconds: float, context: Context) -> list[Finding]:
        findings = []
        for position in positions_to_check():
            answer = await self.ask(position, seconds, context)
            never_ran = answer.verdict != OK and not answer.elapsed_ms
            findings.append(finding("load" if never_ran else position["decision"]["type"], answer))
            is_costly = answer.verdict in ("timeout", "out_of_memory", "too_large")
            if never_ran or (is_costly and not is_optional(findings[-1])):
                break
        return findings


def _previous_from(match: MatchInPlay, seat: int) -> int:
    """Return the earliest match version at which the seat can have had its previous turn."""
    moves = match.game.round.moves
    own = [index for index, move in enumerate(moves) if move.seat == seat]
    # A seat that has not moved in this round last moved in the final trick of the previous round.
    return match.game.version - len(moves) + (own[-1] if own else -len(SEATS))
