"""Taking a spreadsheet from a request, and saying what is wrong with it."""

from collections.abc import Iterator
from contextlib import contextmanager

from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail
from rest_framework.request import Request

from games.web.refusals import InvalidError, TooLargeError
from tournaments.spreadsheets.formats import CSV_TYPE, XLSX_TYPE, SheetError, limits

_MOST_PROBLEMS_LISTED = 100
_MULTIPART_OVERHEAD = 16 * 1024
_FILE = {"type": "string", "format": "binary"}
UPLOAD = {
    "multipart/form-data": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]},
    CSV_TYPE: _FILE,
    XLSX_TYPE: _FILE,
}


def uploaded_sheet(request: Request, size: limits.Size = limits.USUAL_SIZE) -> bytes:
    length = request.headers.get("Content-Length", "")
    limits.check_bytes(int(length) - _MULTIPART_OVERHEAD if length.isdecimal() else 0, size)
    upload = request.FILES.get("file")
    if upload is None:
        detail = "Send a CSV or XLSX file, as multipart `file` or as the body itself."
        raise InvalidError(detail, code="empty_file", attr="file")
    return bytes(upload.read())


@contextmanager
def refusing_bad_sheets() -> Iterator[None]:
    try:
        yield
    except SheetError as error:
        if error.problems[0].code == "file_too_large":
            raise TooLargeError(str(error), code="file_too_large") from error
        listed = error.problems[:_MOST_PROBLEMS_LISTED]
        details = [ErrorDetail(str(problem), problem.code) for problem in listed]
        raise serializers.ValidationError({"file": details}) from error
