from bots.review.evaluation.words import describe_seat
from bots.review.evaluation.worst import in_proportion, worst_of_each_kind

MISTAKES = [
    {"type": kind, "loss": most - n / 100} for kind, most in (("discard", 3), ("play", 1)) for n in range(20)
]


def test_the_worst_positions_follow_where_the_points_go():
    shown = in_proportion(MISTAKES, {"play": 0.7, "discard": 0.3}, lambda each: each)[:10]
    assert [each["loss"] for each in shown if each["type"] == "discard"] == [3, 2.99, 2.98]
    assert shown[0] == {"type": "play", "loss": 1}


def test_dear_discards_do_not_crowd_out_card_play():
    kept = worst_of_each_kind(MISTAKES, 2, lambda each: each)
    assert [each["loss"] for each in kept] == [3, 2.99, 1, 0.99]


def test_the_dealer_is_placed_from_the_players_seat():
    assert [describe_seat(2, dealer, 5) for dealer in range(3)] == [
        "Target 5, with the dealer on the left",
        "Target 5, with the dealer on the right",
        "Target 5, as the dealer",
    ]
