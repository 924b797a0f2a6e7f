"""Reading schedules and the bots entered in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Case, CharField, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from bots.house.choosing import STAND_IN
from games.accounts.models import Player
from games.web.refusals import NotFoundError
from tournaments.events.access import ClubAccess, visible_schedules
from tournaments.events.models.event import Deals
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.events import TermsInfo, describe_event, featured_for, with_parents

NO_FIELD = f"No bot that can play is entered, apart from {STAND_IN}."


@dataclass(frozen=True)
class ScheduleInfo(TermsInfo):
    model: Schedule
    cron: str
    time_zone: str
    active: bool
    next_slot: datetime | None
    slots_skipped: int
    skipping: str | None


def describe_schedules(viewer: Player | None, schedules: Iterable[Schedule]) -> list[ScheduleInfo]:
    """Return what the viewer is shown of schedules that came from `list_schedules`."""
    access = ClubAccess(viewer)
    return [describe_event(ScheduleInfo, schedule, access) for schedule in schedules]


def list_schedules(viewer: Player | None) -> QuerySet[Schedule]:
    """Return the schedules that the viewer may see, newest first, each with `skipping`."""
    return with_skipping(visible_schedules(viewer)).select_related("created_by", "club")


def featured_schedules(viewer: Player | None) -> QuerySet[Schedule]:
    return list_schedules(viewer).filter(featured_for(viewer, entered_by(viewer) if viewer else Q()))


def entered_by(player: Player) -> Q:
    """Select the schedules in which a player or their bots are entered."""
    return Q(pk__in=Schedule.objects.filter(Q(entrants=player) | Q(entrants__owner=player)))


def get_schedule(viewer: Player | None, pk: int) -> Schedule:
    schedule = with_parents(viewer, list_schedules(viewer)).filter(pk=pk).first()
    if schedule is None:
        raise NotFoundError("There is no such schedule.")
    return schedule


def entrants(schedule: Schedule) -> QuerySet[Player]:
    return schedule.entrants.filter(bot__retired_at=None).order_by("pk")


def due() -> QuerySet[Schedule]:
    return Schedule.objects.filter(next_slot__lte=timezone.now())


def with_skipping(schedules: QuerySet[Schedule]) -> QuerySet[Schedule]:
    """Annotate each schedule with `skipping`, the reason that it would start no arena now, or else None."""
    return schedules.annotate(skipping=_skipping())


def _skipping() -> Case:
    bots = Player.objects.filter(schedules=OuterRef("pk"), bot__retired_at=None).exclude(handle=STAND_IN)
    # A suspended bot still plays where versions are frozen.
    freezes_versions = Q(deals=Deals.DUPLICATE) | Q(entries_close_at__isnull=False)
    has_field = Exists(bots.filter(bot__suspension="")) | (freezes_versions & Exists(bots))
    unfinished = Tournament.objects.filter(schedule=OuterRef("pk"), ended_at=None)
    paused = unfinished.filter(status=Tournament.Status.PAUSED)
    return Case(
        When(next_slot=None, then=None),
        When(Exists(paused), then=Value("Its last arena is paused. A director can resume or cancel it.")),
        When(~has_field, then=Value(NO_FIELD)),
        When(Exists(unfinished), then=Value("Its last arena has not finished.")),
        output_field=CharField(),
    )


def why_skipping(schedule: Schedule) -> str | None:
    reason: str | None = Schedule.objects.annotate(skipping=_skipping()).get(pk=schedule.pk).skipping
    return reason
