"""One line of any standings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from games.accounts.models import Player
from tournaments.standings.ranking.intervals import Estimate
from tournaments.standings.ranking.sums import ALL_VERSIONS, Contestant, Sums


class Unranked(StrEnum):
    """These are the reasons that a row may have no rank."""

    FAILED_CHECK = "failed_check"
    NO_VERSION_IN_TIME = "no_version_in_time"
    ACCOUNT_DELETED = "account_deleted"
    WITHDREW = "withdrew"
    NOT_PLAYED = "not_played"
    TOO_FEW_TOURNAMENTS = "too_few_tournaments"


@dataclass(kw_only=True)
class Row:
    rank: int | None
    player: Player
    version: int | None
    sums: Sums
    estimate: Estimate | None
    """The points per round, adjusted for luck. On the ladder it is the rating."""
    too_close: bool = False
    """The gap between this row's estimate and the next is within its margin of error."""
    score: float | None = 0
    unranked_because: Unranked | None = None
    tie_breaks: dict[str, float] = field(default_factory=dict)
    number: int | None = None
    has_namesake: bool = False
    """Another member of the club has the same name."""
    filler: bool = False
    withdrawn: bool = False
    place: int | None = None
    """This is the row's rank once fillers, or on the ladder provisional ratings, are left out."""
    place_too_close: bool = False
    """The same as `too_close`, but compared with the next row that has a place."""
    provisional: bool = False
    fault_points: int = 0
    version_hash: str | None = None
    email: str | None = None
    reference: str | None = None
    warning: str | None = None

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.estimate.interval if self.estimate else None

    @property
    def who(self) -> Contestant:
        return Contestant(self.player.pk, self.version or ALL_VERSIONS)


def give_places(rows: Iterable[Row], too_close: Callable[[Row, Row], bool]) -> None:
    """Set the `place` of rows that are already in order. Rows that share a rank share a place."""
    places: dict[int, int] = {}
    counted = [row for row in rows if row.rank and not (row.filler or row.provisional)]
    for number, row in enumerate(counted, start=1):
        row.place = places.setdefault(row.rank or 0, number)
    for row, below in pairwise(counted):
        row.place_too_close = too_close(row, below)


def shown(contestants: Iterable[Contestant], *, by_version: bool) -> set[Contestant]:
    """Return one contestant for each player or, with `by_version`, for each version of a bot that played."""
    everyone = set(contestants)
    versioned = {who.player for who in everyone if who.version != ALL_VERSIONS} if by_version else set()
    return {who for who in everyone if (who.version != ALL_VERSIONS) == (who.player in versioned)}


def by_name(contestants: Iterable[Contestant], players: Mapping[int, Player]) -> list[Contestant]:
    return sorted(
        contestants, key=lambda who: (players[who.player].name.casefold(), who.player, -who.version)
    )
