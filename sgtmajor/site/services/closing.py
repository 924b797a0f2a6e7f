"""Deleting an account, without changing anyone else's results."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Q

from bots.workshop.models.bot import Bot
from bots.workshop.services.bots import erase
from games.accounts.models import Player
from games.accounts.services import accounts
from games.play.access import own_seats
from games.play.models.match import Match
from games.play.services import matches, seats
from games.web.refusals import ConflictError
from tournaments.clubs.access import banned_clubs
from tournaments.clubs.models.club import Club, Member
from tournaments.contests.services import marks
from tournaments.daily.services.attempts import set_listed
from tournaments.events.access import directed_by
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.week.models import Reply


@transaction.atomic
def close_account(player: Player) -> None:
    """Make the player and their bots anonymous. The stand-in finishes any ranked match of theirs."""
    directed_alone = [
        club for club in player.directed_clubs.all() if club.directors.filter(ban=None).count() == 1
    ]
    if needed := [club.name for club in directed_alone if club.members.exclude(player=player).exists()]:
        detail = f"You are the only director of {', '.join(needed)}. Add another director first."
        raise ConflictError(detail, code="only_director")
    leave_everything(player, "Its director closed their account.")
    for bot in Bot.objects.filter(player__owner=player).select_related("player"):
        erase(bot)
    Member.objects.filter(player=player).update(email="", reference="")
    Reply.objects.filter(member__player=player).delete()
    marks.erase(player)
    set_listed(False, by=player)
    player.directed_clubs.clear()
    accounts.anonymise(player)


def leave_everything(player: Player, reason: str) -> None:
    """Give up the seats of a player and their bots, and stop the events that nobody else could run."""
    others = Club.directors.through.objects.filter(player__ban=None).exclude(player=player)
    theirs_alone = directed_by(player) & (~Q(club__in=others.values("club")) | Q(club__in=banned_clubs()))
    Schedule.objects.filter(theirs_alone).update(next_slot=None)
    Schedule.entrants.through.objects.filter(player__owner=player).delete()
    for tournament in Tournament.objects.filter(theirs_alone, status__in=Tournament.UNFINISHED):
        lifecycle.cancel(tournament, by=player, reason=reason)
    for match in Match.objects.filter(created_by=player, status=Match.Status.WAITING, ranked=False):
        matches.abandon(match, "Its host called it off.")
    unfinished = own_seats(player).filter(match__status__in=Match.UNFINISHED, match__kind=Match.Kind.PLAYED)
    for seat in unfinished.select_related("match", "player"):
        # The match may have just ended, by a last move or by our leaving another of its seats.
        with suppress(ConflictError):
            if seat.player:
                seats.leave(seat.match, seat.player, by=player)
