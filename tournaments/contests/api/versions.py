"""Which version of an entered bot plays."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from games.accounts.models import Player
from tournaments.contests.queries.deadlines import Candidate


class PlayingVersionFields(serializers.Serializer[Any]):
    """For an entry or a player. Needs `candidates`, by player id, in the context."""

    owner = serializers.SerializerMethodField(help_text="The handle of a bot's author.")
    version = serializers.SerializerMethodField(
        help_text="The bot's version that plays, as things stand. Under a deadline or duplicate deals it is "
        "the latest that came in time and passed the check, and null if there is none."
    )
    version_hash = serializers.SerializerMethodField(help_text="Of that version, if it was uploaded.")
    awaits_check = serializers.SerializerMethodField(help_text="A later version plays instead if it passes.")

    def get_owner(self, row: Any) -> str | None:
        owner = _player(row).owner
        return owner.handle if owner else None

    def get_version(self, row: Any) -> int | None:
        version = self._candidate(row).version
        return version.number if version else None

    def get_version_hash(self, row: Any) -> str | None:
        version = self._candidate(row).version
        return version.bundle_id if version else None

    def get_awaits_check(self, row: Any) -> bool:
        return self._candidate(row).awaits_check

    def _candidate(self, row: Any) -> Candidate:
        candidates: Mapping[int, Candidate] = self.context["candidates"]
        return candidates[_player(row).pk]


def _player(row: Any) -> Player:
    player: Player = row if isinstance(row, Player) else row.player
    return player
