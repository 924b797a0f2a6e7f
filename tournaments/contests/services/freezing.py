"""Settling which version of each entry plays. Callers hold the tournament's lock."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from tournaments.contests.models import Extension
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.contests.services import marks
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament


def due() -> set[int]:
    """The open arenas that have entries to freeze."""
    now = timezone.now()
    extended = Extension.objects.filter(
        tournament=OuterRef("tournament"), owner=OuterRef("player__owner"), entries_close_at__gt=now
    )
    closed = Tournament.objects.filter(status=Tournament.Status.OPEN, entries_close_at__lte=now)
    owed = Entry.objects.filter(~Exists(extended), tournament__in=closed, frozen=False, withdrawn_at=None)
    return set(owed.values_list("tournament", flat=True))


def freeze(tournament: Tournament) -> None:
    """Each entry whose time is up, except while a version that came in time waits for its check."""
    loose = tournament.entries.filter(frozen=False, withdrawn_at=None).select_related("player__owner")
    if not tournament.freezes_versions:
        if tournament.club_id and tournament.started_at:  # With no deadline, a club's marks go by the start.
            marks.keep_names(list(loose))
        return
    deadlines = Deadlines(tournament)
    closed = [entry for entry in loose if deadlines.have_closed(entry.player.owner_id)]
    marks.keep_names(closed)
    candidates = deadlines.of_entries(closed)
    settled = [entry for entry in closed if not candidates[entry.player_id].awaits_check]
    for entry in settled:
        entry.frozen, entry.version = True, candidates[entry.player_id].version
    Entry.objects.bulk_update(settled, ["frozen", "version"])


def is_owed(tournament: Tournament) -> bool:
    """Whether play must wait for an entry to be frozen."""
    loose = tournament.entries.filter(frozen=False, withdrawn_at=None, player__owner__isnull=False)
    return tournament.freezes_versions and loose.exists()


def thaw(entries: QuerySet[Entry]) -> None:
    """Their deadline has moved. Any that it has still passed are frozen afresh."""
    entries.update(frozen=False, version=None)
