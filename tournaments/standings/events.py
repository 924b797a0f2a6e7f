"""The standings of tournaments and seasons, from their tallies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, permutations

from django.db.models import QuerySet

from games.accounts.models import Player
from tournaments.models import Member, Penalty, Result, Season, Tally, Tournament
from tournaments.models.event import Event, Ranking
from tournaments.ranking.adjusted import score_by
from tournaments.ranking.intervals import too_close_to_call
from tournaments.ranking.order import Method, Standing
from tournaments.ranking.sums import Contestant, Sums, table_scores
from tournaments.services.event_settings import season_rules
from tournaments.services.results import tallies
from tournaments.standings.adjusted import estimates_of
from tournaments.standings.rows import Row, by_name, shown


class Standings(list[Row]):
    """Rows, best first, and the method that put them in order."""

    def __init__(self, rows: Iterable[Row], method: Method) -> None:
        super().__init__(rows)
        self.method = method


def tournament_standings(tournament: Tournament, *, by_version: bool = False) -> Standings:
    """Every entry has a row."""
    sums = tallies.read(tournament.tallies.all())
    entries = {entry.player_id: entry for entry in tournament.entries.select_related("player")}
    by_placing, adjusted = tournament.ranking == Ranking.PLACING, tournament.ranking == Ranking.ADJUSTED
    method = Method(tournament.rules.sign, by_placing, tournament.tie_breaks, adjusted=adjusted)
    everyone = [*map(Contestant, entries), *(who for who in sums if who.player in entries)]
    unordered = {
        who: method.standing(who, sums.get(who, Sums())) for who in shown(everyone, by_version=by_version)
    }
    if adjusted:
        score_by(estimates_of(tournament, sums, by_version=by_version), unordered.values())
    players = {player: entry.player for player, entry in entries.items()}
    standings = _in_order(tournament, method, unordered, players, Tournament.objects.filter(pk=tournament.pk))
    for row in standings:
        entry = entries[row.player.pk]
        row.number, row.filler, row.withdrawn = (
            row.number or entry.number,
            entry.filler,
            bool(entry.withdrawn_at),
        )
    return standings


def season_standings(season: Season, *, by_version: bool = False) -> Standings:
    sums, rules = tallies.read(season.tallies.all()), season_rules(season)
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
    players = Player.objects.in_bulk({who.player for who in contestants})
    return _in_order(season, method, unordered, players, counted_tournaments(season))


def counted_tournaments(season: Season) -> QuerySet[Tournament]:
    return season.tournaments.exclude(status=Tournament.Status.CANCELLED).filter(results_hidden=False)


def tallies_by_tournament(tournaments: Iterable[Tournament]) -> defaultdict[Contestant, dict[int, Sums]]:
    rows = Tally.objects.filter(tournament__in=tournaments).order_by("tournament_id")
    nights: defaultdict[Contestant, dict[int, Sums]] = defaultdict(dict)
    for player, version, tournament, sums in rows.values_list("player", "version", "tournament", "sums"):
        nights[Contestant(player, version)][tournament] = Sums(**sums)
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
        )
        for each in ordered
    ]
    for row, below in pairwise(rows):
        row.too_close = bool(
            row.estimate and below.estimate and too_close_to_call(row.estimate, below.estimate)
        )
    return Standings(rows, method)


def _margins_among(players: Sequence[int], tournaments: QuerySet[Tournament], *, sign: int) -> Counter[int]:
    theirs = {"entry__tournament__in": tournaments, "entry__player__in": players}
    lines = tallies.lines_of(Result.objects.filter(**theirs))
    margins: Counter[int] = Counter()
    for scores in table_scores(
        lines, tallies.charges_of(Penalty.objects.filter(**theirs)), sign=sign
    ).values():
        for winner, loser in permutations(scores, 2):
            if scores[winner] > scores[loser]:
                margins[winner] += 1
                margins[loser] -= 1
    return margins
