"""Setting matches up, starting them and calling them off."""

import logging
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import zip_longest

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import limits
from games.play import sql
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services import invitations
from games.play.services.progress import announce, save_game
from games.rules import dealing
from games.rules.game import Game
from games.rules.ruleset import Rules
from games.web.refusals import InvalidError

logger = logging.getLogger(__name__)

FORGOTTEN_AFTER = timedelta(days=30)

ARENA_SECONDS_PER_MOVE = 2
"""The default move time in an arena. Checks and practice use it too, so that they predict an arena."""

# A remote bot always has a clock, or it could stall a match that has no clock.
BOT_SECONDS_PER_MOVE = 5
BOT_BANK_SECONDS = 10
# A bot's clock is also capped, because a worker waits on each call.
MOST_BOT_SECONDS_PER_MOVE = 60
MOST_BOT_BANK_SECONDS = 600


@dataclass(frozen=True)
class Terms:
    """The rules, clock and visibility of a new match."""

    rules: Rules
    seconds_per_move: float | None = None
    bank_seconds: float = 0
    visibility: str = Match.Visibility.PUBLIC
    first_dealer: int | None = None
    ranked: bool = False
    anonymous: bool = False
    hidden: bool = False
    frozen: bool = False
    sealed_until: datetime | None = None
    account: int | None = None
    """A match with no host uses this player's share of the workers."""
    think_ms: int | None = None
    spare: bool = False
    """If true, the match uses only the time that other matches leave spare."""


def create_matches(
    terms: Terms,
    lineups: Sequence[Sequence[Player | None]],
    *,
    host: Player | None = None,
    seeds: Sequence[str] = (),
) -> list[Match]:
    """Create a waiting match for each lineup of three, in which None is an open seat.

    The host, their bots and house bots are seated at once, and other players must accept. With no host, all
    are seated. Each match takes the next of `seeds`, or else gets a new seed.
    """
    matches, seats = [], []
    for lineup, given in zip_longest(lineups, seeds):
        check_lineup(lineup)
        seed = given or dealing.new_seed()
        match = Match(
            options=terms.rules.document,
            seconds_per_move=terms.seconds_per_move,
            bank_seconds=terms.bank_seconds,
            visibility=terms.visibility,
            ranked=terms.ranked,
            anonymous=terms.anonymous,
            hidden=terms.hidden,
            frozen=terms.frozen,
            sealed_until=terms.sealed_until,
            think_ms=terms.think_ms,
            seed=seed,
            first_dealer=dealing.first_dealer(seed) if terms.first_dealer is None else terms.first_dealer,
            lane=Match.Lane.SPARE if terms.spare else lane_for(lineup),
            created_by=host,
            account_id=(host.owner_id or host.pk) if host else terms.account,
        )
        matches.append(match)
        for index, player in enumerate(lineup):
            seat = Seat(match=match, index=index)
            assign_seat(seat, player)
            if player:
                seat.accepted = host is None or player.kind == Player.Kind.HOUSE or host.speaks_for(player)
            seats.append(seat)
    with transaction.atomic():
        Match.objects.bulk_create(matches, batch_size=500)
        Seat.objects.bulk_create(seats, batch_size=1000)
    return matches


def check_room_to_host(host: Player, *, wanted: int = 1) -> None:
    account = host.owner_id or host.pk  # A match that a bot hosts counts against its owner's quota.
    hosted = Match.objects.filter(Q(created_by=account) | Q(created_by__owner=account))
    held = hosted.filter(status__in=Match.UNFINISHED)
    limits.check_quota("unfinished matches", host, held=held, wanted=wanted)


def check_lineup(lineup: Sequence[Player | None]) -> None:
    for player in lineup:
        if player and player.kind != Player.Kind.HOUSE and lineup.count(player) > 1:
            detail = f"{player} cannot hold two seats; only a house bot can."
            raise InvalidError(detail, code="seated_twice", attr="seats")


def lane_for(lineup: Sequence[Player | None]) -> str:
    remote = any(player and player.kind == Player.Kind.BOT for player in lineup)
    if any(player is None or player.is_human for player in lineup):
        return Match.Lane.MIXED if remote else Match.Lane.LIVE
    return Match.Lane.ARENA if remote else Match.Lane.COMPUTE


def assign_seat(seat: Seat, player: Player | None) -> None:
    """Give a seat to a player who has yet to accept it, or open the seat if `player` is None.

    The seat is not saved.
    """
    seconds, bank = seat.match.seconds_per_move, seat.match.bank_seconds
    seat.player, seat.accepted, seat.borrowed = player, False, False
    seat.invitation = "" if player else secrets.token_urlsafe(18)
    seat.driven = player is not None and player.kind == Player.Kind.HOUSE
    if seat.driven:
        seconds = None
    elif player and player.kind == Player.Kind.BOT:
        if seconds is None:
            seconds, bank = BOT_SECONDS_PER_MOVE, BOT_BANK_SECONDS
        seconds, bank = min(seconds, MOST_BOT_SECONDS_PER_MOVE), min(bank, MOST_BOT_BANK_SECONDS)
    seat.move_ms, seat.bank_ms = (None, 0) if seconds is None else (round(seconds * 1000), round(bank * 1000))


def lock(match: Match) -> Match:
    """Return a fresh copy of the match, locked until the transaction ends."""
    return Match.objects.select_for_update(no_key=True).get(pk=match.pk)


def start_if_seated(match: Match) -> None:
    """Deal the first round of a locked match, if it is waiting and all have accepted."""
    seats = sql.seats_of(match.pk)
    if match.status == Match.Status.WAITING and all(seat.accepted for seat in seats):
        save_game(match, Game.from_seed(match.rules, match.seed, match.first_dealer), seats)


@transaction.atomic
def abandon(match: Match, reason: str) -> Match:
    """End a match without a result, unless it has ended already. Its finished rounds are kept."""
    match = lock(match)
    if not match.has_ended:
        if match.status == Match.Status.WAITING and not match.ranked:
            invitations.take_back(match)
        match.status, match.ended_at, match.end_reason = Match.Status.ABANDONED, timezone.now(), reason
        match.awaiting = match.deadline = match.due_at = match.lease_until = None
        match.queued = False
        match.fence += 1
        match.save()
        announce(match)
        logger.info("Abandoned match %s: %s", match.pk, reason)
    return match


def abandon_forgotten() -> None:
    """Abandon idle friendly matches, which would otherwise count against their hosts' quotas for ever."""
    long_ago = timezone.now() - FORGOTTEN_AFTER
    idle = Q(status=Match.Status.PLAYING, turn_started_at__lt=long_ago)
    idle |= Q(status=Match.Status.WAITING, created_at__lt=long_ago)
    for match in Match.objects.filter(idle, kind=Match.Kind.PLAYED, ranked=False)[:500]:
        abandon(match, f"Nobody moved for {FORGOTTEN_AFTER.days} days.")
