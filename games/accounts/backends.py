"""Password checks, throttled here so that the admin's own sign-in form is covered too."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from games.accounts.models import User
from games.accounts.services import limits
from games.accounts.services.accounts import sign_in_key
from games.web.refusals import ThrottledError


class ThrottledPasswordBackend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        """Return the signed-in user with their player, which every page needs, in one query."""
        user = User.objects.select_related("player").filter(pk=user_id).first()
        return user if user and self.user_can_authenticate(user) else None

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if request is None or username is None:
            return super().authenticate(request, username, password, **kwargs)
        throttles = {
            "failed sign-ins": sign_in_key(request, username),
            "failed sign-ins from one address": limits.client_address(request),
        }
        try:
            for throttle, who in throttles.items():
                limits.check(throttle, who)
            user = super().authenticate(request, username, password, **kwargs)
            if user is None:
                for throttle, who in throttles.items():
                    limits.spend(throttle, who)
        except ThrottledError as error:
            raise PermissionDenied from error
        return user
