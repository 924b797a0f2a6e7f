"""What a member sees of their own clubs: the next night, their table, their places and whom they beat."""

from dataclasses import dataclass

from games.accounts.models import Player
from tournaments.clubs.access import visible_clubs
from tournaments.clubs.models.club import Member
from tournaments.events.models.season import Season
from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import names_in
from tournaments.events.queries.tournaments import (
    TournamentInfo,
    coming,
    describe_tournaments,
    list_tournaments,
    past,
)
from tournaments.standings.queries.players import OpponentRecord, head_to_head
from tournaments.standings.queries.visible import get_standings
from tournaments.week.queries.replies import answers_to, takes_replies

LATEST_NIGHTS = 6


@dataclass(frozen=True)
class OwnSeat:
    """A player's place in the latest sitting. `table` and `table_id` are None if they sit out."""

    sitting: int
    table: int | None
    table_id: int | None
    opponents: list[str]


@dataclass(frozen=True)
class NextNight:
    night: TournamentInfo
    takes_replies: bool
    coming: bool | None
    may_check_in: bool
    checked_in: bool
    seat: OwnSeat | None


@dataclass(frozen=True)
class Placing:
    """A place in a night or a season, among `of` ranked players."""

    id: int
    name: str
    place: int | None
    of: int


@dataclass(frozen=True)
class OwnClub:
    club: int
    name: str
    number: int
    accepted: bool
    next_night: NextNight | None
    season: Placing | None
    places: list[Placing]
    beaten: list[OpponentRecord]


def memberships_of(player: Player) -> list[Member]:
    return list(
        player.memberships.filter(club__in=visible_clubs(player)).select_related("club").order_by("pk")
    )


def own_clubs(me: Player) -> list[OwnClub]:
    return [_describe(me, member) for member in memberships_of(me)]


def next_night_of(me: Player, club_id: int) -> NextNight | None:
    nights = list_tournaments(me).filter(club=club_id).exclude(kind=Tournament.Kind.ARENA)
    found = describe_tournaments(me, coming(nights)[:1])
    return own_part_in(me, found[0]) if found else None


def own_part_in(me: Player, night: TournamentInfo) -> NextNight:
    is_open = takes_replies(night.model)
    checked_in = night.model.entries.filter(player=me, checked_in=True, withdrawn_at=None).exists()
    return NextNight(
        night=night,
        takes_replies=is_open,
        coming=answers_to(night.model).get(me.pk),
        may_check_in=not checked_in and not night.ended_at and night.check_in_is_open,
        checked_in=checked_in,
        seat=None if is_open else _seat_of(me, night.model),
    )


def _seat_of(me: Player, night: Tournament) -> OwnSeat | None:
    sitting = night.sittings.exclude(published_at=None).last()
    own = Place.objects.filter(sitting=sitting, entry__player=me).select_related("table").first()
    if sitting is None or own is None:
        return None
    if own.table is None:
        return OwnSeat(sitting.number, None, None, [])
    names, others = names_in(night), own.table.places.exclude(pk=own.pk).select_related("entry__player")
    return OwnSeat(
        sitting.number, own.table.number, own.table.pk, [names.of(each.entry.player) for each in others]
    )


def _describe(me: Player, member: Member) -> OwnClub:
    nights = list_tournaments(me).filter(club=member.club_id).exclude(kind=Tournament.Kind.ARENA)
    played = nights.filter(pk__in=me.entries.filter(results__current=True).values("tournament"))
    latest = past(played).exclude(status=Tournament.Status.CANCELLED)[:LATEST_NIGHTS]
    in_season = played.exclude(season=None).exclude(status=Tournament.Status.CANCELLED)
    last_in_season = in_season.order_by("-started_at").first()
    beaten = [record for record in head_to_head(me, me, club=member.club_id) if record.won]
    return OwnClub(
        club=member.club_id,
        name=member.club.name,
        number=member.number,
        accepted=member.accepted,
        next_night=next_night_of(me, member.club_id),
        season=_placing(me, last_in_season.season) if last_in_season and last_in_season.season else None,
        places=[_placing(me, night) for night in latest],
        beaten=sorted(beaten, key=lambda record: (-record.won, record.lost, record.name)),
    )


def _placing(me: Player, event: Tournament | Season) -> Placing:
    places = {row.player.pk: row.place for row in get_standings(me, event) if row.place}
    return Placing(event.pk, event.name, places.get(me.pk), len(places))
