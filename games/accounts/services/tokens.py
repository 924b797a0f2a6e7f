"""API tokens and private links."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.accounts.models import Player, Token
from games.accounts.services import limits

USE_NOTED_EVERY = timedelta(seconds=30)


def issue_token(player: Player, name: str, *, kind: str = Token.Kind.API) -> tuple[Token, str]:
    """The token and its secret, which cannot be had again."""
    limits.check_quota("tokens", player, held=player.tokens.filter(revoked_at=None).count())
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


def use_token(token_digest: str) -> Token | None:
    """The live token with this digest. Deactivating an account silences its tokens and its bots'."""
    deactivated = Q(player__user__is_active=False) | Q(player__owner__user__is_active=False)
    tokens = Token.objects.filter(digest=token_digest, revoked_at=None).exclude(deactivated)
    token = tokens.select_related("player__user").first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > USE_NOTED_EVERY):
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
