"""The fields that say which version of an entered bot plays."""

from typing import Any

from rest_framework import serializers


class PlayingVersionFields(serializers.Serializer[Any]):
    owner = serializers.CharField(read_only=True, allow_null=True, help_text="The handle of a bot's author.")
    version = serializers.IntegerField(
        read_only=True,
        allow_null=True,
        help_text="The bot's version that plays, as things stand. Under a deadline or duplicate deals it is "
        "the latest that came in time and passed the check, and null if there is none.",
    )
    version_hash = serializers.CharField(
        read_only=True, allow_null=True, help_text="That version's hash, if it was uploaded."
    )
    awaits_check = serializers.BooleanField(
        read_only=True, help_text="A later version plays instead if it passes."
    )
