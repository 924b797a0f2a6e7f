"""Who directs a club or an event, and who may see what of it."""

from functools import cached_property
from typing import Any

from django.db.models import Case, Exists, Expression, F, OuterRef, Q, QuerySet, When

from games.accounts.models import Ban, Player
from games.play import access
from games.play.models.match import Match
from games.rules.ruleset import Rules
from games.web.refusals import ForbiddenError
from tournaments.clubs.models.club import Club, Member
from tournaments.contests.queries.deadlines import Deadlines, submitted
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import Event, Visibility
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.season import Season
from tournaments.events.models.sitting import Place, TableMatch
from tournaments.events.models.tournament import Tournament


def directs_club(player: Player | None, club: Club) -> bool:
    if player is None or player.reads_only:
        return False
    return player.is_admin or club.directors.filter(pk=player.pk).exists()


def directs(player: Player | None, event: Event) -> bool:
    if event.club:
        return directs_club(player, event.club)
    return (
        player is not None and not player.reads_only and (player.is_admin or player.pk == event.created_by_id)
    )


def check_directs(event: Event | Club, *, by: Player, attr: str | None = None) -> None:
    if not (directs_club(by, event) if isinstance(event, Club) else directs(by, event)):
        raise ForbiddenError(f"Only a director of {event} may do this.", code="not_director", attr=attr)


def directed_by(player: Player) -> Q:
    """Selects the tournaments, seasons or schedules that are a player's own to run."""
    return Q(club__isnull=True, created_by=player) | Q(club__in=Club.objects.filter(directors=player))


def entries_of(player: Player) -> QuerySet[Entry]:
    """Those of a player and of their bots."""
    return Entry.objects.filter(player__in=Player.objects.filter(Q(pk=player.pk) | Q(owner=player)))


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


def nights_admitted_to(player: Player | None) -> QuerySet[Tournament]:
    """Return the nights to which a player was admitted, other than those of clubs that they have left."""
    if player is None:
        return Tournament.objects.none()
    admitted = Entry.objects.filter(player=player, waiting=False).values("tournament")
    left = Q(club__in=player.former_memberships.values("club"))
    left |= Q(club__in=player.removed_from_clubs.values("pk"))
    return Tournament.objects.filter(pk__in=admitted).exclude(kind=Tournament.Kind.ARENA).exclude(left)


class ClubAccess:
    """Tells whether a viewer is inside a club or an event, or is a stranger to it.

    A stranger sees only seating and results: no member numbers, nobody who has yet to be seated,
    no reasons that people typed, and no notice unless it is marked public.
    """

    def __init__(self, viewer: Player | None) -> None:
        self.viewer = viewer

    def is_inside_club(self, club_id: int) -> bool:
        return self.viewer is not None and (self.viewer.is_admin or club_id in self._clubs)

    def is_inside(self, event: Event) -> bool:
        """A visitor whom a director admitted is inside that night. An event with no club has no strangers."""
        if event.club_id is None or self.is_inside_club(event.club_id):
            return True
        return isinstance(event, Tournament) and event.pk in self._nights

    def sees_notice(self, of: Club | Tournament) -> bool:
        if of.notice_is_public:
            return True
        return self.is_inside_club(of.pk) if isinstance(of, Club) else self.is_inside(of)

    @cached_property
    def _clubs(self) -> set[int]:
        return set(clubs_of(self.viewer).values_list("pk", flat=True))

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
    """Return the ledger's lines that the viewer may read: all for a director, and otherwise their own.

    The line that makes amends for a revoke carries the offender's reason, so it counts as the offender's.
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
    """Those whose results the viewer may know."""
    visible = visible_tournaments(viewer)
    if viewer and viewer.is_admin:
        return visible
    return visible.filter(Q(results_hidden=False) | (directed_by(viewer) if viewer else Q()))


def check_sees_results(tournament: Tournament, viewer: Player | None) -> None:
    if tournament.results_hidden and not directs(viewer, tournament):
        detail = f"The results of {tournament} are hidden until its directors publish them."
        raise ForbiddenError(detail, code="results_hidden")


def check_may_still_withdraw(contest: Tournament | Schedule, bot: Player, *, by: Player | None) -> None:
    if Deadlines(contest).have_closed(bot.owner_id) and not directs(by, contest):
        detail = f"The entries of {contest} have closed, so {bot} stays in unless a director withdraws it."
        raise ForbiddenError(detail, code="entries_closed")


def visible_seasons(viewer: Player | None) -> QuerySet[Season]:
    return Season.objects.filter(_open_to(viewer, Q()))


def visible_schedules(viewer: Player | None) -> QuerySet[Schedule]:
    return Schedule.objects.filter(_open_to(viewer, Q()))


def founders() -> QuerySet[Any]:
    """Each club's first director. The others prove nothing, since anyone can be made one unasked."""
    directing = Club.directors.through.objects
    earlier = directing.filter(club=OuterRef("club"), pk__lt=OuterRef("pk"))
    return directing.filter(~Exists(earlier))


def banned_clubs() -> QuerySet[Any]:
    """The ids of those that a banned account founded, unless the operator approves of them."""
    return founders().filter(player__in=Ban.objects.values("player"), club__approved=False).values("club")


def _open_to(viewer: Player | None, also: Q) -> Q:
    public = Q(visibility=Visibility.PUBLIC)
    not_banned = ~Q(club__in=banned_clubs()) & ~Q(club=None, created_by__in=Ban.objects.values("player"))
    if viewer is None:
        return public & not_banned
    if viewer.is_admin:
        return Q()
    member = Q(club__in=Member.objects.filter(player=viewer).values("club"))
    return (public | member | directed_by(viewer) | also) & not_banned


class MatchAccess(access.MatchAccess):
    """Whoever may see a tournament may see its matches, and its directors see who plays in them."""

    def admitted_to(self, viewer: Player) -> Q:
        at_tables = TableMatch.objects.filter(tournament__in=visible_tournaments(viewer))
        return super().admitted_to(viewer) | Q(pk__in=at_tables.values("match"))

    def hidden_but_directed(self) -> QuerySet[Any]:
        return TableMatch.objects.filter(tournament__in=self._directed(results_hidden=True)).values("match")

    def open_to_inspection(self) -> QuerySet[Any]:
        readable = self._directed(directors_read_submissions=True)
        return TableMatch.objects.filter(tournament__in=readable, match__ended_at__isnull=False).values(
            "match"
        )

    def inspecting_event(self, path: str = "") -> Expression:
        """Not a schedule's arenas, which come without end."""
        event = f"{path}table_match__tournament"
        reads = Q(**{f"{event}__directors_read_submissions": True, f"{event}__slot__isnull": True})
        return Case(When(reads, then=F(event)))

    def may_read_code(self, bot: Player, version: int) -> bool:
        if super().may_read_code(bot, version):
            return True
        readable = self._directed(directors_read_submissions=True, entries__player=bot)
        return any(
            each.bot_id == bot.pk and each.number == version for t in readable for each in submitted(t)
        )

    def check_may_quit(self, player: Player) -> None:
        for contest in self._contests_of(player):
            check_may_still_withdraw(contest, player, by=self.viewer)

    def events_entered(self, bot: Player) -> list[tuple[str, Rules]]:
        return [(contest.name, contest.rules) for contest in self._contests_of(bot)]

    def _contests_of(self, player: Player) -> list[Tournament | Schedule]:
        entered = Entry.objects.filter(player=player, withdrawn_at=None, tournament__ended_at=None)
        scheduled = Schedule.objects.filter(entrants=player, next_slot__isnull=False)
        return [*Tournament.objects.filter(entries__in=entered), *scheduled]

    def _directed(self, **conditions: Any) -> QuerySet[Tournament]:
        if self.viewer is None:
            return Tournament.objects.none()
        return Tournament.objects.filter(
            Q() if self.viewer.is_admin else directed_by(self.viewer), **conditions
        )

    def directs(self, match: Match) -> bool:
        return super().directs(match) or match.pk in self._directed_matches

    @cached_property
    def _directed_matches(self) -> set[object]:
        """Only unfinished matches hide their players, and a tournament has few of those at a time."""
        if self.viewer is None:
            return set()
        directed = Tournament.objects.filter(directed_by(self.viewer))
        unfinished = TableMatch.objects.filter(tournament__in=directed, collected=False)
        return set(unfinished.values_list("match", flat=True))
