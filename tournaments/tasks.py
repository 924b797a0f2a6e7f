"""Each task only looks at the database and does what is owed there, so any may run twice or be lost."""

from typing import Any
from uuid import UUID

from celery import shared_task
from django.dispatch import receiver

from bots.review.services import analysis
from games.play.models.match import Match
from games.play.signals import match_advanced
from games.web import revisions
from games.web.background import enqueue, stopping
from tournaments.arenas.queries.schedules import due
from tournaments.arenas.services import schedules, waking
from tournaments.events.services import lifecycle, played_matches
from tournaments.ladder import services as ladders
from tournaments.standings.services import luck


@shared_task
def fire(schedule_id: int) -> None:
    schedules.fire(schedule_id)


@shared_task
def advance(tournament_id: int) -> None:
    lifecycle.advance(tournament_id)


@shared_task
def collect(match_id: str) -> None:
    for tournament_id in (
        played_matches.uncollected().filter(pk=UUID(match_id)).values_list("tournament", flat=True)
    ):
        lifecycle.advance(tournament_id)


@shared_task
def measure_luck(match_ids: list[str]) -> None:
    luck.measure(match_ids)
    if not stopping.is_set() and not analysis.play_is_waiting():
        _send_for_luck()


@shared_task
def fit_ladder(scale: str) -> None:
    ladders.refit(scale)
    revisions.raise_on_commit(revisions.LISTS)


@shared_task
def sweep() -> None:
    """Find due schedules and tournaments, and ended matches that have no results or no luck yet."""
    for schedule_id in due().values_list("pk", flat=True):
        enqueue(fire, schedule_id)
    for tournament_id in lifecycle.owed_work():
        enqueue(advance, tournament_id)
    for scale in ladders.take_due():
        enqueue(fit_ladder, scale, queue=Match.Lane.COMPUTE.value)
    waking.wake_coming_fields()
    _send_for_luck()


def _send_for_luck() -> None:
    if batch := luck.take_due():
        enqueue(measure_luck, batch, queue=Match.Lane.COMPUTE.value)


@receiver(match_advanced)
def _take_the_result(match: Match, **kwargs: Any) -> None:
    # House bots alone finish many matches a second, and the sweep takes those far more cheaply together.
    if match.ranked and match.status == Match.Status.FINISHED and match.lane != Match.Lane.COMPUTE:
        enqueue(collect, str(match.pk))
