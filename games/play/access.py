"""These rules say who may see what of a match.

A higher app widens them by naming a subclass in MATCH_ACCESS.
"""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Expression, IntegerField, Q, QuerySet, Value
from django.utils.module_loading import import_string

from games.accounts.models import Ban, Player
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.shared_deals import sealed, seeds_in_play
from games.rules.ruleset import Rules


class MatchAccess:
    def __init__(self, viewer: Player | None) -> None:
        self.viewer = viewer

    def matches(self) -> QuerySet[Match]:
        """Return the matches that the viewer may list, watch and replay."""
        unsealed = Match.objects.filter(~sealed() | Q(created_by=self.viewer) if self.viewer else ~sealed())
        if self.viewer and self.viewer.is_admin:
            return unsealed
        public = Q(visibility=Match.Visibility.PUBLIC)
        banned = Ban.objects.values("player")
        public &= ~Q(account__in=banned) & ~Q(created_by__in=banned)
        admitted = public | self.private_matches_of(self.viewer) if self.viewer else public
        return unsealed.filter(admitted | Q(pk__in=self.open_seats().values("match")), self.not_hidden())

    def open_seats(self) -> QuerySet[Seat]:
        """Return the empty seats that the viewer may take with no invitation."""
        return Seat.objects.none()

    def not_hidden(self, path: str = "") -> Q:
        """Return a filter that leaves out hidden matches, even for viewers who played in them.

        For rows that belong to a match, give the path: `calls.filter(access.not_hidden("match__"))`.
        """
        if self.viewer and self.viewer.is_admin:
            return Q()
        return Q(**{f"{path}hidden": False}) | Q(**{f"{path}pk__in": self.directed_hidden_matches()})

    def directed_hidden_matches(self) -> QuerySet[Any]:
        """Return the ids of the hidden matches whose events the viewer directs."""
        return Match.objects.none().values("pk")

    def matches_with_readable_logs(self) -> QuerySet[Any]:
        """Return the ids of the ended matches in which the viewer may read every bot's faults and output."""
        return Match.objects.none().values("pk")

    def event_keeping_logs(self, path: str = "") -> Expression:
        """Return an expression for the id of a match's event.

        The expression is null unless that event's directors may read the bots' faults.
        """
        return Value(None, IntegerField())

    def may_read_code(self, bot: Player, version: int) -> bool:
        """Return whether the viewer may read the code of an uploaded bot's version with this number."""
        return self.viewer is not None and bot.owner_id == self.viewer.pk

    def check_may_quit(self, player: Player) -> None:
        """Refuse to retire this bot or give up its seats if it may no longer withdraw from an event."""

    def events_entered(self, bot: Player) -> list[tuple[str, Rules]]:
        """Return the name and rules of each event in which a bot has yet to play."""
        return []

    def coursework(self) -> Q:
        """Select the bots whose rating would give away a contest's results, or a sparring partner."""
        return Q(pk__in=[])

    def shows_seed(self, match: Match) -> bool:
        """Return whether this match and every other with the same deal have ended."""
        is_shared = match.is_sealed or (match.frozen and match.seed in self._seeds_in_play)
        return match.has_ended and not is_shared

    @cached_property
    def _seeds_in_play(self) -> set[str]:
        return set(seeds_in_play().values_list("seed", flat=True))

    def private_matches_of(self, viewer: Player) -> Q:
        """Select the private matches that this player may see."""
        shared = Match.objects.filter(pad__keepers=viewer)
        return Q(created_by=viewer) | Q(pk__in=own_seats(viewer).values("match")) | Q(pk__in=shared)

    def directs(self, match: Match) -> bool:
        """Return whether the viewer directs the match's event. A director sees names, but never cards."""
        return self.viewer is not None and self.viewer.is_admin

    def players(self, match: Match) -> list[Player | None]:
        """Return each seat's player, or None if the seat is open or its player is still hidden."""
        players = [seat.player for seat in match.seats.all()]
        if not match.anonymous or match.has_ended or self.directs(match):
            return players
        return [None] * len(players)


def match_access(viewer: Player | None) -> MatchAccess:
    access_class: type[MatchAccess] = import_string(settings.MATCH_ACCESS)
    return access_class(viewer)


def own_seats(player: Player) -> QuerySet[Seat]:
    """Return the seats of a player and of their bots, except where someone else has borrowed a bot."""
    players = Player.objects.filter(Q(pk=player.pk) | Q(owner=player))
    return Seat.objects.filter(player__in=players, borrowed=False)
