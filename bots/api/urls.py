from django.urls import path
from rest_framework.routers import SimpleRouter

from bots.api import hints
from bots.api.bots import BotViewSet

router = SimpleRouter()
router.register("bots", BotViewSet, basename="bot")

urlpatterns = [
    path("matches/<uuid:id>/hint/", hints.HintView.as_view(), name="hint"),
    *router.urls,
]
