"""Not playing never pays: seeded properties over random attendance, every preset and every ranking."""

from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from games.rules.presets import PRESETS
from games.rules.ruleset import resolve
from games.rules.scoring import score_round
from tournaments.standings.ranking.adjusted import adjusted_estimates, score_by
from tournaments.standings.ranking.order import Method, TieBreak
from tournaments.standings.ranking.sums import Contestant, Line, Sums, add_up, margins_among
from tournaments.standings.ranking.unplayed import add_up_night, after_withdrawing, fill_arena, with_absences

RULES = {name: resolve({"preset": name}) for name in PRESETS} | {
    "bid-difference": resolve({"targets": "bid"}),
    "made-bid": resolve({"targets": "bid", "scoring": "made-bid"}),
}
PLAYERS = range(1, 12)
SEEDS = range(15)
TINY = 1e-9

every_preset = pytest.mark.parametrize("rules", RULES.values(), ids=RULES)


def totals(rng, rules, rounds):
    scores = []
    for number in range(rounds):
        targets = [rules.position_targets[(seat - number) % 3] for seat in range(3)]
        targets = [rng.randint(2, 9) for _ in targets] if rules.bidding else targets
        winners = rng.choices(range(3), rules.position_targets, k=rules.hand_size)
        scores.append(score_round(rules, targets, [winners.count(seat) for seat in range(3)], None))
    return [sum(each[seat] for each in scores) for seat in range(3)]


def sitting(rng, rules, number, *, stops=0.0):
    """Whoever comes is seated, the odd ones have a bye, and some tables stop after whole cycles."""
    present = [player for player in PLAYERS if rng.random() < 0.7]
    rng.shuffle(present)
    lines = [Line(player, 0, number, None, 0, 0) for player in present[: len(present) % 3]]
    for first in range(len(lines), len(present), 3):
        stopped = rng.random() < stops
        rounds = rng.choice((0, 3, 6)) if stopped else rules.rounds or rng.randint(7, 12)
        ended = rules.rounds is None and not stopped
        for player, points in zip(present[first : first + 3], totals(rng, rules, rounds), strict=True):
            lines.append(
                Line(player, 0, number, 100 * number + first, points, rounds, ended_on_condition=ended)
            )
    return lines


def night(rng, rules, *, stops=0.2):
    return [line for number in (1, 2, 3) for line in sitting(rng, rules, number, stops=stops)]


def ranked(method, sums, lines=()):
    standings = [method.standing(Contestant(each), sums.get(Contestant(each), Sums())) for each in PLAYERS]
    return method.order(standings, lambda level: margins_among(lines, (), sign=method.sign))


@every_preset
def test_a_sitting_or_a_round_that_was_missed_is_no_better_than_average(rules):
    for rng in map(Random, SEEDS):
        lines = sitting(rng, rules, 1, stops=0.3)
        sums = {
            who.player: each for who, each in add_up_night(lines, sign=rules.sign, players=PLAYERS).items()
        }
        whole = [each for each in sums.values() if each.played == 1]
        if not whole:
            assert {(each.total, each.placing_points) for each in sums.values()} == {(0, 0)}
            continue
        average = fmean(each.points for each in whole)
        seated = fmean(each.points + (1 - each.played) * average for each in sums.values() if each.matches)
        for each in sums.values():
            unplayed = (1 - each.played) * (average if each.matches else seated)
            assert rules.sign * (each.total - each.points) <= rules.sign * unplayed + TINY
            assert each.placing_points <= 1 + each.played + TINY
            if rules.scoring == "difference" and not rules.bidding:
                assert each.total == each.points


@every_preset
@pytest.mark.parametrize("by_placing", [False, True])
def test_whoever_played_nothing_comes_last_with_no_rank_and_no_score(rules, by_placing):
    for rng in map(Random, SEEDS):
        lines = sitting(rng, rules, 1)
        method = Method(rules.sign, by_placing, rng.sample(list(TieBreak), 3))
        order = ranked(method, add_up_night(lines, sign=rules.sign), lines)
        seated = {line.player for line in lines if line.table}
        assert {each.who.player for each in order[: len(seated)] if each.rank} == seated
        assert {(each.rank, each.score) for each in order[len(seated) :]} <= {(None, None)}


@every_preset
@pytest.mark.parametrize("by_placing", [False, True])
def test_a_sitting_that_nobody_played_changes_nothing(rules, by_placing):
    for rng in map(Random, SEEDS):
        lines, method = night(rng, rules), Method(rules.sign, by_placing, [TieBreak.WINS, TieBreak.TOTAL])
        before, after = (
            {
                each.who: (each.rank, each.score)
                for each in ranked(method, add_up_night(each, sign=rules.sign))
            }
            for each in (lines, [*lines, Line(1, 0, 9, None, 0, 0)])
        )
        assert before == after


@every_preset
@pytest.mark.parametrize("by_placing", [False, True])
def test_missing_a_sitting_never_beats_an_average_one_whatever_breaks_the_tie(rules, by_placing):
    """Players 1 and 2 do alike in the first sitting. In the second, 1 is level with all, and 2 has gone."""
    for rng in map(Random, SEEDS):
        first = sorted(totals(rng, rules, 9), key=lambda points: -rules.sign * points)
        lines = [
            Line(1 + table + 2 * seat, 0, 1, table, first[seat], 9) for table in (0, 1) for seat in range(3)
        ]
        lines += [Line(player, 0, 2, 2, sum(first) / 3, 9) for player in (1, 3, 4)]
        for tie_break in TieBreak:
            order = ranked(Method(rules.sign, by_placing, [tie_break]), add_up_night(lines, sign=rules.sign))
            ranks = {each.who.player: each.rank for each in order}
            assert ranks[1] <= ranks[2]


@every_preset
@pytest.mark.parametrize("best_of", [None, 2])
def test_by_placing_coming_to_a_night_never_lowers_a_score(rules, best_of):
    method = Method(rules.sign, by_placing=True)

    def score(who, nights):
        return (
            method.best_nights(who, nights, best_of) if best_of else method.standing(who, sum(nights, Sums()))
        ).score

    for rng in map(Random, SEEDS[:5]):
        nights = [add_up_night(night(rng, rules), sign=rules.sign) for _ in range(4)]
        for who in nights[-1]:
            own = [each[who] for each in nights if who in each]
            assert score(who, own) >= score(who, own[:-1]) - TINY


@every_preset
@pytest.mark.parametrize("best_of", [None, 3])
def test_by_points_a_missed_night_is_no_better_than_its_average(rules, best_of):
    method, who = Method(rules.sign, by_placing=False), Contestant(99)
    for rng in map(Random, SEEDS[:5]):
        played = [night(rng, rules, stops=0) for _ in range(3)]
        average = sum(
            fmean(line.points for line in lines if line.table and line.sitting == number)
            for lines in played
            for number in {line.sitting for line in lines if line.table}
        )
        absences = [add_up_night(lines, sign=rules.sign, players=[99])[who].absence for lines in played]
        sums = (
            method.best_nights(who, [], best_of, absences).sums
            if best_of
            else with_absences(Sums(), sum(absences))
        )
        assert rules.sign * sums.total <= rules.sign * average + TINY


@every_preset
def test_in_an_arena_neither_a_lost_match_nor_withdrawing_pays(rules):
    rules, sign = replace(rules, rounds=9), rules.sign
    for rng in map(Random, SEEDS[:5]):
        lines = [line for number in range(1, 7) for line in sitting(rng, rules, number) if line.table]
        sums = fill_arena(add_up(lines, sign=sign), sign=sign)
        average, most = fmean(line.points for line in lines), max(each.matches for each in sums.values())
        estimates = adjusted_estimates(lines, PLAYERS)
        standings = [Method(sign, by_placing=False).standing(*each) for each in sums.items()]
        score_by(estimates, standings, sign)
        usual = fmean(each.value for each in estimates.values())
        for each in standings:
            own, left = each.sums, after_withdrawing(each.sums, sign=sign)
            assert sign * own.total <= sign * (own.points + (most - own.matches) * average) + TINY
            over_all = (own.matches * estimates[each.who].value + (most - own.matches) * usual) / most
            assert sign * each.score <= sign * over_all + 1e-6
            assert sign * left.total <= min(sign * own.total, sign * most * average) + TINY
