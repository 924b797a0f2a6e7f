"""The kernel's two jobs: trying choices on guessed cards, and replaying known ones."""

from bots.house.kernel.guessing import Clues, guess_again, swap_hidden_cards
from bots.house.kernel.policy import likely_card, play_out
from bots.house.kernel.steps import STEP, take_step, take_usual_steps
from bots.house.kernel.table import (
    ALL_CARDS,
    BIASES,
    GONE,
    HAND_SIZE,
    HANDS,
    PILE,
    TURN,
    WON,
    Ints,
    Tools,
    copy_table,
    outcome,
    play_card,
    points,
    random_cards,
    roll,
)


def try_choices(
    tools: Tools,
    table: Ints,
    clues: Clues,
    steps: Ints,
    choices: Ints,
    totals: Ints,
    effort: tuple[int, int, int],
) -> None:
    """Add to `totals` what each choice scores, all on the same guesses. `table` is left at the last guess.

    The choices are for the first of `steps`, or are cards to play if there are none. `effort` is the number
    of guesses, of swaps in a run, and of runs between guesses to be judged by the play so far.
    """
    guesses, swaps, readings = effort
    chance = 0.0
    for _ in range(guesses):
        chance = _next_guess(tools, table, clues, swaps, readings, chance)
        biases = _roll_biases(tools.dice)
        for index in range(len(choices)):
            totals[index] += _score(tools, table, clues.seat, steps, choices[index], biases)


def score_choices(
    tools: Tools,
    table: Ints,
    clues: Clues,
    steps: Ints,
    choices: Ints,
    totals: Ints,
    effort: tuple[int, int, int],
) -> None:
    """Like `try_choices`, but what one choice scores does not depend on which others are tried.

    `totals` has an equal run of slots for each choice, and the guesses are shared out among them in order.
    """
    guesses, swaps, readings = effort
    chance, batches = 0.0, len(totals) // max(1, len(choices))
    for guess in range(guesses):
        chance = _next_guess(tools, table, clues, swaps, readings, chance)
        biases = _roll_biases(tools.dice)
        dice = tools.dice[0]
        for index in range(len(choices)):
            slot = index * batches + guess * batches // guesses
            totals[slot] += _score(tools, table, clues.seat, steps, choices[index], biases)
            tools.dice[0] = dice


def _next_guess(tools: Tools, table: Ints, clues: Clues, swaps: int, readings: int, chance: float) -> float:
    for _ in range(readings):
        chance = guess_again(tools, table, clues, swaps, chance)
    if not readings:
        swap_hidden_cards(tools, table, clues, swaps)
    return chance


def _roll_biases(dice: Ints) -> int:
    """Return random preferences for the opponents, so that the search does not exploit fixed habits."""
    return roll(dice, 1 << 28) << 28 | roll(dice, 1 << 28)


def _score(tools: Tools, table: Ints, seat: int, steps: Ints, choice: int, biases: int) -> int:
    trial = tools.spare
    copy_table(table, trial)
    trial[BIASES + (seat + 1) % 3] = trial[BIASES + (seat + 2) % 3] = biases
    if len(steps):
        take_step(tools.dice, trial, steps, 0, choice)
        take_usual_steps(tools, trial, steps, STEP, 0)
    else:
        play_card(trial, choice)
    play_out(tools, trial)
    if len(tools.payoffs):
        return tools.payoffs[outcome(trial[WON], trial[WON + 1])]
    return points(trial, seat)


def deal_the_rest(dice: Ints, table: Ints) -> None:
    """Fill the hands and the pile at random."""
    rest = ALL_CARDS ^ (table[GONE] | table[HANDS] | table[HANDS + 1] | table[HANDS + 2])
    for seat in range(3):
        cards = random_cards(dice, rest, table[HAND_SIZE] - table[HANDS + seat].bit_count())
        table[HANDS + seat] |= cards
        rest ^= cards
    table[PILE] = rest


def replay(tools: Tools, table: Ints, steps: Ints, totals: Ints, times: int, noise: int, nat: float) -> None:
    """Add up each seat's scores over varied plays of a round, each dealing afresh any cards missing."""
    trial = tools.spare
    for _ in range(times):
        copy_table(table, trial)
        deal_the_rest(tools.dice, trial)
        take_usual_steps(tools, trial, steps, 0, noise)
        while trial[HANDS + trial[TURN]]:
            play_card(trial, likely_card(tools, trial, nat))
        for seat in range(3):
            totals[seat] += points(trial, seat)
