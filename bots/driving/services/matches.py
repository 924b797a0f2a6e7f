"""These services open and join matches, and make moves in them.

Always go through them, so that bots are pinned to a version, queued and logged.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bots.driving import tasks
from bots.driving.services import admission
from bots.kinds import KINDS
from bots.sandbox.limits import MOVES_IN_BANK, THINK_MS
from bots.workshop.access import check_manages
from bots.workshop.models.bot import Bot, Pin, Version
from bots.workshop.queries.bots import order_by_playability, sparring_partners
from bots.workshop.services import log
from bots.workshop.services.bots import check_can_play
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services import delays, invitations, matches
from games.play.services.moves import take_move
from games.play.services.progress import load_seats
from games.play.services.seats import join
from games.rules.observation import Observation
from games.rules.ruleset import Rules
from games.web.background import enqueue
from games.web.refusals import ConflictError, InvalidError

_BATCH = 500


@transaction.atomic
def open_match(terms: matches.Terms, lineup: Sequence[Player | None], *, by: Player, seed: str = "") -> Match:
    """Open a friendly match, which starts once everyone has accepted. None in `lineup` is an open seat."""
    matches.check_room_to_host(by)
    limits.spend("new matches", by)
    [match] = matches.create_matches(terms, [lineup], host=by, seeds=[seed])
    seats_changed(match)
    for seat in load_seats(match):
        if seat.player and not seat.accepted:
            invitations.send(match, seat.player, by=by)
    return match


@transaction.atomic
def join_match(match: Match, player: Player, *, by: Player, invitation: str = "") -> None:
    seats_changed(join(match, player, by=by, invitation=invitation))


def play_move(
    match_id: UUID, move: dict[str, Any], *, by: Player, arrived: datetime | None = None
) -> Observation:
    """Make a move that came through the API. A bot's move is logged, whether or not it is accepted."""
    is_bot, arrived = by.kind == Player.Kind.BOT, arrived or timezone.now()
    try:
        taken = take_move(match_id, move["version"], move["choice"], by=by, arrived=arrived)
    except (InvalidError, ConflictError) as refusal:
        if is_bot:
            log.record_refused_move(match_id, by, move, refusal)
        raise
    if is_bot and taken.decision_type:
        with transaction.atomic():
            log.record_polled_move(match_id, by, move, decision=taken.decision_type)
            delays.refund_move(by, taken.observation, since=arrived)
    return taken.observation


@transaction.atomic
def queue_matches(
    terms: matches.Terms,
    lineups: Sequence[Sequence[Player]],
    *,
    host: Player | None = None,
    seeds: Sequence[str] = (),
    versions: Mapping[int, int] | None = None,
) -> list[Match]:
    """Create matches whose players need not accept. Each starts when its bots have room, in the order given.

    `versions` maps a player's id to the id of a version to play, in place of the version that suits the
    rules.
    """
    made = matches.create_matches(terms, lineups, host=host, seeds=seeds)
    for start in range(0, len(made), _BATCH):
        batch = [match.pk for match in made[start : start + _BATCH]]
        seats = list(Seat.objects.filter(match__in=batch, player__kind=Player.Kind.BOT))
        _pin_versions(seats, terms.rules, {**_borrow_sparring_partners(seats), **(versions or {})})
        _choose_lanes(made[start : start + _BATCH])
        Match.objects.filter(pk__in=batch).update(queued=True)
    enqueue(tasks.admit)
    return made


def seats_changed(match: Match) -> None:
    """Pin the bots' versions, and start or queue the match if it is full.

    Call this with the match locked, in the transaction that gave out or accepted a seat.
    """
    if match.status != Match.Status.WAITING:
        return
    seats = load_seats(match)
    for seat in seats:
        if seat.player:
            check_can_play(seat.player, ranked=False)
    bot_seats = [seat for seat in seats if seat.player and seat.player.kind == Player.Kind.BOT]
    # A seat that was given up may still carry its last bot's pin.
    for pin in Pin.objects.filter(seat__match=match).select_related("seat", "version"):
        if pin.version.bot_id != pin.seat.player_id:
            pin.delete()
    _pin_versions(bot_seats, match.rules, None if match.ranked else _borrow_sparring_partners(bot_seats))
    _choose_lanes([match])
    if match.ranked or not all(seat.accepted for seat in seats):
        return  # A tournament queues its own matches, and may be holding this match back.
    if match.lane == Match.Lane.LIVE:
        matches.start_if_seated(match)
    else:
        Match.objects.filter(pk=match.pk).update(queued=True)
        admission.admit(only=match)


@transaction.atomic
def practise(
    bot: Bot, terms: matches.Terms, opponents: Sequence[Player], count: int, *, by: Player
) -> list[Match]:
    """Queue unranked matches against house bots, the owner's other bots or ladder bots.

    The seats rotate with each match.
    """
    check_manages(bot, by=by)
    for opponent in opponents:
        check_can_play(opponent, ranked=False, attr="opponents")
        is_at_hand = opponent.kind == Player.Kind.HOUSE or opponent.owner_id == by.pk
        if not (is_at_hand or sparring_partners().filter(pk=opponent.pk).exists()):
            detail = (
                "Practise against house bots, your own, or uploaded bots on the ladder. "
                f"To play {opponent}, invite them to a match."
            )
            raise InvalidError(detail, code="not_your_player", attr="opponents")
    matches.check_room_to_host(by, wanted=count)
    limits.spend("practice matches", by, count)
    if terms.seconds_per_move is None:
        bank = terms.bank_seconds or matches.BOT_BANK_SECONDS
        terms = replace(terms, seconds_per_move=matches.ARENA_SECONDS_PER_MOVE, bank_seconds=bank)
    lineup = [bot.player, *opponents]
    return queue_matches(terms, [lineup[-turn % 3 :] + lineup[: -turn % 3] for turn in range(count)], host=by)


def _borrow_sparring_partners(seats: list[Seat]) -> dict[int, int]:
    """Seat each invited bot that anyone may play. Return the id of its ladder version, by player id."""
    invited = [seat for seat in seats if not seat.accepted]
    partners = sparring_partners().filter(pk__in=[seat.player_id for seat in invited])
    versions: dict[int, int] = dict(partners.values_list("pk", "current")) if invited else {}
    borrowed = [seat for seat in invited if seat.player_id in versions]
    for seat in borrowed:
        seat.accepted = seat.borrowed = True
    Seat.objects.bulk_update(borrowed, ["accepted", "borrowed"])
    return versions


def _pin_versions(seats: list[Seat], rules: Rules, versions: Mapping[int, int] | None = None) -> None:
    theirs = Version.objects.filter(bot__in={seat.player_id for seat in seats})
    playing: dict[int | None, int] = dict(order_by_playability(theirs, rules).values_list("bot", "pk"))
    playing.update((versions or {}).items())
    pins = [Pin(seat=seat, version_id=playing[seat.player_id]) for seat in seats]
    Pin.objects.bulk_create(pins, ignore_conflicts=True)  # A seat that has a pin keeps it.
    driven = [name for name, kind in KINDS.items() if kind.driven]
    Seat.objects.filter(pk__in=[seat.pk for seat in seats], pin__version__kind__in=driven).update(driven=True)
    _set_metered_clocks(seats)


def _set_metered_clocks(seats: list[Seat]) -> None:
    kinds = [name for name, kind in KINDS.items() if kind.metered]
    metered = Seat.objects.filter(pk__in=[seat.pk for seat in seats], pin__version__kind__in=kinds)
    for asked in set(metered.values_list("match__think_ms", flat=True)):
        think_ms = min(asked or THINK_MS, settings.MOST_THINK_MS)
        metered.filter(match__think_ms=asked).update(move_ms=think_ms, bank_ms=think_ms * MOVES_IN_BANK)


def _choose_lanes(pinned: Sequence[Match]) -> None:
    """Move each match that has no remote bot off the lanes that are meant for waiting on remote bots."""
    remote = [name for name, kind in KINDS.items() if kind.remote]
    for lane, instead in ((Match.Lane.ARENA, Match.Lane.COMPUTE), (Match.Lane.MIXED, Match.Lane.LIVE)):
        if on_lane := {match.pk: match for match in pinned if match.lane == lane}:
            waits = Seat.objects.filter(match__in=on_lane, pin__version__kind__in=remote)
            leaving = on_lane.keys() - set(waits.values_list("match", flat=True))
            Match.objects.filter(pk__in=leaving).update(lane=instead)
            for pk in leaving:
                on_lane[pk].lane = instead
