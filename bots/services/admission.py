"""Starting queued matches as bots and workers have room. A match that waits here holds no thread."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from itertools import combinations
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.models import Match, Seat
from games.services import clocks, matches

HOUSE_TABLES = 24
"""Enough matches of house bots alone to keep several workers' processes busy."""
LOOK_AHEAD = 200
MOST_AT_A_TIME = 64
WANDERED_OFF = timedelta(minutes=2)
"""A table that has waited this long for a person stops counting against its bots' limits."""


@dataclass(frozen=True)
class _Guest:
    """A remote bot at a table."""

    bot: int
    owner: int
    limit: int
    benched: bool
    """It is suspended or retired, so the stand-in plays and its limit does not matter."""


class _Floor:
    """Who is playing now."""

    def __init__(self) -> None:
        self._tables: Counter[tuple[str, bool]] = Counter()
        self._bots: Counter[int] = Counter()
        self._owners: Counter[tuple[str, int]] = Counter()
        self._pairs: Counter[tuple[int, int]] = Counter()
        self.full_bots: set[int] = set()
        idle = Q(
            turn_started_at__lt=timezone.now() - WANDERED_OFF, awaiting__isnull=False, awaiting__owner=None
        )
        playing = Match.objects.filter(~idle, status=Match.Status.PLAYING, kind=Match.Kind.PLAYED)
        playing = playing.exclude(lane=Match.Lane.LIVE).order_by()
        guests = _guests(Seat.objects.filter(match__in=playing, away=False))
        for pk, lane, ranked in playing.values_list("pk", "lane", "ranked"):
            self.add(lane, ranked, guests[pk])

    def add(self, lane: str, ranked: bool, guests: list[_Guest]) -> None:
        active = [guest for guest in guests if not guest.benched]
        self._tables[lane, ranked] += 1
        self._bots.update(guest.bot for guest in active)
        self._owners.update({(lane, guest.owner) for guest in active})
        self._pairs.update(_pairs(active))
        self.full_bots.update(guest.bot for guest in active if self._bots[guest.bot] >= guest.limit)

    def free_tables(self, lane: str, ranked: bool) -> int:
        """Friendly matches go first, so they may take only half of the tables."""
        if lane == Match.Lane.LIVE:
            return MOST_AT_A_TIME
        tables = HOUSE_TABLES if lane == Match.Lane.COMPUTE else int(settings.ARENA_TABLES)
        free = tables - self._tables[lane, True] - self._tables[lane, False]
        return free if ranked else min(free, max(1, tables // 2) - self._tables[lane, False])

    def has_room(self, lane: str, guests: list[_Guest]) -> bool:
        """Each bot has its own limit, and one author's bots may hold a quarter of the tables."""
        share = max(1, settings.ARENA_TABLES // 4)
        return all(
            guest.benched or (guest.bot not in self.full_bots and self._owners[lane, guest.owner] < share)
            for guest in guests
        )

    def overlap(self, guests: list[_Guest]) -> int:
        return sum(self._pairs[pair] for pair in _pairs(guests))


@transaction.atomic
def admit(only: Match | None = None) -> None:
    """Start whatever can start: friendly matches first, then the oldest."""
    queued = Match.objects.filter(queued=True, **({"pk": only.pk} if only else {}))
    kinds = list(queued.order_by("lane", "ranked").values_list("lane", "ranked").distinct())
    if kinds:
        clocks.take_turn("admission")
        floor = _Floor()
        for lane, ranked in kinds:
            _admit_to_lane(queued.filter(lane=lane, ranked=ranked), lane, ranked, floor)


def _admit_to_lane(queued: QuerySet[Match], lane: str, ranked: bool, floor: _Floor) -> None:
    room = min(floor.free_tables(lane, ranked), MOST_AT_A_TIME)
    if room <= 0:
        return
    queued = queued.exclude(seats__player__in=floor.full_bots).order_by("created_at")
    waiting = list(queued.values_list("pk", flat=True)[: room if lane == Match.Lane.COMPUTE else LOOK_AHEAD])
    guests = _guests(Seat.objects.filter(match__in=waiting))
    for _ in range(room):
        waiting = [pk for pk in waiting if floor.has_room(lane, guests[pk])]
        if not waiting:
            return
        # Bots that already share a table go last, or a slow one would come to fill all its opponents' places.
        chosen = min(waiting, key=lambda pk: floor.overlap(guests[pk]))
        waiting.remove(chosen)
        if _start(chosen, guests[chosen]):
            floor.add(lane, ranked, guests[chosen])


def _start(pk: UUID, guests: list[_Guest]) -> bool:
    match = Match.objects.select_for_update(skip_locked=True, no_key=True).filter(pk=pk, queued=True).first()
    if match is None:
        return False
    if benched := [guest.bot for guest in guests if guest.benched]:
        match.seats.filter(player__in=benched).update(away=True)
    matches.start_if_seated(match)
    return True


def _guests(seats: QuerySet[Seat]) -> defaultdict[UUID, list[_Guest]]:
    benched = Q(player__bot__retired_at__isnull=False) | Q(match__ranked=True, player__bot__suspension__gt="")
    rows: Any = seats.filter(player__kind=Player.Kind.BOT).annotate(benched=benched).order_by()
    guests = defaultdict(list)
    for match, *guest in rows.values_list(
        "match", "player", "player__owner", "player__bot__max_matches", "benched"
    ):
        guests[match].append(_Guest(*guest))
    return guests


def _pairs(guests: list[_Guest]) -> list[tuple[int, int]]:
    return list(combinations(sorted(guest.bot for guest in guests), 2))
