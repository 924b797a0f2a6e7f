"""The OpenAPI document."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


@cache
def openapi_document() -> dict[str, Any]:
    """Return the document. It is cached, since building it takes a second and anyone may ask for it."""
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


def relax_bodies_of_several_types(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Mark a body as optional if it may be either JSON or multipart.

    If such a body is required, openapi-python-client 0.29 writes a module that cannot be imported.
    """
    for operations in result["paths"].values():
        for operation in operations.values():
            if len((body := operation.get("requestBody", {})).get("content", ())) > 1:
                body.pop("required", None)
    return result


class SchemaView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(openapi_document())
