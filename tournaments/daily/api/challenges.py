"""These routes challenge a friend to play the same cards."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.permissions import IsPlayerOrReading
from games.play.api.fields import RulesField
from games.play.api.serializers import InvitationUrlField
from games.play.models.match import Match
from games.play.queries.matches import get_match
from games.web.rest.serializers import Document
from tournaments.daily.models import Challenge
from tournaments.daily.queries.challenges import get_challenge, show_challenge
from tournaments.daily.services import challenges


class ChallengeAnswerSerializer(Document):
    player = PlayerSerializer()
    status = serializers.ChoiceField(Match.Status.values)
    score = serializers.IntegerField(allow_null=True)
    lead = serializers.IntegerField(allow_null=True, help_text="Over the sender; more is better.")


class ChallengeSerializer(Document):
    key = serializers.CharField()
    url = InvitationUrlField(source="path", help_text="The page to send to a friend.")
    sender = PlayerSerializer()
    score = serializers.IntegerField(help_text="The sender's.")
    rules = RulesField()
    match = serializers.UUIDField(allow_null=True, help_text="Your own match on these cards.")
    answers = ChallengeAnswerSerializer(many=True, help_text="Your own; or, for the sender, the latest 100.")


def _reply(request: Request, challenge: Challenge) -> Response:
    shown = show_challenge(viewer(request), challenge)
    return Response(ChallengeSerializer(shown, context={"request": request}).data)


class NewChallengeView(APIView):
    @extend_schema(request=None, responses=ChallengeSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Get a link with which friends play the cards that you held.

        The match must be a finished one against two house bots.
        """
        me = caller(request)
        return _reply(request, challenges.offer(get_match(me, id), by=me))


class ChallengeView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(responses=ChallengeSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Get the score to beat, and the results so far."""
        return _reply(request, get_challenge(key))

    @extend_schema(request=None, responses=ChallengeSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Start or resume your one try at these cards, and then play its `match`."""
        challenge = get_challenge(key)
        challenges.take_up(challenge, by=caller(request))
        return _reply(request, challenge)
