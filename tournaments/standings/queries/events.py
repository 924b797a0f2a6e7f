"""The standings of tournaments and seasons, from their tallies."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

from django.db.models import Exists, OuterRef, Q, QuerySet

from bots.workshop.models.log import Check, passes_under
from games.accounts.models import Player
from tournaments.clubs.models.club import Member
from tournaments.clubs.names import name_key
from tournaments.events.kinds import kind_of
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import Event, Ranking
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.standings.queries.adjusted import estimates_of
from tournaments.standings.queries.finals import final_scores
from tournaments.standings.queries.results import charges_of, lines_of, read_tallies, recorded_lines
from tournaments.standings.queries.rows import Row, Unranked, by_name, give_places, shown
from tournaments.standings.queries.seasons import SeasonResults, absences_in
from tournaments.standings.ranking.adjusted import score_by
from tournaments.standings.ranking.intervals import too_close_to_call
from tournaments.standings.ranking.order import Method, Standing, finalists_first, in_kept_order
from tournaments.standings.ranking.sums import Contestant, Sums, margins_among


class Standings(list[Row]):
    """Rows, best first, and the method that put them in order."""

    def __init__(self, rows: Iterable[Row], method: Method, finalists: Sequence[int] = ()) -> None:
        super().__init__(rows)
        self.method = method
        self.finalists = finalists
        self.sitting_numbers: dict[int | None, int] = {}
        """This holds a night's sitting numbers, by the sitting's id."""


def tournament_standings(tournament: Tournament, *, by_version: bool = False) -> Standings:
    """Return a row for each entry that is not waiting to be admitted.

    Nothing is hidden here, whoever the viewer is.
    """
    sums = read_tallies(tournament.tallies.all())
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
        score_by(estimates_of(tournament, sums, by_version=by_version), unordered.values(), method.sign)
    for who, standing in unordered.items():
        standing.withdrawn = tournament.is_arena and entries[who.player].withdrawn_at is not None
    players = {player: entry.player for player, entry in entries.items()}
    itself = Tournament.objects.filter(pk=tournament.pk)
    sittings = [] if tournament.is_arena else list(tournament.sittings.values_list("pk", "number", "decides"))
    finalists = final_scores(tournament, itself) if any(decides for _, _, decides in sittings) else {}
    too_close = (
        _totals_too_close if tournament.is_arena and tournament.ranking == Ranking.POINTS else _too_close
    )
    standings = _in_order(tournament, method, unordered, players, itself, finalists, too_close)
    standings.sitting_numbers = {pk: number for pk, number, _ in sittings}
    unplayed = [
        entry for player, entry in entries.items() if not sums.get(Contestant(player), Sums()).matches
    ]
    kept_out = _without_a_version(tournament, unplayed) | {
        entry.player_id: Unranked.ACCOUNT_DELETED
        for entry in unplayed
        if entry.player.owner and entry.player.owner.is_deleted
    }
    for row in standings:
        entry = entries[row.player.pk]
        row.number, row.filler, row.withdrawn = (
            row.number or entry.number,
            entry.filler,
            bool(entry.withdrawn_at) and row.player.pk not in kept_out,
        )
        if row.rank is None:
            reason = Unranked.WITHDREW if row.withdrawn else Unranked.NOT_PLAYED
            row.unranked_because = kept_out.get(row.player.pk, reason)
    give_places(standings, too_close)
    return standings


def _without_a_version(arena: Tournament, entries: Iterable[Entry]) -> dict[int, Unranked]:
    """Return the reason that each bot with no version to play was left out of the arena, by player."""
    frozen = [entry for entry in entries if entry.frozen and entry.player.owner_id and not entry.version_id]
    if not frozen:
        return {}
    closed = kind_of(arena).deadlines(arena, frozen)
    checks = Check.objects.filter(~passes_under(arena.rules), version__bot__in=closed, passed__isnull=False)
    return dict.fromkeys(closed, Unranked.NO_VERSION_IN_TIME) | {
        bot: Unranked.FAILED_CHECK
        for bot, uploaded_at in checks.values_list("version__bot", "version__created_at")
        if uploaded_at <= (closed[bot] or uploaded_at)
    }


def season_standings(
    season: Season,
    *,
    by_version: bool = False,
    visible: QuerySet[Tournament] | None = None,
    as_recorded: bool = False,
) -> Standings:
    """Rank a season over its `visible` tournaments, or over all of them. `Method` explains `as_recorded`."""
    results, by_placing = SeasonResults(season, visible), season.ranking == Ranking.PLACING
    method = Method(
        results.sign, by_placing, season.tie_breaks, season.minimum_attendance, as_recorded=as_recorded
    )
    sums = results.sums()
    contestants = shown(sums, by_version=by_version)
    if season.best_of:
        absences, unordered = absences_in(results.nights), {}
        for who in contestants:
            own = {night: each for night, each in results.nights[who].items() if each.sittings}
            missed = [points for night, points in absences.items() if night not in own]
            unordered[who] = method.best_nights(who, list(own.values()), season.best_of, missed)
    else:
        unordered = {who: method.standing(who, sums[who]) for who in contestants}
    entered = Entry.objects.filter(tournament__in=results.tournaments, player=OuterRef("pk"))
    only_filled_in = Q(kind=Player.Kind.HOUSE) & ~Exists(entered.filter(filler=False))
    found = Player.objects.select_related("owner").annotate(filler=only_filled_in)
    players = found.in_bulk({who.player for who in contestants})
    ranks = {} if by_version else results.kept_ranks()
    finalists = final_scores(season, results.tournaments, as_recorded=as_recorded)
    standings = _in_order(
        season, method, unordered, players, results.tournaments, finalists, _too_close, ranks
    )
    for row in standings:
        if row.rank is None:
            unplayed = Unranked.WITHDREW if row.sums.matches else Unranked.NOT_PLAYED
            row.unranked_because = unplayed if row.score is None else Unranked.TOO_FEW_TOURNAMENTS
        row.filler = players[row.player.pk].filler  # type: ignore[attr-defined]
    give_places(standings, _too_close)
    return standings


def _in_order(
    event: Event,
    method: Method,
    unordered: Mapping[Contestant, Standing],
    players: Mapping[int, Player],
    tournaments: QuerySet[Tournament],
    finalists: dict[int, float],
    too_close: Callable[[Row, Row], bool],
    kept_ranks: Mapping[int, int] | None = None,
) -> Standings:
    ordered = method.order(
        (unordered[who] for who in by_name(unordered, players)),
        lambda level: _margins_among(level, tournaments, method),
    )
    if finalists:
        ordered = finalists_first(ordered, finalists)
    if kept_ranks:
        ordered = in_kept_order(ordered, kept_ranks)
    found = Member.objects.filter(club=event.club_id).values_list("player", "number", "player__name")
    members = list(found) if event.club_id else []
    numbers = {player: number for player, number, _ in members}
    names = Counter(name_key(name) for _, _, name in members)
    namesakes = {player for player, _, name in members if names[name_key(name)] > 1}
    rows = [
        Row(
            rank=each.rank,
            player=players[each.who.player],
            version=each.who.version or None,
            number=numbers.get(each.who.player),
            has_namesake=each.who.player in namesakes,
            sums=each.sums,
            score=each.score,
            tie_breaks=each.tie_breaks,
            estimate=each.estimate or each.sums.moments.per_round(),
            fault_points=-method.sign * each.sums.faults,
        )
        for each in ordered
    ]
    for row, below in pairwise(row for row, each in zip(rows, ordered, strict=True) if not each.withdrawn):
        row.too_close = too_close(row, below)
    return Standings(rows, method, [row.player.pk for row in rows if row.player.pk in finalists])


def _too_close(row: Row, below: Row) -> bool:
    return bool(row.estimate and below.estimate and too_close_to_call(row.estimate, below.estimate))


def _totals_too_close(row: Row, below: Row) -> bool:
    first, second = row.sums.total_with_margin, below.sums.total_with_margin
    return bool(first and second and too_close_to_call(first, second))


def _margins_among(players: Sequence[int], tournaments: QuerySet[Tournament], method: Method) -> Counter[int]:
    theirs = {"entry__tournament__in": tournaments, "entry__player__in": players}
    lines = (recorded_lines if method.as_recorded else lines_of)(Result.objects.filter(**theirs))
    return margins_among(lines, charges_of(Penalty.objects.filter(**theirs)), sign=method.sign)
