"""One bot's ratings, version by version."""

from dataclasses import dataclass

from django.conf import settings

from games.accounts.models import Player
from tournaments.events.scales import scale_of
from tournaments.ladder.models import Rating
from tournaments.ladder.rating.fit import difference
from tournaments.ladder.terms import rules_of
from tournaments.standings.ranking.intervals import Estimate

VERDICTS = ("better", "worse", "too_close_to_call")


@dataclass(kw_only=True)
class VersionRating:
    preset: str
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


def version_ratings(player: Player) -> list[VersionRating]:
    """Return a bot's ratings on each of the site's ladders, newest version first."""
    ratings = list(Rating.objects.filter(player=player.pk, version__gt=0).order_by("version"))
    return [
        each
        for preset in settings.LADDER_PRESETS
        for each in reversed(_compared([rating for rating in ratings if rating.preset == preset]))
    ]


def _compared(ratings: list[Rating]) -> list[VersionRating]:
    rows: list[VersionRating] = []
    last = None
    for rating in ratings:
        row = VersionRating(
            preset=rating.preset,
            scale=scale_of(rules_of(rating.preset)),
            version=rating.version,
            matches=rating.matches,
            estimate=rating.estimate,
            provisional=not rating.has_place,
        )
        if row.estimate and last and last.estimate:
            row.previous, row.gain = last.version, difference(row.estimate, last.estimate)
        last = row if row.estimate else last
        rows.append(row)
    return rows
