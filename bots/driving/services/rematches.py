"""Playing a friendly match again."""

from django.db import transaction

from bots.driving.services.matches import join_match, open_match
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.queries.series import Series, series_id
from games.play.services.matches import Terms, lock
from games.play.services.progress import load_seats
from games.web.refusals import ConflictError, ForbiddenError


@transaction.atomic
def rematch(match: Match, *, by: Player) -> Match:
    """Offer a rematch, or accept the one on offer, so that friends who press together meet at one table."""
    lock(Match.objects.filter(pk=series_id(match)).first() or match)
    series = Series.of(match)
    seat = series.seat_of(by)
    if seat is None or seat.player is None:
        raise ForbiddenError("Only the players of a match can play it again.", code="not_seated")
    if not match.is_friendly or match.kind != Match.Kind.PLAYED:
        raise ConflictError("Only a friendly match played here has a rematch.", code="not_friendly")
    if match.status != Match.Status.FINISHED:
        raise ConflictError(f"This match is {match.status}. A rematch follows its end.", code="not_finished")
    if offered := series.next_seat(seat):
        if not offered.accepted:
            join_match(offered.match, seat.player, by=by, invitation=offered.invitation)
        return offered.match
    lineup = [each.player if _can_return(each.player) else None for each in load_seats(match)]
    made = open_match(_terms_after(series.finished[-1]), lineup, by=by)
    Match.objects.filter(pk=made.pk).update(series=series_id(match))
    return made


def _terms_after(match: Match) -> Terms:
    return Terms(
        rules=match.rules,
        seconds_per_move=match.seconds_per_move,
        bank_seconds=match.bank_seconds,
        think_ms=match.think_ms,
        visibility=match.visibility,
        first_dealer=(match.first_dealer + 1) % 3,
    )


def _can_return(player: Player | None) -> bool:
    """Return whether the player can still play, which takes a handle or a private link that works."""
    return player is not None and bool(player.handle or player.tokens.filter(revoked_at=None).exists())
