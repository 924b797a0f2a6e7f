from django.urls import path
from rest_framework.routers import SimpleRouter

from games.notifications.api import views

router = SimpleRouter()
router.register("destinations", views.DestinationViewSet, basename="destination")

urlpatterns = [
    path("", views.NotificationsView.as_view(), name="notifications"),
    path("read/", views.ReadView.as_view(), name="notifications-read"),
    path("options/", views.OptionsView.as_view(), name="notification-options"),
    path("address-links/", views.AddressLinkView.as_view(), name="address-links"),
    *router.urls,
]
