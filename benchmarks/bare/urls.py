from uuid import UUID

from django.db import transaction
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.play.models.match import Match
from sgtmajor.urls import urlpatterns as product


class BareView(APIView):
    authentication_classes = permission_classes = ()

    def post(self, request: Request, id: UUID) -> Response:
        with transaction.atomic():
            match = Match.objects.select_for_update().only("fence").get(pk=id)
            match.fence += 1
            match.save(update_fields=["fence"])
        return Response({"version": request.data["version"]})


urlpatterns = [path("bare/<uuid:id>/", BareView.as_view()), *product]
