"""Throttles (how often) and quotas (how many at once). The figures are in the settings."""

import math
from collections.abc import Mapping
from datetime import timedelta
from ipaddress import ip_address, ip_network
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.accounts.models import Player, Usage
from games.web.refusals import ConflictError, ThrottledError


def spend(throttle: str, who: Player | str, times: int = 1) -> None:
    """Count a use against a limit in THROTTLES, or raise ThrottledError. `who` may be an IP address."""
    if isinstance(who, Player) and who.is_admin:
        return
    key, expires_at = _key(throttle, who), timezone.now() + timedelta(seconds=settings.THROTTLES[throttle][1])
    with transaction.atomic():
        _lock_key(key)
        check(throttle, who, times)
        Usage.objects.bulk_create(Usage(key=key, expires_at=expires_at) for _ in range(times))


def check(throttle: str, who: Player | str, times: int = 1) -> None:
    """Raise ThrottledError if another use would pass the limit. Nothing is counted."""
    allowed, seconds = settings.THROTTLES[throttle]
    now = timezone.now()
    uses = Usage.objects.filter(key=_key(throttle, who), expires_at__gt=now).order_by("expires_at")
    expiries = list(uses.values_list("expires_at", flat=True))
    if len(expiries) + times > allowed:
        wait = math.ceil((expiries[0] - now).total_seconds()) if expiries else seconds
        raise ThrottledError(
            f"Too many {throttle}: the limit is {allowed} in {seconds // 60} minutes. "
            f"Try again in {wait} seconds.",
            wait_seconds=wait,
        )


def check_quota(quota: str, player: Player, *, held: QuerySet[Any] | int, wanted: int = 1) -> None:
    """Refuse if adding `wanted` to what the player has `held` would exceed the quota.

    Call this in the transaction that adds the items. If `held` is a queryset, it is counted under a lock. A
    caller that passes a number must take a lock of its own.
    """
    allowed = settings.QUOTAS[quota]
    if not isinstance(held, int):
        _lock_key(_key(quota, player))
        held = held.count()
    if held + wanted > allowed and not player.is_admin:
        raise ConflictError(
            f"An account may have {allowed} {quota} at a time, and you have {held}. Remove some first.",
            code="quota_reached",
        )


def client_address(request: HttpRequest) -> str:
    """Return the caller's address, trusting only the operator's proxies. IPv6 is grouped by /64."""
    return address_of(request.META)


def address_of(environ: Mapping[str, Any]) -> str:
    hops = [*environ.get("HTTP_X_FORWARDED_FOR", "").split(","), environ.get("REMOTE_ADDR", "")]
    try:
        address = ip_address(hops[max(-len(hops), -1 - settings.PROXIES)].strip())
    except ValueError:
        return str(hops[-1])
    if address.version == 4:
        return str(address)
    return str(address.ipv4_mapped or ip_network((address.packed, 64), strict=False))


def forget_expired_uses() -> None:
    Usage.objects.filter(expires_at__lt=timezone.now()).delete()


def _lock_key(key: str) -> None:
    """Lock this key until the transaction ends. SQLite needs no lock, since it has only one writer."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(key[:15], 16)])


def _key(throttle: str, who: Player | str) -> str:
    name = who.allowance_key if isinstance(who, Player) else who
    return salted_hmac(throttle, name.encode(errors="replace"), algorithm="sha256").hexdigest()
