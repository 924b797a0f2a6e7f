"""Who directs a tournament, a season or a schedule, and who may see what of it."""

from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.accounts.models import Ban, Player
from games.web.refusals import ForbiddenError
from tournaments.clubs.access import ClubRoles, banned_clubs, clubs_of, directs_club, not_a_director
from tournaments.clubs.models.club import Club, Member
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import Event, Visibility
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament


def directs(player: Player | None, event: Event) -> bool:
    if event.club:
        return directs_club(player, event.club)
    return (
        player is not None and not player.reads_only and (player.is_admin or player.pk == event.created_by_id)
    )


def check_directs(event: Event | Club, *, by: Player, attr: str | None = None) -> None:
    if not (directs_club(by, event) if isinstance(event, Club) else directs(by, event)):
        raise not_a_director(event.name, attr)


def directed_by(player: Player) -> Q:
    """Select the tournaments, seasons or schedules that a player directs."""
    return Q(club__isnull=True, created_by=player) | Q(club__in=Club.objects.filter(directors=player))


def entries_of(player: Player) -> QuerySet[Entry]:
    """Return the entries of a player and of their bots."""
    return Entry.objects.filter(player__in=Player.objects.filter(Q(pk=player.pk) | Q(owner=player)))


def nights_admitted_to(player: Player | None) -> QuerySet[Tournament]:
    """Return the nights to which a player was admitted, except in clubs that they have left."""
    if player is None:
        return Tournament.objects.none()
    admitted = Entry.objects.filter(player=player, waiting=False).values("tournament")
    left = Q(club__in=player.former_memberships.values("club"))
    left |= Q(club__in=player.removed_from_clubs.values("pk"))
    return Tournament.objects.filter(pk__in=admitted).exclude(kind=Tournament.Kind.ARENA).exclude(left)


class ClubAccess(ClubRoles):
    """Tells whether a viewer is inside a club or an event, or is a stranger to it.

    A stranger sees only seating and results: no member numbers, nobody who has yet to be seated,
    no reasons that people typed, and no notice unless it is marked public.
    """

    def directs(self, event: Event) -> bool:
        return self.directs_club(event.club_id) if event.club_id else directs(self.viewer, event)

    def is_inside(self, event: Event) -> bool:
        """Return true for the club's people, for visitors admitted to this night, and if there is no club."""
        if event.club_id is None or self.is_inside_club(event.club_id):
            return True
        return isinstance(event, Tournament) and event.pk in self._nights

    def sees_notice(self, of: Club | Tournament) -> bool:
        if of.notice_is_public:
            return True
        return self.is_inside_club(of.pk) if isinstance(of, Club) else self.is_inside(of)

    @cached_property
    def _nights(self) -> set[int]:
        return set(nights_admitted_to(self.viewer).values_list("pk", flat=True))


def visible_entries(viewer: Player | None) -> QuerySet[Entry]:
    """Return the entries that the viewer may know of, in whichever tournaments they may see.

    A stranger learns that someone came to a club's night only once that person is seated.
    """
    if viewer and viewer.is_admin:
        return Entry.objects.all()
    seated = Exists(Place.objects.filter(entry=OuterRef("pk"), sitting__published_at__isnull=False))
    scored = Exists(Result.objects.filter(entry=OuterRef("pk")))
    known = Q(tournament__club=None) | Q(tournament__kind=Tournament.Kind.ARENA) | seated | scored
    if viewer:
        known |= Q(tournament__club__in=clubs_of(viewer)) | Q(tournament__in=nights_admitted_to(viewer))
        known |= Q(player=viewer) | Q(player__owner=viewer)
    return Entry.objects.filter(known)


def visible_penalties(viewer: Player | None, tournament: Tournament) -> QuerySet[Penalty]:
    """Return the penalties that the viewer may read: all for a director, and otherwise their own.

    The points awarded to a revoke's victim carry the offender's reason, so only the offender sees them.
    """
    ledger = Penalty.objects.filter(entry__tournament=tournament)
    if directs(viewer, tournament):
        return ledger
    own = entries_of(viewer) if viewer else Entry.objects.none()
    return ledger.filter(Q(entry__in=own, offence=None) | Q(offence__entry__in=own))


def visible_tournaments(viewer: Player | None) -> QuerySet[Tournament]:
    entered = Q(pk__in=entries_of(viewer).values("tournament")) if viewer else Q()
    return Tournament.objects.filter(_open_to(viewer, entered))


def tournaments_with_results(viewer: Player | None) -> QuerySet[Tournament]:
    """Return the tournaments whose results the viewer may see."""
    visible = visible_tournaments(viewer)
    if viewer and viewer.is_admin:
        return visible
    return visible.filter(Q(results_hidden=False) | (directed_by(viewer) if viewer else Q()))


def check_sees_results(tournament: Tournament, viewer: Player | None) -> None:
    if tournament.results_hidden and not directs(viewer, tournament):
        detail = f"The results of {tournament} are hidden until its directors publish them."
        raise ForbiddenError(detail, code="results_hidden")


def visible_seasons(viewer: Player | None) -> QuerySet[Season]:
    return Season.objects.filter(_open_to(viewer, Q()))


def visible_schedules(viewer: Player | None) -> QuerySet[Schedule]:
    return Schedule.objects.filter(_open_to(viewer, Q()))


def _open_to(viewer: Player | None, also: Q) -> Q:
    public = Q(visibility=Visibility.PUBLIC)
    not_banned = ~Q(club__in=banned_clubs()) & ~Q(club=None, created_by__in=Ban.objects.values("player"))
    if viewer is None:
        return public & not_banned
    if viewer.is_admin:
        return Q()
    member = Q(club__in=Member.objects.filter(player=viewer).values("club"))
    return (public | member | directed_by(viewer) | also) & not_banned
