from django.urls import path
from rest_framework.routers import SimpleRouter

from games.accounts.api import views

router = SimpleRouter()
router.register("tokens", views.TokenViewSet, basename="token")

urlpatterns = [
    path("accounts/", views.SignUpView.as_view(), name="accounts"),
    path("guests/", views.GuestView.as_view(), name="guests"),
    path("me/email/", views.EmailView.as_view(), name="email"),
    path("me/password/", views.PasswordView.as_view(), name="password"),
    *router.urls,
]
