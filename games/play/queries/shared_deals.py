"""Keeping a deal secret while other tables have yet to finish it.

With duplicate deals, several frozen matches share a seed. They are all created in one transaction.
"""

from typing import Any

from django.db.models import Count, Q, QuerySet

from games.play.models.match import Match
from games.web.refusals import ConflictError


def seeds_in_play() -> QuerySet[Any]:
    """Return the seeds of the unfinished matches that may share their deal with another."""
    return Match.objects.filter(status__in=Match.UNFINISHED, frozen=True).order_by().values("seed")


def dealt_elsewhere(path: str = "") -> Q:
    """Select the matches whose deal another match has yet to finish. `path` is a prefix such as "match__"."""
    at_several_tables = seeds_in_play().annotate(tables=Count("pk")).filter(tables__gt=1).values("seed")
    ended = Q(**{f"{path}ended_at__isnull": False, f"{path}seed__in": seeds_in_play()})
    return ended | Q(**{f"{path}seed__in": at_several_tables})


def is_dealt_elsewhere(match: Match) -> bool:
    return match.frozen and seeds_in_play().filter(seed=match.seed).exclude(pk=match.pk).exists()


def check_cards_may_show(match: Match) -> None:
    if is_dealt_elsewhere(match):
        detail = "Other tables have yet to finish the same deals. The cards are shown once they have."
        raise ConflictError(detail, code="deal_in_play")
