from django.urls import path
from rest_framework.routers import SimpleRouter

from bots.api import matches
from bots.api.bots import BotViewSet

router = SimpleRouter()
router.register("bots", BotViewSet, basename="bot")

urlpatterns = [
    path("matches/<uuid:id>/moves/", matches.MoveView.as_view(), name="moves"),
    path("matches/<uuid:id>/hint/", matches.HintView.as_view(), name="hint"),
    *router.urls,
]
