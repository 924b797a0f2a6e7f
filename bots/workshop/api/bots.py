"""Bots, and what their owners do with them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from bots.driving.services.matches import practise
from bots.workshop.access import check_owns
from bots.workshop.api import serializers
from bots.workshop.api.uploads import (
    BYTES,
    JSON,
    MULTIPART,
    UploadedBotSerializer,
    UploadedVersionSerializer,
    download,
    read_body,
)
from bots.workshop.models.bot import Bot, Version
from bots.workshop.queries import bots as queries
from bots.workshop.queries import logs
from bots.workshop.services import bots, calls, checks, log, uploads
from games.accounts.authentication import caller, viewer
from games.accounts.models import HANDLE_PATTERN
from games.accounts.permissions import HasAccount, HasAccountOrReading
from games.play.services.matches import Terms

PRIVATE: dict[str, Any] = {"detail": True, "permission_classes": [HasAccount]}
_NUMBER = OpenApiParameter("number", int, "path")


class BotFilter(filters.FilterSet):  # type: ignore[misc]
    mine = filters.BooleanFilter(method="filter_mine")

    def filter_mine(self, queryset: QuerySet[Bot], name: str, mine: bool) -> QuerySet[Bot]:
        return queryset.filter(player__owner=caller(self.request)) if mine else queryset


@extend_schema(tags=["bots"])
class BotViewSet(viewsets.GenericViewSet[Any]):
    """These routes cover every bot, house bots included. Only a bot's owner sees its URL, code and logs."""

    queryset = Bot.objects.none()
    serializer_class = serializers.BotSerializer
    permission_classes = [HasAccountOrReading]
    lookup_field = "player__handle"
    lookup_url_kwarg = "handle"
    lookup_value_regex = HANDLE_PATTERN

    @property
    def filterset_class(self) -> type[BotFilter] | None:
        return BotFilter if self.action == "list" else None

    def get_parsers(self) -> list[BaseParser]:
        takes_file = self.action_map.get("post") in ("create", "add_version")
        return [*super().get_parsers(), *([MultiPartParser()] if takes_file else [])]

    def get_queryset(self) -> QuerySet[Bot]:
        return queries.visible_bots(viewer(self.request))

    def get_object(self) -> Bot:
        return queries.get_bot(viewer(self.request), self.kwargs["handle"])

    def list(self, request: Request) -> Response:
        found = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        return self._reply_page(serializers.BotSerializer, queries.describe_bots(viewer(request), found))

    def retrieve(self, request: Request, handle: str) -> Response:
        return self._reply_bot(self.get_object())

    @extend_schema(
        request={JSON: serializers.NewBotSerializer, MULTIPART: UploadedBotSerializer},
        responses={201: serializers.RegisteredBotSerializer},
    )
    def create(self, request: Request) -> Response:
        """Register a bot.

        A `file` makes an uploaded bot, a `url` makes a webhook bot, and neither makes a polling bot.
        """
        body = read_body(request, serializers.NewBotSerializer, UploadedBotSerializer)
        bot, token = bots.register(by=caller(request), **body)
        if bot.current and bot.current.bundle_id:
            checks.check_upload(bot.current)
        stored = queries.get_bot(caller(request), str(bot.player.handle))
        shown = vars(queries.describe_bot(caller(request), stored)) | {
            "token": token,
            "signing_secret": bot.signing_secret,
            "check": queries.latest_check(caller(request), bot.current) if bot.current else None,
        }
        return Response(serializers.RegisteredBotSerializer(shown).data, status=201)

    @extend_schema(request=serializers.BotChangeSerializer)
    def partial_update(self, request: Request, handle: str) -> Response:
        """Change the bot's details or `on_ladder`, or go back to an earlier version.

        A new URL makes a new version.
        """
        bot = self.get_object()
        bots.change(bot, by=caller(request), **serializers.BotChangeSerializer.read(request.data))
        return self._reply_bot(self.get_object())

    def destroy(self, request: Request, handle: str) -> Response:
        """Retire the bot for good. Its results stay."""
        bots.retire(self.get_object(), by=caller(request))
        return Response(status=204)

    @extend_schema(responses=serializers.VersionSerializer(many=True))
    @action(detail=True)
    def versions(self, request: Request, handle: str) -> Response:
        """List the bot's versions, newest first."""
        found = self.paginate_queryset(queries.visible_versions(viewer(request), self.get_object())) or []
        return self._reply_page(
            serializers.VersionSerializer, queries.describe_versions(viewer(request), found)
        )

    @extend_schema(
        request={JSON: serializers.NewVersionSerializer, MULTIPART: UploadedVersionSerializer},
        responses={200: serializers.VersionSerializer, 201: serializers.VersionSerializer},
    )
    @versions.mapping.post
    def add_version(self, request: Request, handle: str) -> Response:
        """Release a new version. An upload, a new URL or a change to polling must first pass its check.

        Matches that already exist keep their versions. Sending a file that the bot has had before returns
        200, with that version.
        """
        bot = self.get_object()
        body = read_body(request, serializers.NewVersionSerializer, UploadedVersionSerializer)
        if bot.current and not body.keys() & {"url", "bundle"}:
            body.update(url=bot.current.url, bundle=bot.current.bundle.load() if bot.current.bundle else None)
        if edited := body.pop("edits_version", None):
            check_owns(bot, by=caller(request))
            original = queries.get_code(caller(request), queries.get_version(bot, edited))
            body["bundle"] = uploads.with_main_replaced(original, body["bundle"])
        versions_before = bot.versions.count()
        version = bots.add_version(bot, by=caller(request), **body)
        checks.check_release(version)
        return self._reply_version(version, status=201 if version.number > versions_before else 200)

    @extend_schema(
        parameters=[_NUMBER], responses=serializers.VersionSerializer, operation_id="bots_version_retrieve"
    )
    @action(detail=True, url_path=r"versions/(?P<number>[0-9]{1,9})")
    def version_detail(self, request: Request, handle: str, number: str) -> Response:
        """Get one version, with its latest check."""
        version = queries.get_visible_version(viewer(request), self.get_object(), int(number))
        return self._reply_version(version)

    @extend_schema(parameters=[_NUMBER], responses={(200, BYTES): OpenApiTypes.BINARY})
    @action(url_path=r"versions/(?P<number>[0-9]{1,9})/file", **PRIVATE)
    def file(self, request: Request, handle: str, number: str) -> HttpResponse:
        """Download the version's file, as it was uploaded."""
        version = queries.get_version(self.get_object(), int(number))
        return download(version, queries.get_code(caller(request), version))

    @extend_schema(responses=serializers.CheckSerializer(many=True))
    @action(**PRIVATE)
    def checks(self, request: Request, handle: str) -> Response:
        """List the bot's recent checks. `passed` is null until a check has run."""
        found = self.paginate_queryset(queries.list_checks(caller(request), self.get_object())) or []
        return self._reply_page(serializers.CheckSerializer, [queries.describe_check(each) for each in found])

    @extend_schema(request=serializers.NewCheckSerializer, responses={201: serializers.CheckSerializer})
    @checks.mapping.post
    def check(self, request: Request, handle: str) -> Response:
        """Send the bot a position of each decision type, and report what was wrong.

        Passing ends a suspension.
        """
        bot, body = self.get_object(), serializers.NewCheckSerializer.read(request.data)
        check = checks.check_now(bot, by=caller(request), **body)
        return Response(serializers.CheckSerializer(queries.describe_check(check)).data, status=201)

    @extend_schema(responses=serializers.FaultSerializer(many=True))
    @action(**PRIVATE)
    def faults(self, request: Request, handle: str) -> Response:
        """List each turn that the stand-in had to play for the bot, with the cause."""
        found = logs.list_faults(caller(request), self.get_object())
        return self._reply_page(serializers.FaultSerializer, self.paginate_queryset(found))

    @extend_schema(
        parameters=[OpenApiParameter("failed", bool, description="Only the calls that went wrong.")],
        responses=serializers.CallSerializer(many=True),
    )
    @action(**PRIVATE)
    def calls(self, request: Request, handle: str) -> Response:
        """List the bot's recent calls, newest first."""
        failed = request.query_params.get("failed", "").lower() in ("true", "1")
        found = logs.list_calls(caller(request), self.get_object(), only_failed=failed)
        return self._reply_page(serializers.CallSerializer, self.paginate_queryset(found))

    @extend_schema(
        parameters=[OpenApiParameter("call", int, "path")],
        request=None,
        responses=serializers.OutcomeSerializer,
    )
    @action(methods=["post"], url_path=r"calls/(?P<call>[0-9]{1,18})/resend", **PRIVATE)
    def resend(self, request: Request, handle: str, call: str) -> Response:
        """Send a logged position of an ended match to the current version again."""
        bot = self._own_bot()
        logged = logs.get_call(caller(request), bot, int(call))
        return Response(log.outcome(calls.resend(bot, logged, by=caller(request))))

    @extend_schema(responses=serializers.TimingsSerializer)
    @action(**PRIVATE)
    def timings(self, request: Request, handle: str) -> Response:
        """Get how long the current version's logged moves took, as the server measured them."""
        return Response(serializers.TimingsSerializer(logs.timings(caller(request), self.get_object())).data)

    @extend_schema(request=serializers.PracticeSerializer, responses={201: serializers.MatchIdsSerializer})
    @action(methods=["post"], **PRIVATE)
    def practice(self, request: Request, handle: str) -> Response:
        """Play unranked matches now."""
        bot, body = self._own_bot(), serializers.PracticeSerializer.read(request.data)
        opponents, count = body.pop("opponents"), body.pop("matches")
        made = practise(bot, Terms(**body), opponents, count, by=caller(request))
        return Response({"matches": [match.pk for match in made]}, status=201)

    @extend_schema(request=None, responses=serializers.BotTokenSerializer)
    @action(methods=["post"], url_path="rotate-token", **PRIVATE)
    def rotate_token(self, request: Request, handle: str) -> Response:
        """Revoke the bot's token and make another."""
        return Response({"token": bots.rotate_token(self.get_object(), by=caller(request))})

    @extend_schema(request=None, responses=serializers.SigningSecretSerializer)
    @action(methods=["post"], url_path="rotate-signing-secret", **PRIVATE)
    def rotate_signing_secret(self, request: Request, handle: str) -> Response:
        """Replace the secret that signs calls to the bot. A match in play may go on with the old secret."""
        return Response({"signing_secret": bots.rotate_signing_secret(self.get_object(), by=caller(request))})

    def _own_bot(self) -> Bot:
        bot = self.get_object()
        check_owns(bot, by=caller(self.request))
        return bot

    def _reply_bot(self, bot: Bot) -> Response:
        return Response(serializers.BotSerializer(queries.describe_bot(viewer(self.request), bot)).data)

    def _reply_version(self, version: Version, status: int = 200) -> Response:
        details = queries.describe_version(viewer(self.request), version)
        return Response(serializers.VersionSerializer(details).data, status=status)

    def _reply_page(self, serializer: type[BaseSerializer[Any]], rows: Sequence[object] | None) -> Response:
        return self.get_paginated_response(serializer(rows, many=True).data)
