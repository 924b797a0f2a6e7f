"""axe-core over every page that the crawl reaches. The tests of the table check its other states."""

import mimetypes
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.db import connections
from django.test import Client

from games.accounts.services.accounts import create_guest
from games.play.models.match import Match
from tests.journeys.pages.browsing import SMALL_PHONE, chromium
from tests.sgtmajor.site.test_pages import browser_of, crawl, world  # noqa: F401
from tests.support.accessibility import serious_violations

ORIGIN = "http://localhost"
NOWHERE = "/no/such/page/"
# A field named "matches" hides its form's method of that name, which axe-core and Playwright call.
RENAME = """document.querySelectorAll("form [name=matches]").forEach((field) =>
  field.replaceWith(Object.assign(field.cloneNode(true), { name: "renamed" })))"""


def serve(route, client, connection):
    """Answer the browser from Django's test client, which alone can see this test's rows."""
    connections["default"] = connection  # Under Playwright's event loop Django would open another.
    request, address = route.request, route.request.url.removeprefix(ORIGIN)
    if address.startswith("/static/"):
        path = finders.find(urlsplit(address).path.removeprefix("/static/"))
        route.fulfill(body=Path(path).read_bytes(), content_type=mimetypes.guess_type(path)[0])
    elif "wait=" not in address or "after=-1" in address:
        reply = client.generic(request.method, address, request.post_data or "", "application/json")
        route.fulfill(status=reply.status_code, body=reply.getvalue(), content_type=reply.get("Content-Type"))


def one_of_each_template(client):
    """A route may show several pages: a match is a lobby, a table or a pad."""
    found = {}
    for address, response in crawl(client):
        if response.templates and not response.redirect_chain:
            found.setdefault(response.templates[0].name, address)
    return list(found.values())


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_no_page_has_a_serious_fault(world, alice, rf, monkeypatch):  # noqa: F811
    owner, played = browser_of(alice.player), Match.objects.filter(kind="played", status="finished")[0]
    visits = [(owner, address) for address in one_of_each_template(owner)]
    visits += [(owner, "/link/unknown/"), (owner, NOWHERE)]
    visits += [(Client(), address) for address in ("/", "/sign-in/", "/sign-up/", "/account/deleted/")]
    visits += [(Client(), f"/matches/{played.pk}/?invitation=wrong")]
    visits += [(browser_of(create_guest(rf.get("/"))), "/account/")]
    # Playwright runs an event loop on this thread, but never two of our calls at once.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    found, connection = [], connections["default"]
    with chromium() as browser:
        page = browser.new_page(viewport=SMALL_PHONE, reduced_motion="reduce")
        page.route("**/*", lambda route: serve(route, client, connection))
        for client, address in visits:  # noqa: B007
            assert page.goto(ORIGIN + address).status == (404 if address == NOWHERE else 200), address
            page.evaluate(RENAME)
            page.wait_for_selector("text=Fetching the cards", state="detached")
            page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
            found += serious_violations(page)
        page.emulate_media(color_scheme="dark")
        client = owner
        for address in ("/", "/lesson/", f"/tournaments/{world.id}/", f"/matches/{played.pk}/replay/"):
            assert page.goto(ORIGIN + address).ok, address
            found += serious_violations(page, only=["color-contrast"])
    assert not found, "\n".join(found)
