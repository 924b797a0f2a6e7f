"""Reading standings, the ladder and players' figures. Nothing here writes."""

from tournaments.standings.events import Standings, season_standings, tournament_standings
from tournaments.standings.ladder import ladder

__all__ = ["Standings", "ladder", "season_standings", "tournament_standings"]
