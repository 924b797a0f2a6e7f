"""Taking, leaving and returning to a seat."""

import secrets

from django.db import transaction

from games.accounts.models import Player
from games.play.access import match_access
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services import invitations, matches
from games.play.services.progress import announce, load_game, load_seats, save_game
from games.web.refusals import ConflictError, ForbiddenError


@transaction.atomic
def join(match: Match, player: Player, *, by: Player, invitation: str = "") -> Match:
    """Accept a seat, take an empty seat, or return from being away.

    An empty seat must be open, or be the one that `invitation` is for.
    """
    _check_speaks_for(by, player)
    match = _lock_unfinished(match)
    seats = load_seats(match)
    seat = next((seat for seat in seats if seat.player == player), None)
    if seat is None:
        seat = invited_seat(seats, invitation) or _open_seat(match, seats, player)
        if seat is None:
            detail = (
                "An open seat needs its invitation, and this one is wrong or used. Ask the host for a link."
            )
            raise ForbiddenError(detail, code="not_invited")
        seat.match, seat.used_invitation = match, seat.invitation
        matches.assign_seat(seat, player)
        match.lane = matches.lane_for([each.player for each in seats])
        match.save(update_fields=["lane"])
    if not seat.accepted:
        seat.accepted = True
        seat.save()
        invitations.take_back(match, player)
        announce(match)
    elif seat.away and not player.is_human:
        raise ConflictError("The stand-in finishes this match; a bot cannot come back.", code="forfeited")
    elif seat.away:
        return set_away(match, seat.index, away=False)
    return match


@transaction.atomic
def leave(match: Match, player: Player, *, by: Player) -> Match:
    """Give up a player's seat, which becomes open before the start and goes to the stand-in after it.

    A friendly match is called off when its host leaves before the start, or when only house bots and borrowed
    bots remain.
    """
    _check_speaks_for(by, player)
    if match.created_by_id != player.pk and not match.seats.filter(player=player).exists():
        raise ForbiddenError(f"{player} has no seat in this match.", code="not_seated")
    match = _lock_unfinished(match)
    seats = load_seats(match)
    seat = next((seat for seat in seats if seat.player == player), None)
    if match.is_sealed:
        # A sealed match is the player's only try, so it waits for them, and no stand-in may play it.
        return match
    if seat and seat.borrowed:
        raise ConflictError(f"{player} is on the ladder, so anyone may play against it.", code="borrowed")
    hosting = match.created_by_id == player.pk and not match.ranked
    if hosting and (match.status == Match.Status.WAITING or (seat is None and _all_belong_to(by, seats))):
        return matches.abandon(match, "Its host called it off.")
    if seat is None:
        raise ConflictError("Others are playing in it, so it cannot be called off.", code="in_play")
    if match.status == Match.Status.WAITING and not match.ranked:
        seat.match = match
        invitations.take_back(match, player)
        matches.assign_seat(seat, None)
        seat.save()
        match.queued, match.lane = False, matches.lane_for([each.player for each in seats])
        match.save(update_fields=["queued", "lane"])
        announce(match)
        return match
    others = [each for each in seats if each != seat and not each.away]
    if not match.ranked and all(map(_is_nobodys_own, others)):
        return matches.abandon(match, "Its players left.")
    return set_away(match, seat.index, away=True)


@transaction.atomic
def set_away(match: Match, index: int, *, away: bool) -> Match:
    """Have the stand-in move for a seat without waiting, or stop doing so."""
    match = _lock_unfinished(match)
    seats = load_seats(match)
    if seats[index].away == away:
        return match  # Saving would take the match from its worker for no reason.
    seats[index].away, seats[index].faults_running = away, 0
    seats[index].save(update_fields=["away", "faults_running"])
    if match.status == Match.Status.PLAYING:
        save_game(match, load_game(match), seats)
    return match


@transaction.atomic
def hand_over(match: Match, index: int, person: Player) -> None:
    """Give one person's seat, with its cards and its score, to another."""
    match = _lock_unfinished(match)
    seats = load_seats(match)
    seat = seats[index]
    seat.match = match
    matches.assign_seat(seat, person)
    seat.accepted, seat.away, seat.faults_running, seat.last_fault = True, False, 0, None
    seat.save()
    if match.status == Match.Status.PLAYING:
        save_game(match, load_game(match), seats)
    else:
        announce(match)


def _open_seat(match: Match, seats: list[Seat], player: Player) -> Seat | None:
    """Return a seat that this player may take without an invitation, or None.

    Seats are opened to people, not to bots.
    """
    found = match_access(player).open_seats().filter(match=match).first() if player.is_human else None
    return seats[found.index] if found else None


def _lock_unfinished(match: Match) -> Match:
    match = matches.lock(match)
    if match.kind == Match.Kind.PAPER:
        raise ConflictError("This match is played on paper.", code="paper_match")
    if match.has_ended:
        raise ConflictError(f"This match is {match.status}.", code="match_ended")
    return match


def _check_speaks_for(by: Player, player: Player) -> None:
    if not by.speaks_for(player):
        raise ForbiddenError("You can act only for yourself and your own bots.", code="not_your_player")


def _all_belong_to(host: Player, seats: list[Seat]) -> bool:
    return all(host.speaks_for(seat.player) for seat in seats if seat.player and not _is_nobodys_own(seat))


def _is_nobodys_own(seat: Seat) -> bool:
    """Return whether the seat holds a house bot or a borrowed bot, so that nobody waits for its result."""
    return seat.borrowed or (seat.player is not None and seat.player.kind == Player.Kind.HOUSE)


def invited_seat(seats: list[Seat], invitation: str) -> Seat | None:
    """Return the open seat that this invitation is for, if any."""
    given = invitation.encode(errors="replace")
    return next(
        (s for s in seats if s.invitation and secrets.compare_digest(s.invitation.encode(), given)), None
    )
