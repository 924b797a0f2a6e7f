"""Every route."""

from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from bots.driving.api.moves import MoveView
from sgtmajor.site.api.matches import MatchViewSet
from sgtmajor.site.api.me import MeView, OwnDataView
from sgtmajor.site.api.schema import SchemaView
from sgtmajor.site.health import healthz

router = SimpleRouter()
router.register("matches", MatchViewSet, basename="match")

api: list[URLPattern | URLResolver] = [
    # Routes are tried in order, so the busiest come first.
    path("matches/<uuid:id>/moves/", MoveView.as_view(), name="moves"),
    path("", include("games.api_urls")),
    path("", include(router.urls)),
    path("", include("games.accounts.api.urls")),
    path("", include("bots.api_urls")),
    path("", include("tournaments.api_urls")),
    path("me/", MeView.as_view(), name="me"),
    path("me/data/", OwnDataView.as_view(), name="own-data"),
    path("schema/", SchemaView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="site/api_reference.html"),
        name="docs",
    ),
]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
    path("", include("sgtmajor.site.page_urls")),
]

handler400 = "sgtmajor.server.errors.bad_request"
handler403 = "sgtmajor.server.errors.forbidden"
handler404 = "sgtmajor.server.errors.not_found"
handler500 = "sgtmajor.server.errors.server_error"
