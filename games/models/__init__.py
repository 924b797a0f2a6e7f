from games.models.heartbeat import Heartbeat
from games.models.match import Match
from games.models.pad import FriendlyPad
from games.models.round import Exchange, Round
from games.models.seat import Fault, Seat

__all__ = ["Exchange", "Fault", "FriendlyPad", "Heartbeat", "Match", "Round", "Seat"]
