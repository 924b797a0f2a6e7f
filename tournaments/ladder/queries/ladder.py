"""The versions on show on a ladder, in order."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone

from games.accounts.models import Player
from tournaments.ladder.models import LAPSES_AFTER, Rating
from tournaments.ladder.queries.entrants import house_rungs, playing_versions
from tournaments.ladder.rating.fit import is_clearly_above
from tournaments.ladder.terms import ANCHOR, main_preset
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.sums import Contestant, Sums


class Listed(NamedTuple):
    rating: Rating
    place: int | None


def listing(preset: str, *, by_version: bool = False) -> list[Listed]:
    """Return one version of each bot, best first, or with `by_version` every version that is on show.

    A bot is shown by its playing version. If that version has no place yet, or the bot has stopped playing,
    its last place stays for a day. A lapsed place comes back only when its version is settled again.
    """
    house = house_rungs()
    anchor = Contestant(house[ANCHOR])
    playing = {*map(Contestant, house.values()), *playing_versions(preset)}
    lapsed_before = timezone.now() - LAPSES_AFTER
    may_show = Q(undefended_since=None) | Q(undefended_since__gt=lapsed_before)
    may_show |= Q(version=F("player__bot__current__number"))
    stored = Rating.objects.filter(may_show, preset=preset, player__bot__retired_at=None)
    ratings = {each.who: each for each in stored.order_by(F("undefended_since").asc(nulls_last=True))}
    for who in playing - ratings.keys():
        ratings[who] = Rating(preset=preset, player_id=who.player, version=who.version)
    ratings[anchor].value = ratings[anchor].margin = 0

    def is_placed(rating: Rating) -> bool:
        return (rating.has_place and not rating.has_lapsed) or rating.who == anchor

    resting = [each for who, each in ratings.items() if who not in playing and is_placed(each)]
    # Of a bot's versions, the last in this list is the one to show.
    shown = sorted([*resting, *(ratings[who] for who in playing)], key=is_placed)
    if not by_version:
        shown = list({each.player_id: each for each in shown}.values())
    shown.sort(
        key=lambda each: (math.inf if each.value is None else -each.value, each.player_id, -each.version)
    )
    places = {each.who: place for place, each in enumerate(filter(is_placed, shown), start=1)}
    return [Listed(each, places.get(each.who)) for each in shown]


def ladder_rows(
    preset: str | None = None, *, by_version: bool = False, top: int | None = None, player: int | None = None
) -> list[Row]:
    """Return the ladder's rows, best first.

    `top` limits the number of rows, and prefers versions that have a place. `player` picks one bot.
    """
    listed = listing(preset or main_preset(), by_version=by_version)
    ranks = {each.rating.who: rank for rank, each in enumerate(listed, start=1)}
    close, close_places = _too_close(listed), _too_close(each for each in listed if each.place)
    chosen = [each for each in listed if player in (None, each.rating.player_id)]
    if top is not None:
        chosen = sorted(chosen, key=lambda each: each.place is None)[:top]
    players = Player.objects.select_related("owner").in_bulk({each.rating.player_id for each in chosen})
    return [
        Row(
            rank=None if rating.value is None else ranks[rating.who],
            player=players[rating.player_id],
            version=rating.version or None,
            sums=Sums(
                matches=rating.matches,
                rounds=rating.rounds,
                points=rating.points,
                penalties=rating.fault_points,
                wins=rating.wins,
            ),
            estimate=rating.estimate,
            too_close=rating.who in close,
            place=place,
            place_too_close=rating.who in close_places,
            provisional=place is None,
            fault_points=rating.fault_points,
        )
        for rating, place in chosen
    ]


def _too_close(listed: Iterable[Listed]) -> set[Contestant]:
    """Return the contestants that are not clearly above the next contestant down."""
    rated = [(each.rating.who, estimate) for each in listed if (estimate := each.rating.estimate)]
    return {who for (who, above), (_, below) in pairwise(rated) if not is_clearly_above(above, below)}
