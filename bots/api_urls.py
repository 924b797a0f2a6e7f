from django.urls import path
from rest_framework.routers import SimpleRouter

from bots.driving.api.rematches import RematchView
from bots.review.api import hints, reviews
from bots.workshop.api.bots import BotViewSet

router = SimpleRouter()
router.register("bots", BotViewSet, basename="bot")

urlpatterns = [
    path("matches/<uuid:id>/rematch/", RematchView.as_view(), name="rematch"),
    path("matches/<uuid:id>/hint/", hints.HintView.as_view(), name="hint"),
    path("matches/<uuid:id>/review/", reviews.ReviewView.as_view(), name="review"),
    path("matches/<uuid:id>/review/worth/", reviews.WorthView.as_view(), name="review-worth"),
    path("players/<int:id>/reviews/", reviews.PlayerReviewsView.as_view(), name="player-reviews"),
    path("bots/<slug:handle>/reviews/", reviews.BotReviewsView.as_view(), name="bot-reviews"),
    *router.urls,
]
