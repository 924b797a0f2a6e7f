"""What the clubs and tournaments hold about one person, for them to keep."""

from typing import Any

from django.db.models import F

from games.accounts.models import Player
from tournaments.events.access import tournaments_with_results
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.sitting import Place
from tournaments.week.models import Reply


def club_data_of(me: Player) -> dict[str, list[Any]]:
    """Return the player's own rows as plain values.

    Hidden results, draft seatings and other people's reasons are left out.
    """
    club, night = F("club__name"), F("entry__tournament__name")
    where = {"night": night, "night_id": F("entry__tournament"), "sitting_number": F("sitting__number")}
    hidden = me.entries.filter(tournament__results_hidden=True).exclude(
        tournament__in=tournaments_with_results(me)
    )
    own = me.entries.exclude(pk__in=hidden)
    penalties = Penalty.objects.filter(entry__in=own).values(
        "points", "reason", "created_at", "cancelled_at", "offence", **where
    )
    return {
        "memberships": list(
            me.memberships.values("number", "email", "reference", "created_at", club_name=club)
        ),
        "former_memberships": list(me.former_memberships.values("number", "left_at", club_name=club)),
        "replies": list(
            Reply.objects.filter(member__player=me).values(
                "coming", "answered_at", night=F("tournament__name")
            )
        ),
        "entries": list(
            me.entries.values("checked_in", "created_at", "withdrawn_at", night=F("tournament__name"))
        ),
        "seats": list(
            Place.objects.filter(entry__in=own, sitting__published_at__isnull=False).values(
                table_number=F("table__number"), **where
            )
        ),
        "results": list(
            Result.objects.filter(entry__in=own, current=True).values(
                "points", "rounds", "match_number", "created_at", table_number=F("table__number"), **where
            )
        ),
        "penalties": [_without_others_reason(dict(row)) for row in penalties],
    }


def _without_others_reason(penalty: dict[str, Any]) -> dict[str, Any]:
    """Drop `offence`, and blank the reason if the points compensate for someone else's revoke."""
    return {**penalty, "reason": ""} if penalty.pop("offence") else penalty
