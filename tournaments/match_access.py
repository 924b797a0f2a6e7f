"""Who may see a match that belongs to a tournament. The `MATCH_ACCESS` setting names this class."""

from functools import cached_property
from typing import Any

from django.db.models import Case, Expression, F, Q, QuerySet, When

from games.accounts.models import Player
from games.play import access
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.rules.ruleset import Rules
from tournaments.clubs.access import founders
from tournaments.clubs.models.club import Member
from tournaments.contests.access import check_may_still_withdraw
from tournaments.contests.queries.deadlines import submitted
from tournaments.events.access import directed_by, visible_tournaments
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import Visibility
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.sitting import TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.open_tables.queries import seats_open_to


class MatchAccess(access.MatchAccess):
    """Whoever may see a tournament may see its matches, and its directors see who plays in them."""

    def private_matches_of(self, viewer: Player) -> Q:
        at_tables = TableMatch.objects.filter(tournament__in=visible_tournaments(viewer))
        return super().private_matches_of(viewer) | Q(pk__in=at_tables.values("match"))

    def open_seats(self) -> QuerySet[Seat]:
        return seats_open_to(self.viewer)

    def directed_hidden_matches(self) -> QuerySet[Any]:
        return TableMatch.objects.filter(tournament__in=self._directed(results_hidden=True)).values("match")

    def matches_with_readable_logs(self) -> QuerySet[Any]:
        readable = self._directed(directors_read_submissions=True)
        return TableMatch.objects.filter(tournament__in=readable, match__ended_at__isnull=False).values(
            "match"
        )

    def event_keeping_logs(self, path: str = "") -> Expression:
        """Select a match's tournament, if its directors read submissions and no schedule made it."""
        event = f"{path}table_match__tournament"
        reads = Q(**{f"{event}__directors_read_submissions": True, f"{event}__slot__isnull": True})
        return Case(When(reads, then=F(event)))

    def may_read_code(self, bot: Player, version: int) -> bool:
        if super().may_read_code(bot, version):
            return True
        readable = self._directed(directors_read_submissions=True, entries__player=bot)
        return any(
            each.bot_id == bot.pk and each.number == version for t in readable for each in submitted(t)
        )

    def check_may_quit(self, player: Player) -> None:
        for contest in self._contests_of(player):
            check_may_still_withdraw(contest, player, by=self.viewer)

    def events_entered(self, bot: Player) -> list[tuple[str, Rules]]:
        return [(contest.name, contest.rules) for contest in self._contests_of(bot)]

    def coursework(self) -> Q:
        """Select the bots in an open members-only or hidden contest, and those of its club's people.

        They are its founder, and its members who have accepted. A contest is open until it has ended and its
        results are published, or it is cancelled.
        """
        members_only = Q(visibility=Visibility.MEMBERS)
        private = members_only & Q(ended_at=None) | Q(results_hidden=True)
        contests = Tournament.objects.filter(private, kind=Tournament.Kind.ARENA).exclude(
            status=Tournament.Status.CANCELLED
        )
        schedules = Schedule.objects.filter(members_only | Q(results_hidden=True), next_slot__isnull=False)
        entered = Entry.objects.filter(tournament__in=contests, withdrawn_at=None).values("player")
        scheduled = Schedule.entrants.through.objects.filter(schedule__in=schedules).values("player")
        of_clubs = Q(club__in=contests.values("club")) | Q(club__in=schedules.values("club"))
        members = Member.objects.filter(of_clubs, accepted=True).values("player")
        teachers = founders().filter(of_clubs).values("player")
        theirs = Player.objects.filter(Q(owner__in=members) | Q(owner__in=teachers)).values("pk")
        return Q(pk__in=entered) | Q(pk__in=scheduled) | Q(pk__in=theirs)

    def _contests_of(self, player: Player) -> list[Tournament | Schedule]:
        entered = Entry.objects.filter(player=player, withdrawn_at=None, tournament__ended_at=None)
        scheduled = Schedule.objects.filter(entrants=player, next_slot__isnull=False)
        return [*Tournament.objects.filter(entries__in=entered), *scheduled]

    def _directed(self, **conditions: Any) -> QuerySet[Tournament]:
        if self.viewer is None:
            return Tournament.objects.none()
        return Tournament.objects.filter(
            Q() if self.viewer.is_admin else directed_by(self.viewer), **conditions
        )

    def directs(self, match: Match) -> bool:
        return super().directs(match) or match.pk in self._directed_matches

    @cached_property
    def _directed_matches(self) -> set[object]:
        """Return the ids of the unfinished matches that the viewer directs.

        Only unfinished matches hide their players.
        """
        if self.viewer is None:
            return set()
        directed = Tournament.objects.filter(directed_by(self.viewer))
        unfinished = TableMatch.objects.filter(tournament__in=directed, collected=False)
        return set(unfinished.values_list("match", flat=True))
