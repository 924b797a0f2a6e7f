"""Reading the records of finished matches, to learn from them."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from games.rules import replay
from games.rules.observation import Observation
from games.rules.record import Record


def read_records(path: str | PathLike[str]) -> Iterator[Record]:
    """Yield each record in a JSON or JSON Lines file, as written by `duel --records` or the API."""
    return documents(Path(path).read_bytes())


def choices(record: Record, seat: int | None = None) -> Iterator[tuple[Observation, list[str]]]:
    """Yield each observation and the choice made, for one seat or all, except the stand-in's moves.

    A paper match yields nothing. A record that does not replay raises a ValueError that says where.
    """
    if record.get("seed", "") is None:
        return
    for observation, move in replay.choices(record):
        if not move.stand_in and seat in (None, move.seat):
            yield observation, move.choice


def documents(content: bytes) -> Iterator[Any]:
    """Yield each JSON document in `content`, which a shell may have saved as UTF-8, -16 or -32."""
    text, decoder, position = content.decode(json.detect_encoding(content)).rstrip(), json.JSONDecoder(), 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            document, position = decoder.raw_decode(text, position)
            yield document
