"""Refitting each ladder when its results have changed."""

import time
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from tournaments.ladder.models import LadderFit
from tournaments.ladder.queries import fitting

TIME_TO_FIT = timedelta(minutes=5)
SHARE_OF_TIME = 0.1
"""While results keep coming, fitting a ladder may take this much of a worker's time."""


def take_due() -> list[str]:
    """Claim and return the ladders that are out of date. None is returned again for `TIME_TO_FIT`."""
    now, fitted = timezone.now(), dict(LadderFit.objects.values_list("scale", "state"))
    stale = [scale for scale, state in fitting.states().items() if fitted.get(scale) != state]
    LadderFit.objects.bulk_create(
        (LadderFit(scale=each, due_at=now) for each in stale if each not in fitted), ignore_conflicts=True
    )
    due = LadderFit.objects.filter(Q(due_at__lte=now) | Q(due_at__gt=now + 2 * TIME_TO_FIT))
    return [scale for scale in stale if due.filter(scale=scale).update(due_at=now + TIME_TO_FIT)]


def refit(scale: str) -> None:
    began, state = time.monotonic(), fitting.states().get(scale, "")
    parts = fitting.fit(scale)
    rest = min(TIME_TO_FIT, timedelta(seconds=(time.monotonic() - began) / SHARE_OF_TIME))
    LadderFit.objects.filter(scale=scale).update(state=state, due_at=timezone.now() + rest, **parts)
