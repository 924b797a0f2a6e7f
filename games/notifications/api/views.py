"""Your notifications, and where they are sent."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.authentication import caller
from games.accounts.permissions import IsPerson
from games.notifications import destinations, queries, services
from games.notifications.api import serializers
from games.notifications.models import Destination, Notification, Topic
from games.notifications.sending import push
from games.web.pages import origin_of

BROWSER_COOKIE = "push_destination"
"""This cookie holds the id of the browser's destination, so that signing out can remove the destination."""


class NotificationsView(generics.ListAPIView[Notification]):
    queryset = Notification.objects.none()
    serializer_class = serializers.NotificationSerializer
    permission_classes = [IsPerson]

    def get_queryset(self) -> QuerySet[Notification]:
        query = serializers.NotificationQuery.read(self.request.query_params)
        return queries.notifications_of(caller(self.request), **query)

    @extend_schema(parameters=[serializers.NotificationQuery])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """List your notifications of the last 60 days, newest first."""
        return self.list(request)


class ReadView(APIView):
    permission_classes = [IsPerson]

    @extend_schema(request=serializers.NotificationsReadSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mark notifications as read."""
        body = serializers.NotificationsReadSerializer.read(request.data)
        services.mark_read(body.get("ids"), by=caller(request))
        return Response(status=204)


class OptionsView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=serializers.NotificationOptionsSerializer)
    def get(self, request: Request) -> Response:
        """Get the topics, whether this site sends e-mail, and the key with which a browser subscribes."""
        topics = dict(Topic.choices)
        return Response(
            {"topics": topics, "sends_email": settings.SENDS_EMAIL, "push_key": push.public_key()}
        )


class AddressLinkView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=serializers.AddressLinkSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Confirm or unsubscribe an e-mail address, with the secret from a link that was sent to it."""
        destinations.answer_link(**serializers.AddressLinkSerializer.read(request.data))
        return Response(status=204)


class DestinationsBase(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Destination]):
    queryset = Destination.objects.none()
    serializer_class = serializers.DestinationSerializer
    lookup_value_regex = r"\d{1,18}"

    @extend_schema(request=serializers.DestinationChangeSerializer)
    def partial_update(self, request: Request, **kwargs: str) -> Response:
        """Choose which topics this destination gets."""
        destination = self.get_object()
        body = serializers.DestinationChangeSerializer.read(request.data)
        destinations.choose_topics(destination, body.get("topics", {}))
        return Response(self.get_serializer(destination).data)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, **kwargs: str) -> Response:
        """Send this destination a test message.

        If it is a browser or a webhook that was dropped, this also turns it back on.
        """
        destinations.send_test(self.get_object(), by=caller(request))
        return Response(status=204)


class DestinationViewSet(DestinationsBase):
    """The browsers, e-mail address and webhooks to which your notifications are sent."""

    permission_classes = [IsPerson]

    def get_queryset(self) -> QuerySet[Destination]:
        return queries.destinations_of(caller(self.request))

    @extend_schema(
        request=serializers.DestinationOrderSerializer, responses={201: serializers.NewDestinationSerializer}
    )
    def create(self, request: Request) -> Response:
        """Add a destination.

        An e-mail address replaces your earlier address, and gets nothing until it is confirmed.
        """
        body = serializers.DestinationOrderSerializer.read(request.data)
        address, me, origin = body["address"], caller(request), origin_of(request)
        if body["kind"] == Destination.Kind.EMAIL:
            made = destinations.add_address(address, origin=origin, by=me)
        elif body["kind"] == Destination.Kind.WEBHOOK:
            made = destinations.add_webhook(address, origin=origin, by=me)
        else:
            made = destinations.add_browser(address, **body["keys"], name=body["name"], origin=origin, by=me)
        response = Response(serializers.NewDestinationSerializer(made).data, status=201)
        if made.kind == Destination.Kind.PUSH:
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(
                BROWSER_COOKIE, str(made.pk), 400 * 86400, secure=secure, httponly=True, samesite="Lax"
            )
        return response
