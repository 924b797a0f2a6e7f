"""The warnings that an owner gets on entering a bot."""

from rest_framework import serializers

from bots.workshop.queries import readiness
from games.accounts.models import Player
from tournaments.events.models.event import Competition
from tournaments.events.services.event_settings import bot_clock


def warnings_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        help_text="To its owner: the bot is not connected, failed its check, or is too slow for the clock.",
    )


def warnings_for(player: Player, event: Competition, viewer: Player) -> list[str]:
    if player.kind != Player.Kind.BOT or not viewer.speaks_for(player):
        return []
    return readiness.entry_warnings(player.bot, *bot_clock(event), [(event.name, event.rules)])
