"""Keeps replies and reminders true when a night or a member changes."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from games.web.background import enqueue
from tournaments.clubs.models.club import Member
from tournaments.clubs.signals import members_merging
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import day_changed, status_settled
from tournaments.week import tasks
from tournaments.week.services import news


@receiver(day_changed)
def ask_again(tournament: Tournament, **kwargs: Any) -> None:
    """Forget the answers and check-ins that were given for another day."""
    if not tournament.is_arena and not tournament.sittings.exists():
        news.announce_move(tournament)
        tournament.replies.all().delete()
        tournament.entries.update(checked_in=False)


@receiver(status_settled)
def announce_status(tournament: Tournament, **kwargs: Any) -> None:
    if not tournament.is_arena:
        news.announce_status(tournament)
        if tournament.club_id:
            enqueue(tasks.plan_next, tournament.club_id)


@receiver(pre_delete, sender=Tournament)
def announce_deletion(instance: Tournament, **kwargs: Any) -> None:
    if not instance.is_arena:
        news.announce_deletion(instance)


@receiver(members_merging)
def merge_replies(duplicate: Member, into: Member, **kwargs: Any) -> None:
    """Move a duplicate's answers to the member who stays, who keeps any that they gave themselves."""
    duplicate.replies.exclude(tournament__in=into.replies.values("tournament")).update(member=into)
