"""This module makes the ratings from the trios, and tracks which placed versions are still playing."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from operator import add

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from games.notifications.models import Topic
from games.notifications.services import notify
from games.web import revisions
from tournaments.ladder.models import LAPSES_AFTER, Ladder, Rating, Trio
from tournaments.ladder.queries.entrants import house_rungs
from tournaments.ladder.queries.ladder import listing
from tournaments.ladder.rating import pairing
from tournaments.ladder.rating.fit import Sample, fit
from tournaments.ladder.services import pruning
from tournaments.ladder.terms import ANCHOR, rules_of
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant

_SUMS = ("matches", "rounds", "points", "fault_points", "wins")
_FITTED = ("value", "margin", *_SUMS)
_DECIMALS = 3


def rebuild() -> None:
    for preset in settings.LADDER_PRESETS:
        refit(preset)


def refit_if_stale(preset: str) -> None:
    scored = Trio.objects.filter(preset=preset, rounds__gt=0).count()
    if not Ladder.objects.filter(preset=preset, trios_fitted=scored).exists():
        refit(preset)


def refit(preset: str) -> None:
    """Work out the ratings of each bot's latest versions from the trios, and store those that changed."""
    samples, sums = _read_trios(preset)
    estimates = fit(samples, Contestant(house_rungs()[ANCHOR]))
    latest = pruning.latest_versions((each.lineup for each in samples), pruning.RATED_VERSIONS)
    ratings = Rating.objects.filter(preset=preset)
    stored = {row[:2]: row[2:] for row in ratings.values_list("player", "version", *_FITTED)}
    changed = []
    for who, totals in sums.items():
        figures = (*_rounded(estimates.get(who)), *totals)
        if who.version in latest[who.player] and figures != stored.get(who):
            fields = dict(zip(_FITTED, figures, strict=True))
            changed.append(Rating(preset=preset, player_id=who.player, version=who.version, **fields))
    with transaction.atomic():
        Rating.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["preset", "player", "version"],
            update_fields=_FITTED,
        )
        for player, version in stored:
            if len(latest[player]) == pruning.RATED_VERSIONS and version not in latest[player]:
                ratings.filter(player=player, version=version).delete()
        Ladder.objects.filter(preset=preset).update(trios_fitted=len(samples))
        revisions.raise_on_commit(revisions.LISTS)


def _read_trios(preset: str) -> tuple[list[Sample], dict[Contestant, list[int]]]:
    """Return a sample for each trio, newest first, and each version's sums in the order of `_SUMS`."""
    sign, samples = rules_of(preset).sign, []
    sums: defaultdict[Contestant, list[int]] = defaultdict(lambda: [0] * len(_SUMS))
    trios = Trio.objects.filter(preset=preset, rounds__gt=0).order_by("-pk")
    for seated, scores, rounds, duplicate in trios.values_list("lineup", "scores", "rounds", "duplicate"):
        lineup, matches = list(map(Contestant._make, seated)), len(seated) if duplicate else 1
        points, costs = [sign * each[0] for each in scores], [abs(each[1]) for each in scores]
        samples.append(Sample(lineup, points, costs, rounds, duplicate))
        for who, own in zip(lineup, scores, strict=True):
            sums[who] = list(map(add, sums[who], (matches, rounds, *own)))
    return samples, sums


def _rounded(estimate: Estimate | None) -> tuple[float | None, float | None]:
    if estimate is None:
        return None, None
    return round(estimate.value, _DECIMALS), estimate.margin and round(estimate.margin, _DECIMALS)


def play_restored_further(preset: str) -> None:
    """Give further matches to each version that its owner has gone back to.

    This happens once to a version. An author who could ask for more could stop on a lucky figure.
    """
    Rating.objects.filter(
        preset=preset,
        gone_back_to=False,
        version=F("player__bot__current__number"),
        player__bot__current__restored_at__isnull=False,
    ).update(gone_back_to=True, play_to=F("matches") + pairing.FURTHER_MATCHES)


def note_defence(preset: str, *, playing: Collection[Contestant], unsettled: Collection[Contestant]) -> None:
    """Record which versions have stopped playing, and which are back and settled.

    A stopped version keeps its place for a day. Its time away still counts against that day until it has been
    back for as long, so switching it on for a moment gains nothing.
    """
    now, ratings = timezone.now(), Rating.objects.filter(preset=preset, version__gt=0)
    rows = ratings.values_list("pk", "player", "version", "undefended_since", "made_up_at")
    for pk, player, version, since, made_up_at in rows:
        who = Contestant(player, version)
        if who not in playing and since is None:
            owed = max((made_up_at or now) - now, timedelta())
            ratings.filter(pk=pk).update(undefended_since=now - owed)
        elif who in playing and who not in unsettled and since:
            away = min(now - since, LAPSES_AFTER)
            ratings.filter(pk=pk).update(undefended_since=None, made_up_at=now + away)


def announce_places(preset: str) -> None:
    """Tell the author of each version that has gained its first place.

    The version is also made to play on, so that it meets its neighbours.
    """
    new = Rating.objects.filter(
        preset=preset,
        placed_at=None,
        version__gt=0,
        matches__gte=pairing.PLACE_MATCHES,
        margin__lte=pairing.PLACE_MARGIN,
    )
    if not (ratings := list(new.select_related("player"))):
        return
    places = {each.rating.who: each.place for each in listing(preset) if each.place}
    for rating in ratings:
        with transaction.atomic():
            is_first = new.filter(pk=rating.pk).update(
                placed_at=timezone.now(), play_to=F("matches") + pairing.FURTHER_MATCHES
            )
            if is_first and (place := places.get(rating.who)):
                notify(
                    rating.player,
                    Topic.LADDER,
                    f"{rating.player.name} is number {place} of {len(places)} on the {preset} ladder",
                    text=f"Version {rating.version} is rated {rating.value:+.2f} ± {rating.margin:.2f} "
                    f"points a round against {ANCHOR}.",
                    path=reverse("bot", args=[rating.player.handle]),
                    subject=f"bot {rating.player_id} on {preset}",
                )
