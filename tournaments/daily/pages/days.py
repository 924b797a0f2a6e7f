"""These are the pages of a day's deal and of a challenge."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.review.evaluation.breakdown import KIND_NAMES
from games.accounts.authentication import viewer
from games.web.pages import origin_of, page, paginate
from tournaments.daily import deal
from tournaments.daily.models import Day
from tournaments.daily.pages.charts import spread_bars
from tournaments.daily.queries.challenges import get_challenge, show_challenge
from tournaments.daily.queries.days import parse_day, show_day
from tournaments.daily.queries.standings import listed_attempts, standings


@page
def day(request: HttpRequest, date: str = "") -> HttpResponse:
    when = parse_day(date) if date else deal.today()
    shown = show_day(viewer(request), when)
    context = {
        "day": shown,
        "earlier": Day.objects.filter(date__lt=when).order_by("date").values_list("date", flat=True).last(),
        "bars": spread_bars(shown.field, shown.score),
        "listing": paginate(request, listed_attempts(when)).convert(
            lambda rows: standings(rows, shown.field)
        ),
        "share": shown.share_text(origin_of(request)),
        "worst_score": deal.WORST_SCORE,
        "kind_names": KIND_NAMES,
    }
    return render(request, "daily/day.html", context)


@page
def challenge(request: HttpRequest, key: str) -> HttpResponse:
    shown = show_challenge(viewer(request), get_challenge(key))
    return render(request, "daily/challenge.html", {"challenge": shown, "origin": origin_of(request)})
