"""Serializers for the scores of a paper match, and for the scorecard worked out from them."""

from typing import Any

from rest_framework import serializers

from games.play.api.documents import RoundResultSerializer, cards, numbers
from games.rules.cards import CONTRACTS
from games.rules.options import MOST_ROUNDS
from games.rules.paper import PaperMatch, PaperRound
from games.web.rest.serializers import Document


def calls(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.BooleanField(), allow_null=True, **options)


class PaperRoundSerializer(Document):
    """This is one round of a paper match. Each list has an item for each seat."""

    tricks_won = numbers(max_length=3, help_text="They total the tricks in a round.")
    trump = serializers.ChoiceField(
        CONTRACTS, allow_null=True, default=None, help_text="Needed only where the rules have contracts."
    )
    bids = numbers(max_length=3, allow_null=True, default=None)
    meez = calls(max_length=3, default=None, help_text="Who called Meez.")


class TableRoundSerializer(PaperRoundSerializer):
    targets = numbers(
        max_length=3, allow_null=True, default=None, help_text="Only if the deal went out of turn."
    )


class PaperSerializer(Document):
    """Give either `rounds`, as many as have been played, or `totals`."""

    first_dealer = serializers.IntegerField(min_value=0, max_value=2, required=False, help_text="A seat.")
    rounds: serializers.Field[Any, Any, Any, Any] = serializers.ListField(
        child=PaperRoundSerializer(), max_length=MOST_ROUNDS, default=list
    )
    totals = numbers(max_length=5, allow_null=True, default=None)
    rounds_played = serializers.IntegerField(
        min_value=1, allow_null=True, default=None, help_text="With `totals`, if not the rules' fixed number."
    )
    ended_early = serializers.BooleanField(default=False, help_text="These rounds are all there will be.")


def paper_of(body: dict[str, Any], *, first_dealer: int = 0) -> PaperMatch:
    given = {name: body[name] for name in PaperSerializer().get_fields() if name in body}
    return PaperMatch.restore({"first_dealer": first_dealer, **given})


def round_of(body: dict[str, Any]) -> PaperRound:
    return PaperRound(body["tricks_won"], body["trump"], body["bids"], body["meez"], body.get("targets"))


class ScoredRoundSerializer(RoundResultSerializer):
    bids = numbers(allow_null=True)
    meez = calls()


class DebtSerializer(Document):
    giver = serializers.IntegerField()
    receiver = serializers.IntegerField()
    cards = serializers.IntegerField()


class NextRoundSerializer(Document):
    round = serializers.IntegerField()
    dealer = serializers.IntegerField()
    targets = numbers(help_text="Before any bid, call or misère.")
    debts = DebtSerializer(
        many=True,
        help_text="Who gives whom how many cards, or has them pulled. They lapse without trumps.",
    )
    trump_namer = serializers.IntegerField()
    kitty_takers = numbers(help_text="One seat, all three in order, or none.")
    leader = serializers.IntegerField(help_text="Who leads to the first trick.")
    contracts_left = cards(help_text="The chooser's, where the rules have contracts.")


class ScorecardSerializer(Document):
    """This is a match's scorecard. It refers to players by their seats."""

    first_dealer = serializers.IntegerField()
    rounds = ScoredRoundSerializer(many=True, help_text="Empty when only totals were kept.")
    rounds_played = serializers.IntegerField()
    totals = numbers()
    finished = serializers.BooleanField()
    ended_early = serializers.BooleanField()
    winners = numbers()
    next = NextRoundSerializer(allow_null=True)
