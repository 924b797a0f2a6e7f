from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api import serializers
from games.accounts.authentication import caller, viewer
from games.accounts.models import Player, Token, User
from games.accounts.permissions import HasAccount
from games.accounts.queries import api_tokens
from games.accounts.services import accounts, resets, tokens


def _welcome(player: Player) -> Response:
    _, secret = tokens.issue_token(player, "First token")
    return Response(serializers.NewAccountSerializer({"player": player, "token": secret}).data, status=201)


class SignUpView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=serializers.SignUpSerializer, responses={201: serializers.NewAccountSerializer})
    def post(self, request: Request) -> Response:
        """Open an account, where sign-up is open. Sent as a guest, it keeps that player and their matches."""
        body, me = serializers.SignUpSerializer.read(request.data), viewer(request)
        player = accounts.sign_up(request._request, **body, by=me)
        if player.user and player.user == request._request.user and request._request.session.session_key:
            update_session_auth_hash(request._request, player.user)
        return _welcome(player)


class GuestView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=None, responses={201: serializers.NewAccountSerializer})
    def post(self, request: Request) -> Response:
        """Become a guest, who can play friendly matches."""
        return _welcome(accounts.create_guest(request._request))


class PasswordView(APIView):
    permission_classes = [HasAccount]

    @extend_schema(request=serializers.PasswordChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password, or set a first one. Other browsers are signed out; tokens stay."""
        body = serializers.PasswordChangeSerializer.read(request.data)
        user = User.objects.get(player=caller(request))
        accounts.confirm_password(request._request, user, body.get("password", ""))
        accounts.set_password(user, body["new_password"])
        if request._request.session.session_key:
            update_session_auth_hash(request._request, user)
        return Response(status=204)


class EmailView(APIView):
    permission_classes = [HasAccount]

    @extend_schema(request=serializers.EmailChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Set the e-mail address that gets a reset link if you forget your password."""
        body = serializers.EmailChangeSerializer.read(request.data)
        user = User.objects.get(player=caller(request))
        accounts.confirm_password(request._request, user, body.get("password", ""))
        resets.set_address(user, body["email"])
        return Response(status=204)


class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Token]):
    """Your API tokens. Deleting one revokes it."""

    queryset = Token.objects.none()
    serializer_class = serializers.TokenSerializer
    permission_classes = [HasAccount]

    def get_queryset(self) -> QuerySet[Token]:
        return api_tokens(caller(self.request))

    def check_permissions(self, request: Request) -> None:
        if not (self.action == "create" and "handle" in request.data):
            super().check_permissions(request)

    @extend_schema(request=serializers.TokenOrderSerializer, responses={201: serializers.NewTokenSerializer})
    def create(self, request: Request) -> Response:
        """Make a token. Authenticate with another token, or with your handle and password."""
        body = serializers.TokenOrderSerializer.read(request.data)
        if "handle" in body:
            player = accounts.sign_in(request._request, body["handle"], body.get("password", "")).player
        else:
            player = caller(request)
        token, secret = tokens.issue_token(
            player, body["name"], kind=Token.Kind.READ if body["read_only"] else Token.Kind.API
        )
        return Response({"id": token.pk, "name": token.name, "token": secret}, status=201)

    def perform_destroy(self, instance: Token) -> None:
        tokens.revoke_tokens(Token.objects.filter(pk=instance.pk))
