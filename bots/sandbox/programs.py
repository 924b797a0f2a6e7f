"""Starting a bundle as a program. Compiled commands are cached, up to a fixed size."""

import atexit
from collections import OrderedDict
from typing import TYPE_CHECKING

from bots.sandbox import limits
from bots.sandbox.bundles import WASM, Bundle
from bots.sandbox.outcomes import Program

if TYPE_CHECKING:
    from bots.sandbox.command import Command

_COMPILED_BYTES_KEPT = 256 * limits.MEGABYTE
_COMMANDS_KEPT = 128

_commands: OrderedDict[str, "Command"] = OrderedDict()
atexit.register(_commands.clear)  # Free them while wasmtime still can.


def start(bundle: Bundle) -> Program:
    """Return a program for the bundle. A Python bot's first move waits for the runner to be built."""
    # Imported here, so that a process that runs no bot does not load wasmtime.
    from bots.sandbox.command import Command
    from bots.sandbox.engine import lock
    from bots.sandbox.python import PythonProgram

    if bundle.format != WASM:
        return PythonProgram(bundle.files())
    with lock:
        known = _commands.pop(bundle.digest, None)
        command = _commands[bundle.digest] = known or Command(bundle.content)
        while (
            len(_commands) > _COMMANDS_KEPT
            or sum(each.size for each in _commands.values()) > _COMPILED_BYTES_KEPT
        ):
            _commands.popitem(last=False)
        return command
