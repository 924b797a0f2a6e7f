"""Reading every route of the site, to see what it gives away."""

import io
import re
import zipfile

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.db import transaction
from django.urls import get_resolver

NOT_ABOUT_PLAY = ("/admin/", "/api/v1/schema/", "/api/v1/docs/", "/api/v1/tokens/", "/account/", "/healthz")
MASKED = re.compile(r'name="csrfmiddlewaretoken" value="\w+"')


def every_address(values):
    """Each route of the site, with each parameter filled in by the word before it."""
    for _, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        route = simplify_regex(pattern)
        if not route.startswith(NOT_ABOUT_PLAY):
            yield re.sub(r"([\w-]+)/<[^>]+>", lambda found: f"{found[1]}/{values.get(found[1], 1)}", route)


def crawl(callers, addresses):
    """The status and text of each reply, by caller and address. A caller is an API client and a browser."""
    replies = {}
    for name, (api, browser) in callers.items():
        for address in addresses:
            if client := api.http if address.startswith("/api/") else browser:
                with transaction.atomic():
                    reply = client.get(address)
                    content = b"".join(reply.streaming_content) if reply.streaming else reply.content
                    transaction.set_rollback(True)
                replies[name, address] = reply.status_code, MASKED.sub("", text_of(content))
    return replies


def text_of(content):
    """Workbooks and other archives are unpacked, and a calendar's folded lines are joined."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.replace(b"\r\n ", b"").decode(errors="replace")
