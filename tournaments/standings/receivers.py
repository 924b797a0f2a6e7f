"""These receivers keep the tallies in step with what events write, in the writer's own transaction."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.dispatch import receiver

from games.accounts.models import Player
from tournaments.clubs.models.club import Club
from tournaments.events import signals
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.ranking.sums import Line
from tournaments.standings.services import tallies
from tournaments.standings.services.finished_seasons import keep_standings


@receiver(signals.results_changed)
def add_up_again(tournament: Tournament, **kwargs: Any) -> None:
    tallies.refresh(tournament)


@receiver(signals.arena_results_added)
def count_new_results(
    tournament: Tournament, results: Sequence[Result], players: Mapping[int, int], **kwargs: Any
) -> None:
    if tournament.is_duplicate:
        tallies.count_by_seed(tournament, results)
    else:
        tallies.count(tournament, [_line(result, players[result.entry_id]) for result in results])


@receiver(signals.results_published)
def add_to_season(tournament: Tournament, **kwargs: Any) -> None:
    tallies.move(tournament, out_of=None, into=tournament.counting_season_id)


@receiver(signals.season_changed)
def move_between_seasons(tournament: Tournament, out_of: int | None, into: int | None, **kwargs: Any) -> None:
    tallies.move(tournament, out_of=out_of, into=into)


@receiver(signals.season_finished)
def keep_final_standings(season: Season, **kwargs: Any) -> None:
    keep_standings(season)


@receiver(signals.entries_merging)
def move_kept_tallies(duplicate: Entry, kept: Entry, **kwargs: Any) -> None:
    duplicate.kept_tallies.update(entry=kept)


@receiver(signals.entrant_replaced)
def pass_tallies_on(
    player: Player, nameless: Player, club: Club, tournaments: Sequence[Tournament], **kwargs: Any
) -> None:
    Tally.objects.filter(player=player, tournament__in=tournaments).update(player=nameless)
    Tally.objects.filter(player=player, season__club=club).update(player=nameless)


def _line(result: Result, player: int) -> Line:
    return Line(
        player,
        version=result.version,
        sitting=result.sitting_id,
        table=result.table_id,
        points=result.points,
        rounds=result.rounds,
        fault_points=result.fault_points,
        luck=result.luck,
    )
