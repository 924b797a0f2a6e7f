"""The shapes of hints, reviews and their figures, for the API reference."""

from rest_framework import serializers

from bots.review.evaluation.judging import VERDICTS
from games.play.api.documents import cards
from games.rules.decisions import DECISION_TYPES
from games.web.rest.serializers import Document, Query


def _by_kind(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.FloatField(), help_text=help_text)


class ValueSerializer(Document):
    choice = cards()
    worth = serializers.FloatField(
        help_text="The expected score for the round, signed so that more is better."
    )
    chance = serializers.FloatField(
        required=False, help_text="In a person's friendly match, the chance of winning it, from 0 to 1."
    )


class HintSerializer(Document):
    version = serializers.IntegerField()
    choice = cards()
    adviser = serializers.CharField(help_text="The house bot that was asked.")
    values = ValueSerializer(
        many=True, help_text="As a review gives them, highest first. Empty if the move is forced or unjudged."
    )


class GlimpseSerializer(Document):
    hand = cards()
    trump = serializers.CharField(allow_null=True)
    trick = cards(help_text="The cards already played to the trick.")
    target = serializers.IntegerField(required=False, help_text="The player's target. Old reviews lack it.")
    dealer = serializers.IntegerField(required=False, help_text="The dealer's seat. Old reviews lack it.")


class ReviewedDecisionSerializer(Document):
    round = serializers.IntegerField()
    move = serializers.IntegerField(help_text="Its place, from 0, among the round's moves in the record.")
    version = serializers.IntegerField(help_text="The match's version that it answered.")
    seat = serializers.IntegerField()
    type = serializers.ChoiceField(DECISION_TYPES)
    position = GlimpseSerializer(allow_null=True, help_text="For a mistake.")
    choice = cards()
    verdict = serializers.ChoiceField(
        VERDICTS, help_text="`sound` is too close to the best to call a mistake, or serves the match."
    )
    best = cards(allow_null=True)
    loss = serializers.FloatField(allow_null=True, help_text="The best's lead. Noise can make it negative.")
    noise = serializers.FloatField(allow_null=True, help_text="A lead as large as this could be chance.")
    values = ValueSerializer(many=True)
    reason = serializers.CharField(
        allow_null=True, help_text="A checked fact, or why it is sound or unjudged."
    )


class RoundLossSerializer(Document):
    round = serializers.IntegerField()
    target = serializers.IntegerField()
    points_lost = _by_kind("By kind of decision.")


class CountsSerializer(Document):
    judged = serializers.IntegerField(help_text="Decisions. Forced moves and the stand-in's are not counted.")
    mistakes = serializers.IntegerField()
    unjudged = serializers.IntegerField()


class SeatSummarySerializer(CountsSerializer):
    seat = serializers.IntegerField()
    luck = serializers.FloatField(help_text="What the cards were worth, signed so that more is better.")
    points_lost = serializers.FloatField()
    points_lost_per_round = serializers.FloatField(allow_null=True)
    rounds = RoundLossSerializer(many=True, help_text="Less those left wholly to the stand-in.")
    costliest = ReviewedDecisionSerializer(many=True, help_text="Up to three mistakes, the worst first.")


class QueuedReviewSerializer(Document):
    match = serializers.UUIDField()
    status = serializers.ChoiceField(["queued"])


class ReviewSerializer(Document):
    match = serializers.UUIDField()
    status = serializers.ChoiceField(["ready"])
    players = serializers.ListField(child=serializers.CharField(), help_text="By seat, as in the record.")
    format = serializers.IntegerField()
    engine = serializers.CharField(help_text="One record and engine always give the same review.")
    rough = serializers.BooleanField(help_text="It was made without the `fast` extra, on fewer guesses.")
    seats = SeatSummarySerializer(many=True, help_text="Of today's daily deal, only your own.")
    decisions = ReviewedDecisionSerializer(many=True)


class WorthQuery(Query):
    round = serializers.IntegerField(min_value=1)
    move = serializers.IntegerField(min_value=0)
    choice = serializers.CharField(max_length=60, default="", help_text="Cards are separated by commas.")


class TargetLossSerializer(Document):
    rounds = serializers.IntegerField()
    points_lost_per_round = serializers.FloatField()


class BreakdownSerializer(CountsSerializer):
    points_lost_per_round = serializers.FloatField(allow_null=True)
    margin = serializers.FloatField(allow_null=True, help_text="Half the width of a 95% interval.")
    matches = serializers.IntegerField()
    rounds = serializers.IntegerField()
    by_kind = _by_kind("By kind of decision. These add up to the points lost a round.")
    by_target = serializers.DictField(child=TargetLossSerializer())
    rough = serializers.BooleanField(help_text="Some of the reviews were rough.")


class MatchLossSerializer(BreakdownSerializer):
    match = serializers.UUIDField()
    seat = serializers.IntegerField()
    ended_at = serializers.DateTimeField()


class PlayerReviewsSerializer(BreakdownSerializer):
    results = MatchLossSerializer(many=True, help_text="The same for each match, newest first.")


class WorstPositionSerializer(ReviewedDecisionSerializer):
    match = serializers.UUIDField()
    note = serializers.CharField(
        allow_null=True, help_text="The bot's own, for its owner, while it is logged."
    )


class VersionReviewsSerializer(BreakdownSerializer):
    bot_version = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    worst = WorstPositionSerializer(many=True, help_text="Each kind of decision has its share of the loss.")
