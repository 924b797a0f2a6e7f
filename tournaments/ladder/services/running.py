"""A worker's visit to a ladder: take the scores, refit the ratings, and seat whoever should play next."""

import math
import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta
from random import SystemRandom

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from bots.house.registry import HOUSE_BOTS
from bots.kinds import KINDS
from bots.workshop.models.log import Check
from games.play.models.match import Match
from games.web.background import stopping
from tournaments.ladder.models import Ladder, Rating, Trio
from tournaments.ladder.queries.entrants import Playing, house_rungs, often_set_aside, playing_versions
from tournaments.ladder.rating import pairing
from tournaments.ladder.rating.pairing import Entrant
from tournaments.ladder.services import pruning, ratings, remote, trios
from tournaments.ladder.terms import ANCHOR
from tournaments.standings.ranking.sums import Contestant

LONGEST_VISIT = timedelta(minutes=2)
LOOK_AGAIN_AFTER = timedelta(minutes=1)
REST_WHILE_BUSY = timedelta(seconds=5)
"""While others need the site, the ladder plays one trio at a time with this rest between.

It never stops altogether, or someone could keep a lucky rating by keeping the site busy.
"""
REMOTE_TABLES = 8
_QUICK_VISIT_SECONDS = 0.25
_REST_PER_SECOND = 4
"""After a slower visit the ladder rests, so that fitting takes at most a fifth of a core."""
_PERSON_IS_PLAYING = timedelta(seconds=15)


def mark_due() -> None:
    Ladder.objects.update(due_at=timezone.now())


def due() -> list[str]:
    """Return the presets of the ladders that need a visit, and that no worker holds."""
    if not settings.PLAY_LADDER:
        return []
    waiting = set(Ladder.objects.exclude(pk__in=_due()).values_list("pk", flat=True))
    return [preset for preset in settings.LADDER_PRESETS if preset not in waiting]


def _due() -> QuerySet[Ladder]:
    now = timezone.now()
    # A time far ahead was stored before the system clock was set back.
    far_ahead = Q(due_at__gt=now + 2 * LONGEST_VISIT)
    return Ladder.objects.filter(Q(due_at__lte=now, held_until__lte=now) | far_ahead)


def attend(preset: str) -> None:
    """Visit a ladder for as long as it is due, unless another worker holds it."""
    Ladder.objects.get_or_create(preset=preset)
    while not stopping.is_set():
        now, began = timezone.now(), time.monotonic()
        if not _due().filter(pk=preset).update(due_at=now + LOOK_AGAIN_AFTER, held_until=now + LONGEST_VISIT):
            return
        try:
            _visit(Ladder.objects.get(pk=preset))
        finally:
            rest = _REST_PER_SECOND * max(0, time.monotonic() - began - _QUICK_VISIT_SECONDS)
            Ladder.objects.filter(pk=preset).update(held_until=timezone.now() + timedelta(seconds=rest))


def _visit(ladder: Ladder) -> None:
    preset = ladder.preset
    trios.collect(preset)
    pruning.prune_if_due(ladder)
    ratings.refit_if_stale(preset)
    ratings.announce_places(preset)
    ratings.play_restored_further(preset)
    house = house_rungs()
    playing = playing_versions(preset)
    playing |= {Contestant(pk): Playing() for name, pk in house.items() if not HOUSE_BOTS[name].unavailable()}
    used, paces = _last_hour()
    field = _entrants(preset, playing, paces)
    anchor = field.pop(Contestant(house[ANCHOR]))
    for who in often_set_aside(preset):
        field.pop(who, None)
    waiting = pairing.unsettled(list(field.values()))
    wanted = [each.who.player for each in waiting if each.remote]
    # An author could otherwise keep a lucky rating by keeping a bot busy.
    kept_away = remote.kept_away(wanted)
    defending = {who for who in field if who.player not in kept_away}
    ratings.note_defence(preset, playing=defending, unsettled={each.who for each in waiting})
    free = remote.free_to_play(wanted)
    waiting = [each for each in waiting if not each.remote or each.who.player in free]
    is_busy = bool(waiting) and _others_need_the_site()
    room = _room(preset, is_busy=is_busy)

    def has_room(entrant: Entrant) -> bool:
        """Return whether the entrant may start a trio now.

        A new upload may use one extra table, so that it need not wait for slow trios.
        """
        is_new = entrant.owner is not None and not (entrant.has_place or entrant.remote or is_busy)
        return room[entrant.remote] + is_new > 0

    while waiting := list(filter(has_room, waiting)):
        entrant = pairing.most_urgent(waiting, used)
        lineup = pairing.lineup_for(entrant, list(field.values()), anchor, SystemRandom())
        trios.seat(preset, lineup, playing, account=entrant.owner)
        room[entrant.remote] -= 1
        used[entrant.owner] += 1
        if entrant.remote:
            waiting.remove(entrant)


def _entrants(
    preset: str, playing: Mapping[Contestant, Playing], paces: Mapping[Contestant, float]
) -> dict[Contestant, Entrant]:
    current = Q(version=0) | Q(version=F("player__bot__current__number"))
    stored = {each.who: each for each in Rating.objects.filter(current, preset=preset)}
    entrants = {}
    for who, each in playing.items():
        rating, is_remote = stored.get(who) or Rating(), bool(each.kind) and KINDS[each.kind].remote
        entrants[who] = Entrant(
            who,
            each.owner,
            is_remote,
            rating.estimate,
            rating.matches,
            rating.play_to,
            paces.get(who, math.inf),
        )
    return entrants


def _room(preset: str, *, is_busy: bool) -> dict[bool, int]:
    """Return how many more trios may start, without a remote bot (False) and with one (True)."""
    now, own = timezone.now(), Trio.objects.filter(preset=preset)
    duplicates = list(own.filter(ended_at=None).values_list("duplicate", flat=True))
    computing, calling = max(2, settings.THINKING_PROCESSES), REMOTE_TABLES
    if is_busy:
        computing = calling = 0 if own.filter(ended_at__gt=now - REST_WHILE_BUSY).exists() else 1
        soon = now + REST_WHILE_BUSY
        Ladder.objects.filter(pk=preset, due_at__gt=soon).update(due_at=soon)
    return {False: computing - duplicates.count(True), True: calling - duplicates.count(False)}


def _others_need_the_site() -> bool:
    now = timezone.now()
    in_play = Q(lane__in=(Match.Lane.ARENA, Match.Lane.COMPUTE))
    in_play |= Q(lane__in=(Match.Lane.LIVE, Match.Lane.MIXED), turn_started_at__gt=now - _PERSON_IS_PLAYING)
    return (
        Match.objects.filter(in_play, status=Match.Status.PLAYING, kind=Match.Kind.PLAYED).exists()
        or Check.objects.filter(due_at__isnull=False, version__bundle__isnull=False).exists()
    )


def _last_hour() -> tuple[defaultdict[int | None, float], dict[Contestant, float]]:
    """Return the seconds that trios took in the last hour: each account's total, and each version's least."""
    now = timezone.now()
    used: defaultdict[int | None, float] = defaultdict(float)
    paces: dict[Contestant, float] = {}
    for trio in Trio.objects.filter(Q(ended_at=None) | Q(ended_at__gt=now - timedelta(hours=1))).defer(
        "scores"
    ):
        seconds = ((trio.ended_at or now) - trio.created_at).total_seconds()
        used[trio.account_id] += seconds
        if trio.ended_at:
            paces |= {who: min(seconds, paces.get(who, math.inf)) for who in trio.contestants}
    return used, paces
