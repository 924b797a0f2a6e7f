"""Fields that the club routes share."""

from typing import Any

from rest_framework import serializers

from tournaments.arenas.slots import time_zones
from tournaments.clubs.limits import MAX_CLUB_NUMBER
from tournaments.clubs.models.club import NOTICE_LENGTH
from tournaments.events.models.result import REASON_LENGTH
from tournaments.spreadsheets.formats import cells, limits

LARGEST_ID = 2**31 - 1


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


def number_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_CLUB_NUMBER, **options)


class LineField(serializers.CharField):
    """This field holds one line of text.

    It is tidied as an import would tidy it, so that an export reads back the same.
    """

    def to_internal_value(self, data: Any) -> str:
        text = cells.tidy(super().to_internal_value(data))
        if not text and not self.allow_blank:
            self.fail("blank")
        if cells.has_control_character(text):
            raise serializers.ValidationError("This holds a control character. Type it again.")
        return text


class TimeZoneField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        if name not in time_zones():
            raise serializers.ValidationError(
                'There is no such time zone. Give one such as "Europe/London".', "bad_time_zone"
            )
        return name


def notice_field() -> serializers.CharField:
    return serializers.CharField(
        max_length=NOTICE_LENGTH, allow_blank=True, required=False, help_text="Plain text."
    )


def notice_is_public_field() -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text="Show the notice to people outside the club.")


def name_field(**options: Any) -> LineField:
    return LineField(max_length=limits.MAX_NAME_LENGTH, **options)


def reason_field(**options: Any) -> LineField:
    return LineField(max_length=REASON_LENGTH, allow_blank="default" in options, **options)
