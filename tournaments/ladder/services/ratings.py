"""This module makes the ratings from the trios, and tracks which placed versions are still playing."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from games.notifications.models import Topic
from games.notifications.services import notify
from games.web import revisions
from tournaments.ladder.models import Ladder, Rating, Trio
from tournaments.ladder.queries.entrants import house_rungs
from tournaments.ladder.queries.ladder import listing
from tournaments.ladder.rating import pairing
from tournaments.ladder.rating.fit import Sample, fit
from tournaments.ladder.terms import ANCHOR, rules_of
from tournaments.standings.ranking.sums import Contestant

_FITTED = ("value", "margin", "matches", "rounds", "points", "fault_points", "wins")
_DECIMALS = 3


def rebuild() -> None:
    for preset in settings.LADDER_PRESETS:
        refit(preset)


def refit_if_stale(ladder: Ladder) -> None:
    if Trio.objects.filter(preset=ladder.preset, rounds__gt=0).count() != ladder.trios_fitted:
        refit(ladder.preset)


def refit(preset: str) -> None:
    """Work out every version's rating from the trios, and store the ratings that changed."""
    sign = rules_of(preset).sign
    trios = list(Trio.objects.filter(preset=preset, rounds__gt=0))
    fresh: dict[Contestant, Rating] = {}
    samples = []
    for trio in trios:
        lineup, (points, faults, _) = trio.contestants, zip(*trio.scores, strict=True)
        costs = [abs(each) for each in faults]
        samples.append(Sample(lineup, [sign * each for each in points], costs, trio.rounds, trio.duplicate))
        for who, (scored, fault_points, wins) in zip(lineup, trio.scores, strict=True):
            if who not in fresh:
                fresh[who] = Rating(preset=preset, player_id=who.player, version=who.version)
            rating = fresh[who]
            rating.matches += trio.match_count
            rating.rounds += trio.rounds
            rating.points += scored
            rating.fault_points += fault_points
            rating.wins += wins
    for who, estimate in fit(samples, Contestant(house_rungs()[ANCHOR])).items():
        if who in fresh:
            fresh[who].value = round(estimate.value, _DECIMALS)
            fresh[who].margin = estimate.margin and round(estimate.margin, _DECIMALS)
    stored = set(Rating.objects.filter(preset=preset).values_list("player", "version", *_FITTED))
    changed = [
        each
        for who, each in fresh.items()
        if (*who, *(getattr(each, name) for name in _FITTED)) not in stored
    ]
    with transaction.atomic():
        Rating.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["preset", "player", "version"],
            update_fields=_FITTED,
        )
        Ladder.objects.filter(preset=preset).update(trios_fitted=len(trios))
        revisions.raise_on_commit(revisions.LISTS)


def note_defence(preset: str, *, playing: Collection[Contestant], unsettled: Collection[Contestant]) -> None:
    """Record which versions have stopped playing, and which are back.

    A stopped version keeps its place for a day. It counts as back only once it is settled again, so switching
    it on for a moment gains nothing.
    """
    ratings = Rating.objects.filter(preset=preset)
    stopped, back = [], []
    for pk, player, version, since in ratings.values_list("pk", "player", "version", "undefended_since"):
        who = Contestant(player, version)
        if version and who not in playing and since is None:
            stopped.append(pk)
        elif who in playing and who not in unsettled and since:
            back.append(pk)
    ratings.filter(pk__in=stopped).update(
        undefended_since=timezone.now(), play_to=F("matches") + pairing.FURTHER_MATCHES
    )
    ratings.filter(pk__in=back).update(undefended_since=None)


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
