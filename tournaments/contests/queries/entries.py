"""Entries together with the version of each bot that plays."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.kinds import KINDS
from games.accounts.models import Player
from tournaments.contests.queries.deadlines import Candidate, Deadlines
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.entries import EntryInfo
from tournaments.standings.queries.owners import played_remotely


@dataclass(frozen=True)
class PlayingEntry(EntryInfo):
    version: int | None
    version_hash: str | None
    awaits_check: bool
    not_frozen: bool
    """The bot is in a contest, but runs or ran on its owner's machine."""


def with_versions(tournament: Tournament, entries: Sequence[EntryInfo]) -> list[PlayingEntry]:
    candidates = Deadlines(tournament).of_entries(entry.model for entry in entries)
    remote = set()
    if tournament.is_contest:
        versions = [each.version for each in candidates.values() if each.version]
        remote = {each.bot_id for each in versions if KINDS[each.kind].remote} | played_remotely([tournament])
    return [
        _with_version(each, candidates[each.player_id], not_frozen=each.player_id in remote)
        for each in entries
    ]


def _with_version(entry: EntryInfo, candidate: Candidate, *, not_frozen: bool) -> PlayingEntry:
    version = candidate.version
    return PlayingEntry(
        **vars(entry),
        version=version.number if version else None,
        version_hash=version.bundle_id if version else None,
        awaits_check=candidate.awaits_check,
        not_frozen=not_frozen,
    )


@dataclass(frozen=True)
class ScheduledBot:
    id: int
    handle: str | None
    name: str
    kind: str
    owner: str | None
    version: int | None
    version_hash: str | None
    awaits_check: bool


def describe_scheduled_bots(schedule: Schedule, bots: Sequence[Player]) -> list[ScheduledBot]:
    candidates = Deadlines(schedule).of_bots(bots)
    return [_scheduled(bot, candidates[bot.pk]) for bot in bots]


def _scheduled(bot: Player, candidate: Candidate) -> ScheduledBot:
    version = candidate.version
    return ScheduledBot(
        id=bot.pk,
        handle=bot.handle,
        name=bot.name,
        kind=bot.kind,
        owner=bot.owner.handle if bot.owner else None,
        version=version.number if version else None,
        version_hash=version.bundle_id if version else None,
        awaits_check=candidate.awaits_check,
    )
