"""Starting a bundle as a program. Compiled commands are cached, up to a fixed size."""

import atexit
from collections import OrderedDict
from typing import TYPE_CHECKING

from bots.sandbox import compiled, limits, memory
from bots.sandbox.bundles import JAVASCRIPT, PYTHON, Bundle
from bots.sandbox.outcomes import FaultError, Program

if TYPE_CHECKING:
    from wasmtime import InstancePre

_COMPILED_BYTES_KEPT = 256 * limits.MEGABYTE
_COMMANDS_KEPT = 128

_commands: OrderedDict[str, tuple["InstancePre | FaultError", int]] = OrderedDict()
"""This holds each command, ready to start, or the reason that it cannot start.

Each comes with the size of its compiled code.
"""
atexit.register(_commands.clear)  # Free the cached commands while wasmtime can still do so.


def start(bundle: Bundle) -> Program:
    """Return a program for the bundle. A Python bot's first move waits for the runner to be built."""
    # Imported here, so that a process that runs no bot does not load wasmtime.
    from bots.sandbox.command import Command
    from bots.sandbox.javascript import JavaScriptProgram
    from bots.sandbox.python import PythonProgram

    if bundle.language == PYTHON:
        return PythonProgram(bundle)
    if bundle.language == JAVASCRIPT:
        return JavaScriptProgram(bundle)
    return Command(_linked(bundle), bundle.files(), bundle.main)


def _linked(bundle: Bundle) -> "InstancePre | FaultError":
    from bots.sandbox.command import link
    from bots.sandbox.engine import lock

    with lock:
        if bundle.digest not in _commands:
            try:
                module, size = compiled.load(bundle)
                _commands[bundle.digest] = link(module), size
            except FaultError as fault:
                _commands[bundle.digest] = FaultError(fault.verdict, fault.detail), 0
        _commands.move_to_end(bundle.digest)
        linked, _ = _commands[bundle.digest]
        most_bytes = min(_COMPILED_BYTES_KEPT, memory.budget() // 16)
        while len(_commands) > _COMMANDS_KEPT or sum(size for _, size in _commands.values()) > most_bytes:
            _commands.popitem(last=False)
        return linked
