"""This module merges two players into one."""

from django.db.models import Q

from games.accounts.models import Player
from games.accounts.services import accounts
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.web.refusals import ConflictError
from tournaments.clubs import signals


def merge_players(duplicate: Player, *, into: Player) -> None:
    """Move a duplicate's results to `into`, and erase its name and links. Call it in a transaction."""
    signals.players_merging.send(Player, duplicate=duplicate, into=into)
    _check_one_person(duplicate, into)
    Seat.objects.filter(player=duplicate).update(player=into)
    Match.objects.filter(created_by=duplicate).update(created_by=into)
    accounts.anonymise(duplicate)


def has_acted(player: Player) -> bool:
    """Return whether a player has played friendlies or entered scores, which a merge would carry over."""
    seats = Seat.objects.filter(player=player).values("match")
    friendly = Match.objects.filter(Q(created_by=player) | Q(pk__in=seats), ranked=False)
    return friendly.exists() or any(yes for _, yes in signals.scores_entered_by.send(Player, player=player))


def _check_one_person(duplicate: Player, into: Player) -> None:
    matches = Match.objects.filter(seats__player=duplicate)
    if matches.filter(seats__player=into).exists():
        raise ConflictError("They have sat in the same match, so they are two people.", code="two_people")
    if matches.filter(kind=Match.Kind.PLAYED, status__in=Match.UNFINISHED).exists():
        raise ConflictError(f"{duplicate} is in a match. Try again when it ends.", code="in_a_match")
