"""The parameters of an import, and its account of how it read the file."""

import re
from dataclasses import fields
from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from games.web.rest.serializers import Document, ErrorSerializer, Query
from tournaments.spreadsheets.formats import Choices, SheetError, limits
from tournaments.spreadsheets.formats.decoding import ENCODINGS, encoding_named
from tournaments.spreadsheets.formats.grids import DELIMITER_NAMES
from tournaments.spreadsheets.services.summary import Options

_ROWS = re.compile(r"(\d{1,7})(?:\s*[-–]\s*(\d{1,7}))?")


class RowsField(serializers.CharField):
    """Numbers and ranges of them, such as "3,7-9"."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        found = [
            _ROWS.fullmatch(part.strip()) for part in super().run_validation(data).split(",") if part.strip()
        ]
        runs = [range(int(each[1]), int(each[2] or each[1]) + 1) for each in found if each]
        if len(runs) < len(found) or not all(runs) or sum(map(len, runs)) > limits.RESULTS_SIZE.rows:
            raise serializers.ValidationError("Give numbers and ranges, such as 3,7-9.")
        return frozenset(row for run in runs for row in run)


class ChoicesQuery(Query):
    """Whatever is left out, the import decides."""

    columns = serializers.CharField(
        max_length=4000,
        required=False,
        help_text="By letter or heading, one of `reading.column_choices`: `E:name,ID:ignore`.",
    )
    encoding = serializers.CharField(max_length=20, required=False, help_text="Such as `windows-1250`.")
    delimiter = serializers.CharField(
        max_length=10, required=False, help_text="comma, semicolon, tab or bar."
    )
    header_row = serializers.IntegerField(
        min_value=0,
        max_value=limits.MAX_TITLE_ROWS + 1,
        required=False,
        help_text="0, if there are no headings.",
    )
    leave_out = RowsField(max_length=4000, required=False, help_text="Rows, such as `3,7-9`.")
    keep = RowsField(
        max_length=4000, required=False, help_text="Rows that would be left out, or asked about."
    )
    remember = serializers.BooleanField(
        default=False,
        help_text="Use the club's last `columns` and `encoding` for these headings, and keep the new.",
    )

    @classmethod
    def options(cls, data: Any) -> Options:
        return cls.options_from(cls.read(data))

    @staticmethod
    def options_from(values: dict[str, Any]) -> Options:
        chosen = {each.name: values.pop(each.name) for each in fields(Choices) if each.name in values}
        return Options(**values, choices=Choices(**chosen))

    def validate_columns(self, text: str) -> dict[str, str]:
        pairs = [part.rpartition(":") for part in text.split(",") if part.strip()]
        if not all(column.strip() for column, _, _ in pairs):
            raise serializers.ValidationError("Give each column and its field, such as B:name,C:ignore.")
        named = {column.strip(): field.strip().casefold() for column, _, field in pairs}
        return {column: "name" if field == "player" else field for column, field in named.items()}

    def validate_encoding(self, name: str) -> str:
        if known := encoding_named(name):
            return known
        raise serializers.ValidationError(f"Choose from: {', '.join(ENCODINGS)}.")

    def validate_delimiter(self, name: str) -> str:
        if (name := DELIMITER_NAMES.get(name, name)) in DELIMITER_NAMES.values():
            return name
        raise serializers.ValidationError(f"Choose from: {', '.join(DELIMITER_NAMES.values())}.")


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class ReadingAnswerSerializer(Document):
    label = serializers.CharField()  # type: ignore[assignment]
    gives = _texts(help_text="Some of what this reading gives.")
    parameters = serializers.DictField(child=serializers.CharField(), help_text="Send these to choose it.")
    assumed = serializers.BooleanField()


class ReadingQuestionSerializer(Document):
    code = serializers.CharField()
    text = serializers.CharField()
    row = serializers.IntegerField(allow_null=True)
    answers = ReadingAnswerSerializer(many=True)


class ReadColumnSerializer(Document):
    letter = serializers.CharField()
    heading = serializers.CharField()
    field = serializers.CharField(allow_null=True, help_text="Null, if it is ignored.")
    note = serializers.CharField(help_text="Why it was not read as its heading suggests.")
    chosen = serializers.BooleanField(help_text="By the sender, now or earlier.")


class ShownRowSerializer(Document):
    row = serializers.IntegerField()
    cells = _texts()


class LeftOutSerializer(Document):
    row = serializers.IntegerField()
    text = serializers.CharField()
    reason = serializers.CharField()


class ReadingSerializer(Document):
    encoding = serializers.CharField(allow_null=True, help_text="Null for a workbook.")
    encodings = ReadingAnswerSerializer(
        many=True, help_text="The names in each, unless the file is plain ASCII."
    )
    delimiter = serializers.CharField(allow_null=True)
    worksheet = serializers.CharField(allow_null=True)
    worksheets = _texts()
    header_row = serializers.IntegerField(allow_null=True)
    columns = ReadColumnSerializer(many=True)
    first_rows = ShownRowSerializer(many=True)
    left_out = LeftOutSerializer(many=True, help_text="Every row but the blank ones.")
    questions = ReadingQuestionSerializer(many=True, help_text="Each is among the warnings too.")
    remembered = serializers.BooleanField(help_text="The club's earlier choices were used.")
    column_choices = _texts(help_text="What a column can be read as.")


class ImportRefusalSerializer(ErrorSerializer):
    reading = ReadingSerializer(required=False, help_text="As far as it came.")


def with_reading(response: Response, refusal: Exception) -> Response:
    if isinstance(refusal.__cause__, SheetError) and refusal.__cause__.reading:
        response.data["reading"] = ReadingSerializer(refusal.__cause__.reading).data
    return response
