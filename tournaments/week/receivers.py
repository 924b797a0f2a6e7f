"""These receivers keep replies and reminders correct when a night or a member changes."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from games.accounts.models import Player
from games.web.background import enqueue
from tournaments.clubs.models.club import Member
from tournaments.clubs.signals import member_leaving, members_merging
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import day_changed, status_settled, withdrawn
from tournaments.week import tasks
from tournaments.week.services import news, replies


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


@receiver(withdrawn)
def take_back_yes(tournament: Tournament, player: Player, **kwargs: Any) -> None:
    tournament.replies.filter(member__player=player, coming=True).delete()


@receiver(member_leaving)
def stop_expecting(member: Member, **kwargs: Any) -> None:
    replies.withdraw_from_planned_nights(member)


@receiver(members_merging)
def merge_replies(duplicate: Member, into: Member, **kwargs: Any) -> None:
    """Move a duplicate's answers to the member who stays.

    That member keeps any answer that they gave themselves.
    """
    duplicate.replies.exclude(tournament__in=into.replies.values("tournament")).update(member=into)
