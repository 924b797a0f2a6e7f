"""One of everything, made through the API by `owner`, with a caller of every other kind beside them."""

from django.utils import timezone

from games.play.models.match import Match
from tests.support import api
from tests.support.api import HOUSE
from tests.support.night import Night
from tournaments.contests.models import Extension

PASSWORD = "a long sample password"
EMAIL = "ada.private@example.org"
URL_SECRET = "private-path"


class World:
    def __init__(self, work, mock_bots, *, public):
        self.owner = api.account("owner", password=PASSWORD)
        self.member = api.account("member", password=PASSWORD)
        self.rival = api.account("rival", password=PASSWORD)
        self.rival.post("clubs/", {"name": "Rivals"})
        self.stranger = api.Client()
        self.guest = api.Client(self.stranger.post("guests/")["token"])
        self.club = self.owner.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
        self.joining_link = self.owner.post(f"clubs/{self.club}/joining-links/")
        self._event = {"club": self.club, "visibility": "public" if public else "members"}
        self._bots(mock_bots)
        self._matches(work, "public" if public else "private")
        self._paper_night()
        self._online_and_arena(work)

    def _bots(self, mock_bots):
        self.hook = self.owner.post("bots/", {"name": "hook", "url": mock_bots.url(f"{URL_SECRET}/sound")})
        self.bot = api.Client(self.owner.post("bots/", {"name": "poll"})["token"])

    def _matches(self, work, visibility):
        def match(seats):
            terms = {"rules": {"rounds": 2}, "visibility": visibility, "first_dealer": 0}
            return self.owner.post("matches/", {"seats": seats, **terms})

        self.finished = match(["hook", *HOUSE])["id"]
        self.live = match(["owner", *HOUSE])["id"]
        self.invitation = match(["owner", None, "house-random"])["seats"][1]["invitation"]
        seats = [{"player": "owner"}, {"name": "Sample One"}, {"name": "Sample Two"}]
        self.friendly = self.owner.post("paper-matches/", {"seats": seats, "visibility": visibility})["id"]
        work()
        self.call = self.owner.list("bots/hook/calls/")[0]["id"]

    def _paper_night(self):
        owner = self.owner
        self.season = owner.post("seasons/", {"name": "Winter", **self._event})["id"]
        owner.post(f"clubs/{self.club}/members/", {"name": "Ada", "email": EMAIL})
        owner.post(f"clubs/{self.club}/members/", {"player": "member"})
        self.night = night = Night(owner, 5, season=self.season, players_report=True, **self._event)
        night.post("entries/", {"player": "member"})
        self.link = night.member("Ben")
        self.table, reported = night.seat("Ada Ben member", "Cy Di Eve")["tables"]
        night.report(reported, totals=[5, -1, -4])
        self.entry = night.entry
        penalty = {"entry": self.entry["Cy"], "points": -2, "reason": "Late"}
        self.penalty = night.post("penalties/", penalty)["id"]
        night.post("sittings/", {"method": "random", "seed": 1})
        leaver = owner.post(f"clubs/{self.club}/members/", {"name": "Sample Leaver"})["number"]
        owner.delete(f"clubs/{self.club}/members/{leaver}/")

    def _online_and_arena(self, work):
        owner = self.owner
        self.online = Night(owner, kind="online", **self._event)
        for entrant in ({"player": "member"}, {"name": "Ben"}, {"name": "Cy"}):
            self.online.post("entries/", entrant)
        [self.online_table] = self.online.seat()["tables"]
        self.schedule = owner.post("schedules/", {"name": "Nightly", "cron": "0 3 1 1 *", **self._event})[
            "id"
        ]
        owner.post(f"schedules/{self.schedule}/entries/", {"player": "hook"})
        self.arena = Night(
            owner, kind="arena", sittings=1, rules={"rounds": 3}, seconds_per_move=30, **self._event
        )
        owner.patch(f"tournaments/{self.arena.id}/", {"directors_read_submissions": True})
        for handle in ("hook", "poll", "house-random"):
            self.arena.post("entries/", {"player": handle})
        self.arena.post("start/")
        for contest in ({"tournament_id": self.arena.id}, {"schedule_id": self.schedule}):
            Extension.objects.create(owner=self.member.player, entries_close_at=timezone.now(), **contest)
        work()

    def secrets(self):
        """What no reply may hold, each with the callers who are excepted."""
        seeds = Match.objects.filter(ended_at=None).exclude(seed="").values_list("seed", flat=True)
        tokens = [self.owner.token, self.bot.token, self.link.token, self.hook["token"]]
        for_nobody = [*seeds, *tokens, self.hook["signing_secret"], self.owner.player.user.password]
        return dict.fromkeys(for_nobody, ()) | dict.fromkeys(
            [EMAIL, URL_SECRET, self.invitation, self.joining_link["url"].split("/")[-2]], ("owner",)
        )
