"""Which open seats a viewer may take, and whom a host may invite."""

from django.db.models import Count, Max, Q, QuerySet

from games.accounts.models import Player, Token
from games.play.models.match import Match
from games.play.models.seat import Seat
from tournaments.clubs.access import clubs_of
from tournaments.clubs.models.club import Member


def seats_open_to(viewer: Player | None) -> QuerySet[Seat]:
    """Return the empty seats that were opened to anyone, or to one of the viewer's clubs."""
    admitted = Q(opening__club=None)
    if viewer:
        admitted |= Q(opening__club__in=clubs_of(viewer))
    return Seat.objects.filter(
        admitted, opening__isnull=False, player=None, match__status=Match.Status.WAITING
    )


def tables_open_to(viewer: Player | None) -> QuerySet[Match]:
    """Return the matches in which the viewer could take a seat: the fullest first, then the latest opened."""
    tables = Match.objects.filter(pk__in=seats_open_to(viewer).values("match"))
    if viewer:
        tables = tables.exclude(seats__player=viewer)
    ranked = tables.alias(
        seated=Count("seats", filter=Q(seats__accepted=True)), opened_at=Max("seats__opening__opened_at")
    )
    return ranked.order_by("-seated", "-opened_at", "pk")


def clubmates_of(player: Player) -> QuerySet[Player]:
    """Return the other members of the player's clubs who can sign in, by an account or a private link."""
    members = Member.objects.filter(club__in=clubs_of(player)).values("player")
    linked = Token.objects.filter(kind=Token.Kind.LINK, revoked_at=None).values("player")
    reachable = Q(user__isnull=False) | Q(pk__in=linked)
    return (
        Player.objects.filter(reachable, pk__in=members, ban=None)
        .exclude(pk=player.pk)
        .order_by("name", "pk")
    )
