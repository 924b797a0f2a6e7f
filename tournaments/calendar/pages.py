"""A club's nights, for calendar programs to subscribe to."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from icalendar import Calendar, Event, Timezone, TimezoneStandard

from games.accounts.models import Player
from games.accounts.services import tokens
from games.accounts.services.keys import Key
from games.web.pages import origin_of
from tournaments.clubs.access import visible_clubs
from tournaments.events.access import ClubAccess
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import describe_tournaments, list_tournaments

_LOOKS_BACK = timedelta(days=400)
_NIGHT_LENGTH = timedelta(hours=3)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def address(request: HttpRequest, club_id: int, member: Player | None) -> str:
    """Return the address of the club's calendar feed.

    A member's address carries a key, since a calendar program cannot sign in.
    """
    key = f"?key={_key_of(member.pk, club_id)}" if member else ""
    return origin_of(request) + reverse("club-calendar", args=[club_id]) + key


def _key_of(player_id: int | str, club_id: int) -> str:
    signature = Key("calendar").sign(f"{club_id} {player_id}")
    return f"{player_id}.{signature[:16].hex()}"


def _reader(request: HttpRequest, club_id: int) -> Player | None:
    """Return the player whose key or read-only token is in the request's address.

    A key stops working when the membership ends.
    """
    if key := request.GET.get("key"):
        player_id = key.partition(".")[0]
        if not constant_time_compare(key, _key_of(player_id, club_id)):
            raise Http404
        member = get_object_or_404(Player, pk=player_id, ban=None)
        if not ClubAccess(member).is_inside_club(club_id):
            raise Http404
        return member
    if secret := request.GET.get("token"):
        holder = tokens.holder_of(tokens.digest(secret))
        if holder is None or not holder.reads_only:
            raise Http404
        return holder
    return None


@require_safe
def nights(request: HttpRequest, id: int) -> HttpResponse:
    reader = _reader(request, id)
    club = get_object_or_404(visible_clubs(reader), pk=id)
    origin, calendar = origin_of(request), Calendar(version="2.0", prodid="-//sgtmajor//nights//EN")
    calendar.add("x-wr-calname", _line(club.name))
    calendar.add_component(_utc())  # A calendar must hold a component, even before the club has a night.
    dated = list_tournaments(reader).filter(club=club, starts_at__gt=timezone.now() - _LOOKS_BACK)
    for night in describe_tournaments(
        reader, dated.exclude(kind=Tournament.Kind.ARENA).order_by("starts_at")
    ):
        event, link = Event(), origin + reverse("tournament", args=[night.id])
        properties = {
            "uid": f"night-{night.id}@{urlsplit(origin).hostname}",
            "dtstamp": night.model.revised_at or night.created_at,
            "sequence": night.model.times_revised,
            "dtstart": night.starts_at,
            "duration": _NIGHT_LENGTH,
            "summary": _line(night.name),
            "description": _text("\n\n".join(filter(None, [night.end_reason, night.notice, link]))),
            "url": link,
            "status": "CANCELLED" if night.status == Tournament.Status.CANCELLED else "CONFIRMED",
        }
        if night.venue:
            properties["location"] = _line(night.venue)
        for name, value in properties.items():
            event.add(name, value)
        calendar.add_component(event)
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8")


def _text(text: str) -> str:
    """Return the text without the control characters that a calendar may not hold. Line breaks stay."""
    return _CONTROL_CHARACTERS.sub(" ", text.replace("\r\n", "\n"))


def _line(text: str) -> str:
    return " ".join(_text(text).split())


def _utc() -> Timezone:
    zone, standard = Timezone(tzid="UTC"), TimezoneStandard()
    standard.add("dtstart", datetime(1970, 1, 1))  # noqa: DTZ001
    standard.add("tzoffsetfrom", timedelta())
    standard.add("tzoffsetto", timedelta())
    zone.add_component(standard)
    return zone
