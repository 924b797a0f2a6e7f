"""The page of a match that is played with real cards."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.accounts.authentication import viewer
from games.paper.pages.pad import Pad
from games.paper.pages.sharing import sharing_link
from games.paper.queries import friendly_scores
from games.play.models.match import Match
from games.play.queries.matches import ShownMatch
from games.play.queries.records import record_of_match
from games.web.pages import page


def paper_match(
    request: HttpRequest, match: Match, shown: ShownMatch, context: Mapping[str, object]
) -> HttpResponse:
    """Show a tournament's match as its result, and a friendly match as its score pad."""
    if match.ranked:
        record = record_of_match(match) if match.winners else None
        return render(request, "paper/paper_result.html", {**context, "record": record})
    route = f"paper-matches/{match.pk}/"
    scorecard = friendly_scores(viewer(request), match)
    writable = bool(scorecard["key"]) and match.status != Match.Status.ABANDONED
    pad = Pad(route, match.rules, shown.names, scorecard, scorecard["revision"], writable)
    sharing = sharing_link(request, match.pk, key) if (key := scorecard["key"]) else None
    return render(request, "paper/paper_match.html", {**context, "pad": pad, "sharing": sharing})


@page
def new_paper_match(request: HttpRequest) -> HttpResponse:
    return render(request, "paper/new_paper_match.html")
