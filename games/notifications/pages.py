"""These views serve the notifications, their settings, the links in e-mails, and the installable app."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.accounts.permissions import IsPerson
from games.notifications import destinations, queries
from games.notifications.api.views import BROWSER_COOKIE
from games.notifications.models import Destination
from games.notifications.sending import push
from games.web.pages import page, paginate, refusal_page
from games.web.refusals import ForbiddenError, RefusalError

_SERVICE_WORKER = Path(__file__).parent / "static" / "notifications" / "service_worker.js"


@page
def notifications(request: HttpRequest) -> HttpResponse:
    listing = paginate(request, queries.notifications_of(_person(request)))
    return render(request, "notifications/list.html", {"listing": listing})


@page
def choices(request: HttpRequest) -> HttpResponse:
    own = list(queries.destinations_of(_person(request)))
    context = {kind.value: [each for each in own if each.kind == kind] for kind in Destination.Kind}
    return render(
        request,
        "notifications/choices.html",
        {**context, "this_browser": this_browser(request), "push_key": push.public_key()},
    )


def this_browser(request: HttpRequest) -> Destination | None:
    """Return the destination that pushes the visitor's notifications to the browser that they are using."""
    me = viewer(request)
    browsers = queries.destinations_of(me).filter(kind=Destination.Kind.PUSH) if me else ()
    return next((each for each in browsers if str(each.pk) == request.COOKIES.get(BROWSER_COOKIE)), None)


# The secret in the URL authorises it, and a mail program's one-click unsubscribe sends no CSRF token.
@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def address_link(request: HttpRequest, secret: str, *, subscribed: bool) -> HttpResponse:
    """Confirm or unsubscribe an address. Only a POST does so, since mail scanners fetch every link."""
    try:
        if request.method == "POST":
            destinations.answer_link(secret, subscribed=subscribed)
        address = destinations.address_with_link(secret)
    except RefusalError as refusal:
        return refusal_page(request, refusal)
    wanted = Destination.Status.ACTIVE if subscribed else Destination.Status.UNSUBSCRIBED
    context = {"address": address, "subscribed": subscribed, "done": address.status == wanted}
    return render(request, "notifications/address.html", context)


@require_safe
@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"notifications/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    document = {
        "name": "Sergeant Major",
        "short_name": "Sgt Major",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#123a2b",
        "theme_color": "#123a2b",
        "icons": icons,
    }
    return JsonResponse(document, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the service worker from the site's root, since it controls only the pages under its own URL."""
    return HttpResponse(_SERVICE_WORKER.read_bytes(), content_type="text/javascript")


def _person(request: HttpRequest) -> Player:
    me = viewer(request)
    if me is None:
        raise ForbiddenError(IsPerson.message, code="permission_denied")
    return me
