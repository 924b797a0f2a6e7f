"""What each tournament adds to a season."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db.models import F, FloatField, OuterRef, QuerySet, Subquery, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from tournaments.events.models.entry import Entry
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.services.event_settings import season_rules
from tournaments.standings.models import Tally
from tournaments.standings.ranking.sums import Contestant, Sums
from tournaments.standings.ranking.unplayed import after_withdrawing, with_absences

Nights = defaultdict[Contestant, dict[int, Sums]]


def counted_tournaments(season: Season) -> QuerySet[Tournament]:
    return season.tournaments.exclude(status=Tournament.Status.CANCELLED).filter(results_hidden=False)


class SeasonResults:
    """This holds a season's results in the `visible` tournaments, or in all.

    A finished season's results are fixed.
    """

    def __init__(self, season: Season, visible: QuerySet[Tournament] | None = None) -> None:
        self.season = season
        everything = counted_tournaments(season)
        if self.season.finished:
            everything = Tournament.objects.filter(pk__in=season.kept_tallies.values("entry__tournament"))
        self.tournaments = everything
        self.is_whole = visible is None or not everything.exclude(pk__in=visible.values("pk")).exists()
        if visible is not None and not self.is_whole:
            self.tournaments = everything.filter(pk__in=visible.values("pk"))

    @cached_property
    def sign(self) -> int:
        first = self.tournaments.first() if self.season.finished else None
        rules = first.rules if first else season_rules(self.season)
        return rules.sign if rules else 1

    @cached_property
    def nights(self) -> Nights:
        """Return each contestant's sums for each tournament in which they have a result or a penalty."""
        return self.nights_among(self.tournaments)

    def nights_among(self, tournaments: Iterable[Tournament]) -> Nights:
        if self.season.finished:
            kept = self.season.kept_tallies.filter(entry__tournament__in=tournaments)
            rows = kept.values_list("entry__tournament", "entry__player", "version", "sums")
        else:
            live = Tally.objects.filter(tournament__in=tournaments)
            rows = live.values_list("tournament", "player", "version", "sums")  # type: ignore[assignment]
        nights: Nights = defaultdict(dict)
        for tournament, player, version, stored in sorted(rows, key=lambda row: row[0]):
            own, sums = nights[Contestant(player, version)], Sums(**stored)
            # Two members who were merged after the season finished may each have a row for one night.
            own[tournament] = (
                with_absences(own[tournament] + sums, sums.absence) if tournament in own else sums
            )
        if not self.season.finished:  # Kept sums already allow for withdrawals.
            for tournament, player, version, stored in _withdrawals(tournaments):
                sums = after_withdrawing(Sums(**stored), sign=self.sign)
                nights[Contestant(player, version)][tournament] = sums
        return nights

    def sums(self) -> dict[Contestant, Sums]:
        """Return each contestant's sums over every tournament, including the tournaments that they missed."""
        if self.is_whole and not self.season.finished:
            attended, absences = self._running_sums()
        else:
            attended = {who: sum(own.values(), Sums()) for who, own in self.nights.items() if own}
            absences = sum(absences_in(self.nights).values())
        return {who: with_absences(sums, absences) for who, sums in attended.items()}

    def kept_ranks(self) -> dict[int, int]:
        """Return each ranked player's rank when the season finished, if all its tournaments are visible."""
        if not (self.season.finished and self.is_whole):
            return {}
        ranked = self.season.kept_tallies.filter(rank__isnull=False).order_by("-rank")
        return {player: rank for player, rank in ranked.values_list("entry__player", "rank") if rank}

    def _running_sums(self) -> tuple[dict[Contestant, Sums], float]:
        """Read the season's own tallies, so that the time taken does not grow with the number of results."""
        own = self.season.tallies.values_list("tournament", "player", "version", "sums")
        rows = [
            (tournament, Contestant(player, version), Sums(**stored))
            for tournament, player, version, stored in own.union(_withdrawals(self.tournaments), all=True)
        ]
        attended = {who: sums for withdrew_from, who, sums in rows if not withdrew_from}
        for withdrew_from, who, sums in rows:
            if withdrew_from and who in attended:
                attended[who] += after_withdrawing(sums, sign=self.sign) + -sums
        absence = Tally.objects.filter(tournament=OuterRef("pk")).values_list(
            Cast(KT("sums__absence"), FloatField())
        )
        return attended, self.tournaments.aggregate(all=Sum(Subquery(absence[:1])))["all"] or 0


def _withdrawals(tournaments: Iterable[Tournament]) -> QuerySet[Entry, Any]:
    """Return the tournament, player, version and sums for each arena that a bot withdrew from."""
    left = Entry.objects.filter(
        tournament__in=tournaments, tournament__kind=Tournament.Kind.ARENA, withdrawn_at__isnull=False
    )
    theirs = left.filter(tournament__tallies__player=F("player")).order_by()
    return theirs.values_list(
        "tournament", "player", "tournament__tallies__version", "tournament__tallies__sums"
    )


def absences_in(nights: Nights) -> dict[int, float]:
    """Return the points for missing each tournament that anybody played."""
    return {
        tournament: sums.absence
        for own in nights.values()
        for tournament, sums in own.items()
        if sums.matches
    }
