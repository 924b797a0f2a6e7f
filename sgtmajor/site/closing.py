"""Deleting an account, while everyone else's results stay whole."""

from contextlib import suppress

from django.db import transaction

from bots.models import Bot
from bots.services.bots import erase
from games.access import own_seats
from games.accounts.models import Player
from games.accounts.services import accounts
from games.models import Match
from games.refusals import ConflictError
from games.services import matches, seats
from tournaments.models import Member, Schedule


@transaction.atomic
def close_account(player: Player) -> None:
    """The player and their bots become anonymous. The stand-in plays out any ranked match of theirs."""
    sole_charge = [club for club in player.directed_clubs.all() if club.directors.count() == 1]
    if needed := [club.name for club in sole_charge if club.members.exclude(player=player).exists()]:
        detail = f"You are the only director of {', '.join(needed)}. Add another director first."
        raise ConflictError(detail, code="only_director")
    for match in Match.objects.filter(created_by=player, status=Match.Status.WAITING, ranked=False):
        matches.abandon(match, "Its host called it off.")
    unfinished = own_seats(player).filter(match__status__in=Match.UNFINISHED, match__kind=Match.Kind.PLAYED)
    for seat in unfinished.select_related("match", "player"):
        with suppress(ConflictError):  # It may have ended meanwhile, or with another of their seats.
            if seat.player:
                seats.leave(seat.match, seat.player, by=player)
    for bot in Bot.objects.filter(player__owner=player).select_related("player"):
        bot.player.schedules.clear()
        erase(bot)
    Schedule.objects.filter(created_by=player, club=None).update(next_slot=None)
    Member.objects.filter(player=player).update(email="")
    player.directed_clubs.clear()
    accounts.anonymise(player)
