"""Template tags that add open seats to a lobby."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.queries.matches import ShownMatch
from tournaments.clubs.access import clubs_of
from tournaments.clubs.models.club import Club
from tournaments.open_tables.models import OpenSeat
from tournaments.open_tables.queries import clubmates_of
from tournaments.open_tables.services import BOTS_OFFERED_AFTER, may_seat_house_bots

register = template.Library()


@dataclass(frozen=True)
class SeatChoices:
    """What a host is offered for the seats that nobody has accepted."""

    openings: list[OpenSeat | None]
    """The opening of each seat, in seat order, or None for a seat that is not open."""
    clubs: list[Club]
    clubmates: list[Player]


@register.simple_tag
def seat_choices(request: HttpRequest, match: ShownMatch) -> SeatChoices | None:
    me = viewer(request)
    if me is None or not match.viewer_is_host or match.ranked:
        return None
    opened = OpenSeat.objects.filter(seat__match=match.id).select_related("seat", "club")
    by_index = {opening.seat.index: opening for opening in opened}
    seated = [seat.player.pk for seat in match.seats if seat.player]
    return SeatChoices(
        openings=[by_index.get(seat.index) for seat in match.seats],
        clubs=list(clubs_of(me)),
        clubmates=list(clubmates_of(me).exclude(pk__in=seated)),
    )


@register.simple_tag
def offers_house_bots(request: HttpRequest, match: ShownMatch) -> bool:
    me, has_waited = viewer(request), timezone.now() - match.created_at >= BOTS_OFFERED_AFTER
    if me is None or not has_waited or all(seat.player or seat.accepted for seat in match.seats):
        return False
    return may_seat_house_bots(Match.objects.get(pk=match.id), me)
