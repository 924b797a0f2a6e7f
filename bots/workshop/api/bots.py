"""Bots, and what their owners do with them."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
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
from bots.kinds.answers import OK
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
from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Check
from bots.workshop.services import bots, calls, checks, log, uploads
from games.accounts.authentication import caller
from games.accounts.models import HANDLE_PATTERN, Player
from games.accounts.permissions import HasAccount, HasAccountOrReading
from games.play.access import match_access
from games.play.models.seat import Fault
from games.play.queries.shared_deals import dealt_elsewhere
from games.play.services.matches import Terms

PRIVATE: dict[str, Any] = {"detail": True, "permission_classes": [HasAccount]}
_NUMBER = OpenApiParameter("number", int, "path")


class BotFilter(filters.FilterSet):  # type: ignore[misc]
    mine = filters.BooleanFilter(method="filter_mine")

    def filter_mine(self, queryset: QuerySet[Bot], name: str, mine: bool) -> QuerySet[Bot]:
        return queryset.filter(player__owner=caller(self.request)) if mine else queryset


@extend_schema(tags=["bots"])
class BotViewSet(viewsets.ReadOnlyModelViewSet[Bot]):
    """Bots, house bots included. Only its owner sees a bot's URL, code and logs."""

    queryset = (
        Bot.objects.select_related("player__owner", "current")
        .filter(player__ban=None)
        .exclude(player__handle=None)
    )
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

    def get_object(self) -> Bot:
        return get_object_or_404(
            self.get_queryset(), player__in=Player.objects.with_handle(self.kwargs["handle"])
        )

    @extend_schema(
        request={JSON: serializers.NewBotSerializer, MULTIPART: UploadedBotSerializer},
        responses={201: serializers.RegisteredBotSerializer},
    )
    def create(self, request: Request) -> Response:
        """Register a bot: with a `file` an upload, with a `url` a webhook bot, and else a polling bot."""
        body = read_body(request, serializers.NewBotSerializer, UploadedBotSerializer)
        bot, token = bots.register(by=caller(request), **body)
        if bot.current and bot.current.bundle_id:
            checks.check_upload(bot.current)
        context = {"request": request, "token": token}
        return Response(serializers.RegisteredBotSerializer(bot, context=context).data, status=201)

    @extend_schema(request=serializers.BotChangeSerializer)
    def partial_update(self, request: Request, handle: str) -> Response:
        """Change its name, description or limit. A new URL is a new version."""
        bot = self.get_object()
        bots.change(bot, by=caller(request), **serializers.BotChangeSerializer.read(request.data))
        return Response(self.get_serializer(bot).data)

    def destroy(self, request: Request, handle: str) -> Response:
        """Retire the bot for good. Its results stay."""
        bots.retire(self.get_object(), by=caller(request))
        return Response(status=204)

    @extend_schema(responses=serializers.VersionSerializer(many=True))
    @action(detail=True)
    def versions(self, request: Request, handle: str) -> Response:
        """Its versions, newest first."""
        return self._page(self.get_object().versions.all(), serializers.VersionSerializer)

    @extend_schema(
        request={JSON: serializers.NewVersionSerializer, MULTIPART: UploadedVersionSerializer},
        responses={201: serializers.VersionSerializer},
    )
    @versions.mapping.post
    def add_version(self, request: Request, handle: str) -> Response:
        """Release a new version. An upload must first pass its check. Matches already made keep theirs."""
        bot = self.get_object()
        body = read_body(request, serializers.NewVersionSerializer, UploadedVersionSerializer)
        if bot.current and not body.keys() & {"url", "bundle"}:
            body.update(url=bot.current.url, bundle=bot.current.bundle.load() if bot.current.bundle else None)
        version = bots.add_version(bot, by=caller(request), **body)
        if version.bundle_id:
            checks.check_upload(version)
        return Response(serializers.VersionSerializer(version, context={"request": request}).data, status=201)

    @extend_schema(
        parameters=[_NUMBER], responses=serializers.VersionSerializer, operation_id="bots_version_retrieve"
    )
    @action(detail=True, url_path=r"versions/(?P<number>[0-9]{1,9})")
    def version_detail(self, request: Request, handle: str, number: str) -> Response:
        """One version, with its latest check."""
        version = get_object_or_404(self.get_object().versions, number=number)
        return Response(serializers.VersionSerializer(version, context={"request": request}).data)

    @extend_schema(parameters=[_NUMBER], responses={(200, BYTES): OpenApiTypes.BINARY})
    @action(url_path=r"versions/(?P<number>[0-9]{1,9})/file", **PRIVATE)
    def file(self, request: Request, handle: str, number: str) -> HttpResponse:
        """The file, as it was uploaded."""
        version = get_object_or_404(self.get_object().versions, number=number)
        return download(version, uploads.read(version, by=caller(request)))

    @extend_schema(responses=serializers.CheckSerializer(many=True))
    @action(**PRIVATE)
    def checks(self, request: Request, handle: str) -> Response:
        """Its recent checks. `passed` is null until a check has run."""
        found = Check.objects.filter(version__bot=self._own_bot()).select_related("version")
        return self._page(found, serializers.CheckSerializer)

    @extend_schema(request=serializers.NewCheckSerializer, responses={201: serializers.CheckSerializer})
    @checks.mapping.post
    def check(self, request: Request, handle: str) -> Response:
        """Send it a position of each decision type, and say what was wrong. Passing ends a suspension."""
        bot, body = self.get_object(), serializers.NewCheckSerializer.read(request.data)
        check = checks.check_now(bot, by=caller(request), **body)
        return Response(serializers.CheckSerializer(check).data, status=201)

    @extend_schema(responses=serializers.FaultSerializer(many=True))
    @action(**PRIVATE)
    def faults(self, request: Request, handle: str) -> Response:
        """Each turn that the stand-in had to play for it, with the cause."""
        bot = self.get_object()
        found = Fault.objects.filter(self._readable(bot, "seat__match__"), seat__player=bot.player)
        found = found.select_related("seat__pin__version")
        return self._page(found, serializers.FaultSerializer)

    @extend_schema(
        parameters=[OpenApiParameter("failed", bool, description="Only the calls that went wrong.")],
        responses=serializers.CallSerializer(many=True),
    )
    @action(**PRIVATE)
    def calls(self, request: Request, handle: str) -> Response:
        """Its recent calls, newest first."""
        bot = self.get_object()
        found = bot.calls.filter(self._readable(bot, "match__")).select_related("version")
        failed = request.query_params.get("failed", "").lower() in ("true", "1")
        return self._page(found.exclude(verdict=OK) if failed else found, serializers.CallSerializer)

    @extend_schema(
        parameters=[OpenApiParameter("call", int, "path")],
        request=None,
        responses=serializers.OutcomeSerializer,
    )
    @action(methods=["post"], url_path=r"calls/(?P<call>[0-9]{1,18})/resend", **PRIVATE)
    def resend(self, request: Request, handle: str, call: str) -> Response:
        """Send a logged position of an ended match to the current version again."""
        bot = self._own_bot()
        logged = get_object_or_404(bot.calls.filter(self._readable(bot, "match__")), pk=call)
        return Response(log.outcome(calls.resend(bot, logged, by=caller(request))))

    @extend_schema(responses=serializers.TimingsSerializer)
    @action(**PRIVATE)
    def timings(self, request: Request, handle: str) -> Response:
        """How long the current version's logged moves took, as the server measured them."""
        return Response(log.timings(self._own_bot()))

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
        """Sign with a new secret. A match in play may go on with the old one."""
        return Response({"signing_secret": bots.rotate_signing_secret(self.get_object(), by=caller(request))})

    def _own_bot(self) -> Bot:
        bot = self.get_object()
        bots.check_owns(bot, by=caller(self.request))
        return bot

    def _readable(self, bot: Bot, path: str) -> Q:
        """Selects what the caller may read of a bot's matches: as its owner, or as a contest's director."""
        me = caller(self.request)
        access = match_access(me)
        inspected = access.matches_with_readable_logs()
        if me.pk != bot.player.owner_id and bot.player.seats.filter(match__in=inspected).exists():
            return Q(**{f"{path}pk__in": inspected}) & ~dealt_elsewhere(path)
        bots.check_owns(bot, by=me)
        return access.not_hidden(path) & ~dealt_elsewhere(path)

    def _page(self, rows: QuerySet[Any], serializer: type[BaseSerializer[Any]]) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(
            serializer(page, many=True, context={"request": self.request}).data
        )
