"""Who is calling. Every kind of caller is a Player, found in `request.auth`."""

from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from games.accounts.models import Player, Token, User
from games.accounts.services import tokens

LINK_SESSION_KEY = "private_link"


def viewer(request: HttpRequest) -> Player | None:
    """The player behind a page or an API request, or None for a stranger."""
    if isinstance(request, Request):
        return request.auth if isinstance(request.auth, Player) else None
    if isinstance(request.user, User):
        return request.user.player
    link_digest = request.session.get(LINK_SESSION_KEY)
    token = tokens.use_token(link_digest) if link_digest else None
    return token.player if token else None


def caller(request: HttpRequest) -> Player:
    """The player behind an API request that needs one."""
    player = viewer(request)
    if player is None:
        raise NotAuthenticated
    return player


def follow_link(request: HttpRequest, secret: str) -> Player | None:
    """Make this browser a club member's for as long as their private link stands."""
    token = tokens.use_token(tokens.digest(secret))
    if token is None or token.kind != Token.Kind.LINK:
        return None
    logout(request)
    request.session[LINK_SESSION_KEY] = token.digest
    return token.player


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Player] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send your token as `Authorization: Bearer TOKEN`.")
        token = tokens.use_token(tokens.digest(secret.strip()))
        if token is None:
            raise AuthenticationFailed("This token is unknown or revoked. Use another.")
        return token.player.user or AnonymousUser(), token.player

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BrowserAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Player] | None:
        player = viewer(request._request)
        if player is None:
            return None
        self.enforce_csrf(request)
        return player.user or AnonymousUser(), player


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
