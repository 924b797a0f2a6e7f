"""What results add up to. Every figure is a plain sum, so that tallies can be added to and taken from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

from tournaments.events.scales import unplayed_points
from tournaments.standings.ranking.intervals import Additive, Estimate, Moments

ALL_VERSIONS = 0
FIRST_PLACE = 2
AVERAGE_PLACING = 1


class Contestant(NamedTuple):
    player: int
    version: int = ALL_VERSIONS


class Line(NamedTuple):
    """One player's result in one match. A bye has no table."""

    player: int
    version: int
    sitting: int
    table: int | None
    points: int
    rounds: int
    fault_points: int = 0
    luck: float | None = None
    seed: str = ""
    """Under duplicate deals, the seed of the matches that were dealt the same cards."""
    ended_on_condition: bool = False
    """The rules fix no length and the match was played out, so it is a whole sitting however short."""

    @property
    def who(self) -> Contestant:
        return Contestant(self.player, self.version)

    @property
    def adjusted(self) -> float:
        """Return the points after faults, less luck.

        Unknown luck counts as its mean of 0, which adds no bias.
        """
        return self.points + self.fault_points - (self.luck or 0)


class Charge(NamedTuple):
    """One penalty or award."""

    player: int
    sitting: int | None
    points: int


@dataclass(frozen=True)
class Sums(Additive):
    tournaments: int = 0
    sittings: int = 0
    byes: int = 0
    matches: int = 0
    rounds: int = 0
    points: int = 0
    bye_points: float = 0
    penalties: int = 0
    placing_points: float = 0
    wins: int = 0
    luck_measured: int = 0
    played: float = 0
    """This counts the sittings played at a table. A sitting that stopped early is a fraction."""
    missed: int = 0
    """This counts the sittings that the player missed and others played, in the tournaments attended."""
    missed_points: float = 0
    """These points are given for the rounds, sittings and tournaments that were not played."""
    absence: float = 0
    """These points would have been given for staying away from these tournaments altogether."""
    # The fields below are sums over the matches whose length is known or, under duplicate deals, over seeds.
    samples: int = 0
    adjusted: float = 0
    adjusted_squared: float = 0
    adjusted_by_rounds: float = 0
    rounds_squared: int = 0
    faults: int = 0
    # No standings use the next two, but stored tallies hold them and must still load.
    faults_squared: int = 0
    faults_by_rounds: int = 0
    # Adding these three puts the luck back into `adjusted`, `adjusted_squared` and `adjusted_by_rounds`.
    luck: float = 0
    luck_in_squares: float = 0
    luck_by_rounds: float = 0

    @property
    def total(self) -> float:
        return self.points + self.bye_points + self.missed_points + self.penalties

    @property
    def moments(self) -> Moments:
        squares = (self.adjusted_squared, self.adjusted_by_rounds, self.rounds_squared)
        return Moments(self.samples, self.rounds, self.adjusted, *squares)

    @property
    def total_with_margin(self) -> Estimate | None:
        """Return the total, with a margin from the scatter of the scores. The scatter includes luck."""
        luck = Moments(
            points=self.luck, points_squared=self.luck_in_squares, points_by_rounds=self.luck_by_rounds
        )
        per_round = (self.moments + luck).per_round()
        return per_round and Estimate(self.total, per_round.margin and per_round.margin * self.rounds)


def add_up(lines: Sequence[Line], charges: Sequence[Charge] = (), *, sign: int) -> dict[Contestant, Sums]:
    """Sum the play at tables for each player, and again for each version of a bot.

    `sign` is -1 where lowest wins. The module `unplayed` adds byes and whatever was missed.
    """
    sums: defaultdict[Contestant, Sums] = defaultdict(Sums)
    latest = {line.player: line.version for line in lines if line.version}
    played = {(line.player, line.sitting): line.version for line in lines if line.version}

    def credit(player: int, sitting: int | None, amounts: Sums) -> None:
        version = played.get((player, sitting or 0)) or latest.get(player, ALL_VERSIONS)
        for each in {ALL_VERSIONS, version}:
            sums[Contestant(player, each)] += amounts

    for line, matches in _samples(lines):
        credit(line.player, line.sitting, _match_sums(line, matches))
    scored = {line.table for line in lines if line.rounds or line.ended_on_condition}
    for (sitting, table), scores in table_scores(lines, charges, sign=sign).items():
        for player, placing in placings(scores).items():
            won = table in scored and scores[player] == max(scores.values())
            credit(player, sitting, Sums(sittings=1, placing_points=placing, wins=int(won)))
    for charge in charges:
        credit(charge.player, charge.sitting, Sums(penalties=charge.points))
    return dict(sums)


def table_scores(
    lines: Iterable[Line], charges: Iterable[Charge], *, sign: int
) -> dict[tuple[int, int], dict[int, float]]:
    """Return each player's score after penalties, by sitting and table. Higher is always better."""
    at_tables = defaultdict(list)
    for line in lines:
        if line.table is not None:
            at_tables[line.sitting, line.table].append(line)
    tables = {key: _scores_at(table, sign) for key, table in at_tables.items()}
    seated = {(player, sitting): scores for (sitting, _), scores in tables.items() for player in scores}
    for charge in charges:
        if charge.sitting and (charge.player, charge.sitting) in seated:
            seated[charge.player, charge.sitting][charge.player] += sign * charge.points
    return tables


def _scores_at(table: Sequence[Line], sign: int) -> dict[int, float]:
    """Return each player's score at one table, where higher is better.

    If a table of four or five stops early, whoever played fewer rounds gets points for the unplayed rounds.
    """
    points: Counter[int] = Counter()
    rounds: Counter[int] = Counter()
    for line in table:
        points[line.player] += line.points + line.fault_points
        rounds[line.player] += line.rounds
    most, each = max(rounds.values()), unplayed_points(points.total() / (rounds.total() or 1), sign=sign)
    return {player: sign * (points[player] + (most - rounds[player]) * each) for player in points}


def margins_among(lines: Iterable[Line], charges: Iterable[Charge], *, sign: int) -> Counter[int]:
    """Return each player's wins less their losses against the other players in `lines`."""
    margins: Counter[int] = Counter()
    for scores in table_scores(lines, charges, sign=sign).values():
        for winner, loser in permutations(scores, 2):
            if scores[winner] > scores[loser]:
                margins[winner] += 1
                margins[loser] -= 1
    return margins


def placings(scores: Mapping[int, float]) -> dict[int, float]:
    """Return placing points, spaced evenly from 2 for first to 0 for last.

    Tied players share their points.
    """
    if len(scores) == 1:
        return dict.fromkeys(scores, FIRST_PLACE / 2)
    everyone = list(scores.values())
    beaten = {
        player: sum(other < score for other in everyone) + (everyone.count(score) - 1) / 2
        for player, score in scores.items()
    }
    return {player: FIRST_PLACE * count / (len(scores) - 1) for player, count in beaten.items()}


def _samples(lines: Iterable[Line]) -> Iterator[tuple[Line, int]]:
    """Yield each independent result with its number of matches.

    A player's matches on one seed count as one result.
    """
    seeded = defaultdict(list)
    for line in lines:
        if line.seed:
            seeded[line.player, line.seed].append(line)
        elif line.table is not None:
            yield line, 1
    for together in seeded.values():
        summed: dict[str, Any] = {
            name: sum(getattr(line, name) for line in together)
            for name in ("points", "rounds", "fault_points")
        }
        yield together[0]._replace(**summed), len(together)


def _match_sums(line: Line, matches: int) -> Sums:
    adjusted, luck = (line.adjusted, line.luck or 0) if line.rounds else (0, 0)
    return Sums(
        matches=matches,
        rounds=line.rounds,
        points=line.points,
        penalties=line.fault_points,
        luck_measured=matches * (line.luck is not None),
        samples=int(line.rounds > 0),
        adjusted=adjusted,
        adjusted_squared=adjusted**2,
        adjusted_by_rounds=adjusted * line.rounds,
        rounds_squared=line.rounds**2,
        faults=abs(line.fault_points),
        faults_squared=line.fault_points**2,
        faults_by_rounds=abs(line.fault_points) * line.rounds,
        luck=luck,
        luck_in_squares=(adjusted + luck) ** 2 - adjusted**2,
        luck_by_rounds=luck * line.rounds,
    )
