"""A club's members over all of its nights, and its past champions."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from games.accounts.models import Player
from tournaments.clubs.models.club import Club, Member
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.queries.events import season_standings
from tournaments.standings.queries.seasons import SeasonResults
from tournaments.standings.ranking.order import PLACES
from tournaments.standings.ranking.sums import ALL_VERSIONS, AVERAGE_PLACING, Sums
from tournaments.standings.ranking.unplayed import rate_over_all


@dataclass
class Career:
    member: Member
    sums: Sums
    rank: int | None = None

    @property
    def average(self) -> float:
        """Placing points a sitting, which compare whatever the rules were.

        The sittings missed on a night attended count as average, unless the member's own figure is worse.
        """
        sums = self.sums
        own, share = sums.placing_points / sums.sittings, sums.sittings / (sums.sittings + sums.missed)
        return round(rate_over_all(own, share, AVERAGE_PLACING, sign=1), PLACES)


@dataclass
class Title:
    season: Season
    champions: list[Player]


def careers(club: Club, visible: QuerySet[Tournament], minimum_attendance: int) -> list[Career]:
    """Best first. Those who came too seldom follow, with no rank."""
    nights = (
        visible.filter(club=club)
        .exclude(kind=Tournament.Kind.ARENA)
        .exclude(status=Tournament.Status.CANCELLED)
    )
    sums: defaultdict[int, Sums] = defaultdict(Sums)
    for player, stored in Tally.objects.filter(tournament__in=nights, version=ALL_VERSIONS).values_list(
        "player", "sums"
    ):
        sums[player] += Sums(**stored)
    members = club.members.select_related("player")
    rows = [Career(member, sums[member.player_id]) for member in members if sums[member.player_id].matches]
    rows.sort(key=lambda row: (row.sums.tournaments < minimum_attendance, -row.average, -row.sums.sittings))
    ranks: dict[float, int] = {}
    for number, row in enumerate(rows, start=1):
        if row.sums.tournaments >= minimum_attendance:
            row.rank = ranks.setdefault(row.average, number)
    return rows


def titles(club: Club, visible: QuerySet[Season], nights: QuerySet[Tournament] | None = None) -> list[Title]:
    """Latest first. A season is decided once its director says so, or once it ends on a final.

    A title rests on all of a season's tournaments, so it is left out unless all are among `nights`.
    """
    found = []
    for season in visible.filter(club=club):
        is_over = season.finished or not season.tournaments.filter(ended_at=None).exists()
        if is_over and SeasonResults(season, nights).is_whole:
            standings = season_standings(season)
            champions = [row.player for row in standings if row.place == 1]
            if champions and (season.finished or standings.finalists):
                found.append(Title(season, champions))
    return found
