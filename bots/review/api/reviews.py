"""These routes show where players lost points, in one match or over a player's or a bot's latest matches."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.review import queries
from bots.review.api import documents
from bots.review.evaluation.match import MatchReview
from bots.review.services import reviews
from bots.workshop.models.bot import Bot, Version
from bots.workshop.queries.bots import visible_versions
from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import IsPlayerOrReading
from games.accounts.services.limits import client_address
from games.play.access import match_access
from games.play.models.match import Match
from games.web.rest.pagination import NextLinkPagination

_READY_OR_QUEUED = {200: documents.ReviewSerializer, 202: documents.QueuedReviewSerializer}


def _visible_match(request: Request, id: UUID) -> Match:
    return get_object_or_404(match_access(viewer(request)).matches(), pk=id)


def _reply(match: Match, review: MatchReview | None) -> Response:
    if review is None:
        return Response({"match": match.pk, "status": "queued"}, status=202, headers={"Retry-After": "2"})
    players = [str(seat.player) for seat in match.seats.select_related("player")]
    return Response({"match": match.pk, "status": "ready", "players": players, **review})


class ReviewView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(responses=_READY_OR_QUEUED)
    def get(self, request: Request, id: UUID) -> Response:
        """Get what each decision of a finished match was worth.

        The status is 202 while the review is queued, and 409 until it is asked for.
        """
        match = _visible_match(request, id)
        return _reply(match, reviews.review_of(match))

    @extend_schema(request=None, responses=_READY_OR_QUEUED)
    def post(self, request: Request, id: UUID) -> Response:
        """Ask for a review of this match.

        A person's matches, and a bot version's latest 20 matches, are reviewed without asking.
        """
        match = _visible_match(request, id)
        return _reply(match, reviews.request_review(match, by=caller(request)))


class WorthView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[documents.WorthQuery], responses=documents.ValueSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Get what any legal choice would have been worth at one decision, using the review's own guesses."""
        match, query = _visible_match(request, id), documents.WorthQuery.read(request.query_params)
        choice, by = query["choice"].replace(",", " ").split(), viewer(request) or client_address(request)
        return Response(reviews.worth_of(match, query["round"], query["move"], choice, by=by))


class PlayerReviewsView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=documents.PlayerReviewsSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Get the points lost per round, over the player's latest 100 reviewed matches that you may see."""
        return Response(queries.losses_of_player(viewer(request), get_object_or_404(Player, pk=id)))


class _FewAtATime(NextLinkPagination):
    default_limit = max_limit = 10


class BotReviewsView(GenericAPIView[Version]):
    permission_classes = [AllowAny]
    pagination_class = _FewAtATime
    queryset = Version.objects.none()

    @extend_schema(responses=documents.VersionReviewsSerializer(many=True))
    def get(self, request: Request, handle: str) -> Response:
        """List the points lost per round by each version, newest first, with its worst positions."""
        bot = get_object_or_404(Bot, player__in=Player.objects.with_handle(handle))
        versions = self.paginate_queryset(visible_versions(viewer(request), bot)) or []
        return self.get_paginated_response(
            [queries.losses_of_version(viewer(request), version) for version in versions]
        )
