"""The parts of the bots' routes that carry a file."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from bots.sandbox import limits
from bots.sandbox.bundles import Bundle
from bots.workshop.api.serializers import NewBotSerializer, NewVersionSerializer
from bots.workshop.models.bot import Version
from bots.workshop.services import uploads
from games.web.rest.serializers import Document

JSON, MULTIPART, BYTES = "application/json", MultiPartParser.media_type, "application/octet-stream"


class FileSerializer(Document):
    file = serializers.FileField(
        allow_empty_file=True,
        help_text="A .py or .js with choose(observation), a .wasm command, or a .zip with one named main.",
    )


class UploadedVersionSerializer(NewVersionSerializer, FileSerializer):
    edits_version = serializers.IntegerField(
        min_value=1,
        max_value=10**9,
        required=False,
        help_text="The number of a version that is a zip. The file replaces the main file in a copy of it.",
    )


class UploadedBotSerializer(NewBotSerializer, FileSerializer):
    pass


def read_body(request: Request, plain: type[Document], with_file: type[Document]) -> dict[str, Any]:
    """Validate a JSON or a multipart body. A multipart body's `file` is returned as `bundle`."""
    if not request.content_type.lower().startswith(MULTIPART):
        return plain.read(request.data)
    body = with_file.read(request.data)
    body["bundle"] = _accept(body.pop("file"))
    return body


def download(version: Version, bundle: Bundle) -> HttpResponse:
    """Return the file as an attachment, with a type that no browser would show or run."""
    name = f"{version.bot.player.handle}-{version.number}.{bundle.format}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "private, no-store"}
    return HttpResponse(bundle.content, content_type=BYTES, headers=headers)


def _accept(file: UploadedFile) -> Bundle:
    return uploads.accept(file.name or "", file.read(limits.UPLOAD_BYTES + 1))
