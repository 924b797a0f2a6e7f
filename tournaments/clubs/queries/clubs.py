"""Clubs, as a viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from games.accounts.models import Player
from games.web.refusals import NotFoundError
from tournaments.clubs.access import ClubRoles, clubs_of, not_a_director, visible_clubs
from tournaments.clubs.models.club import Club


@dataclass(frozen=True)
class ClubInfo:
    """This is a club as one viewer sees it.

    `model` is the stored row, for services and other queries. The row holds the notice, so never show it.
    """

    model: Club
    id: int
    name: str
    directors: list[Player]
    created_at: datetime
    approved: bool
    notice: str
    time_zone: str
    minimum_attendance: int
    is_home: bool
    is_public: bool
    notice_is_public: bool
    directing: bool
    is_inside: bool
    """The viewer is a member, a director or an admin."""


def list_clubs(viewer: Player | None, *, mine: bool = False) -> QuerySet[Club]:
    found = visible_clubs(viewer).prefetch_related("directors")
    return found.filter(pk__in=clubs_of(viewer)) if mine else found


def get_club(viewer: Player | None, id: int | str) -> ClubInfo:
    found = list_clubs(viewer).filter(pk=id).first()
    if found is None:
        raise NotFoundError("No Club matches the given query.", code="not_found")
    return describe_clubs(viewer, [found])[0]


def get_directed_club(viewer: Player | None, id: int | str) -> ClubInfo:
    """Return the club if the viewer directs it, and refuse anyone else."""
    club = get_club(viewer, id)
    if not club.directing:
        raise not_a_director(club.name)
    return club


def describe_clubs(viewer: Player | None, clubs: Iterable[Club]) -> list[ClubInfo]:
    roles = ClubRoles(viewer)
    return [
        ClubInfo(
            model=club,
            id=club.pk,
            name=club.name,
            directors=list(club.directors.all()),
            created_at=club.created_at,
            approved=club.approved,
            notice=club.notice if club.notice_is_public or roles.is_inside_club(club.pk) else "",
            time_zone=club.time_zone,
            minimum_attendance=club.minimum_attendance,
            is_home=club.is_home,
            is_public=club.is_public,
            notice_is_public=club.notice_is_public,
            directing=roles.directs_club(club.pk),
            is_inside=roles.is_inside_club(club.pk),
        )
        for club in clubs
    ]
