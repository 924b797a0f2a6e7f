"""A player's figures in friendly matches."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.access import match_access
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.web.rest.serializers import Document

MOST_MATCHES = 1000


class FriendlyOpponentSerializer(Document):
    player = PlayerSerializer()
    won = serializers.IntegerField(default=0, help_text="Times that the player finished ahead of them.")
    drawn = serializers.IntegerField(default=0)
    lost = serializers.IntegerField(default=0)


class FriendlyFiguresSerializer(Document):
    matches = serializers.IntegerField()
    wins = serializers.IntegerField(help_text="Shared wins included.")
    rounds = serializers.IntegerField()
    opponents = FriendlyOpponentSerializer(many=True, help_text="The most often met first.")


class FriendlyView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(tags=["players"], responses=FriendlyFiguresSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The player's record in their last 1,000 finished friendly matches, of those that you may see."""
        figures = _figures(get_object_or_404(Player, pk=id), match_access(viewer(request)).matches())
        return Response(FriendlyFiguresSerializer(figures).data)


def _figures(player: Player, visible: QuerySet[Match]) -> dict[str, Any]:
    seats = Seat.objects.filter(player=player)
    if not player.is_human:  # What the stand-in wins for a bot is not the bot's.
        seats = seats.filter(away=False, faults=None)
    sat_in = seats.values("match")
    finished = visible.filter(pk__in=sat_in, ranked=False, status=Match.Status.FINISHED)
    columns = ("pk", "winners", "totals", "round_number", "options__scoring")
    matches = list(finished.values_list(*columns)[:MOST_MATCHES])
    lineups = defaultdict(list)
    for match, sitter in Seat.objects.filter(match__in=[row[0] for row in matches]).values_list(
        "match", "player"
    ):
        lineups[match].append(sitter)
    wins = rounds = 0
    outcomes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for match, winners, totals, round_count, scoring in matches:
        sign = -1 if scoring == "penalty" else 1
        # Winners come first, since twelve tricks or a partnership can beat a higher total.
        standings = [(seat in winners, sign * total) for seat, total in enumerate(totals)]
        own = standings[lineups[match].index(player.pk)]
        wins += own[0]
        rounds += round_count
        for opponent, theirs in zip(lineups[match], standings, strict=True):
            if opponent != player.pk:
                outcomes[opponent]["won" if own > theirs else "lost" if own < theirs else "drawn"] += 1
    players = Player.objects.in_bulk(outcomes)
    most_met = sorted(outcomes, key=lambda opponent: (-outcomes[opponent].total(), opponent))
    opponents = [{"player": players[opponent], **outcomes[opponent]} for opponent in most_met]
    return {"matches": len(matches), "wins": wins, "rounds": rounds, "opponents": opponents}
