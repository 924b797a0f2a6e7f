"""These routes give one entrant more time, in an arena or a schedule."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller
from games.accounts.models import HANDLE_PATTERN, Player
from games.accounts.permissions import HasAccount
from games.play.api.fields import HandleField
from games.web.rest.serializers import Document
from tournaments.contests.queries.terms import list_extensions
from tournaments.contests.services import extensions
from tournaments.events.access import check_directs
from tournaments.events.api.fields import MomentField


class NewExtensionSerializer(Document):
    player = HandleField(help_text="An account, or one of its bots. It need not have entered yet.")
    entries_close_at = MomentField(help_text="For all of that owner's bots. The start ends it in any case.")


class ExtensionSerializer(Document):
    owner = PlayerSerializer()
    entries_close_at = serializers.DateTimeField()


class ExtensionRoutes(viewsets.GenericViewSet[Any]):
    """These routes are mixed into the viewsets of tournaments and of schedules."""

    @extend_schema(responses=ExtensionSerializer(many=True))
    @action(detail=True, permission_classes=[HasAccount])
    def extensions(self, request: Request, pk: str) -> Response:
        """List the entrants who have been given more time. Only directors may ask."""
        page = self.paginate_queryset(list_extensions(caller(request), self.get_object()))
        return self.get_paginated_response(ExtensionSerializer(page, many=True).data)

    @extend_schema(request=NewExtensionSerializer, responses={201: ExtensionSerializer})
    @extensions.mapping.post
    def extend(self, request: Request, pk: str) -> Response:
        """Give one entrant a later deadline, before the start."""
        contest, body = self.get_object(), NewExtensionSerializer.read(request.data)
        extension = extensions.grant(contest, body["player"], body["entries_close_at"], by=caller(request))
        return Response(ExtensionSerializer(extension).data, status=201)

    @extend_schema(parameters=[OpenApiParameter("handle", str, "path")], responses={204: None})
    @action(detail=True, methods=["delete"], url_path=f"extensions/(?P<handle>{HANDLE_PATTERN})")
    def extension(self, request: Request, pk: str, handle: str) -> Response:
        """Take an owner's extension back."""
        contest, me = self.get_object(), caller(request)
        check_directs(contest, by=me)
        found = get_object_or_404(contest.extensions, owner__in=Player.objects.with_handle(handle))
        extensions.take_back(contest, found, by=me)
        return Response(status=204)
