"""When an arena's or a schedule's entries close, and which version of each bot then plays."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from bots.kinds.upload import Upload
from bots.workshop.models.bot import Pin, Version
from bots.workshop.models.log import Check, passes_under
from bots.workshop.queries.bots import order_by_playability
from games.accounts.models import Player
from tournaments.events.models.entry import Entry
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament

_UNTIL_CHECKED = timedelta(minutes=1)
"""A new upload counts as awaiting its check for this long, since the check is stored a moment later."""


@dataclass(frozen=True)
class Candidate:
    """A candidate is the version that would play for a bot, as things stand."""

    version: Version | None = None
    awaits_check: bool = False
    """A later version came in time, and will play instead if it passes its check."""


class Deadlines:
    def __init__(self, contest: Tournament | Schedule) -> None:
        self._contest = contest
        extensions = contest.extensions.values_list("owner", "entries_close_at")
        self._extended: dict[int | None, datetime] = dict(extensions) if contest.entries_close_at else {}

    def closes_at(self, owner: int | None) -> datetime | None:
        """Return when entries close for an owner's bots, or None if they do not.

        The start ends every extension, since finished matches show their seeds.
        """
        contest, moments = self._contest, []
        if contest.entries_close_at:
            moments.append(max(contest.entries_close_at, self._extended.get(owner, contest.entries_close_at)))
        if isinstance(contest, Tournament) and contest.freezes_versions and contest.started_at:
            moments.append(contest.started_at)
        return min(moments, default=None)

    def have_closed(self, owner: int | None) -> bool:
        closes_at = self.closes_at(owner)
        return closes_at is not None and closes_at <= timezone.now()

    def of_entries(self, entries: Iterable[Entry]) -> dict[int, Candidate]:
        """Return the version that plays for each entry, by player id.

        The caller should load the entries' players and versions.
        """
        entries = list(entries)
        frozen = {entry.player_id: Candidate(entry.version) for entry in entries if entry.frozen}
        return frozen | self.of_bots(entry.player for entry in entries if not entry.frozen)

    def of_bots(self, players: Iterable[Player]) -> dict[int, Candidate]:
        """Return the version that plays for each bot, by player id.

        A house bot has no version. Nor has a bot none of whose versions came in time and passed its check.
        """
        owners = {player.pk: player.owner_id for player in players}
        versions = Version.objects.filter(bot__in=[pk for pk, owner in owners.items() if owner])
        found = dict.fromkeys(owners, Candidate())
        ended_at = self._contest.ended_at if isinstance(self._contest, Tournament) else None
        if ended_at:
            versions = versions.filter(created_at__lte=ended_at)
        rules = self._contest.rules
        if not self._contest.freezes_versions:
            later = Check.objects.filter(
                version__bot=OuterRef("bot"), version__number__gt=OuterRef("number"), passed=None
            )
            versions = order_by_playability(versions, rules).annotate(may_change=Exists(later))
            return found | {
                each.bot_id: Candidate(each, each.may_change and not ended_at) for each in versions
            }
        checks = Check.objects.filter(version=OuterRef("pk"))
        versions = versions.filter(kind=Upload.name) if self._contest.is_duplicate else versions
        just_in = Q(~Exists(checks), kind=Upload.name, created_at__gt=timezone.now() - _UNTIL_CHECKED)
        judged = versions.annotate(
            passed=Exists(checks.filter(passes_under(rules))),
            pending=just_in | Exists(checks.filter(passed=None)),
        )

        def chosen_at(version: Version) -> datetime:
            """Return when a version's owner last chose it, by adding it or going back to it.

            Going back after the deadline does not count.
            """
            restored, closes_at = version.restored_at, self.closes_at(owners[version.bot_id])
            return restored if restored and not (closes_at and restored > closes_at) else version.created_at

        for version in sorted(judged.order_by("number"), key=chosen_at):
            closes_at = self.closes_at(owners[version.bot_id])
            if closes_at and version.created_at > closes_at:
                continue
            if version.passed:
                found[version.bot_id] = Candidate(version)
            elif version.pending:
                found[version.bot_id] = Candidate(found[version.bot_id].version, awaits_check=True)
        return found


def submitted(tournament: Tournament) -> list[Version]:
    """Return the versions that played in an arena or, until its first draw, the versions that would play."""
    if tournament.matches_drawn:
        pins = Pin.objects.filter(seat__match__table_match__tournament=tournament)
        return list(Version.objects.filter(pk__in=pins.values("version")))
    entries = tournament.entries.filter(withdrawn_at=None).select_related("player", "version")
    return [each.version for each in Deadlines(tournament).of_entries(entries).values() if each.version]
