"""This module scores missed play, so that not playing never pays.

What was not played counts no better than the average of the players who did play it. Under `difference`
scoring that is 0. Where the lowest total wins, 0 would be a perfect score, so the average is used. What
nobody played counts for nobody.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from tournaments.events.scales import unplayed_points, worse
from tournaments.standings.ranking.sums import (
    ALL_VERSIONS,
    AVERAGE_PLACING,
    Charge,
    Contestant,
    Line,
    Sums,
    add_up,
    placings,
    table_scores,
)

CYCLE = 3
"""In this many rounds each player holds each seat once."""


def whole_cycles(rounds: int) -> int:
    """Return how many rounds count in a match that stopped early.

    Only whole cycles count, since the seats are unequal within a cycle.
    """
    return rounds - rounds % CYCLE


def rate_over_all(own: float, share: float, average: float, *, sign: int) -> float:
    """Return a rate over a whole event, for someone who played only `share` of it at the rate `own`.

    The rest counts as the `average`, unless their own rate is worse.
    """
    return own if share >= 1 else worse(own, share * own + (1 - share) * average, sign=sign)


def add_up_night(
    lines: Sequence[Line], charges: Sequence[Charge] = (), *, sign: int, players: Collection[int] = ()
) -> dict[Contestant, Sums]:
    """Return a night's sums, with its byes and whatever each player missed. `players` may name absentees."""
    sums = defaultdict(Sums, add_up(lines, charges, sign=sign))
    everyone = {*sums, *(line.who for line in lines), *map(Contestant, players)}
    latest = {line.player: line.version for line in lines if line.version}
    sittings = defaultdict(list)
    for line in lines:
        sittings[line.sitting].append(line)
    for sitting in sittings.values():
        amounts, absent = _byes_and_missed_play(sitting, charges, sign)
        versions = latest | {line.player: line.version for line in sitting if line.version}
        for who in everyone:
            took_part = who.version in (ALL_VERSIONS, versions.get(who.player))
            sums[who] += amounts.get(who.player, absent) if took_part else absent
            sums[who] += Sums(absence=absent.missed_points)
    return {who: replace(each, tournaments=int(each.sittings > 0)) for who, each in sums.items()}


def fill_arena(sums: Mapping[Contestant, Sums], *, sign: int) -> dict[Contestant, Sums]:
    """Return an arena's sums, with missed matches added for each bot that has played fewer than the most.

    An arena's sittings do not wait for each other, so the average used is that of the whole arena.
    """
    bots = [each for who, each in sums.items() if who.version == ALL_VERSIONS]
    most = max((each.sittings for each in bots), default=0)
    average = sum(each.points for each in bots) / sum(each.sittings for each in bots) if most else 0
    points = unplayed_points(average, sign=sign)
    return {
        who: replace(
            each,
            tournaments=int(each.sittings > 0),
            played=each.sittings,
            missed=most - each.sittings,
            missed_points=(most - each.sittings) * points,
            absence=most * points,
        )
        for who, each in sums.items()
        if replace(each, tournaments=0, played=0, missed=0, missed_points=0, absence=0)
    }


def with_absences(attended: Sums, absences: float) -> Sums:
    """Return a season's sums with the missed tournaments added.

    `absences` is what missing every tournament would give.
    """
    return attended + Sums(missed_points=absences - attended.absence, absence=absences - attended.absence)


def after_withdrawing(arena: Sums, *, sign: int) -> Sums:
    """Return the sums that count in a season for an arena that a bot left.

    They are worth no more than staying away.
    """
    gains = arena.total - worse(arena.total, arena.absence, sign=sign)
    whole = round(gains)  # Penalties are whole numbers, so any fraction comes off the missed points.
    return arena + -Sums(
        tournaments=arena.tournaments,
        placing_points=arena.placing_points,
        wins=arena.wins,
        penalties=whole,
        missed_points=gains - whole,
    )


@dataclass
class _Play:
    """One player's matches in a sitting."""

    points: int = 0
    rounds: int = 0
    whole: bool = False


def _byes_and_missed_play(
    lines: Sequence[Line], charges: Sequence[Charge], sign: int
) -> tuple[dict[int, Sums], Sums]:
    """Return what to add for each player who had a place in one sitting, and for anyone who had no place."""
    plays: defaultdict[int, _Play] = defaultdict(_Play)
    for line in lines:
        if line.table is not None:
            play = plays[line.player]
            play.points, play.rounds = play.points + line.points, play.rounds + line.rounds
            play.whole = line.ended_on_condition
    byes = [line.player for line in lines if line.table is None]
    placed = {
        player: placing
        for scores in table_scores(lines, charges, sign=sign).values()
        for player, placing in placings(scores).items()
    }
    shares = dict(zip(plays, _shares(plays.values()), strict=True))
    if not any(shares.values()):
        amounts = {player: Sums(placing_points=-placing) for player, placing in placed.items()}
        return amounts | dict.fromkeys(byes, Sums(byes=1)), Sums()
    full = fmean(play.points for player, play in plays.items() if shares[player] == 1)
    amounts = {
        player: Sums(
            played=share,
            missed_points=(1 - share) * unplayed_points(full, sign=sign),
            placing_points=rate_over_all(placed[player], share, AVERAGE_PLACING, sign=1) - placed[player],
        )
        for player, share in shares.items()
    }
    average = fmean(play.points + (1 - shares[player]) * full for player, play in plays.items())
    bye = Sums(sittings=1, byes=1, bye_points=average, placing_points=AVERAGE_PLACING)
    absent = Sums(missed=1, missed_points=unplayed_points(average, sign=sign))
    return amounts | dict.fromkeys(byes, bye), absent


def _shares(plays: Collection[_Play]) -> Iterable[float]:
    """Return how much of the sitting each player played, from 0 to 1.

    Matches that end on a condition vary in length.
    """
    known = [play.rounds for play in plays if play.whole and play.rounds]
    length = fmean(known) if known else max((play.rounds for play in plays), default=0)
    return [1 if play.whole else min(1, play.rounds / (length or 1)) for play in plays]
