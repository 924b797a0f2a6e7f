from collections import Counter
from random import Random

import pytest

from tournaments.seating.byes import bye_out_of_turn
from tournaments.seating.draw import Method, draw
from tournaments.seating.field import Seating, SeatingError, Spare, meetings


def seat(players, history=(), method=Method.BALANCED, spare=Spare.BYES, left=1, seed=0, **options):
    return draw(players, history, method=method, spare=spare, sittings_left=left, rng=Random(seed), **options)


def night(fields, history=(), **options):
    history = list(history)
    for index, players in enumerate(fields):
        history.append(seat(list(players), history, left=len(fields) - index, seed=index, **options))
    return history


def repeats(history):
    return sum(times - 1 for times in meetings(history).values())


def groups(seating):
    return [sorted(table) for table in seating.tables]


@pytest.mark.parametrize(
    ("count", "sittings"),
    [(9, 4), (12, 4), (15, 7), (18, 7), (21, 10), (27, 13), (14, 7), (20, 10), (13, 5), (300, 12)],
)
def test_a_steady_field_repeats_no_pair(count, sittings):
    assert repeats(night([range(100, 100 + count)] * sittings)) == 0


def test_the_plan_follows_on_from_a_first_sitting_seated_by_hand():
    players = Random(1).sample(range(21), 21)
    by_hand = Seating(tuple(tuple(players[first : first + 3]) for first in range(0, 21, 3)))
    assert repeats(night([range(21)] * 9, [by_hand])) == 0


def test_the_plan_holds_when_the_number_of_sittings_is_not_known():
    history = []
    for _ in range(7):
        history.append(seat(range(15), history))
    assert repeats(history) == 0


@pytest.mark.parametrize(
    "fields",
    [
        [range(14)] + [range(15)] * 6,
        [range(15)] * 2 + [range(1, 15)] * 5,
        [range(15)] * 3 + [range(1, 16)] * 4,
        [range(15)] * 2 + [range(16)] * 3,
        [range(27)] * 2 + [range(3, 27)] * 5,
    ],
    ids=["late arrival", "withdrawal", "substitute", "one too many", "a table leaves"],
)
def test_a_changed_field_is_planned_again(fields):
    assert repeats(night(fields)) == 0


def test_repeats_that_cannot_be_avoided_are_spread_and_come_last():
    history = night([range(9)] * 8)
    assert repeats(history[:4]) == 0
    assert set(meetings(history).values()) == {2}


@pytest.mark.parametrize(
    ("count", "spare", "sizes", "byes"),
    [
        (14, Spare.BYES, [3, 3, 3, 3], 2),
        (14, Spare.LARGER_TABLES, [3, 3, 4, 4], 0),
        (14, Spare.ONE_LARGER_TABLE, [3, 3, 3, 5], 0),
        (14, Spare.HOUSE_BOTS, [2, 3, 3, 3, 3], 0),
        (5, Spare.LARGER_TABLES, [5], 0),
        (4, Spare.LARGER_TABLES, [4], 0),
        (4, Spare.HOUSE_BOTS, [2, 2], 0),
    ],
)
def test_spare_players(count, spare, sizes, byes):
    seating = seat(range(count), spare=spare)
    assert (sorted(map(len, seating.tables)), len(seating.byes)) == (sizes, byes)


@pytest.mark.parametrize("method", Method)
def test_whoever_comes_and_goes_everyone_present_is_placed_once_and_byes_go_in_turn(method):
    rng = Random(5)
    for _ in range(12):
        club, spare, history = rng.randint(3, 24), rng.choice([Spare.BYES, *Spare]), []
        for left in (4, 3, 2, 1):
            present = rng.sample(range(club), rng.randint(max(3, club - 4), club))
            seating = seat(present, history, method, spare, left)
            assert sorted(seating.players) == sorted(present)
            assert bye_out_of_turn(seating, history) is None
            history.append(seating)


@pytest.mark.parametrize("method", Method)
def test_nobody_has_a_second_bye_before_all_have_had_one(method):
    history = night([range(7)] * 7, method=method)
    assert Counter(player for seating in history for player in seating.byes) == dict.fromkeys(range(7), 1)


@pytest.mark.parametrize("method", Method)
def test_someone_who_has_just_come_back_does_not_get_the_bye(method):
    history = night([range(6), range(7)], method=method)
    assert history[1].byes != (6,)


def test_a_second_bye_given_too_soon_is_found():
    history = [Seating(((1, 2, 3),), (4,))]
    assert bye_out_of_turn(Seating(((3, 2, 1),), (4,)), history) == (4, 3)


def test_swiss_seats_by_standing_with_byes_at_the_foot():
    seating = seat([5, 3, 1, 6, 4, 2, 7], method=Method.SWISS)
    assert (groups(seating), seating.byes) == ([[1, 3, 5], [2, 4, 6]], (7,))


def test_swiss_reaches_down_only_as_far_as_it_must_to_avoid_a_repeat():
    history = [Seating(((0, 1, 8), (2, 4, 6), (3, 5, 7), (9, 10, 11)))]
    seating = seat(range(12), history, Method.SWISS)
    assert groups(seating)[0] == [0, 2, 3]
    assert repeats([*history, seating]) == 0


def test_swiss_makes_the_fewest_repeats_when_some_are_forced():
    assert repeats(night([range(6)] * 2, method=Method.SWISS)) == 2


@pytest.mark.parametrize("count", [3, 4, 5, 7, 11])
@pytest.mark.parametrize("spare", Spare)
def test_the_top_three_meet_at_a_final_table(count, spare):
    seating = seat(list(range(count))[::-1], spare=spare, final_table=True)
    assert groups(seating)[0] == [count - 3, count - 2, count - 1]
    assert sorted(seating.players) == list(range(count))


@pytest.mark.parametrize("method", [Method.BALANCED, Method.RANDOM])
def test_the_seed_decides(method):
    assert seat(range(12), method=method) == seat(range(12), method=method)
    assert groups(seat(range(12), method=method)) != groups(seat(range(12), method=method, seed=1))


@pytest.mark.parametrize(("count", "cause"), [(2, "needs three players"), (1001, "at most 1000")])
def test_an_impossible_field_is_refused(count, cause):
    with pytest.raises(SeatingError, match=cause):
        seat(range(count))
