"""Who is coming to a club's night."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.accounts.permissions import IsPlayer
from games.web.rest.serializers import Document
from tournaments.clubs.api.fields import number_field
from tournaments.events.models.tournament import Tournament
from tournaments.week.queries.replies import get_replies
from tournaments.week.services import replies as services


class ReplierSerializer(Document):
    number = serializers.IntegerField()
    player_id = serializers.IntegerField()
    name = serializers.CharField()


class RepliesSerializer(Document):
    is_open = serializers.BooleanField(help_text="Answers are taken until the first sitting is published.")
    yours = serializers.BooleanField(allow_null=True, help_text="Null until you answer.")
    coming = ReplierSerializer(many=True, help_text="Members who said yes, or are entered.")
    not_coming = ReplierSerializer(many=True, allow_null=True, help_text="Null except to directors.")
    unanswered = ReplierSerializer(many=True, allow_null=True, help_text="Null except to directors.")
    visitors = serializers.IntegerField(help_text="How many from outside the club are entered.")
    tables = serializers.IntegerField(help_text="The tables of three that those coming and visitors fill.")
    left_over = serializers.IntegerField(help_text="0 if the tables come out even.")


class ReplySerializer(Document):
    coming = serializers.BooleanField()
    number = number_field(required=False, help_text="A director may answer for the member with this number.")


class MembersCheckInSerializer(Document):
    unanswered_too = serializers.BooleanField(default=False, help_text="Also those who have not answered.")


class ReplyRoutes(viewsets.GenericViewSet[Tournament]):
    @extend_schema(responses=RepliesSerializer)
    @action(detail=True, permission_classes=[IsPlayer])
    def replies(self, request: Request, pk: str) -> Response:
        """List who is coming. Only the club's members and directors may ask."""
        return Response(RepliesSerializer(get_replies(caller(request), self.get_object())).data)

    @extend_schema(request=ReplySerializer, responses=RepliesSerializer)
    @replies.mapping.post
    def reply(self, request: Request, pk: str) -> Response:
        """Say whether you are coming, or change your answer. Answering no withdraws your entry."""
        services.answer(self.get_object(), **ReplySerializer.read(request.data), by=caller(request))
        return Response(RepliesSerializer(get_replies(caller(request), self.get_object())).data)

    @extend_schema(request=MembersCheckInSerializer, responses={204: None})
    @action(detail=True, methods=["post"], url_path="replies/check-in")
    def check_in_members(self, request: Request, pk: str) -> Response:
        """Enter and check in all who are coming."""
        night, body = self.get_object(), MembersCheckInSerializer.read(request.data)
        services.check_in_members(night, **body, by=caller(request))
        return Response(status=204)
