"""A club's members over all of its nights, and its past champions."""

from collections import defaultdict
from dataclasses import dataclass

from games.accounts.models import Player
from tournaments.clubs.models.club import Club
from tournaments.events.access import ClubAccess, visible_seasons, visible_tournaments
from tournaments.events.models.season import Season
from tournaments.events.models.sitting import Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.queries.events import season_standings
from tournaments.standings.queries.seasons import SeasonResults
from tournaments.standings.ranking.order import PLACES
from tournaments.standings.ranking.sums import ALL_VERSIONS, AVERAGE_PLACING, Sums
from tournaments.standings.ranking.unplayed import rate_over_all


@dataclass
class Career:
    player: Player
    number: int | None
    """The club number, or None if the viewer is a stranger to the club."""
    sums: Sums
    rank: int | None = None

    @property
    def average(self) -> float:
        """Return the mean placing points per sitting, which can be compared whatever the rules were.

        A sitting missed on a night that the member attended counts as average, unless their own figure is
        worse.
        """
        sums = self.sums
        own, share = sums.placing_points / sums.sittings, sums.sittings / (sums.sittings + sums.missed)
        return round(rate_over_all(own, share, AVERAGE_PLACING, sign=1), PLACES)


@dataclass(frozen=True)
class Title:
    season: Season
    champions: list[Player]


def list_careers(viewer: Player | None, club: Club, minimum_attendance: int) -> list[Career]:
    """Return the members' records over the nights that the viewer may see, best first.

    Members who came to too few nights follow, with no rank.
    """
    nights = (
        visible_tournaments(viewer)
        .filter(club=club)
        .exclude(kind=Tournament.Kind.ARENA)
        .exclude(status=Tournament.Status.CANCELLED)
    )
    sums: defaultdict[int, Sums] = defaultdict(Sums)
    for player, stored in Tally.objects.filter(tournament__in=nights, version=ALL_VERSIONS).values_list(
        "player", "sums"
    ):
        sums[player] += Sums(**stored)
    is_inside = ClubAccess(viewer).is_inside_club(club.pk)
    rows = [
        Career(member.player, member.number if is_inside else None, sums[member.player_id])
        for member in club.members.select_related("player")
        if sums[member.player_id].matches
    ]
    rows.sort(key=lambda row: (row.sums.tournaments < minimum_attendance, -row.average, -row.sums.sittings))
    ranks: dict[float, int] = {}
    for number, row in enumerate(rows, start=1):
        if row.sums.tournaments >= minimum_attendance:
            row.rank = ranks.setdefault(row.average, number)
    return rows


def list_titles(viewer: Player | None, club: Club) -> list[Title]:
    """Return the champions of each decided season, latest first.

    A season is decided once a director finishes it, or once the night of its final is closed. It is left out
    unless the viewer may see all of its tournaments.
    """
    found = []
    for season in visible_seasons(viewer).filter(club=club):
        finals = season.tournaments.filter(sittings__decides=Sitting.Decides.SEASON)
        is_over = season.finished or finals.filter(ended_at__isnull=False).exists()
        if is_over and SeasonResults(season, visible_tournaments(viewer)).is_whole:
            standings = season_standings(season)
            champions = [row.player for row in standings if row.place == 1]
            if champions and (season.finished or standings.finalists):
                found.append(Title(season, champions))
    return found
