"""The standings of tournaments and seasons, from their tallies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from games.accounts.models import Player
from tournaments.models import Entry, Member, Penalty, Result, Season, Tally, Tournament
from tournaments.models.event import Event, Ranking
from tournaments.ranking.adjusted import score_by
from tournaments.ranking.intervals import too_close_to_call
from tournaments.ranking.order import Method, Standing, finalists_first
from tournaments.ranking.sums import Contestant, Sums, margins_among
from tournaments.services.event_settings import season_rules
from tournaments.services.results import tallies
from tournaments.standings.adjusted import estimates_of
from tournaments.standings.finals import final_scores
from tournaments.standings.rows import Row, by_name, give_places, shown


class Standings(list[Row]):
    """Rows, best first, and the method that put them in order."""

    def __init__(self, rows: Iterable[Row], method: Method, finalists: Sequence[int] = ()) -> None:
        super().__init__(rows)
        self.method = method
        self.finalists = finalists


def tournament_standings(tournament: Tournament, *, by_version: bool = False) -> Standings:
    """Every entry has a row, but for one that waits to be admitted."""
    sums = tallies.read(tournament.tallies.all())
    entries = {entry.player_id: entry for entry in tournament.entries.select_related("player__owner")}
    entries = {
        player: entry for player, entry in entries.items() if not entry.waiting or Contestant(player) in sums
    }
    by_placing, adjusted = tournament.ranking == Ranking.PLACING, tournament.ranking == Ranking.ADJUSTED
    method = Method(tournament.rules.sign, by_placing, tournament.tie_breaks, adjusted=adjusted)
    everyone = [*map(Contestant, entries), *(who for who in sums if who.player in entries)]
    unordered = {
        who: method.standing(who, sums.get(who, Sums())) for who in shown(everyone, by_version=by_version)
    }
    if adjusted:
        score_by(estimates_of(tournament, sums, by_version=by_version), unordered.values())
    for who, standing in unordered.items():
        standing.withdrawn = tournament.is_arena and entries[who.player].withdrawn_at is not None
    players = {player: entry.player for player, entry in entries.items()}
    standings = _in_order(tournament, method, unordered, players, Tournament.objects.filter(pk=tournament.pk))
    for row in standings:
        entry = entries[row.player.pk]
        row.number, row.filler, row.withdrawn = (
            row.number or entry.number,
            entry.filler,
            bool(entry.withdrawn_at),
        )
    give_places(standings, _too_close)
    return standings


def season_standings(season: Season, *, by_version: bool = False) -> Standings:
    sums, rules = season_sums(season), season_rules(season)
    by_placing = season.ranking == Ranking.PLACING
    method = Method(rules.sign if rules else 1, by_placing, season.tie_breaks, season.minimum_attendance)
    contestants = shown(sums, by_version=by_version)
    if season.best_of:
        nights = tallies_by_tournament(counted_tournaments(season))
        unordered = {
            who: method.best_nights(who, list(nights[who].values()), season.best_of) for who in contestants
        }
    else:
        unordered = {who: method.standing(who, sums[who]) for who in contestants}
    entered = Entry.objects.filter(tournament__in=counted_tournaments(season), player=OuterRef("pk"))
    only_filled_in = Q(kind=Player.Kind.HOUSE) & ~Exists(entered.filter(filler=False))
    found = Player.objects.select_related("owner").annotate(filler=only_filled_in)
    players = found.in_bulk({who.player for who in contestants})
    standings = _in_order(season, method, unordered, players, counted_tournaments(season))
    for row in standings:
        row.filler = players[row.player.pk].filler  # type: ignore[attr-defined]
    give_places(standings, _too_close)
    return standings


def season_sums(season: Season) -> dict[Contestant, Sums]:
    sums = tallies.read(season.tallies.all())
    for who, _, forgone in _forgone(counted_tournaments(season)):
        if who in sums:
            sums[who] += forgone
    return sums


def _forgone(tournaments: Iterable[Tournament]) -> Iterator[tuple[Contestant, int, Sums]]:
    """For each arena that a bot left, the sums to add so that it is worth no more than staying away."""
    left = Entry.objects.filter(
        tournament__in=tournaments, tournament__kind=Tournament.Kind.ARENA, withdrawn_at__isnull=False
    )
    theirs = left.filter(tournament__tallies__player=F("player")).order_by()
    columns = ("tournament__tallies__version", "tournament__tallies__sums", "tournament__options__scoring")
    for player, tournament, version, stored, scoring in theirs.values_list("player", "tournament", *columns):
        night = Sums(**stored)
        gains = 0 if scoring == "penalty" else max(0, night.points + night.penalties)
        forgone = Sums(
            tournaments=night.tournaments,
            penalties=gains,
            placing_points=night.placing_points,
            wins=night.wins,
        )
        yield Contestant(player, version), tournament, -forgone


def counted_tournaments(season: Season) -> QuerySet[Tournament]:
    return season.tournaments.exclude(status=Tournament.Status.CANCELLED).filter(results_hidden=False)


def tallies_by_tournament(tournaments: Iterable[Tournament]) -> defaultdict[Contestant, dict[int, Sums]]:
    rows = Tally.objects.filter(tournament__in=tournaments).order_by("tournament_id")
    nights: defaultdict[Contestant, dict[int, Sums]] = defaultdict(dict)
    for player, version, tournament, sums in rows.values_list("player", "version", "tournament", "sums"):
        nights[Contestant(player, version)][tournament] = Sums(**sums)
    for who, tournament, forgone in _forgone(tournaments):
        nights[who][tournament] = nights[who].get(tournament, Sums()) + forgone
    return nights


def _in_order(
    event: Event,
    method: Method,
    unordered: Mapping[Contestant, Standing],
    players: Mapping[int, Player],
    tournaments: QuerySet[Tournament],
) -> Standings:
    ordered = method.order(
        (unordered[who] for who in by_name(unordered, players)),
        lambda level: _margins_among(level, tournaments, sign=method.sign),
    )
    finalists = final_scores(event, tournaments)
    if finalists:
        ordered = finalists_first(ordered, finalists)
    members = Member.objects.filter(club=event.club_id).values_list("player", "number")
    numbers = dict(members) if event.club_id else {}
    rows = [
        Row(
            rank=each.rank,
            player=players[each.who.player],
            version=each.who.version or None,
            number=numbers.get(each.who.player),
            sums=each.sums,
            score=each.score,
            tie_breaks=each.tie_breaks,
            estimate=each.estimate or each.sums.moments.per_round(),
            fault_points=-method.sign * each.sums.faults,
        )
        for each in ordered
    ]
    for row, below in pairwise(row for row, each in zip(rows, ordered, strict=True) if not each.withdrawn):
        row.too_close = _too_close(row, below)
    return Standings(rows, method, [row.player.pk for row in rows if row.player.pk in finalists])


def _too_close(row: Row, below: Row) -> bool:
    return bool(row.estimate and below.estimate and too_close_to_call(row.estimate, below.estimate))


def _margins_among(players: Sequence[int], tournaments: QuerySet[Tournament], *, sign: int) -> Counter[int]:
    theirs = {"entry__tournament__in": tournaments, "entry__player__in": players}
    lines = tallies.lines_of(Result.objects.filter(**theirs))
    return margins_among(lines, tallies.charges_of(Penalty.objects.filter(**theirs)), sign=sign)
