"""Keeping score for a friendly match played with real cards."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.models import NAME_LENGTH
from games.accounts.permissions import IsPlayerOrReading
from games.paper import services
from games.paper.api import scorecards
from games.paper.queries import friendly_scores, get_friendly, get_shared_friendly, keepers_of
from games.paper.scorecards import checked, scorecard_document
from games.play.api.fields import HandleField, RulesField
from games.play.models.match import Match
from games.play.services.matches import Terms
from games.rules.options import MOST_ROUNDS
from games.rules.paper import PaperMatch
from games.rules.ruleset import resolve
from games.web.rest.serializers import Document


def revision_field() -> serializers.IntegerField:
    return serializers.IntegerField(help_text="The one that you last saw. If it has moved on, you get 409.")


class PaperSeatSerializer(Document):
    """Give either `player` or `name`."""

    player = HandleField(required=False)
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give a `player` (a handle) or a `name`.")
        return attrs


class NewPaperMatchSerializer(Document):
    rules = RulesField(default=resolve)
    seats = PaperSeatSerializer(many=True, min_length=3, max_length=3)  # type: ignore[call-arg]
    first_dealer = serializers.IntegerField(min_value=0, max_value=2, default=0)
    visibility = serializers.ChoiceField(Match.Visibility.values, default=Match.Visibility.PRIVATE.value)


class PaperMatchSerializer(scorecards.ScorecardSerializer):
    id = serializers.UUIDField()
    status = serializers.ChoiceField(Match.Status.values)
    revision = serializers.IntegerField()
    rules = RulesField()
    players = PlayerSerializer(many=True)
    key = serializers.CharField(allow_null=True, help_text="For `join/`. Null unless you keep its score.")
    shared_with = PlayerSerializer(
        many=True, help_text="Who joined by its link. Empty unless you keep its score."
    )
    erased_rounds = serializers.IntegerField(
        help_text="How many rounds the version has that `restore/` puts back."
    )


class PadKeySerializer(Document):
    key = serializers.CharField(max_length=64)


class FriendlyRevisionSerializer(Document):
    revision = revision_field()


class FriendlyRoundSerializer(scorecards.PaperRoundSerializer):
    revision = revision_field()


class FriendlyScoresSerializer(scorecards.PaperSerializer):
    revision = revision_field()


class UnsavedPaperSerializer(scorecards.PaperSerializer):
    rounds = serializers.ListField(
        child=scorecards.TableRoundSerializer(), max_length=MOST_ROUNDS, default=list
    )
    rules = RulesField(default=resolve)


class ScorecardView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=UnsavedPaperSerializer, responses=scorecards.ScorecardSerializer)
    def post(self, request: Request) -> Response:
        """Score the rounds so far, and say what comes next. Nothing is saved."""
        body = UnsavedPaperSerializer.read(request.data)
        written = scorecards.paper_of(body)
        return Response(scorecard_document(written, checked(written, body["rules"])))


class PaperMatchesView(APIView):
    @extend_schema(request=NewPaperMatchSerializer, responses={201: PaperMatchSerializer})
    def post(self, request: Request) -> Response:
        """Start keeping score for a friendly match. `matches/?kind=paper&mine=true` lists yours."""
        body = NewPaperMatchSerializer.read(request.data)
        lineup = [seat.get("player") or seat["name"] for seat in body.pop("seats")]
        return _show(request, services.start_friendly(Terms(**body), lineup, by=caller(request)), status=201)


class PaperMatchView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(responses=PaperMatchSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Get the scores so far, and the next round's dealer, targets and debts."""
        return _show(request, get_friendly(viewer(request), id))

    @extend_schema(request=FriendlyScoresSerializer, responses=PaperMatchSerializer)
    def put(self, request: Request, id: UUID) -> Response:
        """Replace the scores: to enter a whole match, or to correct a round."""
        match, body = get_friendly(viewer(request), id), FriendlyScoresSerializer.read(request.data)
        return _rewrite(
            request, match, body, lambda old: scorecards.paper_of(body, first_dealer=old.first_dealer)
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Call off an unfinished match."""
        services.call_off_friendly(get_friendly(viewer(request), id), by=caller(request))
        return Response(status=204)


class PaperRoundsView(APIView):
    @extend_schema(request=FriendlyRoundSerializer, responses=PaperMatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Add the next round."""
        match, body = get_friendly(viewer(request), id), FriendlyRoundSerializer.read(request.data)
        return _rewrite(request, match, body, lambda old: old.with_round(scorecards.round_of(body)))


class PaperRestoreView(APIView):
    @extend_schema(request=FriendlyRevisionSerializer, responses=PaperMatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Put the scores back as they were before rounds were last removed."""
        match, body = get_friendly(viewer(request), id), FriendlyRevisionSerializer.read(request.data)
        return _show(request, services.restore_friendly(match, revision=body["revision"], by=caller(request)))


class PaperJoinView(APIView):
    @extend_schema(request=PadKeySerializer, responses=PaperMatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Join in keeping this match's score, with the `key` that one of its scorekeepers gave you."""
        key = PadKeySerializer.read(request.data)["key"]
        match = get_shared_friendly(id, key)
        services.join_friendly(match, by=caller(request), key=key)
        return _show(request, match)


class PaperLinkView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Revoke the link that shares the pad, and remove everyone who joined by a link.

        The `key` changes.
        """
        services.revoke_link(get_friendly(viewer(request), id), by=caller(request))
        return Response(status=204)


class PaperKeeperView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID, player_id: int) -> Response:
        """Remove a player who is in `shared_with`.

        The match gets a new `key`, since that player knows the old key.
        """
        match = get_friendly(viewer(request), id)
        keeper = get_object_or_404(keepers_of(match), pk=player_id)
        services.revoke_link(match, by=caller(request), only=keeper)
        return Response(status=204)


def _rewrite(
    request: Request, match: Match, body: dict[str, Any], change: Callable[[PaperMatch], PaperMatch]
) -> Response:
    return _show(
        request, services.rewrite_friendly(match, change, revision=body["revision"], by=caller(request))
    )


def _show(request: Request, match: Match, status: int = 200) -> Response:
    return Response(PaperMatchSerializer(friendly_scores(viewer(request), match)).data, status=status)
