"""Tournaments, as a viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts.models import Player
from games.web.refusals import NotFoundError
from tournaments.events.access import ClubAccess, directed_by, entries_of, visible_tournaments
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.events import TermsInfo, describe_event, featured_for, with_parents
from tournaments.events.queries.people import Names, names_in

SOONEST_FIRST = (Coalesce("started_at", "starts_at").asc(nulls_last=True), "pk")
LATEST_FIRST = (F("ended_at").desc(nulls_last=True), "-pk")
_LONGEST_LULL = timedelta(hours=12)


@dataclass(frozen=True)
class TournamentInfo(TermsInfo):
    model: Tournament
    kind: str
    status: str
    schedule: int | None
    starts_at: datetime | None
    started_at: datetime | None
    ended_at: datetime | None
    end_reason: str
    players_report: bool
    entrants: int
    matches_planned: int
    matches_ended: int
    published_at: datetime | None
    notice: str
    notice_is_public: bool
    venue: str
    left_open: bool
    is_inside: bool
    """The viewer is no stranger to the tournament, and so sees member numbers and typed reasons."""

    @property
    def is_arena(self) -> bool:
        return self.model.is_arena

    @property
    def check_in_is_open(self) -> bool:
        return self.model.check_in_is_open

    @property
    def hides_tools(self) -> bool:
        """Return whether the page leaves out the projector and the downloads.

        A night's page does so for its players.
        """
        return not (self.directing or self.is_arena)

    @property
    def sees_results(self) -> bool:
        return self.directing or not self.results_hidden

    @cached_property
    def names(self) -> Names:
        """Return the numbers and names by which the viewer knows this tournament's players.

        They are read from the database only once.
        """
        return names_in(self.model) if self.is_inside else Names()


def list_tournaments(
    viewer: Player | None, *, mine: bool = False, featured: bool = False
) -> QuerySet[Tournament]:
    """Return the tournaments that the viewer may see, newest first, each with its number of `entrants`."""
    # Count with a subquery, which runs only for the rows on one page. A join would count for every tournament
    # first.
    entered = Entry.objects.filter(tournament=OuterRef("pk"), withdrawn_at=None, waiting=False)
    count = entered.values("tournament").annotate(size=Count("pk")).values("size")
    found = visible_tournaments(viewer).select_related("created_by")
    taken_part_in = entered_by(viewer) if viewer else Q()
    if mine:
        found = found.filter(directed_by(viewer) | taken_part_in) if viewer else found.none()
    if featured:
        found = found.filter(featured_for(viewer, taken_part_in))
    return found.annotate(entrants=Coalesce(Subquery(count), 0))


def left_open() -> Q:
    """Select the nights that nobody closed: they are running, but have long had no seating or result."""
    since = timezone.now() - _LONGEST_LULL
    seated = Sitting.objects.filter(tournament=OuterRef("pk"), published_at__gt=since)
    scored = Result.objects.filter(sitting__tournament=OuterRef("pk"), created_at__gt=since)
    running = Q(status=Tournament.Status.RUNNING, started_at__isnull=False, started_at__lt=since)
    return running & ~Q(kind=Tournament.Kind.ARENA) & ~Exists(seated) & ~Exists(scored)


def entered_by(player: Player) -> Q:
    """Select the tournaments in which a player or their bots are entered."""
    return Q(pk__in=entries_of(player).values("tournament"))


def coming(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    """Return the tournaments that are on now or still to come, soonest first."""
    return tournaments.filter(~left_open(), status__in=Tournament.UNFINISHED).order_by(*SOONEST_FIRST)


def past(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    """Return the tournaments that have finished, were cancelled or were left open, latest first."""
    over = tournaments.filter(~Q(status__in=Tournament.UNFINISHED) | left_open())
    return over.annotate(left_open=left_open()).order_by(Coalesce("ended_at", "started_at").desc(), "-pk")


def get_tournament(viewer: Player | None, id: int | str) -> TournamentInfo:
    access, listed = ClubAccess(viewer), with_parents(viewer, list_tournaments(viewer))
    found = listed.annotate(role=access.role_in("club")).filter(pk=id).first()
    if found is None:
        raise NotFoundError("No Tournament matches the given query.")
    access.know_only(found.club_id, found.role)
    return _describe(found, access, _left_open_among([found]))


def describe_tournaments(viewer: Player | None, tournaments: Iterable[Tournament]) -> list[TournamentInfo]:
    """Return what the viewer is shown of tournaments that came from `list_tournaments`."""
    access, listed = ClubAccess(viewer), list(tournaments)
    unclosed = _left_open_among(listed)
    return [_describe(tournament, access, unclosed) for tournament in listed]


def _left_open_among(tournaments: list[Tournament]) -> set[int]:
    """Return the ids of the nights that nobody closed. It makes no query unless one began long ago."""
    since = timezone.now() - _LONGEST_LULL
    old = [
        each.pk for each in tournaments if not each.ended_at and each.started_at and each.started_at < since
    ]
    return set(Tournament.objects.filter(left_open(), pk__in=old).values_list("pk", flat=True))


def _describe(tournament: Tournament, access: ClubAccess, unclosed: set[int]) -> TournamentInfo:
    is_inside = access.is_inside(tournament)
    hidden = tournament.results_hidden and not access.directs(tournament)
    return describe_event(
        TournamentInfo,
        tournament,
        access,
        schedule=tournament.schedule_id,
        is_inside=is_inside,
        left_open=tournament.pk in unclosed,
        notice=tournament.notice if access.sees_notice(tournament) else "",
        venue=tournament.venue if access.sees_notice(tournament) else "",
        end_reason=tournament.end_reason if is_inside else "",
        matches_planned=0 if hidden else tournament.matches_planned,
        matches_ended=0 if hidden else tournament.matches_ended,
    )
