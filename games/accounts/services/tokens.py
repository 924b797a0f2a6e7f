"""API tokens and private links."""

import hashlib
import secrets
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import Player, Token
from games.accounts.services import limits

LAST_USED_PRECISION = timedelta(seconds=30)


@transaction.atomic
def issue_token(player: Player, name: str, *, kind: str = Token.Kind.API) -> tuple[Token, str]:
    """Create a token, and return it with its secret. The secret is not stored."""
    limits.check_quota("tokens", player, held=player.tokens.filter(revoked_at=None))
    secret = f"sgt_{secrets.token_urlsafe(30)}"
    token = Token.objects.create(
        player=player, kind=kind, name=name, digest=digest(secret), prefix=secret[:10]
    )
    return token, secret


def revoke_tokens(tokens: QuerySet[Token]) -> None:
    tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


def digest(secret: str) -> str:
    # A fast hash is enough: the secret is 240 random bits, not a password.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


# This is plain SQL, because every request runs it and the ORM takes several times as long to build it.
_HOLDER = """
    SELECT player.*, token.kind = 'read' AS reads_only,
           (token.last_used_at IS NULL OR token.last_used_at < %s) AS last_use_is_old
    FROM accounts_token token
    JOIN accounts_player player ON player.id = token.player_id
    LEFT JOIN accounts_player author ON author.id = player.owner_id
    LEFT JOIN accounts_user account ON account.id = COALESCE(player.user_id, author.user_id)
    WHERE token.digest = %s AND token.revoked_at IS NULL AND COALESCE(account.is_active, TRUE)
"""


def holder_of(token_digest: str) -> Player | None:
    """Return a token's player, or None if it is revoked or its account (or its bot's owner) is inactive."""
    now = timezone.now()
    recently = connection.ops.adapt_datetimefield_value(now - LAST_USED_PRECISION)
    player = next(iter(Player.objects.raw(_HOLDER, [recently, token_digest])), None)
    if player and vars(player).pop("last_use_is_old"):
        Token.objects.filter(digest=token_digest).update(last_used_at=now)
    return player
