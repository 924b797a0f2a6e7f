"""Whether the service is ready, and when each of its parts last ran."""

import shutil
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from redis import Redis, RedisError

from games.play.models.heartbeat import Heartbeat
from games.play.models.match import Match
from games.play.services import clocks
from games.play.services.leases import MOST_ATTEMPTS

PARTS = ("database", "broker", "worker", "sweep")
SILENCE = timedelta(seconds=30)
_LEAST_FREE_BYTES = 256 * 1024


def report() -> dict[str, Any]:
    found: dict[str, Any] = {"database": "ok", "broker": _broker()}
    try:
        beats = dict(Heartbeat.objects.values_list("name", "at"))
        set_aside = Match.objects.filter(status=Match.Status.ABANDONED, attempts__gte=MOST_ATTEMPTS).count()
    except DatabaseError:
        return found | {"database": "down"}
    if not _takes_writes(beats.get(clocks.WEB)):
        found["database"] = "not taking writes"
    for name in ("worker", "sweep"):
        running = name in beats and abs(timezone.now() - beats[name]) < SILENCE
        found |= {name: "ok" if running else "silent", f"{name}_last_ran": beats.get(name)}
    return found | {"matches_set_aside": set_aside}


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 200 while the database takes writes. With `?strict`, every other part must be running too."""
    found = report()
    well = all(found.get(part) == "ok" for part in PARTS)
    ready = well if "strict" in request.GET else found["database"] == "ok"
    return JsonResponse({"status": "ok" if well else "degraded", **found}, status=200 if ready else 503)


def _takes_writes(last_write: datetime | None) -> bool:
    """Return whether the database can be written to.

    Reading proves nothing, since a full disk still allows reads.
    """
    if connection.vendor == "sqlite" and shutil.disk_usage(settings.DATA_DIR).free < _LEAST_FREE_BYTES:
        return False
    if last_write is None or abs(timezone.now() - last_write) > clocks.OUTAGE:
        try:
            clocks.beat("health")
        except DatabaseError:
            return False
    return True


def _broker() -> str:
    if not settings.REDIS_URL:
        return "ok"
    try:
        with Redis.from_url(settings.REDIS_CLIENT_URL, socket_timeout=1, socket_connect_timeout=1) as redis:
            redis.ping()
    except RedisError:
        return "down"
    return "ok"
