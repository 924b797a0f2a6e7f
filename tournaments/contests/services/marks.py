"""Copying owners' details onto entries, so that nothing an owner does later changes the marks."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from games.accounts.models import Ban, Player
from tournaments.clubs.models.club import Member
from tournaments.clubs.signals import member_leaving
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament


def keep_names(entries: Sequence[Entry]) -> None:
    """Store the present names of these entries' bots and owners, where no name is stored yet."""
    unnamed = [entry for entry in entries if not entry.owner_name and entry.player.owner_id]
    masked = set(Ban.objects.values_list("player", flat=True)) if unnamed else set()
    for entry in unnamed:
        if (owner := entry.player.owner) and not owner.is_deleted and owner.pk not in masked:
            entry.bot_name, entry.owner_name = entry.player.name, owner.name
    Entry.objects.bulk_update(unnamed, ["bot_name", "owner_name"], batch_size=200)


@receiver(member_leaving)
def keep_membership(member: Member, **kwargs: Any) -> None:
    """Store a leaver's details on their bots' entries in the club's arenas that have closed."""
    entries = Entry.objects.filter(
        Q(tournament__started_at__isnull=False) | Q(tournament__entries_close_at__lte=timezone.now()),
        tournament__club=member.club_id,
        tournament__kind=Tournament.Kind.ARENA,
        player__owner=member.player_id,
        owner_number=None,
    )
    unstarted = Tournament.objects.filter(pk__in=entries.values("tournament"), started_at=None)
    extended = [arena for arena in unstarted if not Deadlines(arena).have_closed(member.player_id)]
    entries.exclude(tournament__in=extended).update(
        owner_number=member.number, owner_email=member.email, owner_reference=member.reference
    )


def erase(owner: Player) -> None:
    """Remove a deleted account's names, address and reference from its bots' entries. The number stays."""
    Entry.objects.filter(player__owner=owner).update(
        bot_name="", owner_name="", owner_email="", owner_reference=""
    )
