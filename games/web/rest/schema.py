"""The OpenAPI description of one route."""

from typing import Any, Literal

from drf_spectacular.openapi import AutoSchema

from games.web.rest.serializers import ErrorSerializer


class SchemaWithErrors(AutoSchema):
    def _get_response_bodies(self, direction: Literal["request", "response"] = "response") -> dict[str, Any]:
        error = self.resolve_serializer(ErrorSerializer(), "response").ref
        content = {"application/json": {"schema": error}}
        return super()._get_response_bodies(direction) | {
            "4XX": {"description": "The request was refused.", "content": content},
            "503": {"description": "The database is not answering.", "content": content},
        }
