"""Deleting old matches and scores, so that what a bot stores has a limit however often it is uploaded."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from bots.review.services.reviews import LATEST_PER_VERSION
from games.play.models.match import Match
from tournaments.ladder.models import Ladder, Trio
from tournaments.ladder.rating.pairing import MOST_MATCHES

RATED_VERSIONS = 10
"""A bot keeps the scores and ratings of this many versions: those that played last."""
RECORDED_VERSIONS = 2
RECORDED_MATCHES = LATEST_PER_VERSION
"""A recorded version keeps this many matches, which are the ones that are reviewed."""
KEPT_AT_LEAST = timedelta(minutes=10)
"""Someone may be looking at a match that has just ended."""
PRUNED_EVERY = timedelta(minutes=1)
_TRIOS_AT_ONCE = 200


def prune_if_due(ladder: Ladder) -> None:
    """Prune once a minute, for as long as trios are growing old enough to go."""
    now, own = timezone.now(), Trio.objects.filter(preset=ladder.preset)
    is_due = abs(now - ladder.pruned_at) > PRUNED_EVERY
    if is_due and own.filter(ended_at__gt=min(now, ladder.pruned_at) - KEPT_AT_LEAST).exists():
        prune(ladder.preset)
        Ladder.objects.filter(pk=ladder.pk).update(pruned_at=now)


def prune(preset: str) -> None:
    now, own = timezone.now(), Trio.objects.filter(preset=preset)
    has_records = Exists(Trio.matches.through.objects.filter(trio=OuterRef("pk")))
    old = own.filter(ended_at__lt=now - KEPT_AT_LEAST)
    unrecorded = _outdated(own.filter(has_records), RECORDED_VERSIONS, RECORDED_MATCHES)
    being_reviewed = Match.objects.filter(owed_analyses__due_at__gt=now)
    Match.objects.filter(trios__in=old.filter(pk__in=unrecorded)).exclude(pk__in=being_reviewed).delete()
    unrated = _outdated(own.filter(rounds__gt=0), RATED_VERSIONS, MOST_MATCHES)
    with transaction.atomic():
        old.filter(~has_records, rounds=0, ended_at__lt=now - Trio.SET_ASIDE_COUNTS_FOR).delete()
        if old.filter(~has_records, pk__in=unrated).delete()[0]:
            Ladder.objects.filter(pk=preset).update(trios_fitted=0)


def latest_versions(lineups: Iterable[Iterable[Iterable[int]]], most: int) -> defaultdict[int, set[int]]:
    """Return the numbers of each player's `most` latest versions, given lineups from the newest back."""
    latest: defaultdict[int, set[int]] = defaultdict(set)
    for lineup in lineups:
        for player, version in lineup:
            if len(latest[player]) < most:
                latest[player].add(version)
    return latest


def _outdated(trios: QuerySet[Trio], versions: int, matches: int) -> list[int]:
    """Return the oldest trios that are not among the latest `matches` of any bot's latest `versions`."""
    rows = list(trios.order_by("-pk").values_list("pk", "lineup", "duplicate"))
    latest = latest_versions((lineup for _, lineup, _ in rows), versions)
    newer: Counter[tuple[int, int]] = Counter()
    outdated = []
    for pk, lineup, duplicate in rows:
        kept = {(player, version) for player, version in lineup if version in latest[player]}
        if all(newer[who] >= matches for who in kept):
            outdated.append(pk)
        for who in kept:
            newer[who] += len(lineup) if duplicate else 1
    return outdated[-_TRIOS_AT_ONCE:]
