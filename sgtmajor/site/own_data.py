"""What the site holds about one person, for them to download."""

from typing import Any

from django.db.models import F

from games.accounts.models import Player
from games.notifications.models import Destination, Notification
from games.play.access import own_seats
from games.play.queries.matches import visible_matches
from tournaments.week.queries.own_data import club_data_of


def data_of(me: Player) -> dict[str, Any]:
    """Return a player's data as plain values, with no secrets and nothing that is hidden from them."""
    seats = own_seats(me).filter(
        player=me, match__ended_at__isnull=False, match__in=visible_matches(me), match__hidden=False
    )
    return {
        "name": me.name,
        "handle": me.handle,
        "email": me.user.email if me.user else "",
        "created_at": me.created_at,
        **club_data_of(me),
        "matches": list(seats.values("match", "index", created_at=F("match__created_at"))),
        "daily_deals": list(
            me.daily_attempts.order_by("day").values("day", "status", "score", "ranked", "listed")
        ),
        "bots": list(me.owned.filter(is_deleted=False).values("handle", "name")),
        "notification_addresses": list(
            Destination.objects.filter(player=me, kind=Destination.Kind.EMAIL).values(
                "address", "status", "created_at"
            )
        ),
        "notifications": list(Notification.objects.filter(player=me).values("title", "text", "created_at")),
    }
