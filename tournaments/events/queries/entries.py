"""A tournament's entries, as a viewer may see them."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from games.accounts.models import Player
from games.play.queries.names import house_bot_name
from tournaments.events.access import visible_entries
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import TournamentInfo


@dataclass(frozen=True)
class EntryInfo:
    """This is an entry as one viewer sees it.

    `player` and `owner` are handles. `model` is the stored row, loaded with its player and version.
    """

    model: Entry
    id: int
    player_id: int
    player: str | None
    name: str
    shown_name: str
    number: int | None
    kind: str
    owner: str | None
    filler: bool
    checked_in: bool
    waiting: bool
    frozen: bool
    withdrawn_at: datetime | None
    created_at: datetime


def entries_in(viewer: Player | None, tournament: TournamentInfo) -> QuerySet[Entry]:
    """Return the entries that the viewer may know of, including withdrawn entries, oldest first."""
    return visible_entries(viewer).filter(tournament=tournament.id).select_related("player__owner", "version")


def list_entries(viewer: Player | None, tournament: TournamentInfo) -> list[EntryInfo]:
    return [describe_entry(tournament, entry) for entry in entries_in(viewer, tournament)]


def describe_entry(tournament: TournamentInfo, entry: Entry) -> EntryInfo:
    player = entry.player
    is_house_at_night = player.kind == Player.Kind.HOUSE and tournament.kind != Tournament.Kind.ARENA
    return EntryInfo(
        model=entry,
        id=entry.pk,
        player_id=player.pk,
        player=player.handle,
        name=player.name,
        shown_name=house_bot_name(str(player.handle)) if is_house_at_night else tournament.names.of(player),
        number=tournament.names.numbers.get(player.pk),
        kind=player.kind,
        owner=player.owner.handle if player.owner else None,
        filler=entry.filler,
        checked_in=entry.checked_in,
        waiting=entry.waiting,
        frozen=entry.frozen,
        withdrawn_at=entry.withdrawn_at,
        created_at=entry.created_at,
    )
