"""Files of positions to ask a bot about again, such as a duel's faults or a review's worst decisions.

The file is JSON Lines. Each line has an `observation`, may say `why` it was saved, and may hold more.
"""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from games.rules.decisions import DECISION_TYPES
from sgtmajor.kit.records import documents

SavedPosition = dict[str, Any]


def save(path: str | PathLike[str], positions: Iterable[Mapping[str, Any]]) -> None:
    lines = [json.dumps(position, separators=(",", ":")) + "\n" for position in positions]
    Path(path).write_text("".join(lines), encoding="utf-8")


def load(path: str | PathLike[str]) -> list[SavedPosition]:
    """Read saved positions, or raise a readable ValueError. A bare observation also counts as one."""
    try:
        found = list(documents(Path(path).read_bytes()))
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON: {error}.") from error
    if not found:
        raise ValueError(f"{path} holds no position.")
    positions = [
        each if isinstance(each, dict) and "observation" in each else {"observation": each} for each in found
    ]
    for number, position in enumerate(positions, start=1):
        if not _can_be_asked(position["observation"]):
            raise ValueError(f"{path}, position {number}: it is not an observation with a decision to make.")
    return positions


def _can_be_asked(observation: object) -> bool:
    match observation:
        case {
            "seat": 0 | 1 | 2,
            "round": int(),
            "version": int(),
            "rules": dict(),
            "hand": list(),
            "decision": {"type": kind, "options": list(), "min": int(), "max": int(), **rest},
        }:
            return kind in DECISION_TYPES and rest.keys() <= {"to"}
    return False
