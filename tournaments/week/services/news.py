"""Telling a club of a night that is coming, moved, cancelled, finished or left open."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import formats, timezone

from games.accounts.models import Player
from games.notifications.models import Notification, Topic
from games.notifications.services import Action, notify, withdraw
from tournaments.clubs.services.notifying import notify_club
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import left_open
from tournaments.events.services import lifecycle
from tournaments.standings.queries.events import tournament_standings
from tournaments.week.queries.replies import answer_paths, takes_replies

REMINDED_BEFORE = timedelta(days=2)
_FORGOTTEN_AFTER = timedelta(days=30)
"""Directors are not reminded of nights older than this.

This must be shorter than the time for which notifications are kept, or a reminder would be sent again.
"""
_PODIUM = 3


def remind_members() -> None:
    now = timezone.now()
    soon = Tournament.objects.filter(
        status=Tournament.Status.OPEN, starts_at__range=(now, now + REMINDED_BEFORE), club__isnull=False
    )
    for night in soon.exclude(kind=Tournament.Kind.ARENA):
        if not Notification.objects.filter(player=None, key=_reminder_key(night)).exists():
            with transaction.atomic():
                _ask(lifecycle.lock(night), "Are you coming?")


def remind_directors() -> None:
    for night in Tournament.objects.filter(left_open(), started_at__gt=timezone.now() - _FORGOTTEN_AFTER):
        directors = night.club.directors.all() if night.club else filter(None, [night.created_by])
        notify(
            directors,
            Topic.UNCLOSED_NIGHT,
            f"{night.name} has not been closed",
            text="Close it to send the results to the members, or cancel it if nobody played.",
            path=reverse("desk", args=[night.pk]) + "#close",
            subject=_subject(night),
            key=f"{_subject(night)} left open",
        )


def announce_move(night: Tournament) -> None:
    """Ask members again about a night that has moved to another day.

    Do nothing if nobody had been asked or had answered.
    """
    if _is_expected(night):
        _withdraw_all(night)
        is_soon = night.starts_at is not None and night.starts_at <= timezone.now() + REMINDED_BEFORE
        _ask(night, "The date has changed. Are you coming?", as_reminder=is_soon)


def announce_status(night: Tournament) -> None:
    """Send a finished night's results, or news of a cancellation.

    Notifications that no longer hold are withdrawn.
    """
    subject = _subject(night)
    was_expected = _is_expected(night)
    _withdraw_all(night)
    if night.club is None:
        return
    path = reverse("tournament", args=[night.pk])
    if night.status == Tournament.Status.FINISHED:
        podium = [row for row in tournament_standings(night) if row.place and row.place <= _PODIUM]
        notify_club(
            night.club,
            Topic.RESULTS,
            f"{night.club.name}: the results of {night.name}",
            text="\n".join(f"{row.place}. {row.player.name}" for row in podium),
            path=path,
            mentions=[row.player for row in podium],
            subject=subject,
        )
    elif night.has_ended and was_expected:
        title = f"{night.club.name}: {night.name} is cancelled"
        notify_club(night.club, Topic.NIGHT, title, text=night.end_reason, path=path, subject=subject)


def announce_deletion(night: Tournament) -> None:
    was_expected = _is_expected(night) and not night.has_ended
    _withdraw_all(night)
    if night.club and was_expected:
        title = f"{night.club.name}: {night.name} is cancelled"
        notify_club(night.club, Topic.NIGHT, title, path=reverse("club", args=[night.club_id]))


def _is_expected(night: Tournament) -> bool:
    """Return whether a night is still to come, and members have been asked about it or have answered."""
    if night.starts_at is None or night.starts_at <= timezone.now():
        return False
    asked = Notification.objects.filter(topic=Topic.NIGHT, subject=_subject(night))
    return asked.exists() or night.replies.exists()


def _withdraw_all(night: Tournament) -> None:
    for topic in (Topic.NIGHT, Topic.RESULTS, Topic.UNCLOSED_NIGHT):
        withdraw(topic, _subject(night))


def _ask(night: Tournament, question: str, *, as_reminder: bool = True) -> None:
    if night.club is None or night.starts_at is None or not takes_replies(night):
        return
    paths = answer_paths(night)

    def answers(player: Player) -> list[Action]:
        if player.pk not in paths:  # This member joined a moment ago.
            return []
        path = paths[player.pk]
        return [Action("Yes, I’m coming", f"{path}?coming=yes"), Action("No, I can’t", f"{path}?coming=no")]

    when = formats.date_format(night.starts_at.astimezone(night.club.zone), r"l j F \a\t H:i")
    notify_club(
        night.club,
        Topic.NIGHT,
        f"{night.club.name}: {when}",
        text="\n".join(filter(None, [question, night.venue, night.notice])),
        path=reverse("tournament", args=[night.pk]),
        actions=answers,
        subject=_subject(night),
        key=_reminder_key(night) if as_reminder else "",
    )


def _subject(night: Tournament) -> str:
    return f"night {night.pk}"


def _reminder_key(night: Tournament) -> str:
    """Return a key that changes with the starting time, so that a new time brings a new reminder."""
    return f"{_subject(night)} at {night.starts_at and night.starts_at.timestamp()}"
