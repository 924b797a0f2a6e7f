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
from games.services import matches
from games.services.locks import hold_lock

HOUSE_TABLES = 24
"""Enough matches of house bots alone to keep several workers' processes busy."""
LOOK_AHEAD = 200
MOST_AT_A_TIME = 64
IDLE_AFTER = timedelta(minutes=2)
"""A table that has waited this long for a person stops counting against its bots' limits."""


@dataclass(frozen=True)
class _SeatedBot:
    """A remote bot at a table."""

    bot: int
    owner: int
    limit: int
    benched: bool
    """It is suspended or retired, so the stand-in plays and its limit does not matter."""


class _Occupancy:
    """Who is playing now."""

    def __init__(self) -> None:
        self._tables: Counter[tuple[str, bool]] = Counter()
        self._bots: Counter[int] = Counter()
        self._owners: Counter[tuple[str, int]] = Counter()
        self._pairs: Counter[tuple[int, int]] = Counter()
        self.full_bots: set[int] = set()
        idle = Q(
            turn_started_at__lt=timezone.now() - IDLE_AFTER, awaiting__isnull=False, awaiting__owner=None
        )
        playing = Match.objects.filter(~idle, status=Match.Status.PLAYING, kind=Match.Kind.PLAYED)
        playing = playing.exclude(lane=Match.Lane.LIVE).order_by()
        seated = _seated_bots(Seat.objects.filter(match__in=playing, away=False))
        for pk, lane, ranked in playing.values_list("pk", "lane", "ranked"):
            self.add(lane, ranked, seated[pk])

    def add(self, lane: str, ranked: bool, seated: list[_SeatedBot]) -> None:
        active = [each for each in seated if not each.benched]
        self._tables[lane, ranked] += 1
        self._bots.update(each.bot for each in active)
        self._owners.update({(lane, each.owner) for each in active})
        self._pairs.update(_pairs(active))
        self.full_bots.update(each.bot for each in active if self._bots[each.bot] >= each.limit)

    def free_tables(self, lane: str, ranked: bool) -> int:
        """Friendly matches go first, so they may take only half of the tables."""
        if lane == Match.Lane.LIVE:
            return MOST_AT_A_TIME
        tables = HOUSE_TABLES if lane == Match.Lane.COMPUTE else int(settings.ARENA_TABLES)
        free = tables - self._tables[lane, True] - self._tables[lane, False]
        return free if ranked else min(free, max(1, tables // 2) - self._tables[lane, False])

    def has_room(self, lane: str, seated: list[_SeatedBot]) -> bool:
        """Each bot has its own limit, and one author's bots may hold a quarter of the tables."""
        share = max(1, settings.ARENA_TABLES // 4)
        return all(
            each.benched or (each.bot not in self.full_bots and self._owners[lane, each.owner] < share)
            for each in seated
        )

    def overlap(self, seated: list[_SeatedBot]) -> int:
        return sum(self._pairs[pair] for pair in _pairs(seated))


@transaction.atomic
def admit(only: Match | None = None) -> None:
    """Start whatever can start: friendly matches first, then the oldest."""
    queued = Match.objects.filter(queued=True, **({"pk": only.pk} if only else {}))
    queues = list(queued.order_by("lane", "ranked").values_list("lane", "ranked").distinct())
    if queues:
        hold_lock("admission")
        occupancy = _Occupancy()
        for lane, ranked in queues:
            _admit_to_lane(queued.filter(lane=lane, ranked=ranked), lane, ranked, occupancy)


def _admit_to_lane(queued: QuerySet[Match], lane: str, ranked: bool, occupancy: _Occupancy) -> None:
    room = min(occupancy.free_tables(lane, ranked), MOST_AT_A_TIME)
    if room <= 0:
        return
    queued = queued.exclude(seats__player__in=occupancy.full_bots).order_by("created_at")
    waiting = list(queued.values_list("pk", flat=True)[: room if lane == Match.Lane.COMPUTE else LOOK_AHEAD])
    seated = _seated_bots(Seat.objects.filter(match__in=waiting))
    for _ in range(room):
        waiting = [pk for pk in waiting if occupancy.has_room(lane, seated[pk])]
        if not waiting:
            return
        # Bots that already share a table go last, or a slow one would come to fill all its opponents' places.
        chosen = min(waiting, key=lambda pk: occupancy.overlap(seated[pk]))
        waiting.remove(chosen)
        if _start(chosen, seated[chosen]):
            occupancy.add(lane, ranked, seated[chosen])


def _start(pk: UUID, seated: list[_SeatedBot]) -> bool:
    match = Match.objects.select_for_update(skip_locked=True, no_key=True).filter(pk=pk, queued=True).first()
    if match is None:
        return False
    if benched := [each.bot for each in seated if each.benched]:
        match.seats.filter(player__in=benched).update(away=True)
    matches.start_if_seated(match)
    return True


def _seated_bots(seats: QuerySet[Seat]) -> defaultdict[UUID, list[_SeatedBot]]:
    benched = Q(player__bot__retired_at__isnull=False)
    benched |= Q(match__ranked=True, match__frozen=False, player__bot__suspension__gt="")
    rows: Any = seats.filter(player__kind=Player.Kind.BOT).annotate(benched=benched).order_by()
    seated = defaultdict(list)
    for match, *each in rows.values_list(
        "match", "player", "player__owner", "player__bot__max_matches", "benched"
    ):
        seated[match].append(_SeatedBot(*each))
    return seated


def _pairs(seated: list[_SeatedBot]) -> list[tuple[int, int]]:
    return list(combinations(sorted(each.bot for each in seated), 2))
