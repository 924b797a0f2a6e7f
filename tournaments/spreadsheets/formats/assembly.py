"""Puts the rows of a results file together into matches, and checks them against the rules."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import permutations
from typing import Generic, TypeVar

from games.rules.paper import Outcome, PaperError, PaperMatch, PaperRound, targets_held, work_out
from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard
from tournaments.clubs.names import Person
from tournaments.seating.field import TABLE_SIZE, SeatingError
from tournaments.seating.matches import LARGEST_TABLE
from tournaments.spreadsheets.formats.problems import Problem, SheetError, refusal
from tournaments.spreadsheets.formats.results import MatchPlace, Results, ScoreLine

Who = TypeVar("Who", bound=Hashable)

_COLUMNS = {"tricks_won": "tricks", "trump": "contract", "bids": "bid", "targets": "target"}
_COLUMNS |= {"totals": "points", "rounds_played": "rounds"}


@dataclass(frozen=True)
class SheetMatch(Generic[Who]):
    row: int
    place: MatchPlace
    seats: list[Who]
    paper: PaperMatch
    outcome: Outcome
    rows: list[int] = field(default_factory=list)
    """For each seat, the number of the first row that names its player."""


def assemble(
    results: Results,
    who: Mapping[Person, Who],
    table_sizes: Mapping[tuple[int, int], int],
    rules_at: Callable[[int], Rules],
) -> list[SheetMatch[Who]]:
    """Return the file's matches, or raise `SheetError` with the first problem of each faulty match.

    Warnings are added to `results.warnings`. `table_sizes` has the size of each table that is already seated,
    by sitting and table. `rules_at` returns the rules of a match at a table of a given size.
    """
    rules_at = cache(rules_at)
    by_match: defaultdict[MatchPlace, list[ScoreLine]] = defaultdict(list)
    at_table: defaultdict[tuple[int, int], set[Who]] = defaultdict(set)
    for line in results.scores:
        by_match[line.place].append(line)
        at_table[line.place[:2]].add(who[line.person])
    matches, problems = [], []
    last_round: dict[Who, int] = {}
    last_at_table: dict[tuple[int, int], int] = {}
    for place, lines in sorted(by_match.items()):
        # Some sheets do not restart the round numbers for each match, but count on through a table or a
        # night.
        rounds, players = [line.round or 0 for line in lines], [who[line.person] for line in lines]
        runs_on = min(rounds) - 1 in (last_at_table.get(place[:2]), *map(last_round.get, players))
        reader = _MatchReader(results, place, lines, who, first_round=min(rounds) if runs_on else 1)
        last_at_table[place[:2]] = max(rounds)
        last_round |= dict.fromkeys(players, max(rounds))
        try:
            matches.append(reader.read(table_sizes.get(place[:2]) or len(at_table[place[:2]]), rules_at))
        except SeatingError as error:
            problems.append(Problem(error.code, f"{error} ({place})", lines[0].row))
        except SheetError as error:
            problems += error.problems
    if problems:
        raise SheetError(problems)
    return matches


@dataclass
class _MatchReader(Generic[Who]):
    results: Results
    place: MatchPlace
    lines: list[ScoreLine]
    who: Mapping[Person, Who]
    first_round: int

    def read(self, table_size: int, rules_at: Callable[[int], Rules]) -> SheetMatch[Who]:
        first = self.lines[0]
        if mixed := next((line for line in self.lines if bool(line.round) != bool(first.round)), None):
            raise self._refusal(mixed, "round", "Give this match's rounds or its totals, not both.")
        if first.round is None:
            return self._from_totals(table_size, rules_at)
        rounds = list(self._rounds())
        return self._from_rounds(rounds, rules_at(self._checked_size(table_size)))

    def _from_totals(self, table_size: int, rules_at: Callable[[int], Rules]) -> SheetMatch[Who]:
        first, seats = self.lines[0], list(self._by_player(self.lines))
        if len(seats) not in (TABLE_SIZE, self._checked_size(table_size)):
            raise self._refusal(first, "name", f"There are {len(seats)} players here; a match has three.")
        rules = rules_at(table_size)
        if len(seats) > TABLE_SIZE:  # These totals cover all three of each player's matches.
            rules = rules_at(TABLE_SIZE)
        paper = PaperMatch(totals=[line.points or 0 for line in self.lines], rounds_played=first.rounds)
        outcome = self._work_out(paper, rules, len(seats))
        return SheetMatch(first.row, self.place, seats, paper, outcome, [line.row for line in self.lines])

    def _from_rounds(self, rounds: list[dict[Who, ScoreLine]], rules: Rules) -> SheetMatch[Who]:
        # Rows come in any order, so choose the seat order that best fits the targets and the dealers.
        seats = _likeliest_seats(rounds, rules)
        by_seat = [[lines[seat] for seat in seats] for lines in rounds]
        paper = PaperMatch(rounds=[self._round(lines, index, rules) for index, lines in enumerate(by_seat)])
        outcome = self._work_out(paper, rules, TABLE_SIZE)
        for lines, result in zip(by_seat, outcome.card.results, strict=True):
            for line, points in zip(lines, result.scores, strict=True):
                if line.points not in (None, points):
                    cause = (
                        f"These tricks score {points}, not {line.points}. Correct one, or clear this column."
                    )
                    raise self._refusal(line, "points", cause)
        if not outcome.finished:
            self._warn(
                self.lines[-1],
                "ended_early",
                f"The match is taken as ended after round {self.first_round + len(rounds) - 1}. "
                "Only whole cycles of three rounds count in the standings.",
            )
            paper, outcome = replace(paper, ended_early=True), replace(outcome, finished=True)
        return SheetMatch(
            self.lines[0].row, self.place, seats, paper, outcome, [line.row for line in by_seat[0]]
        )

    def _rounds(self) -> Iterator[dict[Who, ScoreLine]]:
        by_number = defaultdict(list)
        for line in self.lines:
            by_number[line.round or 0].append(line)
        players = None
        for due, (number, lines) in enumerate(sorted(by_number.items()), start=self.first_round):
            if number != due:
                raise self._refusal(
                    lines[0], "round", f"Round {due} is missing. Add it, or renumber the rest."
                )
            found = self._by_player(lines)
            if len(found) != TABLE_SIZE:
                raise self._refusal(
                    lines[0], "round", f"Round {number} has {len(found)} rows; it needs three."
                )
            players = players or set(found)
            if stranger := next((line for player, line in found.items() if player not in players), None):
                absent = f"{stranger.person} is not in round {self.first_round}."
                cause = f'{absent} Check the name, or add a "match" column.'
                raise self._refusal(stranger, "name", cause)
            yield found

    def _round(self, lines: list[ScoreLine], index: int, rules: Rules) -> PaperRound:
        contracts = {line.contract for line in lines} - {None}
        if len(contracts) > 1:
            raise self._refusal(lines[0], "contract", "This round's rows name different contracts.")
        trump = contracts.pop() if contracts else None
        due = Scorecard(rules, index % TABLE_SIZE).targets(trump)
        meez = [_called_meez(line, target, rules) for line, target in zip(lines, due, strict=True)]
        played = PaperRound([line.tricks or 0 for line in lines], trump, meez=meez if any(meez) else None)
        if rules.bidding or any(line.bid is not None for line in lines):
            return replace(
                played, bids=[line.target or 0 if line.bid is None else line.bid for line in lines]
            )
        if targets := targets_held([line.target or 0 for line in lines], due, meez):
            self._warn(
                lines[0], "out_of_turn", "The targets do not follow the deal, and are scored as written."
            )
        return replace(played, targets=targets)

    def _by_player(self, lines: list[ScoreLine]) -> dict[Who, ScoreLine]:
        found: dict[Who, ScoreLine] = {}
        for line in lines:
            if (earlier := found.setdefault(self.who[line.person], line)) is not line:
                cause = f"{line.person} is in row {earlier.row} too. Delete one, or give namesakes numbers."
                raise self._refusal(line, "name", cause)
        return found

    def _checked_size(self, size: int) -> int:
        if not TABLE_SIZE <= size <= LARGEST_TABLE:
            raise self._refusal(
                self.lines[0], "table", f"The table has {size} players; it seats three to five."
            )
        return size

    def _work_out(self, paper: PaperMatch, rules: Rules, players: int) -> Outcome:
        try:
            return work_out(paper, rules, players=players)
        except PaperError as error:
            as_written = error.round and error.round + self.first_round - 1
            line = next(line for line in self.lines if as_written in (None, line.round))
            raise self._refusal(line, _COLUMNS.get(error.field, error.field), str(error)) from error

    def _refusal(self, line: ScoreLine, column: str, cause: str) -> SheetError:
        heading = self.results.headings.get(column, column)
        return refusal("impossible_result", f"{cause} ({self.place})", line.row, heading)

    def _warn(self, line: ScoreLine, code: str, cause: str) -> None:
        self.results.warnings.append(Problem(code, f"{cause} ({self.place})", line.row))


def _likeliest_seats(rounds: list[dict[Who, ScoreLine]], rules: Rules) -> list[Who]:
    misfits = {}
    for order in permutations(rounds[0]):
        misfits[order] = _misfits(order, rounds, rules)
        if not misfits[order]:
            break
    return list(min(misfits, key=misfits.__getitem__))


def _misfits(order: tuple[Who, ...], rounds: list[dict[Who, ScoreLine]], rules: Rules) -> int:
    count = 0
    for index, lines in enumerate(rounds):
        trump = next((line.contract for line in lines.values() if line.contract), None)
        for seat, target in enumerate(Scorecard(rules, index % TABLE_SIZE).targets(trump)):
            line = lines[order[seat]]
            count += line.dealer and seat != index % TABLE_SIZE
            count += not rules.bidding and line.target != target and not _called_meez(line, target, rules)
    return count


def _called_meez(line: ScoreLine, due: int, rules: Rules) -> bool:
    """Return whether the player called Meez. A sheet with no Meez column shows the call as a target of 0."""
    return line.meez or (rules.meez and not rules.bidding and line.target == 0 and due != 0)
