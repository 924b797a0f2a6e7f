from collections import Counter

import pytest

from tournaments.seating.field import SeatingError
from tournaments.seating.matches import lineups, rounds_per_match


@pytest.mark.parametrize(("size", "matches"), [(3, 1), (4, 4), (5, 5)])
def test_everyone_holds_each_target_three_times_in_nine_rounds(size, matches):
    assert len(lineups(range(size))) == matches
    held = Counter(
        (player, (seat - dealer) % 3)
        for lineup in lineups(range(size))
        for dealer in range(rounds_per_match(size, 9))
        for seat, player in enumerate(lineup)
    )
    assert held == {(player, place): 3 for player in range(size) for place in range(3)}


@pytest.mark.parametrize("rounds", [None, 3, 6, 12])
def test_a_larger_table_needs_a_fixed_multiple_of_nine_rounds(rounds):
    assert rounds_per_match(3, rounds) == rounds
    with pytest.raises(SeatingError, match="multiple of nine"):
        rounds_per_match(4, rounds)
