"""A club's nights, for calendar programs to subscribe to."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe
from icalendar import Calendar, Event

from games.accounts.services import tokens
from games.web.reading import origin_of
from tournaments.access import banned_clubs, visible_tournaments
from tournaments.models import Club, Tournament

_LOOKS_BACK = timedelta(days=400)
_A_NIGHT = timedelta(hours=3)


@require_safe
def nights(request: HttpRequest, id: int) -> HttpResponse:
    """A calendar program cannot sign in, so members-only nights need a read-only token in the address."""
    club, reader = get_object_or_404(Club.objects.exclude(pk__in=banned_clubs()), pk=id), None
    if secret := request.GET.get("token"):
        reader = tokens.holder_of(tokens.digest(secret))
        if reader is None or not reader.reads_only:
            raise Http404
    origin, calendar = origin_of(request), Calendar(version="2.0", prodid="-//sgtmajor//nights//EN")
    calendar.add("x-wr-calname", club.name)
    dated = visible_tournaments(reader).filter(club=club, starts_at__gt=timezone.now() - _LOOKS_BACK)
    for night in dated.exclude(kind=Tournament.Kind.ARENA).order_by("starts_at"):
        event, address = Event(), origin + reverse("tournament", args=[night.pk])
        properties = {
            "uid": f"night-{night.pk}@{urlsplit(origin).hostname}",
            "dtstamp": night.created_at,
            "dtstart": night.starts_at,
            "duration": _A_NIGHT,
            "summary": night.name,
            "description": "\n\n".join(filter(None, [night.end_reason, night.notice, address])),
            "url": address,
            "status": "CANCELLED" if night.status == Tournament.Status.CANCELLED else "CONFIRMED",
        }
        for name, value in properties.items():
            event.add(name, value)
        calendar.add_component(event)
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8")
