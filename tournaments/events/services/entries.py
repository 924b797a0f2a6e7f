"""Entering tournaments and withdrawing from them."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bots.workshop.services.bots import check_can_play
from bots.workshop.services.checks import request_entry_check
from games.accounts.models import Player
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.clubs.services import members
from tournaments.events import signals
from tournaments.events.access import directs
from tournaments.events.kinds import kind_of
from tournaments.events.limits import MOST_ARENA_BOTS, MOST_CLUB_PLAYERS
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import Event
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import event_settings, lifecycle, removals


@transaction.atomic
def enter(tournament: Tournament, player: Player, *, by: Player) -> tuple[Entry, bool]:
    """Enter a player, and return the entry and whether it is new. Entering again undoes a withdrawal."""
    tournament = _lock_unfinished(tournament)
    check_may_enter(tournament, tournament.kind, player, by=by)
    removals.check_not_removed(tournament, player, by=by)
    if by.speaks_for(player):
        members.accept(tournament.club_id, by=by)
    entry = tournament.entries.filter(player=player).first()
    if entry and entry.withdrawn_at is None:
        return entry, False
    kind_of(tournament).check_entry(tournament, player, field_of(tournament))
    check_room(tournament.entries.filter(withdrawn_at=None).count(), arena=tournament.is_arena)
    request_entry_check(player, event_settings.bot_clock(tournament)[0], tournament.rules)
    return Entry.objects.update_or_create(
        tournament=tournament, player=player, defaults={"withdrawn_at": None}
    )


@transaction.atomic
def withdraw(entry: Entry, *, by: Player) -> None:
    """Withdraw an entry. Its results stay, and an entry that was never seated is deleted."""
    tournament = _lock_unfinished(entry.tournament)
    check_may_withdraw(tournament, entry.player, by=by)
    removals.note_withdrawal(tournament, entry.player, by=by)
    standing = tournament.entries.filter(pk=entry.pk, withdrawn_at=None)
    if not (entry.places.exists() or entry.results.exists() or entry.penalties.exists()):
        standing.delete()
    elif standing.update(withdrawn_at=timezone.now()):
        kind_of(tournament).after_withdrawal(tournament, entry)
    signals.withdrawn.send(Tournament, tournament=tournament, player=entry.player)


def field_of(tournament: Tournament) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=tournament.entries.filter(withdrawn_at=None).values("player"))


def check_may_enter(event: Event, kind: str, player: Player, *, by: Player) -> None:
    """Refuse unless `by` may enter the player.

    Anyone may enter themselves or their bot, and a director may enter anyone who has no owner.
    """
    if kind == Tournament.Kind.ARENA and player.is_human:
        detail = (
            f"An arena is for bots, and {player} is a person. People play in online and paper tournaments."
        )
        raise InvalidError(detail, code="bots_only", attr="player")
    if kind == Tournament.Kind.PAPER and not player.is_human:
        raise InvalidError("A bot cannot play on paper.", code="people_only", attr="player")
    if not (by.speaks_for(player) or by.is_admin or (player.owner_id is None and directs(by, event))):
        detail = f"Only {'its owner' if player.owner_id else 'a director'} may enter {player}."
        raise ForbiddenError(detail, code="not_your_player", attr="player")
    if by.is_human and not by.has_account and not by.memberships.filter(club=event.club_id).exists():
        # A director can rename and merge members who have no account, and so could change another club's
        # standings.
        detail = "Without an account you can enter only your own club's events. Sign up first."
        raise ForbiddenError(detail, code="needs_account")
    check_can_play(player, ranked=True, attr="player")


def check_may_withdraw(event: Tournament | Schedule, player: Player, *, by: Player) -> None:
    if not (by.speaks_for(player) or directs(by, event)):
        detail = "You can withdraw only yourself and your own bots. Ask a director."
        raise ForbiddenError(detail, code="not_your_player")
    kind_of(event).check_withdrawal(event, player, by=by)


def check_room(entered: int, *, arena: bool) -> None:
    most = MOST_ARENA_BOTS if arena else MOST_CLUB_PLAYERS
    if entered >= most:
        raise ConflictError(f"The field is full: it holds at most {most:,}.", code="field_full")


def _lock_unfinished(tournament: Tournament) -> Tournament:
    tournament = lifecycle.lock(tournament)
    if tournament.has_ended:
        raise ConflictError(f"This tournament is {tournament.status}.", code="tournament_ended")
    return tournament
