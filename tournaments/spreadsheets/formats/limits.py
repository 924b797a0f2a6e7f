"""The largest file that is read. Each limit is checked before the work that it bounds."""

from typing import NamedTuple

MAX_BYTES = 2 * 1024 * 1024
MAX_UNPACKED_BYTES = 20 * 1024 * 1024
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
"""Room for the longest sitting of the largest field, so that any night's download imports back."""
