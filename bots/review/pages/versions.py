"""The table of points lost by each of a bot's versions, for review/versions.html."""

from dataclasses import dataclass

from django.db.models import Case, When

from bots.review.evaluation.breakdown import KIND_NAMES
from bots.review.evaluation.words import describe_mistake, describe_seat
from bots.review.queries import Mistake, VersionLosses, losses_of_version
from bots.workshop.models.bot import Bot
from games.accounts.models import Player

_VERSIONS_READ = 10
_VERSIONS_SHOWN = 5


@dataclass(frozen=True)
class VersionTable:
    versions: list[VersionLosses]
    """The table's columns: the version that plays, and then the others, newest first."""

    @property
    def rough(self) -> bool:
        return any(each["rough"] for each in self.versions)

    @property
    def by_kind(self) -> list[tuple[str, list[float | None]]]:
        return [
            (name, [each["by_kind"].get(kind) for each in self.versions])
            for kind, name in KIND_NAMES.items()
            if any(kind in each["by_kind"] for each in self.versions)
        ]

    @property
    def by_target(self) -> list[tuple[str, list[float | None]]]:
        columns = [
            {target: loss["points_lost_per_round"] for target, loss in each["by_target"].items()}
            for each in self.versions
        ]
        targets = sorted({target for column in columns for target in column}, key=int, reverse=True)
        return [(target, [column.get(target) for column in columns]) for target in targets]

    @property
    def worst(self) -> list[tuple[int, list[tuple[Mistake, str, str]]]]:
        """Return each version's number with its worst mistakes, and words for each move and its seat."""
        return [
            (
                each["bot_version"],
                [(mistake, describe_mistake(mistake), _seat_of(mistake)) for mistake in each["worst"]],
            )
            for each in self.versions
        ]


def _seat_of(mistake: Mistake) -> str:
    position = mistake["position"]
    if position is None or "dealer" not in position:
        return ""
    return describe_seat(mistake["seat"], position["dealer"], position["target"])


def version_table(viewer: Player | None, bot: Bot) -> VersionTable:
    """Return a table with a column for each of the latest versions that has been reviewed."""
    playing_first = bot.versions.order_by(Case(When(pk=bot.current_id, then=0), default=1), "-number")
    latest = [losses_of_version(viewer, version) for version in playing_first[:_VERSIONS_READ]]
    return VersionTable([each for each in latest if each["rounds"]][:_VERSIONS_SHOWN])
