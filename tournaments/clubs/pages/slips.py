"""Slips to cut out, each with a member's private link as a QR code."""

from urllib.parse import urlsplit

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from games.accounts.authentication import viewer
from games.web.pages import account_holder, origin_of, refusal_page
from games.web.refusals import RefusalError
from tournaments.clubs.access import check_directs_club, visible_clubs
from tournaments.clubs.queries.members import needing_links
from tournaments.clubs.services import members
from tournaments.nights.pages.score_sheets import THIS_COMPUTER


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def slips(request: HttpRequest, id: int) -> HttpResponse:
    """Make private links and show them as slips on the same page, since a link is shown only once."""
    club, origin = get_object_or_404(visible_clubs(viewer(request)), pk=id), origin_of(request)
    try:
        me = account_holder(request)
        check_directs_club(club, by=me)
    except RefusalError as refusal:
        return refusal_page(request, refusal)
    replacing = "replace" in request.POST
    asks_first = replacing and "sure" not in request.POST
    made = (
        members.issue_links(club, replace=replacing, by=me)
        if request.method == "POST" and not asks_first
        else []
    )
    addresses = [(member, origin + reverse("private-link", args=[secret])) for member, secret in made]
    without = needing_links(club).count()
    context = {
        "club": club,
        "slips": [
            {
                "member": member,
                "address": address,
                "code": segno.make_qr(address).svg_data_uri(omitsize=True, light="#fff"),
            }
            for member, address in addresses
        ],
        "asks_first": asks_first,
        "without": without,
        "linked": club.members.filter(claimed=False).count() - without,
        "most": members.MOST_LINKS_AT_ONCE,
        "out_of_reach": urlsplit(origin).hostname in THIS_COMPUTER,
    }
    return render(request, "clubs/slips.html", context)
