"""The Python runner on disk: CPython and the kit as WebAssembly, built once for each user of a machine."""

import atexit
import hashlib
import logging
import os
import subprocess
import sys
import threading
import time
from functools import cache
from importlib import metadata
from pathlib import Path

from bots.sandbox import limits, memory
from bots.sandbox.sources import runner_sources

logger = logging.getLogger(__name__)

_ENGINE_REVISION = 1
"""Increase this with any change to `new_engine`, since compiled code depends on those settings."""
_RETRY_SECONDS = 300
_BUILDING_BYTES = 768 * limits.MEGABYTE
UNUSED_SECONDS = 14 * 24 * 3600
"""Compiled code that has not been used for this long is deleted."""

JAVASCRIPT_GUEST = Path(__file__).with_name("guest").joinpath("program.js").read_text(encoding="utf-8")

_building = threading.Lock()


class RunnerError(RuntimeError):
    """The runner could not be built, or could not start. No bot is at fault."""


@cache
def version() -> str:
    """Return the runner's version. The same runner version, bundle and seed always give the same moves."""
    numbers = {name: value for name, value in vars(limits).items() if name.isupper()}
    return _digest([_build_key(), numbers, metadata.version("quickjs-rs"), JAVASCRIPT_GUEST])


def path() -> Path:
    home = os.path.expanduser("~")  # noqa: PTH111  # Path.home() raises for a user who has none.
    default = Path(os.environ.get("XDG_CACHE_HOME") or f"{home}/.cache", "sgtmajor")
    return Path(os.environ.get("SGTMAJOR_CACHE_DIR") or default).absolute() / f"runner-{_build_key()}.cwasm"


def is_built() -> bool:
    return os.access(path(), os.R_OK)


def build(*, niceness: int = 0) -> None:
    """Build the runner if it is missing, and return when it exists.

    If several processes ask at once, one builds and the rest wait.
    """
    if is_built():
        return
    command = [sys.executable, "-P", "-m", "bots.sandbox.building", str(path()), str(niceness)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as builder:
        atexit.register(builder.kill)
        stderr_text = builder.communicate()[1].strip()
        atexit.unregister(builder.kill)
    if not is_built():
        reason = stderr_text.splitlines()[-1] if stderr_text else f"status {builder.returncode}"
        raise RunnerError(f"Could not build the Python runner in {path().parent}: {reason}")


def ready(room: memory.Room = memory.any_room) -> bool:
    """Return whether the runner is built. If it is not, start building it in the background."""
    if is_built():
        return True
    if _building.acquire(blocking=False):
        threading.Thread(target=_build_in_background, args=[room], name="runner build", daemon=True).start()
    return False


def _build_in_background(room: memory.Room) -> None:
    try:
        logger.info("Building the runner for uploaded Python bots. They wait for it, and nothing else does.")
        with room(_BUILDING_BYTES):
            build(niceness=5)
        logger.info("The runner for uploaded Python bots is ready.")
    except (RunnerError, OSError) as error:
        logger.error("%s", error)
        time.sleep(_RETRY_SECONDS)
    finally:
        _building.release()


@cache
def _build_key() -> str:
    tools = [metadata.version(name) for name in ("wasmtime", "componentize-py")]
    return _digest([tools, _ENGINE_REVISION, runner_sources()])


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
