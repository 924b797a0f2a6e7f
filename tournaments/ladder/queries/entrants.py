"""Who may play on a ladder now."""

from collections import Counter
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from bots.house.registry import HOUSE_BOTS
from bots.kinds import KINDS
from bots.kinds.polling import POLLED_WITHIN, Polling
from bots.kinds.upload import Upload
from bots.workshop.models.log import Check, passes_under
from bots.workshop.queries.ladder import bots_on_ladder
from games.accounts.models import Player, Token
from tournaments.ladder.models import Trio
from tournaments.ladder.terms import rules_of
from tournaments.standings.ranking.sums import Contestant

CALLED_KINDS = [name for name, kind in KINDS.items() if kind.remote and kind.driven]
"""The kinds of bot that only a check can show to be answering."""
MOST_SET_ASIDE = 3


class Playing(NamedTuple):
    owner: int | None = None
    version_id: int | None = None
    kind: str = ""


def house_rungs() -> dict[str, int]:
    """Return the player id of each house bot that stands on the ladder, weakest first."""
    ids = dict(Player.objects.filter(kind=Player.Kind.HOUSE).values_list("handle", "pk"))
    return {handle: ids[handle] for handle in HOUSE_BOTS}


def playing_versions(preset: str) -> dict[Contestant, Playing]:
    """Return the playing version of each bot that is switched on, has passed its check and is answering."""
    checks = Check.objects.filter(version=OuterRef("current")).exclude(passed=None)
    passed = Exists(checks.filter(passes_under(rules_of(preset))))
    polled = Token.objects.filter(
        player=OuterRef("pk"), revoked_at=None, last_used_at__gte=timezone.now() - POLLED_WITHIN
    )
    ready = Q(Exists(polled), current__kind=Polling.name)
    ready |= Q(passed, current__kind__in=CALLED_KINDS, last_passed=True, forfeits_running=0)
    if settings.UPLOADS:
        ready |= Q(passed, current__kind=Upload.name)
    bots = (
        bots_on_ladder().alias(last_passed=Subquery(checks.values("passed")[:1])).filter(ready, suspension="")
    )
    rows = bots.values_list("pk", "current__number", "player__owner", "current", "current__kind")
    return {
        Contestant(pk, number): Playing(owner, version, kind) for pk, number, owner, version, kind in rows
    }


def often_set_aside(preset: str) -> set[Contestant]:
    """Return the versions that must rest, because too many of their trios were set aside in the last day."""
    since = timezone.now() - Trio.SET_ASIDE_COUNTS_FOR
    trios = Trio.objects.filter(preset=preset, rounds=0, ended_at__gt=since)
    counts = Counter(who for trio in trios for who in trio.contestants)
    return {who for who, count in counts.items() if count >= MOST_SET_ASIDE}
