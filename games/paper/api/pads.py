"""Keeping score for a friendly match played with real cards."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import Http404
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
from games.paper import services as paper
from games.paper.api import scorecards
from games.play.access import match_access
from games.play.api.fields import HandleField, RulesField
from games.play.models.match import Match
from games.play.services.matches import Terms
from games.play.services.progress import load_seats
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
        return Response(scorecards.scorecard_document(written, paper.checked(written, body["rules"])))


class PaperMatchesView(APIView):
    @extend_schema(request=NewPaperMatchSerializer, responses={201: PaperMatchSerializer})
    def post(self, request: Request) -> Response:
        """Start keeping score for a friendly match. `matches/?kind=paper&mine=true` lists yours."""
        body = NewPaperMatchSerializer.read(request.data)
        lineup = [seat.get("player") or seat["name"] for seat in body.pop("seats")]
        return _show(request, paper.start_friendly(Terms(**body), lineup, by=caller(request)), status=201)


class PaperMatchView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(responses=PaperMatchSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """The scores so far, and the next round's dealer, targets and debts."""
        return _show(request, _friendly(request, id))

    @extend_schema(request=FriendlyScoresSerializer, responses=PaperMatchSerializer)
    def put(self, request: Request, id: UUID) -> Response:
        """Replace the scores: to enter a whole match, or to correct a round."""
        match, body = _friendly(request, id), FriendlyScoresSerializer.read(request.data)
        return _rewrite(
            request, match, body, lambda old: scorecards.paper_of(body, first_dealer=old.first_dealer)
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Call off an unfinished match."""
        paper.call_off_friendly(_friendly(request, id), by=caller(request))
        return Response(status=204)


class PaperRoundsView(APIView):
    @extend_schema(request=FriendlyRoundSerializer, responses=PaperMatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Add the next round."""
        match, body = _friendly(request, id), FriendlyRoundSerializer.read(request.data)
        return _rewrite(request, match, body, lambda old: old.with_round(scorecards.round_of(body)))


class PaperRestoreView(APIView):
    @extend_schema(request=FriendlyRevisionSerializer, responses=PaperMatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Put the scores back as they were before rounds were last removed."""
        match, body = _friendly(request, id), FriendlyRevisionSerializer.read(request.data)
        return _show(request, paper.restore_friendly(match, revision=body["revision"], by=caller(request)))


class PaperJoinView(APIView):
    @extend_schema(request=PadKeySerializer, responses=PaperMatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Share in keeping the score, with the `key` that one of its keepers gave you."""
        key = PadKeySerializer.read(request.data)["key"]
        match = paper.shared_friendly(id, key)
        if match is None:
            raise Http404
        paper.join_friendly(match, by=caller(request), key=key)
        return _show(request, match)


class PaperLinkView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Revoke the link that shares the pad, and remove all who joined by one. The `key` changes."""
        paper.revoke_link(_friendly(request, id), by=caller(request))
        return Response(status=204)


class PaperKeeperView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID, player_id: int) -> Response:
        """Remove one of those in `shared_with`. The match gets a new `key`, since they know the old one."""
        match = _friendly(request, id)
        keeper = get_object_or_404(paper.keepers_of(match), pk=player_id)
        paper.revoke_link(match, by=caller(request), only=keeper)
        return Response(status=204)


def _friendly(request: Request, id: UUID) -> Match:
    return get_object_or_404(
        match_access(viewer(request)).matches(), pk=id, kind=Match.Kind.PAPER, ranked=False
    )


def _rewrite(
    request: Request, match: Match, body: dict[str, Any], change: Callable[[PaperMatch], PaperMatch]
) -> Response:
    return _show(
        request, paper.rewrite_friendly(match, change, revision=body["revision"], by=caller(request))
    )


def _show(request: Request, match: Match, status: int = 200) -> Response:
    written = paper.read(match)
    document = scorecards.scorecard_document(written, paper.checked(written, match.rules))
    document |= {"id": match.pk, "status": match.status, "revision": match.version, "rules": match.rules}
    document["players"] = [seat.player for seat in load_seats(match)]
    me, erased = viewer(request), paper.erased_version(match)
    document["key"] = paper.sharing_key(match.pk) if me and paper.keeps_score(match, me) else None
    document["shared_with"] = paper.keepers_of(match) if document["key"] else []
    document["erased_rounds"] = len(erased.rounds) if erased else 0
    return Response(PaperMatchSerializer(document).data, status=status)
