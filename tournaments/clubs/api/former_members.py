"""These routes cover the people who were removed from a club."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.web.rest.serializers import Document
from tournaments.clubs.api.members import MemberSerializer
from tournaments.clubs.models.club import FormerMember
from tournaments.clubs.queries import former_members
from tournaments.clubs.queries.clubs import get_directed_club
from tournaments.clubs.queries.members import describe_member
from tournaments.clubs.services import members
from tournaments.events.api.nested import ID


class FormerMemberSerializer(Document):
    id = serializers.IntegerField()
    number = serializers.IntegerField(allow_null=True, help_text="Null if it is not known.")
    name = serializers.CharField(source="player.name")
    player_id = serializers.IntegerField()
    left_at = serializers.DateTimeField()


@extend_schema(parameters=[OpenApiParameter("club_id", int, "path")])
class FormerMemberViewSet(mixins.ListModelMixin, viewsets.GenericViewSet[FormerMember]):
    """These are the people who were removed and may return, latest first.

    Only the club's directors see them.
    """

    queryset = FormerMember.objects.none()
    serializer_class = FormerMemberSerializer
    lookup_value_regex = ID

    def get_queryset(self) -> QuerySet[FormerMember]:
        club = get_directed_club(caller(self.request), self.kwargs["club_id"])
        return former_members.who_may_return(club.model)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, club_id: str, pk: str) -> Response:
        """Show this person's results as “Former member”, for good.

        A former member may do this for themselves.
        """
        me = caller(request)
        members.take_name_off(get_object_or_404(former_members.erasable_by(me, int(club_id)), pk=pk), by=me)
        return Response(status=204)

    @extend_schema(request=None, responses={201: MemberSerializer})
    @action(detail=True, methods=["post"], url_path="return", url_name="return")
    def bring_back(self, request: Request, club_id: str, pk: str) -> Response:
        """Make this person a member again, with their number and their results."""
        me = caller(request)
        member = members.bring_back(self.get_object(), by=me)
        return Response(MemberSerializer(describe_member(me, member, as_director=True)).data, status=201)
