"""Who directs a club, and who may see it."""

from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from games.accounts.models import Ban, Player
from games.web.refusals import ForbiddenError
from tournaments.clubs.models.club import Club


def directs_club(player: Player | None, club: Club) -> bool:
    if player is None or player.reads_only:
        return False
    return player.is_admin or club.directors.filter(pk=player.pk).exists()


def check_directs_club(club: Club, *, by: Player, attr: str | None = None) -> None:
    if not directs_club(by, club):
        raise not_a_director(club.name, attr)


def not_a_director(name: str, attr: str | None = None) -> ForbiddenError:
    return ForbiddenError(f"Only a director of {name} may do this.", code="not_director", attr=attr)


def clubs_of(player: Player | None) -> QuerySet[Club]:
    """Return the clubs that a player belongs to or directs."""
    if player is None:
        return Club.objects.none()
    return Club.objects.filter(
        Q(pk__in=player.memberships.values("club")) | Q(pk__in=player.directed_clubs.values("pk"))
    )


def visible_clubs(viewer: Player | None) -> QuerySet[Club]:
    """Return the viewer's own clubs, the public ones, and the one that is the site's home page."""
    clubs = Club.objects.exclude(pk__in=banned_clubs())
    if viewer and viewer.is_admin:
        return clubs
    return clubs.filter(Q(is_public=True) | Q(is_home=True) | Q(pk__in=clubs_of(viewer)))


def founders() -> QuerySet[Any]:
    """Return each club's first director.

    Later directors are left out, since they may have been added without being asked.
    """
    directing = Club.directors.through.objects
    earlier = directing.filter(club=OuterRef("club"), pk__lt=OuterRef("pk"))
    return directing.filter(~Exists(earlier))


def banned_clubs() -> QuerySet[Any]:
    """Return the ids of the clubs that a banned account founded, unless the operator has approved them."""
    return founders().filter(player__in=Ban.objects.values("player"), club__approved=False).values("club")


class ClubRoles:
    """This class tells which clubs a viewer belongs to or directs.

    One query answers any number of questions.
    """

    def __init__(self, viewer: Player | None) -> None:
        self.viewer = viewer

    def is_inside_club(self, club_id: int) -> bool:
        return self.viewer is not None and (self.viewer.is_admin or club_id in self._directs_by_club)

    def directs_club(self, club_id: int) -> bool:
        if self.viewer is None or self.viewer.reads_only:
            return False
        return self.viewer.is_admin or self._directs_by_club.get(club_id, False)

    def role_in(self, club_field: str) -> Subquery:
        """Return an expression for the viewer's role in a row's club.

        It is true for a director, false for a member, and otherwise null.
        """
        return Subquery(self._own_clubs().filter(pk=OuterRef(club_field)).values("directs"))

    def know_only(self, club_id: int | None, role: bool | None) -> None:
        """Remember the role that `role_in` gave for one club, and assume no role in any other.

        This saves a query when no other club will be asked about.
        """
        self._directs_by_club = {} if club_id is None or role is None else {club_id: role}

    @cached_property
    def _directs_by_club(self) -> dict[int, bool]:
        return dict(self._own_clubs().values_list("pk", "directs"))

    def _own_clubs(self) -> QuerySet[Any]:
        directing = Club.directors.through.objects.filter(club=OuterRef("pk"), player=self.viewer)
        return clubs_of(self.viewer).annotate(directs=Exists(directing))
