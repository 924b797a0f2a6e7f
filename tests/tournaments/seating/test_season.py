"""Simulated seasons: 20 nights, and 14 members who each come four times in five."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from benchmarks.seating import season, spread
from tournaments.seating.draw import Method, draw
from tournaments.seating.field import Spare, meetings
from tournaments.seating.past import Past
from tournaments.week.length import USUAL_SITTINGS


@pytest.mark.parametrize("sittings", [2, 3, 4])
def test_nobody_sits_out_while_another_has_sat_out_less(sittings):
    for seed in range(5):
        byes, attended = Counter(), Counter()
        for night in season(seed, remembers=True, sittings=sittings):
            for seating in night:
                share = {each: Fraction(byes[each], attended[each] or 1) for each in seating.players}
                least = min(share[each] for table in seating.tables for each in table)
                assert all(share[each] <= least for each in seating.byes)
                byes.update(seating.byes)
                attended.update(seating.players)
        assert max(byes.values()) > 1


def test_remembering_halves_the_spread_of_meetings():
    def total(remembers):
        seasons = (season(seed, remembers=remembers, sittings=USUAL_SITTINGS) for seed in range(40))
        return sum(spread(list(each)) for each in seasons)

    assert total(True) <= total(False) / 2


@pytest.mark.parametrize(
    ("players", "sittings"), [(9, 3), (9, 4), (12, 3), (12, 4), (15, 7), (24, 6), (60, 4)]
)
def test_remembering_brings_no_repeat_within_a_night(players, sittings):
    rng, past = Random(1), Past()
    for _ in range(5):
        night = []
        for left in range(sittings, 0, -1):
            terms = {"method": Method.BALANCED, "spare": Spare.BYES, "sittings_left": left}
            night.append(draw(range(players), night, **terms, rng=rng, past=past))
        assert max(meetings(night).values()) == 1
        for seating in night:
            past.add(seating.tables, seating.byes)
