"""Reading what an account holds."""

from django.db.models import QuerySet

from games.accounts.models import Player, Token


def api_tokens(player: Player) -> QuerySet[Token]:
    """Return the player's tokens that have not been revoked, without private links."""
    return Token.objects.filter(player=player, revoked_at=None).exclude(kind=Token.Kind.LINK)
