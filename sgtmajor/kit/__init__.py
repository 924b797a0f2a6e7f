"""For bot authors: `from sgtmajor import kit`. It loads no Django. docs/kit.md is the manual.

`guess`, `State`, `encoding`, `networks` and the facts about cards also work inside the sandbox.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from games.rules.cards import DECK, RANK, SUITS
from games.rules.observation import Observation
from sgtmajor.kit import encoding, networks
from sgtmajor.kit.guessing import guess
from sgtmajor.kit.state import State

if TYPE_CHECKING:
    from sgtmajor.kit.environment import env as env
    from sgtmajor.kit.playing import Match, play
    from sgtmajor.kit.records import choices, read_records

__all__ = [
    "DECK",
    "RANK",
    "SUITS",
    "Match",
    "Observation",
    "State",
    "choices",
    "encoding",
    "guess",
    "networks",
    "play",
    "read_records",
]
"""`env` is left out, so that `import *` works without the `train` extra."""

# These names are imported on first use, to keep them out of the sandbox's runner. The runner includes
# whatever is imported above, and must be rebuilt when any of that changes.
_LOADED_ON_USE = {
    "env": "environment",
    "Match": "playing",
    "play": "playing",
    "choices": "records",
    "read_records": "records",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LOADED_ON_USE[name]}"), name)
