"""Setting a new password by a link, which comes by e-mail or from the operator."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.db.models import Q, QuerySet
from django.urls import reverse

from games.accounts.models import Player, User
from games.accounts.services import limits
from games.web.refusals import GoneError, ThrottledError

_MOST_ACCOUNTS_AT_AN_ADDRESS = 5
_MESSAGE = """\
Someone asked to set a new password for {handle} at {origin}.

If it was you, follow this link. It works once, for a day.

{link}

If it was not, do nothing: your password stays as it is.
"""


def accounts_that_can_reset() -> QuerySet[User]:
    return User.objects.filter(is_active=True, player__kind=Player.Kind.PERSON)


def link_for(user: User, origin: str) -> str:
    return origin + reverse("reset-password", args=[user.pk, default_token_generator.make_token(user)])


def holder_of_link(user_id: int, secret: str) -> User:
    user = accounts_that_can_reset().filter(pk=user_id).first()
    if user is None or not default_token_generator.check_token(user, secret):
        raise GoneError("This link has been used, or has run out. Ask for a new one.", code="unknown_link")
    return user


def send_links(handle_or_address: str, origin: str) -> None:
    """E-mail reset links. Call it from a task, or a request's timing would reveal who has an account."""
    named = Q(username__iexact=handle_or_address) | Q(email__iexact=handle_or_address)
    for user in accounts_that_can_reset().filter(named).exclude(email="")[:_MOST_ACCOUNTS_AT_AN_ADDRESS]:
        try:
            limits.spend("reset messages to one address", user.email.casefold())
        except ThrottledError:
            return
        text = _MESSAGE.format(handle=user.username, origin=origin, link=link_for(user, origin))
        send_mail("A new password for Sergeant Major", text, settings.DEFAULT_FROM_EMAIL, [user.email])


def set_address(user: User, email: str) -> None:
    user.email = email
    user.save(update_fields=["email"])
