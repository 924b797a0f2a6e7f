"""Keeping a finished season's standings as they were."""

from collections.abc import Collection
from copy import copy

from tournaments.events.models.entry import Entry
from tournaments.events.models.season import Season
from tournaments.standings.models import KeptTally
from tournaments.standings.queries.events import season_standings
from tournaments.standings.queries.seasons import SeasonResults


def as_unfinished(season: Season) -> Season:
    """Return an unsaved copy whose standings come from its results, and not from what was kept."""
    live = copy(season)
    live.finished = False
    return live


def keep_standings(season: Season, *, champions: Collection[int] = ()) -> None:
    """Copy a season's sums and ranks, so that later results cannot change them. `champions` go first."""
    results = SeasonResults(as_unfinished(season))
    ranks = {row.player.pk: row.rank + 1 for row in season_standings(results.season) if row.rank}
    ranks |= dict.fromkeys(champions, 1)
    found = Entry.objects.filter(tournament__in=results.tournaments).values_list("tournament", "player", "pk")
    entries = {(tournament, player): pk for tournament, player, pk in found}
    KeptTally.objects.bulk_create(
        (
            KeptTally(
                season=season,
                entry_id=entries[tournament, who.player],
                version=who.version,
                sums=vars(sums),
                rank=ranks.get(who.player),
            )
            for who, nights in results.nights.items()
            for tournament, sums in nights.items()
        ),
        batch_size=500,
    )
