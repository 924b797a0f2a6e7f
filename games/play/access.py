"""Who may see what of a match. A higher app widens this by naming a subclass in MATCH_ACCESS."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Expression, IntegerField, Q, QuerySet, Value
from django.utils.module_loading import import_string

from games.accounts.models import Ban, Player
from games.paper.models import FriendlyPad
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.shared_deals import seeds_in_play
from games.rules.ruleset import Rules


class MatchAccess:
    def __init__(self, viewer: Player | None) -> None:
        self.viewer = viewer

    def matches(self) -> QuerySet[Match]:
        """The matches that the viewer may list, watch and replay."""
        if self.viewer and self.viewer.is_admin:
            return Match.objects.all()
        public = Q(visibility=Match.Visibility.PUBLIC)
        banned = Ban.objects.values("player")
        public &= ~Q(account__in=banned) & ~Q(created_by__in=banned)
        admitted = public | self.private_matches_of(self.viewer) if self.viewer else public
        return Match.objects.filter(admitted, self.not_hidden())

    def not_hidden(self, path: str = "") -> Q:
        """Leaves out what comes of a hidden match, even for those who played in it.

        `path` leads from the rows to their match, as in `calls.filter(access.not_hidden("match__"))`.
        """
        if self.viewer and self.viewer.is_admin:
            return Q()
        return Q(**{f"{path}hidden": False}) | Q(**{f"{path}pk__in": self.directed_hidden_matches()})

    def directed_hidden_matches(self) -> QuerySet[Any]:
        """The ids of the hidden matches whose events the viewer runs."""
        return Match.objects.none().values("pk")

    def matches_with_readable_logs(self) -> QuerySet[Any]:
        """The ids of the ended matches in which the viewer may read every bot's faults and output."""
        return Match.objects.none().values("pk")

    def event_keeping_logs(self, path: str = "") -> Expression:
        """The id of a match's event, if its directors may need to read the faults long after; else null."""
        return Value(None, IntegerField())

    def may_read_code(self, bot: Player, version: int) -> bool:
        """Whether the viewer may read this version, by its number, of an uploaded bot."""
        return self.viewer is not None and bot.owner_id == self.viewer.pk

    def check_may_quit(self, player: Player) -> None:
        """Refuse if an event holds this bot, so that the viewer may not retire it or give up its seats."""

    def events_entered(self, bot: Player) -> list[tuple[str, Rules]]:
        """The name and rules of each event in which a bot has yet to play."""
        return []

    def shows_seed(self, match: Match) -> bool:
        """Whether the match has ended, and so has every other on the same deal."""
        return match.has_ended and not (match.frozen and match.seed in self._seeds_in_play)

    @cached_property
    def _seeds_in_play(self) -> set[str]:
        return set(seeds_in_play().values_list("seed", flat=True))

    def private_matches_of(self, viewer: Player) -> Q:
        """The private matches that this player may see."""
        shared = FriendlyPad.keepers.through.objects.filter(player=viewer).values("friendlypad")
        return Q(created_by=viewer) | Q(pk__in=own_seats(viewer).values("match")) | Q(pk__in=shared)

    def directs(self, match: Match) -> bool:
        """Whether the viewer runs the event that the match belongs to. It shows names, never cards."""
        return self.viewer is not None and self.viewer.is_admin

    def players(self, match: Match) -> list[Player | None]:
        """By seat; None for an open seat, and for a player who is hidden until the match ends."""
        players = [seat.player for seat in match.seats.all()]
        if not match.anonymous or match.has_ended or self.directs(match):
            return players
        return [None] * len(players)


def match_access(viewer: Player | None) -> MatchAccess:
    access_class: type[MatchAccess] = import_string(settings.MATCH_ACCESS)
    return access_class(viewer)


def own_seats(player: Player) -> QuerySet[Seat]:
    """The seats of a player and of their bots."""
    return Seat.objects.filter(player__in=Player.objects.filter(Q(pk=player.pk) | Q(owner=player)))
