"""Opening, changing and closing accounts."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from games.accounts.models import HANDLE_PATTERN, Ban, Player, User, validate_handle
from games.accounts.services import limits, resets
from games.accounts.services.tokens import revoke_tokens
from games.web.refusals import ConflictError, ForbiddenError, InvalidError

RESERVED_PREFIXES = ("house-", "guest-")
UNNAMED_GUEST = "Guest"


@contextmanager
def claiming_handle(handle: str, *, attr: str = "handle") -> Iterator[None]:
    """Validate `handle`, and open a transaction that saves it. Accounts and bots cannot share a handle."""
    if not re.fullmatch(HANDLE_PATTERN, handle):
        raise InvalidError(str(validate_handle.message), code="invalid_handle", attr=attr)
    if handle.lower().startswith(RESERVED_PREFIXES):
        raise InvalidError("A handle may not start with house- or guest-.", code="reserved_handle", attr=attr)
    taken = InvalidError(f"The handle {handle} is taken. Pick another.", code="handle_taken", attr=attr)
    if Ban.objects.filter(handle__iexact=handle).exists():
        raise taken
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise taken from error


def create_account(
    handle: str, password: str | None = None, *, name: str = "", admin: bool = False
) -> Player:
    """Open an account, whether or not sign-up is open. Without a password it works by token alone."""
    return open_account(new_user(handle, password, admin=admin), name=name)


def new_user(handle: str, password: str | None, *, admin: bool = False) -> User:
    """Return an unsaved user. Hashing a password is slow, so call this before taking any lock."""
    user = User(username=handle, is_staff=admin, is_superuser=admin)
    if password is not None:
        _check_strength(password, user, attr="password")
    user.set_password(password)
    return user


def open_account(user: User, *, name: str = "") -> Player:
    with claiming_handle(user.username):
        user.save()
        if name:
            rename(user.player, name)
    return user.player


def sign_up(
    request: HttpRequest,
    handle: str,
    password: str,
    *,
    name: str = "",
    by: Player | None = None,
    email: str = "",
) -> Player:
    """Open an account for a visitor. A guest stays the same player, and keeps their matches."""
    if not settings.SIGN_UP_OPEN:
        raise ForbiddenError(
            "Sign-up is closed here. Ask the operator for an account.", code="sign_up_closed"
        )
    limits.spend("sign-ups", limits.client_address(request))
    if by and by.kind == Player.Kind.GUEST:
        player = _give_guest_an_account(by, handle, password, name)
    else:
        player = create_account(handle, password, name=name)
    if email and player.user:
        resets.set_address(player.user, email)
    return player


def _give_guest_an_account(guest: Player, handle: str, password: str, name: str) -> Player:
    _check_strength(password, User(username=handle), attr="password")
    hashed = make_password(password)  # Hashing is slow, so it is done before taking the lock.
    with claiming_handle(handle):
        player = Player.objects.select_for_update(no_key=True).get(pk=guest.pk)
        if player.kind != Player.Kind.GUEST or player.user is None:
            raise ConflictError("You have just opened an account. Sign in to it.", code="has_account")
        player.user.username, player.user.password = handle, hashed
        player.user.save(update_fields=["username", "password"])
        player.kind, player.handle = Player.Kind.PERSON, handle
        player.name = name or (handle if player.name == UNNAMED_GUEST else player.name)
        player.save(update_fields=["kind", "handle", "name"])
    return player


def create_guest(request: HttpRequest, *, name: str = "") -> Player:
    """Create a passwordless account that can only play friendly matches."""
    if not settings.GUESTS_ALLOWED:
        raise ForbiddenError("Guests cannot play here. Sign in first.", code="guests_closed")
    limits.spend("guests", limits.client_address(request))
    with transaction.atomic():
        player = User.objects.create_user(f"guest-{secrets.token_hex(5)}").player
        player.kind, player.name = Player.Kind.GUEST, name or UNNAMED_GUEST
        player.save(update_fields=["kind", "name"])
    return player


def sign_in(request: HttpRequest, handle: str, password: str) -> User:
    """Check a password. Starting a session, or issuing a token, is left to the caller."""
    limits.check("failed sign-ins from one address", limits.client_address(request))
    limits.check("failed sign-ins", sign_in_key(request, handle))
    user = authenticate(request, username=handle, password=password)
    if user is None:
        raise InvalidError("The handle or the password is wrong.", code="wrong_password", attr="password")
    return user


def sign_in_key(request: HttpRequest, handle: str) -> str:
    # The address is part of the key, so that nobody can lock someone else out by guessing.
    return f"{limits.client_address(request)} {handle.lower()}"


def confirm_password(request: HttpRequest, user: User, password: str) -> None:
    """Check the current password before a sensitive change. An account with no password passes."""
    if user.has_usable_password():
        try:
            sign_in(request, user.username, password)
        except InvalidError as error:
            raise InvalidError(
                "That is not your current password.", code=error.code, attr=error.attr
            ) from error


def set_password(user: User, password: str) -> None:
    _check_strength(password, user, attr="new_password")
    user.set_password(password)
    user.save(update_fields=["password"])


def rename(player: Player, name: str) -> None:
    player.name = name
    player.save(update_fields=["name"])


@transaction.atomic
def anonymise(player: Player) -> None:
    """Remove everything that identifies a player. The row stays, so that others' results are complete."""
    user = player.user
    revoke_tokens(player.tokens.all())
    player.tokens.update(name="")
    player.user, player.handle, player.is_deleted = None, None, True
    player.name = "Deleted player" if player.is_human else "Deleted bot"
    player.save(update_fields=["user", "handle", "name", "is_deleted"])
    if user:
        user.delete()


def _check_strength(password: str, user: User, *, attr: str) -> None:
    try:
        password_validation.validate_password(password, user)
    except ValidationError as error:
        raise InvalidError(" ".join(error.messages), code="weak_password", attr=attr) from error
