"""Entries together with the version of each bot that plays."""

from collections.abc import Sequence
from dataclasses import dataclass

from tournaments.contests.queries.deadlines import Candidate, Deadlines
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.entries import EntryInfo


@dataclass(frozen=True)
class PlayingEntry(EntryInfo):
    version: int | None
    version_hash: str | None
    awaits_check: bool


def with_versions(tournament: Tournament, entries: Sequence[EntryInfo]) -> list[PlayingEntry]:
    candidates = Deadlines(tournament).of_entries(entry.model for entry in entries)
    return [_with_version(entry, candidates[entry.player_id]) for entry in entries]


def _with_version(entry: EntryInfo, candidate: Candidate) -> PlayingEntry:
    version = candidate.version
    return PlayingEntry(
        **vars(entry),
        version=version.number if version else None,
        version_hash=version.bundle_id if version else None,
        awaits_check=candidate.awaits_check,
    )
