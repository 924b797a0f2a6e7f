"""One bot's ratings, version by version, and why some of its matches gave none."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from games.accounts.models import Player
from tournaments.events.access import tournaments_with_results
from tournaments.events.models.event import Visibility, is_short_clock
from tournaments.events.models.result import Result
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import SCALES
from tournaments.ladder.queries.fitting import Gain, estimate_of, is_provisional, latest
from tournaments.standings.models import Tally
from tournaments.standings.queries.results import read_tallies
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import Contestant

VERDICTS = ("better", "worse", "too_close_to_call")


@dataclass(kw_only=True)
class VersionRating:
    scale: str
    version: int
    matches: int
    estimate: Estimate | None
    provisional: bool
    previous: int | None = None
    """The latest earlier version that has a rating."""
    gain: Estimate | None = None

    @property
    def verdict(self) -> str | None:
        if self.gain is None:
            return None
        if self.gain.margin is None or abs(self.gain.value) <= self.gain.margin:
            return "too_close_to_call"
        return "better" if self.gain.value > 0 else "worse"


@dataclass(frozen=True)
class BotRatings:
    versions: list[VersionRating]
    unrated: dict[str, int]
    """The number of its matches that do not count for the ladder, by reason."""


def bot_ratings(viewer: Player | None, player: Player) -> BotRatings:
    return BotRatings(version_ratings(player), unrated_matches(player, tournaments_with_results(viewer)))


def version_ratings(player: Player) -> list[VersionRating]:
    """Return a bot's ratings on each scale on which it has played, newest version first."""
    played_on = set(player.tallies.filter(version__gt=0).values_list("ladder", flat=True))
    return [each for scale in SCALES if scale in played_on for each in reversed(_on_scale(player, scale))]


def _on_scale(player: Player, scale: str) -> list[VersionRating]:
    sums = read_tallies(Tally.objects.filter(ladder=scale, player=player))
    return [
        VersionRating(
            scale=scale,
            version=each.version,
            matches=sums[who].matches,
            estimate=estimate_of(each.rating),
            provisional=is_provisional(estimate_of(each.rating), sums[who], scale),
            previous=each.previous,
            gain=estimate_of(each.gain),
        )
        for each in map(Gain._make, latest(scale, "gains"))
        if (who := Contestant(each.player, each.version)) in sums
    ]


def unrated_matches(player: Player, tournaments: QuerySet[Tournament]) -> dict[str, int]:
    """Count a bot's matches in these arenas that do not count for the ladder, by reason."""
    arenas = tournaments.filter(kind=Tournament.Kind.ARENA, results_hidden=False)
    results = Result.objects.filter(
        entry__player=player, entry__tournament__in=arenas, rated=False, current=True
    )
    columns = (f"entry__tournament__{name}" for name in ("visibility", "seconds_per_move", "think_ms"))
    counts = dict.fromkeys(("same_owner", "members_only", "short_clock"), 0)
    for visibility, seconds, think_ms, count in (
        results.order_by().values_list(*columns).annotate(count=Count("pk"))
    ):
        if visibility != Visibility.PUBLIC:
            counts["members_only"] += count
        elif is_short_clock(seconds, think_ms):
            counts["short_clock"] += count
        else:
            counts["same_owner"] += count
    return counts
