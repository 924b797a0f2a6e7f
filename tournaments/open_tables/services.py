"""Finding people to play with: opening seats, inviting clubmates, and falling back on house bots."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from bots.driving.services.matches import join_match, open_match, seats_changed
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services import invitations, matches
from games.play.services.locks import hold_lock
from games.play.services.progress import announce, load_seats
from games.rules.ruleset import resolve
from games.web.refusals import ConflictError, ForbiddenError, InvalidError, NotFoundError
from tournaments.clubs.access import clubs_of
from tournaments.open_tables.models import OpenSeat
from tournaments.open_tables.queries import clubmates_of, seats_open_to, tables_open_to

QUICK_TERMS = matches.Terms(resolve({"rounds": 3}), seconds_per_move=60)
"""Strangers play with a clock, so that a player who walks away cannot hold up the others."""
BOTS_OFFERED_AFTER = timedelta(seconds=30)
LAPSES_AFTER = timedelta(minutes=10)


@transaction.atomic
def play_with_people(*, by: Player) -> Match:
    """Seat the player at an open table, or make a new table.

    A player who is already waiting at a table stays there.
    """
    if not by.is_human:
        raise ForbiddenError("This is for people. Bots have the ladder.", code="people_only")
    hold_lock("open tables")  # Two people who ask at the same moment must get the same table.
    if waiting := _waiting_at(by):
        return waiting
    for table in tables_open_to(by)[:5]:
        matches.lock(table)  # Someone may be taking the table's last seat from the list of open tables.
        if seats_open_to(by).filter(match=table).exists():
            join_match(table, by, by=by)
            return table
    match = open_match(QUICK_TERMS, [by, None, None], by=by)
    lapses_at = timezone.now() + LAPSES_AFTER
    OpenSeat.objects.bulk_create(
        OpenSeat(seat=seat, lapses_at=lapses_at) for seat in match.seats.filter(player=None)
    )
    return match


@transaction.atomic
def set_opening(match: Match, index: int, *, is_open: bool, club: int | None = None, by: Player) -> None:
    """Open a seat to anyone or to a club, or keep it for whoever has its link.

    An unanswered invitation is taken back.
    """
    seat = _free_seat(match, index, by=by)
    if club is not None and not clubs_of(by).filter(pk=club).exists():
        raise InvalidError("You can open a seat only to a club of your own.", code="not_member", attr="club")
    if seat.player:
        _give(seat, None)
    OpenSeat.objects.filter(seat=seat).delete()
    if is_open:
        OpenSeat.objects.create(seat=seat, club_id=club)
    announce(seat.match)


@transaction.atomic
def invite(match: Match, index: int, clubmate: int, *, by: Player) -> None:
    """Keep a seat for a clubmate, and tell them."""
    seat = _free_seat(match, index, by=by)
    player = clubmates_of(by).filter(pk=clubmate).first()
    if player is None:
        raise InvalidError("Choose a member of one of your clubs.", code="not_clubmate", attr="player")
    if seat.player == player:
        return
    if seat.match.seats.filter(player=player).exists():
        raise ConflictError(f"{player.name} already has a seat here.", code="seated_twice", attr="player")
    limits.spend("invitations", by)
    OpenSeat.objects.filter(seat=seat).delete()
    _give(seat, player)
    invitations.send(seat.match, player, by=by)


@transaction.atomic
def seat_house_bots(match: Match, bot: Player, *, by: Player) -> None:
    """Give every empty seat to a house bot.

    At a table made by "Play with people", anyone seated may do this.
    """
    match = matches.lock(match)
    if not may_seat_house_bots(match, by):
        raise ForbiddenError("Only the host can give the empty seats to bots.", code="not_host")
    if bot.kind != Player.Kind.HOUSE:
        raise InvalidError(f"{bot} is not a house bot.", code="not_house_bot", attr="bot")
    _check_waiting(match)
    for seat in load_seats(match):
        if seat.player is None:
            seat.match = match
            _give(seat, bot)


def may_seat_house_bots(match: Match, player: Player) -> bool:
    is_quick = OpenSeat.objects.filter(seat__match=match, lapses_at__isnull=False).exists()
    return match.created_by_id == player.pk or (is_quick and match.seats.filter(player=player).exists())


def call_off_lapsed() -> None:
    """Call off the tables that "Play with people" made a while ago, whose players have probably gone."""
    lapsed = OpenSeat.objects.filter(lapses_at__lte=timezone.now())
    for match in Match.objects.filter(pk__in=lapsed.values("seat__match"))[:100]:
        with transaction.atomic():
            if matches.lock(match).status == Match.Status.WAITING:
                matches.abandon(match, "Not enough people came.")
            OpenSeat.objects.filter(seat__match=match).delete()


def _waiting_at(player: Player) -> Match | None:
    """Return the table made by "Play with people" at which the player is waiting."""
    quick = OpenSeat.objects.filter(lapses_at__isnull=False).values("seat__match")
    return Match.objects.filter(pk__in=quick, status=Match.Status.WAITING, seats__player=player).first()


def _free_seat(match: Match, index: int, *, by: Player) -> Seat:
    """Lock the host's match, and return a seat that nobody has accepted."""
    match = matches.lock(match)
    if match.created_by_id != by.pk:
        raise ForbiddenError("Only the host can say who may take a seat.", code="not_host")
    seat = next((seat for seat in load_seats(match) if seat.index == index), None)
    if seat is None:
        raise NotFoundError
    _check_waiting(match)
    if seat.accepted:
        raise ConflictError("Someone has taken that seat.", code="seat_taken")
    seat.match = match
    return seat


def _check_waiting(match: Match) -> None:
    if match.status != Match.Status.WAITING or match.ranked:
        raise ConflictError("This table's seats can no longer be changed.", code="not_waiting")


def _give(seat: Seat, player: Player | None) -> None:
    """Change who holds a seat of a locked match, and start the match if that fills it."""
    match = seat.match
    if seat.player:
        invitations.take_back(match, seat.player)
    seat.used_invitation = seat.invitation or seat.used_invitation
    matches.assign_seat(seat, player)
    seat.accepted = seat.driven
    seat.save()
    match.lane = matches.lane_for([each.player for each in load_seats(match)])
    match.save(update_fields=["lane"])
    announce(match)
    seats_changed(match)
