"""Finding matches, and showing each viewer only what they may know of one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet, prefetch_related_objects
from django.utils import timezone

from games.accounts.models import Player
from games.play.access import MatchAccess, match_access, own_seats
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.names import seat_name, with_letters
from games.play.queries.stand_ins import StandInPlay, stand_in_play
from games.rules.ruleset import Rules
from games.web.refusals import NotFoundError

IDLE_AFTER = timedelta(minutes=10)
PAPER_IDLE_AFTER = timedelta(hours=3)
_PLAYERS_ARE_KNOWN = Q(anonymous=False) | Q(ended_at__isnull=False)


@dataclass(frozen=True)
class ShownSeat:
    index: int
    player: Player | None
    """This is None while the seat is open or its player is hidden."""
    accepted: bool
    away: bool
    invitation: str | None
    """The secret that takes an open seat. Only the host is shown it."""
    invitation_path: str | None
    stand_in_rounds: int
    fault_points: int


@dataclass(frozen=True)
class ShownMatch:
    """This is a match as one viewer sees it, without the players, seed and invitations hidden from them."""

    id: UUID
    kind: str
    status: str
    seats: list[ShownSeat]
    totals: list[int]
    winners: list[int]
    round: int
    version: int
    rules: Rules
    seconds_per_move: float | None
    bank_seconds: float
    visibility: str
    ranked: bool
    seed_hash: str | None
    seed: str | None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    end_reason: str
    is_pruned: bool
    viewer_is_host: bool
    your_turn: bool
    sealed_until: datetime | None
    is_sealed: bool

    @property
    def rules_text(self) -> list[str]:
        return self.rules.describe()

    @property
    def handles(self) -> list[str | None]:
        return [seat.player.handle if seat.player else None for seat in self.seats]

    @property
    def names(self) -> list[str]:
        """Return what pages call the player in each seat."""
        kinds = {seat.player.kind for seat in self.seats if seat.player}
        has_people = Player.Kind.PERSON in kinds or Player.Kind.GUEST in kinds
        return with_letters([seat_name(seat.player, seat.accepted, has_people) for seat in self.seats])


def visible_matches(viewer: Player | None) -> QuerySet[Match]:
    return match_access(viewer).matches()


def get_match(viewer: Player | None, match_id: UUID | str) -> Match:
    """Return the stored match, secrets included. Pass it through `show_match` before showing it."""
    match = visible_matches(viewer).filter(pk=match_id).first()
    if match is None:
        raise NotFoundError
    return match


def own_seat_in(viewer: Player | None, match_id: UUID) -> Seat | None:
    """Return the viewer's seat, which a `ShownMatch` does not reveal if the match is anonymous."""
    return Seat.objects.filter(match=match_id, player=viewer).first() if viewer else None


def find_matches(
    viewer: Player | None,
    *,
    player: str | None = None,
    tournament: int | None = None,
    status: str | None = None,
    ranked: bool | None = None,
) -> QuerySet[Match]:
    """Return the visible matches that meet every condition given, newest first. `player` is a handle."""
    conditions = {"table_match__tournament": tournament, "status": status, "ranked": ranked}
    given = {name: value for name, value in conditions.items() if value is not None}
    return visible_matches(viewer).filter(played_by(player) if player else Q(), **given)


def played_by(handle: str) -> Q:
    """Select the matches in which this player is known to sit."""
    seats = Seat.objects.filter(player__in=Player.objects.with_handle(handle))
    return _PLAYERS_ARE_KNOWN & Q(pk__in=seats.values("match"))


def belonging_to(player: Player) -> Q:
    """Select the matches that a player hosts, or in which they or their bots sit."""
    # Listing an owner's anonymous matches would let two owners work out who sits where.
    return Q(created_by=player) | Q(pk__in=own_seats(player).values("match")) & _PLAYERS_ARE_KNOWN


def awaiting(player: Player) -> QuerySet[Match]:
    """Return the matches in which it is this person's turn, the longest wait first."""
    return Match.objects.filter(awaiting=player, hidden=False).order_by("turn_started_at")


def worth_listing(viewer: Player | None) -> Q:
    """Return a filter that omits waiting friendly matches.

    It keeps any that are the viewer's, or that have a seat for the viewer.
    """
    offered = Q(pk__in=match_access(viewer).open_seats().values("match"))
    return ~Q(status=Match.Status.WAITING, ranked=False) | offered | (belonging_to(viewer) if viewer else Q())


def recently_active() -> Q:
    """Select the matches in play that had a recent move, or that were recently begun on paper."""
    now = timezone.now()
    recent = Q(turn_started_at__gt=now - IDLE_AFTER)
    recent |= Q(kind=Match.Kind.PAPER, started_at__gt=now - PAPER_IDLE_AFTER)
    return recent & Q(status=Match.Status.PLAYING)


def show_match(viewer: Player | None, match: Match) -> ShownMatch:
    return show_matches(viewer, [match])[0]


def show_matches(viewer: Player | None, matches: Iterable[Match]) -> list[ShownMatch]:
    """Return the rows for play/parts/match_list.html and the API, in a fixed number of queries.

    For example, `show_matches(me, find_matches(me, tournament=3)[:10])`.
    """
    matches, access = list(matches), match_access(viewer)
    prefetch_related_objects(matches, Prefetch("seats", Seat.objects.select_related("player")))
    stand_ins = stand_in_play(matches)
    return [_show(match, access, stand_ins) for match in matches]


def _show(match: Match, access: MatchAccess, stand_ins: dict[tuple[UUID, int], StandInPlay]) -> ShownMatch:
    is_host = access.viewer is not None and access.viewer.pk == match.created_by_id
    seats = []
    for seat, player in zip(match.seats.all(), access.players(match), strict=True):
        stand_in = stand_ins[match.pk, seat.index] if player else StandInPlay()
        is_charged = match.ranked and player is not None and player.owner_id is not None
        invitation = seat.invitation if is_host and not match.has_ended else ""
        seats.append(
            ShownSeat(
                index=seat.index,
                player=player,
                accepted=seat.accepted,
                away=seat.away and player is not None,
                invitation=invitation or None,
                invitation_path=f"/matches/{match.pk}/?invitation={invitation}" if invitation else None,
                stand_in_rounds=stand_in.rounds,
                fault_points=stand_in.cost if is_charged else 0,
            )
        )
    return ShownMatch(
        id=match.pk,
        kind=match.kind,
        status=match.status,
        seats=seats,
        totals=match.totals,
        winners=match.winners,
        round=match.round_number,
        version=match.version,
        rules=match.rules,
        seconds_per_move=match.seconds_per_move,
        bank_seconds=match.bank_seconds,
        visibility=match.visibility,
        ranked=match.ranked,
        seed_hash=match.seed_hash,
        seed=(match.seed or None) if access.shows_seed(match) else None,
        created_at=match.created_at,
        started_at=match.started_at,
        ended_at=match.ended_at,
        end_reason=match.end_reason,
        is_pruned=match.pruned_at is not None,
        viewer_is_host=is_host,
        your_turn=access.viewer is not None and access.viewer.pk == match.awaiting_id,
        sealed_until=match.sealed_until,
        is_sealed=match.is_sealed,
    )
