"""Input that is checked in full, and the shape of an error."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail


@extend_schema_field({"type": "string", "example": "19:30"})
class LocalTimeField(serializers.TimeField):
    """A time of day with no time zone. OpenAPI's format `time` would require one."""


class Document(serializers.Serializer[Any]):
    """This serializer has no model. It refuses unknown fields, which are usually misspellings."""

    @classmethod
    def read(cls, data: Any, **options: Any) -> dict[str, Any]:
        serializer = cls(data=data, **options)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            known = ", ".join(name for name, field in self.fields.items() if not field.read_only)
            detail = ErrorDetail(f"There is no such field. The fields are {known}.", "unknown_field")
            raise serializers.ValidationError({name[:40]: [detail] for name in unknown[:5]})
        return super().to_internal_value(data)


class Query(Document):
    """This serializer reads query parameters. It ignores empty and unknown parameters, such as `format`."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(
            {name: data[name] for name in self.fields if data.get(name, "") != ""}
        )


class ErrorItemSerializer(Document):
    code = serializers.CharField(help_text="Stable, for programs.")
    detail = serializers.CharField(help_text="A sentence that says what to do.")
    attr = serializers.CharField(allow_null=True, help_text="The field at fault.")


class ErrorSerializer(Document):
    type = serializers.ChoiceField(["validation_error", "client_error", "server_error"])
    errors = ErrorItemSerializer(many=True)  # type: ignore[assignment]
