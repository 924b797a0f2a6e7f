"""Settling which version of each entry plays. Callers hold the tournament's lock."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.web.refusals import ConflictError
from tournaments.contests.models import Extension
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.contests.services import marks
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament


def due() -> set[int]:
    """Return the ids of the open arenas that have entries to freeze."""
    now = timezone.now()
    extended = Extension.objects.filter(
        tournament=OuterRef("tournament"), owner=OuterRef("player__owner"), entries_close_at__gt=now
    )
    closed = Tournament.objects.filter(status=Tournament.Status.OPEN, entries_close_at__lte=now)
    waiting = Entry.objects.filter(~Exists(extended), tournament__in=closed, frozen=False, withdrawn_at=None)
    return set(waiting.values_list("tournament", flat=True))


def freeze(tournament: Tournament) -> None:
    """Fix the version of each entry whose time is up.

    An entry is skipped while a version that came in time still awaits its check.
    """
    unfrozen = tournament.entries.filter(frozen=False, withdrawn_at=None).select_related("player__owner")
    if not tournament.freezes_versions:
        # With no deadline, a club's marks use the names as they were at the start.
        if tournament.club_id and tournament.started_at:
            marks.keep_names(list(unfrozen))
        return
    deadlines = Deadlines(tournament)
    closed = [entry for entry in unfrozen if deadlines.have_closed(entry.player.owner_id)]
    marks.keep_names(closed)
    candidates = deadlines.of_entries(closed)
    settled = [entry for entry in closed if not candidates[entry.player_id].awaits_check]
    for entry in settled:
        entry.frozen, entry.version = True, candidates[entry.player_id].version
    Entry.objects.bulk_update(settled, ["frozen", "version"])


def withdraw_those_without_a_version(tournament: Tournament) -> None:
    """Withdraw each bot that was frozen with no version to play, and refuse if that leaves nobody."""
    versionless = tournament.entries.filter(frozen=True, version=None)
    versionless.filter(player__owner__isnull=False, withdrawn_at=None).update(withdrawn_at=timezone.now())
    left = tournament.entries.filter(withdrawn_at=None, player__bot__retired_at=None)
    if versionless.exists() and not left.exists():
        detail = "No bot that has entered has a version that came in time and passed the check for its rules."
        raise ConflictError(detail, code="empty_field")


def has_unfrozen_entries(tournament: Tournament) -> bool:
    unfrozen = tournament.entries.filter(frozen=False, withdrawn_at=None, player__owner__isnull=False)
    return tournament.freezes_versions and unfrozen.exists()


def unfreeze(entries: QuerySet[Entry]) -> None:
    """Let entries change version again. A sweep freezes any entry whose new deadline has also passed."""
    entries.update(frozen=False, version=None)
