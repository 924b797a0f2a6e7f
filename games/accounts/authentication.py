"""Identifying the caller. Every kind of caller is a Player, which the API puts in `request.auth`."""

import re
from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from games.accounts.models import Player, Token, User
from games.accounts.services import tokens
from games.web.refusals import ForbiddenError

LINK_SESSION_KEY = "private_link"
# A read-only token may be published in another site's script, so none of these routes shows a hand, an
# invitation, a code or an address.
_READ_ONLY_ROUTES = re.compile(
    r"/api/v1/(me/|rules/|ladder/|(tournaments|seasons|schedules|clubs)/(\d+/((standings|progress|all-time|champions)/)?)?)"
)


def viewer(request: HttpRequest) -> Player | None:
    """Return the player behind a page or an API request, or None for a stranger."""
    if isinstance(request, Request):
        return request.auth if isinstance(request.auth, Player) else None
    if isinstance(request.user, User):
        return request.user.player
    link_digest = request.session.get(LINK_SESSION_KEY)
    return tokens.holder_of(link_digest) if link_digest else None


def caller(request: HttpRequest) -> Player:
    """Return the player behind an API request, or raise NotAuthenticated."""
    player = viewer(request)
    if player is None:
        raise NotAuthenticated
    return player


def follow_link(request: HttpRequest, secret: str) -> Player | None:
    """Sign this browser in as a private link's club member, until the link is revoked."""
    digest = tokens.digest(secret)
    player = tokens.holder_of(digest)
    if player is None or not player.tokens.filter(digest=digest, kind=Token.Kind.LINK).exists():
        return None
    logout(request)
    request.session[LINK_SESSION_KEY] = digest
    return player


def _authenticated(player: Player) -> tuple[Any, Player]:
    """Return the (user, auth) pair that DRF expects. Few views need the user, so it is fetched lazily."""
    return SimpleLazyObject(lambda: player.user or AnonymousUser()), player


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Player] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send your token as `Authorization: Bearer TOKEN`.")
        player = tokens.holder_of(tokens.digest(secret.strip()))
        if player is None:
            raise AuthenticationFailed("This token is unknown or revoked. Use another.")
        if player.reads_only and not (
            request.method in SAFE_METHODS and _READ_ONLY_ROUTES.fullmatch(request.path)
        ):
            raise ForbiddenError(
                "A read-only token reads events and standings, and nothing else.", code="read_only_token"
            )
        return _authenticated(player)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BrowserAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Player] | None:
        player = viewer(request._request)
        if player is None:
            return None
        self.enforce_csrf(request)
        return _authenticated(player)


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class BrowserScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BrowserAuthentication
    name = "session"

    def get_security_definition(self, auto_schema: object) -> dict[str, Any]:
        return {"type": "apiKey", "in": "cookie", "name": "sessionid"}
