"""Telling people of their turn in a slow match.

A move writes nothing extra for this. The match's own row says whose turn it is, and a sweep reads that.
A page that is open announces a turn by itself, in alerts.js.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from games.accounts.models import Player
from games.notifications import presence
from games.notifications.models import Notification, Topic
from games.notifications.services import match_subject, notify
from games.play.models.match import Match
from games.play.models.seat import Seat

LEAST_SECONDS_PER_MOVE = 120
"""A match with a faster clock gets no reminders, since it would run out before anyone could come back."""
REMIND_AFTER = timedelta(seconds=5)
MOST_AT_ONCE = 100
_PEOPLE = (Player.Kind.PERSON, Player.Kind.GUEST)


def note_looking(match: Match, player: Player, seconds: float = 0) -> None:
    """Record that a player has the match's table in view for the next `seconds`.

    The player is sent no notification about the match meanwhile.
    """
    if player.is_human:
        presence.note_looking(player.pk, match_subject(match.pk), max(seconds, 0))


def remind_of_turns() -> None:
    """Notify whoever is awaited and is not looking, and withdraw the reminders of turns that are over."""
    # Read reminders before turns, so that a reminder that another sweep has just made does not look stale.
    reminded = set(Notification.objects.filter(topic=Topic.TURN).values_list("key", flat=True))
    other_people = Seat.objects.filter(match=OuterRef("pk"), player__kind__in=_PEOPLE).exclude(
        player=OuterRef("awaiting")
    )
    # A match with no clock needs a reminder only if another person is waiting, and not just bots.
    slow = Q(seconds_per_move__gte=LEAST_SECONDS_PER_MOVE) | Q(Exists(other_people), seconds_per_move=None)
    awaited = Match.objects.filter(
        slow,
        status=Match.Status.PLAYING,
        awaiting__kind__in=_PEOPLE,
        hidden=False,
        turn_started_at__lte=timezone.now() - REMIND_AFTER,
    )
    turns = {
        f"turn {pk} {version}": (pk, version, (player_id, match_subject(pk)))
        for pk, version, player_id in awaited.order_by().values_list("pk", "version", "awaiting")
    }
    if over := reminded - turns.keys():
        Notification.objects.filter(topic=Topic.TURN, key__in=over).delete()
    new = {key: turn for key, turn in turns.items() if key not in reminded}
    watched = presence.watched(look for _, _, look in new.values())
    for key in [key for key, (_, _, look) in new.items() if look not in watched][:MOST_AT_ONCE]:
        pk, version, _ = new[key]
        match = awaited.filter(pk=pk, version=version).select_related("awaiting").first()
        if match and match.awaiting:
            _remind(match, match.awaiting, key)


def _remind(match: Match, player: Player, key: str) -> None:
    others = [] if match.anonymous else list(Player.objects.filter(seats__match=match).exclude(pk=player.pk))
    company = f", with {' and '.join(each.name for each in others)}" if others else ""
    notify(
        player,
        Topic.TURN,
        "It is your turn",
        text=f"Round {match.round_number}{company}.",
        path=reverse("match", args=[match.pk]),
        mentions=others,
        subject=match_subject(match.pk),
        key=key,
    )
