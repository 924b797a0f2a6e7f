"""These routes cover the caller's own account.

They are in `site` because deleting an account touches every app.
"""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api import serializers
from games.accounts.authentication import caller
from games.accounts.permissions import HasAccount
from games.accounts.services import accounts
from games.web.refusals import ForbiddenError
from games.web.rest.serializers import Document
from sgtmajor.site.own_data import data_of
from sgtmajor.site.services.closing import close_account


class ClosingSerializer(Document):
    password = serializers.password_field(required=False)


class MeView(APIView):
    @extend_schema(responses=serializers.MeSerializer)
    def get(self, request: Request) -> Response:
        """Get your own details."""
        return Response(serializers.MeSerializer(caller(request)).data)

    @extend_schema(request=serializers.NameSerializer, responses=serializers.MeSerializer)
    def patch(self, request: Request) -> Response:
        """Change the name that tables and standings show. Guests may do this too."""
        if caller(request).user_id is None:
            self.permission_denied(request, HasAccount.message)
        accounts.rename(caller(request), **serializers.NameSerializer.read(request.data))
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete your account for good, sending `{"password": "…"}`. Your results stay, without your name."""
        player = caller(request)
        if player.user is None:
            raise ForbiddenError("Only an account can be deleted, and only by its owner.", code="no_account")
        password = ClosingSerializer.read(request.data).get("password", "")
        accounts.confirm_password(request._request, player.user, password)
        close_account(player)
        return Response(status=204)


class OwnDataView(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """Download your details, memberships, replies, results, matches and notifications."""
        headers = {"Content-Disposition": 'attachment; filename="my-data.json"', "Cache-Control": "no-store"}
        return Response(data_of(caller(request)), headers=headers)
