"""A club with a usual night, and a clock that tests can set."""

from datetime import UTC, datetime

from django.test import Client as Browser

from tests.support.api import Client
from tests.support.night import NAMES, Night

ZONE = "America/New_York"
USUAL = {"day": "thursday", "time": "19:30", "venue": "The Crown", "time_zone": ZONE}
MONDAY = "2031-03-03T10:00-05:00"
"""The clocks go forward on the Sunday after."""


class Clock:
    def __init__(self, monkeypatch):
        self.set(MONDAY)
        monkeypatch.setattr("django.utils.timezone.now", lambda: self.now)

    def set(self, moment):
        self.now = datetime.fromisoformat(moment).astimezone(UTC)


class WeeklyClub:
    """Its director is member 1, and `members` more follow."""

    def __init__(self, director, members=3, is_public=False, **usual):
        self.director = director
        terms = {"name": "Trumps", "is_public": is_public, "usual_night": USUAL | usual}
        self.id = director.post("clubs/", terms)["id"]
        self.path = f"clubs/{self.id}/"
        for name in NAMES[:members]:
            director.post(f"{self.path}members/", {"name": name})

    def planned(self):
        return self.director.list(f"tournaments/?club={self.id}&status=open&order=soonest")

    def night(self, id=None):
        """Return a `Night` for this id, or else for the next that is planned."""
        night = Night.__new__(Night)
        night.director, night.club, night.id = self.director, self.id, id or self.planned()[0]["id"]
        night.path = f"tournaments/{night.id}/"
        return night

    def member(self, name):
        return Client(self.director.post(f"{self.path}members/{NAMES.index(name) + 2}/link/")["link"])


def browser_of(client):
    browser = Browser()
    if client.player:
        browser.force_login(client.player.user)
    else:
        browser.get(f"/link/{client.token}/")
    return browser
