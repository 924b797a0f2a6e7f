"""Bringing up to date the tallies of releases 0.1 and 0.2, which left out whatever was not played."""

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.queries.events import season_standings
from tournaments.standings.services import tallies
from tournaments.standings.services.finished_seasons import as_unfinished, keep_standings


def update_tallies() -> None:
    """Recount every tournament that has old tallies. A finished season keeps the champion that it had."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return  # The database was migrated to an earlier state, which the models do not fit.
    outdated = Tally.objects.filter(tournament__isnull=False).exclude(sums__has_key="absence")
    with transaction.atomic():
        found = Tournament.objects.filter(pk__in=outdated.values("tournament")).order_by("pk")
        tournaments = list(found.select_for_update(no_key=True))
        seasons = {tournament.counting_season_id for tournament in tournaments} - {None}
        champions = {
            season: [
                row.player.pk
                for row in season_standings(as_unfinished(season), as_recorded=True)
                if row.place == 1
            ]
            for season in Season.objects.filter(pk__in=seasons, finished=True, kept_tallies=None)
        }
        for tournament in tournaments:
            if tournament.is_arena:
                tallies.count(tournament, [])
            else:
                tallies.refresh(tournament)
        for season, players in champions.items():
            keep_standings(season, champions=players)
