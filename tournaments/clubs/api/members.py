"""These routes list and change a club's members."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.authentication import caller
from games.accounts.permissions import HasAccount
from games.play.api.fields import HandleField
from games.web.pages import origin_of
from games.web.refusals import InvalidError
from games.web.rest.serializers import Document, Query
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.clubs.api.fields import LineField, name_field, number_field
from tournaments.clubs.limits import REFERENCE_LENGTH
from tournaments.clubs.models.club import Member
from tournaments.clubs.queries import former_members
from tournaments.clubs.queries.clubs import ClubInfo, get_club
from tournaments.clubs.queries.members import MemberInfo, describe_member, members_of
from tournaments.clubs.services import members
from tournaments.spreadsheets.api.downloads import RENDERERS, download, wants_download


class MemberSerializer(Document):
    club = serializers.IntegerField()
    number = serializers.IntegerField()
    name = serializers.CharField()
    player_id = serializers.IntegerField()
    player = serializers.CharField(allow_null=True)
    claimed = serializers.BooleanField(help_text="The member has an account.")
    accepted = serializers.BooleanField(
        help_text="False while an account that a director added has neither accepted nor taken part."
    )
    has_link = serializers.BooleanField(default=False, help_text="A private link is in force.")
    email = serializers.CharField(
        read_only=True, allow_null=True, help_text="Null except to the member and the club's directors."
    )
    reference = serializers.CharField(read_only=True, allow_null=True, help_text="Null except to directors.")


class MemberChangeSerializer(Document):
    name = name_field(required=False)
    number = number_field(required=False, help_text="For a new member, the next one by default.")
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)
    reference = LineField(
        max_length=REFERENCE_LENGTH, allow_blank=True, required=False, help_text="Such as a student number."
    )


class NewMemberSerializer(MemberChangeSerializer):
    player = HandleField(required=False, help_text="An account, instead of a name.")
    new = serializers.BooleanField(
        default=True, help_text="If false, a former member's name is refused with `former_member`."
    )
    returning = serializers.BooleanField(
        default=False, help_text="Bring back the former member of this name."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("name" in attrs) == ("player" in attrs):
            raise serializers.ValidationError("Give a `name`, or the handle of an account as `player`.")
        return attrs


class LinkSerializer(Document):
    link = serializers.CharField(help_text="Shown this once. It also works as a bearer token.")
    url = serializers.CharField(help_text="Opens the site as this member.")


class LeavingQuery(Query):
    hide_name = serializers.BooleanField(
        default=False, help_text="For good, their results here show “Former member”."
    )


class MergeSerializer(Document):
    into = number_field(help_text="The number of the member who stays.")


class ClaimSerializer(Document):
    link = serializers.CharField(max_length=300, help_text="A private link, or only its secret.")


@extend_schema(parameters=[OpenApiParameter("club_id", int, "path")])
class MemberViewSet(DescribingViewSet[Member]):
    """A club's members, by number. Only its members and directors see them."""

    queryset = Member.objects.none()
    serializer_class = MemberSerializer
    lookup_field = "number"

    @cached_property
    def club(self) -> ClubInfo:
        return get_club(caller(self.request), self.kwargs["club_id"])

    def get_queryset(self) -> QuerySet[Member]:
        return members_of(caller(self.request), self.club)

    def describe(self, rows: Sequence[Member]) -> Sequence[MemberInfo]:
        return [describe_member(caller(self.request), row, as_director=self.club.directing) for row in rows]

    @extend_schema(request=NewMemberSerializer, responses={201: MemberSerializer})
    def create(self, request: Request, club_id: str) -> Response:
        """Add a member. A name is enough, and someone with the same name as a member is a new person."""
        self.get_queryset()  # Refuse a stranger before looking at the body.
        club, body = self.club.model, NewMemberSerializer.read(request.data)
        check_directs_club(club, by=caller(request))
        new, returning = body.pop("new"), body.pop("returning")
        former = former_members.find(club, body["name"], None) if "name" in body else None
        if former and returning:
            return self.show(members.bring_back(former, by=caller(request)), status=201)
        if former and not new:
            raise former_members.offer_back(former)
        who = body.pop("player", None) or body.pop("name")
        return self.show(members.add_member(club, who, **body, by=caller(request)), status=201)

    @extend_schema(request=MemberChangeSerializer)
    def partial_update(self, request: Request, club_id: str, number: str) -> Response:
        """Change a member's name, number, e-mail address or reference."""
        member, changes = self.get_object(), MemberChangeSerializer.read(request.data)
        return self.show(members.change_member(member, changes, by=caller(request)))

    @extend_schema(parameters=[LeavingQuery])
    def destroy(self, request: Request, club_id: str, number: str) -> Response:
        """Remove a member, or leave. Their results stay. `hide_name` also works for someone who has left."""
        me, hide_name = caller(request), LeavingQuery.read(request.query_params)["hide_name"]
        is_held = Member.objects.filter(club=int(club_id), number=number).exists()
        former = former_members.erasable_by(me, int(club_id)).filter(number=number).first()
        if hide_name and former and not is_held:
            members.take_name_off(former, by=me)
        else:
            members.remove_member(self.get_object(), hide_name=hide_name, by=me)
        return Response(status=204)

    def get_renderers(self) -> list[BaseRenderer]:
        return [each() for each in RENDERERS] if self.action == "list" else super().get_renderers()

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        """List the members.

        For a director, `?format=csv` or `xlsx` gives them all, as a file that imports as a roster.
        """
        if not wants_download(request):
            return super().list(request, *args, **kwargs)
        everyone = self.get_queryset()
        check_directs_club(self.club.model, by=caller(request))
        rows = [(each.number, each.player.name, each.email, each.reference) for each in everyone]
        return download(
            request, ["number", "name", "email", "reference"], rows, name=self.club.name, title="Members"
        )

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"])
    def accept(self, request: Request, club_id: str) -> Response:
        """Accept the membership that a director made for your account. Taking part does the same."""
        self.get_queryset()  # Refuse a stranger.
        members.accept(self.club.id, by=caller(request))
        return Response(status=204)

    @extend_schema(request=None, responses={201: LinkSerializer})
    @action(detail=True, methods=["post"])
    def link(self, request: Request, club_id: str, number: str) -> Response:
        """Make the member's private link. Any earlier link stops working."""
        secret = members.issue_link(self.get_object(), by=caller(request))
        origin = origin_of(request)
        return Response({"link": secret, "url": f"{origin}/link/{secret}/"}, status=201)

    @extend_schema(responses={204: None})
    @link.mapping.delete
    def revoke_link(self, request: Request, club_id: str, number: str) -> Response:
        """Revoke the member's private link."""
        members.revoke_link(self.get_object(), by=caller(request))
        return Response(status=204)

    @extend_schema(request=MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, club_id: str, number: str) -> Response:
        """Give this duplicate's entries and results to another member, and remove the duplicate."""
        duplicate = self.get_object()
        into = self.get_queryset().filter(number=MergeSerializer.read(request.data)["into"]).first()
        if into is None:
            raise InvalidError("No member has that number.", code="unknown_number", attr="into")
        return self.show(members.merge(duplicate, into=into, by=caller(request)))


class ClaimView(APIView):
    permission_classes = [HasAccount]

    @extend_schema(request=ClaimSerializer, responses=MemberSerializer)
    def post(self, request: Request) -> Response:
        """Take over the membership behind a private link, with its results. The link stops working."""
        secret, me = secret_in(ClaimSerializer.read(request.data)["link"]), caller(request)
        return Response(MemberSerializer(describe_member(me, members.claim(secret, by=me))).data)


def secret_in(link: str) -> str:
    """Return the last part of a link's address, or the secret itself if only that was given."""
    return link.rstrip("/").rpartition("/")[2]
