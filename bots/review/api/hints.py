"""A house bot's advice to a person."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.review.api.documents import HintSerializer
from bots.review.services import hints
from games.accounts.authentication import caller


class HintView(APIView):
    @extend_schema(request=None, responses=HintSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Get the choice that the strongest house bot would make in your place, to win the match.

        If the review would call that a mistake, you get its best choice instead.
        This works only in a friendly match against house bots.
        """
        return Response(hints.hint(id, by=caller(request)))
