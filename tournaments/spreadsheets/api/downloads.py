"""Answering `?format=csv` and `?format=xlsx`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import HttpResponse
from django.utils.text import slugify
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from tournaments.spreadsheets.formats import CSV_TYPE, XLSX_TYPE, Value, write_csv, write_xlsx


class SheetRenderer(JSONRenderer):
    """A renderer that exists so that DRF accepts `?format=csv` or `?format=xlsx`.

    `download` makes the file itself. Only errors are rendered here, and they are rendered as JSON.
    """

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if renderer_context:
            renderer_context["response"]["Content-Type"] = JSONRenderer.media_type
        return bytes(super().render(data))


class CsvRenderer(SheetRenderer):
    media_type, format = CSV_TYPE, "csv"


class XlsxRenderer(SheetRenderer):
    media_type, format = XLSX_TYPE, "xlsx"


RENDERERS = [JSONRenderer, CsvRenderer, XlsxRenderer]


def wants_download(request: Request) -> bool:
    return isinstance(request.accepted_renderer, SheetRenderer)


def download(
    request: Request, header: Sequence[str], rows: Iterable[Sequence[Value]], *, name: str, title: str
) -> HttpResponse:
    extension = request.accepted_renderer.format
    if extension == CsvRenderer.format:
        response = HttpResponse(write_csv(header, rows), content_type=f"{CSV_TYPE}; charset=utf-8")
    else:
        response = HttpResponse(write_xlsx(header, rows, title=title), content_type=XLSX_TYPE)
    stem = slugify(f"{name} {title}")
    response["Content-Disposition"] = f'attachment; filename="{stem}.{extension}"'
    return response
