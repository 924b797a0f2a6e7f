"""Rosters and results as CSV and XLSX files."""

from collections.abc import Callable, Mapping
from typing import IO, Any

from django.core.files.base import ContentFile
from django.http import HttpResponseBase
from django.utils.datastructures import MultiValueDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import BaseParser, DataAndFiles, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.authentication import caller, viewer
from games.accounts.services.limits import client_address, spend
from games.web.refusals import ConflictError
from games.web.rest.serializers import Document, Query
from tournaments.clubs.api.fields import reason_field
from tournaments.clubs.queries.clubs import get_directed_club
from tournaments.events.access import check_directs
from tournaments.events.api.nested import InTournament
from tournaments.spreadsheets.api.downloads import RENDERERS, download, wants_download
from tournaments.spreadsheets.api.import_options import (
    ChoicesQuery,
    ImportRefusalSerializer,
    ReadingSerializer,
    RowsField,
    with_reading,
)
from tournaments.spreadsheets.api.uploads import UPLOAD, refusing_bad_sheets, uploaded_sheet
from tournaments.spreadsheets.formats import CSV_TYPE, XLSX_TYPE, limits
from tournaments.spreadsheets.queries import RESULT_COLUMNS, TEXT_COLUMNS, estimate_rows, result_rows
from tournaments.spreadsheets.services.members import import_members
from tournaments.spreadsheets.services.results import import_results
from tournaments.spreadsheets.services.roster import import_roster
from tournaments.spreadsheets.services.summary import Summary

MOST_UNTHROTTLED_ROWS = 2000


class RawFileParser(BaseParser):
    """Treats the request's body as the file, whatever its content type.

    `curl --data-binary` sends a file with a form's content type.
    """

    media_type = "*/*"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        content = stream.read(limits.RESULTS_SIZE.packed + 1)
        return DataAndFiles({}, MultiValueDict({"file": [ContentFile(content)]}))


class ImportQuery(ChoicesQuery):
    dry_run = serializers.BooleanField(default=False, help_text="Check and describe it, and change nothing.")
    accept_new_names = serializers.BooleanField(
        default=False, help_text="Names that are only close to a known one are new people."
    )
    worksheet = serializers.CharField(
        max_length=100, required=False, help_text="Where several could be meant."
    )


class ResultsImportQuery(ImportQuery):
    reason = reason_field(
        default="", help_text="Lets the file replace scores and penalties that are in already."
    )


class ResultsQuery(Query):
    sittings = RowsField(
        max_length=200,
        required=False,
        help_text="Only these, such as `1-12`, for a night too long for one file.",
    )


class ImportWarningSerializer(Document):
    code = serializers.CharField()
    row = serializers.IntegerField(allow_null=True)
    detail = serializers.CharField(source="__str__")


class ImportedPersonSerializer(Document):
    row = serializers.IntegerField(help_text="The first that names them.")
    name = serializers.CharField()
    number = serializers.IntegerField(allow_null=True)
    new = serializers.BooleanField(help_text="They were not known before.")
    entered = serializers.BooleanField(help_text="This file enters them.")
    email_changed = serializers.BooleanField()
    updated = serializers.BooleanField(help_text="This file changes their name, address or reference.")
    renamed_from = serializers.CharField(allow_null=True)
    email = serializers.CharField()
    reference = serializers.CharField()


class RosterImportSerializer(Document):
    dry_run = serializers.BooleanField()
    changed = serializers.BooleanField(help_text="False when the file holds nothing new.")
    people = ImportedPersonSerializer(many=True)
    warnings = ImportWarningSerializer(many=True)
    reading = ReadingSerializer()


class ResultsImportSerializer(RosterImportSerializer):
    sittings_added = serializers.IntegerField()
    tables_added = serializers.IntegerField()
    matches_added = serializers.IntegerField()
    matches_corrected = serializers.IntegerField()
    matches_unchanged = serializers.IntegerField()
    byes_added = serializers.IntegerField()
    penalties_added = serializers.IntegerField()
    penalties_cancelled = serializers.IntegerField()
    withdrawals_added = serializers.IntegerField()
    finals_added = serializers.IntegerField()


class ResultRowSerializer(Document):
    """One player's round, total, bye or penalty."""

    def get_fields(self) -> dict[str, Any]:
        return {
            column: (serializers.CharField if column in TEXT_COLUMNS else serializers.IntegerField)(
                allow_null=True
            )
            for column in RESULT_COLUMNS
        }


class ResultRowsSerializer(Document):
    results = ResultRowSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class ImportView(InTournament):
    parser_classes = [MultiPartParser, RawFileParser]
    size = limits.USUAL_SIZE

    def handle_exception(self, exc: Exception) -> Response:
        return with_reading(super().handle_exception(exc), exc)

    def run_import(self, load: Callable[..., Summary], query: type[ImportQuery]) -> Summary:
        options, me = query.options(self.request.query_params), caller(self.request)
        check_directs(self.tournament, by=me)
        with refusing_bad_sheets():
            return load(self.tournament, uploaded_sheet(self.request, self.size), options, by=me)


@extend_schema(tags=["tournaments"])
class RosterView(ImportView):
    @extend_schema(
        parameters=[ImportQuery],
        request=UPLOAD,
        responses={200: RosterImportSerializer, 400: ImportRefusalSerializer},
    )
    def post(self, request: Request, tournament_id: str) -> Response:
        """Enter everyone on a roster, and make members of the new ones. All or nothing."""
        return Response(RosterImportSerializer(self.run_import(import_roster, ImportQuery)).data)


@extend_schema(tags=["clubs"])
class MemberImportView(APIView):
    parser_classes = [MultiPartParser, RawFileParser]

    def handle_exception(self, exc: Exception) -> Response:
        return with_reading(super().handle_exception(exc), exc)

    @extend_schema(
        parameters=[ImportQuery],
        request=UPLOAD,
        responses={200: RosterImportSerializer, 400: ImportRefusalSerializer},
    )
    def post(self, request: Request, club_id: int) -> Response:
        """Make a member of each new row of a roster, and update the rest. All or nothing."""
        me = caller(request)
        club, options = get_directed_club(me, club_id).model, ImportQuery.options(request.query_params)
        with refusing_bad_sheets():
            summary = import_members(club, uploaded_sheet(request), options, by=me)
        return Response(RosterImportSerializer(summary).data)


@extend_schema(tags=["tournaments"])
class ResultsView(ImportView):
    renderer_classes = RENDERERS
    size = limits.RESULTS_SIZE

    @extend_schema(
        parameters=[ResultsQuery],
        responses={
            (200, "application/json"): ResultRowsSerializer,
            (200, CSV_TYPE): OpenApiTypes.STR,
            (200, XLSX_TYPE): OpenApiTypes.BINARY,
        },
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponseBase:
        """List every result that counts, with byes and penalties.

        The file can be imported again without loss.
        """
        if self.tournament.is_arena:
            raise ConflictError("For an arena, export the standings or the matches' records.", code="arena")
        if estimate_rows(self.tournament) > MOST_UNTHROTTLED_ROWS:
            # Count a visitor with no account by address, since a director can make any number of private
            # links.
            me = viewer(request)
            spend("exports", me if me and me.has_account else client_address(request._request))
        rows = result_rows(self.tournament, viewer(request), **ResultsQuery.read(request.query_params))
        if wants_download(request):
            return download(request, RESULT_COLUMNS, rows, name=self.tournament.name, title="Results")
        return Response(
            {"results": [dict(zip(RESULT_COLUMNS, row, strict=True)) for row in rows], "next": None}
        )

    @extend_schema(
        parameters=[ResultsImportQuery],
        request=UPLOAD,
        responses={
            (200, "application/json"): ResultsImportSerializer,
            (400, "application/json"): ImportRefusalSerializer,
        },
    )
    def post(self, request: Request, tournament_id: str) -> Response:
        """Load a paper tournament's results, making any sittings, tables and entries. All or nothing."""
        return Response(ResultsImportSerializer(self.run_import(import_results, ResultsImportQuery)).data)
