"""Play a contest again from its zip of submissions, in the sandbox, and compare the standings.

The exit status is 0 if every match and the standings come out the same, 1 if not, and 2 if it cannot be run.
"""

import multiprocessing
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import repeat
from pathlib import Path

from bots.driving.turns.sandboxed import play_match
from bots.house.luck import match_luck
from bots.sandbox import bundles, runner
from games.rules.scoring import worst_score
from sgtmajor.commands.contest_file import ContestFile, ContestFileError, Played
from tournaments.standings.ranking.order import Standing

_DIFFERENCES_SHOWN = 10
_ROUNDING = 1e-5

_opened = cache(ContestFile)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="ZIP", help="From the desk, or tournaments/ID/submissions/."
    )
    parser.add_argument(
        "--jobs", type=int, help="How many processes play. By default, one for each processor."
    )


def run(arguments: Namespace) -> int:
    try:
        contest = ContestFile(arguments.file)
        tables = [players for match in contest.matches if (players := contest.players_of(match))]
        if not tables:
            raise ContestFileError("It holds no finished match among uploaded and house bots.")
    except ContestFileError as error:
        print(f"{arguments.file}: {error}", file=sys.stderr)
        return 2
    if contest.runner != runner.version():
        _note(f"It is for runner {contest.runner} (sgtmajor {contest.made_by}); this is {runner.version()}.")
        _note("A bot that reads the clock, or comes close to its allowance, may play differently.")
    languages = {each.language for table in tables for each in table if isinstance(each, bundles.Bundle)}
    if bundles.PYTHON in languages and not runner.is_built():
        _note("Building the runner for Python bots. That takes about a minute, once.")
        try:
            runner.build()
        except runner.RunnerError as error:
            _note(str(error))
            return 2
    again = list(_play_all(arguments.file, len(contest.matches), arguments.jobs))
    standings = contest.rank(again)
    print(f"{contest.name}: played {len(tables):,} matches again, at {contest.think_ms} ms a move.")
    if skipped := len(again) - len(tables):
        print(f"{skipped:,} more are taken as recorded, since the zip lacks the code of a bot in each.")
    _print_standings(contest, standings)
    return 0 if _agrees(contest, again, standings) else 1


def _play_all(path: Path, count: int, jobs: int | None) -> Iterator[Played]:
    processes = None if jobs is None else max(1, jobs)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        for done, match in enumerate(pool.map(_play, repeat(path), range(count)), start=1):
            if sys.stderr.isatty():
                print(f"\r{done:,} of {count:,} matches", end="\n" * (done == count), file=sys.stderr)
            yield match


def _play(path: Path, number: int) -> Played:
    contest = _opened(path)
    match, rules = contest.matches[number], contest.rules
    players = contest.players_of(match)
    if players is None:
        return match
    game = play_match(rules, match.seed, players, think_ms=contest.think_ms, first_dealer=0).game
    results, lost = game.scorecard.results, [0] * len(players)
    for state, result in zip(game.rounds, results, strict=True):
        for seat in {move.seat for move in state.moves if move.stand_in and match.seats[move.seat].version}:
            lost[seat] += worst_score(rules, result.targets[seat], result.trump) - result.scores[seat]
    luck = [seat.luck for seat in match.seats]
    if not contest.is_duplicate and any(each is not None for each in luck):
        luck = list(match_luck(rules, match.seed, results))
    seats = [
        replace(seat, fault_points=points, luck=its_luck) if seat.counts else seat
        for seat, points, its_luck in zip(match.seats, lost, luck, strict=True)
    ]
    return replace(match, totals=list(game.scorecard.totals), seats=seats)


def _print_standings(contest: ContestFile, standings: Sequence[Standing]) -> None:
    names = {row.player_id: row.player for row in contest.standings}
    width = max(map(len, ["Bot", *names.values()]))
    print(f"\nRank  {'Bot':{width}}    Total  Per round  95% interval")
    for each in standings:
        line = f"{each.rank or '':>4}  {names[each.who.player]:{width}} {each.sums.total:+8.0f}"
        if estimate := each.estimate or each.sums.moments.per_round():
            interval = "{:+.2f} to {:+.2f}".format(*estimate.interval) if estimate.interval else ""
            line += f" {estimate.value:+10.2f}  {interval}"
        print(line.rstrip())


def _agrees(contest: ContestFile, again: Sequence[Played], standings: Sequence[Standing]) -> bool:
    differences = [
        f"Sitting {old.sitting}, table {old.table}: recorded {_scores(old)}, now {_scores(new)}."
        for old, new in zip(contest.matches, again, strict=True)
        if _scores(old) != _scores(new)
    ]
    now = {each.who.player: each for each in standings}
    for row in contest.standings:
        new = now[row.player_id]
        gaps = (new.sums.total - row.total, (new.score or 0) - (row.score or 0))
        if new.rank != row.rank or max(map(abs, gaps)) > _ROUNDING:
            before, after = ("no score" if each is None else f"{each:g}" for each in (row.score, new.score))
            differences.append(f"{row.player}: rank {row.rank} with {before} is now {new.rank} with {after}.")
    if not differences:
        print("\nThe same standings, and the same scores in every match.")
        return True
    print(f"\nNOT the same: {len(differences):,} differences.", *differences[:_DIFFERENCES_SHOWN], sep="\n")
    return False


def _scores(match: Played) -> list[int]:
    """Return each seat's total, including the cost of its faults."""
    return [points + seat.fault_points for seat, points in zip(match.seats, match.totals, strict=True)]


def _note(text: str) -> None:
    print(text, file=sys.stderr)
