"""Starting queued matches as bots and workers have room. A match that waits here holds no thread."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import combinations
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.play import sql
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.services import matches
from games.play.services.locks import hold_lock, take_lock_if_free

HOUSE_TABLES = 24
"""How many matches of house bots may run at once. It is enough to keep several workers busy."""
LOOK_AHEAD = 200
"""How many of each account's queued matches are considered."""
MOST_AT_A_TIME = 64
IDLE_AFTER = timedelta(minutes=2)
"""A table that has waited this long for a person stops counting against its bots' limits."""


@dataclass(frozen=True)
class _SeatedBot:
    """A remote bot at a table."""

    bot: int
    owner: int
    limit: int
    inactive: bool
    """The bot is suspended or retired, so the stand-in plays for it and its limit does not matter."""


class _Occupancy:
    """This class counts the tables that each lane, account, owner and bot holds now."""

    def __init__(self) -> None:
        self._tables: Counter[tuple[str, bool]] = Counter()
        self._bots: Counter[int] = Counter()
        self._owners: Counter[tuple[str, int]] = Counter()
        self._pairs: Counter[tuple[int, int]] = Counter()
        self._accounts: Counter[tuple[str, int | None]] = Counter()
        self.full_bots: set[int] = set()
        idle = Q(
            turn_started_at__lt=timezone.now() - IDLE_AFTER, awaiting__isnull=False, awaiting__owner=None
        )
        playing = Match.objects.filter(~idle, status=Match.Status.PLAYING, kind=Match.Kind.PLAYED)
        # Leave out the ladder's duplicate matches. They burden no owner's server, so they should not keep a
        # bot from other matches.
        playing = playing.exclude(lane=Match.Lane.LIVE).exclude(lane=Match.Lane.SPARE, frozen=True).order_by()
        seated = _seated_bots(Seat.objects.filter(match__in=playing, away=False))
        for pk, lane, ranked, account in playing.values_list("pk", "lane", "ranked", "account"):
            self.add(lane, ranked, account, seated[pk])

    def add(self, lane: str, ranked: bool, account: int | None, seated: list[_SeatedBot]) -> None:
        active = [each for each in seated if not each.inactive]
        self._tables[lane, ranked] += 1
        self._accounts[lane, account] += 1
        self._bots.update(each.bot for each in active)
        self._owners.update({(lane, each.owner) for each in active})
        self._pairs.update(_pairs(active))
        self.full_bots.update(each.bot for each in active if self._bots[each.bot] >= each.limit)

    def tables_of(self, lane: str, account: int | None) -> int:
        return self._accounts[lane, account]

    def free_tables(self, lane: str, ranked: bool, account: int | None) -> int:
        """Return how many more matches may start in this lane.

        Friendly matches start first, so they may take only half of its tables.
        """
        if lane == Match.Lane.LIVE:
            return MOST_AT_A_TIME
        tables = HOUSE_TABLES if lane == Match.Lane.COMPUTE else int(settings.ARENA_TABLES)
        free = tables - self._tables[lane, True] - self._tables[lane, False]
        usual = free if ranked else min(free, max(1, tables // 2) - self._tables[lane, False])
        # Other accounts' matches may last for hours, so an account with no table is given a spare table.
        has_spare = not self.tables_of(lane, account) and free + settings.SPARE_TABLES > 0
        return max(usual, has_spare, ranked and self._is_owed_a_table(lane, account, free))

    def _is_owed_a_table(self, lane: str, account: int | None, free: int) -> bool:
        """Return whether the account has less than an even share of the tables that compute.

        It may make that up from half of the spare tables. The pools then share the processor by time.
        """
        accounts = {each for where, each in self._accounts if where == lane} | {account}
        is_short = self.tables_of(lane, account) < HOUSE_TABLES // len(accounts)
        return lane == Match.Lane.COMPUTE and is_short and bool(free + settings.SPARE_TABLES // 2 > 0)

    def full_owners(self, lane: str) -> set[int]:
        """Return the authors whose bots already hold their share of the lane, which is a quarter."""
        share = max(1, settings.ARENA_TABLES // 4)
        return {owner for (where, owner), held in self._owners.items() if where == lane and held >= share}

    def has_room(self, seated: list[_SeatedBot], full_owners: set[int]) -> bool:
        return all(
            each.inactive or (each.bot not in self.full_bots and each.owner not in full_owners)
            for each in seated
        )

    def overlap(self, seated: list[_SeatedBot]) -> int:
        return sum(self._pairs[pair] for pair in _pairs(seated))


@transaction.atomic
def admit(only: Match | None = None, *, unless_busy: bool = False) -> None:
    """Start the queued matches that have room.

    Friendly matches go first, and then the account that holds the fewest tables. With `unless_busy`, do
    nothing if another process is already doing this; the next sweep catches up.
    """
    queued = Match.objects.filter(queued=True, **({"pk": only.pk} if only else {}))
    rows = queued.values_list("lane", "ranked", "account").annotate(since=Min("created_at"))
    accounts = defaultdict(list)
    for lane, ranked, account, _ in rows.order_by("lane", "ranked", "since"):
        accounts[lane, ranked].append(account)
    if accounts and (take_lock_if_free if unless_busy else hold_lock)("admission"):
        occupancy = _Occupancy()
        for (lane, ranked), waiting in accounts.items():
            _admit_to_lane(queued.filter(lane=lane, ranked=ranked), lane, ranked, waiting, occupancy)


def _admit_to_lane(
    queued: QuerySet[Match], lane: str, ranked: bool, accounts: list[int | None], occupancy: _Occupancy
) -> None:
    lines = {
        each: _start_in_order(queued.filter(account=each), lane, ranked, each, occupancy) for each in accounts
    }
    started = 0
    while lines and started < MOST_AT_A_TIME:
        account = min(lines, key=lambda each: occupancy.tables_of(lane, each))
        if occupancy.free_tables(lane, ranked, account) > 0 and next(lines[account], None):
            started += 1
        else:
            del lines[account]


def _start_in_order(
    queued: QuerySet[Match], lane: str, ranked: bool, account: int | None, occupancy: _Occupancy
) -> Iterator[UUID]:
    """Start one of the account's matches at each step, and yield its id.

    The oldest match that has room goes first.
    """
    is_full = Q(player__in=occupancy.full_bots) | Q(player__owner__in=occupancy.full_owners(lane))
    blocked = Exists(Seat.objects.filter(is_full, match=OuterRef("pk"), borrowed=False))
    queued = queued.filter(~blocked).order_by("created_at")
    waiting = list(
        queued.values_list("pk", flat=True)[: HOUSE_TABLES if lane == Match.Lane.COMPUTE else LOOK_AHEAD]
    )
    seated = _seated_bots(Seat.objects.filter(match__in=waiting))
    while True:
        full_owners = occupancy.full_owners(lane)
        waiting = [pk for pk in waiting if occupancy.has_room(seated[pk], full_owners)]
        if not waiting:
            return
        # A match whose bots already share a table goes last. Otherwise a slow bot would come to fill all its
        # opponents' places.
        chosen = min(waiting, key=lambda pk: occupancy.overlap(seated[pk]))
        waiting.remove(chosen)
        if _start(chosen, seated[chosen]):
            occupancy.add(lane, ranked, account, seated[chosen])
            yield chosen


def _start(pk: UUID, seated: list[_SeatedBot]) -> bool:
    match = sql.lock_match(pk, skip_locked=True)
    if match is None or not match.queued:
        return False
    if inactive := [each.bot for each in seated if each.inactive]:
        match.seats.filter(player__in=inactive).update(away=True)
    matches.start_if_seated(match)
    return True


def _seated_bots(seats: QuerySet[Seat]) -> defaultdict[UUID, list[_SeatedBot]]:
    inactive = Q(player__bot__retired_at__isnull=False)
    inactive |= Q(match__ranked=True, match__frozen=False, player__bot__suspension__gt="")
    counted = seats.filter(Q(borrowed=False) | inactive, player__kind=Player.Kind.BOT)
    rows: Any = counted.annotate(inactive=inactive).order_by()
    seated = defaultdict(list)
    for match, *each in rows.values_list(
        "match", "player", "player__owner", "player__bot__max_matches", "inactive"
    ):
        seated[match].append(_SeatedBot(*each))
    return seated


def _pairs(seated: list[_SeatedBot]) -> list[tuple[int, int]]:
    return list(combinations(sorted(each.bot for each in seated), 2))
