"""The largest file that is read. Each limit is checked before the work that it bounds."""

from typing import NamedTuple

from tournaments.spreadsheets.formats.problems import refusal

MEGABYTE = 1024 * 1024
MAX_BYTES = 2 * MEGABYTE
MAX_UNPACKED_BYTES = 20 * MEGABYTE
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CELLS = 3_000_000
MAX_WORKSHEETS = 50
MAX_TITLE_ROWS = 50
MAX_NAME_LENGTH = 100
MAX_REASON_LENGTH = 200
MAX_POINTS = 9_999


class Size(NamedTuple):
    packed: int
    unpacked: int
    rows: int


USUAL_SIZE = Size(MAX_BYTES, MAX_UNPACKED_BYTES, MAX_ROWS)
RESULTS_SIZE = Size(5 * MAX_BYTES, 5 * MAX_UNPACKED_BYTES, 120_000)
"""This fits the largest possible sitting, so that any night can be downloaded and imported again."""


def check_bytes(count: int, size: Size) -> None:
    if count > size.packed:
        cause = (
            f"The file is larger than {size.packed // MEGABYTE} MB. Save only what is needed, or split it up."
        )
        raise refusal("file_too_large", cause)


def check_cell(row: int, column: int, size: Size) -> None:
    """Refuse the file if this filled cell lies beyond the row or column limit."""
    if row > size.rows:
        raise refusal("too_many_rows", f"The sheet has more than {size.rows:,} rows. Split it up.")
    if column > MAX_COLUMNS:
        raise refusal("too_many_columns", f"There are more than {MAX_COLUMNS} columns. Delete the rest.", row)
