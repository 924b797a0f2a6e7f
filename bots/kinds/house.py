"""Our own bots. They have no versions and no clock."""

from dataclasses import dataclass

from bots.house import choosing
from bots.kinds.base import Answer, Context, Kind
from games.rules.observation import Observation


@dataclass
class House(Kind):
    name = "house"
    timed = False
    remote = False

    handle: str
    to_win: bool = False
    """Whether it plays to win the match, if it knows how, rather than for points."""

    async def ask(self, observation: Observation, seconds: float, context: Context) -> Answer:
        """Return the bot's answer. A failure is our own bug, so it is raised, as `HouseBotError`."""
        if not choosing.HOUSE_PLAYERS[self.handle].thinks:
            return Answer(choice=choosing.legal_choice(self.handle, observation, context.rng, self.to_win))
        await context.before_waiting()
        seed = context.rng.getrandbits(64)
        return Answer(
            choice=await context.host.think(choosing.choose, self.handle, observation, seed, self.to_win)
        )
