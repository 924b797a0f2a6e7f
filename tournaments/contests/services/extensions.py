"""Giving one entrant more time."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.contests.models import Extension
from tournaments.contests.services import freezing
from tournaments.events.access import check_directs
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament


@transaction.atomic
def grant(contest: Tournament | Schedule, player: Player, until: datetime, *, by: Player) -> Extension:
    """Set a later deadline for all of an owner's bots. `player` is the owner or one of those bots."""
    contest, owner = _lock_before_the_start(contest, by=by), player.owner or player
    if contest.entries_close_at is None:
        raise ConflictError(
            "There is no deadline to extend. Set when entries close first.", code="no_deadline"
        )
    if not owner.has_account:
        raise InvalidError(
            f"{player} is not an entrant's account or bot.", code="needs_account", attr="player"
        )
    if until <= max(contest.entries_close_at, timezone.now()):
        detail = "Give a time that is still to come, and later than everyone else's deadline."
        raise InvalidError(detail, code="in_the_past", attr="entries_close_at")
    extension, _ = contest.extensions.update_or_create(owner=owner, defaults={"entries_close_at": until})
    if isinstance(contest, Tournament):
        freezing.unfreeze(contest.entries.filter(player__owner=owner))
    return extension


@transaction.atomic
def take_back(contest: Tournament | Schedule, extension: Extension, *, by: Player) -> None:
    """Remove an extension. Whatever was uploaded after the common deadline no longer counts."""
    contest = _lock_before_the_start(contest, by=by)
    extension.delete()
    if isinstance(contest, Tournament):
        freezing.unfreeze(contest.entries.filter(player__owner=extension.owner_id))


def _lock_before_the_start(contest: Tournament | Schedule, *, by: Player) -> Tournament | Schedule:
    check_directs(contest, by=by)
    contest = type(contest).objects.select_for_update(no_key=True).get(pk=contest.pk)
    if isinstance(contest, Tournament) and contest.status != Tournament.Status.OPEN:
        detail = "This arena has started, and every version was frozen then."
        raise ConflictError(detail, code="already_started")
    return contest
