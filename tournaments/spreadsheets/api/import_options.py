"""The parameters of an import, and the part of its reply that says how the file was read."""

import re
from dataclasses import fields
from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from games.web.rest.serializers import Document, ErrorItemSerializer, ErrorSerializer, Query
from tournaments.spreadsheets.formats import Choices, SheetError, limits
from tournaments.spreadsheets.formats.text_files import DELIMITER_NAMES, ENCODINGS, encoding_named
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
    """The answers to an import's questions. A parameter that holds a list may be sent several times."""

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
    leave_out = RowsField(max_length=30_000, required=False, help_text="Rows, such as `3,7-9`.")
    keep = RowsField(
        max_length=30_000, required=False, help_text="Rows that would be left out, or asked about."
    )
    people = serializers.CharField(
        max_length=30_000, required=False, help_text="Who a roster's rows are, by club number: `3:14,7:new`."
    )
    penalties = serializers.ChoiceField(
        ["against", "as_written"],
        required=False,
        help_text="How to take a penalty that would improve a total.",
    )
    remember = serializers.BooleanField(
        default=False,
        help_text="Use the club's earlier answers for these headings, and keep the new ones.",
    )

    def to_internal_value(self, data: Any) -> Any:
        data = data.copy()
        for name in data.keys() & {"columns", "leave_out", "keep", "people"}:
            data[name] = ",".join(data.getlist(name))
        return super().to_internal_value(data)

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

    def validate_people(self, text: str) -> dict[int, int | None]:
        found = [re.fullmatch(r"(\d{1,7}):(?:new|(\d{1,7}))", part.strip()) for part in text.split(",")]
        if not all(found):
            raise serializers.ValidationError("Give each row and a club number or new, such as 3:14,7:new.")
        return {int(each[1]): int(each[2]) if each[2] else None for each in found if each}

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
    assumed = serializers.BooleanField(help_text="`reading` shows this one meanwhile. Nothing is stored.")


class RowTextSerializer(Document):
    row = serializers.IntegerField()
    text = serializers.CharField()


class ReadingQuestionSerializer(Document):
    code = serializers.CharField()
    text = serializers.CharField()
    row = serializers.IntegerField(allow_null=True)
    answers = ReadingAnswerSerializer(many=True)
    rows = RowTextSerializer(many=True, help_text="Each may go in `keep` or `leave_out` by itself.")


class ReadColumnSerializer(Document):
    letter = serializers.CharField()
    heading = serializers.CharField()
    field = serializers.CharField(allow_null=True, help_text="Null, if it is ignored.")
    note = serializers.CharField(help_text="Why it was not read as its heading suggests.")
    chosen = serializers.BooleanField(help_text="By the sender, now or earlier.")


class ShownRowSerializer(Document):
    row = serializers.IntegerField()
    cells = _texts()


class LeftOutSerializer(RowTextSerializer):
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
    names = RowTextSerializer(many=True, help_text="The first 200, as they are read.")
    left_out = LeftOutSerializer(many=True, help_text="Every row but the blank ones.")
    questions = ReadingQuestionSerializer(
        many=True, help_text="Each is among the errors too, and refuses the file."
    )
    remembered = serializers.BooleanField(help_text="The club's earlier choices were used.")
    column_choices = _texts(help_text="What a column can be read as.")


class ImportErrorSerializer(ErrorItemSerializer):
    row = serializers.IntegerField(allow_null=True, required=False, help_text="As a spreadsheet shows it.")
    column = serializers.CharField(allow_null=True, required=False, help_text="Its heading.")


class ImportRefusalSerializer(ErrorSerializer):
    errors = ImportErrorSerializer(many=True)
    reading = ReadingSerializer(required=False, help_text="As far as it came.")


def with_reading(response: Response, refusal: Exception) -> Response:
    """Add each error's row and column, and how the file was read, to the response that refuses a file."""
    if isinstance(cause := refusal.__cause__, SheetError):
        for error, problem in zip(response.data["errors"], cause.problems, strict=False):
            error |= {"row": problem.row, "column": problem.column}
        if cause.reading:
            response.data["reading"] = ReadingSerializer(cause.reading).data
    return response
