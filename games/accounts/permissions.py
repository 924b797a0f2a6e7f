"""These permissions say which kind of caller a route needs. The services decide who may touch each object."""

from typing import Any

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from games.accounts.authentication import viewer


class IsPlayer(BasePermission):
    """Allow any known caller: an account, a guest, a bot's token or a private link."""

    def has_permission(self, request: Request, view: Any) -> bool:
        return viewer(request) is not None


class IsPerson(BasePermission):
    message = "This needs a person: an account, a guest or a private link, not a bot's token."

    def has_permission(self, request: Request, view: Any) -> bool:
        player = viewer(request)
        return player is not None and player.is_human


class HasAccount(BasePermission):
    message = "This needs a person's own account, not a guest, a bot's token or a private link."

    def has_permission(self, request: Request, view: Any) -> bool:
        player = viewer(request)
        return player is not None and player.has_account


class IsPlayerOrReading(IsPlayer):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in SAFE_METHODS or super().has_permission(request, view)


class HasAccountOrReading(HasAccount):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in SAFE_METHODS or super().has_permission(request, view)
