"""Fields that several apps' routes take."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail

from games.accounts.models import NAME_LENGTH, Player
from games.rules.errors import OptionError, quote
from games.rules.options import OPTIONS
from games.rules.presets import PRESETS
from games.rules.ruleset import Rules, resolve

LEAST_SECONDS_PER_MOVE = 0.05
MOST_SECONDS = 7 * 24 * 3600

RULES_SCHEMA = {
    "type": "object",
    "description": "A preset and any options that override it. Replies list every option in force.",
    "properties": {
        "preset": {"type": "string", "enum": list(PRESETS)},
        **{name: option.schema() | {"description": option.summary} for name, option in OPTIONS.items()},
    },
}


@extend_schema_field(RULES_SCHEMA, component_name="Rules")
class RulesField(serializers.Field[Rules, Any, dict[str, Any], Any]):
    def to_internal_value(self, data: Any) -> Rules:
        try:
            return resolve(data)
        except OptionError as error:
            raise serializers.ValidationError(
                {error.option: [ErrorDetail(str(error), error.code)]}
            ) from error

    def to_representation(self, value: Rules) -> dict[str, Any]:
        return value.document


def _find_player(text: str) -> Player | None:
    """Return the player with this handle, or else the only bot with this name.

    Names are accepted because pages show only a bot's name.
    """
    if player := Player.objects.with_handle(text).first():
        return player
    bots = Player.objects.filter(kind=Player.Kind.BOT, name__iexact=text, is_deleted=False)[:2]
    return bots[0] if len(bots) == 1 else None


@extend_schema_field({"type": "string", "maxLength": NAME_LENGTH})
class HandleField(serializers.Field[Player, Any, str | None, Any]):
    def to_internal_value(self, data: Any) -> Player:
        player = _find_player(data) if isinstance(data, str) else None
        if player is None:
            raise serializers.ValidationError(f"Nobody has the handle {quote(data)}.", "unknown_player")
        return player

    def to_representation(self, value: Player) -> str | None:
        return value.handle


class SecondsField(serializers.FloatField):
    def __init__(self, *, min_value: float = 0, max_value: float = MOST_SECONDS, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)

    def to_internal_value(self, data: Any) -> float:
        seconds = super().to_internal_value(data)
        if seconds != seconds:  # This catches NaN, which passes both bounds.
            self.fail("invalid")
        return seconds
