"""Banning an account: what it made is hidden and what it runs is stopped, but nothing is deleted."""

import secrets

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from bots.workshop.models.bot import Bot
from games.accounts.models import Ban, Player, User
from games.accounts.services.accounts import rename
from games.play.models.match import Match
from games.play.services.matches import abandon
from games.web.refusals import ConflictError
from sgtmajor.site.services.closing import leave_everything


@transaction.atomic
def ban(account: Player) -> None:
    """Ban an account.

    The names and handles of the account and its bots are masked, since they stay in others' results.
    """
    if account.is_admin:
        raise ConflictError(f"{account} is an admin, and cannot be banned.", code="admin")
    if Ban.objects.filter(player=account).exists():
        return
    for match in Match.objects.filter(account=account, status__in=Match.UNFINISHED, ranked=False):
        abandon(match, "Its host was banned.")
    now = timezone.now()
    for player in Player.objects.filter(Q(pk=account.pk) | Q(owner=account)):
        Ban.objects.create(player=player, name=player.name, handle=player.handle or "", created_at=now)
        if player.handle:
            Player.objects.filter(pk=player.pk).update(handle=f"banned-{secrets.token_hex(5)}")
        rename(player, "Banned player" if player.is_human else "Banned bot")
    leave_everything(account, "Its director was banned.")
    account.joining_links.live().update(revoked_at=now)
    Bot.objects.filter(player__owner=account, retired_at=None).update(retired_at=now)
    User.objects.filter(player=account).update(is_active=False)


@transaction.atomic
def lift_ban(account: Player) -> None:
    """Restore names, handles, bots and events. Cancelled events stay cancelled, and schedules stay paused."""
    for each in Ban.objects.filter(Q(player=account) | Q(player__owner=account)).select_related("player"):
        rename(each.player, each.name)
        Player.objects.filter(pk=each.pk).update(handle=each.handle or None)
        Bot.objects.filter(player=each.player, retired_at=each.created_at).update(retired_at=None)
        each.delete()
    User.objects.filter(player=account).update(is_active=True)
