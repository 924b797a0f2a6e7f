"""Serializers that describe the observation and the record for OpenAPI. The referee builds the data."""

from typing import Any

from rest_framework import serializers

from games.play.api.fields import RulesField
from games.play.models.match import Match
from games.rules.decisions import DECISION_TYPES
from games.web.rest.serializers import Document


def cards(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


class DecisionSerializer(Document):
    """Choose between `min` and `max` distinct strings from `options`. Any such choice is legal."""

    type = serializers.ChoiceField(DECISION_TYPES)
    options = cards()
    min = serializers.IntegerField()
    max = serializers.IntegerField()
    to = serializers.IntegerField(required=False, help_text="The other seat, for `give` and `return`.")


class TrickSerializer(Document):
    leader = serializers.IntegerField()
    cards = cards(help_text="In play order, from the leader.")
    winner = serializers.IntegerField(required=False)


class SeenExchangeSerializer(Document):
    """Where cards are pulled, `to` is the puller, and `given` holds the cards pulled, in order."""

    to = serializers.IntegerField()
    count = serializers.IntegerField()
    given = cards(allow_null=True, help_text="Null is hidden; empty is not chosen yet.")
    returned = cards(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        return {"from": serializers.IntegerField(), **super().get_fields()}


class RoundResultSerializer(Document):
    round = serializers.IntegerField()
    dealer = serializers.IntegerField()
    trump = serializers.CharField(allow_null=True)
    targets = numbers()
    tricks_won = numbers()
    scores = numbers()


class FaultNoteSerializer(Document):
    version = serializers.IntegerField()
    cause = serializers.CharField()
    detail = serializers.CharField()


class ObservationSerializer(Document):
    """An observation is all that one seat may know.

    A list of three has an item for each seat. The round's fields are null before the deal.
    """

    protocol = serializers.IntegerField()
    match = serializers.UUIDField()
    version = serializers.IntegerField(help_text="0 before the deal, then 1, and one more for each decision.")
    status = serializers.ChoiceField(Match.Status.values)
    seat = serializers.IntegerField(allow_null=True, help_text="Null for a spectator.")
    rules = RulesField()
    hand_size = serializers.IntegerField(help_text="The cards dealt to each seat, and the tricks in a round.")
    round = serializers.IntegerField()
    dealer = serializers.IntegerField(allow_null=True)
    targets = numbers(allow_null=True)
    totals = numbers()
    tricks_won = numbers()
    history = RoundResultSerializer(many=True)
    hand = cards()
    trump = serializers.CharField(allow_null=True, help_text="S, H, D, C, NT or misere.")
    kitty_taker = serializers.IntegerField(allow_null=True, help_text="Null where there is no kitty.")
    discards = cards(help_text="Your own.")
    drawn = cards(help_text="What you took from the kitty.")
    shown = cards(help_text="Kitty cards that its taker had to show you.")
    exchanges = SeenExchangeSerializer(many=True)
    bids = serializers.ListField(child=serializers.IntegerField(allow_null=True), allow_null=True)
    meez = serializers.ListField(child=serializers.BooleanField(allow_null=True), allow_null=True)
    contracts_left = serializers.ListField(child=cards(), allow_null=True)
    tricks = TrickSerializer(many=True)
    trick = TrickSerializer(allow_null=True)
    last_trick = TrickSerializer(allow_null=True, help_text="Survives the new deal.")
    to_move = serializers.IntegerField(allow_null=True)
    decision = DecisionSerializer(allow_null=True)
    deadline = serializers.DateTimeField(allow_null=True, help_text="For the seat to move, bank included.")
    time_left_ms = serializers.IntegerField(allow_null=True)
    bank_ms = serializers.IntegerField(allow_null=True)
    last_time_ms = serializers.IntegerField(
        allow_null=True, help_text="Your last turn, as the server timed it."
    )
    last_fault = FaultNoteSerializer(allow_null=True)


class TurnsSerializer(Document):
    results = ObservationSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class RecordedMoveSerializer(Document):
    seat = serializers.IntegerField()
    type = serializers.ChoiceField(DECISION_TYPES)
    choice = cards()
    to = serializers.IntegerField(required=False)
    stand_in = serializers.BooleanField(required=False)


class RecordedRoundSerializer(Document):
    dealer = serializers.IntegerField()
    hands = serializers.ListField(child=cards(), allow_null=True, help_text="As dealt; null on paper.")
    kitty = cards(allow_null=True)
    moves = RecordedMoveSerializer(many=True)
    trump = serializers.CharField(allow_null=True)
    targets = numbers()
    tricks_won = numbers()
    scores = numbers()


class RecordSerializer(Document):
    """A record holds the whole of a finished match."""

    format = serializers.IntegerField()
    match = serializers.UUIDField()
    rules = RulesField()
    players = serializers.ListField(child=serializers.CharField(), help_text="Handles, or else names.")
    seed = serializers.CharField(allow_null=True)
    seed_hash = serializers.CharField(allow_null=True)
    rounds = RecordedRoundSerializer(many=True)
    totals = numbers()
    winners = numbers()
