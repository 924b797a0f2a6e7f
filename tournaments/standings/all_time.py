"""A club's members over all of its nights, and its past champions."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from games.accounts.models import Player
from tournaments.models import Club, Member, Season, Tally, Tournament
from tournaments.ranking.order import PLACES
from tournaments.ranking.sums import ALL_VERSIONS, Sums
from tournaments.standings.events import season_standings


@dataclass
class Career:
    member: Member
    sums: Sums
    rank: int | None = None

    @property
    def average(self) -> float:
        """Placing points a sitting, which compare whatever the rules were."""
        return round(self.sums.placing_points / self.sums.sittings, PLACES)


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
    rows = [Career(member, sums[member.player_id]) for member in members if sums[member.player_id].sittings]
    rows.sort(key=lambda row: (row.sums.tournaments < minimum_attendance, -row.average, -row.sums.sittings))
    ranks: dict[float, int] = {}
    for number, row in enumerate(rows, start=1):
        if row.sums.tournaments >= minimum_attendance:
            row.rank = ranks.setdefault(row.average, number)
    return rows


def titles(club: Club, visible: QuerySet[Season]) -> list[Title]:
    """Latest first. A season is decided once its director says so, or once it ends on a final."""
    found = []
    for season in visible.filter(club=club):
        if season.finished or not season.tournaments.filter(ended_at=None).exists():
            standings = season_standings(season)
            champions = [row.player for row in standings if row.place == 1]
            if champions and (season.finished or standings.finalists):
                found.append(Title(season, champions))
    return found
