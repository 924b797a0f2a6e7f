"""The house bots by handle. Importing this loads neither numba nor the search's weights."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from bots.house import heuristic
from bots.house.engine import can_compile
from bots.house.search import EXPERT, EXPERT_TO_WIN, SEARCH
from games.rules.game import Game
from games.rules.observation import Observation, observe
from games.rules.ruleset import resolve

Strategy = Callable[[Observation, Random], list[str]]


@dataclass(frozen=True)
class HouseBot:
    handle: str
    summary: str
    choose: Strategy
    """Answer the observation's decision. The same observation and random state give the same choice."""
    thinks: bool = False
    """Whether a move takes enough processor time to belong in another process."""
    compiled: bool = False
    choose_to_win: Strategy | None = None
    """How it plays when winning the match counts and points do not, if that differs."""

    def strategy(self, to_win: bool) -> Strategy:
        return self.choose_to_win if to_win and self.choose_to_win else self.choose

    def unavailable(self) -> str | None:
        """Return why this bot cannot play on this machine and what to do about it, or None if it can."""
        if self.compiled and not can_compile():
            how = "In the sgtmajor folder, run: pip install -e '.[fast]'"
            return f"{self.handle} needs the 'fast' extra. {how}"
        return None

    def warm_up(self) -> None:
        """Load and compile what the bot needs. Call it before a clock starts."""
        if self.thinks and not self.unavailable():
            game = Game.from_seed(resolve(), seed="00", first_dealer=0)
            self.choose(observe(game, seat=0), Random(0))


def choose_at_random(observation: Observation, rng: Random) -> list[str]:
    decision = observation["decision"]
    return rng.sample(decision["options"], rng.randint(decision["min"], decision["max"]))


HOUSE_BOTS = {
    bot.handle: bot
    for bot in (
        HouseBot("house-random", "Makes any legal choice.", choose_at_random),
        HouseBot("house-heuristic", "Plays by rules of thumb, and counts the cards.", heuristic.choose),
        HouseBot(
            "house-search",
            "Tries its best few choices on guesses at the hidden cards.",
            SEARCH.choose,
            thinks=True,
        ),
        HouseBot(
            "house-expert",
            "Reads the hidden cards from the play so far, and tries each choice thousands of times.",
            EXPERT.choose,
            thinks=True,
            compiled=True,
            choose_to_win=EXPERT_TO_WIN.choose,
        ),
    )
}
