"""Routes for making joining links, and for joining a club by one."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api.serializers import password_field
from games.accounts.authentication import caller, viewer
from games.accounts.models import HANDLE_LENGTH
from games.accounts.services import accounts, resets, tokens
from games.web.pages import origin_of
from games.web.rest.serializers import Document
from tournaments.clubs.api.fields import name_field, number_field
from tournaments.clubs.api.members import MemberSerializer, secret_in
from tournaments.clubs.limits import MOST_MEMBERS
from tournaments.clubs.models.club import Club
from tournaments.clubs.models.joining import JoiningLink
from tournaments.clubs.queries.clubs import get_directed_club
from tournaments.clubs.queries.duplicates import likely_duplicates
from tournaments.clubs.queries.joining_links import LinkInfo, describe_links, links_of, waiting_links
from tournaments.clubs.queries.members import describe_member
from tournaments.clubs.services import duplicates, joining, joining_links
from tournaments.events.api.fields import MomentField
from tournaments.events.api.nested import ID
from tournaments.spreadsheets.api.downloads import RENDERERS, download, wants_download
from tournaments.spreadsheets.api.files import ImportQuery, RawFileParser, RosterImportSerializer
from tournaments.spreadsheets.api.import_options import ImportRefusalSerializer, with_reading
from tournaments.spreadsheets.api.uploads import UPLOAD, refusing_bad_sheets, uploaded_sheet
from tournaments.spreadsheets.formats import CSV_TYPE, XLSX_TYPE
from tournaments.spreadsheets.services.members import create_for_roster
from tournaments.standings.api.standings import WholeListSerializer

_COLUMNS = ("name", "number", "email", "url", "expires_at")
_EXPIRY = f"{joining_links.USUAL_LIFE.days} days from now unless given."


class JoiningLinkSerializer(Document):
    id = serializers.IntegerField()
    url = serializers.CharField(read_only=True, allow_null=True, help_text="Null unless it is live.")
    status = serializers.ChoiceField(["live", "used", "expired", "revoked"])
    uses = serializers.IntegerField()
    max_uses = serializers.IntegerField()
    expires_at = serializers.DateTimeField()
    name = serializers.CharField(allow_null=True, help_text="For a roster's row.")
    number = serializers.IntegerField(allow_null=True)
    email = serializers.CharField(allow_null=True)


class JoiningLinksSerializer(WholeListSerializer):
    results = JoiningLinkSerializer(many=True)


class NewJoiningLinkSerializer(Document):
    max_uses = serializers.IntegerField(min_value=1, max_value=MOST_MEMBERS, default=joining_links.USUAL_USES)
    expires_at = MomentField(required=False, help_text=_EXPIRY)


class RosterLinksQuery(ImportQuery):
    expires_at = MomentField(required=False, help_text=_EXPIRY)


class RosterLinksSerializer(JoiningLinksSerializer, RosterImportSerializer):
    """This holds the links, and a report of how the roster was read.

    Each of its `people` who is `entered` gets a new link.
    """


class JoiningSerializer(Document):
    link = serializers.CharField(max_length=300, help_text="A joining link, or only its secret.")
    handle = serializers.CharField(
        max_length=HANDLE_LENGTH, required=False, help_text="With `password`, opens a new account."
    )
    password = password_field(required=False)
    name = name_field(required=False, help_text="For a new account.")
    email = serializers.EmailField(
        max_length=254,
        required=False,
        help_text="For the club's directors. A new account also gets its password resets there.",
    )
    current_password = serializers.CharField(
        max_length=200,
        trim_whitespace=False,
        write_only=True,
        required=False,
        help_text="Makes `email` your own account's address for password resets too.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("handle" in attrs) != ("password" in attrs):
            raise serializers.ValidationError("A new account needs both `handle` and `password`.")
        if "current_password" in attrs and ("handle" in attrs or "email" not in attrs):
            raise serializers.ValidationError(
                {"email": "Give the address for your account's password resets."}
            )
        return attrs


class DuplicateSerializer(Document):
    account = MemberSerializer()
    row = MemberSerializer(help_text="The member with no account who may be the same person.")
    same_email = serializers.BooleanField(help_text="If false, only their names are alike.")


class DuplicatesSerializer(WholeListSerializer):
    results = DuplicateSerializer(many=True)


class RowMergeSerializer(Document):
    account = number_field(help_text="The number of the member with an account.")
    row = number_field(help_text="The number of the roster's row, which the account takes.")


class JoinedSerializer(MemberSerializer):
    token = serializers.CharField(
        read_only=True, allow_null=True, help_text="For a new account; shown this once."
    )


_SHEETS = {(200, CSV_TYPE): OpenApiTypes.STR, (200, XLSX_TYPE): OpenApiTypes.BINARY}


@extend_schema(tags=["clubs"], parameters=[OpenApiParameter("club_id", int, "path")])
class JoiningLinkViewSet(viewsets.GenericViewSet[JoiningLink]):
    queryset = JoiningLink.objects.none()
    serializer_class = JoiningLinkSerializer
    lookup_value_regex = ID

    @cached_property
    def club(self) -> Club:
        return get_directed_club(caller(self.request), self.kwargs["club_id"]).model

    def handle_exception(self, exc: Exception) -> Response:
        return with_reading(super().handle_exception(exc), exc)

    def get_queryset(self) -> QuerySet[JoiningLink]:
        return links_of(self.club)

    def list(self, request: Request, club_id: str) -> Response:
        """List the club's joining links, newest first. Only its directors may ask."""
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(self.get_serializer(self._describe(page or ()), many=True).data)

    @extend_schema(request=NewJoiningLinkSerializer, responses={201: JoiningLinkSerializer})
    def create(self, request: Request, club_id: str) -> Response:
        """Make one link for many people."""
        link = joining_links.create(
            self.club, by=caller(request), **NewJoiningLinkSerializer.read(request.data)
        )
        return Response(self.get_serializer(self._describe([link])[0]).data, status=201)

    def destroy(self, request: Request, club_id: str, pk: str) -> Response:
        """Revoke a link. Those who have used it stay members."""
        joining_links.revoke(self.get_object(), by=caller(request))
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"], url_path="revoke-all")
    def revoke_all(self, request: Request, club_id: str) -> Response:
        """Revoke every live link."""
        joining_links.revoke_all(self.club, by=caller(request))
        return Response(status=204)

    @extend_schema(responses={(200, "application/json"): JoiningLinksSerializer, **_SHEETS})
    @action(detail=False, renderer_classes=RENDERERS, parser_classes=[MultiPartParser, RawFileParser])
    def roster(self, request: Request, club_id: str) -> HttpResponseBase:
        """List the live link of each member who has yet to join, for a mail merge."""
        return self._show_all(waiting_links(self.club))

    @extend_schema(
        parameters=[RosterLinksQuery],
        request=UPLOAD,
        responses={
            (200, "application/json"): RosterLinksSerializer,
            **_SHEETS,
            (400, "application/json"): ImportRefusalSerializer,
        },
    )
    @roster.mapping.post
    def load_roster(self, request: Request, club_id: str) -> HttpResponseBase:
        """Make a member of each row of a roster, with a link that works once.

        Either every row is loaded or none is.
        """
        club, query = self.club, RosterLinksQuery.read(request.query_params)
        expires_at = query.pop("expires_at", None)
        options = RosterLinksQuery.options_from(query)
        with refusing_bad_sheets():
            links, summary = create_for_roster(
                club, uploaded_sheet(request), options, by=caller(request), expires_at=expires_at
            )
        return self._show_all(links, **RosterImportSerializer(summary).data)

    @extend_schema(responses=DuplicatesSerializer)
    @action(detail=False)
    def duplicates(self, request: Request, club_id: str) -> Response:
        """List the members with an account who joined by the open link, and seem to be on the roster too."""
        found = {"results": likely_duplicates(self.club), "next": None}
        return Response(DuplicatesSerializer(found).data)

    @extend_schema(request=RowMergeSerializer, responses=MemberSerializer)
    @duplicates.mapping.post
    def merge_duplicate(self, request: Request, club_id: str) -> Response:
        """Merge an account and a roster row into one member.

        The member has the account's name and the row's number and address.
        """
        member = duplicates.merge(self.club, **RowMergeSerializer.read(request.data), by=caller(request))
        return Response(MemberSerializer(describe_member(caller(request), member, as_director=True)).data)

    def _describe(self, links: Iterable[JoiningLink]) -> Sequence[LinkInfo]:
        return describe_links(links, origin_of(self.request))

    def _show_all(self, links: Iterable[JoiningLink], **more: Any) -> HttpResponseBase:
        documents = self.get_serializer(self._describe(links), many=True).data
        if wants_download(self.request):
            rows = [[each[column] for column in _COLUMNS] for each in documents]
            return download(self.request, _COLUMNS, rows, name=self.club.name, title="Joining links")
        return Response({"results": documents, "next": None, **more})


@extend_schema(tags=["clubs"])
class JoinView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=JoiningSerializer, responses={200: JoinedSerializer, 201: JoinedSerializer})
    def post(self, request: Request) -> Response:
        """Join a club by a joining link: as yourself, or with `handle` and `password` as a new account."""
        body, me, token = JoiningSerializer.read(request.data), viewer(request), None
        secret = secret_in(body.pop("link"))
        if "handle" in body:
            member, is_new = joining.sign_up(request._request, secret, **body), True
            me, token = member.player, tokens.issue_token(member.player, "First token")[1]
        else:
            # A token or a session alone must not be enough to choose where password resets are sent.
            user = caller(request).user if "current_password" in body else None
            if user:
                accounts.confirm_password(request._request, user, body["current_password"])
            member, is_new = joining.join(secret, by=caller(request), email=body.get("email", ""))
            if user:
                resets.set_address(user, body["email"])
        joined = vars(describe_member(me, member)) | {"token": token}
        return Response(JoinedSerializer(joined).data, status=201 if is_new else 200)
