"""The match routes, extended for tournaments."""

from bots.api import matches
from games.api.matches import MatchFilter
from tournaments.api.events import IdFilter


class TournamentMatchFilter(MatchFilter):
    tournament = IdFilter("table_match__tournament")


class MatchViewSet(matches.MatchViewSet):
    """Matches that you may see, newest first."""

    filterset_class = TournamentMatchFilter
