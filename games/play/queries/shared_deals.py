"""Keeping a deal secret while other tables have yet to finish it.

With duplicate deals, several frozen matches share a seed. They are all created in one transaction. A sealed
match shares its seed with others that may be created at any time until the seal ends.
"""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from games.play.models.match import Match
from games.web.refusals import ConflictError


def seeds_in_play() -> QuerySet[Any]:
    """Return the seeds of the unfinished matches that may share their deal with another."""
    return Match.objects.filter(status__in=Match.UNFINISHED, frozen=True).order_by().values("seed")


def sealed(path: str = "") -> Q:
    return Q(**{f"{path}sealed_until__gt": timezone.now()})


def dealt_elsewhere(path: str = "") -> Q:
    """Select the matches whose deal another match has yet to finish. `path` is a prefix such as "match__"."""
    at_several_tables = seeds_in_play().annotate(tables=Count("pk")).filter(tables__gt=1).values("seed")
    ended = Q(**{f"{path}ended_at__isnull": False, f"{path}seed__in": seeds_in_play()})
    return ended | Q(**{f"{path}seed__in": at_several_tables}) | sealed(path)


def is_dealt_elsewhere(match: Match) -> bool:
    if match.is_sealed:
        return True
    return match.frozen and seeds_in_play().filter(seed=match.seed).exclude(pk=match.pk).exists()


def check_cards_may_show(match: Match) -> None:
    if match.is_sealed:
        detail = "Others can still play this deal. Its cards are shown when the day ends."
        raise ConflictError(detail, code="deal_in_play")
    if is_dealt_elsewhere(match):
        detail = "Other tables have yet to finish the same deals. The cards are shown once they have."
        raise ConflictError(detail, code="deal_in_play")
