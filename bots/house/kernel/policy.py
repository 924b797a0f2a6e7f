"""The learned card play: each card is rated by adding up a few weights, chosen by what its holder can see.

The weights fall into blocks, one for each aim (take, duck, or hit a target) and situation (lead, follow
or be void; second or third to play; a trump or not). Each block has a weight for every kind of card under
every value of every feature. `python -m benchmarks.tuning` learns them.
"""

from math import exp

from bots.house.kernel.table import (
    ALL_CARDS,
    BEST_CARD,
    BIASES,
    DUCKING,
    DUTIES,
    GONE,
    HANDS,
    IN_TRICK,
    LAST_DISCARDER,
    MAY_HOLD,
    NAMER,
    NO_SUIT,
    PENALTY,
    PILE,
    SCORING,
    SUIT,
    SUIT_LED,
    SUIT_SIZE,
    TARGETS,
    TRUMP,
    TURN,
    WINNER,
    WON,
    Ints,
    Tools,
    narrow_by_duties,
    play_card,
    roll,
)

NAT = 32
"""A rating higher by this much makes a card e times as likely to be played."""
BIAS_STEP = 64
"""A seat's random bias for a card adds from 0 to 7 times this to the card's rating."""

TAKE, DUCK, HIT_TARGET = range(3)
SITUATIONS = 10

# The kinds of card, within a suit. "Winner" means that it would beat the trick so far.
LOWEST_LOSER, MIDDLE_LOSER, HIGHEST_LOSER, LOWEST_WINNER, MIDDLE_WINNER, HIGHEST_WINNER = range(6)
ONLY_MASTERS, MASTER = 6, 7
KINDS = 8

# Each constant is where a feature starts in a block: the previous start plus the previous feature's size. The
# comment beside it lists what the feature looks at. A seat's "role" says who named trumps: the seat itself,
# the next player or the other one.
STANDING = 0  # Unseen cards above this one, own cards above and below it, and whether it is in a sequence.
THREATS = STANDING + KINDS * 5 * 3 * 3 * 2  # Whether each opponent may follow suit and may trump; role.
LENGTHS = THREATS + KINDS * 4 * 4 * 3  # Cards of the suit held and unseen; role.
TRUMPS = LENGTHS + KINDS * 6 * 8 * 3  # Trumps held and unseen, who has the highest, and whether defending.
HONOURS = TRUMPS + KINDS * 7 * 7 * 2 * 2  # Unseen cards above the suit's top two; length; whether defending.
STAGE = HONOURS + KINDS * 4 * 4 * 4 * 2  # Tricks left; role; tricks needed, or else who is winning this one.
BLOCK = STAGE + KINDS * 6 * 3 * 4
PLAY_WEIGHTS = 3 * SITUATIONS * BLOCK

# `ratings[0]` is the number of slots in use. A row follows for each card rated, which holds the card, the set
# of cards equal to it, its rating, and its weights' indexes.
CARD, EQUALS, RATING, FEATURES = range(1, 5)
FEATURE_COUNT = 6
ROW = 3 + FEATURE_COUNT
RATINGS_SIZE = 1 + 16 * ROW


def best_card(weights: Ints, table: Ints, ratings: Ints, keep_ratings: bool) -> int:
    """Return the highest rated card. Of cards in unbroken sequence only the lowest is rated.

    This is one long function, with its bit operations and `min` written out, because a search spends nearly
    all its time here and calls are slow in plain Python.
    """
    seat, trump, in_trick, led = table[TURN], table[TRUMP], table[IN_TRICK], table[SUIT_LED]
    hand = table[HANDS + seat]
    following = hand >> SUIT_SIZE * led & SUIT if in_trick else 0
    playable = following << SUIT_SIZE * led if following else hand
    if in_trick and table[DUTIES]:
        playable = narrow_by_duties(table, playable)
    if not keep_ratings and playable.bit_count() == 1:
        return playable.bit_length() - 1
    unseen = ALL_CARDS ^ (hand | table[GONE] | (table[PILE] if seat == table[LAST_DISCARDER] else 0))
    next_seat = seat + 1 if seat < 2 else 0
    next_may_hold = unseen & table[MAY_HOLD + next_seat]
    other_may_hold = unseen & table[MAY_HOLD + 3 - seat - next_seat]
    role = 0 if table[NAMER] == seat else 1 if table[NAMER] == next_seat else 2
    defending = 1 if role else 0
    all_trumps = SUIT << SUIT_SIZE * trump if trump < NO_SUIT else 0
    may_trump = (4 if next_may_hold & all_trumps else 0) + (1 if other_may_hold & all_trumps else 0)
    my_trumps, their_trumps = hand & all_trumps, unseen & all_trumps
    held, out = my_trumps.bit_count(), their_trumps.bit_count()
    both_lengths = (held if held < 6 else 6) * 7 + (out if out < 6 else 6)
    trumps = TRUMPS + KINDS * (both_lengths * 4 + (2 if my_trumps > their_trumps else 0) + defending)

    aim, urgency = TAKE, 1 if in_trick == 2 and table[WINNER] == next_seat else 0
    if table[SCORING] == PENALTY or table[SCORING] == DUCKING:
        needed = table[TARGETS + seat] - table[WON + seat] if table[SCORING] == PENALTY else 0
        aim, urgency = (HIT_TARGET, min(needed, 4) - 1) if needed > 0 else (DUCK, urgency)
    stage = STAGE + KINDS * (((hand.bit_count() - 1) // 3 * 3 + role) * 4 + urgency)
    situation = aim * SITUATIONS + (4 * in_trick - (2 if following else 0) if in_trick else 0)
    best_suit, biases = table[BEST_CARD] // SUIT_SIZE, table[BIASES + seat]

    chosen, highest_rating, row = -1, -(1 << 30), 0
    for suit in range(led if following else 0, led + 1 if following else 4):
        shift = SUIT_SIZE * suit
        allowed = playable >> shift & SUIT
        if not allowed:
            continue
        mine = hand >> shift & SUIT
        theirs = unseen >> shift & SUIT
        to_beat, winners = 0, mine
        if in_trick and suit == best_suit:
            to_beat = 1 << table[BEST_CARD] - shift
            beating = -to_beat
            winners = mine & beating
        elif in_trick and suit != trump:
            winners = 0

        block = (situation + (1 if suit == trump else 0)) * BLOCK
        contested = SUIT << (SUIT_SIZE * led if in_trick and winners else shift)
        may_follow = (8 if next_may_hold & contested else 0) + (2 if other_may_hold & contested else 0)
        threats = block + THREATS + KINDS * ((may_follow + may_trump) * 3 + role)
        held, out = mine.bit_count(), (unseen & contested).bit_count()
        both_lengths = (held - 1 if held < 6 else 5) * 8 + (out if out < 7 else 7)
        lengths = block + LENGTHS + KINDS * (both_lengths * 3 + role)
        top = mine.bit_length() - 1
        without_top = mine ^ 1 << top
        first, second = (theirs >> top).bit_count(), (theirs >> without_top.bit_length()).bit_count()
        shape = (first if first < 3 else 3) * 4 + (second if second < 3 else 3)
        honours = block + HONOURS + KINDS * ((shape * 4 + (held - 1 if held < 4 else 3)) * 2 + defending)

        below, rest = 0, mine
        while rest:  # Go up the suit, one sequence of equal cards at a time.
            lowest = rest & -rest
            from_lowest_up = -lowest
            rivals = (theirs | to_beat) & from_lowest_up
            under_next_rival = (rivals & -rivals) - 1
            equals = rest & under_next_rival
            rest ^= equals
            run, above = equals.bit_count(), (theirs & from_lowest_up).bit_count()
            if not lowest & winners:
                kind = LOWEST_LOSER if not below else MIDDLE_LOSER if rest & ~winners else HIGHEST_LOSER
            elif winners & from_lowest_up != winners:
                kind = MASTER if not above else MIDDLE_WINNER if rest else HIGHEST_WINNER
            else:
                kind = LOWEST_WINNER if above else ONLY_MASTERS
            over = held - below - run
            higher = (above if above < 4 else 4) * 3 + (over if over < 2 else 2)
            place = higher * 3 + (below if below < 2 else 2)
            standing = block + STANDING + KINDS * (place * 2 + (1 if run > 1 else 0))
            below += run
            if not lowest & allowed:
                continue
            card = shift + lowest.bit_length() - 1
            rating = (
                weights[standing + kind]
                + weights[threats + kind]
                + weights[lengths + kind]
                + weights[honours + kind]
                + weights[block + trumps + kind]
                + weights[block + stage + kind]
            )
            if biases:
                rating += BIAS_STEP * (biases >> card + 1 & 7)
            if rating > highest_rating:
                chosen, highest_rating = card, rating
            if keep_ratings:
                ratings[row + CARD], ratings[row + EQUALS] = card, equals << shift
                ratings[row + RATING] = rating
                column = row + FEATURES
                for feature in (standing, threats, lengths, honours, block + trumps, block + stage):
                    ratings[column] = feature + kind
                    column += 1
                row += ROW
    if keep_ratings:
        ratings[0] = row
    return chosen


def total_odds(ratings: Ints, nat: float) -> float:
    total = 0.0
    for row in range(0, ratings[0], ROW):
        total += exp(ratings[row + RATING] / nat)
    return total


def likely_card(tools: Tools, table: Ints, nat: float) -> int:
    """Return a random card, favouring the better rated. A larger `nat` makes the choice more even."""
    ratings = tools.ratings
    card = best_card(tools.weights, table, ratings, True)
    if ratings[0] > ROW:
        remaining = total_odds(ratings, nat) * roll(tools.dice, 1 << 20) / (1 << 20)
        for row in range(0, ratings[0], ROW):
            remaining -= exp(ratings[row + RATING] / nat)
            if remaining < 0:
                return ratings[row + CARD]
    return card


def play_out(tools: Tools, table: Ints) -> None:
    """Finish the round with everyone's best rated cards. No seat's choice depends on cards hidden from it."""
    weights, ratings = tools.weights, tools.ratings
    while table[HANDS + table[TURN]]:
        play_card(table, best_card(weights, table, ratings, False))
